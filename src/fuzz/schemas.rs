//! Every schema language. A schema that compiles then reads the bytes behind its text.

use super::{fixture, imports, properties};
use crate::format::{Cache, Model, Needs, Plan, Schema, Source, Style};

const SEPARATOR: &[u8] = b"\n--\n";

/// The extension chooses the language.
const FILES: [&str; 13] = [
    "person.avsc",
    "avro/payment-reader.avsc",
    "avro/payment.avdl",
    "protobuf/modern.proto",
    "protobuf/legacy.proto",
    "protobuf/edition.proto",
    "protobuf/edition.binpb",
    "thrift/shop.thrift",
    "thrift/common.thrift",
    "connect/order.json",
    "pulsar/schemas/avro.json",
    "pulsar/schemas/key-value-inline.json",
    "pulsar/schemas/protobuf-native.json",
];

pub fn check(choice: usize, bytes: &[u8]) {
    let end = memchr::memmem::find(bytes, SEPARATOR).unwrap_or(bytes.len());
    let (text, payload) = (&bytes[..end], bytes.get(end + SEPARATOR.len()..).unwrap_or_default());
    let (source, cache) = (Source::new(FILES[choice % FILES.len()], text), Cache::default());
    drop(Needs::of(&source, &cache).map(|needs| needs.declarations(&source, &cache)));
    let schema = match Schema::compile(&source, &imports()) {
        Ok(schema) => schema,
        Err(diagnostic) => return assert_ne!(diagnostic.to_string(), ""),
    };
    let roots = schema.types().into_iter().take(3).map(|(root, _)| Some(root));
    for root in roots.chain([schema.root]) {
        let schema = Schema { root, ..schema.clone() };
        let Ok(plan) = Plan::of(&schema) else { continue };
        let text = properties::read(plan, Style::Plain, payload);
        let value = text.and_then(|text| serde_json::from_str(&text).ok());
        drop(plan.write(Style::Plain, &value.unwrap_or(serde_json::json!({})), &mut Vec::new()));
        // What goes into a container's header means the same as the schema that it came from.
        if let (Model::Avro(avro), Some(root)) = (&schema.model, root) {
            let printed = Source::new("printed.avsc", avro.standalone_json(root));
            let again = Schema::compile(&printed, &imports()).unwrap();
            let Ok(Plan::Avro(again, again_root)) = Plan::of(&again) else { unreachable!() };
            assert_eq!(again.fingerprint(again_root), avro.fingerprint(root));
        }
    }
}

pub fn seeds() -> Vec<(usize, Vec<u8>)> {
    let texts = [
        (
            0,
            r#"{"protocol": "P", "types": [{"type": "fixed", "name": "a.F", "size": 2, /* c */
            "logicalType": "decimal", "precision": 3}, {"type": "error", "name": "R", "fields": [
            {"name": "m", "type": {"type": "map", "values": ["a.F", "R"]}, "default": {"k": "ab"}}]}]}"#,
        ),
        (
            7,
            r#"const map<string, list<i32>> M = {"a": [1, 0x2]}; typedef set<uuid> (a = "b") T;
            struct S { T t, -2: optional double d = -1e3 (x); 3: map<string, list<i32>> m = M } # c"#,
        ),
        (
            9,
            r##"{"$defs": {"n": {"type": "integer", "minimum": 1}}, "type": "object", "required": ["a"],
            "properties": {"a": {"oneOf": [{"$ref": "#/$defs/n"}, {"items": {"$ref": "#"}}]}}}
--
{"a": [{"a": 0}]}"##,
        ),
    ];
    let files = FILES.iter().map(|name| [&fixture(name).bytes, SEPARATOR].concat()).enumerate();
    files.chain(texts.map(|(index, text)| (index, text.into()))).collect()
}
