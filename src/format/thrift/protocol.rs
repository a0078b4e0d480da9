//! How the binary and the compact protocol spell headers and numbers.

use super::wire_type::WireType;
use crate::wire::{Coding, Cursor, Fault, Role, Sink, Span, count};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Protocol {
    Binary,
    Compact,
}

#[derive(Clone, Copy)]
pub struct FieldHeader {
    pub span: Span,
    pub id: i16,
    pub wire_type: WireType,
    /// The compact protocol puts a bool field's value in its header.
    pub value: Option<bool>,
}

/// The type code in a container's header. An empty container may have none, or a meaningless one.
#[derive(Clone, Copy)]
pub struct Element {
    pub span: Span,
    pub code: u8,
    pub wire_type: Option<WireType>,
}

/// What the reader is generic over. A container's header reports its own bytes to the sink.
pub trait Spelling {
    const PROTOCOL: Protocol;
    const INTEGER: Coding;
    const LENGTH: Coding;
    /// By their codes.
    const WIRE_TYPES: &[Option<WireType>];

    /// `None` at the end of the struct.
    fn field(cursor: &mut Cursor, previous_id: i16) -> Result<Option<FieldHeader>, Fault>;

    /// Passes the header of this very field, if that is next in its shortest form.
    fn field_if(
        cursor: &mut Cursor,
        previous_id: i16,
        id: i16,
        wire_type: WireType,
    ) -> Option<FieldHeader>;

    fn report_field(header: FieldHeader, previous_id: i16, sink: &mut impl Sink);

    fn list(cursor: &mut Cursor, sink: &mut impl Sink) -> Result<(Element, usize), Fault>;

    fn map(cursor: &mut Cursor, sink: &mut impl Sink) -> Result<([Element; 2], usize), Fault>;

    fn boolean(cursor: &mut Cursor) -> Result<bool, Fault>;

    fn i16(cursor: &mut Cursor) -> Result<i16, Fault>;

    fn i32(cursor: &mut Cursor) -> Result<i32, Fault>;

    fn i64(cursor: &mut Cursor) -> Result<i64, Fault>;

    fn double(cursor: &mut Cursor) -> Result<f64, Fault>;

    /// A length or a count.
    fn size(cursor: &mut Cursor, what: &str) -> Result<usize, Fault>;

    #[inline]
    fn wire_type(code: u8) -> Option<WireType> {
        *Self::WIRE_TYPES.get(usize::from(code))?
    }

    #[inline]
    fn element(offset: usize, code: u8) -> Element {
        Element { span: Span::new(offset, offset + 1), code, wire_type: Self::wire_type(code) }
    }

    #[inline]
    fn count(cursor: &mut Cursor, sink: &mut impl Sink) -> Result<usize, Fault> {
        let start = cursor.offset();
        let items = Self::size(cursor, "a count")?;
        let text = format_args!("{}", count(items, "item"));
        sink.token(cursor.since(start), Role::Length, Self::LENGTH, text);
        Ok(items)
    }
}

impl std::fmt::Display for Element {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.wire_type {
            Some(wire_type) => wire_type.fmt(f),
            None => write!(f, "type {}", self.code),
        }
    }
}

pub struct Binary;

impl Spelling for Binary {
    const PROTOCOL: Protocol = Protocol::Binary;
    const INTEGER: Coding = Coding::Bytes;
    const LENGTH: Coding = Coding::Bytes;
    const WIRE_TYPES: &[Option<WireType>] = &by_code::<17>(&[
        (2, WireType::Bool),
        (3, WireType::I8),
        (4, WireType::Double),
        (6, WireType::I16),
        (8, WireType::I32),
        (10, WireType::I64),
        (11, WireType::String),
        (12, WireType::Struct),
        (13, WireType::Map),
        (14, WireType::Set),
        (15, WireType::List),
        (16, WireType::Uuid),
    ]);

    #[inline(always)]
    fn field(cursor: &mut Cursor, _: i16) -> Result<Option<FieldHeader>, Fault> {
        let start = cursor.offset();
        let code = cursor.byte(FIELD_OR_END)?;
        if code == 0 {
            return Ok(None);
        }
        let wire_type = Self::wire_type(code).ok_or_else(|| no_such_type(start, code))?;
        let id = i16::from_be_bytes(cursor.array("a field id")?);
        Ok(Some(FieldHeader { span: cursor.since(start), id, wire_type, value: None }))
    }

    #[inline(always)]
    fn field_if(cursor: &mut Cursor, _: i16, id: i16, wire_type: WireType) -> Option<FieldHeader> {
        let (span, _) = cursor.take_if(|[code, high, low]| {
            i16::from_be_bytes([high, low]) == id && Self::wire_type(code) == Some(wire_type)
        })?;
        Some(FieldHeader { span, id, wire_type, value: None })
    }

