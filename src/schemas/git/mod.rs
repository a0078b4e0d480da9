//! Files as they were at a git revision, read through the `git` program.

mod paths;
mod program;
mod revision;

pub use paths::path_in_repository;
pub use revision::{Object, Revision};
