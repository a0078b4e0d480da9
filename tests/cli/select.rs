//! Selecting records, counting them by what they hold, and naming the bad ones.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::fake::{Confluent, Manner, Server};
use crate::support::{Run, Scratch, fixture};

/// Runs a command on six records of `people`. The third, `0@41`, is cut short, and the fifth is a
/// tombstone.
fn people(args: &[&str]) -> Run {
    let (schema, dump) = (fixture("person.avsc"), fixture("records/people-topic.jsonl"));
    Scratch::new().run(&[args, &["-s", &schema, "--read", "records", &dump]].concat())
}

fn on_records(args: &[&str], lines: &[Value]) -> Run {
    let dump: String = lines.iter().map(|line| format!("{line}\n")).collect();
    Scratch::new().pipe(&[args, &["--read", "records"]].concat(), dump)
}

fn line(key: &[u8], value: &[u8]) -> Value {
    json!({"key": STANDARD.encode(key), "value": STANDARD.encode(value)})
}

fn members(items: &[Value], pointer: &str) -> Value {
    items.iter().map(|item| item.pointer(pointer).cloned()).collect()
}

fn offsets(run: &Run) -> Value {
    members(&run.json_lines(), "/offset")
}

fn listed(report: &Value, list: &str, pointer: &str) -> Value {
    members(report[list].as_array().unwrap(), pointer)
}

#[test]
fn a_key_or_a_header_selects_without_decoding_the_others() {
    let decode = |flags: &[&str]| people(&[&["decode", "--meta"], flags].concat());
    assert_eq!(offsets(&decode(&["--key", "grace"]).exits(0)), json!([12, 14]));
    assert_eq!(
        offsets(&decode(&["--key", "linus", "--key", "grace"]).exits(0)),
        json!([12, 13, 14])
    );
    assert_eq!(offsets(&decode(&["--header", "source=web"]).exits(0)), json!([40, 13, 42]));
    assert_eq!(offsets(&decode(&["--header", "source", "--key", "grace"]).exits(0)), json!([12]));
    let run = decode(&["--key", "ada"]).exits(1).says("people/0@41) with key \"ada\": offset");
    assert_eq!(offsets(&run), json!([40, 42]));
    decode(&["--key", "Ada"]).exits(0).says("no match among 6 records; one has the key \"ada\"");
}

