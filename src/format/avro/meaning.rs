//! Logical values, to plain JSON and back.

use std::iter::empty;
use std::sync::LazyLock;

use num_bigint::{BigInt, Sign};

use super::binary;
use super::schema::Logical;
use crate::format::json::{Given, Pull};
use crate::format::{EncodeError, fit};
use crate::wire::{
    Check, Coding, Cursor, Fault, Limit, Name, Shape, Sink, Span, Step, Value, decimal, varint,
};

/// Debezium gives a bit string without a bound the length 2^31 - 1, which is no width to pad to.
const WIDEST_BITS: u32 = 1 << 16;

/// What Debezium puts in a column that did not change and was not sent.
pub const DEFAULT_PLACEHOLDER: &str = "__debezium_unavailable_value";

static DURATION_PARTS: LazyLock<[Name; 3]> =
    LazyLock::new(|| ["months", "days", "milliseconds"].map(Name::new));

/// What an int or a long means.
#[inline]
pub fn of_integer(logical: Option<Logical>, n: i64) -> Value<'static> {
    match logical {
        Some(Logical::Temporal(kind)) => Value::Temporal(kind, n),
        _ => Value::Int(n),
    }
}

/// Pushes what `bytes`, which stand at `span`, mean.
pub fn show<S: Sink>(
    logical: Logical,
    span: Span,
    bytes: &[u8],
    sink: &mut S,
) -> Result<(), Fault> {
    let mut push = |value: Value<'_>| sink.value(span, Coding::Bytes, value);
    match logical {
        Logical::Decimal { .. } | Logical::Bits { .. }
            if bytes == DEFAULT_PLACEHOLDER.as_bytes() =>
        {
            push(Value::Text(DEFAULT_PLACEHOLDER));
        }
        Logical::Decimal { scale, .. } => push(decimal::value(span, bytes, scale)?),
        Logical::BigDecimal => {
            let (unscaled, scale) = split_big_decimal(bytes).map_err(|fault| {
                let message = "expected a big-decimal: its digits as bytes, then its scale";
                Fault::invalid(span, format_args!("{message} ({})", fault.message()))
            })?;
            push(decimal::value(span, unscaled, scale)?);
        }
        Logical::Uuid if let Ok(uuid) = uuid::Uuid::from_slice(bytes) => {
            push(Value::Text(uuid.hyphenated().encode_lower(&mut uuid::Uuid::encode_buffer())));
        }
        Logical::Bits { length } => push(Value::Text(&bit_string(bytes, length))),
        Logical::Duration => duration(span, bytes, sink),
        _ => push(Value::Bytes(bytes)),
    }
    Ok(())
}

fn split_big_decimal(bytes: &[u8]) -> Result<(&[u8], i32), Fault> {
    let mut cursor = Cursor::new(bytes);
    let (_, unscaled) = binary::sized("the digits", &mut cursor, &mut Check)?;
    let scale = binary::int(&mut cursor)?;
    cursor.finish().map(|()| (unscaled, scale))
}

/// The highest bit first, as SQL writes it.
fn bit_string(bytes: &[u8], length: Option<u32>) -> String {
    let bits = bytes.iter().rev().flat_map(|byte| (0..8).rev().map(move |bit| byte >> bit & 1));
    let digits: String =
        bits.skip_while(|&bit| bit == 0).map(|bit| char::from(b'0' + bit)).collect();
    let width = length.filter(|&n| n <= WIDEST_BITS).map_or(bytes.len() * 8, |n| n as usize);
    "0".repeat(width.saturating_sub(digits.len())) + &digits
}

fn duration<S: Sink>(span: Span, bytes: &[u8], sink: &mut S) {
    sink.begin(Shape::Object);
    let starts = span.range().step_by(4);
    for ((name, part), start) in DURATION_PARTS.iter().zip(bytes.as_chunks().0).zip(starts) {
        sink.enter(Step::Field(name));
        let amount = Value::Uint(u32::from_le_bytes(*part).into());
        sink.value(Span::new(start, start + 4), Coding::Bytes, amount);
        sink.leave();
    }
    sink.end(Shape::Object);
}

/// The bytes that `value` stands for. `size` is that of a fixed.
pub fn to_bytes(
    logical: Logical,
    size: Option<u64>,
    value: Given<'_>,
) -> Result<Vec<u8>, EncodeError> {
    match logical {
        Logical::Decimal { .. } | Logical::Bits { .. }
            if value == Given::Text(DEFAULT_PLACEHOLDER) =>
        {
            Ok(DEFAULT_PLACEHOLDER.into())
        }
        Logical::Decimal { precision, scale } => {
            let unscaled = fit::decimal(value)?.at_scale(scale).map_err(EncodeError::new)?;
            if let Some(precision) = precision
                && unscaled.magnitude().to_string().len() > precision as usize
            {
                return Err(EncodeError::expected(format_args!("a value within {logical}"), value));
            }
            sign_extend(&unscaled, size.unwrap_or(0))
        }
        Logical::BigDecimal => {
            let number = fit::decimal(value)?;
            let mut bytes = Vec::new();
            put_sized(&number.unscaled.to_signed_bytes_be(), &mut bytes);
            varint::write_zigzag(number.scale.into(), &mut bytes);
            Ok(bytes)
        }
        Logical::Uuid => fit::uuid(value).map(Vec::from),
        Logical::Bits { length } => bits_to_bytes(length, value),
        _ => fit::bytes(value),
    }
}

#[inline(always)]
pub fn put_sized(bytes: &[u8], out: &mut Vec<u8>) {
    varint::write_zigzag(bytes.len() as i64, out);
    out.extend_from_slice(bytes);
}

fn sign_extend(unscaled: &BigInt, size: u64) -> Result<Vec<u8>, EncodeError> {
    Limit::DecimalSize.check(size).map_err(EncodeError::new)?;
    let digits = unscaled.to_signed_bytes_be();
    let fill = if unscaled.sign() == Sign::Minus { 0xff } else { 0 };
    Ok([vec![fill; (size as usize).saturating_sub(digits.len())], digits].concat())
}

fn bits_to_bytes(length: Option<u32>, value: Given<'_>) -> Result<Vec<u8>, EncodeError> {
    let digits = value.text().filter(|text| text.bytes().all(|byte| b"01".contains(&byte)));
    let digits = digits.ok_or_else(|| EncodeError::expected("bits such as \"0101\"", value))?;
    if let Some(length) = length.filter(|&n| digits.trim_start_matches('0').len() > n as usize) {
        return Err(EncodeError::expected(format_args!("at most {length} bits"), value));
    }
    let byte = |digits: &[u8]| digits.iter().fold(0, |byte, digit| byte << 1 | (digit - b'0'));
    Ok(digits.as_bytes().rchunks(8).map(byte).collect())
}

pub fn duration_to_bytes(json: &mut Pull<'_>) -> Result<[u8; 12], EncodeError> {
    let mut bytes = [0; 12];
    let mut parts = json.fields("a duration", DURATION_PARTS.iter(), empty())?;
    while let Some(place) = parts.next(json)? {
        let amount =
            fit::integer::<u32>(json.scalar()?).map_err(|it| it.in_member(parts.name()))?;
        bytes[place * 4..][..4].copy_from_slice(&amount.to_le_bytes());
    }
    Ok(bytes)
}
