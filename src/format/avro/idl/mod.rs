//! Avro IDL. The avdl crate turns it into JSON; this finds its imports and its lines.

mod convert;
mod outline;
mod staging;

pub use convert::convert;
