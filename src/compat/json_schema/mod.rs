//! The rules for JSON Schema. `registry` gives Confluent's verdict, slips and all; `data` asks
//! whether the reader accepts every document that the writer does.

mod data;
mod keyword;
mod registry;
mod search;
mod sub;

pub use data::judge;
pub use registry::refusals;
