//! What stops a whole run. What is wrong with one record is a fault instead.

use crate::format::ChoiceError;
use crate::records::{InputError, OutputError, Place};
use crate::schemas::LookupError;

#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error(transparent)]
    Lookup(#[from] LookupError),
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Output(#[from] OutputError),
    #[error(transparent)]
    Choice(#[from] ChoiceError),
    /// The flags do not say enough; the text says what to pass.
    #[error("{0}")]
    Usage(String),
}

impl RunError {
    /// A schema that one record names is worth finding by that record.
    #[cold]
    pub fn met_at(self, place: Place<'_>) -> Self {
        if matches!(self, Self::Lookup(LookupError::Schema(..))) {
            Self::Usage(format!("{place}: {self}"))
        } else {
            self
        }
    }
}
