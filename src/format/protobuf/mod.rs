//! Protocol Buffers: proto2, proto3 and editions.

mod compile;
mod indexes;
mod layout;
mod model;
mod read;
mod schema;
#[cfg(test)]
mod tests;
mod write;

pub use model::{
    Enum, EnumId, EnumValue, Field, Kind, Label, Message, Method, Oneof, Presence, Reserved,
    Scalar, Service, Syntax, Utf8,
};
pub use read::{guess, read};
pub use schema::Schema;
pub use write::write;
