//! What Confluent's registry would say, right or wrong.

pub mod avro;
pub mod json_schema;
pub mod protobuf;
mod refusal;

pub use refusal::Refusal;
