//! A registry in a folder: one plain file a version, and a manifest for the rest.

mod files;
mod manifest;
mod registry;

pub use registry::Folder;
