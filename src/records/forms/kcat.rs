//! The output of `kcat -J`. It writes bytes above 7f as they are, so its lines are often not UTF-8.

use std::fmt;

use serde::de::{IgnoredAny, Visitor};
use serde::{Deserialize, Deserializer};

use super::records::in_line;
use crate::records::batch::{Batch, Details};
use crate::records::record::{Header, Meta, Spot};

const ADVICE: &str = "Make the dump with kcat -C -J and without -s, which decodes the payloads.";

#[derive(Debug, thiserror::Error)]
pub enum KcatError {
    #[error("not a line of kcat -J: {}\n{ADVICE}", in_line(.0))]
    Json(#[from] serde_json::Error),
    #[error("the line does not hold the record's own bytes\n{ADVICE}")]
    Decoded,
    #[error("expected headers as pairs of a UTF-8 name and a value")]
    Headers,
}

#[derive(Deserialize)]
struct Line {
    topic: String,
    partition: i32,
    offset: i64,
    ts: Option<i64>,
    /// A name, a value, a name, a value.
    #[serde(default)]
    headers: Vec<Option<Bytes>>,
    key: Option<Bytes>,
    #[serde(deserialize_with = "Option::deserialize")]
    payload: Option<Bytes>,
    // Where one of these stands, kcat has put its own reading, or null, in place of the bytes.
    key_schema_id: Option<IgnoredAny>,
    value_schema_id: Option<IgnoredAny>,
    key_error: Option<IgnoredAny>,
    payload_error: Option<IgnoredAny>,
}

/// A JSON string whose content is not checked to be UTF-8.
struct Bytes(Vec<u8>);

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Unchecked;
        impl Visitor<'_> for Unchecked {
            type Value = Bytes;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a string")
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Bytes, E> {
                Ok(Bytes(bytes.to_vec()))
            }
        }
        deserializer.deserialize_bytes(Unchecked)
    }
}

pub fn read_line(line: &[u8], spot: Spot, batch: &mut Batch) -> Result<(), KcatError> {
    let line: Line = serde_json::from_slice(line)?;
    if line
        .key_schema_id
        .or(line.value_schema_id)
        .or(line.key_error)
        .or(line.payload_error)
        .is_some()
    {
        return Err(KcatError::Decoded);
    }
    let mut flat = line.headers.into_iter().map(|text| text.map(|Bytes(bytes)| bytes));
    let mut headers = Vec::new();
    while let Some(name) = flat.next() {
        let key = name.and_then(|name| String::from_utf8(name).ok());
        let (Some(key), Some(value)) = (key, flat.next()) else {
            return Err(KcatError::Headers);
        };
        headers.push(Header { key, value });
    }
    let meta = Meta {
        topic: Some(line.topic.into()),
        partition: Some(line.partition),
        offset: Some(line.offset),
        timestamp: line.ts.filter(|&time| time >= 0),
        headers,
        ..Meta::default()
    };
    let [key, value] =
        [line.key, line.payload].map(|text| batch.keep(text.as_ref().map(|t| &*t.0)));
    batch.push_detailed(spot, Details { meta, key, value });
    Ok(())
}
