//! Partitions, their offsets, and single requests for those.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use rdkafka::consumer::{Consumer as _, ConsumerContext};
use rdkafka::error::{KafkaError as ClientError, KafkaResult, RDKafkaErrorCode as Code};
use rdkafka::topic_partition_list::TopicPartitionListElem;
use rdkafka::{Offset, TopicPartitionList};

use super::link::{Consumer, Context, Role};

/// For a request in the middle of a read.
pub const WAIT: Duration = Duration::from_secs(10);

/// librdkafka searches a question's whole list for each partition of the answer.
pub const PER_REQUEST: usize = 200;

#[derive(Clone, Debug, Eq)]
pub struct Partition {
    pub topic: Arc<str>,
    pub number: i32,
}

pub type Offsets = BTreeMap<Partition, i64>;

pub type Ranges = BTreeMap<Partition, Range<i64>>;

impl Partition {
    #[inline]
    pub fn new(topic: &Arc<str>, number: i32) -> Self {
        Self { topic: topic.clone(), number }
    }

    /// Those of a topic that has this many.
    pub fn all(topic: &Arc<str>, count: i32) -> impl Iterator<Item = Self> {
        (0..count).map(move |number| Self::new(topic, number))
    }

    pub(super) fn of(element: &TopicPartitionListElem<'_>) -> Self {
        Self { topic: element.topic().into(), number: element.partition() }
    }
}

/// Each record is looked up by its partition, whose topic is nearly always the very same string.
impl Ord for Partition {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let is_same = Arc::ptr_eq(&self.topic, &other.topic);
        let topics = if is_same { Ordering::Equal } else { self.topic.cmp(&other.topic) };
        topics.then(self.number.cmp(&other.number))
    }
}

impl PartialOrd for Partition {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Partition {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Display for Partition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.topic, self.number)
    }
}

pub fn list<'a>(
    offsets: impl IntoIterator<Item = (&'a Partition, Offset)>,
) -> KafkaResult<TopicPartitionList> {
    let mut list = TopicPartitionList::new();
    for (partition, offset) in offsets {
        list.add_partition(&partition.topic, partition.number).set_offset(offset)?;
    }
    Ok(list)
}

/// Leaves out the partitions that have no such offset.
pub fn from_list(answer: &TopicPartitionList) -> KafkaResult<Offsets> {
    let mut offsets = Offsets::new();
    for element in answer.elements() {
        element.error()?;
        if let Offset::Offset(offset) = element.offset() {
            offsets.insert(Partition::of(&element), offset);
        }
    }
    Ok(offsets)
}

/// The first offset at or after a time, or at either end. For a `read_committed` consumer, a
/// partition ends before its first open transaction.
pub fn look_up<R: Role>(
    consumer: &Consumer<R>,
    partitions: &[Partition],
    what: Offset,
    wait: Duration,
) -> KafkaResult<Offsets>
where
    Context<R>: ConsumerContext,
{
    let mut found = Offsets::new();
    for partitions in partitions.chunks(PER_REQUEST) {
        let question = list(partitions.iter().map(|partition| (partition, what)))?;
        let answer = consumer.offsets_for_times(question, wait).map_err(|error| {
            // Otherwise the next try goes to the same leaders, which may be dead.
            let _ = consumer.fetch_metadata(consumer.context().link.address.only_topic(), wait);
            // librdkafka forgets the partitions when it has lost every broker.
            match error.rdkafka_error_code() {
                Some(Code::UnknownPartition) => ClientError::OffsetFetch(Code::LeaderNotAvailable),
                _ => error,
            }
        })?;
        found.extend(from_list(&answer)?);
    }
    let may_have_none = matches!(what, Offset::Offset(_));
    if found.len() < partitions.len() && !may_have_none {
        return Err(ClientError::OffsetFetch(Code::OffsetNotAvailable));
    }
    Ok(found)
}
