//! Avro: schemas in JSON or IDL, the binary encoding both ways, and schema resolution.

mod binary;
mod build;
mod compile;
mod form;
mod idl;
mod logical;
pub mod matching;
pub(super) mod meaning;
mod members;
pub(super) mod names;
mod plan;
mod print;
mod read;
mod resolve;
mod review;
mod schema;
mod write;

pub(super) use idl::{idl_imports, is_idl};
pub use meaning::DEFAULT_PLACEHOLDER;
pub use read::read;
pub use resolve::Resolution;
pub use schema::{Enum, Field, Kind, Logical, Message, Node, Schema};
pub use write::write;

#[cfg(test)]
mod tests;
