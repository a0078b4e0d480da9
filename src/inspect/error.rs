//! What stops a whole run. What is wrong with one record is a fault instead.

use crate::format::{ChoiceError, Diagnostic};
use crate::prefix::SchemaId;
use crate::records::{InputError, OutputError, Place};
use crate::registry::RegistryError;

#[derive(Debug, thiserror::Error)]
pub enum InspectError {
    #[error(transparent)]
    Registry(#[from] RegistryError),
    #[error("the registry's schema with ID {0} does not compile: {1}")]
    Schema(SchemaId, Diagnostic),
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

impl InspectError {
    /// A schema that one record names is worth finding by that record.
    #[cold]
    pub(super) fn met_at(self, place: Place<'_>) -> Self {
        if matches!(self, Self::Schema(..)) {
            Self::Usage(format!("{place}: {self}"))
        } else {
            self
        }
    }
}
