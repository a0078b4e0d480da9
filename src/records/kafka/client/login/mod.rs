//! Logging in to a cluster, from librdkafka's properties or a Java client's.

mod certificates;
mod oauth;
mod pairs;
mod sasl;
mod session;
mod tokens;

pub use session::Login;
