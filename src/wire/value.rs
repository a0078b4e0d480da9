//! The scalars that readers hand to sinks.

use super::escape;
use super::page::Page;
use super::temporal::Temporal;

/// A field name or enum symbol, escaped for JSON once, when its schema is compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    text: Box<str>,
    /// `"text":`
    key: Box<[u8]>,
    /// As much of it as fits. Copying a fixed size needs no call.
    padded: [u8; 32],
}

impl Name {
    pub fn new(text: &str) -> Self {
        let mut key = Vec::new();
        escape::quote(text, b':', &mut Page::new(&mut key, text.len() + 8));
        let padded = std::array::from_fn(|at| key.get(at).copied().unwrap_or_default());
        Self { text: text.into(), key: key.into(), padded }
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Its text with other bytes behind it, if it is so short and needs no escapes.
    #[inline(always)]
    pub(super) fn padded_text(&self) -> Option<&[u8; 31]> {
        let [_quote, padded @ ..] = &self.padded;
        let is_unescaped = self.key.len() == self.text.len() + 3;
        (is_unescaped && self.text.len() <= padded.len()).then_some(padded)
    }

    /// How many bytes it takes in quotes, if `json` starts with it as it is usually escaped.
    #[inline(always)]
    pub fn quoted_in(&self, json: &[u8]) -> Option<usize> {
        let length = self.key.len() - 1;
        let word = |bytes: &[u8]| bytes.first_chunk().copied().map(u128::from_le_bytes);
        let is_there = match word(json).zip(word(&self.padded)) {
            Some((found, own)) if length <= 16 => {
                (found ^ own).trailing_zeros() as usize / 8 >= length
            }
            _ => json.starts_with(&self.key[..length]),
        };
        is_there.then_some(length)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn write_json_key(&self, out: &mut Page) {
        if self.key.len() > self.padded.len() {
            return self.write_long_key(out);
        }
        out.extend_by_part(&self.padded, self.key.len());
    }

    #[inline(never)]
    fn write_long_key(&self, out: &mut Page) {
        out.extend(&self.key);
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
    /// In JSON, base64 or hex.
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
