//! `scan`: the census.

use serde_json::{Value, json};

use crate::person::AVRO;
use crate::support::{Scratch, fixture};

/// The named members of each item of a list in the report.
fn rows(report: &Value, list: &str, members: &[&str]) -> Value {
    let row = |item: &Value| {
        members.iter().map(|&member| item.pointer(member).cloned()).collect::<Value>()
    };
    report[list].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn counts_by_schema_and_groups_bad_records_by_cause() {
    let dump = format!(
        "0000000001{AVRO}\n-\n0000000002{AVRO}\n0000000001{AVRO}0a\n0000000001{AVRO}0a\nzz\n"
    );
    let run = |report| {
        Scratch::new().pipe(
            &["scan", "-s", &fixture("person.avsc"), "--read", "hex", "--report", report],
            &dump,
        )
    };
    let report = run("json").exits(1).json();
    assert_eq!((&report["records"], &report["tombstones"]), (&json!(5), &json!(1)));
    let schemas = rows(&report, "schemas", &["/id", "/count", "/first/record", "/last/record"]);
    assert_eq!(schemas, json!([[1, 3, 1, 5], [2, 1, 3, 3]]));
    let bad = rows(&report, "bad", &["/cause", "/count", "/first/record"]);
    assert_eq!(bad, json!([["damaged-input", 1, 6], ["trailing-newline", 2, 4]]));
    run("text").shows("trailing-newline: 2 records, first #4, last #5");
}

#[test]
fn without_a_schema_avro_is_counted_and_said_to_be_unchecked() {
    let run = Scratch::new().pipe(&["scan", "--read", "hex"], format!("0000000001{AVRO}\n"));
    run.exits(0).shows("confluent  1").shows("not checked");
}

#[test]
fn counts_by_version_and_fails_on_an_unexpected_one() {
    let lines = "{\"v\":\"1.0\"}\n{\"v\":\"2.0\"}\n{}\n{\"v\":\"1.0\"}\n";
    let run = |flags: &[&str]| {
        Scratch::new().pipe(
            &[&["scan", "--read", "json", "--version-from", "/v", "--report", "json"], flags]
                .concat(),
            lines,
        )
    };
    let versions =
        rows(&run(&[]).exits(0).json(), "versions", &["/version", "/count", "/last/record"]);
    assert_eq!(versions, json!([[null, 1, 3], ["1.0", 2, 4], ["2.0", 1, 2]]));
    run(&["--expect-version", "1.0,2.0"]).exits(1);
}

#[test]
fn finds_a_version_in_a_header() {
    let line =
        json!({"headers": [{"key": "version", "value": "MS4w"}], "value": "/w=="}).to_string();
    let args = [
        "scan",
        "--read",
        "records",
        "--version-from",
        "header:version",
        "--expect-version",
        "1.0",
    ];
    Scratch::new().pipe(&args, line).exits(0).shows("1.0");
}

#[test]
fn names_the_records_that_a_consumer_would_fail_on() {
    let scratch = Scratch::new();
    scratch.write(
        "next.avsc",
        r#"{"type":"record","name":"Person","fields":[{"name":"favoriteNumber","type":"long"}]}"#,
    );
    let args = [
        "scan",
        "-s",
        &fixture("person.avsc"),
        "--reader-schema",
        "next.avsc",
        "--read",
        "hex",
        "--report",
        "json",
    ];
    let report = scratch.pipe(&args, format!("{AVRO}\n02410000\n{AVRO}\n")).exits(1).json();
    assert_eq!(
        rows(&report, "unreadable", &["/path", "/count", "/first/record"]),
        json!([["favoriteNumber", 1, 2]])
    );
}

#[test]
fn a_tombstone_needs_no_version_but_may_have_one() {
    let tombstone = |headers| json!({"headers": headers, "key": "aw==", "value": null});
    let dump = format!(
        "{}\n{}\n",
        tombstone(json!([])),
        tombstone(json!([{"key": "v", "value": "OQ=="}]))
    );
    let run = |args: &[&str]| {
        Scratch::new()
            .pipe(&[args, &["--read", "records", "--version-from", "header:v"]].concat(), &dump)
    };
    run(&["scan", "--expect-version", "9"]).exits(0);
    run(&["scan", "--expect-version", "1"]).exits(1);
    assert_eq!(run(&["decode", "--select-version", "1"]).exits(0).text(), "null\n");
}

#[test]
fn no_json_holds_a_control_character() {
    let key = "eyJrIjoiwpsifQ=="; // {"k":"\u{9b}"}
    let record = json!({"headers": [{"key": "\u{9b}", "value": ""}], "key": key, "value": key});
    for args in [
        &["decode", "--meta"][..],
        &["decode", "--changes", "--report", "json"],
        &["scan", "--version-from", "/k", "--report", "json"],
        &["prefix", "add", "--id", "1", "-f", "json"],
    ] {
        let run = Scratch::new().pipe(&[args, &["--read", "records"]].concat(), record.to_string());
        assert!(!run.exits(0).shows("\\u009b").text().contains('\u{9b}'), "{args:?}");
    }
}
