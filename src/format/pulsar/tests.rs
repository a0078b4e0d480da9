//! Schema files in each of their shapes, and bytes laid out as the Java client's sources say.

use std::path::Path;

use serde_json::{Value, json};

use super::{Definition, Primitive, key_value, parse, recognises};
use crate::format::{Bundle, Plan, Schema, Source, Style, avro, json, protobuf};
use crate::wire::{Cursor, Fault, JsonSink, Sink, Trace};

fn fixture(name: &str) -> Definition {
    let source = Source::read(Path::new(&format!("fixtures/pulsar/schemas/{name}.json"))).unwrap();
    assert!(recognises(&json::parse(&source.bytes).unwrap()));
    parse(&source).unwrap()
}

fn assert_is_user(source: &Source) {
    let schema = avro::Schema::compile(source, &Bundle::default()).unwrap();
    assert_eq!(schema.type_name(schema.default_type().unwrap()), "shop.User");
}

fn decode(
    bytes: &[u8],
    read: impl FnOnce(&mut Cursor, &mut JsonSink) -> Result<(), Fault>,
) -> Value {
    let (mut cursor, mut out) = (Cursor::new(bytes), Vec::new());
    read(&mut cursor, &mut JsonSink::new(&mut out)).and_then(|()| cursor.finish()).unwrap();
    json::parse(&out).unwrap()
}

