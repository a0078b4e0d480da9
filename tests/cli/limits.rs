//! Payloads and schemas that ask for too much are refused, within 1 GiB of address space.

use std::io::Write as _;

use crate::support::{Run, Scratch};

const LEVELS: usize = 500_000;
const LIST: &str = r#"{"type":"record","name":"L","fields":[{"name":"n","type":["null","L"]}]}"#;
const NULLS: &str = r#"{"type":"array","items":"null"}"#;

fn varint(n: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    prost::encoding::encode_varint(n, &mut bytes);
    bytes
}

/// macOS has no such cap, and runs without.
fn capped(schema: Option<(&str, &str)>, command: &str, payload: &[u8]) -> Run {
    let scratch = Scratch::new();
    let flag = schema.map_or(String::new(), |(name, text)| {
        scratch.write(name, text);
        format!("-s {name}")
    });
    let script = format!("ulimit -v 1048576; exec wirelens {command} {flag}");
    Run::of(&mut scratch.shell(&script), payload)
}

#[track_caller]
fn is_refused(schema: Option<(&str, &str)>, payload: &[u8], why: &str) {
    capped(schema, "decode", payload).exits(1).says(why);
    capped(schema, "annotate --report json", payload).exits(1).shows(why);
}

#[test]
fn a_length_is_not_believed() {
    is_refused(Some(("s.avsc", r#""string""#)), &varint(2 << 40), "1099511627776 bytes");
    let schema = ("s.proto", "syntax = 'proto3'; message M { string s = 1; }");
    is_refused(Some(schema), &[vec![0x0a], varint(1 << 40)].concat(), "1099511627776 bytes");
}

#[test]
fn items_that_take_no_bytes_are_counted() {
    is_refused(
        Some(("s.avsc", NULLS)),
        &[varint(2 << 50), vec![0]].concat(),
        "--limit empty-items=",
    );
}

#[test]
fn a_record_that_contains_itself_ends() {
    is_refused(
        Some(("s.avsc", &LIST.replace(r#"["null","L"]"#, r#""L""#))),
        &[1],
        "contains itself",
    );
}

#[test]
fn deep_nesting_is_refused_with_a_schema_and_without() {
    let mut length = 0;
    let mut wrap = |_| {
        let head = [vec![0x0a], varint(length)].concat();
        length += head.len() as u64;
        head
    };
    let mut heads: Vec<_> = (0..LEVELS).map(&mut wrap).collect();
    heads.reverse();
    let (protobuf, compact) = (heads.concat(), [[0x1c; LEVELS], [0; LEVELS]].concat());
    for (schema, payload) in [
        (Some(("s.avsc", LIST)), &vec![2; LEVELS]),
        (Some(("s.proto", "syntax = 'proto3'; message N { N n = 1; }")), &protobuf),
        (Some(("s.thrift", "struct N { 1: optional N n }")), &compact),
        (None, &protobuf),
        (None, &compact),
        (None, &vec![b'['; LEVELS]),
    ] {
        is_refused(schema, payload, "--limit nesting=");
    }
}

#[test]
fn a_flag_raises_a_limit() {
    let payload = [vec![2; 3000], vec![0]].concat();
    let decoded = capped(Some(("s.avsc", LIST)), "decode --limit nesting=5000", &payload).exits(0);
    assert_eq!(decoded.text().matches('{').count(), 3001);
}

#[test]
fn a_bomb_behind_a_glue_prefix_is_refused() {
    let prefix = [vec![3, 5], vec![0x44; 16]].concat();
    let mut zlib = flate2::write::ZlibEncoder::new(prefix, flate2::Compression::fast());
    zlib.write_all(&[0; 2 << 20]).unwrap();
    let run = capped(
        Some(("s.avsc", r#""string""#)),
        "decode --limit inflated-size=1M",
        &zlib.finish().unwrap(),
    );
    run.exits(1).says("--limit inflated-size=");
}

#[test]
fn an_annotation_ends_at_its_limit_and_still_covers_the_payload() {
    let report = capped(None, "annotate --limit spans=10 --report json", &[8, 1].repeat(100))
        .exits(1)
        .json();
    let spans = report["spans"].as_array().unwrap();
    assert_eq!(spans.iter().map(|span| span["length"].as_u64().unwrap()).sum::<u64>(), 200);
    assert!(
        spans.len() <= 12
            && report["fault"]["message"].as_str().unwrap().contains("--limit spans=")
    );
}

/// Each `<<a|b|c>>` becomes `b` inside 100,000 pairs of `a` and `c`.
fn nested(pattern: &str) -> String {
    let (before, rest) = pattern.split_once("<<").unwrap();
    let (inside, after) = rest.rsplit_once(">>").unwrap();
    let [open, core, close] = inside.split('|').collect::<Vec<_>>()[..] else { panic!() };
    [before, &open.repeat(100_000), core, &close.repeat(100_000), after].concat()
}

#[test]
fn a_deeply_nested_schema_is_refused_in_each_language() {
    for (name, pattern) in [
        ("s.thrift", "struct S { 1: <<list<|i32|>>> f }"),
        ("s.thrift", "struct S { 1: <<map<i32,|i32|>>> f }"),
        ("s.thrift", "const list<i32> C = <<[|1|]>> struct S {}"),
        ("s.avsc", r#"<<{"type":"array","items":|"int"|}>>"#),
        ("s.avsc", r#"<<[|"int"|]>>"#),
        ("s.avsc", r#"{"type":"int","note":<<[|1|]>>}"#),
        ("s.avdl", "protocol P { record R { <<array<|int|>>> f; } }"),
        ("s.avdl", "protocol P { record R { <<union {|int|}>> f; } }"),
        ("s.avdl", "protocol P { record R { int f = <<[|1|]>>; } }"),
        ("s.proto", "syntax = 'proto3'; <<message M {||}>>"),
        ("s.proto", "syntax = 'proto2'; message M { <<optional group G = 1 {||}>> }"),
        ("s.proto", "syntax = 'proto3'; option (o) = <<{a:|1|}>>; message M {}"),
        ("s.proto", "syntax = 'proto3'; option (o) = {a: <<<a:|1|>>>}; message M {}"),
        ("s.proto", "syntax = 'proto3'; package <<a.|a|>>; message M {}"),
        ("schema.json", r#"<<{"not":|{}|}>>"#),
        ("schema.json", r#"<<{"type":"object","properties":{"a":|{}|}}>>"#),
        ("connect.json", r#"<<{"type":"array","optional":false,"items":|{"type":"int8"}|}>>"#),
    ] {
        for command in ["decode", "annotate"] {
            let run = capped(Some((name, &nested(pattern))), command, &[0]);
            run.exits(2).says(name).says("nesting=N");
        }
    }
}

#[test]
fn a_deeply_nested_schema_in_a_connect_envelope_is_refused() {
    let pattern = r#"{"schema":<<{"type":"array","items":|{"type":"int8"}|}>>,"payload":[]}"#;
    is_refused(None, nested(pattern).as_bytes(), "nesting=N");
}

#[test]
fn a_long_chain_of_imports_is_refused_in_each_language() {
    for (extension, text) in [
        ("thrift", r#"include "fNEXT.thrift" struct S {}"#),
        ("proto", "syntax = 'proto3'; import 'fNEXT.proto'; message MNEXT {}"),
        ("avdl", r#"protocol P { import idl "fNEXT.avdl"; record RNEXT {} }"#),
        ("json", r#"{"$ref": "fNEXT.json"}"#),
    ] {
        let scratch = Scratch::new();
        for file in 0..200 {
            let text = text.replace("NEXT", &(file + 1).to_string());
            scratch.write(&format!("f{file}.{extension}"), text);
        }
        let script = format!("ulimit -v 1048576; exec wirelens decode -s f0.{extension}");
        Run::of(&mut scratch.shell(&script), &[0]).exits(2).says("--limit import-depth=");
    }
}
