//! What every reader shares: a cursor over bytes, faults, limits, and the sinks that readers feed.

pub mod compress;
mod cursor;
pub mod decimal;
mod escape;
mod fault;
mod json;
mod keys;
mod label;
mod limit;
mod number;
mod page;
mod path;
mod sink;
mod span;
mod spelling;
pub mod temporal;
mod text;
mod trace;
mod trail;
mod value;
pub mod varint;

pub use cursor::Cursor;
pub use fault::{Fault, FaultKind, abridged, count, on_trial, seldom_fails, spelt, write_all};
pub use json::JsonSink;
pub use keys::{Identity, KeyWatch};
pub use limit::{Limit, OverLimit};
pub use path::{Bearing, NoPath, PathPattern};
pub use sink::{Check, Coding, Mark, Role, Shape, Sink, Skim, Step, utf8};
pub use span::Span;
pub use spelling::ByteSpelling;
pub use text::RawText;
pub use trace::{Annotator, Token, Trace, is_replaced};
pub use trail::Trail;
pub use value::{Name, Value};
