//! Schema registries behind one trait: Confluent's API, AWS Glue, Apicurio, Pulsar and a folder.

mod abilities;
mod address;
mod api;
#[cfg(feature = "http")]
mod apicurio;
#[cfg(feature = "http")]
mod artifacts;
mod browse;
#[cfg(feature = "http")]
mod confluent;
mod error;
mod folder;
#[cfg(feature = "aws")]
mod glue;
#[cfg(feature = "http")]
mod http;
mod level;
mod listing;
mod model;
mod provenance;
#[cfg(feature = "http")]
mod pulsar;
mod read_only;
mod resolved;
mod servers;
pub mod subject;

pub use abilities::{Abilities, Ids, Metadata};
pub use address::{configured_address, open, open_target};
pub use api::Registry;
pub use browse::Description;
pub use error::RegistryError;
pub use level::{Level, LevelFault};
pub use listing::{Gap, Listing};
pub use model::{
    Admission, Attachment, AttachmentKind, Definition, Found, Reference, SchemaType, Settings,
    Version,
};
pub use provenance::{ForeignMap, check_ends, check_map};
pub use resolved::Resolved;
