//! What Debezium writes for a large value that did not change, and that the database did not send.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use num_bigint::BigInt;
use serde_json::Value;

use crate::format::Column;
use crate::format::avro::DEFAULT_PLACEHOLDER;
use crate::wire::temporal::Temporal::{Date, LocalTimestamp, Time, Timestamp};
use crate::wire::temporal::Unit::{Micros, Millis, Nanos};

/// The default placeholder in a UUID array: the version-3 UUID of those bytes.
const DEFAULT_AS_UUID: &str = "b68a35a7-17ad-35b3-af2a-ae46edb4545a";

/// The placeholder takes the shape of its column's type.
pub fn is_placeholder(value: &Value, text: &str) -> bool {
    match value {
        // An hstore, which comes as JSON in a string unless the connector is told otherwise.
        Value::String(found) if found.starts_with('{') && found.contains(text) => {
            found == text || found.parse().is_ok_and(|it: Value| is_placeholder(&it, text))
        }
        Value::String(found) => {
            found == text || *found == STANDARD.encode(text) || spells(found, text.as_bytes())
        }
        Value::Object(entries) => {
            entries.len() == 1 && entries.get(text).is_some_and(|value| value == text)
        }
        Value::Array(items) => match &items[..] {
            [only] if only == DEFAULT_AS_UUID => text == DEFAULT_PLACEHOLDER,
            [only] if only.is_string() => is_placeholder(only, text),
            _ => items.len() == text.len() && items.iter().zip(text.bytes()).all(counts),
        },
        Value::Null | Value::Bool(_) | Value::Number(_) => false,
    }
}

/// Debezium has no placeholder for most arrays, and for `numeric` and `varbit` without a length.
/// It writes null, in whose place a converter may put the default. Without a schema, any column may
/// be of those types.
pub fn may_stand_in(value: &Value, column: Option<&Column>) -> bool {
    column.map_or(value.is_null(), |column| {
        column.is_bulky && (value.is_null() || column.default.as_ref() == Some(value))
    })
}

/// Whether an item is this number, or the date or time that lies so many ticks from zero.
fn counts((item, byte): (&Value, u8)) -> bool {
    let Some(text) = item.as_str() else { return *item == byte };
    let in_units =
        [Millis, Micros, Nanos].map(|unit| [Time, Timestamp, LocalTimestamp].map(|it| it(unit)));
    let mut kinds = in_units.into_iter().flatten().chain([Date]);
    kinds.any(|kind| kind.format(byte.into()).is_some_and(|shown| shown.as_str() == text))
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