#[test]
fn a_key_is_found_as_it_is_written_or_printed() {
    let keys: [&[u8]; 6] = [
        b"1290",
        &1290_i64.to_be_bytes(),
        &1290_i32.to_be_bytes(),
        br#"{"a": 1, "b": 2}"#,
        b"\xff\x01",
        b"x",
    ];
    let lines = keys.map(|key| line(key, b"{}"));
    for (key, expected) in [
        ("1290", json!([1, 2, 3])),
        (r#"{"b":2,"a":1}"#, json!([4])),
        (r#"{"b":1,"a":2}"#, json!([])),
        ("/wE=", json!([5])),
    ] {
        let run = on_records(&["decode", "--meta", "--key", key], &lines).exits(0);
        assert_eq!(members(&run.json_lines(), "/record"), expected, "{key}");
    }
}

#[test]
fn a_key_that_has_a_schema_is_decoded_and_a_bad_one_is_reported() {
    let scratch = Scratch::new();
    scratch.write("key.avsc", r#""string""#);
    let lines =
        [line(b"\0\0\0\0\x07\x06ada", b"{}"), line(b"\0\0\0\0\x07\x0cada\xff\xff\xff", b"{}")];
    let schema = scratch.path("key.avsc");
    let args = ["decode", "--key", "ada", "--key-schema", schema.to_str().unwrap()];
    let run =
        on_records(&args, &lines).exits(1).says("record 2").says("1 record could not be judged");
    assert_eq!(run.text(), "{}\n");
    on_records(&args[..3], &lines).says("its key has a schema ID and no schema");
}

#[test]
fn a_bad_record_does_not_drop_out_of_a_search_in_any_command() {
    let condition = ["--where", ".value.favoriteNumber == 9"];
    let run = |command: &[&str]| people(&[command, &condition].concat()).exits(1);
    let named = "people/0@41) with key \"ada\"";
    assert_eq!(offsets(&run(&["decode", "--meta"]).says(named)), json!([12, 42]));
    let redacted = run(&["redact"]).says("people/0@41");
    assert_eq!(offsets(&redacted), json!([12, 42]));
    assert!(!redacted.stderr.contains("ada"), "{}", redacted.stderr);
    assert_eq!(run(&["annotate", "--report", "json"]).says(named).json_lines().len(), 2);
    let report = run(&["scan", "--report", "json"]).json();
    assert_eq!(report["records"], 3);
    assert_eq!(listed(&report, "first_bad", "/key"), json!(["ada"]));
}

#[test]
fn a_record_that_has_no_schema_cannot_be_judged() {
    let dump = fixture("records/people-topic.jsonl");
    let args = ["scan", "--read", "records", &dump, "--where", ".value.userName == \"Ada\""];
    Scratch::new().run(&args).exits(1).says("5 records could not be judged");
}

#[test]
fn an_expression_that_fails_on_a_record_names_it_but_passes_over_a_tombstone() {
    let lines = [
        line(b"a", br#"{"name":"Ada"}"#),
        line(b"b", br#"{"name":7}"#),
        json!({"key": "Yw==", "value": null}),
    ];
    let run = on_records(&["decode", "--where", ".value.name | startswith(\"A\")"], &lines);
    let run =
        run.exits(1).says("with key \"b\": --where '.value.name").says("left out 1 tombstone");
    assert_eq!(run.text(), "{\"name\":\"Ada\"}\n");
}

#[test]
fn a_decimal_of_a_schema_compares_exactly() {
    let scratch = Scratch::new();
    let schema = json!({"type": "bytes", "logicalType": "decimal", "precision": 30, "scale": 2});
    scratch.write("sum.avsc", schema.to_string());
    let sums = "\"99.50\"\n\"12345678901234567890.01\"\n\"12345678901234567890.02\"\n";
    let dump = scratch.pipe(&["encode", "-s", "sum.avsc", "--write", "hex"], sums).exits(0).stdout;
    let args = ["decode", "-s", "sum.avsc", "--read", "hex", "--where"];
    let run = scratch.pipe(&[&args[..], &[".value > 12345678901234567890.01"]].concat(), dump);
    assert_eq!(run.exits(0).text(), "\"12345678901234567890.02\"\n");
}

#[test]
fn max_keeps_the_first_matches_of_an_input_that_is_spread_over_cores() {
    let dump: String = (0..60_000).map(|n| format!("{{\"n\":{n}}}\n")).collect::<String>() + "{";
    let args = ["decode", "--read", "json", "--where", ".value.n % 10000 == 9999", "--max", "5"];
    let run = Scratch::new().pipe(&args, &dump).exits(0);
    assert_eq!(members(&run.json_lines(), "/n"), json!([9999, 19999, 29999, 39999, 49999]));
    let run = Scratch::new().pipe(&["scan", "--read", "json", "--max", "50000"], &dump);
    run.exits(0).shows("50000 records");
}

#[test]
fn records_of_a_container_are_selected_too() {
    let container = fixture("records/people.avro");
    let all = Scratch::new().run(&["decode", &container]).exits(0).json_lines();
    let condition = format!(".value.userName == {}", all[0]["userName"]);
    let run =
        Scratch::new().run(&["annotate", &container, "--where", &condition, "--report", "json"]);
    let expected = all.iter().filter(|it| it["userName"] == all[0]["userName"]).count();
    assert_eq!(run.exits(0).json_lines().len(), expected);
}

#[test]
fn what_is_mistyped_is_an_error_that_names_it() {
    let web = |command: &str, flag: &str, text: &str| {
        people(&[command, "--header", "source=web", flag, text])
    };
    web("decode", "--where", ".value.userName ==").exits(2).says("--where '.value.userName =='");
    web("decode", "--where", ".userName == 1").exits(2).says("is .value.userName");
    web("decode", "--where", ".value.username == \"Ada\"")
        .exits(2)
        .says("no record has .value.username");
    web("decode", "--where", ".value.username != \"Ada\"")
        .exits(0)
        .says("no record has .value.username");
    web("scan", "--by", ".value.username").exits(2).says("no record has .value.username");
    web("decode", "--where", ".value.userName == \"Eve\"")
        .exits(0)
        .says("no match among 6 records");
    for flag in ["--key", "--header", "--from-group", "--at-group"] {
        Scratch::new()
            .run(&["decode", "--hex", "0801", flag, "x"])
            .exits(2)
            .says("would do nothing");
    }
}

#[test]
fn keep_bad_gives_a_bad_record_a_row() {
    let rows = people(&["decode", "--meta", "--keep-bad"]).exits(1).json_lines();
    assert_eq!(members(&rows, "/offset"), json!([40, 12, 41, 13, 14, 42]));
    let (bad, dump) = (&rows[2], std::fs::read_to_string(fixture("records/people-topic.jsonl")));
    let written: Value = serde_json::from_str(dump.unwrap().lines().nth(2).unwrap()).unwrap();
    assert_eq!((bad.get("value"), &bad["value_base64"]), (None, &written["value"]));
    assert_eq!((&bad["key"], &bad["schema_id"]), (&json!("ada"), &json!(1)));
    assert_eq!(bad["error"]["path"], "interests[0]");
    assert!(bad["error"]["offset"].is_u64() && bad["error"]["message"].is_string());
}

#[test]
fn an_expression_may_name_every_member_of_a_row() {
    let rows = people(&["decode", "--meta", "--keep-bad"]).json_lines();
    let names = rows.iter().flat_map(|row| row.as_object().unwrap().keys());
    let paths: Vec<_> = names.map(|name| format!(".{name}")).collect();
    people(&["scan", "--by", &format!("[{}] | length", paths.join(","))]).exits(1);
}

#[test]
fn scan_counts_by_an_expression() {
    let groups = |text: &str| {
        let report = people(&["scan", "--by", text, "--report", "json"]).exits(1).json();
        let rows = report["groups"].as_array().unwrap().iter();
        rows.map(|it| {
            json!([it["value"], it["count"], it["first"]["offset"], it["last"]["offset"]])
        })
        .collect::<Value>()
    };
    assert_eq!(
        groups(".key"),
        json!([["ada", 3, 40, 42], ["grace", 2, 12, 14], ["linus", 1, 13, 13]])
    );
    assert_eq!(
        groups(".value.favoriteNumber"),
        json!([[7, 2, 40, 13], [9, 2, 12, 42], [null, 2, 41, 14]])
    );
    assert_eq!(
        groups(".value.interests[], .value.interests[]"),
        json!([
            ["maths", 2, 40, 12],
            [null, 2, 41, 14],
            ["ships", 1, 12, 12],
            ["engines", 1, 42, 42]
        ])
    );
    people(&["scan", "--key", "linus", "--by", ".value.userName + 1"])
        .exits(1)
        .shows("in no group: 1 record");
}

#[test]
fn scan_names_the_first_bad_record_of_each_partition_or_all() {
    let record = |(offset, (partition, value)): (i64, (i32, &str))| {
        let key = STANDARD.encode(format!("k{offset}"));
        json!({"topic": "t", "partition": partition, "offset": offset, "key": key, "value": STANDARD.encode(value)})
    };
    let values = [(1, "{}"), (1, "{"), (0, "{]"), (1, "[1"), (2, "{}")];
    let lines: Vec<_> = (0..).zip(values).map(record).collect();
    let scan =
        |flags: &[&str]| on_records(&[&["scan", "-f", "json"], flags].concat(), &lines).exits(1);
    let report = scan(&["--list", "--report", "json"]).json();
    assert_eq!(listed(&report, "first_bad", "/key"), json!(["k2", "k1"]));
    assert_eq!(listed(&report, "list", "/offset"), json!([1, 2, 3]));
    assert!(!scan(&[]).shows("t/0@2").shows("t/1@1").text().contains("k3"));
    scan(&["--list"]).shows("t/1@3").shows("\"k3\"");
}

#[test]
fn decode_and_scan_agree_on_values_without_an_id_wherever_they_stand() {
    let server = Server::start(Confluent::new(Manner::Confluent));
    server.call("POST", "/subjects/shop.Count/versions", json!({"schema": r#""int""#}));
    let of = |topic: &str, value: &[u8]| json!({"topic": topic, "key": "aw==", "value": STANDARD.encode(value)});
    let (sound, stray, other) = (of("t", b"\0\0\0\0\x01\x02"), of("t", b"{}"), of("logs", b"up"));
    for (lines, bad) in [
        ([&stray, &sound, &stray], 2),
        ([&sound, &stray, &sound], 1),
        ([&stray, &stray, &stray], 0),
        ([&sound, &other, &sound], 0),
        ([&other, &sound, &other], 0),
    ] {
        let (lines, code) = (lines.map(Value::clone), i32::from(bad > 0));
        let args = ["scan", "-r", &server.url, "--list", "--report", "json"];
        let report = on_records(&args, &lines).exits(code).json();
        assert_eq!(listed(&report, "list", "/key"), json!(vec!["k"; bad]));
        let run = on_records(&["decode", "-r", &server.url], &lines).exits(code);
        assert_eq!(
            run.stderr.contains("with key \"k\"") && run.stderr.contains("no schema ID"),
            bad > 0
        );
    }
}

#[test]
fn bytes_in_hex_are_searched_and_encoded_again() {
    let scratch = Scratch::new();
    scratch
        .write("s.avsc", r#"{"type":"record","name":"S","fields":[{"name":"id","type":"bytes"}]}"#);
    scratch.write("s.proto", "syntax = 'proto3'; message S { bytes id = 1; }");
    scratch.write("s.thrift", "struct S { 1: required binary id = 'hi' }");
    let run = |command: &[&str], schema, format, stdin: &str| {
        scratch.pipe(&[command, &["-s", schema, "-f", format, "--bytes", "hex"]].concat(), stdin)
    };
    let (json, encode) = ("{\"id\":\"00ff\"}\n", ["encode", "--write", "hex"]);
    for (schema, format, payload) in [
        ("s.avsc", "avro", "0400ff\n"),
        ("s.proto", "protobuf", "0a0200ff\n"),
        ("s.thrift", "thrift-compact", "180200ff00\n"),
    ] {
        let decode = ["decode", "--read", "hex", "--where", ".value.id == \"00ff\""];
        assert_eq!(run(&decode, schema, format, payload).exits(0).text(), json);
        assert_eq!(run(&encode, schema, format, json).exits(0).text(), payload);
        run(&encode, schema, format, r#"{"id":"AP8="}"#).exits(1).says("bytes in hex");
    }
    assert_eq!(run(&encode, "s.thrift", "thrift-compact", "{}").exits(0).text(), "1802686900\n");
}

#[test]
fn a_lone_value_without_an_id_is_bad_where_its_topic_has_a_subject() {
    let server = Server::start(Confluent::new(Manner::Confluent));
    server.call("POST", "/subjects/t-value/versions", json!({"schema": r#""int""#}));
    for command in [&["scan"][..], &["annotate"], &["decode", "--meta", "--keep-bad"]] {
        for (topic, value, code) in [("t", "hello", 1), ("t", "{}", 1), ("logs", "hello", 0)] {
            let line = json!({"topic": topic, "key": "aw==", "value": STANDARD.encode(value)});
            let run = on_records(&[command, &["-r", &server.url]].concat(), &[line]).exits(code);
            let said = format!("{}{}", run.text(), run.stderr);
            assert_eq!(said.contains("no schema ID"), code == 1, "{said}");
        }
    }
    server.take_requests();
    let lines = vec![json!({"topic": "t", "value": "e30="}); 3];
    on_records(&["scan", "-r", &server.url], &lines).exits(1).shows("3 bad");
    assert_eq!(server.take_requests().len(), 1);
}

#[test]
fn a_key_that_is_only_bytes_does_not_pass_for_null() {
    let keyless = json!({"value": "e30="});
    let lines = [line(&123_i64.to_be_bytes(), b"{}"), line(&123_i32.to_be_bytes(), b"{}"), keyless];
    for test in [".key == 123", ".key == null", "IN(.key; 123)"] {
        on_records(&["decode", "--where", test], &lines).exits(1).says("2 records could not be");
    }
    let test = r#"(.key // .key_base64) == "AAAAew==""#;
    assert_eq!(on_records(&["decode", "--where", test], &lines).exits(0).text(), "{}\n");
    on_records(&["decode", "--where", "IN(.record; 1)"], &lines).exits(0).shows("{}");

    let scan = |by| on_records(&["scan", "--by", by, "--report", "json"], &lines);
    let report = scan(".key").exits(1).json();
    assert_eq!(listed(&report, "groups", "/count"), json!([1]));
    assert_eq!(listed(&report, "ungrouped", "/count"), json!([2]));
    let report = scan(".key // .key_base64").exits(0).json();
    assert_eq!(listed(&report, "groups", "/value"), json!(["AAAAAAAAAHs=", "AAAAew==", null]));
}
