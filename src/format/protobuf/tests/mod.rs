//! Tests of the whole module, from a schema's text to JSON and back.

mod compiling;
mod decimals;
mod generate;
mod properties;
mod reading;
mod sharing;
mod support;
mod writing;
