//! As much of Pulsar's binary protocol as a reader needs. Messages arrive as the frames that
//! `--read pulsar` knows, so both are read by the same code.

mod chunks;
mod cluster;
mod connection;
pub mod entry;
mod login;
mod partition;
mod protocol;
mod read;

pub use read::TopicReader;
