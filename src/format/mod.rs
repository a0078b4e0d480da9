//! The payload formats. Each has a schema that compiles to an immutable plan, one reader that
//! feeds any sink, and a writer that takes JSON.

pub mod avro;
mod cache;
mod choice;
mod column;
mod compiled;
pub mod connect;
mod declaration;
mod diagnostic;
mod draft;
pub mod fit;
pub mod json;
mod kind;
mod language;
mod member_names;
mod needs;
mod plan;
pub mod protobuf;
pub mod pulsar;
mod reader_schema;
mod recognition;
mod schema;
mod sequence;
mod skeleton;
mod source;
pub mod thrift;

pub use cache::Cache;
pub use choice::ChoiceError;
pub use column::Column;
pub use compiled::Compiled;
pub use declaration::Declaration;
pub use diagnostic::{Diagnostic, Location};
pub use draft::{Draft, DraftId, Drafts};
pub use fit::EncodeError;
pub use kind::{Style, TypeId};
pub use member_names::MemberNames;
pub use needs::{Need, Needs};
pub use plan::Plan;
pub use reader_schema::ReaderSchema;
pub use recognition::Blob;
pub use schema::{Format, Language, Model, Schema};
pub use sequence::Sequence;
pub use source::{Bundle, Cached, Folders, Imports, Origin, Source};
