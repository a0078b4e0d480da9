//! What stops a migration.

use std::io;
use std::path::{Path, PathBuf};

use crate::detect::RunError;
use crate::format::Diagnostic;
use crate::prefix::{IdMapError, SchemaId};
use crate::records::InputError;
use crate::registry::{ForeignMap, RegistryError};

pub type Result<T> = std::result::Result<T, MigrateError>;

const SEE_SUBJECTS: &str = "`wirelens registry list --deleted` shows its subjects";
const REMAP: &str = "this registry does not keep IDs; use --ids remap";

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
    #[error(transparent)]
    Schema(#[from] Diagnostic),
    #[error(transparent)]
    Glob(#[from] globset::Error),
    /// This is a finding; the others are failures.
    #[error(transparent)]
    NotKept(#[from] NotKept),
    #[error("{}: {}", .0.display(), .1)]
    File(PathBuf, Box<FileError>),
    #[error("the source has no subject that matches {0:?}; {SEE_SUBJECTS}")]
    NoMatch(String),
    #[error("the source has no subject that matches {0:?} and is not excluded; {SEE_SUBJECTS}")]
    NoMatchLeft(String),
    #[error("the source has no subject in the context {0}; {SEE_SUBJECTS}")]
    EmptyContext(String),
    #[error("--rename {0} names no subject that moves; correct it, or leave it out")]
    IdleRename(String),
    #[error("--rename gives {0} two names; leave one out")]
    RenamedTwice(String),
    #[error("a reference of {0} is not on the target")]
    Unplaced(String),
    #[error(
        "{refusal}; the compatibility level must be NONE while these versions are written\n{why}"
    )]
    LevelStuck { refusal: String, why: String },
    #[error(
        "cannot restore the target's modes and settings: {cause}\nThey are saved in {}; run the \
         same command again to restore them",
        journal.display()
    )]
    NotRestored { cause: Box<Self>, journal: PathBuf },
    #[error("{0}\n{1}")]
    Both(Box<Self>, Box<Self>),
    #[error("cannot start a thread: {0}; lower --concurrency")]
    Thread(io::Error),
    #[error("interrupted; run the same command again to finish")]
    Interrupted,
}

/// What is wrong with the journal or the ID map.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("another migration to this target is running; wait for it to end")]
    TargetBusy,
    #[error("another migration with this ID map is running; wait for it to end")]
    MapBusy,
    #[error("cannot write the ID map: {0}")]
    MapUnwritten(io::Error),
    #[error(transparent)]
    ForeignMap(ForeignMap),
    #[error("cannot write the journal: {0}; --journal names another place")]
    JournalUnwritten(io::Error),
    #[error("cannot remove the journal: {0}")]
    JournalLeft(io::Error),
    #[error("this is not a migration's journal: {0}")]
    NoJournal(io::Error),
    #[error("this wirelens reads {0} {1} only; upgrade it")]
    JournalVersion(&'static str, u64),
    #[error("this is the journal of a migration to {0}")]
    ForeignJournal(String),
}

/// The target did not store what it was given. A version is named as in the source.
#[derive(Debug, thiserror::Error)]
pub enum NotKept {
    #[error("{0}\nWithout IMPORT mode {REMAP}")]
    NoImportMode(RegistryError),
    #[error("{0}; this registry allows only one ID for a schema; use --ids remap")]
    SecondId(String),
    #[error("{0}; `wirelens diff -r` shows why")]
    Incompatible(String),
    #[error(
        "{0}; --allow-loss target-level turns off the compatibility check against the target's \
         own versions"
    )]
    Guarded(String),
    #[error("{version} was stored under ID {stored}, not {wanted}: {REMAP}")]
    OtherId { version: String, stored: SchemaId, wanted: SchemaId },
    #[error("{0} was stored as version {1}: {REMAP}")]
    OtherNumber(String, i64),
    #[error("{0} was accepted, but is not there")]
    Absent(String),
    #[error("{0} was accepted, but what the target stored {1}")]
    Changed(String, String),
}

impl FileError {
    pub(super) fn at(self, path: &Path) -> MigrateError {
        MigrateError::File(path.to_owned(), Box::new(self))
    }
}