#[test]
fn each_shape_of_file_gives_its_definition() {
    let (Definition::Avro(printed, 0), Definition::Json(uploaded)) =
        (fixture("avro"), fixture("json"))
    else {
        panic!()
    };
    assert_is_user(&printed);
    assert_is_user(&uploaded);
    assert_eq!(printed.text().unwrap().lines().nth(6).unwrap().trim(), r#""name": "User","#);
    assert_eq!(fixture("int64"), Definition::Primitive(Primitive::Int64));

    let Definition::Protobuf { descriptors, root } = fixture("protobuf-native") else { panic!() };
    let schema = protobuf::Schema::compile(&descriptors, &Bundle::default()).unwrap();
    assert_eq!(schema.type_name(schema.types()[0]), root);

    for (name, is_inline) in [("key-value-inline", true), ("key-value-separated", false)] {
        let Definition::KeyValue { key, value, inline } = fixture(name) else { panic!() };
        assert_eq!((*key, inline), (Definition::Primitive(Primitive::String), is_inline));
        let Definition::Avro(user, 0) = *value else { panic!() };
        assert_is_user(&user);
    }
}

#[test]
fn other_schemas_are_not_taken_for_pulsars() {
    for file in
        [json!({"type": "string"}), json!(["null", {"type": "int"}]), json!("INT8"), json!([])]
    {
        assert!(!recognises(&file), "{file}");
    }
}

#[test]
fn what_cannot_be_read_is_refused_with_the_reason() {
    for (file, reason) in [
        (json!({"type": "PROTOBUF", "data": "{}"}), "use the .proto file"),
        (json!({"type": "AVRO", "data": ""}), "expected the schema's definition"),
        (json!({"type": "PROTOBUF_NATIVE", "data": "{}"}), "expected fileDescriptorSet"),
        (json!({"type": "KEY_VALUE", "data": r#"{"key":{},"value":""}"#}), "key.schema.type"),
        (json!({"type": "STRING", "properties": {"__charset": "UTF-16"}}), "not UTF-16"),
        (json!({"getSchemaResponses": [{"type": "INT8"}, {"type": "INT8"}]}), "2 versions"),
    ] {
        let refusal = parse(&Source::new("a.json", file.to_string())).unwrap_err();
        assert!(recognises(&file) && refusal.message.contains(reason), "{refusal}");
    }
}

/// The counts are from Python's `datetime` and `struct`.
#[test]
fn primitives_convert_both_ways() {
    for (name, hex, value) in [
        ("BYTES", "ff", json!("/w==")),
        ("STRING", "6869", json!("hi")),
        ("BOOLEAN", "01", json!(true)),
        ("INT8", "ff", json!(-1)),
        ("INT16", "012c", json!(300)),
        ("INT32", "0000012c", json!(300)),
        ("INT64", "8000000000000000", json!(i64::MIN)),
        ("FLOAT", "3dcccccd", json!(0.1)),
        ("DOUBLE", "3fe0000000000000", json!(0.5)),
        ("DATE", "0000018bcfe56800", json!("2023-11-14T22:13:20.000Z")),
        ("TIMESTAMP", "0000018bcfe56800", json!("2023-11-14T22:13:20.000Z")),
        ("TIME", "00000000000003e9", json!("00:00:01.001")),
        ("INSTANT", "ffffffffffffffff00000001", json!("1969-12-31T23:59:59.000000001Z")),
        ("INSTANT", "000001000000000000000001", json!(1_099_511_627_776_000_000_001_i128)),
        ("LOCAL_DATE", "0000000000004d0c", json!("2024-01-02")),
        ("LOCAL_TIME", "0000000000000001", json!("00:00:00.000000001")),
        (
            "LOCAL_DATE_TIME",
            "00000000002cc0a00000000000000001",
            json!("9999-12-31T00:00:00.000000001"),
        ),
    ] {
        let (primitive, bytes) = (Primitive::by_name(name).unwrap(), hex::decode(hex).unwrap());
        assert_eq!(primitive.name(), name);
        assert_eq!(decode(&bytes, |cursor, sink| primitive.read(cursor, sink)), value);
        let mut out = Vec::new();
        primitive.write(&value, &mut out).unwrap();
        assert_eq!(out, bytes, "{name}");
    }
}

fn read_pair<S: Sink>(cursor: &mut Cursor, sink: &mut S) -> Result<(), Fault> {
    let side = |kind: Primitive| move |cursor: &mut Cursor, sink: &mut S| kind.read(cursor, sink);
    key_value::read(cursor, sink, side(Primitive::String), side(Primitive::Int8))
}

#[test]
fn inline_pairs_convert_both_ways() {
    for (hex, pair) in [
        ("000000016b0000000107", json!({"key": "k", "value": 7})),
        ("00000000ffffffff", json!({"key": "", "value": null})),
    ] {
        let (bytes, mut out) = (hex::decode(hex).unwrap(), Vec::new());
        assert_eq!(decode(&bytes, |cursor, sink| read_pair(cursor, sink)), pair);
        let side = |kind: Primitive| move |value: &Value, out: &mut Vec<u8>| kind.write(value, out);
        key_value::write(&pair, &mut out, side(Primitive::String), side(Primitive::Int8)).unwrap();
        assert_eq!(out, bytes);
    }
}

#[test]
fn a_side_must_be_whole_and_fill_its_length() {
    let bytes = hex::decode("000000016b000000020707").unwrap();
    for end in 0..=bytes.len() {
        let trace =
            Trace::of(&bytes[..end], |sink| read_pair(&mut Cursor::new(&bytes[..end]), sink));
        let path = trace.path(trace.fault.as_ref().unwrap().entry);
        assert!(trace.tiles());
        assert_eq!(path, if end < 5 { "key" } else { "value" });
    }
}

fn read_by(kind: &str, properties: Value, payload: &[u8]) -> Result<Value, Fault> {
    let fields = json!([
        {"name": "id", "type": "int"},
        {"name": "tags", "type": ["null", {"type": "array", "items": "string"}]},
    ]);
    let definition = json!({"type": "record", "name": "Row", "fields": fields}).to_string();
    let file = json!({"type": kind, "schema": definition, "properties": properties});
    let source = Source::new("row.json", file.to_string());
    let (schema, mut out) = (Schema::compile(&source, &Bundle::default()).unwrap(), Vec::new());
    let plan = Plan::of(&schema).unwrap();
    plan.read(Style::Plain, &mut Cursor::new(payload), &mut JsonSink::new(&mut out))?;
    Ok(serde_json::from_slice(&out).unwrap())
}

#[test]
fn readers_skip_as_many_bytes_as_the_read_offset_says() {
    let row = read_by("AVRO", json!({"__AVRO_READ_OFFSET__": "5"}), &[0, 0, 0, 0, 1, 14, 0]);
    assert_eq!(row, Ok(json!({"id": 7, "tags": null})));
}

#[test]
fn json_must_keep_to_its_avro_schema() {
    for (value, offset) in [
        (json!({"id": 1}), None),
        (json!({"id": 1, "tags": ["a", null], "more": true}), None),
        (json!({"renamed": 1}), None),
        (json!({"id": "one"}), Some(6)),
        (json!({"id": 1_i64 << 31}), Some(6)),
        (json!({"id": 1, "tags": [2]}), Some(16)),
        (json!({"tags": []}), Some(0)),
    ] {
        let read = read_by("JSON", json!({}), value.to_string().as_bytes());
        assert_eq!(read.err().map(|fault| fault.offset()), offset, "{value}");
    }
}
