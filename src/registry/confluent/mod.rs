//! Confluent's API, as Confluent, Redpanda, Karapace and Apicurio's ccompat speak it.

mod attachments;
mod dialect;
mod lookup;
mod registry;
mod routes;
mod unlisted;
mod writing;

pub use registry::Confluent;
