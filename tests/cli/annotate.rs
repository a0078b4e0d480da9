//! `annotate`: the view, the JSON report, and faults.

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use crate::person;
use crate::support::{Run, Scratch, fixture};

fn annotate(args: &[&str]) -> Run {
    Scratch::new().run(&[&["annotate"], args].concat())
}

/// Where the spans end, if each starts where the one before it ends.
fn covered(report: &Value) -> Option<u64> {
    let mut spans = report["spans"].as_array()?.iter();
    spans.try_fold(0, |end, span| {
        (span["offset"] == end).then(|| end + span["length"].as_u64().unwrap())
    })
}

#[test]
fn finds_a_number_spelt_in_ascii() {
    for (schema, payload, offset, path) in [
        ("person.avsc", "0c5269636172646f023134040e4d617276656c00", 7, "favoriteNumber"),
        ("person.proto", "0a075269636172646f1031341a064d617276656c", 11, ""),
        (
            "person.thrift",
            "0b0001000000075269636172646f0a000231340f00030b00000001000000064d617276656c00",
            26,
            "",
        ),
    ] {
        let report = annotate(&["-s", &fixture(schema), "--hex", payload, "--report", "json"])
            .exits(1)
            .json();
        assert_eq!(
            (&report["fault"]["offset"], &report["fault"]["path"]),
            (&json!(offset), &json!(path))
        );
        assert_eq!(covered(&report), Some(payload.len() as u64 / 2));
        assert_eq!(report["spans"].as_array().unwrap().last().unwrap()["role"], "unread");
    }
}

#[test]
fn spans_tile_a_prefixed_payload_cut_at_every_offset() {
    for (schema, format, body) in person::encodings() {
        let payload = format!("0000000007{}{body}", if format == "protobuf" { "00" } else { "" });
        let cuts: Vec<_> = (2..=payload.len()).step_by(2).map(|end| &payload[..end]).collect();
        let args = ["-s", &schema, "-f", format, "--read", "hex"];
        let run = |command: &[&str]| {
            Scratch::new().pipe(&[command, &args].concat(), cuts.join("\n")).exits(1)
        };
        let reports = run(&["annotate", "--report", "json"]).json_lines();
        let ends: Vec<_> = reports.iter().map(|report| covered(report).unwrap()).collect();
        assert_eq!(ends, (1..=cuts.len() as u64).collect::<Vec<_>>(), "{format}");
        let sound = (1..)
            .zip(&reports)
            .filter(|(_, report)| report["fault"].is_null())
            .map(|(n, _)| json!(n));
        let decoded = run(&["decode", "--meta"]).json_lines();
        assert!(sound.eq(decoded.iter().map(|line| line["record"].clone())), "{format}");
    }
}

#[test]
fn recognises_protobuf_and_thrift_without_a_schema() {
    for (_, format, payload) in &person::encodings()[1..] {
        let report = annotate(&["--hex", payload, "--report", "json"]).exits(0).json();
        assert_eq!((&report["format"], &report["guessed"]), (&json!(format), &json!(true)));
        annotate(&["--hex", payload]).shows("values are guesses").shows("\"Ricardo\"");
    }
}

/// A map in field 7, and one in field 5, start with the bytes of `{` and `[`.
#[test]
fn compact_thrift_that_opens_like_json_is_thrift() {
    for payload in ["7b0155020400", "5b0155020400"] {
        assert_eq!(
            annotate(&["--hex", payload, "--report", "json"]).exits(0).json()["format"],
            "thrift-compact"
        );
    }
}

#[test]
fn bare_avro_asks_for_a_schema() {
    annotate(&["--hex", person::AVRO]).exits(1).shows("a schema is needed");
    annotate(&["--hex", person::AVRO, "-f", "avro"]).exits(2).says("a schema is needed");
}

#[test]
fn bits_split_a_tag_into_field_and_wire_type() {
    annotate(&["--hex", "089601", "--bits"]).exits(0).shows("08  00001 000").shows("96  1 0010110");
}