    #[inline]
    fn report_field(header: FieldHeader, _: i16, sink: &mut impl Sink) {
        let FieldHeader { span, id, wire_type, .. } = header;
        sink.token(span, Role::Tag, Coding::Bytes, format_args!("field {id}, {wire_type}"));
    }

    #[inline]
    fn list(cursor: &mut Cursor, sink: &mut impl Sink) -> Result<(Element, usize), Fault> {
        let item = Self::element(cursor.offset(), cursor.byte("the type of the items")?);
        sink.token(item.span, Role::Tag, Coding::Bytes, format_args!("of {item}"));
        Ok((item, Self::count(cursor, sink)?))
    }

    #[inline]
    fn map(cursor: &mut Cursor, sink: &mut impl Sink) -> Result<([Element; 2], usize), Fault> {
        let start = cursor.offset();
        let key = Self::element(start, cursor.byte("the type of the keys")?);
        let value = Self::element(start + 1, cursor.byte("the type of the values")?);
        sink.token(cursor.since(start), Role::Tag, Coding::Bytes, format_args!("{key} to {value}"));
        Ok(([key, value], Self::count(cursor, sink)?))
    }

    /// Libraries disagree on what any other byte means.
    #[inline]
    fn boolean(cursor: &mut Cursor) -> Result<bool, Fault> {
        match cursor.byte("a bool")? {
            byte @ (0 | 1) => Ok(byte == 1),
            byte => Err(unlike(cursor, cursor.offset() - 1, "a bool, 0 or 1", byte.into())),
        }
    }

    #[inline]
    fn i16(cursor: &mut Cursor) -> Result<i16, Fault> {
        cursor.array("an i16").map(i16::from_be_bytes)
    }

    #[inline(always)]
    fn i32(cursor: &mut Cursor) -> Result<i32, Fault> {
        cursor.array("an i32").map(i32::from_be_bytes)
    }

    #[inline(always)]
    fn i64(cursor: &mut Cursor) -> Result<i64, Fault> {
        cursor.array("an i64").map(i64::from_be_bytes)
    }

    #[inline(always)]
    fn double(cursor: &mut Cursor) -> Result<f64, Fault> {
        cursor.array("a double").map(f64::from_be_bytes)
    }

    #[inline(always)]
    fn size(cursor: &mut Cursor, what: &str) -> Result<usize, Fault> {
        let start = cursor.offset();
        let size = i32::from_be_bytes(cursor.array(what)?);
        usize::try_from(size).map_err(|_| unlike(cursor, start, what, size.into()))
    }
}

pub struct Compact;

impl Compact {
    /// In a list's header, this count says that the real one follows.
    const LONG_LIST: u8 = 15;

    #[inline(always)]
    fn zigzag<T: TryFrom<i64>>(cursor: &mut Cursor, what: &str) -> Result<T, Fault> {
        let start = cursor.offset();
        let n = cursor.zigzag(what)?;
        T::try_from(n).map_err(|_| unlike(cursor, start, what, n.into()))
    }
}

impl Spelling for Compact {
    const PROTOCOL: Protocol = Protocol::Compact;
    const INTEGER: Coding = Coding::Zigzag;
    const LENGTH: Coding = Coding::Varint;
    const WIRE_TYPES: &[Option<WireType>] = &by_code::<16>(&[
        (1, WireType::Bool),
        (2, WireType::Bool),
        (3, WireType::I8),
        (4, WireType::I16),
        (5, WireType::I32),
        (6, WireType::I64),
        (7, WireType::Double),
        (8, WireType::String),
        (9, WireType::List),
        (10, WireType::Set),
        (11, WireType::Map),
        (12, WireType::Struct),
        (13, WireType::Uuid),
    ]);

    #[inline(always)]
    fn field(cursor: &mut Cursor, previous_id: i16) -> Result<Option<FieldHeader>, Fault> {
        let start = cursor.offset();
        let byte = cursor.byte(FIELD_OR_END)?;
        if byte == 0 {
            return Ok(None);
        }
        let (delta, code) = (byte >> 4, byte & 15);
        let wire_type = Self::wire_type(code).ok_or_else(|| no_such_type(start, code))?;
        let id = match delta {
            0 => Self::zigzag(cursor, FIELD_ID)?,
            _ => previous_id.checked_add(delta.into()).ok_or_else(|| {
                unlike(cursor, start, FIELD_ID, i128::from(previous_id) + i128::from(delta))
            })?,
        };
        let value = (wire_type == WireType::Bool).then_some(code == 1);
        Ok(Some(FieldHeader { span: cursor.since(start), id, wire_type, value }))
    }

