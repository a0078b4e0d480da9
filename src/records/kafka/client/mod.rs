//! Everything that needs librdkafka.

mod admin;
mod ask;
mod blocked;
mod cluster;
mod codec;
mod config;
mod cursors;
mod group;
mod group_list;
mod id_log;
mod intake;
mod ledger;
mod link;
mod login;
mod message;
mod offsets;
mod overview;
mod placement;
mod plan;
mod read;
mod target;
mod topic_id;
mod transaction;
mod write;

pub use admin::{NewTopic, TopicConfig};
pub use cluster::{Cluster, Topic};
pub use group::{Commit, Commits, Group, Member, Share};
pub use id_log::TopicIds;
pub use intake::Intake;
pub use offsets::{Offsets, Partition, Ranges};
pub use overview::{PartitionState, TopicState};
pub use read::{Reach, TopicReader};
pub use target::Batching;
pub use transaction::Transactions;
pub use write::TopicWriter;
