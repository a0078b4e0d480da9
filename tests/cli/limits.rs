//! Payloads that ask for too much are refused, within 1 GiB of address space.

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
