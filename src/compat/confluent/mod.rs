//! What Confluent's registry would say, right or wrong. Its rules for JSON Schema are with the
//! data rules that build on them, in `json_schema`.

pub mod avro;
pub mod protobuf;
mod refusal;

pub use refusal::Refusal;
