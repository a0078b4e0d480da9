//! What a record must have to be selected.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;

use crate::decode::header_value::HeaderValue;
use crate::decode::jq::Expression;
use crate::decode::key::Key;
use crate::decode::skim::{Snippet, compact};
use crate::decode::version::VersionSource;
use crate::format::json;
use crate::records::{Header, Meta};
use crate::wire::{JsonSink, Value};

pub enum Criterion {
    Header(HeaderPattern),
    /// Any of these.
    Key(Vec<KeyPattern>),
    /// Any of these. A tombstone without a version deletes its key in all of them.
    Version(VersionSource, Vec<String>),
    Where(Expression),
}

impl Criterion {
    pub const fn needs_value(&self) -> bool {
        match self {
            Self::Header(_) | Self::Key(_) => false,
            Self::Version(source, _) => source.is_in_value(),
            Self::Where(_) => true,
        }
    }
}

/// `NAME` or `NAME=TEXT`.
#[derive(Clone, Debug)]
pub struct HeaderPattern {
    name: String,
    value: Option<String>,
}

impl HeaderPattern {
    pub fn new(text: &str) -> Self {
        let (name, value) = text.split_once('=').map_or((text, None), |(a, b)| (a, Some(b)));
        Self { name: name.to_owned(), value: value.map(str::to_owned) }
    }

    pub fn matches(&self, meta: &Meta) -> bool {
        let has = |header: &Header, text: &str| {
            header.value.as_deref() == Some(text.as_bytes())
                || match HeaderValue::of(header) {
                    HeaderValue::Number(n) | HeaderValue::Time(n) => text.parse() == Ok(n),
                    HeaderValue::Bytes(bytes) => STANDARD.encode(bytes) == text,
                    HeaderValue::Null | HeaderValue::Text(_) | HeaderValue::StackTrace(_) => false,
                }
        };
        let mut namesakes = meta.headers.iter().filter(|header| header.key == self.name);
        namesakes.any(|header| self.value.as_deref().is_none_or(|text| has(header, text)))
    }
}

/// A key as it was written, or in any of the ways that wirelens prints it.
#[derive(Clone, Debug)]
pub struct KeyPattern {
    /// The text itself, and what Kafka's serializers make of it if it is a long or an int.
    written: Vec<Vec<u8>>,
    /// As a JSON string.
    quoted: Vec<u8>,
    /// If it is JSON itself.
    json: Option<Vec<u8>>,
    from_base64: Option<Vec<u8>>,
}

impl KeyPattern {
    pub fn new(text: &str) -> Self {
        let long = text.parse::<i64>().ok().map(|n| n.to_be_bytes().into());
        let int = text.parse::<i32>().ok().map(|n| n.to_be_bytes().into());
        let mut quoted = Vec::new();
        JsonSink::append(Value::Text(text), &mut quoted);
        Self {
            written: [Some(text.into()), long, int].into_iter().flatten().collect(),
            quoted,
            json: json::parse(text.as_bytes()).ok().and_then(|_| compact(text.as_bytes())),
            from_base64: STANDARD.decode(text).ok(),
        }
    }

    #[inline]
    pub fn matches_bytes(&self, key: &[u8]) -> bool {
        self.written.iter().any(|bytes| bytes == key)
    }

    #[inline]
    pub fn matches(&self, key: &Key<'_>) -> bool {
        let Some(json) = key.json else {
            return self.from_base64.as_deref() == Some(key.bytes)
                || self.matches_bytes(key.verdict.reading.split_window().0);
        };
        json == self.quoted
            || self.json.as_ref().is_some_and(|it| Snippet::new(it) == Snippet::new(json))
    }
}
