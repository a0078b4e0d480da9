//! Kafka log segments: record batches of format 2, back to back.

mod layout;
mod read;
mod transactions;

pub use read::Segment;
pub use transactions::{Survey, Transactions};
