//! Rows of `decode --meta` to records.

mod payload;
mod row;

use serde_json::Value;
use serde_json::value::RawValue;

use self::payload::{Framing, Refusal, Unwritten};
use self::row::{BadRow, Row};
use super::framer::NewPrefix;
use crate::decode::Key;
use crate::detect::{Choices, Detector, RunError};
use crate::format::{Style, json};
use crate::records::{Meta, Place, Record};

pub struct Restorer {
    pub values: Choices,
    pub keys: Detector,
    /// For rows that do not say.
    pub style: Style,
    /// In place of each value's own.
    pub target: Option<NewPrefix>,
}

pub struct Restored {
    pub meta: Meta,
    key: Option<Vec<u8>>,
    value: Option<Vec<u8>>,
}

#[derive(Debug, thiserror::Error)]
pub enum Unrestored {
    /// It is not the row's fault.
    #[error(transparent)]
    Run(#[from] RunError),
    #[error(transparent)]
    Row(#[from] BadRow),
    #[error("key: {0}")]
    Key(Refusal),
    #[error(transparent)]
    Value(Refusal),
    #[error("{0}")]
    Unclear(&'static str),
    #[error(
        "it would not be written as it was: {0}\nRemove the member inexact to write it anyway."
    )]
    Inexact(String),
}

impl Restorer {
    pub fn restore(&self, text: &[u8]) -> Result<Restored, Unrestored> {
        let mut row = Row::parse(text)?;
        let mut meta = row.take_meta()?;
        let style = row.json.unwrap_or(self.style);
        let key = self.key(&mut row, style, &mut meta)?;
        let value = self.value(&mut row, style, &mut meta)?;
        Ok(Restored { meta, key, value })
    }

    fn value(
        &self,
        row: &mut Row<'_>,
        style: Style,
        meta: &mut Meta,
    ) -> Result<Option<Vec<u8>>, Unrestored> {
        if let Some(why) = row.inexact.take() {
            return Err(Unrestored::Inexact(why));
        }
        let is_null = row.value.is_some_and(|value| value.get() == "null");
        let value = match (row.tombstone, row.value, row.value_base64.take()) {
            (Some(true), value, None) if is_null || value.is_none() => return Ok(None),
            (Some(true), ..) => {
                return Err(Unrestored::Unclear("it has a value, but tombstone is true"));
            }
            (_, Some(_), Some(_)) => return Err(BadRow::Both("value").into()),
            (_, None, Some(bytes)) => return Ok(Some(bytes.0)),
            (_, None, None) => {
                return Err(Unrestored::Unclear("it has neither value nor value_base64"));
            }
            (None, Some(_), None) if is_null => {
                return Err(Unrestored::Unclear(
                    "its value is null; set tombstone to true or false",
                ));
            }
            (_, Some(value), None) => value,
        };
        let (format, type_name) = (row.format.as_deref(), row.type_name.as_deref());
        let (kind, id) = (row.prefix, row.schema_id.map(|id| id.0));
        let framing = Framing { kind, id, replacement: self.target, format, type_name };
        let written = framing.write(&self.values, style, value.get(), meta);
        Ok(Some(written.map_err(|why| blame(why, Unrestored::Value))?))
    }

    /// A key decides its partition by its bytes, so one that is unchanged keeps those.
    fn key(
        &self,
        row: &mut Row<'_>,
        style: Style,
        meta: &mut Meta,
    ) -> Result<Option<Vec<u8>>, Unrestored> {
        let (text, id) = (row.key.map(RawValue::get), row.key_schema_id.map(|id| id.0));
        let mut framing = Framing { id, ..Framing::default() };
        let raw = match (text, row.key_base64.take(), row.key_raw.take()) {
            (Some(_), Some(_), _) => return Err(BadRow::Both("key").into()),
            (None, Some(bytes), _) => return Ok(Some(bytes.0)),
            (_, None, raw) => raw.map(|raw| raw.0),
        };
        let (mut buffer, original, mut window) = (Vec::new(), meta.clone(), &[][..]);
        let record =
            Record { place: Place::new("", 0), meta: &original, key: raw.as_deref(), value: None };
        let old = Key::read(&self.keys, style, &record, &mut buffer)?;
        if old.as_ref().and_then(Key::window).map(|it| it.to_json()) != row.window {
            return Err(Unrestored::Unclear(
                "its window is not that of key_raw; give the key's schema as decode had it, \
                 or the new key as key_base64",
            ));
        }
        if let Some(old) = &old {
            if old.json.is_some_and(|it| is_unchanged(it, text.unwrap_or("null").as_bytes()))
                && old.prefix().map(|it| it.id.bare()) == id.map(|it| it.bare())
            {
                return Ok(Some(old.bytes.to_vec()));
            }
            let Some(plan) = old.verdict.reading.plan.as_ref().ok().filter(|_| old.is_decoded())
            else {
                return Err(Unrestored::Unclear(
                    "key_raw cannot be read, so it is unknown whether key was changed; pass the \
                     same -r or --key-schema as to decode, or remove key_raw",
                ));
            };
            let reading = &old.verdict.reading;
            framing.kind = old.prefix().map(|prefix| prefix.kind());
            // A string in place of a bare JSON key is text, as any other string is.
            let is_bare =
                framing.kind.is_none() && old.json.is_some_and(|it| !it.starts_with(b"\""));
            framing.format = Some(plan.format_name()).filter(|&it| !is_bare || it != "json");
            framing.type_name = reading.named_type();
            window = reading.split_window().1;
        }
        let Some(text) = text else { return Ok(None) };
        framing.format.get_or_insert(if text.starts_with('"') { "text" } else { "json" });
        let written = framing.write(&self.keys.choices, style, text, meta);
        Ok(Some([&written.map_err(|why| blame(why, Unrestored::Key))?[..], window].concat()))
    }
}

/// Of a member that occurs twice, jq keeps the last.
fn is_unchanged(before: &[u8], now: &[u8]) -> bool {
    let parsed = || json::parse_keeping_last(before).ok().zip(json::parse(now).ok());
    before == now || parsed().is_some_and(|(before, now)| are_alike(&before, &now))
}

/// But for how a fraction is spelt, which jq changes.
fn are_alike(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Number(one), Value::Number(other)) => {
            one == other || (one.is_f64() || other.is_f64()) && one.as_f64() == other.as_f64()
        }
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(a, b)| are_alike(a, b))
        }
        (Value::Object(one), Value::Object(other)) => {
            let has = |(name, a)| other.get::<String>(name).is_some_and(|b| are_alike(a, b));
            one.len() == other.len() && one.iter().all(has)
        }
        _ => one == other,
    }
}

fn blame(why: Unwritten, part: fn(Refusal) -> Unrestored) -> Unrestored {
    match why {
        Unwritten::Run(error) => Unrestored::Run(error),
        Unwritten::Refused(refusal) => part(refusal),
    }
}

impl Restored {
    pub fn key(&self) -> Option<&[u8]> {
        self.key.as_deref()
    }

    pub fn at<'a>(&'a self, place: Place<'a>) -> Record<'a> {
        Record { place, meta: &self.meta, key: self.key(), value: self.value.as_deref() }
    }
}
