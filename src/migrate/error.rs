//! What stops a migration.

use std::fmt::Display;
use std::path::Path;

use crate::detect::RunError;
use crate::prefix::IdMapError;
use crate::records::InputError;
use crate::registry::RegistryError;

pub type Result<T> = std::result::Result<T, MigrateError>;

#[derive(Debug, thiserror::Error)]
pub enum MigrateError {
    #[error(transparent)]
    Registry(#[from] RegistryError),
    #[error(transparent)]
    IdMap(#[from] IdMapError),
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Inspect(#[from] RunError),
    /// The target did not store what it was given. This is a finding; the others are failures.
    #[error("{0}")]
    NotKept(String),
    #[error("interrupted; the same command finishes the job")]
    Interrupted,
    #[error("{0}")]
    Other(String),
}

impl MigrateError {
    pub(super) fn in_file(path: &Path, why: impl Display) -> Self {
        Self::Other(format!("{}: {why}", path.display()))
    }
}
