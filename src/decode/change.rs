//! A Debezium change event as what happened to which row.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use num_bigint::BigInt;
use serde_json::{Map, Value};

use crate::format::avro::DEFAULT_PLACEHOLDER;
use crate::format::json;
use crate::records::Record;

/// The default placeholder in a UUID array: the version-3 UUID of those bytes.
const DEFAULT_PLACEHOLDER_UUID: &str = "b68a35a7-17ad-35b3-af2a-ae46edb4545a";

type Row = Map<String, Value>;

#[derive(Debug, PartialEq)]
pub struct Change {
    pub place: String,
    /// `insert`, `snapshot`, `update`, `delete`, `truncate`, `message`, `tombstone`, or `other`.
    pub operation: &'static str,
    pub table: Option<String>,
    pub key: Value,
    /// In place of a key that cannot be read.
    pub key_base64: Option<String>,
    /// Those that changed, or may have: name, before, after.
    pub columns: Vec<(String, Cell, Cell)>,
    /// The old row is missing, or seems to hold only the key.
    pub is_partial: bool,
    /// The whole value, where it has no rows.
    pub other: Option<Value>,
}

#[derive(Debug, PartialEq)]
pub enum Cell {
    Value(Value),
    /// There is no such row: before an insert, after a delete.
    NoRow,
    /// The database did not send the old value.
    Unknown,
    /// The placeholder: unchanged and not sent.
    Unavailable,
}

impl Change {
    /// `wrapper` has the key as `--meta` gives it.
    pub fn of(record: &Record<'_>, wrapper: &Value, value: &Value, placeholder: &str) -> Self {
        let key = wrapper["key"].clone();
        let key_base64 = wrapper["key_base64"].as_str().map(str::to_owned);
        let operation = match value["op"].as_str() {
            _ if record.value.is_none() => "tombstone",
            Some("c") => "insert",
            Some("r") => "snapshot",
            Some("u") => "update",
            Some("d") => "delete",
            Some("t") => "truncate",
            Some("m") => "message",
            _ => "other",
        };
        let source = &value["source"];
        let names = [["schema", "db"], ["table", "collection"]].map(|members| {
            members
                .iter()
                .find_map(|&member| source[member].as_str().filter(|name| !name.is_empty()))
        });
        let table = names[1].map(|_| names.into_iter().flatten().collect::<Vec<_>>().join("."));
        let (before, after) = (row(&value["before"]), row(&value["after"]));
        let has_old_row = matches!(operation, "update" | "delete");
        // Only PostgreSQL sends the key alone; the other connectors send a whole row or none.
        let may_fill = source["connector"].as_str().is_none_or(|name| name == "postgresql")
            && (operation == "delete" || key.is_object());
        let is_filled =
            may_fill && before.as_ref().is_some_and(|row| holds_only_the_key(row, &key));

        let cell = |row: Option<&Row>, name: &str, absent| match row.map(|row| row.get(name)) {
            Some(Some(value)) if is_placeholder(value, placeholder) => Cell::Unavailable,
            Some(Some(value)) => Cell::Value(value.clone()),
            _ => absent,
        };
        let mut columns = Vec::new();
        let only_before = before.iter().flat_map(Row::keys);
        let only_before =
            only_before.filter(|&name| after.as_ref().is_none_or(|row| !row.contains_key(name)));
        for name in after.iter().flat_map(Row::keys).chain(only_before) {
            let old = match cell(
                before.as_ref(),
                name,
                if has_old_row { Cell::Unknown } else { Cell::NoRow },
            ) {
                Cell::Value(old) if is_filled && is_filler(&old) && key.get(name).is_none() => {
                    Cell::Unknown
                }
                old => old,
            };
            let new = cell(
                after.as_ref(),
                name,
                if operation == "update" { Cell::Unknown } else { Cell::NoRow },
            );
            if old != new && (&old, &new) != (&Cell::Unknown, &Cell::NoRow) {
                columns.push((name.clone(), old, new));
            }
        }
        let other = match operation {
            "other" => Some(value),
            "message" => value.get("message"),
            "update" if after.is_none() => value.get("updateDescription").or(Some(value)),
            "insert" | "snapshot" if after.is_none() => Some(value),
            // A flattened event has its columns beside `op`.
            "delete" if before.is_none() && source.is_null() => Some(value),
            _ => None,
        };
        let is_partial = has_old_row && (before.is_none() || is_filled);
        let (place, other) = (record.place.to_string(), other.cloned());
        Self { place, operation, table, key, key_base64, columns, is_partial, other }
    }
}

/// MongoDB's rows are JSON in a string.
fn row(value: &Value) -> Option<Row> {
    match value {
        Value::String(text) => json::parse_keeping_last(text.as_bytes()).ok()?.as_object().cloned(),
        _ => value.as_object().cloned(),
    }
}

/// Whether every column but the key's is a filler. With no key at hand, it is taken to be one column.
fn holds_only_the_key(before: &Row, key: &Value) -> bool {
    let mut real = before.iter().filter(|(_, value)| !is_filler(value)).map(|(name, _)| name);
    match key.as_object() {
        Some(key) => before.len() > key.len() && real.all(|name| key.contains_key(name)),
        None => before.len() > 2 && real.count() <= 1,
    }
}

/// What Debezium writes for a column that the database did not supply: null, or its type's zero.
fn is_filler(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => true,
        Value::Bool(true) | Value::Object(_) => false,
        Value::Number(number) => number.as_f64() == Some(0.0),
        Value::Array(items) => items.is_empty(),
        Value::String(text) => {
            text.trim_start_matches("1970-01-01").chars().all(|c| "0.:TZ".contains(c))
        }
    }
}

/// The placeholder takes the shape of its column's type.
fn is_placeholder(value: &Value, text: &str) -> bool {
    match value {
        Value::String(found) => {
            found == text || *found == STANDARD.encode(text) || spells(found, text.as_bytes())
        }
        Value::Object(entries) => {
            entries.len() == 1 && entries.get(text).is_some_and(|v| v == text)
        }
        Value::Array(items) => match &items[..] {
            [only] if only == DEFAULT_PLACEHOLDER_UUID => text == DEFAULT_PLACEHOLDER,
            [only] if only.is_string() => is_placeholder(only, text),
            _ => items.iter().map(Value::as_u64).eq(text.bytes().map(|byte| Some(byte.into()))),
        },
        _ => false,
    }
}

/// Whether a decimal or a bit string is made of these bytes. A few could be a real value.
fn spells(digits: &str, bytes: &[u8]) -> bool {
    if bytes.len() < 8 || !digits.starts_with(|c: char| c.is_ascii_digit()) {
        return false;
    }
    let digits = digits.replace('.', "");
    let digits = digits.trim_start_matches('0');
    digits == BigInt::from_signed_bytes_be(bytes).to_string()
        || digits == BigInt::from_signed_bytes_le(bytes).to_str_radix(2)
}
