//! What a cluster's topics hold, and how far a group has read them.

use std::ops::Range;
use std::sync::Arc;

use super::cluster::Cluster;
use super::group::{Commits, Group};
use super::offsets::Partition;
use crate::records::kafka::error::KafkaError;

pub struct TopicState {
    pub name: Arc<str>,
    pub partitions: Vec<PartitionState>,
}

pub struct PartitionState {
    pub number: i32,
    /// `None` without a leader.
    pub held: Option<Range<i64>>,
    pub committed: Option<i64>,
}

impl Cluster {
    /// `group` is only read.
    pub fn overview(
        &self,
        is_wanted: impl Fn(&str) -> bool,
        group: Option<&str>,
    ) -> Result<Vec<TopicState>, KafkaError> {
        let mut topics = self.topics();
        topics.retain(|name, _| is_wanted(name));
        let all: Vec<_> =
            topics.iter().flat_map(|(name, &count)| Partition::all(name, count)).collect();
        // Before the ends, which then lie behind any commit.
        let commits = match group {
            Some(name) => Group::open(self, name)?.committed(&all)?,
            None => Commits::new(),
        };
        let online: Vec<_> = topics.keys().flat_map(|name| self.online(name)).collect();
        let held = self.held(&online)?;
        let state = |at: Partition| PartitionState {
            number: at.number,
            held: held.get(&at).cloned(),
            committed: commits.get(&at).map(|commit| commit.offset),
        };
        let topic = |(name, count)| TopicState {
            partitions: Partition::all(&name, count).map(state).collect(),
            name,
        };
        Ok(topics.into_iter().map(topic).collect())
    }
}

impl TopicState {
    /// How many offsets it holds, if every partition tells.
    pub fn size(&self) -> Option<i64> {
        self.partitions.iter().map(|it| it.held.as_ref().map(|held| held.end - held.start)).sum()
    }

    pub fn has_commits(&self) -> bool {
        self.partitions.iter().any(|partition| partition.committed.is_some())
    }

    /// Of the partitions that have a commit, if each of those tells.
    pub fn lag(&self) -> Option<i64> {
        self.partitions.iter().filter(|it| it.committed.is_some()).map(PartitionState::lag).sum()
    }
}

impl PartitionState {
    /// As `kafka-consumer-groups` counts it.
    pub fn lag(&self) -> Option<i64> {
        Some(self.held.as_ref()?.end - self.committed?)
    }
}
