//! A container's header and blocks, parsed once for every sink.

use std::sync::Arc;

use super::codec::Codec;
use crate::format::{Bundle, Diagnostic, Source, Style, TypeId, avro};
use crate::records::frame::FrameSink;
use crate::wire::{Coding, Cursor, Fault, Role, Sink, Span, Step, Value, count};

pub const MAGIC: &[u8; 4] = b"Obj\x01";
pub const SCHEMA_KEY: &str = "avro.schema";
pub const CODEC_KEY: &str = "avro.codec";

pub type SyncMarker = [u8; 16];

/// The schema that a container carries.
pub struct Embedded {
    pub text: String,
    pub schema: Arc<avro::Schema>,
    root: TypeId,
}

impl Embedded {
    pub fn compile(source: &Source) -> Result<Self, Diagnostic> {
        let schema = avro::Schema::compile(source, &Bundle::default())?;
        let no_root = || Diagnostic::in_file(&source.name, "expected one type, found a protocol");
        let root = schema.default_type().ok_or_else(no_root)?;
        Ok(Self { text: source.text()?.to_owned(), root, schema: schema.into() })
    }

    /// Reads one record. Each has a cursor of its own, so that limits count by the record.
    #[inline]
    pub(super) fn read<S: Sink>(
        &self,
        style: Style,
        block: &mut Cursor<'_>,
        sink: &mut S,
    ) -> Result<(), Fault> {
        let (start, mut cursor) = (block.offset(), block.clone());
        avro::read(&self.schema, self.root, style, &mut cursor, sink)?;
        match cursor.offset() - start {
            0 => block.count_empty_items(1),
            size => block.take(size as u64, "a record").map(drop),
        }
    }
}

pub struct Header<'a> {
    pub schema: &'a [u8],
    pub codec: &'a [u8],
    pub sync: SyncMarker,
}

pub fn header<'a, S: FrameSink>(
    cursor: &mut Cursor<'a>,
    sink: &mut S,
) -> Result<Header<'a>, Fault> {
    sink.enter_named("magic");
    if &cursor.array("a container's magic")? != MAGIC {
        let message = "expected Obj and the byte 01, with which an Avro container starts";
        return Err(Fault::invalid(cursor.since(0), message));
    }
    sink.token(cursor.since(0), Role::Frame, Coding::Bytes, format_args!("Avro container"));
    sink.leave();
    sink.enter_named("metadata");
    let (mut schema, mut codec) = (None, &b"null"[..]);
    while let entries @ 1.. = metadata_count(cursor, sink)? {
        for _ in 0..entries {
            match metadata_entry(cursor, sink)? {
                (key, value) if key == SCHEMA_KEY.as_bytes() => schema = Some(value),
                (key, value) if key == CODEC_KEY.as_bytes() => codec = value,
                _ => {}
            }
        }
    }
    let missing = || Fault::invalid(Span::at(cursor.offset()), "expected an entry avro.schema");
    let schema = schema.ok_or_else(missing)?;
    sink.leave();
    Ok(Header { schema, codec, sync: sync(cursor, sink, None)? })
}

fn metadata_count(cursor: &mut Cursor<'_>, sink: &mut impl Sink) -> Result<u64, Fault> {
    let start = cursor.offset();
    let entries = cursor.zigzag("a count of entries")?;
    let (span, items) = (cursor.since(start), count(entries.unsigned_abs(), "item"));
    match entries {
        0 => sink.token(span, Role::End, Coding::Zigzag, format_args!("end of map")),
        _ => sink.token(span, Role::Length, Coding::Zigzag, format_args!("{items}")),
    }
    if entries < 0 {
        length(cursor, sink)?;
    }
    Ok(entries.unsigned_abs())
}

fn metadata_entry<'a>(
    cursor: &mut Cursor<'a>,
    sink: &mut impl Sink,
) -> Result<(&'a [u8], &'a [u8]), Fault> {
    let shown = |bytes| str::from_utf8(bytes).map_or(Value::Bytes(bytes), Value::Text);
    let start = cursor.offset();
    let size = natural(cursor, "a length")?;
    let length_span = cursor.since(start);
    let key = cursor.take(size, "a key")?;
    sink.enter(Step::Key(shown(key)));
    sink.token(length_span, Role::Length, Coding::Zigzag, format_args!("key length {size}"));
    sink.token(cursor.since(length_span.end), Role::Key, Coding::Bytes, format_args!(""));
    let (size, start) = (length(cursor, sink)?, cursor.offset());
    let value = cursor.take(size, "a value")?;
    sink.value(cursor.since(start), Coding::Bytes, shown(value));
    sink.leave();
    Ok((key, value))
}

/// A block up to its sync marker: how many records it claims, and where its data lies.
pub fn block_start(
    cursor: &mut Cursor<'_>,
    sink: &mut impl FrameSink,
) -> Result<(u64, Span), Fault> {
    sink.enter_named("block");
    let start = cursor.offset();
    let records = natural(cursor, "a count of records")?;
    let text = count(records, "record");
    sink.token(cursor.since(start), Role::Length, Coding::Zigzag, format_args!("{text}"));
    let (size, start) = (length(cursor, sink)?, cursor.offset());
    cursor.take(size, "a block")?;
    sink.leave();
    Ok((records, cursor.since(start)))
}

/// Reads a sync marker, which must be the header's if there was one.
pub fn sync(
    cursor: &mut Cursor<'_>,
    sink: &mut impl FrameSink,
    expected: Option<&SyncMarker>,
) -> Result<SyncMarker, Fault> {
    sink.enter_named("sync");
    let start = cursor.offset();
    let marker = cursor.array("a sync marker")?;
    if expected.is_some_and(|expected| *expected != marker) {
        let message = "expected the header's sync marker, found other bytes";
        return Err(Fault::invalid(cursor.since(start), message));
    }
    sink.token(cursor.since(start), Role::Frame, Coding::Bytes, format_args!("sync marker"));
    sink.leave();
    Ok(marker)
}

/// Reads the records in the `data` of the block that `cursor` has passed.
pub fn block_content<S: FrameSink>(
    cursor: &Cursor<'_>,
    (records, data): (u64, Span),
    (embedded, codec): (&Embedded, Codec),
    sink: &mut S,
) -> Result<(), Fault> {
    let read = |cursor: &mut Cursor<'_>, sink: &mut S| {
        for index in 0..usize::try_from(records).unwrap_or(usize::MAX) {
            sink.enter(Step::Index(index));
            embedded.read(Style::Plain, cursor, sink)?;
            sink.leave();
        }
        cursor.finish()
    };
    if codec == Codec::Null {
        let mut cursor = cursor.clone();
        cursor.revisit(data);
        return read(&mut cursor, sink);
    }
    sink.inflated(data, codec.name(), &codec.inflate(cursor.bytes(data), data)?, read)
}

fn length(cursor: &mut Cursor<'_>, sink: &mut impl Sink) -> Result<u64, Fault> {
    let start = cursor.offset();
    let size = natural(cursor, "a length")?;
    sink.token(cursor.since(start), Role::Length, Coding::Zigzag, format_args!("length {size}"));
    Ok(size)
}

fn natural(cursor: &mut Cursor<'_>, what: &str) -> Result<u64, Fault> {
    let start = cursor.offset();
    let number = cursor.zigzag(what)?;
    u64::try_from(number).map_err(|_| {
        Fault::invalid(cursor.since(start), format_args!("expected {what}, found {number}"))
    })
}
