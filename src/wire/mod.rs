//! What every reader shares: a cursor over bytes, faults, limits, and the sinks that readers feed.

pub mod compress;
mod cursor;
pub mod decimal;
mod escape;
mod fault;
mod json;
mod limit;
mod sink;
mod span;
pub mod temporal;
mod trace;
mod value;
pub mod varint;

pub use cursor::Cursor;
pub use fault::{Fault, FaultKind, count};
pub use json::JsonSink;
pub use limit::{Limit, OverLimit};
pub use sink::{Check, Coding, Mark, Role, Shape, Sink, Skim, Step, utf8};
pub use span::Span;
pub use trace::{Annotator, Entry, Token, Trace, TracedFault};
pub use value::{Name, Value};
