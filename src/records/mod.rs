//! Sources and sinks of records: every `--read` and `--write` form, and Kafka topics.

mod batch;
mod destination;
mod error;
mod form;
mod forms;
mod input;
mod output;
mod parallel;
mod record;
mod stream;

pub use batch::Batch;
pub use destination::Destination;
pub use error::{InputError, OutputError};
pub use form::Form;
pub use forms::concat::Measure;
pub use input::{Input, InputOptions, Origin};
pub use output::{Output, OutputOptions};
pub use parallel::map_in_order;
pub use record::{Damage, Header, Meta, Place, Record};
