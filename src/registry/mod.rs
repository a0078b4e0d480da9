//! Schema registries behind one trait: Confluent's API, AWS Glue, Apicurio, Pulsar and a folder.

mod abilities;
mod address;
mod api;
mod confluent;
mod error;
mod http;
mod level;
mod model;
pub mod subject;

pub use abilities::Abilities;
pub use address::open;
pub use api::{Registry, Resolved};
pub use error::RegistryError;
pub use level::Level;
pub use model::{Definition, Reference, SchemaType, Settings, Version};
