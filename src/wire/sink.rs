//! The events that a reader pushes, and the two sinks that keep none of them.

use std::fmt::{self, Arguments, Display};

use super::fault::{Fault, seldom_fails};
use super::span::Span;
use super::text::{RawText, is_long_ascii};
use super::value::{Name, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Object,
    List,
}

/// One step of a path, into a member or an item.
#[derive(Clone, Copy, Debug)]
pub enum Step<'a> {
    Field(&'a Name),
    /// A field that no schema names: `#12`.
    Number(i64),
    /// A map's key, or a JSON member's name.
    Key(Value<'a>),
    Index(usize),
}

/// What a run of bytes is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A schema ID and what comes with it.
    Prefix,
    /// Magic, frame sizes, checksums, sync markers and message headers.
    Frame,
    /// Says what follows: a field header, a union branch, an element type.
    Tag,
    /// A size in bytes or a count of items.
    Length,
    /// A map's key.
    Key,
    Value,
    /// Closes a struct, group, array or map.
    End,
    /// JSON's punctuation and white space.
    Syntax,
    Compressed,
    /// Being read when the fault was met.
    Fault,
    /// Behind the fault.
    Unread,
    /// Stands for tokens that the user did not ask to see.
    Folded,
}

impl Role {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Prefix => "prefix",
            Self::Frame => "frame",
            Self::Tag => "tag",
            Self::Length => "length",
            Self::Key => "key",
            Self::Value => "value",
            Self::End => "end",
            Self::Syntax => "syntax",
            Self::Compressed => "compressed",
            Self::Fault => "fault",
            Self::Unread => "unread",
            Self::Folded => "folded",
        }
    }
}

/// How bytes spell their number. `--bits` splits them by it, and overlong varints are found by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coding {
    /// Whole bytes, with no bits worth showing.
    Bytes,
    Varint,
    Zigzag,
    /// A varint whose low three bits are the wire type.
    ProtobufTag,
    /// One byte of two halves, as in Thrift's compact headers.
    Nibbles,
    /// JSON text.
    Json,
}

/// Something to know about bytes that are not a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// A further fact, such as the instant that a `Timestamp` message stands for.
    Note,
    /// The schema has no such field, or no such enum value.
    Unknown,
    /// A later field replaces this one.
    Overridden,
    /// A declared field that has another wire type. Only a sink that forgives is told.
    Skipped,
    /// A varint with more bytes than its value needs. The annotator sets this by itself.
    Overlong,
    /// Read without a schema; the text gives the other readings.
    Guess,
}

impl Mark {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Unknown => "unknown",
            Self::Overridden => "overridden",
            Self::Skipped => "skipped",
            Self::Overlong => "overlong",
            Self::Guess => "guess",
        }
    }
}

/// Receives what a reader finds.
///
/// `begin`, `end`, `enter`, `leave`, `value` and `text` spell the value: `{"a":[1]}` is
/// `begin(Object) enter(Field) begin(List) enter(Index) value leave end leave end`.
/// `token` accounts for every byte that is not a value, and `mark` comments. Their text is
/// passed unformatted, so the hooks that a sink leaves empty compile to nothing.
///
/// Tokens and values must come in order and leave no gap. They belong to the step entered last,
/// so a reader that learns the field from a tag enters the field first and then reports the tag.
/// On a fault a reader just returns: the steps still open are the fault's path.
#[allow(unused_variables)]
pub trait Sink {
    /// True if the sink wants every byte in wire order, and false if it wants the value that
    /// they add up to. Only then may a reader reorder, merge, drop or add fields.
    const ANNOTATES: bool = false;

    /// True if a reader may try a quick way first, and [`Self::rewind`] if that does not do.
    const REWINDS: bool = !Self::ANNOTATES;

    /// True if the sink only wants to know where the value ends.
    const SKIMS: bool = false;

    /// True if a field of another wire type is no fault, but unknown, as it is to libraries.
    /// Such a sink annotates.
    const FORGIVES: bool = false;

    #[inline]
    fn begin(&mut self, shape: Shape) {}

    #[inline]
    fn end(&mut self, shape: Shape) {}

    #[inline]
    fn enter(&mut self, step: Step<'_>) {}

    #[inline]
    fn leave(&mut self) {}

    #[inline]
    fn value(&mut self, span: Span, coding: Coding, value: Value<'_>) {}

    /// A value that must be UTF-8. The sink checks it, so that JSON can do so as it escapes.
    #[inline]
    fn text(&mut self, span: Span, text: RawText<'_>) -> Result<(), Fault> {
        self.value(span, Coding::Bytes, Value::Text(utf8(span, text.bytes())?));
        Ok(())
    }

    /// Enters a map's key that must be UTF-8, which the sink checks as in [`Self::text`].
    #[inline]
    fn enter_text(&mut self, span: Span, text: RawText<'_>) -> Result<(), Fault> {
        self.enter(Step::Key(Value::Text(utf8(span, text.bytes())?)));
        Ok(())
    }

    #[inline]
    fn token(&mut self, span: Span, role: Role, coding: Coding, text: Arguments<'_>) {}

    /// Comments on the last token or value that starts at or before `offset`.
    #[inline]
    fn mark(&mut self, offset: usize, mark: Mark, text: Arguments<'_>) {}

    /// The value that starts at `offset` is no data, but says how to read others: it names a type
    /// or a function of the schema, or a kind of message.
    #[inline]
    fn selects(&mut self, offset: usize) {}

    /// A point that [`Self::rewind`] can return to. Only for a sink that [`Self::REWINDS`].
    #[inline]
    fn checkpoint(&self) -> usize {
        0
    }

    #[inline]
    fn rewind(&mut self, checkpoint: usize) {}
}

/// `bytes` as text, or a fault that points at the first byte that is not UTF-8.
#[inline]
pub fn utf8(span: Span, bytes: &[u8]) -> Result<&str, Fault> {
    simdutf8::compat::from_utf8(bytes).map_err(|error| {
        let bad = &bytes[error.valid_up_to()..];
        let bad = &bad[..error.error_len().unwrap_or(bad.len())];
        let start = span.start + error.valid_up_to();
        Fault::invalid(
            Span::new(start, start + bad.len()),
            format_args!("expected UTF-8 text, found the bytes {}", in_hex(bad)),
        )
    })
}

fn in_hex(bytes: &[u8]) -> impl Display {
    fmt::from_fn(move |f| bytes.iter().try_for_each(|byte| write!(f, "{byte:02x}")))
}

/// Keeps nothing: it answers whether the payload reads.
pub struct Check;

impl Sink for Check {
    #[inline(always)]
    fn text(&mut self, span: Span, text: RawText<'_>) -> Result<(), Fault> {
        if text.is_short_ascii() { Ok(()) } else { seldom_fails(check_text(span, text.bytes())) }
    }

    #[inline(always)]
    fn enter_text(&mut self, span: Span, text: RawText<'_>) -> Result<(), Fault> {
        self.text(span, text)
    }
}

#[inline(never)]
fn check_text(span: Span, bytes: &[u8]) -> Result<(), Fault> {
    if is_long_ascii(bytes) { Ok(()) } else { utf8(span, bytes).map(drop) }
}

/// Keeps nothing and checks no text: it finds where a value ends.
pub struct Skim;

impl Sink for Skim {
    const SKIMS: bool = true;

    #[inline]
    fn text(&mut self, _: Span, _: RawText<'_>) -> Result<(), Fault> {
        Ok(())
    }

    #[inline]
    fn enter_text(&mut self, _: Span, _: RawText<'_>) -> Result<(), Fault> {
        Ok(())
    }
}
