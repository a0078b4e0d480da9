//! The data rules for Avro, whose fields and types pair by name.

mod attributes;
mod fields;
mod flow;
mod judge;
mod named;
mod sample;
mod types;

pub use judge::{judge, roots, unpaired};
