//! The few Protobuf messages of Pulsar's protocol, read from small tables.

use crate::records::frame::FrameSink;
use crate::wire::{Coding, Cursor, Fault, Mark, Role, Span, Step, Value};

use Kind::{Bytes, Enum, Flag, Nested, Number, Text};

/// Field numbers, with their names in `PulsarApi.proto`.
pub type Table = &'static [(u64, &'static str, Kind)];

#[derive(Clone, Copy)]
pub enum Kind {
    Number,
    Flag,
    /// The names of the values from 0 on.
    Enum(&'static [&'static str]),
    Text,
    Bytes,
    Nested(Table),
}

const PROPERTY: Kind = Nested(&[(1, "key", Text), (2, "value", Text)]);

pub const METADATA: Table = &[
    (1, "producer_name", Text),
    (2, "sequence_id", Number),
    (3, "publish_time", Number),
    (4, "properties", PROPERTY),
    (5, "replicated_from", Text),
    (6, "partition_key", Text),
    (7, "replicate_to", Text),
    (8, "compression", Enum(&["NONE", "LZ4", "ZLIB", "ZSTD", "SNAPPY"])),
    (9, "uncompressed_size", Number),
    (11, "num_messages_in_batch", Number),
    (12, "event_time", Number),
    (13, "encryption_keys", Bytes),
    (14, "encryption_algo", Text),
    (15, "encryption_param", Bytes),
    (16, "schema_version", Bytes),
    (17, "partition_key_b64_encoded", Flag),
    (18, "ordering_key", Bytes),
    (19, "deliver_at_time", Number),
    (20, "marker_type", Number),
    (22, "txnid_least_bits", Number),
    (23, "txnid_most_bits", Number),
    (24, "highest_sequence_id", Number),
    (25, "null_value", Flag),
    (26, "uuid", Text),
    (27, "num_chunks_from_msg", Number),
    (28, "total_chunk_msg_size", Number),
    (29, "chunk_id", Number),
    (30, "null_partition_key", Flag),
    (31, "compacted_batch_indexes", Number),
    (32, "schema_id", Bytes),
];

pub const SINGLE_METADATA: Table = &[
    (1, "properties", PROPERTY),
    (2, "partition_key", Text),
    (3, "payload_size", Number),
    (4, "compacted_out", Flag),
    (5, "event_time", Number),
    (6, "partition_key_b64_encoded", Flag),
    (7, "ordering_key", Bytes),
    (8, "sequence_id", Number),
    (9, "null_value", Flag),
    (10, "null_partition_key", Flag),
];

pub const BROKER_METADATA: Table = &[(1, "broker_timestamp", Number), (2, "index", Number)];

const COMMAND_TYPES: &[&str] = &[
    "",
    "",
    "CONNECT",
    "CONNECTED",
    "SUBSCRIBE",
    "PRODUCER",
    "SEND",
    "SEND_RECEIPT",
    "SEND_ERROR",
    "MESSAGE",
    "ACK",
    "FLOW",
];

const MESSAGE_ID: Kind = Nested(&[(1, "ledgerId", Number), (2, "entryId", Number)]);

/// Only what carries messages or names their topic.
pub const COMMAND: Table = &[
    (1, "type", Enum(COMMAND_TYPES)),
    (
        4,
        "subscribe",
        Nested(&[(1, "topic", Text), (2, "subscription", Text), (4, "consumer_id", Number)]),
    ),
    (5, "producer", Nested(&[(1, "topic", Text), (2, "producer_id", Number)])),
    (
        6,
        "send",
        Nested(&[
            (1, "producer_id", Number),
            (2, "sequence_id", Number),
            (3, "num_messages", Number),
        ]),
    ),
    (9, "message", Nested(&[(1, "consumer_id", Number), (2, "message_id", MESSAGE_ID)])),
];

/// The known fields of one message, in wire order.
#[derive(Default)]
pub struct Fields<'a>(Vec<(&'static str, Field<'a>)>);

