//! From a schema's JSON to its nodes. Named types wait in a queue, so no chain of them recurses.

use std::collections::{HashMap, HashSet, VecDeque};

use serde_json::Value;

use super::names::{self, Definition, Neighbours};
use super::schema::{
    Enum, Extent, Field, FieldDefault, Kind, Message, Node, Schema, Symbol, Tagging, Union,
    split_name,
};
use crate::format::json::document::Place;
use crate::format::json::{Content, Document, Json};
use crate::format::{Diagnostic, TypeId};
use crate::wire::Name;

/// A schema whose nodes are linked but not yet examined, and the place of each node.
pub struct Draft<'a> {
    pub schema: Schema,
    pub places: Vec<Place<'a>>,
}

pub fn draft<'a>(
    document: &'a Document,
    neighbours: Neighbours<'a>,
) -> Result<Draft<'a>, Diagnostic> {
    let draft = Draft { schema: Schema::default(), places: Vec::new() };
    let mut builder = Builder {
        draft,
        main: document,
        neighbours,
        bound: HashMap::new(),
        queue: VecDeque::new(),
    };
    for definition in names::definitions(document)? {
        builder.bind(definition)?;
    }
    if let Some(json) = names::main_type(&document.root) {
        builder.draft.schema.declared_root = Some(builder.any(Place { document, json }, "")?);
    }
    builder.messages(Place { document, json: &document.root })?;
    while let Some(id) = builder.queue.pop_front() {
        builder.define(id)?;
    }
    Ok(builder.draft)
}

struct Builder<'a> {
    draft: Draft<'a>,
    main: &'a Document,
    neighbours: Neighbours<'a>,
    bound: HashMap<String, (TypeId, Definition<'a>)>,
    /// Named types that have a node but no content yet.
    queue: VecDeque<TypeId>,
}

impl<'a> Builder<'a> {
    fn push(&mut self, place: Place<'a>, name: &str, kind: Kind, structural: &[&str]) -> TypeId {
        self.draft.places.push(place);
        self.draft.schema.nodes.push(Node {
            name: Name::new(name),
            aliases: Vec::new(),
            kind,
            logical: None,
            extent: Extent::Bytes,
            location: place.document.locate(place.json),
            attributes: place.attributes(structural),
        });
        TypeId(self.draft.places.len() - 1)
    }

    fn bind(&mut self, definition: Definition<'a>) -> Result<TypeId, Diagnostic> {
        if let Some((id, first)) = self.bound.get(&definition.name) {
            return definition.agree_with(first).map(|()| *id);
        }
        let place = Place { document: definition.document, json: definition.json };
        let name = place.require("name", "a named type")?;
        if Kind::primitive(&definition.name).is_some() || name.text()?.ends_with('.') {
            return Err(name.diagnose("a type cannot have this name"));
        }
        let structural = ["type", "name", "namespace", "fields", "symbols", "size"];
        let id = self.push(place, &definition.name, Kind::Null, &structural);
        self.draft.schema.named.push(id);
        self.queue.push_back(id);
        self.bound.insert(definition.name.clone(), (id, definition));
        Ok(id)
    }

    /// The type that stands at `place`, however it is written.
    fn any(&mut self, place: Place<'a>, namespace: &str) -> Result<TypeId, Diagnostic> {
        if let Some(name) = names::defined_name(place.json, namespace) {
            return self.bind(Definition { name, json: place.json, document: place.document });
        }
        let keyword = match &place.json.content {
            Content::List(_) => return self.union(place, namespace),
            Content::Object(_) => place.require("type", "an Avro schema")?,
            Content::Scalar(Value::String(_)) => place,
            Content::Scalar(Value::Null) => {
                return Err(place.diagnose("the null type is written in quotes: \"null\""));
            }
            Content::Scalar(_) => return Err(place.diagnose("expected a type")),
        };
        let is_object = !place.json.members().is_empty();
        let (kind, part) = match keyword.json.as_str() {
            None => return self.any(keyword, namespace),
            Some("array") if is_object => {
                (Kind::Array(self.any(place.require("items", "an array")?, namespace)?), "items")
            }
            Some("map") if is_object => {
                (Kind::Map(self.any(place.require("values", "a map")?, namespace)?), "values")
            }
            Some(word @ ("record" | "error" | "enum" | "fixed")) if is_object => {
                return Err(place.diagnose(format_args!("this {word} needs a \"name\"")));
            }
            Some(name) => match Kind::primitive(name) {
                Some(kind) => (kind, "type"),
                None => return self.reference(keyword, name, namespace),
            },
        };
        Ok(self.push(place, kind.keyword(), kind, &["type", part]))
    }

    /// Like Java, this falls back on a name without a namespace.
    fn reference(
        &mut self,
        place: Place<'a>,
        name: &str,
        namespace: &str,
    ) -> Result<TypeId, Diagnostic> {
        let full = names::qualify(name, namespace);
        for candidate in [&full, name] {
            // What another file bound the name to is only one of the candidates.
            if let Some((id, definition)) = self.bound.get(candidate)
                && [self.main, place.document].iter().any(|&d| std::ptr::eq(d, definition.document))
            {
                return Ok(*id);
            }
            if let Some(definition) = self.neighbours.find(candidate, place.document)? {
                return self.bind(definition);
            }
        }
        Err(place.diagnose(format_args!("unknown type {full}; {}", self.advice(name))))
    }

