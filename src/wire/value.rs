//! The scalars that readers hand to sinks.

use super::escape;
use super::temporal::Temporal;

/// A field name or enum symbol, escaped for JSON once, when its schema is compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    text: Box<str>,
    /// `"text":`
    key: Box<[u8]>,
}

impl Name {
    pub fn new(text: &str) -> Self {
        let mut key = Vec::with_capacity(text.len() + 3);
        escape::quote(text, &mut key);
        key.push(b':');
        Self { text: text.into(), key: key.into() }
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        &self.text
    }

    #[inline]
    pub(super) fn json_key(&self) -> &[u8] {
        &self.key
    }

    #[inline]
    pub(super) fn json_string(&self) -> &[u8] {
        &self.key[..self.key.len() - 1]
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

/// One scalar, borrowed from the payload or the schema. The variant decides its JSON.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    /// A 64-bit integer as ProtoJSON writes it: in quotes.
    QuotedInt(i64),
    QuotedUint(u64),
    Float(f32),
    Double(f64),
    Text(&'a str),
    Symbol(&'a Name),
    /// Base64 in JSON.
    Bytes(&'a [u8]),
    /// Bytes as Avro's JSON encoding writes them: one character each.
    Latin1(&'a [u8]),
    /// Build it with [`decimal::value`](super::decimal::value), which checks the limit.
    Decimal {
        unscaled: &'a [u8],
        scale: i32,
    },
    /// A count of days or ticks since the epoch or midnight; the bare number if out of range.
    Temporal(Temporal, i64),
    /// Text that is already valid JSON, such as a number of any size or a default value.
    Json(&'a str),
}
