//! What the bits or bytes of one occurrence mean to a declared field.

use super::scan::{Raw, Tag, WireType};
use crate::format::Style;
use crate::format::protobuf::model::{Field, Kind, NOT_TEXT, Presence, Scalar, Utf8};
use crate::format::protobuf::schema::Schema;
use crate::wire::varint::unzigzag;
use crate::wire::{Coding, Cursor, Fault, FaultKind, Mark, Shape, Sink, Span, Step, Value, utf8};

/// The wire type of one value of the field.
#[inline(always)]
pub fn wire_type(field: &Field) -> WireType {
    match field.kind {
        Kind::Message(_) if field.delimited => WireType::Group,
        Kind::Message(_) => WireType::Length,
        Kind::Scalar(scalar) => wire_type_of(scalar),
        Kind::Enum(_) => WireType::Varint,
    }
}

#[inline(always)]
pub fn wire_type_of(scalar: Scalar) -> WireType {
    match scalar {
        Scalar::String | Scalar::Bytes => WireType::Length,
        Scalar::Double | Scalar::Fixed64 | Scalar::Sfixed64 => WireType::Fixed64,
        Scalar::Float | Scalar::Fixed32 | Scalar::Sfixed32 => WireType::Fixed32,
        _ => WireType::Varint,
    }
}

/// Whether the tag opens a packed list, which any list of numbers may be.
#[inline]
pub fn is_packed(field: &Field, tag: Tag) -> bool {
    tag.wire() == WireType::Length && field.is_repeated() && field.kind.is_packable()
}

/// Whether libraries take an occurrence with this tag for the field, and not for an unknown one.
pub fn accepts(field: &Field, tag: Tag) -> bool {
    tag.wire() == wire_type(field) || is_packed(field, tag)
}

/// `span` is that of the tag.
#[inline(always)]
pub fn check_wire_type(schema: &Schema, field: &Field, tag: Tag, span: Span) -> Result<(), Fault> {
    if tag.wire() == wire_type(field) { Ok(()) } else { Err(mismatch(schema, field, tag, span)) }
}

#[cold]
fn mismatch(schema: &Schema, field: &Field, tag: Tag, span: Span) -> Fault {
    let describe = |wire: WireType| format!("wire type {} ({})", wire as u8, wire.name());
    let (wanted, found) = (describe(wire_type(field)), describe(tag.wire()));
    let kind = if field.presence == Presence::Map { "a map" } else { schema.kind_name(field.kind) };
    Fault::new(
        span,
        FaultKind::Retyped,
        format_args!("expected {wanted} for {kind}, found {found}"),
    )
}

/// Whether this is a number that a closed enum lacks, which readers take for an unknown field.
#[inline(always)]
pub fn is_stray(schema: &Schema, field: &Field, raw: Raw) -> bool {
    matches!(field.kind, Kind::Enum(id)
        if !schema[id].holds(raw.bits as i32) && raw.tag.wire() == WireType::Varint)
}

/// The bits that make the value: readers cut a varint that is too wide for its field.
#[inline]
pub fn significant(kind: Kind, bits: u64) -> u64 {
    match kind {
        Kind::Enum(_) | Kind::Scalar(Scalar::Int32 | Scalar::Uint32 | Scalar::Sint32) => {
            (bits as u32).into()
        }
        Kind::Scalar(Scalar::Bool) => (bits != 0).into(),
        _ => bits,
    }
}

#[inline]
pub fn is_zero(field: &Field, raw: Raw) -> bool {
    match field.kind.is_packable() {
        true => significant(field.kind, raw.bits) == 0,
        false => raw.body().is_empty(),
    }
}

#[inline]
pub fn coding(field: &Field) -> Coding {
    match (field.kind, wire_type(field)) {
        (Kind::Scalar(Scalar::Sint32 | Scalar::Sint64), _) => Coding::Zigzag,
        (_, WireType::Varint) => Coding::Varint,
        _ => Coding::Bytes,
    }
}

/// `bytes` is the body. A string comes out as bytes, since checking it is the caller's matter.
#[inline(always)]
pub fn value(scalar: Scalar, bits: u64, bytes: &[u8], style: Style) -> Value<'_> {
    let long = |n| if style == Style::Spec { Value::QuotedInt(n) } else { Value::Int(n) };
    match scalar {
        Scalar::Double => Value::Double(f64::from_bits(bits)),
        Scalar::Float => Value::Float(f32::from_bits(bits as u32)),
        Scalar::Int32 | Scalar::Sfixed32 => Value::Int((bits as i32).into()),
        Scalar::Uint32 | Scalar::Fixed32 => Value::Uint((bits as u32).into()),
        Scalar::Sint32 => Value::Int(unzigzag((bits as u32).into())),
        Scalar::Int64 | Scalar::Sfixed64 => long(bits as i64),
        Scalar::Sint64 => long(unzigzag(bits)),
        Scalar::Uint64 | Scalar::Fixed64 if style == Style::Spec => Value::QuotedUint(bits),
        Scalar::Uint64 | Scalar::Fixed64 => Value::Uint(bits),
        Scalar::Bool => Value::Bool(bits != 0),
        Scalar::String | Scalar::Bytes => Value::Bytes(bytes),
    }
}

/// Hands the sink a value that is not a message. The cursor has passed it.
#[inline(always)]
pub fn emit<S: Sink>(
    schema: &Schema,
    field: &Field,
    style: Style,
    (raw, cursor): (Raw, &Cursor),
    sink: &mut S,
) -> Result<(), Fault> {
    let (span, bytes) = (raw.body(), cursor.bytes(raw.body()));
    match field.kind {
        Kind::Scalar(Scalar::String) if field.utf8 != Utf8::Waived => {
            return sink.text(span, cursor.text(span));
        }
        Kind::Scalar(Scalar::String) => unchecked_text(span, bytes, sink),
        Kind::Scalar(scalar) => {
            sink.value(span, coding(field), value(scalar, raw.bits, bytes, style))
        }
        Kind::Enum(id) => match schema[id].value(raw.bits as i32) {
            _ if schema[id].is_null => sink.value(span, Coding::Varint, Value::Null),
            Some(known) => sink.value(span, Coding::Varint, Value::Symbol(&known.name)),
            None => sink.value(span, Coding::Varint, Value::Int((raw.bits as i32).into())),
        },
        Kind::Message(_) => {}
    }
    Ok(())
}

fn unchecked_text<S: Sink>(span: Span, bytes: &[u8], sink: &mut S) {
    match str::from_utf8(bytes) {
        Ok(text) => sink.value(span, Coding::Bytes, Value::Text(text)),
        Err(_) if S::ANNOTATES => {
            sink.value(span, Coding::Bytes, Value::Bytes(bytes));
            sink.mark(span.start, Mark::Note, format_args!("not UTF-8, which this field allows"));
        }
        Err(_) => {
            sink.begin(Shape::Object);
            sink.enter(Step::Key(Value::Text(NOT_TEXT)));
            let text = crate::wire::ByteSpelling::Base64.spell(bytes);
            sink.value(span, Coding::Bytes, Value::Text(&text));
            sink.leave();
            sink.end(Shape::Object);
        }
    }
}

/// A map's key. It names a member, so it must be text whatever the field allows.
#[inline]
pub fn key<'a>(field: &Field, raw: Raw, bytes: &'a [u8]) -> Result<Value<'a>, Fault> {
    match field.kind {
        Kind::Scalar(scalar) if scalar != Scalar::String => {
            Ok(value(scalar, raw.bits, bytes, Style::Plain))
        }
        _ => utf8(raw.body(), bytes).map(Value::Text),
    }
}
