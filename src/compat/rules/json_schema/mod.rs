//! The rules for JSON Schema. `registry` gives Confluent's verdict, slips and all; `data` asks
//! whether the reader accepts every document that the writer does.

mod data;
pub mod keyword;
pub mod search;
pub mod sub;

pub use data::judge;
