//! Reading, with a schema and without.
//!
//! A message's bytes are a log of assignments, not a value: later fields replace or merge with
//! earlier ones. So `walk` goes through the bytes in wire order, and `Reader` works out the value
//! that they add up to: by `stream` while that is safe, and otherwise by `replay`.

mod collections;
mod entry;
mod guess;
mod reader;
mod replay;
mod scalar;
mod scan;
mod stream;
mod tape;
mod walk;
mod well_known;

#[cfg(test)]
pub(super) use entry::Payload;
pub use entry::{check_suspect, declares_all, guess, read};
pub(super) use scalar::wire_type;
pub(super) use scan::WireType;
