//! Kafka topics as input and output. Without the `kafka` feature, asking for one is an error.

#[cfg(not(feature = "kafka"))]
mod absent;
pub mod address;
#[cfg(feature = "kafka")]
mod client;
pub mod error;
#[cfg(feature = "kafka")]
pub mod partitioner;
pub mod selection;

#[cfg(not(feature = "kafka"))]
pub use absent::{Intake, Topic, TopicReader, TopicWriter};
#[cfg(feature = "kafka")]
pub use client::{
    Batching, Cluster, Commit, Commits, Group, Intake, Member, NewTopic, Offsets, Partition,
    PartitionState, Ranges, Reach, Share, Topic, TopicConfig, TopicIds, TopicReader, TopicState,
    TopicWriter, Transactions,
};
