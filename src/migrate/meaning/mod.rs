//! A schema without its spelling, since servers print schemas again in their own way.

mod avro;
mod protobuf;

use serde_json::Value;

use crate::format::{Bundle, Source, json};
use crate::registry::{Abilities, Definition, SchemaType};

/// Equal for texts that differ only in layout, in the order of members, or in how they spell names
/// and numbers. Defaults, docs, options and logical types all count.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Meaning(String);

impl Meaning {
    /// `imports` only resolve names. A text that cannot be read means itself.
    pub fn of(definition: &Definition, imports: &Bundle) -> Self {
        Self::new(definition, imports, true)
    }

    /// As far as `target` tells one schema from another.
    pub fn to(target: &Abilities, definition: &Definition, imports: &Bundle) -> Self {
        Self::new(definition, imports, !target.overlooks_annotations)
    }

    fn new(definition: &Definition, imports: &Bundle, is_annotated: bool) -> Self {
        let source = Source::new("schema", &*definition.text);
        let read = match definition.schema_type {
            SchemaType::Avro if is_annotated => parse(&source).map(avro::normalise),
            SchemaType::Avro => parse(&source).map(avro::normalise).map(avro::without_annotations),
            SchemaType::Protobuf => protobuf::describe(&source, imports),
            SchemaType::Json => parse(&source),
            SchemaType::Pulsar => parse(&source).map(with_inner_schema),
        };
        let mut value = read.unwrap_or_else(|| definition.text.trim().into());
        value.sort_all_objects();
        respell_numbers(&mut value);
        Self(value.to_string())
    }

    /// The way to the first place where the two differ, such as `fields.age.default`.
    pub fn difference(&self, other: &Self) -> String {
        let [ours, theirs] =
            [self, other].map(|it| json::parse(it.0.as_bytes()).unwrap_or_default());
        let (mut pair, mut path) = ((&ours, &theirs), Vec::new());
        while let Some((name, next)) = children(pair.0, pair.1).find(|(_, (a, b))| a != b) {
            path.push(name);
            pair = next;
        }
        path.join(".")
    }
}

type Child<'v> = (String, (&'v Value, &'v Value));

/// The members or items of two values side by side. An item goes by its name, if it has one.
fn children<'v>(a: &'v Value, b: &'v Value) -> Box<dyn Iterator<Item = Child<'v>> + 'v> {
    match (a, b) {
        (Value::Object(ours), Value::Object(theirs)) => {
            Box::new(ours.keys().chain(theirs.keys()).map(|key| (key.clone(), (&a[key], &b[key]))))
        }
        (Value::Array(ours), Value::Array(theirs)) => {
            Box::new((0..ours.len().max(theirs.len())).map(|at| {
                let name = a[at]["name"].as_str().or(b[at]["name"].as_str());
                (name.map_or_else(|| at.to_string(), str::to_owned), (&a[at], &b[at]))
            }))
        }
        _ => Box::new(std::iter::empty()),
    }
}

fn parse(source: &Source) -> Option<Value> {
    json::Document::parse(source, json::Dialect::Strict)
        .ok()
        .map(|document| document.root.to_value())
}

/// A Pulsar schema file holds its definition as JSON within a string.
fn with_inner_schema(mut file: Value) -> Value {
    if let Some(inner) = file["schema"].as_str().and_then(|text| parse(&Source::new("", text))) {
        file["schema"] = inner;
    }
    file
}

/// Servers pass fractions through a double, and may print 1.0 for 1. Whole numbers stay exact.
fn respell_numbers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(respell_numbers),
        Value::Object(members) => members.values_mut().for_each(respell_numbers),
        Value::Number(number) if number.as_str().contains(['.', 'e', 'E']) => {
            if let Some(Ok(plain)) = number.as_f64().map(|double| double.to_string().parse()) {
                *number = plain;
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn meaning(schema_type: SchemaType, text: &str) -> Meaning {
        Meaning::of(&Definition::new(schema_type, text), &Bundle::default())
    }

    const AVRO: &str = r#"{"type": "record", "name": "A", "namespace": "n", "aliases": ["Z", "Y"], "fields": [
        {"name": "x", "type": {"type": "double"}, "default": 1e3, "doc": "an x", "order": "ascending"},
        {"name": "t", "type": {"type": "long", "logicalType": "timestamp-millis"}},
        {"name": "l", "type": {"type": "array", "name": "unused", "items": "A"}, "default": []},
        {"name": "big", "type": "long", "default": 9007199254740993}]}"#;

    #[test]
    fn avro_as_java_prints_it_means_the_same() {
        let reprinted = r#"{"name":"n.A","type":"record","fields":[
            {"name":"x","type":"double","doc":"an x","default":1000.0},
            {"name":"t","type":{"logicalType":"timestamp-millis","type":"long"}},
            {"name":"l","type":{"type":"array","items":"n.A"},"default":[]},
            {"name":"big","type":"long","default":9007199254740993}],"aliases":["n.Y","Z"]}"#;
        assert_eq!(meaning(SchemaType::Avro, AVRO), meaning(SchemaType::Avro, reprinted));
    }

    #[test]
    fn a_changed_default_doc_or_logical_type_is_a_difference() {
        for (old, new, place) in [
            ("1e3", "1e4", "fields.x.default"),
            ("993", "992", "fields.big.default"),
            ("an x", "the x", "fields.x.doc"),
            ("millis", "micros", "fields.t.type.logicalType"),
            ("ascending", "descending", "fields.x.order"),
        ] {
            let changed = meaning(SchemaType::Avro, &AVRO.replace(old, new));
            assert_eq!(meaning(SchemaType::Avro, AVRO).difference(&changed), place);
        }
    }

    const PROTO: &str = "syntax = 'proto3'; package p; // a comment
        message A { optional int32 b = 3; oneof o { B c = 2 [deprecated = true]; } map<string, B> m = 1; message N {} }
        message B {}";

    #[test]
    fn protobuf_as_normalised_means_the_same() {
        let normalised = "syntax = \"proto3\"; package p;
            message A { message N {} map<string, .p.B> m = 1; oneof o { .p.B c = 2 [deprecated = true]; } optional int32 b = 3; }
            message B {}";
        assert_eq!(meaning(SchemaType::Protobuf, PROTO), meaning(SchemaType::Protobuf, normalised));
    }

    #[test]
    fn a_protobuf_option_or_the_order_of_messages_is_a_difference() {
        let reordered =
            PROTO.replace("message B {}", "").replace("message A", "message B {} message A");
        for changed in [PROTO.replace("true", "false"), PROTO.replace("optional", ""), reordered] {
            assert_ne!(
                meaning(SchemaType::Protobuf, PROTO),
                meaning(SchemaType::Protobuf, &changed)
            );
        }
    }

    #[test]
    fn a_descriptor_in_base64_means_its_text() {
        let text = "syntax = 'proto3'; package lab; message Item { string sku = 1; }";
        let from_karapace = "EgNsYWIiEwoESXRlbRILCgNza3UYASABKAliBnByb3RvMw==";
        assert_eq!(
            meaning(SchemaType::Protobuf, text),
            meaning(SchemaType::Protobuf, from_karapace)
        );
    }
}
