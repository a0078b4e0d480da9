//! From a record to its reading: which prefix, schema and format it has, and what is wrong with it.

mod annotation;
mod candidates;
mod catalog;
mod census;
mod change;
mod choices;
mod consumer;
mod copy;
mod decoder;
mod diagnosis;
mod encoder;
mod error;
mod framer;
mod header;
mod hint;
mod problem;
mod reader;
mod reading;
mod reframer;
mod search;
mod version;

pub use annotation::{Annotation, Heading};
pub use catalog::Catalog;
pub use census::{Census, Group, Position, Status, Tally};
pub use change::{Cell, Change, DEFAULT_PLACEHOLDER};
pub use choices::{Choices, PrefixChoice};
pub use consumer::Consumer;
pub use copy::{Copier, OnError};
pub use decoder::{Decoded, Decoder, View};
pub use encoder::{Encoder, NullMeans};
pub use error::InspectError;
pub use framer::{Draft, Target};
pub use hint::Hint;
pub use reader::Reader;
pub use reframer::Job;
pub use version::VersionSource;
