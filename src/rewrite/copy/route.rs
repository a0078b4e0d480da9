//! Where the records of one topic go.

use std::sync::Arc;

use crate::records::{Partition, Record, TopicConfig, partition_of_key};

pub struct Route {
    pub source: Arc<str>,
    /// The ID that its cluster has for it, which a topic that is recreated does not get again.
    pub source_id: Option<String>,
    pub target: Arc<str>,
    pub partitions: i32,
    /// For a topic that is not there, as many as it would get.
    pub target_partitions: i32,
    pub is_there: bool,
    /// Every key goes where it hashes.
    pub rehashes: bool,
    /// Records may change their partition.
    pub scatters: bool,
    /// The target is known to replace timestamps.
    pub target_stamps: bool,
    /// `None` where the side does not tell.
    pub source_config: Option<TopicConfig>,
    pub target_config: Option<TopicConfig>,
}

impl Route {
    pub fn sources(&self) -> impl Iterator<Item = Partition> {
        Partition::all(&self.source, self.partitions)
    }

    pub fn targets(&self) -> impl Iterator<Item = Partition> {
        Partition::all(&self.target, self.target_partitions)
    }

    /// The partition of the target whose checkpoint has the mark of this one of the source.
    #[inline]
    pub fn slot(&self, source: i32) -> Partition {
        Partition::new(&self.target, source % self.target_partitions)
    }

    /// The inverse of [`Self::slot`].
    pub fn sources_of(&self, slot: &Partition) -> impl Iterator<Item = Partition> {
        let numbers = (slot.number..self.partitions).step_by(self.target_partitions as usize);
        numbers.map(|number| Partition::new(&self.source, number))
    }

    /// Where a record goes that came from partition `source`, and is edited.
    #[inline]
    pub fn place(&self, source: i32, record: &Record<'_>) -> i32 {
        let is_hashed = self.rehashes || record.meta.partition.is_none_or(|number| number < 0);
        match record.key {
            Some(key) if is_hashed => self.hash(key),
            _ => source % self.target_partitions,
        }
    }

    /// Where Java's producer puts this key.
    pub fn hash(&self, key: &[u8]) -> i32 {
        partition_of_key(key, self.target_partitions)
    }

    pub fn source_compacts(&self) -> bool {
        self.source_config.as_ref().is_some_and(|it| it.has("cleanup.policy", "compact"))
    }

    pub fn target_compacts(&self) -> bool {
        self.target_config.as_ref().is_some_and(|it| it.has("cleanup.policy", "compact"))
    }

    pub fn target_number(&self, key: &str) -> Option<i64> {
        self.target_config.as_ref()?.number(key)
    }
}
