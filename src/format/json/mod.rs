//! JSON payloads, read with their offsets, and JSON Schema.

mod branches;
pub(super) mod document;
mod document_parser;
mod expansion;
mod given;
mod line;
mod outline;
mod positioned;
mod print;
mod pruning;
mod pull;
mod read;
mod references;
mod schema;
mod standalone;
mod string;
mod tree;

#[cfg(test)]
mod tests;

pub use document::Document;
pub use document_parser::Dialect;
pub use given::{Form, Given};
pub use line::end_of_line_value;
pub use outline::step;
pub use positioned::{Content, Json, Members};
pub use print::print;
pub use pull::{Fields, Members as Passed, Position, Pull};
pub use read::{opens, read};
pub use references::{Links, Place};
pub use schema::{Schema, Violation, read_checked, read_valid, write};
pub use tree::{parse, parse_keeping_last};
