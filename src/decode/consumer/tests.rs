//! The expected values are from Protobuf's language guide, and from Avro's and Thrift's Java readers.

use super::loss::{Harm, Loss, between};
use crate::format::{Bundle, Plan, ReaderSchema, Schema, Source, Style};
use crate::wire::Cursor;

fn losses(file: &str, [writer, reader]: [String; 2], value: &str) -> Vec<Loss> {
    let compile = |text: String| {
        let schema = Schema::compile(&Source::new(file, text), &Bundle::default()).unwrap();
        schema.clone().with_type("M").unwrap_or(schema)
    };
    let (writer, reader) = (compile(writer), ReaderSchema::new(compile(reader), true));
    let (plan, mut payload) = (Plan::of(&writer).unwrap(), Vec::new());
    plan.write(Style::Plain, &serde_json::from_str(value).unwrap(), &mut payload).unwrap();
    reader
        .with_plan(Some(&writer), plan, |read| between(plan, read.unwrap(), &Cursor::new(&payload)))
}

/// Each case is the writer's fields, the reader's, a value, and the start of each loss.
fn check(file: &str, schema: impl Fn(&str) -> String, cases: &[(&str, &str, &str, &[&str])]) {
    for &(writer, reader, value, expected) in cases {
        let spell = |loss: &Loss| format!("{:?} {}: {}", loss.harm, loss.path, loss.message);
        let found: Vec<_> =
            losses(file, [writer, reader].map(&schema), value).iter().map(spell).collect();
        let agree = found.len() == expected.len()
            && found.iter().zip(expected).all(|(found, start)| found.starts_with(start));
        assert!(agree, "{writer} read as {reader}: {found:#?}");
    }
}

fn proto(fields: &str) -> String {
    format!("syntax = 'proto3'; package p; message M {{ {fields} }}")
}

