//! Everything that needs librdkafka.

mod config;
mod connect;
mod message;
mod offsets;
mod plan;
mod read;
mod write;

pub use read::TopicReader;
pub use write::TopicWriter;
