//! Reading with another schema, by the specification and where it is silent by Java's decoder.

use std::sync::Arc;

use serde_json::{Value, json};

use super::support::{compile, encode, fault_of, record, root};
use crate::format::Style::Plain;
use crate::format::avro::Resolution;
use crate::wire::{Cursor, JsonSink, Trace};

/// What the reader makes of `written`: its JSON, or `offset path: message`.
fn resolve(writer: &Value, reader: &Value, written: Value) -> String {
    let (writer, reader) = (Arc::new(compile(writer)), Arc::new(compile(reader)));
    let bytes = hex::decode(encode(&writer, Plain, &written.to_string()).unwrap()).unwrap();
    let resolution = Resolution::new(writer.clone(), root(&writer), reader.clone(), root(&reader));
    let trace = Trace::of(&bytes, |sink| resolution.read(Plain, &mut Cursor::new(&bytes), sink));
    let (mut cursor, mut out) = (Cursor::new(&bytes), Vec::new());
    let read = resolution.read(Plain, &mut cursor, &mut JsonSink::new(&mut out));
    assert!(trace.tiles());
    assert_eq!(read.is_err(), trace.fault.is_some());
    assert!(read.is_err() || cursor.is_at_end());
    read.map_or_else(|_| fault_of(&trace), |()| String::from_utf8(out).unwrap())
}

fn field(name: &str, ty: impl Into<Value>) -> Value {
    json!({"name": name, "type": ty.into()})
}

fn symbols(name: &str, symbols: &[&str]) -> Value {
    json!({"type": "enum", "name": name, "symbols": symbols})
}

#[test]
fn fields_come_in_the_readers_order_with_its_names_and_defaults() {
    let written = ["a", "b", "c", "d", "e"].map(|name| field(name, "string"));
    let wanted = json!([
        field("d", "string"),
        {"name": "day", "type": [{"type": "int", "logicalType": "date"}, "null"], "default": 1},
        {"name": "first", "aliases": ["a"], "type": "bytes"},
        field("c", json!(["null", "string"])),
    ]);
    let value = json!({"a": "a", "b": "b", "c": "c", "d": "d", "e": "e"});
    let read = resolve(&record("R", json!(written)), &record("Renamed", wanted), value);
    assert_eq!(read, r#"{"d":"d","day":"1970-01-02","first":"YQ==","c":"c"}"#);
}

#[test]
fn numbers_widen_and_take_the_readers_meaning() {
    let millis = json!({"type": "long", "logicalType": "timestamp-millis"});
    assert_eq!(resolve(&json!("int"), &millis, json!(1)), r#""1970-01-01T00:00:00.001Z""#);
    assert_eq!(resolve(&json!("long"), &json!("float"), json!(16_777_217)), "16777216.0");
    assert_eq!(resolve(&json!("float"), &json!("double"), json!(0.1)), "0.10000000149011612");
    assert_eq!(resolve(&json!("int"), &json!(["double", "int"]), json!(1)), r#"{"int":1}"#);
    let narrowed = resolve(&json!("long"), &json!("int"), json!(1));
    assert_eq!(narrowed, "0 : written as long, but the reader expects int");
}

#[test]
fn only_the_values_that_cannot_be_read_fail() {
    let list = |item| record("R", json!([field("xs", json!({"type": "array", "items": item}))]));
    let writer = list(json!(["null", symbols("E", &["A", "B"])]));
    let mut fewer = symbols("E", &["C", "A"]);
    let read = |reader: &Value, xs| resolve(&writer, &list(reader.clone()), json!({"xs": xs}));
    assert_eq!(read(&fewer, json!(["A"])), r#"{"xs":["A"]}"#);
    assert_eq!(
        read(&fewer, json!(["A", "B"])),
        "4 xs[1]: the reader's E has no symbol B, and no default"
    );
    assert_eq!(
        read(&fewer, json!([null])),
        "2 xs[0]: written as null, but the reader expects enum E"
    );
    fewer["default"] = "C".into();
    assert_eq!(read(&fewer, json!(["B"])), r#"{"xs":["C"]}"#);
}

#[test]
fn a_field_without_a_source_is_named_even_inside_a_union() {
    let writer = record("R", json!([field("a", "int"), field("b", "int")]));
    let read =
        |fields| resolve(&writer, &json!(["null", record("x.R", fields)]), json!({"a": 1, "b": 2}));
    assert!(read(json!([field("c", json!(["null", "int"]))])).starts_with("0 c: not written"));
    let alias = |name| json!({"name": name, "aliases": ["a"], "type": "int"});
    assert!(read(json!([field("a", "int"), alias("c")])).starts_with("0 a: not written"));
    assert!(read(json!([alias("b")])).starts_with("0 b: the writer has both a and b"));
}

#[test]
fn an_enum_in_a_union_may_change_its_namespace_only_if_nothing_else_changes() {
    let writer = json!(["null", symbols("old.E", &["A"])]);
    let read = |reader| resolve(&writer, &reader, json!("A"));
    assert_eq!(read(json!(["null", symbols("new.E", &["A"])])), r#""A""#);
    let mut grown = symbols("new.E", &["A", "B"]);
    assert_eq!(
        read(json!(["null", grown])),
        "1 : written as enum old.E, but the reader's union is [null, new.E]"
    );
    grown["aliases"] = json!(["old.E"]);
    assert_eq!(read(json!(["null", grown])), r#""A""#);
}
