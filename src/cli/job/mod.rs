//! From a command's flags to a checked job, before any record is read.
//!
//! A command says what it wants in a [`Request`]. The [`Job`] that it gets has no flag that would
//! do nothing, no output that is another of its files, and no output that its readers cannot read.

mod filter;
mod given;
mod input;
mod needs;
mod new_prefix;
mod output;
mod readers;
mod request;
mod sample;
mod schemas;
mod task;
mod topic_schema;

pub use filter::FilterFlags;
pub use given::Given;
pub use input::{Source, forms};
pub use new_prefix::NewPrefixFlags;
pub use output::{OutputFlags, Writes};
pub use request::{Job, JobFlags, Outputs, Request};
pub use schemas::{ConsumerFlags, KeyFlags};
pub use task::{Parts, Task};
#[cfg(feature = "kafka")]
pub use {input::GroupFlags, schemas::SchemaFileFlags};
