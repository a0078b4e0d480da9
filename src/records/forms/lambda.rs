//! The events that AWS Lambda hands to a function with a Kafka trigger, one or several in a row.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::lines::{BOM, refuse_utf16};
use super::records::{MemberError, Text, decode};
use crate::prefix::{Kind, Layout, Placement, SchemaId};
use crate::records::batch::{Batch, Details, Piece};
use crate::records::record::{Header, Meta, Spot};
use crate::records::stream::{Ahead, Cut, Framing};
use crate::wire::Span;

const ADVICE: &str = "Expected the whole event, with its member \"records\".";

pub struct Lambda;

#[derive(Debug, thiserror::Error)]
enum RecordError {
    #[error("in this record: {0}")]
    Json(#[from] serde_json::Error),
    #[error("the header {0} holds a number that is not a byte")]
    Header(String),
    #[error("the schemaId {0:?} is neither Confluent's number nor Glue's UUID")]
    Id(String),
    #[error(transparent)]
    Member(#[from] MemberError),
}

#[derive(Deserialize)]
struct Event<'a> {
    /// By `TOPIC-PARTITION`. Records are read one by one, so that a bad one costs no other.
    #[serde(borrow)]
    records: Members<Vec<&'a RawValue>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct EventRecord<'a> {
    topic: String,
    partition: i32,
    offset: i64,
    timestamp: Option<i64>,
    #[serde(borrow)]
    key: Option<Text<'a>>,
    #[serde(borrow)]
    value: Option<Text<'a>>,
    /// Bytes as Java prints them, from -128 to 127; some tools print them without a sign.
    headers: Option<Vec<Members<Option<Vec<i16>>>>>,
    key_schema_metadata: Option<SchemaMetadata>,
    value_schema_metadata: Option<SchemaMetadata>,
}

/// What a mapping with a schema registry gives in place of the prefix that it has cut off.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SchemaMetadata {
    data_format: Option<String>,
    schema_id: Option<String>,
}

impl SchemaMetadata {
    /// Puts the prefix back before `piece`, the last of `made`, which is then what the topic has.
    fn restore(&self, piece: Piece, made: &mut Vec<u8>) -> Result<Piece, RecordError> {
        let (Piece::Made(span), Some(text)) = (piece, &self.schema_id) else { return Ok(piece) };
        let body = &made[span.start..];
        // A mapping may turn Avro and Protobuf into JSON, which the schema does not describe.
        let is_converted = self.data_format.as_deref() != Some("JSON")
            && matches!(body.first(), Some(b'{' | b'[' | b'"'))
            && serde_json::from_slice::<IgnoredAny>(body).is_ok();
        if is_converted {
            return Ok(piece);
        }
        let mut prefix = Vec::new();
        let written = text.parse().ok().and_then(|id| {
            let kind = if matches!(id, SchemaId::Uuid(_)) { Kind::Glue } else { Kind::Confluent };
            Layout::choose(kind, Placement::Prefix, id, None).ok()?.write(id, &mut prefix)
        });
        written.ok_or_else(|| RecordError::Id(text.clone()))?;
        made.splice(span.start..span.start, prefix);
        Ok(Piece::Made(Span::new(span.start, made.len())))
    }
}

/// An object's members, in order and with repeated names.
struct Members<T>(Vec<(String, T)>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Members<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct InOrder<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for InOrder<T> {
            type Value = Members<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Members<T>, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose())
                    .collect::<Result<_, _>>()
                    .map(Members)
            }
        }
        deserializer.deserialize_map(InOrder(PhantomData))
    }
}

impl Framing for Lambda {
    fn cut_one(&mut self, ahead: Ahead<'_>, batch: &mut Batch) -> Cut {
        if ahead.bytes.len() < BOM.len() && !ahead.is_all {
            return Cut::Needs(BOM.len());
        }
        let text = ahead.bytes.strip_prefix(BOM).unwrap_or(ahead.bytes).trim_ascii_start();
        if text.len() < ahead.bytes.len() {
            return Cut::Took(ahead.bytes.len() - text.len());
        }
        if let Err(cause) = refuse_utf16(text) {
            return ahead.give_up(cause, batch);
        }
        let mut events = serde_json::Deserializer::from_slice(text).into_iter::<Event<'_>>();
        match events.next() {
            Some(Ok(event)) => {
                for record in event.records.0.into_iter().flat_map(|(_, records)| records) {
                    if let Err(cause) = push(record.get(), batch) {
                        batch.push_damage(Spot::Counted, cause, record.get().as_bytes());
                    }
                }
                Cut::Took(events.byte_offset())
            }
            // serde_json calls a number that is cut behind its sign or point invalid.
            Some(Err(error)) if ahead.is_all || !(error.is_eof() || ends_in_number(text)) => {
                ahead.give_up(format_args!("not a Lambda Kafka event: {error}\n{ADVICE}"), batch)
            }
            _ => ahead.wait_for(ahead.enough_to_retry(1), "an event", ADVICE, batch),
        }
    }
}

fn ends_in_number(text: &[u8]) -> bool {
    text.last().is_some_and(|last| b"-+.eE".contains(last))
}

fn push(text: &str, batch: &mut Batch) -> Result<(), RecordError> {
    let record: EventRecord<'_> = serde_json::from_str(text)?;
    let header = |(key, numbers): (String, Option<Vec<i16>>)| match numbers {
        Some(numbers) if !numbers.iter().all(|number| (-128..=255).contains(number)) => {
            Err(RecordError::Header(key))
        }
        _ => Ok(Header { key, value: numbers.map(|all| all.iter().map(|&n| n as u8).collect()) }),
    };
    let headers = record.headers.into_iter().flatten().flat_map(|members| members.0);
    let meta = Meta {
        topic: Some(record.topic.into()),
        partition: Some(record.partition),
        offset: Some(record.offset),
        timestamp: record.timestamp.filter(|&time| time >= 0),
        headers: headers.map(header).collect::<Result<_, _>>()?,
        ..Meta::default()
    };
    let mut part = |what, text, schema: Option<SchemaMetadata>| {
        let piece = decode(what, text, &mut batch.made)?;
        schema.map_or(Ok(piece), |schema| schema.restore(piece, &mut batch.made))
    };
    let key = part("the key", record.key, record.key_schema_metadata)?;
    let value = part("the value", record.value, record.value_schema_metadata)?;
    batch.push_detailed(Spot::Counted, Details { meta, key, value });
    Ok(())
}
