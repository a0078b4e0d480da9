//! Single requests for the offsets of a topic's partitions.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use rdkafka::consumer::{Consumer as _, ConsumerContext};
use rdkafka::error::{KafkaError as ClientError, KafkaResult, RDKafkaErrorCode as Code};
use rdkafka::{Offset, TopicPartitionList};

use super::link::{Consumer, Context};

/// For a request in the middle of a read.
pub const WAIT: Duration = Duration::from_secs(10);

/// An offset by partition.
pub type Offsets = BTreeMap<i32, i64>;

/// A range of offsets by partition.
pub type Ranges = BTreeMap<i32, Range<i64>>;

pub fn list(
    topic: &str,
    offsets: impl IntoIterator<Item = (i32, Offset)>,
) -> KafkaResult<TopicPartitionList> {
    let mut list = TopicPartitionList::new();
    for (partition, offset) in offsets {
        list.add_partition(topic, partition).set_offset(offset)?;
    }
    Ok(list)
}

/// Leaves out the partitions that have no such offset.
pub fn from_list(answer: &TopicPartitionList) -> KafkaResult<Offsets> {
    let mut offsets = Offsets::new();
    for element in answer.elements() {
        element.error()?;
        if let Offset::Offset(offset) = element.offset() {
            offsets.insert(element.partition(), offset);
        }
    }
    Ok(offsets)
}

/// The first offset at or after a time, or at either end. For a `read_committed` consumer, a
/// partition ends before its first open transaction.
pub fn look_up<R>(
    consumer: &Consumer<R>,
    partitions: &[i32],
    what: Offset,
    wait: Duration,
) -> KafkaResult<Offsets>
where
    Context<R>: ConsumerContext,
{
    if partitions.is_empty() {
        return Ok(Offsets::new());
    }
    let topic = &consumer.context().link.address.topic;
    let question = list(topic, partitions.iter().map(|&partition| (partition, what)))?;
    let answer = consumer.offsets_for_times(question, wait).map_err(|error| {
        // librdkafka forgets the partitions when it has lost every broker.
        match error.rdkafka_error_code() {
            Some(Code::UnknownPartition) => ClientError::OffsetFetch(Code::LeaderNotAvailable),
            _ => error,
        }
    })?;
    let found = from_list(&answer)?;
    let may_have_none = matches!(what, Offset::Offset(_));
    if found.len() < partitions.len() && !may_have_none {
        return Err(ClientError::OffsetFetch(Code::OffsetNotAvailable));
    }
    Ok(found)
}
