//! `records`: JSON Lines that lose nothing.
//!
//! This is a stored format. A line without `version` is of version 1, and a later version that
//! old readers would misread must say so there.

use std::borrow::Cow;
use std::io::Write as _;

use serde::Deserialize;

use super::base64::{self, Base64Error};
use crate::format::json;
use crate::records::batch::{Batch, Details, Piece};
use crate::records::error::Unwritable;
use crate::records::record::{Header, Meta, Record, Spot};
use crate::wire::Span;

#[derive(Debug, thiserror::Error)]
pub enum LineError {
    #[error(
        "not a line of the records form: {}\nThe output of kcat -J is read with --read kcat.",
        in_line(.0)
    )]
    Json(#[from] serde_json::Error),
    #[error("the line is of version {0}, which needs a newer wirelens")]
    Version(u64),
    #[error(transparent)]
    Member(#[from] MemberError),
}

#[derive(Debug, thiserror::Error)]
#[error("in {0}: {1}")]
pub struct MemberError(&'static str, Base64Error);

/// Other members are refused: they are the sign of another tool's lines, whose text could well
/// pass for base64.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Line<'a> {
    version: Option<u64>,
    #[serde(borrow)]
    topic: Option<Text<'a>>,
    partition: Option<i32>,
    offset: Option<i64>,
    timestamp: Option<i64>,
    schema_version: Option<i64>,
    #[serde(borrow)]
    headers: Option<Vec<LineHeader<'a>>>,
    #[serde(borrow)]
    key: Option<Text<'a>>,
    /// Required, since a line that lacks it must not turn into a tombstone.
    #[serde(borrow, deserialize_with = "Option::deserialize")]
    value: Option<Text<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LineHeader<'a> {
    key: String,
    #[serde(borrow)]
    value: Option<Text<'a>>,
}

/// A JSON string, copied only if it has escapes.
#[derive(Deserialize)]
pub struct Text<'a>(#[serde(borrow)] pub Cow<'a, str>);

pub fn read_line(line: &[u8], spot: Spot, batch: &mut Batch) -> Result<(), LineError> {
    let line: Line<'_> = serde_json::from_slice(line)?;
    if let Some(version) = line.version.filter(|&version| version != 1) {
        return Err(LineError::Version(version));
    }
    let header = |LineHeader { key, value }| {
        let mut bytes = Vec::new();
        let piece = decode("a header's value", value, &mut bytes)?;
        Ok(Header { key, value: matches!(piece, Piece::Made(_)).then_some(bytes) })
    };
    let headers =
        line.headers.into_iter().flatten().map(header).collect::<Result<_, MemberError>>()?;
    let Line { partition, offset, timestamp, schema_version, .. } = line;
    let topic = line.topic.map(|topic| topic.0.into());
    let meta =
        Meta { topic, partition, offset, timestamp, headers, schema_version, message_id: None };
    let key = decode("the key", line.key, &mut batch.made)?;
    let value = decode("the value", line.value, &mut batch.made)?;
    batch.push_detailed(spot, Details { meta, key, value });
    Ok(())
}

/// Appends the bytes of a base64 member to those that a batch has made.
pub fn decode(
    what: &'static str,
    text: Option<Text<'_>>,
    made: &mut Vec<u8>,
) -> Result<Piece, MemberError> {
    let Some(Text(text)) = text else { return Ok(Piece::Null) };
    let start = made.len();
    base64::decode(text.as_bytes(), made).map_err(|why| MemberError(what, why))?;
    Ok(Piece::Made(Span::new(start, made.len())))
}

/// serde_json's message without its line number, which is always 1 here.
pub fn in_line(error: &serde_json::Error) -> String {
    error.to_string().replace(" at line 1 column ", " in column ")
}

pub fn write(record: &Record<'_>, out: &mut Vec<u8>) -> Result<(), Unwritable> {
    let Meta { topic, partition, offset, timestamp, headers, schema_version, .. } = record.meta;
    out.extend_from_slice(b"{\"topic\":");
    out.extend(json::print(&topic.as_deref().into()).bytes());
    let partition = &partition.map(i64::from);
    for (name, number) in [("partition", partition), ("offset", offset), ("timestamp", timestamp)] {
        write!(out, ",\"{name}\":")?;
        serde_json::to_writer(&mut *out, number).map_err(std::io::Error::from)?;
    }
    if let Some(version) = schema_version {
        write!(out, ",\"schema_version\":{version}")?;
    }
    out.extend_from_slice(b",\"headers\":[");
    for (index, Header { key, value }) in headers.iter().enumerate() {
        out.extend_from_slice(if index == 0 { b"{\"key\":" } else { b",{\"key\":" });
        out.extend(json::print(&key.as_str().into()).bytes());
        write_bytes(",\"value\":", value.as_deref(), out);
        out.push(b'}');
    }
    write_bytes("],\"key\":", record.key, out);
    write_bytes(",\"value\":", record.value, out);
    out.extend_from_slice(b"}\n");
    Ok(())
}

fn write_bytes(lead: &str, bytes: Option<&[u8]>, out: &mut Vec<u8>) {
    out.extend_from_slice(lead.as_bytes());
    match bytes {
        None => out.extend_from_slice(b"null"),
        Some(bytes) => {
            out.push(b'"');
            base64::encode(bytes, out);
            out.push(b'"');
        }
    }
}
