//! Avro: schemas in JSON or IDL, the binary encoding both ways, and schema resolution.

mod binary;
mod build;
mod compile;
mod document;
mod form;
mod idl;
mod logical;
pub mod matching;
mod meaning;
mod names;
mod plan;
mod print;
mod read;
mod resolve;
mod review;
mod schema;
mod write;

pub use read::read;
pub use resolve::Resolution;
pub use schema::{Enum, Extent, Field, Kind, Logical, Node, Schema, Union};
pub use write::write;

#[cfg(test)]
mod tests;
