//! A compiled Avro schema: nodes linked by index, each with the place that declares it.

use std::collections::HashSet;
use std::fmt::{self, Display};
use std::ops::Index;

use serde_json::{Map, Value};

use crate::format::{Compiled, Diagnostic, Location, TypeId};
use crate::wire::Name;
use crate::wire::temporal::{Temporal, Unit};

/// Index it with a [`TypeId`] to get a [`Node`].
#[derive(Clone, Debug, Default)]
pub struct Schema {
    pub(super) nodes: Vec<Node>,
    pub(super) named: Vec<TypeId>,
    pub(super) declared_root: Option<TypeId>,
    pub(super) guessed_root: Option<TypeId>,
    pub(super) messages: Vec<Message>,
    pub(super) warnings: Vec<Diagnostic>,
    pub(super) read_offset: u32,
}

/// A call that a protocol declares.
#[derive(Clone, Debug)]
pub struct Message {
    /// A record of the parameters, which has the message's name and is not among the types.
    pub request: TypeId,
    pub response: TypeId,
    /// A union of those that it declares.
    pub errors: TypeId,
    pub is_one_way: bool,
}

/// A named type has one node however often it is used; any other type has one for each use.
#[derive(Clone, Debug)]
pub struct Node {
    /// The full name, or for a type without one its keyword: `long`, `array`, `union`.
    pub name: Name,
    /// Full names.
    pub aliases: Vec<String>,
    pub kind: Kind,
    /// From a valid `logicalType`, or else from `connect.name`.
    pub logical: Option<Logical>,
    pub extent: Extent,
    pub location: Location,
    /// Every member that does not shape the bytes, as written: `doc`, `connect.name` and so on.
    pub attributes: Map<String, Value>,
}

#[derive(Clone, Debug, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[repr(u8)]
pub enum Kind {
    Null,
    Boolean,
    Int,
    Long,
    Float,
    Double,
    Bytes,
    String,
    Fixed(u64),
    Enum(Enum),
    Array(TypeId),
    Map(TypeId),
    Union(Union),
    Record(Vec<Field>),
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Name,
    pub aliases: Vec<String>,
    pub ty: TypeId,
    pub default: Option<FieldDefault>,
    pub location: Location,
    /// Every member but `name`, `type` and `default`, as written.
    pub attributes: Map<String, Value>,
}

#[derive(Clone, Debug)]
pub struct FieldDefault {
    pub json: Value,
    /// Whether it fits the field's type. A value of any branch fits a union.
    pub is_valid: bool,
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub symbols: Vec<Symbol>,
    /// The index of the symbol that stands in for one that a reader lacks.
    pub default: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: Name,
    pub location: Location,
}

/// No branch is a union, and no two have the same [`Node::name`].
#[derive(Clone, Debug)]
pub struct Union {
    pub branches: Vec<TypeId>,
    pub tagging: Tagging,
}

/// When plain JSON writes a union's value as `{"Branch": value}`. Null is never tagged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tagging {
    Never,
    /// Only a value that leaves its type's usual form, and would pass for another branch's:
    /// `"NaN"` beside a string, or an out-of-range date beside a number.
    Unusual,
    Always,
}

/// How much of a payload a value takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// At least one byte.
    Bytes,
    /// No bytes, for this many values: itself and all that it holds.
    Empty(u64),
    /// A record that contains itself, with no union, array or map to end it.
    Endless,
}

/// What a value means beyond its type. Avro's names and Connect's map to the same variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Logical {
    /// On bytes or fixed. Connect's decimals need not have a precision.
    Decimal { precision: Option<u32>, scale: i32 },
    /// On bytes, which hold the unscaled value and the scale.
    BigDecimal,
    /// Debezium's record of `scale` and `value`.
    VariableScaleDecimal,
    /// On a string, or a fixed of 16.
    Uuid,
    /// On an int or a long.
    Temporal(Temporal),
    /// On a fixed of 12: months, days and milliseconds.
    Duration,
    /// Debezium's length of time, on a long.
    Elapsed(Unit),
    /// Debezium's bit string, on bytes in little-endian order.
    Bits { length: Option<u32> },
}

impl Index<TypeId> for Schema {
    type Output = Node;

    #[inline]
    fn index(&self, id: TypeId) -> &Node {
        &self.nodes[id.0]
    }
}

impl Schema {
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// For payloads that start with this many bytes which readers skip.
    pub fn with_read_offset(self, read_offset: u32) -> Self {
        Self { read_offset, ..self }
    }

    /// The named types: the file's own in declaration order, then those it uses from others.
    pub fn types(&self) -> Vec<TypeId> {
        self.named.clone()
    }

    pub fn messages(&self) -> &[Message] {
        &self.messages
    }

