//! Explains Avro, Protobuf and Thrift payloads byte by byte, gates schema changes, rewrites
//! schema-ID prefixes and migrates schema registries.
//!
//! The product is the command line, so [`run`] is the whole public surface. The modules are
//! layers, and each imports only those below it; `docs/architecture.md` describes them.

// What only a feature uses is idle without it. The default build still finds dead code.
#![cfg_attr(
    not(all(feature = "kafka", feature = "pulsar", feature = "jq", feature = "avdl")),
    allow(dead_code, unused_imports)
)]

mod cli;

mod render;

mod migrate;

mod rewrite;

mod decode;

mod detect;

mod compat;

mod schemas;

mod registry;

mod records;

mod prefix;

mod format;

mod login;

mod system;

mod wire;

#[cfg(all(any(all(test, unix), fuzzing), feature = "pulsar", feature = "jq", feature = "avdl"))]
pub mod fuzz;

#[cfg(test)]
mod testing;

pub use cli::run;
