//! What the process needs of its machine: files, threads, signals, diagnostics and client properties.

pub mod diagnostics;
mod endpoint;
#[allow(dead_code, reason = "a build with every feature misses none")]
pub mod feature;
pub mod interrupt;
mod location;
mod lock;
mod pager;
pub mod paths;
pub mod profiles;
mod properties;
mod properties_file;
pub mod secret;
pub mod stdout;
pub mod threads;
mod whole_file;

pub use endpoint::{Endpoint, Setting};
pub use location::Location;
pub use lock::Lock;
#[cfg(feature = "kafka")]
pub use properties::share_a_broker;
pub use properties::{Properties, PropertiesError, host, members};
pub use whole_file::WholeFile;