enum Field<'a> {
    Number(u64),
    Bytes(&'a [u8]),
    Nested(Fields<'a>),
}

impl<'a> Fields<'a> {
    /// Reads a 4-byte size and a message of that size, as the member `name`.
    pub fn sized<S: FrameSink>(
        name: &str,
        table: Table,
        cursor: &mut Cursor<'a>,
        sink: &mut S,
    ) -> Result<Self, Fault> {
        sink.enter_named(name);
        let start = cursor.offset();
        let size = u32::from_be_bytes(cursor.array("a size")?);
        sink.token(cursor.since(start), Role::Length, Coding::Bytes, format_args!("length {size}"));
        let fields = Self::read(size.into(), table, cursor, sink)?;
        sink.leave();
        Ok(fields)
    }

    fn read<S: FrameSink>(
        size: u64,
        table: Table,
        cursor: &mut Cursor<'a>,
        sink: &mut S,
    ) -> Result<Self, Fault> {
        let outer_end = cursor.narrow(size, "a message")?;
        let mut fields = Vec::new();
        while !cursor.is_at_end() {
            let start = cursor.offset();
            let tag = cursor.varint("a tag")?;
            let (number, wire_type, span) = (tag >> 3, tag & 7, cursor.since(start));
            let known = table.iter().find(|(listed, ..)| *listed == number);
            match known {
                Some((_, name, _)) => sink.enter_named(name),
                None => sink.enter(Step::Number(number as i64)),
            }
            let text = format_args!("field {number}, wire type {wire_type}");
            sink.token(span, Role::Tag, Coding::ProtobufTag, text);
            let field = Field::read(span, wire_type, known.map(|&(.., kind)| kind), cursor, sink)?;
            fields.extend(known.map(|&(_, name, _)| (name, field)));
            sink.leave();
        }
        cursor.widen(outer_end);
        Ok(Self(fields))
    }

    fn named(&self, name: &'static str) -> impl DoubleEndedIterator<Item = &Field<'a>> {
        self.0.iter().filter(move |(found, _)| *found == name).map(|(_, field)| field)
    }

    pub fn has(&self, name: &'static str) -> bool {
        self.named(name).next().is_some()
    }

    pub fn number(&self, name: &'static str) -> Option<u64> {
        let Field::Number(number) = self.named(name).next_back()? else { return None };
        Some(*number)
    }

    pub fn flag(&self, name: &'static str) -> bool {
        self.number(name).is_some_and(|number| number != 0)
    }

    pub fn bytes(&self, name: &'static str) -> Option<&'a [u8]> {
        let Field::Bytes(bytes) = self.named(name).next_back()? else { return None };
        Some(bytes)
    }

    pub fn nested(&self, name: &'static str) -> impl Iterator<Item = &Self> {
        self.named(name).filter_map(|field| match field {
            Field::Nested(fields) => Some(fields),
            _ => None,
        })
    }
}

impl<'a> Field<'a> {
    /// Reads what follows the tag at `tag`.
    fn read<S: FrameSink>(
        tag: Span,
        wire_type: u64,
        kind: Option<Kind>,
        cursor: &mut Cursor<'a>,
        sink: &mut S,
    ) -> Result<Self, Fault> {
        let size = match wire_type {
            0 => {
                let number = cursor.varint("a number")?;
                let value = match kind {
                    Some(Flag) => Value::Bool(number != 0),
                    _ => Value::Int(number as i64),
                };
                sink.value(cursor.since(tag.end), Coding::Varint, value);
                if let Some(Enum(names)) = kind
                    && let Some(name) = names.get(number as usize).filter(|name| !name.is_empty())
                {
                    sink.mark(tag.end, Mark::Note, format_args!("{name}"));
                }
                return Ok(Self::Number(number));
            }
            1 => 8,
            5 => 4,
            2 => {
                let size = cursor.varint("a length")?;
                let text = format_args!("length {size}");
                sink.token(cursor.since(tag.end), Role::Length, Coding::Varint, text);
                size
            }
            _ => {
                let message = format_args!("expected wire type 0, 1, 2 or 5, found {wire_type}");
                return Err(Fault::invalid(tag, message));
            }
        };
        if let Some(Nested(table)) = kind {
            return Fields::read(size, table, cursor, sink).map(Self::Nested);
        }
        let start = cursor.offset();
        let bytes = cursor.take(size, "a field")?;
        let text = str::from_utf8(bytes).ok().filter(|_| matches!(kind, Some(Text)));
        sink.value(
            cursor.since(start),
            Coding::Bytes,
            text.map_or(Value::Bytes(bytes), Value::Text),
        );
        Ok(Self::Bytes(bytes))
    }
}
