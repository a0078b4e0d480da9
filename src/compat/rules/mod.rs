//! What a change does to data, for each schema language.

pub mod avro;
pub mod json_schema;
mod methods;
pub mod pulsar;
pub mod tagged;
