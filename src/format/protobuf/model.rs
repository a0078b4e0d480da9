//! What a compiled schema consists of. Every feature is resolved, so no one need ask for the syntax.

use std::ops::{Range, RangeInclusive};

use prost_types::field_descriptor_proto::Type;
use strum::{EnumIter, IntoEnumIterator as _, IntoStaticStr};

use crate::format::{Location, Style, TypeId};
use crate::wire::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Proto2,
    Proto3,
    /// Edition 2023 or 2024, which do not differ on the wire.
    Editions,
}

/// An enum of a schema. Ids are sparse, as files are shared between schemas. A [`TypeId`] is always a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct EnumId(pub usize);

#[derive(Clone, Debug)]
pub struct Message {
    /// With the package and the enclosing messages, and no leading dot.
    pub full_name: String,
    pub package: String,
    pub location: Location,
    /// In order of number, extensions included.
    pub fields: Vec<Field>,
    /// Those that are written: a proto3 `optional` makes none.
    pub oneofs: Vec<Oneof>,
    pub reserved: Reserved,
    /// In protoc's order, where a map's entry or a group stands at the place of its field.
    pub nested: Vec<TypeId>,
    pub nested_enums: Vec<EnumId>,
    /// Its fields are then exactly the key and the value.
    pub is_map_entry: bool,
    pub(super) extension_numbers: Vec<Range<i32>>,
    /// Has a `message` block of its own, and is not just implied by a map or a group.
    pub(super) is_written: bool,
    pub(super) well_known: Option<WellKnown>,
}

impl Message {
    /// The last part of the full name.
    pub fn name(&self) -> &str {
        last_part(&self.full_name)
    }

    #[inline]
    pub fn field(&self, number: u32) -> Option<&Field> {
        // Most messages number their fields from 1, with no gap.
        let in_place = self.fields.get((number as usize).wrapping_sub(1));
        if let Some(field) = in_place.filter(|field| field.number == number) {
            return Some(field);
        }
        let found = self.fields.binary_search_by_key(&number, |field| field.number);
        self.fields.get(found.ok()?)
    }

    /// Whether an `Any` shows this message's fields beside `@type`, and not a `value`.
    pub(super) fn is_object_in_any(&self) -> bool {
        matches!(self.well_known, None | Some(WellKnown::Decimal))
    }

