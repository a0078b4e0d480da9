//! Where a topic's own producers put a key, as its newest records show.

use super::cluster::Cluster;
use super::read::{Reach, TopicReader};
use crate::records::batch::Batch;
use crate::records::kafka::error::{Cause, KafkaError, Unwelcome};
use crate::records::kafka::partitioner::Partitioner;

const SAMPLED_OFFSETS: i64 = 50;
const SAMPLED_PARTITIONS: usize = 16;

pub struct Placement {
    partitions: i32,
    /// Those that would have put every key that was seen where it is.
    fitting: Vec<Partitioner>,
    /// No record went unseen, so a key on which those disagree has no place yet.
    has_seen_all: bool,
}

impl Placement {
    pub fn of_java(partitions: i32) -> Self {
        Self { partitions, fitting: vec![Partitioner::Java], has_seen_all: true }
    }

    /// Of the topic that the cluster's address names.
    pub fn observe(cluster: &Cluster, partitions: i32) -> Result<Self, KafkaError> {
        let mut placement =
            Self { partitions, fitting: Partitioner::ALL.into(), has_seen_all: false };
        if partitions == 1 {
            return Ok(placement);
        }
        match placement.read_newest(cluster) {
            Err(error) if matches!(error.cause(), Some(Cause::Forbidden { .. })) => Ok(placement),
            outcome => outcome.map(|has_seen_all| Self { has_seen_all, ..placement }),
        }
    }

    /// Returns whether those were all that the topic has.
    fn read_newest(&mut self, cluster: &Cluster) -> Result<bool, KafkaError> {
        let mut held = cluster.held(&cluster.online(&cluster.address().topic.as_str().into()))?;
        held.retain(|_, held| !held.is_empty());
        if held.is_empty() {
            return Ok(true);
        }
        let newest = (held.iter().take(SAMPLED_PARTITIONS))
            .map(|(at, it)| (at.clone(), it.start.max(it.end - SAMPLED_OFFSETS)..it.end));
        let newest = newest.collect();
        let is_all = held == newest;
        // An open or aborted transaction shows its producer's ways as well as any.
        let mut reader = TopicReader::over(cluster, newest, Reach::Stable, true)?;
        let (mut batch, partitions) = (Batch::default(), self.partitions);
        while reader.poll(&mut batch)? {
            for record in batch.iter().flatten() {
                // librdkafka puts an empty key anywhere.
                let Some(key) = record.key.filter(|key| !key.is_empty()) else { continue };
                self.fitting.retain(|it| Some(it.place(key, partitions)) == record.meta.partition);
            }
        }
        Ok(is_all)
    }

    /// Without a key, a record keeps its order by staying in the partition that it `had`, if the
    /// topic has that.
    pub fn partition_for(
        &self,
        key: Option<&[u8]>,
        had: Option<i32>,
    ) -> Result<Option<i32>, Unwelcome> {
        let Some(key) = key else {
            return Ok(had.filter(|had| (0..self.partitions).contains(had)));
        };
        let mut places = self.fitting.iter().map(|it| it.place(key, self.partitions));
        let first = places.next().ok_or(Unwelcome::OtherPartitioner)?;
        match self.has_seen_all || places.all(|place| place == first) {
            true => Ok(Some(first)),
            false => Err(Unwelcome::UnknownPartitioner),
        }
    }
}
