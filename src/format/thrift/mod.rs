//! Thrift: its IDL, and payloads in the binary and compact protocols.

mod frame;
mod idl;
mod key;
mod members;
mod message;
mod payload;
mod protocol;
mod read;
mod repeats;
mod scalar;
mod schema;
mod skip;
mod wire_type;
mod write;

#[cfg(test)]
mod tests;

pub use message::may_be_cut_header;
pub use payload::{
    is_framed, is_plain_struct, likely_protocols, may_open, protocol_by_magic, read_payload,
    read_plain_struct,
};
pub use protocol::Protocol;
pub use schema::{Field, Function, Requiredness, Schema, StructKind, Type};
pub use write::write;