#[test]
fn long_wide_and_hostile_text_fits_80_columns_and_steers_nothing() {
    let (scratch, schema) = (Scratch::new(), fixture("person.proto"));
    let name = format!("\u{1b}[2J\u{9b}\u{202e}{}end", "漢字".repeat(100));
    let payload =
        scratch.pipe(&["encode", "-s", &schema], json!({"userName": name}).to_string()).stdout;
    let view = |flags: &[&str]| {
        scratch.pipe(&[&["annotate", "-s", &schema], flags].concat(), &payload).exits(0)
    };
    let (folded, full) = (view(&[]).shows("more (--full)"), view(&["--full"]));
    assert_eq!(full.text().matches('漢').count(), 100);
    assert!(folded.text().lines().count() < 12);
    for line in folded.text().lines().chain(full.text().lines()) {
        assert!(line.width() <= 80 && !line.ends_with(' '), "{line:?}");
        assert!(!line.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{line:?}");
    }
}

#[test]
fn colour_is_for_terminals_or_on_request() {
    let has_colour =
        |flags: &[&str]| annotate(&[&["--hex", "0801"], flags].concat()).text().contains('\u{1b}');
    assert!(
        !has_colour(&[])
            && !has_colour(&["--color", "never"])
            && has_colour(&["--color", "always"])
    );
}

#[test]
fn marks_what_is_odd_but_legal() {
    // An overlong 14, then the same field again, then field 9.
    let args =
        ["-s", &fixture("person.proto"), "--hex", "0a0141108e00100f4801", "--report", "json"];
    let report = annotate(&args).exits(0).json();
    let marks =
        report["spans"].as_array().unwrap().iter().filter_map(|span| span["marks"].as_array());
    let kinds: Vec<_> = marks.flatten().map(|mark| mark["kind"].as_str().unwrap()).collect();
    for kind in ["overlong", "overridden", "unknown"] {
        assert!(kinds.contains(&kind), "{kinds:?}");
    }
}

#[test]
fn picks_one_record_of_a_dump() {
    let run =
        |n| Scratch::new().pipe(&["annotate", "--read", "hex", "--record", n], "0801\n-\n0803\n");
    assert!(!run("3").exits(0).shows("08 03").text().contains("08 01"));
    run("2").exits(0).shows("Tombstone");
    run("4").exits(2).says("the input has 3 records");
}

#[test]
fn a_container_is_covered_with_its_header_and_blocks() {
    let scratch = Scratch::new();
    let encode =
        ["encode", "-s", &fixture("person.avsc"), "--write", "container", "--codec", "deflate"];
    let file = scratch.pipe(&encode, person::JSON).exits(0).stdout;
    let report = scratch.pipe(&["annotate", "--report", "json"], &file).exits(0).json();
    assert_eq!(covered(&report), Some(file.len() as u64));
    let inflated = report["spans"].as_array().unwrap().iter().find_map(|span| span.get("inflated"));
    assert_eq!(covered(inflated.unwrap()), Some(person::AVRO.len() as u64 / 2));
}

#[test]
fn json_is_held_against_its_schema() {
    let scratch = Scratch::new();
    scratch.write("s.json", r#"{"type":"object","properties":{"n":{"type":"integer"}}}"#);
    let run = |payload| scratch.pipe(&["annotate", "-s", "s.json", "--report", "json"], payload);
    run(r#"{"n": 1}"#).exits(0);
    let fault = &run(r#"{"n": "1"}"#).exits(1).json()["fault"];
    assert_eq!((&fault["offset"], &fault["path"]), (&json!(6), &json!("n")));
}

#[test]
fn schema_mistakes_name_the_place_or_the_choices() {
    let scratch = Scratch::new();
    scratch.write("bad.proto", "syntax = \"proto3\";\nmessage A {\n  strng a = 1;\n}\n");
    scratch.write("two.proto", "syntax = \"proto3\"; package p; message A {} message B {}");
    let run = |args: &[&str]| {
        scratch.run(&[&["annotate", "--hex", "0801", "-s"], args].concat()).exits(2)
    };
    run(&["bad.proto"]).says("bad.proto:3").says("strng a = 1;");
    run(&["two.proto", "-t", "C"]).says("p.A, p.B");
    run(&["two.proto"]).says("--type");
    run(&["missing.avsc"]).says("missing.avsc");
}
