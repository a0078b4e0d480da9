//! Stateful stand-ins for the registries, on loopback. `standalone.rs` serves the one with
//! Confluent's API to the Python tests and the benchmark.

mod apicurio;
mod confluent;
mod glue;
mod http;
mod pulsar;
mod schemas;
pub mod seed;
mod server;
mod store;

pub use apicurio::Apicurio;
pub use confluent::Confluent;
pub use glue::Glue;
pub use http::{Request, Response};
pub use pulsar::Pulsar;
pub use server::{Server, Service};
pub use store::Manner;
