//! What the process needs of its machine: files, threads, signals, diagnostics and client properties.

pub mod diagnostics;
pub mod interrupt;
mod lock;
mod properties;
pub mod threads;
mod whole_file;

pub use lock::Lock;
pub use properties::{Properties, PropertiesError};
pub use whole_file::WholeFile;
