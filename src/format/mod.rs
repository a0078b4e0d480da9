//! The payload formats. Each has a schema that compiles to an immutable plan, one reader that
//! feeds any sink, and a writer that takes JSON.

pub mod avro;
mod cache;
mod column;
pub mod connect;
mod declaration;
mod diagnostic;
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
mod skeleton;
mod source;
pub mod thrift;

pub use cache::Cache;
pub use column::Column;
pub use declaration::Declaration;
pub use diagnostic::{Diagnostic, Location};
pub use fit::EncodeError;
pub use kind::{Format, Style, TypeId};
pub use language::Language;
pub use member_names::MemberNames;
pub use needs::{Need, Needs};
pub use plan::Plan;
pub use reader_schema::ReaderSchema;
pub use recognition::Blob;
pub use schema::{ChoiceError, Model, Schema};
pub use source::{Bundle, Cached, Folders, Imports, Origin, Source};
