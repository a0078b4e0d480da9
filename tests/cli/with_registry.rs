//! What the payload commands make of a registry's schemas.

use serde_json::{Value, json};

use crate::fake::{Confluent, Manner, Server};
use crate::person::{AVRO, JSON};
use crate::support::{Scratch, fixture};

/// A Person of the second version, which adds a nickname: "Rico".
const NICKNAMED: &str = "0e5269636172646f021c020c4d617276656c00085269636f";

/// Two versions of `people-value`, with the IDs 1 and 2.
fn registry() -> Server<Confluent> {
    let server = Server::start(Confluent::new(Manner::Confluent));
    let first: Value =
        serde_json::from_slice(&std::fs::read(fixture("person.avsc")).unwrap()).unwrap();
    let mut second = first.clone();
    let nickname = json!({"name": "nickname", "type": "string", "default": ""});
    second["fields"].as_array_mut().unwrap().push(nickname);
    for schema in [first, second] {
        server.call(
            "POST",
            "/subjects/people-value/versions",
            json!({"schema": schema.to_string()}),
        );
    }
    server
}

#[test]
fn scan_names_subjects_missing_ids_and_records_without_an_id() {
    let server = registry();
    let dump = format!("0000000001{AVRO}\n0000000002{NICKNAMED}\n0000000063{AVRO}\n{AVRO}\n");
    let args = ["scan", "-r", &server.url, "--read", "hex", "--report", "json"];
    let report = Scratch::new().pipe(&args, dump).exits(1).json();
    let schemas = report["schemas"].as_array().unwrap().iter();
    let subjects: Value = schemas.map(|row| json!([row["id"], row["subjects"]])).collect();
    assert_eq!(
        subjects,
        json!([[null, []], [1, ["people-value"]], [2, ["people-value"]], [99, []]])
    );
    assert_eq!(report["missing_ids"], json!([99]));
    assert_eq!(report["bad"].as_array().unwrap().len(), 1);
    assert_eq!(report["bad"][0]["first"]["record"], 4);
}

#[test]
fn a_body_of_another_version_is_named() {
    let (server, payload) = (registry(), format!("0000000001{NICKNAMED}"));
    let args = ["annotate", "-r", &server.url, "--hex", &payload, "--report", "json"];
    let hint = &Scratch::new().run(&args).exits(1).json()["hints"][0];
    assert_eq!(hint["cause"], "other-schema");
    assert!(hint["message"].as_str().unwrap().contains("version 2 of people-value"), "{hint}");
}

#[test]
fn a_readers_schema_applies_to_every_version() {
    let (server, reader) = (registry(), fixture("person.avsc"));
    let args = ["decode", "-r", &server.url, "--reader-schema", &reader, "--read", "hex"];
    let run = Scratch::new().pipe(&args, format!("0000000001{AVRO}\n0000000002{NICKNAMED}\n"));
    assert_eq!(run.exits(0).text(), format!("{JSON}\n{JSON}\n"));
}

#[test]
fn encode_writes_an_id_only_before_its_own_schema() {
    let (server, schema) = (registry(), fixture("person.avsc"));
    let encode = |flags: &[&str]| {
        Scratch::new()
            .pipe(&[&["encode", "-r", &server.url, "--write", "hex"], flags].concat(), JSON)
    };
    assert_eq!(encode(&["--id", "1"]).exits(0).text(), format!("0000000001{AVRO}\n"));
    encode(&["--id", "1", "-s", &schema]).exits(0);
    encode(&["--id", "2", "-s", &schema]).exits(2).says("is not the one given with -s");
    encode(&["--id", "99"]).exits(2).says("no registry has the schema ID 99");
}

