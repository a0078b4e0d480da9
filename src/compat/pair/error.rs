//! Why the gate can give no report at all.

use crate::format::Diagnostic;
use crate::registry::RegistryError;
use crate::schemas::{Missing, SideError};

#[derive(Debug, thiserror::Error)]
pub enum GateError {
    #[error(transparent)]
    Side(#[from] SideError),
    #[error(transparent)]
    Schema(#[from] Diagnostic),
    #[error(transparent)]
    Registry(#[from] RegistryError),
    #[error("{0}; if the schema has moved, name its old place, and if it is new, pass --allow-new")]
    NoBaseline(Missing),
    #[error("{0} accepts no new versions; to compare anyway, choose a --mode")]
    Closed(String),
    #[error("{0} is a folder, so each old side must be one too")]
    FolderAgainstFile(String),
    #[error("{0} is {1}; compare it on its own, and leave it out here with --exclude")]
    Unentered(String, &'static str),
    #[error("no schema in {folder} has a type {name:?}; check the name that --type gives")]
    NoSuchType { folder: String, name: String },
    #[error("{}, so nothing was checked; use --rules data", .0.join(". "))]
    NoRules(Vec<String>),
    #[error(
        "nothing to compare with; give the old side first, or pass the registry of this folder's \
         subjects with -r"
    )]
    NoRegistry,
    #[error("no schema in {0} has a subject; list them under [subjects] in wirelens.toml")]
    NoSubjects(String),
    #[error("{0} has none of these subjects; if they are all new, pass --allow-new")]
    AllSubjectsNew(String),
    #[error("--type names a type of one schema; name its subject and its file")]
    TypeForSubjects,
}
