//! Protocol Buffers: proto2, proto3 and editions.

mod compile;
mod indexes;
mod members;
mod model;
mod read;
mod schema;
#[cfg(test)]
mod tests;
mod write;

pub(super) use compile::{declarations, imports, is_built_in};
pub use model::{
    Enum, Field, Kind, Label, Message, Method, Presence, Reserved, Scalar, Service, Syntax, Utf8,
};
pub(super) use read::{check_suspect, declares_all};
pub use read::{guess, read};
pub use schema::Schema;
pub use write::write;
