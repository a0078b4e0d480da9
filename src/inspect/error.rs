//! What stops a whole run. What is wrong with one record is a fault instead.

use crate::format::{ChoiceError, Diagnostic};
use crate::prefix::SchemaId;
use crate::records::{InputError, OutputError};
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
