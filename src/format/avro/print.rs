//! A schema as JSON text again: whole and self-contained, or in Parsing Canonical Form.

use std::collections::HashSet;

use apache_avro::rabin::Rabin;
use digest::Digest as _;
use serde_json::{Map, Value};

use super::schema::{Field, Kind, Node, Schema, split_name};
use crate::format::TypeId;

impl Schema {
    /// One text that needs no other file: each named type is defined where it is first used.
    pub fn standalone_json(&self, root: TypeId) -> String {
        Printer { schema: self, is_canonical: false }.print(root)
    }

    /// The CRC-64-AVRO of the Parsing Canonical Form, as in a single-object prefix.
    pub fn fingerprint(&self, root: TypeId) -> u64 {
        let canonical = Printer { schema: self, is_canonical: true }.print(root);
        u64::from_le_bytes(Rabin::digest(canonical).into())
    }
}

/// What is still to print. A stack of these stands in for recursion, as types can form long chains.
enum Piece<'a> {
    Text(String),
    /// A type, and the namespace around it.
    Type(TypeId, &'a str),
}

struct Printer<'a> {
    schema: &'a Schema,
    is_canonical: bool,
}

impl<'a> Printer<'a> {
    fn print(&self, root: TypeId) -> String {
        let (mut text, mut defined) = (String::new(), HashSet::new());
        let mut stack = vec![Piece::Type(root, "")];
        while let Some(piece) = stack.pop() {
            match piece {
                Piece::Text(piece) => text.push_str(&piece),
                Piece::Type(id, namespace) if defined.insert(id) => {
                    stack.extend(self.definition(&self.schema[id], namespace).into_iter().rev());
                }
                Piece::Type(id, _) => text.push_str(&quote(self.schema.type_name(id))),
            }
        }
        text
    }

    fn definition(&self, node: &'a Node, enclosing: &'a str) -> Vec<Piece<'a>> {
        let head = |rest: &str| Piece::Text(format!("{{{}{rest}", self.identity(node, enclosing)));
        let mut pieces = match &node.kind {
            Kind::Union(union) => {
                return list(union.branches.iter().map(|&id| vec![Piece::Type(id, enclosing)]));
            }
            Kind::Record(fields) => {
                let namespace = split_name(node.name.as_str()).0;
                let fields = list(fields.iter().map(|field| self.field(field, namespace)));
                [head(",\"fields\":")].into_iter().chain(fields).collect()
            }
            Kind::Enum(symbols) => {
                let names: Value = symbols.symbols.iter().map(|s| s.name.as_str()).collect();
                vec![head(&format!(",\"symbols\":{names}"))]
            }
            Kind::Fixed(size) => vec![head(&format!(",\"size\":{size}"))],
            Kind::Array(items) => vec![head(",\"items\":"), Piece::Type(*items, enclosing)],
            Kind::Map(values) => vec![head(",\"values\":"), Piece::Type(*values, enclosing)],
            primitive if self.is_canonical || node.attributes.is_empty() => {
                return vec![Piece::Text(quote(primitive.keyword()))];
            }
            _ => vec![head("")],
        };
        pieces.push(self.tail(None, &node.attributes));
        pieces
    }

    /// The members `type`, `name` and `namespace`.
    fn identity(&self, node: &Node, enclosing: &str) -> String {
        let keyword = format!("\"type\":\"{}\"", node.kind.keyword());
        match split_name(node.name.as_str()) {
            _ if !node.is_named() => keyword,
            _ if self.is_canonical => format!("\"name\":{},{keyword}", quote(node.name.as_str())),
            (namespace, name) if namespace == enclosing => {
                format!("{keyword},\"name\":{}", quote(name))
            }
            (namespace, name) => {
                format!("{keyword},\"name\":{},\"namespace\":{}", quote(name), quote(namespace))
            }
        }
    }

    fn field(&self, field: &Field, namespace: &'a str) -> Vec<Piece<'a>> {
        vec![
            Piece::Text(format!("{{\"name\":{},\"type\":", quote(field.name.as_str()))),
            Piece::Type(field.ty, namespace),
            self.tail(field.default.as_ref().map(|default| &default.json), &field.attributes),
        ]
    }

    /// The members that the canonical form drops, and the closing brace.
    fn tail(&self, default: Option<&Value>, attributes: &Map<String, Value>) -> Piece<'a> {
        let attributes = attributes.iter().map(|(name, value)| (name.as_str(), value));
        let members = default.map(|value| ("default", value)).into_iter().chain(attributes);
        let kept = members.filter(|_| !self.is_canonical);
        let text: String = kept.map(|(name, value)| format!(",{}:{value}", quote(name))).collect();
        Piece::Text(text + "}")
    }
}

fn list<'a>(items: impl Iterator<Item = Vec<Piece<'a>>>) -> Vec<Piece<'a>> {
    let mut pieces = vec![Piece::Text("[".to_owned())];
    for (index, item) in items.enumerate() {
        pieces.extend((index > 0).then(|| Piece::Text(",".to_owned())));
        pieces.extend(item);
    }
    pieces.push(Piece::Text("]".to_owned()));
    pieces
}

fn quote(text: &str) -> String {
    Value::from(text).to_string()
}