#[test]
fn protobuf_readers_cut_skip_and_misplace_values() {
    let kinds = "enum E { A = 0; B = 1; C = 2; } E a = 1;";
    check(
        "a.proto",
        proto,
        &[
            ("int64 a = 1;", "int32 a = 1;", r#"{"a":-7}"#, &[]),
            (
                "int64 a = 1;",
                "int32 a = 1;",
                r#"{"a":4294967296}"#,
                &["Altered a: written as 4294967296, and read as 0"],
            ),
            (
                "int32 a = 1;",
                "uint32 a = 1;",
                r#"{"a":-1}"#,
                &["Altered a: written as -1, and read as 4294967295"],
            ),
            (
                "sint32 a = 1;",
                "int32 a = 1;",
                r#"{"a":3}"#,
                &["Altered a: written as 3, and read as 6"],
            ),
            ("int32 a = 1;", "bool b = 1;", r#"{"a":1}"#, &[]),
            (
                "int32 a = 1;",
                "bool a = 1;",
                r#"{"a":2}"#,
                &["Altered a: written as 2, and read as true"],
            ),
            ("float a = 1;", "fixed32 a = 1;", r#"{"a":1}"#, &["Altered a"]),
            ("string a = 1;", "bytes a = 1;", r#"{"a":"é"}"#, &[]),
            ("bytes a = 1;", "string a = 1;", r#"{"a":"/w=="}"#, &["Refused a: expected UTF-8"]),
            (
                "string a = 1; int64 b = 2;",
                "int32 a = 1; int32 b = 2;",
                r#"{"a":"x","b":2147483648}"#,
                &["Dropped a", "Altered b"],
            ),
            ("int32 a = 1; int32 b = 2;", "int32 b = 2;", r#"{"a":1,"b":2}"#, &["Ignored a"]),
            ("int32 a = 1;", "int32 a = 2;", r#"{"a":1}"#, &["Dropped a"]),
            (
                "int32 a = 1; int32 b = 2;",
                "int32 b = 1;",
                r#"{"a":1}"#,
                &["Altered a: written as 1, and read as b"],
            ),
            ("repeated string a = 1;", "string a = 1;", r#"{"a":["x"]}"#, &[]),
            (
                "repeated string a = 1;",
                "string a = 1;",
                r#"{"a":["x","y","z"]}"#,
                &["Dropped a[0]"],
            ),
            ("repeated int32 a = 1;", "int32 a = 1;", r#"{"a":[1]}"#, &["Dropped a: skipped"]),
            ("message N {} N a = 1;", "int32 b = 1;", r#"{"a":{}}"#, &["Dropped a: skipped"]),
            (
                "int32 a = 1; int32 b = 2;",
                "oneof o { int32 a = 1; int32 b = 2; }",
                r#"{"a":1,"b":2}"#,
                &["Dropped a"],
            ),
            (
                "map<int64, string> a = 1;",
                "map<int32, string> a = 1;",
                r#"{"a":{"4294967297":""}}"#,
                &["Altered a[4294967297]"],
            ),
            (
                "message N { int32 x = 1; } N a = 1;",
                "bytes a = 1;",
                r#"{"a":{"x":1}}"#,
                &["Altered a.x"],
            ),
            (
                kinds,
                "enum E { A = 0; B = 1; } E a = 1;",
                r#"{"a":"C"}"#,
                &[r#"Altered a: written as "C", and read as 2"#],
            ),
            (
                kinds,
                "enum E { A = 0; C = 1; B = 2; } E a = 1;",
                r#"{"a":"C"}"#,
                &[r#"Altered a: written as "C", and read as B"#],
            ),
            (kinds, "enum E { A = 0; B = 1; D = 2; } E a = 1;", r#"{"a":"C"}"#, &[]),
            (kinds, "int32 a = 1;", r#"{"a":"C"}"#, &[]),
        ],
    );
}

#[test]
fn thrift_readers_skip_another_type_unless_it_is_required() {
    let schema = |fields: &str| match fields.split_once('|') {
        Some((values, fields)) => format!("enum E {{ {values} }} struct M {{ {fields} }}"),
        None => format!("struct M {{ {fields} }}"),
    };
    check(
        "a.thrift",
        schema,
        &[
            ("1: i64 a, 2: bool b", "1: i32 a, 2: bool c", r#"{"a":1,"b":true}"#, &["Dropped a"]),
            ("1: i64 a", "1: required i32 a", r#"{"a":1}"#, &["Dropped a", "Refused a"]),
            ("1: list<string> a", "2: list<string> a", r#"{"a":["x"]}"#, &["Dropped a[0]"]),
            ("1: list<string> a", "2: i32 b", r#"{"a":[""]}"#, &["Ignored a[0]"]),
            ("1: string a", "1: binary a", r#"{"a":"x"}"#, &[]),
            ("A, B | 1: E a", "A | 1: E a", r#"{"a":"B"}"#, &["Altered a"]),
            (
                "A, B | 1: map<E, i8> a",
                "B, A | 1: map<E, i8> a",
                r#"{"a":{"B":1}}"#,
                &["Altered a[\"B\"]"],
            ),
            ("A, B | 1: E a", "1: i32 a", r#"{"a":"B"}"#, &[]),
        ],
    );
}

#[test]
fn avro_readers_round_and_reinterpret() {
    let schema = |ty: &str| {
        format!(r#"{{"type":"record","name":"M","fields":[{{"name":"a","type":{ty}}}]}}"#)
    };
    let decimal = |scale| {
        format!(r#"{{"type":"bytes","logicalType":"decimal","precision":9,"scale":{scale}}}"#)
    };
    let instant = |unit| format!(r#"{{"type":"long","logicalType":"timestamp-{unit}"}}"#);
    let elapsed =
        |unit| format!(r#"{{"type":"long","connect.name":"io.debezium.time.{unit}Duration"}}"#);
    let symbols = |rest| format!(r#"{{"type":"enum","name":"E","symbols":{rest}}}"#);
    let (long, when) = (r#""long""#, r#"{"a":"2024-01-02T03:04:05Z"}"#);
    check(
        "a.avsc",
        schema,
        &[
            (long, r#""double""#, r#"{"a":9007199254740992}"#, &[]),
            (long, r#""double""#, r#"{"a":9007199254740993}"#, &["Altered a"]),
            (long, r#""double""#, r#"{"a":9223372036854775807}"#, &["Altered a"]),
            (r#""int""#, r#"["null","float"]"#, r#"{"a":16777217}"#, &["Altered a"]),
            (r#""float""#, r#""double""#, r#"{"a":0.1}"#, &[]),
            (r#"["null","long"]"#, long, r#"{"a":null}"#, &["Refused a"]),
            (
                &decimal(2),
                &decimal(3),
                r#"{"a":"1.25"}"#,
                &[r#"Altered a: written as "1.25", and read as "0.125""#],
            ),
            (&decimal(2), &decimal(3), r#"{"a":"0"}"#, &[]),
            (&instant("millis"), &instant("micros"), when, &["Altered a"]),
            (&instant("millis"), long, when, &[]),
            (&elapsed("Micro"), &elapsed("Nano"), r#"{"a":5}"#, &["Altered a"]),
            (&symbols(r#"["A","B"]"#), &symbols(r#"["B","A"]"#), r#"{"a":"B"}"#, &[]),
            (
                &symbols(r#"["A","B"]"#),
                &symbols(r#"["A","C"],"default":"C""#),
                r#"{"a":"B"}"#,
                &["Altered a"],
            ),
            (&symbols(r#"["A","B"]"#), &symbols(r#"["A"]"#), r#"{"a":"B"}"#, &["Refused a"]),
            (r#""long"},{"name":"b","type":"string""#, long, r#"{"a":1,"b":""}"#, &["Ignored b"]),
        ],
    );
}

#[test]
fn json_schema_only_refuses() {
    let schema =
        |ty: &str| format!(r#"{{"type":"object","properties":{{"a":{{"type":"{ty}"}}}}}}"#);
    check(
        "a.json",
        schema,
        &[
            ("number", "integer", r#"{"a":1}"#, &[]),
            ("number", "integer", r#"{"a":1.5}"#, &["Refused a"]),
        ],
    );
}

#[test]
fn a_loss_names_the_members_that_lead_to_it() {
    let schema = |ty| proto(&format!("message N {{ {ty} x = 1; }} map<string, N> a = 1;"));
    let found =
        losses("a.proto", ["int64", "int32"].map(schema), r#"{"a":{"k":{"x":4294967296}}}"#);
    assert_eq!((found[0].harm, &*found[0].path), (Harm::Altered, r#"a["k"].x"#));
    let members = [("p.M", "a"), ("p.M.N", "x")].map(|(ty, name)| (ty.into(), name.into()));
    assert_eq!([&found[0].written, &found[0].read], [&members; 2]);
}
