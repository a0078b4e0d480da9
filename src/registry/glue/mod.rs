//! AWS Glue's schema registry.

mod limits;
mod registry;
#[cfg(feature = "aws")]
mod signing;
#[cfg(not(feature = "aws"))]
#[path = "signing_absent.rs"]
mod signing;

pub use registry::Glue;
