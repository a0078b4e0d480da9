//! The offsets of a topic's partitions, and those that a copy's consumer group has committed.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use rdkafka::consumer::{CommitMode, Consumer as _};
use rdkafka::error::KafkaResult;
use rdkafka::{Offset, TopicPartitionList};

use super::connect::Consumer;

const PATIENCE: Duration = Duration::from_secs(10);

/// An offset by partition.
pub type Offsets = BTreeMap<i32, i64>;

/// A range of offsets by partition.
pub type Ranges = BTreeMap<i32, Range<i64>>;

pub fn list(
    consumer: &Consumer,
    offsets: impl IntoIterator<Item = (i32, Offset)>,
) -> KafkaResult<TopicPartitionList> {
    let (topic, mut list) = (&consumer.context().link.address.topic, TopicPartitionList::new());
    for (partition, offset) in offsets {
        list.add_partition(topic, partition).set_offset(offset)?;
    }
    Ok(list)
}

/// Leaves out the partitions that have no such offset.
fn offsets(answer: &TopicPartitionList) -> KafkaResult<Offsets> {
    let mut offsets = Offsets::new();
    for element in answer.elements() {
        element.error()?;
        if let Offset::Offset(offset) = element.offset() {
            offsets.insert(element.partition(), offset);
        }
    }
    Ok(offsets)
}

/// The first offset at or after a time, or at either end.
pub fn look_up(consumer: &Consumer, partitions: &[i32], what: Offset) -> KafkaResult<Offsets> {
    let question = list(consumer, partitions.iter().map(|&partition| (partition, what)))?;
    offsets(&consumer.offsets_for_times(question, PATIENCE)?)
}

/// The offsets that each partition holds. Unless uncommitted records are read, they end before
/// the first transaction that is still open.
pub fn held(consumer: &Consumer, partitions: &[i32]) -> KafkaResult<Ranges> {
    let starts = look_up(consumer, partitions, Offset::Beginning)?;
    let ends = look_up(consumer, partitions, Offset::End)?;
    let unknown =
        rdkafka::error::KafkaError::OffsetFetch(rdkafka::error::RDKafkaErrorCode::NoOffset);
    let range = |at: &i32| Some((*at, *starts.get(at)?..*ends.get(at)?));
    partitions.iter().map(range).collect::<Option<_>>().ok_or(unknown)
}

pub fn committed(consumer: &Consumer, partitions: &[i32]) -> KafkaResult<Offsets> {
    let question =
        list(consumer, partitions.iter().map(|&partition| (partition, Offset::Invalid)))?;
    offsets(&consumer.committed_offsets(question, PATIENCE)?)
}

pub fn commit(consumer: &Consumer, next: &Offsets) -> KafkaResult<()> {
    let offsets = next.iter().map(|(&partition, &offset)| (partition, Offset::Offset(offset)));
    consumer.commit(&list(consumer, offsets)?, CommitMode::Sync)
}
