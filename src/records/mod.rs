//! Sources and sinks of records: every `--read` and `--write` form, and Kafka topics.

mod batch;
mod byte_output;
mod error;
mod files;
mod form;
mod forms;
mod frame;
mod input;
mod kafka;
mod origin;
mod output;
mod parallel;
mod record;
mod rejects;
mod source;
mod stream;
mod writer;

pub use batch::Batch;
pub use byte_output::ByteOutput;
pub use error::{InputError, OutputError};
pub use files::FileOptions;
pub use form::Form;
pub use forms::concat::Measure;
pub use forms::container::Codec;
pub use frame::Frame;
pub use input::Input;
pub use kafka::address::Address;
pub use kafka::selection::{Selection, parse_time};
pub use origin::Origin;
pub use output::Output;
pub use parallel::map_in_order;
pub use record::{BrokenInput, Header, Meta, Place, Record};
pub use rejects::{Keeping, Rejects};
pub use source::Watcher;
pub use writer::OutputOptions;
