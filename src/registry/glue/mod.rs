//! AWS Glue's schema registry.

mod limits;
mod registry;
mod signing;

pub use registry::Glue;
