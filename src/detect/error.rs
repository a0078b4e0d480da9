//! What stops a whole run. What is wrong with one record is a fault instead.

use crate::format::ChoiceError;
use crate::prefix::NoLayout;
use crate::records::{InputError, OutputError};
use crate::registry::RegistryError;

#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error(transparent)]
    Registry(#[from] RegistryError),
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Output(#[from] OutputError),
    #[error(transparent)]
    Choice(#[from] ChoiceError),
    #[error(transparent)]
    Layout(#[from] NoLayout),
    /// The flags do not say enough; the text says what to pass.
    #[error("{0}")]
    Usage(String),
}
