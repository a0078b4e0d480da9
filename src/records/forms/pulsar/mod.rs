//! Pulsar's message frames, as they cross the socket or lie in BookKeeper.

mod fields;
mod layout;
mod read;

pub use read::Pulsar;
