//! Confluent's API, as Confluent, Redpanda, Karapace and Apicurio's ccompat speak it.

mod dialect;
mod registry;
mod routes;

pub use registry::Confluent;