    /// The file's top-level type, which may be a union. A protocol has one only if a single
    /// record is used by no other type.
    pub fn default_type(&self) -> Option<TypeId> {
        self.declared_root.or(self.guessed_root)
    }

    /// The top-level type, if the file itself says which that is. A protocol does not.
    pub fn declared_root(&self) -> Option<TypeId> {
        self.declared_root
    }

    pub fn type_name(&self, id: TypeId) -> &str {
        self[id].name.as_str()
    }

    /// The branches of a union, or else the type itself.
    pub fn branches<'a>(&'a self, id: &'a TypeId) -> &'a [TypeId] {
        match &self[*id].kind {
            Kind::Union(union) => &union.branches,
            _ => std::slice::from_ref(id),
        }
    }

    pub fn is_nullable(&self, id: TypeId) -> bool {
        self.branches(&id).iter().any(|&branch| matches!(self[branch].kind, Kind::Null))
    }

    pub fn is_bytes(&self, id: TypeId) -> bool {
        matches!(self[id].kind, Kind::Bytes)
    }

    pub fn is_string(&self, id: TypeId) -> bool {
        matches!(self[id].kind, Kind::String)
    }
}

impl Node {
    /// The name without its namespace.
    pub fn short_name(&self) -> &str {
        split_name(self.name.as_str()).1
    }

    /// Empty if it has none.
    pub fn namespace(&self) -> &str {
        split_name(self.name.as_str()).0
    }

    /// An enum's symbols; none for any other type.
    #[inline]
    pub fn symbols(&self) -> &[Symbol] {
        match &self.kind {
            Kind::Enum(declared) => &declared.symbols,
            _ => &[],
        }
    }

    pub fn is_named(&self) -> bool {
        matches!(self.kind, Kind::Record(_) | Kind::Enum(_) | Kind::Fixed(_))
    }
}

impl Kind {
    pub(super) fn primitive(keyword: &str) -> Option<Self> {
        use Kind::*;
        let primitives = [Null, Boolean, Int, Long, Float, Double, Bytes, String];
        primitives.into_iter().find(|kind| kind.keyword() == keyword)
    }

    /// As `type` spells it.
    pub fn keyword(&self) -> &'static str {
        self.into()
    }
}

impl Enum {
    pub fn position(&self, symbol: &str) -> Option<usize> {
        self.symbols.iter().position(|known| known.name.as_str() == symbol)
    }
}

impl Display for Logical {
    /// As Avro names it, or would: `decimal(9,2)`, `timestamp-micros`, `time-nanos`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (stem, unit) = match *self {
            Self::Decimal { precision: Some(precision), scale } => {
                return write!(f, "decimal({precision},{scale})");
            }
            Self::Decimal { scale, .. } => return write!(f, "decimal(scale {scale})"),
            Self::BigDecimal => ("big-decimal", None),
            Self::VariableScaleDecimal => ("variable-scale decimal", None),
            Self::Uuid => ("uuid", None),
            Self::Duration => ("duration", None),
            Self::Bits { .. } => ("bits", None),
            Self::Elapsed(unit) => ("duration", Some(unit)),
            Self::Temporal(Temporal::Date) => ("date", None),
            Self::Temporal(Temporal::Time(unit)) => ("time", Some(unit)),
            Self::Temporal(Temporal::Timestamp(unit)) => ("timestamp", Some(unit)),
            Self::Temporal(Temporal::LocalTimestamp(unit)) => ("local-timestamp", Some(unit)),
        };
        let suffix = match unit {
            None => "",
            Some(Unit::Millis) => "-millis",
            Some(Unit::Micros) => "-micros",
            Some(Unit::Nanos) => "-nanos",
        };
        write!(f, "{stem}{suffix}")
    }
}

/// The namespace, which may be empty, and the short name.
pub(super) fn split_name(full: &str) -> (&str, &str) {
    full.rsplit_once('.').unwrap_or(("", full))
}

impl Compiled for Schema {
    fn warnings(&self) -> &[Diagnostic] {
        self.warnings()
    }

    fn named_types(&self) -> Vec<(TypeId, &str)> {
        self.types().into_iter().map(|id| (id, self.type_name(id))).collect()
    }

    fn root(&self) -> Option<TypeId> {
        self.default_type()
    }

    fn member_names(&self) -> HashSet<String> {
        let mut names = HashSet::new();
        for node in &self.nodes {
            match &node.kind {
                Kind::Record(fields) => names.extend(fields.iter().map(|it| it.name.to_string())),
                Kind::Union(union) => {
                    names.extend(union.branches.iter().map(|&id| self.type_name(id).to_owned()));
                }
                _ => {}
            }
        }
        names
    }
}
