//! JSON payloads, read with their offsets, and JSON Schema.

mod read;
mod string;
mod tree;

pub use read::read;
pub use tree::parse;
