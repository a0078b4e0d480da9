//! Confluent's API, as Confluent, Redpanda, Karapace and Apicurio's ccompat speak it.

mod attachments;
mod dialect;
mod registry;
mod routes;
mod unlisted;

pub use registry::Confluent;
