//! Apicurio's own API. A subject is an artifact, and its group stands as its context.

mod bearers;
mod described;
mod own_api;
mod registry;

pub use own_api::{OwnApi, Release};
pub use registry::Apicurio;
