//! Reads the values that hold no others.

use super::protocol::Spelling;
use super::schema::{Node, Type};
use super::wire_type::WireType;
use crate::wire::{Coding, Cursor, Fault, Identity, Mark, Role, Sink, Span, Value};

/// Reads a value of `wire_type`, which agrees with `declared` if the schema declares it.
///
/// Inlining lets callers drop the identity for free; unoptimised, it would swell recursive frames.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn read<'a, P: Spelling>(
    wire_type: WireType,
    declared: Option<&Node>,
    cursor: &mut Cursor<'a>,
    sink: &mut impl Sink,
) -> Result<Identity<'a>, Fault> {
    let start = cursor.offset();
    let integer: i64 = match wire_type {
        WireType::String => return string::<P>(declared, cursor, sink).map(Identity::Bytes),
        WireType::Uuid => return uuid(cursor, sink).map(Identity::Bytes),
        WireType::Bool => {
            let flag = P::boolean(cursor)?;
            sink.value(cursor.since(start), Coding::Bytes, Value::Bool(flag));
            return Ok(Identity::Number(flag.into()));
        }
        WireType::Double => {
            let x = P::double(cursor)?;
            sink.value(cursor.since(start), Coding::Bytes, Value::Double(x));
            return Ok(Identity::Number(if x.is_nan() { f64::NAN } else { x }.to_bits()));
        }
        WireType::I32 => {
            let n = P::i32(cursor)?;
            number_or_name::<P>(n, cursor.since(start), declared, sink);
            return Ok(Identity::Number(n as u64));
        }
        WireType::I8 => (cursor.byte("an i8")? as i8).into(),
        WireType::I16 => P::i16(cursor)?.into(),
        _ => P::i64(cursor)?,
    };
    let coding = if wire_type == WireType::I8 { Coding::Bytes } else { P::INTEGER };
    sink.value(cursor.since(start), coding, Value::Int(integer));
    Ok(Identity::Number(integer as u64))
}

#[inline(always)]
fn number_or_name<P: Spelling>(n: i32, span: Span, declared: Option<&Node>, sink: &mut impl Sink) {
    if let Some(Node { kind: Type::Enum(values), .. }) = declared
        && let Some(known) = values.by_number(n)
    {
        sink.value(span, P::INTEGER, Value::Symbol(&known.name));
        return sink.mark(span.start, Mark::Note, format_args!("enum value {n}"));
    }
    sink.value(span, P::INTEGER, Value::Int(n.into()));
    match declared {
        Some(Node { kind: Type::Enum(_), name, .. }) => {
            sink.mark(span.start, Mark::Unknown, format_args!("not a value of {name}"));
        }
        Some(_) => {}
        None => sink.mark(span.start, Mark::Guess, format_args!("or an enum")),
    }
}

/// A length, and then that many bytes.
#[inline(always)]
pub fn sized<'a, P: Spelling>(
    cursor: &mut Cursor<'a>,
    sink: &mut impl Sink,
) -> Result<(Span, &'a [u8]), Fault> {
    let start = cursor.offset();
    let length = P::size(cursor, "a length")?;
    let prefix = cursor.since(start);
    sink.token(prefix, Role::Length, P::LENGTH, format_args!("length {length}"));
    let bytes = cursor.take(length as u64, "a string")?;
    Ok((cursor.since(prefix.end), bytes))
}

#[inline(always)]
fn string<'a, P: Spelling>(
    declared: Option<&Node>,
    cursor: &mut Cursor<'a>,
    sink: &mut impl Sink,
) -> Result<&'a [u8], Fault> {
    let (span, bytes) = sized::<P>(cursor, sink)?;
    match declared {
        Some(Node { kind: Type::String, .. }) => sink.text(span, cursor.text(span))?,
        Some(_) => sink.value(span, Coding::Bytes, Value::Bytes(bytes)),
        None => text_or_bytes(span, bytes, sink),
    }
    Ok(bytes)
}

fn text_or_bytes(span: Span, bytes: &[u8], sink: &mut impl Sink) {
    let is_unprintable = |c: char| c.is_control() && !matches!(c, '\t' | '\n' | '\r');
    match str::from_utf8(bytes) {
        Ok(text) if text.contains(is_unprintable) => {
            sink.value(span, Coding::Bytes, Value::Bytes(bytes));
            sink.mark(span.start, Mark::Guess, format_args!("or the text {text:?}"));
        }
        Ok(text) => {
            sink.value(span, Coding::Bytes, Value::Text(text));
            sink.mark(span.start, Mark::Guess, format_args!("or binary"));
        }
        Err(_) => sink.value(span, Coding::Bytes, Value::Bytes(bytes)),
    }
}

fn uuid<'a>(cursor: &mut Cursor<'a>, sink: &mut impl Sink) -> Result<&'a [u8], Fault> {
    let start = cursor.offset();
    let id = uuid::Uuid::from_bytes(cursor.array("a uuid")?).hyphenated();
    let span = cursor.since(start);
    sink.value(span, Coding::Bytes, Value::Text(id.encode_lower(&mut uuid::Uuid::encode_buffer())));
    Ok(cursor.bytes(span))
}
