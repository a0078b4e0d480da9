//! Recursive and widely shared types. Each type here holds the next twice, and the last holds the
//! first again, so work that followed every path would never end.

use serde_json::{Map, Value, json};

use super::{brief, pair, proto3};

const LEVELS: usize = 80;

/// The only finding must be the change to the last type.
#[track_caller]
fn finds_once(extension: &str, schema: impl Fn(&str) -> String, leaves: [&str; 2], finding: &str) {
    let scratch = pair(extension, schema(leaves[0]), schema(leaves[1]));
    let report = scratch.diff(&format!("old.{extension} new.{extension} --rules data,registry"));
    assert_eq!(brief(&report), [finding]);
    assert_eq!(scratch.reproduces(&report), 1);
}

fn levels(level: impl Fn(usize, usize) -> String) -> String {
    (0..LEVELS).rev().map(|n| level(n, n + 1)).collect()
}

#[test]
fn protobuf() {
    let shared = levels(|n, next| format!("message T{n} {{ T{next} a = 1; T{next} b = 2; }}\n"));
    let schema =
        |leaf: &str| proto3(&format!("{shared} message T80 {{ {leaf} n = 1; T0 a = 2; }}"));
    finds_once("proto", schema, ["int64", "int32"], "integer-range T80.n");
}

#[test]
fn thrift() {
    let shared = levels(|n, next| format!("struct T{n} {{ 1: T{next} a, 2: L{next} b }}\n"));
    let typedefs = levels(|n, next| format!("typedef map<L{next}, L{next}> L{n}\n"));
    let schema = |leaf: &str| {
        format!("struct T80 {{ 1: {leaf} n, 2: T0 a }} typedef T80 L80\n{typedefs}{shared}")
    };
    finds_once("thrift", schema, ["i64", "i32"], "type-mismatch T80.n");
}

#[test]
fn avro() {
    let shared = levels(|n, next| format!("record T{n} {{ T{next}? a; T{next}? b; }}\n"));
    let schema = |leaf: &str| format!("schema T0;\n{shared} record T80 {{ {leaf} n; T0? a; }}");
    finds_once("avdl", schema, ["long", "int"], "type-mismatch T80.n");
}

#[test]
fn json_schema() {
    let to = |n: usize| json!({"$ref": format!("#/definitions/T{n}")});
    let object = |a: Value, b: Value| json!({"type": "object", "properties": {"a": a, "b": b}});
    let schema = |leaf: &str| {
        let shared = (0..LEVELS).map(|n| (format!("T{n}"), object(to(n + 1), to(n + 1))));
        let last = ("T80".to_owned(), object(json!({"type": leaf}), to(0)));
        let definitions: Map<_, _> = shared.chain([last]).collect();
        json!({"$ref": "#/definitions/T0", "definitions": definitions}).to_string()
    };
    let finding = "type-mismatch #/definitions/T80/properties/a/type";
    finds_once("json", schema, ["number", "integer"], finding);
}
