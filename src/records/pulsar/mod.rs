//! Pulsar's live topics, as an input.

mod address;
#[cfg(feature = "pulsar")]
pub mod client;
mod error;

pub use address::PulsarAddress;
#[cfg(feature = "pulsar")]
pub use client::TopicReader;
pub use error::PulsarError;
