//! Kafka Connect's JSON, which wraps each value in an envelope of `schema` and `payload`.
//!
//! A Connect schema is translated to the Avro schema that Confluent's converter would make of it.
//! So one table, in `avro/logical.rs`, gives Connect's and Debezium's types their meaning in both.

mod envelope;
mod payload;
mod roster;
mod scalar;
mod schema;
mod translate;
mod write;

pub use envelope::{columns, is_envelope, own_member_names, read};
pub use schema::{Schema, recognises};
pub use write::write;

#[cfg(test)]
mod tests;
