//! The one place where a record's ID becomes a schema, from any number of registries.

mod entry;
mod finder;
mod holdings;
mod misses;
mod table;

pub use entry::{Lookup, Miss, Registered, Wanted};
pub use finder::Catalog;
