//! Thrift: its IDL, and payloads in the binary and compact protocols.

mod idl;
mod schema;

pub use schema::{
    Enum, EnumValue, Field, Function, Namespace, Requiredness, Schema, Service, Struct, StructKind,
    Type,
};