    fn advice(&self, unknown: &str) -> String {
        let short = split_name(unknown).1;
        let known = self.bound.keys().chain(self.neighbours.names());
        let namesake = known.filter(|name| split_name(name).1.eq_ignore_ascii_case(short)).min();
        let lower = unknown.to_ascii_lowercase();
        if let Some(meant) = namesake.or(Kind::primitive(&lower).and(Some(&lower))) {
            format!("did you mean {meant}?")
        } else if ["record", "enum", "fixed", "array", "map"].contains(&unknown) {
            format!("write it as an object of its own: \"type\": {{\"type\": \"{unknown}\", ...}}")
        } else if let Some(Diagnostic { location, message, .. }) = self.neighbours.first_failure() {
            format!("it may be in a file that cannot be read ({location}: {message})")
        } else {
            "define it, or name the folder of its .avsc file with -I".to_owned()
        }
    }

    fn union(&mut self, place: Place<'a>, namespace: &str) -> Result<TypeId, Diagnostic> {
        let (mut branches, mut seen) = (Vec::new(), HashSet::new());
        for item in place.items()? {
            let id = self.any(item, namespace)?;
            let Node { name, kind, .. } = &self.draft.schema[id];
            if matches!(kind, Kind::Union(_)) {
                return Err(item.diagnose("a union cannot hold a union; merge their branches"));
            }
            if !seen.insert(name.to_string()) {
                return Err(item.diagnose(format_args!("this union already has {name}")));
            }
            branches.push(id);
        }
        Ok(self.push(place, "union", Kind::Union(Union { branches, tagging: Tagging::Never }), &[]))
    }

    fn define(&mut self, id: TypeId) -> Result<(), Diagnostic> {
        let place = self.draft.places[id.0];
        let namespace = split_name(self.draft.schema.type_name(id)).0.to_owned();
        let kind = match place.json.text_of("type") {
            Some("enum") => Kind::Enum(enumeration(place)?),
            Some("fixed") => {
                let size = place.require("size", "a fixed")?;
                let bytes = size.json.to_value().as_u64();
                Kind::Fixed(bytes.ok_or_else(|| size.diagnose("expected a number of bytes"))?)
            }
            _ => Kind::Record(self.fields(place.require("fields", "a record")?, &namespace)?),
        };
        let node = &mut self.draft.schema.nodes[id.0];
        node.kind = kind;
        node.aliases = place.aliases().map(|alias| names::qualify(alias, &namespace)).collect();
        Ok(())
    }

    fn messages(&mut self, protocol: Place<'a>) -> Result<(), Diagnostic> {
        let Some(messages) = protocol.get("protocol").and(protocol.get("messages")) else {
            return Ok(());
        };
        let namespace = protocol.json.text_of("namespace").unwrap_or_default();
        for (name, json) in messages.json.members() {
            let place = messages.to(json);
            let parameters = self.fields(place.require("request", "a message")?, namespace)?;
            let name = names::qualify(name, namespace);
            let structural = ["request", "response", "errors", "one-way"];
            let none = Kind::Union(Union { branches: Vec::new(), tagging: Tagging::Never });
            let message = Message {
                request: self.push(place, &name, Kind::Record(parameters), &structural),
                response: self.any(place.require("response", "a message")?, namespace)?,
                errors: match place.get("errors") {
                    Some(errors) => self.union(errors, namespace)?,
                    None => self.push(place, "union", none, &structural),
                },
                is_one_way: json.get("one-way").is_some_and(|it| it.to_value() == true),
            };
            self.draft.schema.messages.push(message);
        }
        Ok(())
    }

    fn fields(&mut self, list: Place<'a>, namespace: &str) -> Result<Vec<Field>, Diagnostic> {
        let (mut fields, mut seen) = (Vec::new(), HashSet::new());
        for place in list.items()? {
            let name = place.require("name", "a field")?;
            let default = place.json.get("default").map(Json::to_value);
            fields.push(Field {
                name: unique(name, &mut seen)?,
                aliases: place.aliases().map(str::to_owned).collect(),
                ty: self.any(place.require("type", "a field")?, namespace)?,
                default: default.map(|json| FieldDefault { json, is_valid: true }),
                location: place.document.locate(name.json),
                attributes: place.attributes(&["name", "type", "default"]),
            });
        }
        Ok(fields)
    }
}

fn enumeration(place: Place<'_>) -> Result<Enum, Diagnostic> {
    let mut seen = HashSet::new();
    let symbols = place.require("symbols", "an enum")?.items()?.map(|item| {
        Ok(Symbol { name: unique(item, &mut seen)?, location: item.document.locate(item.json) })
    });
    let found = Enum { symbols: symbols.collect::<Result<_, Diagnostic>>()?, default: None };
    let default = place.json.text_of("default").and_then(|symbol| found.position(symbol));
    Ok(Enum { default, ..found })
}

fn unique<'a>(place: Place<'a>, seen: &mut HashSet<&'a str>) -> Result<Name, Diagnostic> {
    let name = place.text()?;
    let twice = || place.diagnose(format_args!("{name} is declared twice"));
    seen.insert(name).then(|| Name::new(name)).ok_or_else(twice)
}
