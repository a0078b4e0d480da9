//! One type in one format: all that it takes to read or write a payload.

use serde_json::Value as Json;

use super::choice::ChoiceError;
use super::column::Column;
use super::fit::EncodeError;
use super::kind::{Style, TypeId};
use super::schema::{Format, Model, Schema};
use super::thrift::Protocol;
use super::{avro, connect, json, protobuf, pulsar, thrift};
use crate::wire::{Check, Coding, Cursor, Fault, Sink, Value};

/// A `None` in place of a schema reads without one.
#[derive(Clone, Copy)]
pub enum Plan<'s> {
    Avro(&'s avro::Schema, TypeId),
    /// Avro as a reader with another schema sees it.
    Resolved(&'s avro::Resolution),
    /// A top-level Avro `bytes` or `string` without its length, as some serializers write it.
    WithoutLength {
        is_text: bool,
    },
    Protobuf(Option<(&'s protobuf::Schema, TypeId)>),
    Thrift(Option<(&'s thrift::Schema, Option<TypeId>)>, Protocol),
    Json(Option<&'s json::Schema>),
    Connect(&'s connect::Schema),
    /// JSON that an Avro schema describes, as in Pulsar.
    PulsarJson(&'s avro::Schema, TypeId),
    Primitive(pulsar::Primitive),
    KeyValue(&'s [Schema; 2]),
    /// What Kafka's `StringSerializer` writes.
    Text,
    /// What Kafka's `LongSerializer` writes.
    Long,
}

impl<'s> Plan<'s> {
    /// The plan for the schema's root. A Thrift schema with no format gets the binary protocol.
    #[inline]
    pub fn of(schema: &'s Schema) -> Result<Self, ChoiceError> {
        Self::of_type(schema, schema.root)
    }

    /// The plan for one of the schema's types.
    #[inline(always)]
    pub fn of_type(schema: &'s Schema, chosen: Option<TypeId>) -> Result<Self, ChoiceError> {
        let root = || chosen.ok_or_else(|| schema.needs_type());
        Ok(match (&schema.model, schema.format) {
            (Model::Avro(avro), Some(Format::Json)) if schema.is_pulsar_json => {
                Self::PulsarJson(avro, root()?)
            }
            (Model::Avro(_), Some(Format::Json)) => Self::Json(None),
            (Model::Avro(avro), _) => Self::Avro(avro, root()?),
            (Model::Protobuf(protobuf), _) => Self::Protobuf(Some((protobuf, root()?))),
            (Model::Thrift(thrift), Some(Format::ThriftCompact)) => {
                Self::Thrift(Some((thrift, chosen)), Protocol::Compact)
            }
            (Model::Thrift(thrift), _) => Self::Thrift(Some((thrift, chosen)), Protocol::Binary),
            (Model::Json(json), _) => Self::Json(Some(json)),
            (Model::Connect(connect), _) => Self::Connect(connect),
            (Model::Primitive(primitive), _) => Self::Primitive(*primitive),
            (Model::KeyValue { sides, inline: true }, _) => Self::KeyValue(sides),
            (Model::KeyValue { sides, inline: false }, _) => Self::of(&sides[1])?,
        })
    }

    /// Like [`Self::of`], with no bytes to settle what the user has left open.
    pub fn for_writing(schema: &'s Schema) -> Result<Self, ChoiceError> {
        match Self::of(schema)? {
            Self::Thrift(Some((_, None)), _) => Err(schema.needs_type()),
            Self::Thrift(..) if schema.format.is_none() => Err(ChoiceError::NeedsProtocol),
            plan => Ok(plan),
        }
    }

    /// The plan that reads `format` without a schema. Avro has none.
    pub const fn guess(format: Format) -> Option<Self> {
        match format {
            Format::Avro => None,
            Format::Protobuf => Some(Self::Protobuf(None)),
            Format::ThriftBinary => Some(Self::Thrift(None, Protocol::Binary)),
            Format::ThriftCompact => Some(Self::Thrift(None, Protocol::Compact)),
            Format::Json => Some(Self::Json(None)),
        }
    }

    /// Whether field names and value types are unknown. JSON needs no schema for those.
    #[inline]
    pub const fn is_guess(self) -> bool {
        matches!(self, Self::Protobuf(None) | Self::Thrift(None, _) | Self::Long)
    }

    /// `None` for Pulsar's own encodings, and Kafka's.
    #[inline]
    pub const fn format(self) -> Option<Format> {
        match self {
            Self::Avro(..) | Self::Resolved(_) | Self::WithoutLength { .. } => Some(Format::Avro),
            Self::Protobuf(_) => Some(Format::Protobuf),
            Self::Thrift(_, Protocol::Binary) => Some(Format::ThriftBinary),
            Self::Thrift(_, Protocol::Compact) => Some(Format::ThriftCompact),
            Self::Json(_) | Self::Connect(_) | Self::PulsarJson(..) => Some(Format::Json),
            Self::Primitive(_) | Self::KeyValue(_) | Self::Text | Self::Long => None,
        }
    }

    pub fn type_name(self) -> Option<&'s str> {
        match self {
            Self::Avro(schema, root) => Some(schema.type_name(root)),
            Self::WithoutLength { is_text } => Some(if is_text { "string" } else { "bytes" }),
            Self::Protobuf(Some((schema, root))) => Some(schema.type_name(root)),
            Self::Thrift(Some((schema, Some(root))), _) => Some(schema.type_name(root)),
            Self::Primitive(primitive) => Some(primitive.name()),
            Self::KeyValue(_) => Some("KEY_VALUE"),
            Self::Resolved(_)
            | Self::Protobuf(None)
            | Self::Thrift(..)
            | Self::Json(_)
            | Self::Connect(_)
            | Self::PulsarJson(..)
            | Self::Text
            | Self::Long => None,
        }
    }

    /// Whether a schema decides what each value is. JSON Schema only accepts or refuses.
    pub const fn gives_types(self) -> bool {
        !self.is_guess() && !matches!(self, Self::Json(_) | Self::PulsarJson(..))
    }

    /// The full names of the types that declare each of `names` in turn, as far as any does.
    /// They are fields from the root on, and the last may be an enum's value.
    pub fn owners(self, names: &[&str]) -> Vec<&'s str> {
        match self {
            Self::Avro(schema, root) | Self::PulsarJson(schema, root) => schema.owners(root, names),
            Self::Resolved(resolution) => {
                let (schema, root) = resolution.reader();
                schema.owners(root, names)
            }
            Self::Protobuf(Some((schema, root))) => schema.owners(root, names),
            Self::Thrift(Some((schema, Some(root))), _) => schema.owners(root, names),
            Self::Connect(schema) => schema.owners(names),
            Self::Protobuf(None)
            | Self::Thrift(..)
            | Self::Json(_)
            | Self::WithoutLength { .. }
            | Self::Text
            | Self::Long
            | Self::Primitive(_)
            | Self::KeyValue(_) => Vec::new(),
        }
    }

    /// The fields of the record in the `member` of this `body`, if the schema has their defaults.
    pub fn columns(self, body: &[u8], member: &str) -> Option<Vec<Column>> {
        match self {
            Self::Avro(schema, root) => schema.columns(root, member),
            Self::Json(None) => connect::columns(None, body, member),
            Self::Connect(schema) => connect::columns(Some(schema), body, member),
            Self::Resolved(_)
            | Self::Protobuf(_)
            | Self::Thrift(..)
            | Self::Json(Some(_))
            | Self::PulsarJson(..)
            | Self::WithoutLength { .. }
            | Self::Text
            | Self::Long
            | Self::Primitive(_)
            | Self::KeyValue(_) => None,
        }
    }

    /// Reads one value, and leaves the cursor behind it.
    pub fn read_value<S: Sink>(
        self,
        style: Style,
        cursor: &mut Cursor<'_>,
        sink: &mut S,
    ) -> Result<(), Fault> {
        match self {
            Self::Avro(schema, root) => avro::read(schema, root, style, cursor, sink),
            Self::Resolved(resolution) => resolution.read(style, cursor, sink),
            Self::WithoutLength { is_text } => read_unlengthed(is_text, style, cursor, sink),
            Self::Protobuf(Some((schema, root))) => {
                protobuf::read(schema, root, style, cursor, sink)
            }
            Self::Protobuf(None) => protobuf::guess(cursor, sink),
            Self::Thrift(schema, protocol) => thrift::read_payload(schema, protocol, cursor, sink),
            Self::Json(Some(schema)) => json::read_valid(schema, cursor, sink),
            Self::Json(None) | Self::Connect(_) if style == Style::Spec => json::read(cursor, sink),
            Self::Json(None) => connect::read(None, cursor, sink),
            Self::Connect(schema) => connect::read(Some(schema), cursor, sink),
            Self::PulsarJson(schema, root) => pulsar::json::read(schema, root, cursor, sink),
            Self::Primitive(primitive) => primitive.read(cursor, sink),
            Self::Text => pulsar::Primitive::String.read(cursor, sink),
            Self::Long => pulsar::Primitive::Int64.read(cursor, sink),
            Self::KeyValue(sides) => {
                let side = |schema| {
                    move |cursor: &mut Cursor<'_>, sink: &mut S| {
                        let unsettled = |error| Fault::invalid(cursor.ahead(), error);
                        Self::of(schema).map_err(unsettled)?.read_value(style, cursor, sink)
                    }
                };
                pulsar::key_value::read(cursor, sink, side(&sides[0]), side(&sides[1]))
            }
        }
    }

    /// Reads the value ahead if it would read the same with nothing behind it, and says if it did.
    #[inline]
    pub fn read_leading<S: Sink>(self, cursor: &mut Cursor<'_>, sink: &mut S) -> bool {
        match self {
            Self::Avro(schema, root) => {
                avro::read(schema, root, Style::Plain, cursor, sink).is_ok()
            }
            Self::Thrift(Some(schema), protocol) => {
                thrift::read_plain_struct(schema, protocol, cursor, sink)
            }
            Self::Resolved(_)
            | Self::WithoutLength { .. }
            | Self::Protobuf(_)
            | Self::Thrift(None, _)
            | Self::Json(_)
            | Self::Connect(_)
            | Self::PulsarJson(..)
            | Self::Primitive(_)
            | Self::KeyValue(_)
            | Self::Text
            | Self::Long => false,
        }
    }

    /// Reads one value that must use every byte.
    #[inline]
    pub fn read<S: Sink>(
        self,
        style: Style,
        cursor: &mut Cursor<'_>,
        sink: &mut S,
    ) -> Result<(), Fault> {
        self.read_value(style, cursor, sink)?;
        cursor.finish()
    }

    /// The fault that [`Self::read`] would meet, in less time if there is one.
    pub fn check_suspect(self, style: Style, mut cursor: Cursor<'_>) -> Result<(), Fault> {
        if let Self::Protobuf(Some((schema, root))) = self {
            return protobuf::check_suspect(schema, root, style, &cursor);
        }
        self.read(style, &mut cursor, &mut Check)
    }

    /// Appends the payload for the one JSON value in `text`.
    pub fn write_text(
        self,
        style: Style,
        text: &[u8],
        out: &mut Vec<u8>,
    ) -> Result<(), EncodeError> {
        // Payloads that are JSON themselves, and Pulsar's few bytes, are made of a tree.
        let tree = || json::parse(text).map_err(|fault| EncodeError::new(fault.message()));
        match self {
            Self::Avro(schema, root) => avro::write(schema, root, style, text, out),
            Self::Protobuf(Some((schema, root))) => protobuf::write(schema, root, style, text, out),
            Self::Thrift(Some((schema, Some(root))), protocol) => {
                thrift::write(schema, root, protocol, text, out)
            }
            Self::Json(schema) => json::write(schema, &tree()?, out),
            Self::Connect(_) if style == Style::Spec => json::write(None, &tree()?, out),
            Self::Connect(schema) => connect::write(schema, &tree()?, out),
            Self::PulsarJson(schema, root) => pulsar::json::write(schema, root, &tree()?, out),
            Self::Primitive(primitive) => primitive.write(&tree()?, out),
            Self::KeyValue(sides) => {
                let side = |schema| {
                    move |value: &Json, out: &mut Vec<u8>| {
                        Self::of(schema).map_err(EncodeError::new)?.write(style, value, out)
                    }
                };
                pulsar::key_value::write(&tree()?, out, side(&sides[0]), side(&sides[1]))
            }
            Self::Resolved(_)
            | Self::WithoutLength { .. }
            | Self::Text
            | Self::Long
            | Self::Protobuf(None)
            | Self::Thrift(..) => {
                Err(EncodeError::new("writing this format needs a schema and a type"))
            }
        }
    }

    pub fn write(self, style: Style, value: &Json, out: &mut Vec<u8>) -> Result<(), EncodeError> {
        self.write_text(style, json::print(value).as_bytes(), out)
    }

    /// Whether JSON's `null` is one of its values wherever the schema allows it. Protobuf's
    /// `Value` takes it too, but nobody produces that.
    pub const fn has_null(self) -> bool {
        matches!(self, Self::Avro(..) | Self::Json(_))
    }
}

fn read_unlengthed<S: Sink>(
    is_text: bool,
    style: Style,
    cursor: &mut Cursor<'_>,
    sink: &mut S,
) -> Result<(), Fault> {
    let span = cursor.ahead();
    match (cursor.take_rest(), style) {
        _ if is_text => sink.text(span, cursor.text(span))?,
        (bytes, Style::Plain) => sink.value(span, Coding::Bytes, Value::Bytes(bytes)),
        (bytes, Style::Spec) => sink.value(span, Coding::Bytes, Value::Latin1(bytes)),
    }
    Ok(())
}