#[test]
fn encode_writes_what_the_ids_own_schema_reads_back() {
    let (server, scratch) = (Server::start(Confluent::new(Manner::Confluent)), Scratch::new());
    let pay = |a, b| format!("syntax = 'proto3'; message Pay {{ int32 {a} = 1; int32 {b} = 2; }}");
    let registered = json!({"schemaType": "PROTOBUF", "schema": pay("amount", "fee")});
    server.call("POST", "/subjects/pay-value/versions", registered);
    scratch.write("swapped.proto", pay("fee", "amount"));
    scratch.write("same.proto", format!("// A copy.\n{}", pay("amount", "fee")));
    let encode = |schema| {
        let args = ["encode", "-r", &server.url, "--id", "1", "-s", schema, "--write", "hex"];
        scratch.pipe(&args, r#"{"amount":100,"fee":1}"#)
    };
    encode("swapped.proto").exits(2).says("is not the one given with -s");
    for schema in ["same.proto", "pay-value@1"] {
        assert_eq!(encode(schema).exits(0).text(), "00000000010008641001\n");
    }
}

#[test]
fn a_subjects_version_is_written_with_its_id() {
    let (server, scratch) = (registry(), Scratch::new());
    let encode = |flags: &[&str]| {
        let args = [&["encode", "-r", &server.url, "-s", "people-value@1"], flags].concat();
        scratch.pipe(&args, JSON).exits(0)
    };
    assert_eq!(encode(&["--write", "hex"]).text(), format!("0000000001{AVRO}\n"));
    assert_eq!(encode(&["--write", "hex", "--prefix", "none"]).text(), format!("{AVRO}\n"));
    encode(&["--write", "container", "-o", "people.avro"]);
    assert_eq!(scratch.run(&["decode", "people.avro"]).exits(0).text(), format!("{JSON}\n"));

    let add = ["prefix", "add", "-r", &server.url, "-s", "people-value@2", "--hex", NICKNAMED];
    let run = scratch.run(&[&add[..], &["--write", "hex"]].concat()).exits(0);
    assert_eq!(run.text(), format!("0000000002{NICKNAMED}\n"));
}

#[test]
fn nothing_is_written_in_the_clear_under_a_schema_that_encrypts() {
    let (server, scratch) = (Server::start(Confluent::new(Manner::Confluent)), Scratch::new());
    let rule = json!({"name": "hide", "kind": "TRANSFORM", "type": "ENCRYPT", "mode": "WRITEREAD"});
    let registered = json!({"schema": r#""string""#, "ruleSet": {"domainRules": [rule]}});
    server.call("POST", "/subjects/cards-value/versions", registered);
    for flags in [["--id", "1"], ["-s", "cards-value@1"]] {
        let args = [&["encode", "-r", &server.url, "--write", "hex"], &flags[..]].concat();
        let run = scratch.pipe(&args, r#""1234""#).exits(2).says("an encryption rule");
        assert_eq!(run.text(), "");
    }
}

#[test]
fn a_container_in_a_record_does_not_slip_past_the_readers_schema() {
    let (scratch, schema) = (Scratch::new(), fixture("person.avsc"));
    let container = scratch.pipe(&["encode", "-s", &schema, "--write", "container"], JSON).exits(0);
    let dump = format!("{}\n", hex::encode(&container.stdout));
    let server = registry();
    for command in ["decode", "scan"] {
        let args = [command, "--read", "hex", "-r", &server.url, "--reader-schema", &schema];
        scratch.pipe(&args, &dump).exits(1);
    }
}

#[test]
fn scan_finds_a_value_without_an_id_wherever_it_stands() {
    let (server, sound) = (registry(), format!("0000000001{AVRO}"));
    for dump in [format!("{sound}\n0a0141\n"), format!("0a0141\n{sound}\n")] {
        let args = ["scan", "-r", &server.url, "--read", "hex"];
        Scratch::new().pipe(&args, dump).exits(1).shows("1 bad");
    }
}

/// The ID 1 is `t-value` in the default context, and `u-value` in another.
fn two_contexts() -> Scratch {
    let scratch = Scratch::new();
    let subject =
        |file| json!({"versions": [{"version": 1, "id": 1, "type": "AVRO", "file": file}]});
    let subjects = json!({"t-value": subject("t.avsc"), ":.c:u-value": subject("u.avsc")});
    let manifest = json!({"format": "wirelens-registry", "version": 1, "subjects": subjects});
    scratch.write("reg/wirelens-registry.json", manifest.to_string());
    for name in ["t", "u"] {
        let schema =
            json!({"type": "record", "name": "R", "fields": [{"name": name, "type": "int"}]});
        scratch.write(&format!("reg/{name}.avsc"), schema.to_string());
    }
    scratch
}

#[test]
fn one_id_in_two_contexts_is_two_schemas() {
    let scratch = two_contexts();
    let run = |args: &str, input: &str| {
        let args: Vec<_> = args.split(' ').chain(["-r", "reg", "--read", "records"]).collect();
        scratch.pipe(&args, input)
    };
    let both = r#"{"topic":"t","value":"AAAAAAEC"}
{"topic":"u","value":"AAAAAAEC"}"#;
    let report = run("scan --report json", both).exits(0).json();
    let subjects: Value =
        report["schemas"].as_array().unwrap().iter().map(|it| it["subjects"].clone()).collect();
    assert_eq!(subjects, json!([["t-value"], [":.c:u-value"]]));
    run("prefix rewrite --id 1=50", both).exits(2).says("in the context . and another in .c");

    // The first value is `{"t":1}`.
    for (command, value) in [("encode --id 1", "eyJ0IjoxfQ=="), ("prefix add --id 1", "Ag==")] {
        let on = |topic| json!({"topic": topic, "value": value}).to_string();
        run(command, &on("t")).exits(0).shows("AAAAAAEC");
        run(command, &on("u")).exits(2).says("consumers of u read the ID 1 as");
    }
}

#[test]
fn encode_leaves_no_old_id_in_a_header() {
    let (scratch, header) =
        (two_contexts(), json!({"key": "__value_schema_id", "value": "AAAAAAY="}));
    let record = json!({"value": "eyJ0IjoxfQ==", "headers": [header]}).to_string();
    let args = ["encode", "-s", "reg/t.avsc", "--read", "records"];
    scratch.pipe(&args, &record).exits(2).says("a header has the schema ID 6");
    let run = scratch.pipe(&[&args[..], &["--prefix", "none"]].concat(), &record).exits(0);
    assert!(run.json()["value"] == "Ag==" && !run.text().contains("__value_schema_id"));
}
