//! Everything that needs librdkafka.

mod ask;
mod blocked;
mod codec;
mod config;
mod cursors;
mod group;
mod link;
mod login;
mod message;
mod offsets;
mod plan;
mod read;
mod target;
mod topic;
mod write;

pub use read::TopicReader;
pub use topic::Topic;
pub use write::TopicWriter;
