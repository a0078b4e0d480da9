//! Schemas from files, git or a registry.
//!
//! `files` hides whether a path lies on the disk or in git. A `tree` reads one side's files once
//! and finds what each needs, and a `folder` knows which of them are schemas.

mod catalog;
mod entry;
mod files;
mod folder;
mod git;
mod imports;
mod includes;
mod index;
mod library;
mod recognise;
mod side;
mod subjects;
mod tree;
mod untouched;

pub use catalog::{Catalog, Lookup, Miss, Registered, Wanted};
pub use entry::{Uncompiled, Version};
pub use folder::{Folder, advise_excluding};
pub use git::path_in_repository;
pub use includes::Includes;
pub use library::{Library, NamedSchema};
pub use side::{Missing, Side, SideError, Sides};
pub use subjects::{Subject, Subjects};
pub use untouched::untouched;
