//! The tables of logical types: Avro's by `logicalType`, and Connect's and Debezium's by name.

use serde_json::Value;

use super::schema::{Kind, Logical, Node, Schema};
use crate::wire::temporal::Temporal::{Date, LocalTimestamp, Time, Timestamp};
use crate::wire::temporal::Unit::{Micros, Millis, Nanos};

/// Why a `logicalType` must be ignored.
#[derive(Debug, thiserror::Error)]
pub enum InvalidLogical {
    #[error("Avro has no logical type {0}")]
    Unknown(Value),
    #[error("the logical type {0} does not fit this {1}")]
    Misplaced(Value, &'static str),
    #[error("a decimal needs a precision of 1 or more")]
    Precision,
    #[error("a decimal's scale must be a number from 0 to its precision")]
    Scale,
    #[error("a fixed of size {size} cannot hold a precision of {precision}")]
    SmallFixed { size: u64, precision: i32 },
}

/// The meaning that `logicalType` gives a type.
pub fn from_avro(node: &Node) -> Result<Option<Logical>, InvalidLogical> {
    let Some(name) = node.attributes.get("logicalType") else { return Ok(None) };
    let on_int = |temporal| (Logical::Temporal(temporal), matches!(node.kind, Kind::Int));
    let on_long = |temporal| (Logical::Temporal(temporal), matches!(node.kind, Kind::Long));
    let (logical, fits) = match name.as_str().unwrap_or_default() {
        "decimal" => (decimal(node)?, matches!(node.kind, Kind::Bytes | Kind::Fixed(_))),
        "big-decimal" => (Logical::BigDecimal, matches!(node.kind, Kind::Bytes)),
        "uuid" => (Logical::Uuid, matches!(node.kind, Kind::String | Kind::Fixed(16))),
        "duration" => (Logical::Duration, matches!(node.kind, Kind::Fixed(12))),
        "date" => on_int(Date),
        "time-millis" => on_int(Time(Millis)),
        "time-micros" => on_long(Time(Micros)),
        "timestamp-millis" => on_long(Timestamp(Millis)),
        "timestamp-micros" => on_long(Timestamp(Micros)),
        "timestamp-nanos" => on_long(Timestamp(Nanos)),
        "local-timestamp-millis" => on_long(LocalTimestamp(Millis)),
        "local-timestamp-micros" => on_long(LocalTimestamp(Micros)),
        "local-timestamp-nanos" => on_long(LocalTimestamp(Nanos)),
        _ => return Err(InvalidLogical::Unknown(name.clone())),
    };
    let misplaced = || InvalidLogical::Misplaced(name.clone(), node.kind.keyword());
    fits.then_some(Some(logical)).ok_or_else(misplaced)
}

fn decimal(node: &Node) -> Result<Logical, InvalidLogical> {
    let number = |value: &Value| value.as_u64().and_then(|n| i32::try_from(n).ok());
    let precision = node.attributes.get("precision").and_then(number).filter(|&n| n > 0);
    let precision = precision.ok_or(InvalidLogical::Precision)?;
    let scale = node.attributes.get("scale").map_or(Some(0), number).filter(|&n| n <= precision);
    let scale = scale.ok_or(InvalidLogical::Scale)?;
    if let Kind::Fixed(size) = node.kind
        && f64::from(precision) > (size as f64 * 8.0 - 1.0) * std::f64::consts::LOG10_2
    {
        return Err(InvalidLogical::SmallFixed { size, precision });
    }
    Ok(Logical::Decimal { precision: Some(precision.unsigned_abs()), scale })
}

/// The meaning that `connect.name` gives a type. Most names, such as a table's, give none.
pub fn from_connect(schema: &Schema, node: &Node) -> Option<Logical> {
    let name = node.attributes.get("connect.name")?.as_str()?;
    let temporal = Logical::Temporal;
    if let Some(name) = name.strip_prefix("org.apache.kafka.connect.data.") {
        return Some(match (name, &node.kind) {
            ("Decimal", Kind::Bytes | Kind::Fixed(_)) => Logical::Decimal {
                precision: parameter(node, "connect.decimal.precision"),
                scale: parameter(node, "scale")?,
            },
            ("Date", Kind::Int) => temporal(Date),
            ("Time", Kind::Int) => temporal(Time(Millis)),
            ("Timestamp", Kind::Long) => temporal(Timestamp(Millis)),
            _ => return None,
        });
    }
    Some(match (name.strip_prefix("io.debezium.")?, &node.kind) {
        ("time.Date", Kind::Int) => temporal(Date),
        ("time.Time", Kind::Int) => temporal(Time(Millis)),
        ("time.MicroTime", Kind::Long) => temporal(Time(Micros)),
        ("time.NanoTime", Kind::Long) => temporal(Time(Nanos)),
        // These stand for columns without a zone.
        ("time.Timestamp", Kind::Long) => temporal(LocalTimestamp(Millis)),
        ("time.MicroTimestamp", Kind::Long) => temporal(LocalTimestamp(Micros)),
        ("time.NanoTimestamp", Kind::Long) => temporal(LocalTimestamp(Nanos)),
        ("time.MicroDuration", Kind::Long) => Logical::Elapsed(Micros),
        ("time.NanoDuration", Kind::Long) => Logical::Elapsed(Nanos),
        ("data.Bits", Kind::Bytes) => Logical::Bits { length: parameter(node, "length") },
        ("data.VariableScaleDecimal", Kind::Record(fields)) => {
            let parts =
                fields.iter().map(|field| (field.name.as_str(), schema.type_name(field.ty)));
            parts
                .eq([("scale", "int"), ("value", "bytes")])
                .then_some(Logical::VariableScaleDecimal)?
        }
        _ => return None,
    })
}

impl Node {
    /// Whether this is a Connect `Decimal` whose schema does not say where the point is.
    pub fn lacks_scale(&self) -> bool {
        let name = self.attributes.get("connect.name");
        self.logical.is_none()
            && name.is_some_and(|it| it == "org.apache.kafka.connect.data.Decimal")
    }
}

/// Connect's parameters are strings, even where they hold numbers.
fn parameter<T: std::str::FromStr>(node: &Node, name: &str) -> Option<T> {
    match node.attributes.get("connect.parameters")?.get(name)? {
        Value::String(text) => text.parse().ok(),
        other => other.as_number()?.as_str().parse().ok(),
    }
}
