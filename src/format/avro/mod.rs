//! Avro: schemas in JSON or IDL, the binary encoding both ways, and schema resolution.

mod binary;
mod build;
mod compile;
mod document;
mod form;
mod logical;
mod meaning;
mod names;
mod print;
mod read;
mod review;
mod schema;
mod write;

pub use read::read;
pub use schema::{Enum, Extent, Field, Kind, Logical, Node, Schema, Union};
pub use write::write;
