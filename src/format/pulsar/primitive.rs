//! Payloads of Pulsar's primitive schemas, as its Java client encodes them: big-endian, unframed.

use jiff::civil::{DateTime, date};
use jiff::fmt::temporal::Pieces;
use serde_json::Value as Json;

use crate::format::{EncodeError, fit};
use crate::wire::temporal::{Iso, Temporal, Unit};
use crate::wire::{Coding, Cursor, Fault, RawText, Sink, Value};

const SECONDS_A_DAY: i128 = 86_400;
const NANOS_A_SECOND: i128 = 1_000_000_000;
const NANOS_A_DAY: i128 = SECONDS_A_DAY * NANOS_A_SECOND;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum Primitive {
    #[strum(to_string = "BYTES", serialize = "NONE")]
    Bytes,
    String,
    Boolean,
    Int8,
    Int16,
    Int32,
    Int64,
    Float,
    Double,
    /// Milliseconds since the epoch, like `Timestamp`.
    Date,
    /// Milliseconds since midnight in UTC.
    Time,
    Timestamp,
    /// Seconds since the epoch, then nanoseconds in 32 bits.
    Instant,
    /// Days since the epoch.
    LocalDate,
    /// Nanoseconds since midnight.
    LocalTime,
    /// A `LocalDate`, then a `LocalTime`.
    LocalDateTime,
}

impl Primitive {
    pub(super) fn by_name(name: &str) -> Option<Self> {
        name.parse().ok()
    }

    /// As a schema's `type` spells it.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// What the value counts, if it is a time in one 64-bit integer.
    fn temporal(self) -> Option<Temporal> {
        match self {
            Self::Date | Self::Timestamp => Some(Temporal::Timestamp(Unit::Millis)),
            Self::Time => Some(Temporal::Time(Unit::Millis)),
            Self::LocalDate => Some(Temporal::Date),
            Self::LocalTime => Some(Temporal::Time(Unit::Nanos)),
            _ => None,
        }
    }

    /// Reads one value. Text and bytes take all that is left.
    pub fn read<S: Sink>(self, cursor: &mut Cursor, sink: &mut S) -> Result<(), Fault> {
        let start = cursor.offset();
        let value = match self {
            Self::String => return sink.text(cursor.ahead(), RawText::new(cursor.take_rest())),
            Self::Instant | Self::LocalDateTime => return self.read_in_two_parts(cursor, sink),
            Self::Bytes => Value::Bytes(cursor.take_rest()),
            Self::Boolean => Value::Bool(cursor.byte("a boolean")? != 0),
            Self::Int8 => Value::Int(i8::from_be_bytes(cursor.array("an integer")?).into()),
            Self::Int16 => Value::Int(i16::from_be_bytes(cursor.array("an integer")?).into()),
            Self::Int32 => Value::Int(i32::from_be_bytes(cursor.array("an integer")?).into()),
            Self::Float => Value::Float(f32::from_be_bytes(cursor.array("a float")?)),
            Self::Double => Value::Double(f64::from_be_bytes(cursor.array("a double")?)),
            _ => {
                let n = i64::from_be_bytes(cursor.array("an integer")?);
                self.temporal().map_or(Value::Int(n), |kind| Value::Temporal(kind, n))
            }
        };
        sink.value(cursor.since(start), Coding::Bytes, value);
        Ok(())
    }

    /// These reach further than 64 bits of nanoseconds do.
    fn read_in_two_parts(self, cursor: &mut Cursor, sink: &mut impl Sink) -> Result<(), Fault> {
        let start = cursor.offset();
        let whole = i128::from(i64::from_be_bytes(cursor.array("an integer")?));
        let middle = cursor.offset();
        let (unit, part) = match self {
            Self::Instant => {
                (NANOS_A_SECOND, i32::from_be_bytes(cursor.array("a fraction")?).into())
            }
            _ => (NANOS_A_DAY, i64::from_be_bytes(cursor.array("a time")?).into()),
        };
        if !(0..unit).contains(&part) {
            let message = format_args!("expected nanoseconds from 0 to {}, found {part}", unit - 1);
            return Err(Fault::invalid(cursor.since(middle), message));
        }
        let nanos: i128 = whole * unit + part;
        let seconds = i64::try_from(nanos.div_euclid(NANOS_A_SECOND)).unwrap_or(i64::MAX);
        let fraction = nanos.rem_euclid(NANOS_A_SECOND) as u32;
        let span = cursor.since(start);
        match Iso::instant(seconds, fraction, Some(Unit::Nanos), self == Self::Instant) {
            Some(text) => sink.value(span, Coding::Bytes, Value::Text(text.as_str())),
            None => sink.value(span, Coding::Bytes, Value::Json(itoa::Buffer::new().format(nanos))),
        }
        Ok(())
    }

    pub fn write(self, value: &Json, out: &mut Vec<u8>) -> Result<(), EncodeError> {
        match self {
            Self::Bytes => out.extend(fit::bytes(value)?),
            Self::String => out.extend(fit::text(value)?.as_bytes()),
            Self::Boolean => out.push(fit::boolean(value)?.into()),
            Self::Int8 => out.extend(fit::integer::<i8>(value)?.to_be_bytes()),
            Self::Int16 => out.extend(fit::integer::<i16>(value)?.to_be_bytes()),
            Self::Int32 => out.extend(fit::integer::<i32>(value)?.to_be_bytes()),
            Self::Float => out.extend(fit::float::<f32>(value)?.to_be_bytes()),
            Self::Double => out.extend(fit::float::<f64>(value)?.to_be_bytes()),
            Self::Instant | Self::LocalDateTime => {
                let is_instant = self == Self::Instant;
                let (unit, width) = if is_instant { (NANOS_A_SECOND, 4) } else { (NANOS_A_DAY, 8) };
                let nanos = nanoseconds(value, is_instant)?;
                let whole = i64::try_from(nanos.div_euclid(unit))
                    .map_err(|_| EncodeError::new("this is too far from 1970"))?;
                out.extend(whole.to_be_bytes());
                out.extend(&nanos.rem_euclid(unit).to_be_bytes()[size_of::<i128>() - width..]);
            }
            _ => {
                let n = match self.temporal() {
                    Some(kind) => fit::temporal(kind, value)?,
                    None => fit::integer(value)?,
                };
                out.extend(n.to_be_bytes());
            }
        }
        Ok(())
    }
}

/// Since the epoch, from a number or from ISO 8601 text.
fn nanoseconds(value: &Json, zoned: bool) -> Result<i128, EncodeError> {
    let Json::String(text) = value else { return fit::integer(value) };
    let pieces = Pieces::parse(text).ok().filter(|it| it.offset().is_some() == zoned);
    let nanos = pieces.and_then(|pieces| {
        let clock = DateTime::from_parts(pieces.date(), pieces.time()?);
        let offset = pieces.to_numeric_offset().map_or(0, |offset| offset.seconds());
        let since_epoch = clock.duration_since(date(1970, 1, 1).into());
        Some(since_epoch.as_nanos() - i128::from(offset) * NANOS_A_SECOND)
    });
    let zone = if zoned { "with" } else { "without" };
    nanos.ok_or_else(|| EncodeError::expected(format_args!("a timestamp {zone} a zone"), value))
}
