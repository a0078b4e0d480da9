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
}

/// Hears what the user should know while records flow, since nothing here prints.
pub trait Watcher: Send + Sync {
    fn warn(&self, text: &str);
}
