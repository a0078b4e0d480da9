//! Pulsar's schema files, and the payloads that are Pulsar's own: primitives and key/value pairs.

mod definition;
pub mod json;
pub mod key_value;
mod primitive;

#[cfg(test)]
mod tests;

pub use definition::{Definition, READ_OFFSET, parse, recognises};
pub use primitive::Primitive;
