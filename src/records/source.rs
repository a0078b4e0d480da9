//! What files and topics have in common.

use super::batch::Batch;
use super::error::InputError;
use super::frame::{Frame, Payload};

pub trait Source: Send {
    /// Fills an empty batch. It stays empty only at the end.
    fn fill(&mut self, batch: &mut Batch) -> Result<(), InputError>;

    /// The next stretch of framing, whose first record has this `number`.
    fn next_frame(
        &mut self,
        _number: u64,
        _: &mut Payload<'_>,
    ) -> Result<Option<Frame>, InputError> {
        Ok(None)
    }

    /// Whether a read may wait for input that has yet to come.
    fn is_live(&self) -> bool {
        true
    }
}

/// Shows how far the reading of a topic has come.
pub trait Watcher: Send + Sync {
    /// How many records were read, and about how many there will be.
    fn progress(&self, read: u64, total: Option<u64>);

    /// No more progress will come.
    fn end(&self);
}
