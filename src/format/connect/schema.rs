//! A compiled Connect schema, and what its Avro nodes mean to Connect.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use serde_json::Value;

use super::roster::Roster;
use super::translate::{self, ENTRY_MARK, TYPES};
use crate::format::avro::{self, Field, Kind, Node};
use crate::format::json::Form;
use crate::format::json::document::Place;
use crate::format::json::{Dialect, Document};
use crate::format::{Bundle, Compiled, Diagnostic, EncodeError, Source, TypeId, fit};

#[derive(Debug)]
pub struct Schema {
    pub(super) avro: Arc<avro::Schema>,
    pub(super) root: TypeId,
    /// As each envelope repeats it.
    pub(super) json: String,
    /// One for each struct.
    pub(super) rosters: BTreeMap<TypeId, Roster>,
}

/// Whether a schema file holds a Connect schema or a whole envelope, not Avro or JSON Schema.
pub fn recognises(document: &Value) -> bool {
    let is_connect = |schema: &Value| schema["type"].as_str().is_some_and(is_type);
    if document.get("payload").is_some() {
        return is_connect(&document["schema"]);
    }
    let only_connect_has = ["struct", "int8", "int16", "int32", "int64"];
    is_connect(document)
        && (only_connect_has.iter().any(|&keyword| document["type"] == keyword)
            || document["optional"].is_boolean()
            || document["keys"].is_object())
}

pub(super) fn is_type(keyword: &str) -> bool {
    TYPES.iter().any(|row| row.0 == keyword)
}

impl Schema {
    /// Takes a schema by itself, or the one in an envelope.
    pub fn compile(source: &Source) -> Result<Self, Diagnostic> {
        let document = Document::parse(source, Dialect::Avro)?;
        let json = document.root.get("schema").unwrap_or(&document.root);
        let root = translate::to_avro(Place { document: &document, json })?;
        let json = json.to_value().to_string();
        let avro =
            avro::Schema::from_document(&Document::new(root, document.files), &Bundle::default())?;
        let root =
            avro.default_type().ok_or_else(|| Diagnostic::in_file(&source.name, "no schema"))?;
        let roster = |id| match &avro[id].kind {
            Kind::Record(fields) => Some((id, Roster::of(fields))),
            _ => None,
        };
        let rosters = avro.types().into_iter().filter_map(roster).collect();
        Ok(Self { avro: Arc::new(avro), root, json, rosters })
    }

    /// The equivalent Avro schema, with its lines in the Connect file. Its default type is the root.
    pub fn to_avro(&self) -> Arc<avro::Schema> {
        self.avro.clone()
    }

    /// The types that declare each of `names` in turn, as far as any does.
    pub fn owners(&self, names: &[&str]) -> Vec<&str> {
        self.avro.owners(self.root, names)
    }

    /// The type, without the union that makes it optional.
    pub(super) fn required(&self, id: TypeId) -> &Node {
        &self.avro[self.required_id(id)]
    }

    pub(super) fn required_id(&self, id: TypeId) -> TypeId {
        let mut branches = self.avro.branches(&id).iter().copied();
        branches.find(|&branch| !matches!(self.avro[branch].kind, Kind::Null)).unwrap_or(id)
    }

    /// The key and the value, if `node` stands for a map that is written as a list of pairs.
    pub(super) fn entry(&self, node: &Node) -> Option<&[Field; 2]> {
        let Kind::Array(items) = node.kind else { return None };
        let Node { kind: Kind::Record(fields), attributes, .. } = &self.avro[items] else {
            return None;
        };
        fields.as_array().filter(|_| attributes.contains_key(ENTRY_MARK))
    }

    /// Whether plain JSON can make member names of these keys.
    pub(super) fn is_scalar_key(&self, key: &Field) -> bool {
        let node = &self.avro[key.ty];
        !matches!(node.kind, Kind::Record(_))
            && !matches!(Form::usual(node), Form::List | Form::Object)
    }
}

/// The value of any of Connect's four sizes of integer.
pub(super) fn integer(node: &Node, value: &Value) -> Result<i64, EncodeError> {
    match (&node.kind, node.attributes.get("connect.type").and_then(Value::as_str)) {
        (_, Some("int8")) => fit::integer::<i8>(value).map(i64::from),
        (_, Some("int16")) => fit::integer::<i16>(value).map(i64::from),
        (Kind::Int, _) => fit::integer::<i32>(value).map(i64::from),
        _ => fit::integer(value),
    }
}

impl Compiled for Schema {
    fn member_names(&self) -> HashSet<String> {
        self.avro.member_names()
    }
}
