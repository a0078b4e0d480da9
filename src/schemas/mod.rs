//! Schemas from files, git or a registry.

mod catalog;
mod entry;
mod folder;
mod git;
mod includes;
mod neighbours;
mod side;

pub use catalog::{Catalog, Lookup, Miss, Registered, Wanted};
pub use entry::{Uncompiled, Version};
pub use folder::Folder;
pub use git::path_in_repository;
pub use includes::Includes;
pub use side::{Side, SideError, Sides};
