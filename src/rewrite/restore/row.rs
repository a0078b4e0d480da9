//! A row of `decode --meta`, as it comes back.

use std::sync::Arc;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use clap::ValueEnum;
use serde::de::{Error as _, IgnoredAny};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::decode::PRECISION_CHECK;
use crate::format::{Style, json};
use crate::prefix::{Kind, SchemaId};
use crate::records::{Header, Meta};
use crate::wire::ByteSpelling;

/// A member that it does not know is refused: a repair that is mistyped would be left out.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a row of decode --meta")]
pub struct Row<'t> {
    topic: Option<String>,
    partition: Option<i32>,
    offset: Option<i64>,
    timestamp: Option<i64>,
    schema_version: Option<i64>,
    headers: Option<Vec<RowHeader>>,
    #[serde(borrow)]
    pub key: Option<&'t RawValue>,
    pub key_base64: Option<Base64>,
    pub key_raw: Option<Base64>,
    pub key_schema_id: Option<Id>,
    pub window: Option<Value>,
    #[serde(deserialize_with = "named")]
    pub prefix: Option<Kind>,
    pub schema_id: Option<Id>,
    pub tombstone: Option<bool>,
    pub format: Option<String>,
    #[serde(rename = "type")]
    pub type_name: Option<String>,
    #[serde(deserialize_with = "named")]
    pub json: Option<Style>,
    bytes: Option<String>,
    pub inexact: Option<String>,
    precision_check: Option<Value>,
    /// Its `null` is a value too.
    #[serde(borrow, deserialize_with = "present")]
    pub value: Option<&'t RawValue>,
    pub value_base64: Option<Base64>,
    #[serde(rename = "input")]
    _input: IgnoredAny,
    #[serde(rename = "record")]
    _record: IgnoredAny,
    #[serde(rename = "message_id")]
    _message_id: IgnoredAny,
    #[serde(rename = "error")]
    _error: IgnoredAny,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RowHeader {
    key: String,
    value: Option<String>,
    value_base64: Option<Base64>,
    #[serde(default, rename = "number")]
    _number: IgnoredAny,
    #[serde(default, rename = "lines")]
    _lines: IgnoredAny,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Base64(pub Vec<u8>);

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
pub struct Id(pub SchemaId);

#[derive(Debug, thiserror::Error)]
pub enum BadRow {
    #[error("this is not a row of decode --meta: {}", without_place(.0))]
    Shape(serde_json::Error),
    #[error("it has both {0} and {0}_base64; remove one of them")]
    Both(&'static str),
    #[error(
        "a program has rounded its 64-bit numbers, as jq does before version 1.7, so {0} may be \
         wrong; use a newer jq, or correct the numbers and remove precision_check"
    )]
    Rounded(String),
    #[error("its bytes are in {0}; pass --bytes {0}")]
    Spelling(String),
}

impl<'t> Row<'t> {
    pub fn parse(text: &'t [u8]) -> Result<Self, BadRow> {
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        // serde would take a list for the members in their order.
        if !text.trim_ascii_start().starts_with(b"{") {
            return Err(BadRow::Shape(serde_json::Error::custom("expected an object")));
        }
        let row: Self = serde_json::from_slice(text).map_err(BadRow::Shape)?;
        // Hex would pass for base64. Only a row that was written by hand does not say.
        let said = row.bytes.as_deref().or(row.format.as_ref().map(|_| "base64"));
        if let Some(said) =
            said.filter(|&it| (it == "hex") != (ByteSpelling::chosen() == ByteSpelling::Hex))
        {
            return Err(BadRow::Spelling(said.to_owned()));
        }
        if row.precision_check.as_ref().is_some_and(|it| it.as_u64() != Some(PRECISION_CHECK)) {
            let parsed = |part: &RawValue| json::parse(part.get().as_bytes()).ok();
            let mut parts = row.key.into_iter().chain(row.value).filter_map(parsed);
            parts
                .find_map(|part| wide_number(&part))
                .map_or(Ok(()), |it| Err(BadRow::Rounded(it)))?;
        }
        Ok(row)
    }

    pub fn take_meta(&mut self) -> Result<Meta, BadRow> {
        let header = |RowHeader { key, value, value_base64, .. }| match (value, value_base64) {
            (Some(_), Some(_)) => Err(BadRow::Both("a header's value")),
            (text, bytes) => {
                Ok(Header { key, value: text.map(String::into_bytes).or(bytes.map(|it| it.0)) })
            }
        };
        let Self { partition, offset, timestamp, schema_version, .. } = *self;
        let headers = self.headers.take().into_iter().flatten().map(header);
        let (topic, headers) =
            (self.topic.take().map(Arc::from), headers.collect::<Result<_, _>>()?);
        Ok(Meta { topic, partition, offset, timestamp, headers, schema_version, message_id: None })
    }
}

/// One that stands for an integer beyond those that a double tells apart.
fn wide_number(value: &Value) -> Option<String> {
    let wide = (PRECISION_CHECK - 1) as f64..=u64::MAX as f64;
    match value {
        Value::Number(n) => n.as_f64().filter(|n| wide.contains(&n.abs())).map(|_| n.to_string()),
        Value::Array(items) => items.iter().find_map(wide_number),
        Value::Object(members) => members.values().find_map(wide_number),
        Value::Null | Value::Bool(_) | Value::String(_) => None,
    }
}

/// serde counts lines from the row's start, which would mislead.
fn without_place(error: &serde_json::Error) -> String {
    let text = error.to_string();
    text.rsplit_once(" at line ").map_or(&*text, |(message, _)| message).to_owned()
}

fn present<'de, D: Deserializer<'de>>(from: D) -> Result<Option<&'de RawValue>, D::Error> {
    Deserialize::deserialize(from).map(Some)
}

/// A word, read as its flag reads it.
fn named<'de, D: Deserializer<'de>, T: ValueEnum>(from: D) -> Result<Option<T>, D::Error> {
    let name = Option::<String>::deserialize(from)?;
    name.map(|name| T::from_str(&name, true).map_err(D::Error::custom)).transpose()
}

impl TryFrom<String> for Base64 {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        STANDARD.decode(text).map(Self).map_err(|error| format!("expected base64: {error}"))
    }
}

impl TryFrom<Value> for Id {
    type Error = <SchemaId as std::str::FromStr>::Err;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        value.as_str().map_or_else(|| value.to_string().parse(), str::parse).map(Self)
    }
}
