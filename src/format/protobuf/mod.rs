//! Protocol Buffers: proto2, proto3 and editions.

mod compile;
mod indexes;
mod model;
mod schema;

pub use model::{
    Enum, EnumId, EnumValue, Field, Kind, Label, Message, Method, Oneof, Presence, Reserved,
    Scalar, Service, Syntax, Utf8,
};
pub use schema::Schema;
