//! AWS Glue's schema registry.

mod registry;
mod signing;

pub use registry::Glue;