    /// The key and the value, if this is a map's entry.
    #[inline]
    pub fn key_and_value(&self) -> Option<(&Field, &Field)> {
        match self.fields.as_slice() {
            [key, value] if self.is_map_entry => Some((key, value)),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Field {
    /// As declared; for an extension, its full name in brackets.
    pub name: Name,
    /// Its member in ProtoJSON. Fields whose JSON names would clash keep their own names.
    pub json_name: Name,
    pub number: u32,
    /// For a map, the entry message.
    pub kind: Kind,
    /// As written, which says nothing in editions: go by `presence`.
    pub label: Option<Label>,
    pub presence: Presence,
    /// An index into the message's `oneofs`.
    pub oneof: Option<usize>,
    /// Whether it is written packed. Readers take both forms.
    pub packed: bool,
    /// A message between group tags rather than behind a length.
    pub delimited: bool,
    pub utf8: Utf8,
    /// The declared default as descriptors spell it: `-1.5`, `true`, `VALUE_NAME`, bare text.
    pub default: Option<String>,
    pub is_extension: bool,
    pub location: Location,
    pub shortcut: Shortcut,
}

impl Field {
    /// True for a map too.
    #[inline]
    pub fn is_repeated(&self) -> bool {
        matches!(self.presence, Presence::Repeated | Presence::Map)
    }

    #[inline]
    pub(super) fn member(&self, style: Style) -> &Name {
        match style {
            Style::Plain => &self.name,
            Style::Spec => &self.json_name,
        }
    }
}

/// The commonest kinds of value, so that a reader makes one choice for each and not several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Shortcut {
    /// A string that must be UTF-8.
    Text,
    /// One that is behind a length.
    Message(TypeId),
    Int32,
    Int64,
    Double,
    Bool,
    None,
}

impl Shortcut {
    pub fn of(kind: Kind, delimited: bool, utf8: Utf8) -> Self {
        match kind {
            Kind::Scalar(Scalar::String) if utf8 != Utf8::Waived => Self::Text,
            Kind::Message(id) if !delimited => Self::Message(id),
            Kind::Scalar(Scalar::Int32) => Self::Int32,
            Kind::Scalar(Scalar::Int64) => Self::Int64,
            Kind::Scalar(Scalar::Double) => Self::Double,
            Kind::Scalar(Scalar::Bool) => Self::Bool,
            Kind::Scalar(_) | Kind::Enum(_) | Kind::Message(_) => Self::None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Label {
    Optional,
    Required,
    Repeated,
}

/// How many values a field holds, and what its absence means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Presence {
    /// Absent and zero are the same.
    Implicit,
    Explicit,
    Required,
    Repeated,
    Map,
}

/// What a string field says about bytes that are not UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Utf8 {
    /// Every reader refuses them.
    Verified,
    /// Proto2: they are forbidden, yet most readers let them through.
    Assumed,
    /// `features.utf8_validation = NONE`: they are allowed.
    Waived,
}

/// The member under which JSON holds such bytes where they are allowed: `{"base64": "/w=="}`.
pub(super) const NOT_TEXT: &str = "base64";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Scalar(Scalar),
    Enum(EnumId),
    Message(TypeId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Scalar {
    Double,
    Float,
    Int32,
    Int64,
    Uint32,
    Uint64,
    Sint32,
    Sint64,
    Fixed32,
    Fixed64,
    Sfixed32,
    Sfixed64,
    Bool,
    String,
    Bytes,
}

impl Scalar {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The scalar that descriptors call so.
    pub(super) fn of(described: Type) -> Option<Self> {
        Self::iter().find(|scalar| scalar.described() == described)
    }

    pub(super) const fn described(self) -> Type {
        match self {
            Self::Double => Type::Double,
            Self::Float => Type::Float,
            Self::Int32 => Type::Int32,
            Self::Int64 => Type::Int64,
            Self::Uint32 => Type::Uint32,
            Self::Uint64 => Type::Uint64,
            Self::Sint32 => Type::Sint32,
            Self::Sint64 => Type::Sint64,
            Self::Fixed32 => Type::Fixed32,
            Self::Fixed64 => Type::Fixed64,
            Self::Sfixed32 => Type::Sfixed32,
            Self::Sfixed64 => Type::Sfixed64,
            Self::Bool => Type::Bool,
            Self::String => Type::String,
            Self::Bytes => Type::Bytes,
        }
    }
}

impl Kind {
    /// Whether a list of it may be packed.
    #[inline]
    pub fn is_packable(self) -> bool {
        !matches!(self, Self::Message(_) | Self::Scalar(Scalar::String | Scalar::Bytes))
    }
}

#[derive(Clone, Debug)]
pub struct Oneof {
    pub name: String,
    pub location: Location,
}

#[derive(Clone, Debug, Default)]
pub struct Reserved {
    pub numbers: Vec<RangeInclusive<i64>>,
    pub names: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub full_name: String,
    pub package: String,
    pub location: Location,
    /// In order of declaration, aliases included. There is at least one; the first is the default.
    pub values: Vec<EnumValue>,
    pub reserved: Reserved,
    /// A reader takes a number that it lacks for an unknown field.
    pub closed: bool,
    /// Each number with the place of its first name in `values`, sorted.
    pub(super) by_number: Vec<(i32, usize)>,
    /// `google.protobuf.NullValue`, whose JSON is `null`.
    pub(super) is_null: bool,
}

impl Enum {
    /// The last part of the full name.
    pub fn name(&self) -> &str {
        last_part(&self.full_name)
    }

    /// Whether a field of this enum can have the number as its value.
    #[inline]
    pub fn holds(&self, number: i32) -> bool {
        !self.closed || self.value(number).is_some()
    }

    /// The first value declared with this number.
    #[inline]
    pub fn value(&self, number: i32) -> Option<&EnumValue> {
        // Most enums count from 0, with no gap.
        let found = match self.by_number.get(number as usize) {
            Some(&(own, _)) if own == number => number as usize,
            _ => self.by_number.binary_search_by_key(&number, |&(number, _)| number).ok()?,
        };
        self.values.get(self.by_number[found].1)
    }
}

#[derive(Clone, Debug)]
pub struct EnumValue {
    pub name: Name,
    pub number: i32,
    pub location: Location,
}

#[derive(Clone, Debug)]
pub struct Service {
    pub full_name: String,
    pub methods: Vec<Method>,
}

#[derive(Clone, Debug)]
pub struct Method {
    pub name: String,
    pub input: TypeId,
    pub output: TypeId,
    pub client_streaming: bool,
    pub server_streaming: bool,
    /// As the option spells it; `IDEMPOTENCY_UNKNOWN` if it is not set.
    pub idempotency: String,
    pub location: Location,
}

/// The messages whose JSON is not an object of their fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum WellKnown {
    Any,
    Timestamp,
    Duration,
    FieldMask,
    Struct,
    Value,
    ListValue,
    Wrapper,
    /// Confluent's `Decimal` or Debezium's `VariableScaleDecimal`, which ProtoJSON does not know.
    Decimal,
}

impl WellKnown {
    /// A message that has such a name but other fields is an ordinary one.
    pub(super) fn of(message: &Message) -> Option<Self> {
        use Scalar::{Bool, Bytes, Double, Int32, Int64, String, Uint32};
        let has_fields = |wanted: &[(&str, Scalar)]| {
            let found =
                message.fields.iter().map(|it| (it.name.as_str(), it.kind, it.is_repeated()));
            found.eq(wanted.iter().map(|&(name, scalar)| (name, Kind::Scalar(scalar), false)))
        };
        if message.full_name == "confluent.type.Decimal"
            && has_fields(&[("value", Bytes), ("precision", Uint32), ("scale", Int32)])
            || message.name() == "VariableScaleDecimal"
                && has_fields(&[("scale", Int32), ("value", Bytes)])
        {
            return Some(Self::Decimal);
        }
        let name = message.full_name.strip_prefix("google.protobuf.")?;
        if !message.fields.iter().zip(1..).all(|(field, number)| field.number == number) {
            return None;
        }
        let shape = |field: &Field| match field.kind {
            Kind::Scalar(scalar) => (Some(scalar), field.is_repeated()),
            _ => (None, field.is_repeated()),
        };
        let one = |scalar| (Some(scalar), false);
        let named = (None, false);
        let (kind, wanted) = match name {
            "Any" => (Self::Any, vec![one(String), one(Bytes)]),
            "Timestamp" => (Self::Timestamp, vec![one(Int64), one(Int32)]),
            "Duration" => (Self::Duration, vec![one(Int64), one(Int32)]),
            "FieldMask" => (Self::FieldMask, vec![(Some(String), true)]),
            "Struct" => (Self::Struct, vec![(None, true)]),
            "ListValue" => (Self::ListValue, vec![(None, true)]),
            "Value" => {
                (Self::Value, vec![named, one(Double), one(String), one(Bool), named, named])
            }
            _ => {
                let wrapped = shape(message.fields.first()?).0?;
                name.strip_suffix("Value").filter(|it| it.eq_ignore_ascii_case(wrapped.name()))?;
                (Self::Wrapper, vec![one(wrapped)])
            }
        };
        message.fields.iter().map(shape).eq(wanted).then_some(kind)
    }
}

pub(super) fn last_part(full_name: &str) -> &str {
    full_name.rsplit_once('.').map_or(full_name, |(_, name)| name)
}
