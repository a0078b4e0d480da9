//! What the process needs of its machine: files, threads, signals, diagnostics and client properties.

pub mod diagnostics;
pub mod interrupt;
mod location;
mod lock;
pub mod paths;
mod properties;
pub mod stdout;
pub mod threads;
mod whole_file;

pub use location::Location;
pub use lock::Lock;
pub use properties::{Properties, PropertiesError};
pub use whole_file::WholeFile;
