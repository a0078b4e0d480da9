//! Pulsar's message frames, as they cross the socket or lie in BookKeeper.

mod fields;
mod layout;
mod read;

#[cfg(feature = "pulsar")]
pub use layout::{Envelope, Topics};
pub use read::Pulsar;
