//! Why a registry could not be read or written. No message holds a secret.

use std::fmt::Display;

use crate::format::Diagnostic;

pub type Result<T> = std::result::Result<T, RegistryError>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum RegistryError {
    /// The address or the client properties are at fault, and no request was made.
    #[error("{0}")]
    Setup(String),
    /// The server answered with an error.
    #[error("{request}: {message} (HTTP {status})")]
    Refused { request: String, status: u16, message: String },
    /// A new version broke the subject's compatibility level.
    #[error("{0}")]
    Incompatible(String),
    /// A chosen ID was refused, as the schema has another.
    #[error("{0}")]
    SecondId(String),
    /// The server is set up without what was asked of it.
    #[error("{0}")]
    Unsupported(String),
    /// One schema's references lead nowhere, or too deep.
    #[error(transparent)]
    Unresolved(Diagnostic),
    /// There was no answer, or none that can be used.
    #[error("{place}: {message}")]
    Failed { place: String, message: String },
}

impl RegistryError {
    pub fn failed(place: impl Display, message: impl Display) -> Self {
        Self::Failed { place: place.to_string(), message: message.to_string() }
    }
}

/// An error with all its causes, each once.
pub(super) fn with_causes(error: &(dyn std::error::Error + 'static)) -> String {
    let causes = std::iter::successors(Some(error), |error| error.source());
    let mut causes: Vec<_> = causes.map(ToString::to_string).collect();
    causes.dedup();
    causes.join(": ")
}
