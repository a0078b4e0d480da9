//! What detection must know of each format, so that it need name none.

use std::sync::Arc;

use super::kind::TypeId;
use super::plan::Plan;
use super::schema::{Format, Model, Schema};
use super::thrift::Protocol;
use super::{avro, json, protobuf, thrift};
use crate::wire::Cursor;

/// Up to this size, a Protobuf field that is zero or empty is also a compact struct.
const SHORT: usize = 6;

/// A body that is one string, or one run of bytes. Some serializers leave out its length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blob {
    pub is_text: bool,
    pub has_length: bool,
}

/// The encodings that a schema's payloads come in, the likelier first.
pub struct Variants<'s> {
    pub plans: [Plan<'s>; 2],
    /// Whether the first bytes already speak for the first alone.
    pub first_is_ahead: bool,
}

impl Format {
    /// The formats that `body` may have, the likeliest first. No prefix is made for Thrift.
    pub fn likely(body: &[u8], is_prefixed: bool) -> &'static [Self] {
        match (json::opens(body), is_prefixed) {
            (true, true) => &[Self::Json, Self::Protobuf],
            (true, false) => &[Self::Json, Self::Protobuf, Self::ThriftCompact],
            (false, true) => &[Self::Protobuf],
            _ if thrift::protocol_by_magic(body) == Some(Protocol::Compact) => {
                &[Self::ThriftCompact, Self::Protobuf]
            }
            _ if body.len() <= SHORT => &[Self::ThriftBinary, Self::Protobuf, Self::ThriftCompact],
            _ => &Self::GUESSED,
        }
    }

    /// Whether a value shows where it ends, with no schema.
    pub const fn ends_itself(self) -> bool {
        matches!(self, Self::ThriftBinary | Self::ThriftCompact)
    }
}

impl<'s> Plan<'s> {
    /// False where the first bytes rule it out, which saves making a fault for every record.
    #[inline]
    pub fn may_open(self, payload: &[u8]) -> bool {
        match self {
            // No field has the number 0.
            Self::Protobuf(_) => payload.first().is_none_or(|&tag| tag >= 8),
            Self::Thrift(..) => thrift::may_open(payload),
            Self::Json(_) => payload.first().is_some_and(|&first| first >= b'\t'),
            _ => true,
        }
    }

    /// False where a glance shows a field that is unknown or of another type.
    pub fn may_fit(self, body: Cursor<'_>) -> bool {
        let Self::Protobuf(Some((schema, root))) = self else { return true };
        protobuf::declares_all(&schema[root], body)
    }

    /// True where a glance shows a first field that the schema declares.
    pub fn opens_as_declared(self, body: &Cursor<'_>) -> bool {
        let Self::Thrift(Some(schema), protocol) = self else { return false };
        thrift::is_plain_struct(schema, protocol, body)
    }

    /// Whether any format may read `payload` without a schema.
    #[inline]
    pub fn any_may_open(payload: &[u8]) -> bool {
        let may_open = |format| Plan::guess(format).is_some_and(|plan| plan.may_open(payload));
        Format::GUESSED.into_iter().any(may_open) || may_open(Format::Json)
    }

    /// `None` if `schema` leaves this plan no choice of encoding.
    #[inline(always)]
    pub fn variants(self, schema: &Schema, body: &[u8]) -> Option<Variants<'s>> {
        let (Self::Thrift(Some((idl, root)), _), None) = (self, schema.format) else { return None };
        let (protocols, first_is_ahead) = thrift::likely_protocols(idl, root, body);
        let plans = protocols.map(|protocol| Self::Thrift(Some((idl, root)), protocol));
        Some(Variants { plans, first_is_ahead })
    }

    /// This plan in the encoding of `other`, which has another type of the same schema.
    pub const fn spelt_like(self, other: Self) -> Self {
        match (self, other) {
            (Self::Thrift(schema, _), Self::Thrift(_, protocol)) => Self::Thrift(schema, protocol),
            _ => self,
        }
    }

    /// The plan for the same values written as JSON, if the format has such an encoding.
    pub const fn in_json(self) -> Self {
        if matches!(self, Self::Avro(..)) { Self::Json(None) } else { self }
    }

    #[inline]
    pub fn blob(self) -> Option<Blob> {
        match self {
            Self::Avro(schema, root) if schema.is_bytes(root) || schema.is_string(root) => {
                Some(Blob { is_text: schema.is_string(root), has_length: true })
            }
            Self::WithoutLength { is_text } => Some(Blob { is_text, has_length: false }),
            _ => None,
        }
    }

    pub fn without_length(self) -> Self {
        self.blob().map_or(self, |Blob { is_text, .. }| Self::WithoutLength { is_text })
    }

    /// Whether it is one of Kafka's own serializers', which has no format.
    pub const fn is_plain(self) -> bool {
        matches!(self, Self::Text | Self::Long)
    }

    /// Its format as reports name it.
    pub fn format_name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Long => "long",
            _ => self.format().map_or("pulsar", Format::name),
        }
    }
}

impl Schema {
    /// Whether reading a value shows where it ends.
    pub const fn ends_itself(&self) -> bool {
        matches!(self.model, Model::Avro(_) | Model::Thrift(_))
    }

    /// Whether a bare `payload` cannot be read until the user names its type.
    pub fn needs_type_for(&self, payload: &[u8]) -> bool {
        let names_its_type =
            matches!(self.model, Model::Thrift(_)) && thrift::protocol_by_magic(payload).is_some();
        self.root.is_none() && !names_its_type && !self.types().is_empty()
    }

    /// Each type that a payload may have, the root first. `None` is a schema's only, nameless one.
    pub fn roots(&self, with_imported: bool) -> Vec<Option<TypeId>> {
        let is_own = |&id: &TypeId| self.model.parts().compiled.declares(id);
        let others = self.types().into_iter().map(|(id, _)| id);
        let others = others.filter(|id| Some(*id) != self.root && (with_imported || is_own(id)));
        let root = Plan::of(self).is_ok().then_some(self.root);
        root.into_iter().chain(others.map(Some)).collect()
    }

    /// The fingerprint of each type that has one, the root's first.
    pub fn fingerprints(&self) -> Vec<(u64, TypeId)> {
        let Model::Avro(avro) = &self.model else { return Vec::new() };
        self.root.into_iter().chain(avro.types()).map(|id| (avro.fingerprint(id), id)).collect()
    }

    /// The schema as a container's header holds it, if it is Avro's.
    pub fn for_container(&self) -> Option<String> {
        let Ok(Plan::Avro(schema, root)) = Plan::of(self) else { return None };
        Some(schema.standalone_json(root))
    }
}

impl From<Arc<avro::Schema>> for Schema {
    fn from(schema: Arc<avro::Schema>) -> Self {
        Self::of(Model::Avro(schema))
    }
}
