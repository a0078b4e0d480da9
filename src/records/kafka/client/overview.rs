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
    /// `None` without a commit or a leader, and beyond the end.
    pub lag: Option<i64>,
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
        let state = |at: Partition| {
            let (held, committed) = (held.get(&at).cloned(), commits.get(&at).map(|it| it.offset));
            let lag = committed.zip(held.as_ref()).and_then(|(offset, it)| at.lag(offset, it.end));
            PartitionState { number: at.number, held, committed, lag }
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

    /// Of the partitions that have a commit that is not beyond the end, if each of those tells.
    pub fn lag(&self) -> Option<i64> {
        let counts = |it: &&PartitionState| it.committed.is_some() && !it.is_beyond_the_end();
        self.partitions.iter().filter(counts).map(|it| it.lag).sum()
    }
}

impl PartitionState {
    pub fn is_beyond_the_end(&self) -> bool {
        self.held.as_ref().is_some_and(|held| self.committed > Some(held.end))
    }
}
