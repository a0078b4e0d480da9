//! Everything that needs librdkafka.

mod config;
mod connect;
mod offsets;
mod plan;
mod read;
mod write;

pub use read::TopicReader;
pub use write::TopicWriter;