    #[inline(always)]
    fn field_if(
        cursor: &mut Cursor,
        previous_id: i16,
        id: i16,
        wire_type: WireType,
    ) -> Option<FieldHeader> {
        let delta = i32::from(id) - i32::from(previous_id);
        let (span, [byte]) = cursor.take_if(|[byte]| {
            i32::from(byte >> 4) == delta
                && delta > 0
                && Self::wire_type(byte & 15) == Some(wire_type)
        })?;
        let value = (wire_type == WireType::Bool).then_some(byte & 15 == 1);
        Some(FieldHeader { span, id, wire_type, value })
    }

    #[inline]
    fn report_field(header: FieldHeader, previous_id: i16, sink: &mut impl Sink) {
        let FieldHeader { span, id, wire_type, .. } = header;
        let first = Span::new(span.start, span.start + 1);
        if span == first {
            let text = format_args!("field {id} (+{}), {wire_type}", id.wrapping_sub(previous_id));
            sink.token(span, Role::Tag, Coding::Nibbles, text);
        } else {
            sink.token(first, Role::Tag, Coding::Nibbles, format_args!("{wire_type}"));
            let rest = Span::new(first.end, span.end);
            sink.token(rest, Role::Tag, Coding::Zigzag, format_args!("field {id}"));
        }
    }

    #[inline]
    fn list(cursor: &mut Cursor, sink: &mut impl Sink) -> Result<(Element, usize), Fault> {
        let start = cursor.offset();
        let byte = cursor.byte("the count and type of the items")?;
        let (items, item) = (byte >> 4, Self::element(start, byte & 15));
        if items == Self::LONG_LIST {
            sink.token(item.span, Role::Tag, Coding::Nibbles, format_args!("of {item}"));
            return Ok((item, Self::count(cursor, sink)?));
        }
        let text = format_args!("{} of {item}", count(items, "item"));
        sink.token(item.span, Role::Length, Coding::Nibbles, text);
        Ok((item, items.into()))
    }

    #[inline]
    fn map(cursor: &mut Cursor, sink: &mut impl Sink) -> Result<([Element; 2], usize), Fault> {
        let items = Self::count(cursor, sink)?;
        let start = cursor.offset();
        if items == 0 {
            return Ok(([Element { span: Span::at(start), code: 0, wire_type: None }; 2], 0));
        }
        let byte = cursor.byte("the types of the keys and values")?;
        let [key, value] = [byte >> 4, byte & 15].map(|code| Self::element(start, code));
        sink.token(key.span, Role::Tag, Coding::Nibbles, format_args!("{key} to {value}"));
        Ok(([key, value], items))
    }

    /// Most libraries write false as 2; those that followed the first specification write 0.
    #[inline]
    fn boolean(cursor: &mut Cursor) -> Result<bool, Fault> {
        match cursor.byte("a bool")? {
            byte @ 0..=2 => Ok(byte == 1),
            byte => Err(unlike(cursor, cursor.offset() - 1, "a bool, 1 or 2", byte.into())),
        }
    }

    #[inline]
    fn i16(cursor: &mut Cursor) -> Result<i16, Fault> {
        Self::zigzag(cursor, "an i16")
    }

    #[inline(always)]
    fn i32(cursor: &mut Cursor) -> Result<i32, Fault> {
        Self::zigzag(cursor, "an i32")
    }

    #[inline(always)]
    fn i64(cursor: &mut Cursor) -> Result<i64, Fault> {
        cursor.wide_zigzag("an i64")
    }

    #[inline(always)]
    fn double(cursor: &mut Cursor) -> Result<f64, Fault> {
        cursor.array("a double").map(f64::from_le_bytes)
    }

    #[inline(always)]
    fn size(cursor: &mut Cursor, what: &str) -> Result<usize, Fault> {
        let start = cursor.offset();
        match cursor.varint(what)? {
            size if size <= i32::MAX as u64 => Ok(size as usize),
            size => Err(unlike(cursor, start, format_args!("{what} below 2^31"), size.into())),
        }
    }
}

/// A table is faster than a `match`, which jumps.
const fn by_code<const N: usize>(mut codes: &[(usize, WireType)]) -> [Option<WireType>; N] {
    let mut table = [None; N];
    while let [(code, wire_type), rest @ ..] = codes {
        table[*code] = Some(*wire_type);
        codes = rest;
    }
    table
}

const FIELD_OR_END: &str = "a field or the end of the struct";
const FIELD_ID: &str = "a 16-bit field id";

#[cold]
fn no_such_type(offset: usize, code: u8) -> Fault {
    let message = format_args!("expected {FIELD_OR_END}, found type {code}, which does not exist");
    Fault::invalid(Span::new(offset, offset + 1), message)
}

/// The fault for a number, just read from `start` on, that cannot be `what`.
#[cold]
pub fn unlike(cursor: &Cursor, start: usize, what: impl std::fmt::Display, found: i128) -> Fault {
    Fault::invalid(cursor.since(start), format_args!("expected {what}, found {found}"))
}
