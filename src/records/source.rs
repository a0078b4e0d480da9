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

    /// Whether each batch must be delivered before the next is read.
    fn runs_in_step(&self) -> bool {
        false
    }

    /// Whether a read may wait for input that has yet to come.
    fn is_live(&self) -> bool {
        true
    }
}

/// Hears what the user should know while records flow, since nothing here prints.
pub trait Watcher: Send + Sync {
    fn warn(&self, text: &str);

    /// How many records of a topic were read, and about how many there will be.
    fn progress(&self, _read: u64, _total: Option<u64>) {}

    /// No more progress will come.
    fn end(&self) {}
}

#[cfg(test)]
#[derive(Default)]
pub struct Heard(std::sync::Mutex<Vec<String>>);

#[cfg(test)]
impl Heard {
    pub fn warnings(&self) -> Vec<String> {
        self.0.lock().unwrap().clone()
    }
}

#[cfg(test)]
impl Watcher for Heard {
    fn warn(&self, text: &str) {
        self.0.lock().unwrap().push(text.to_owned());
    }
}
