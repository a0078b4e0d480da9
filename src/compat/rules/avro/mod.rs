//! The data rules for Avro, whose fields and types pair by name.

mod fields;
mod flow;
mod judge;
mod named;
mod sample;
mod walk;

pub use judge::{judge, roots, unpaired};
