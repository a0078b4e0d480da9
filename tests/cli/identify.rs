//! `identify`: the ranking, its ties, and where the schemas come from.

use serde_json::{Value, json};

use crate::fake::{Confluent, Manner, Server};
use crate::person::{self, AVRO};
use crate::support::{Run, Scratch, fixture};

fn record(name: &str, types: Value) -> String {
    let field = |(n, ty)| json!({"name": format!("f{n}"), "type": ty});
    let fields: Value = types.as_array().unwrap().iter().enumerate().map(field).collect();
    json!({"type": "record", "name": name, "fields": fields}).to_string()
}

fn identify(scratch: &Scratch, flags: &[&str], lines: &str) -> Run {
    scratch.pipe(&[&["identify", "--read", "hex", "--report", "json"], flags].concat(), lines)
}

/// Each candidate's `member`, and whether it is tied.
fn ranking(run: Run, member: &str) -> Value {
    let report = run.exits(0).json();
    report["candidates"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it[member], it["tied"]]))
        .collect()
}

#[test]
fn finds_the_writer_among_formats_with_a_prefix_or_without() {
    let scratch = Scratch::new();
    for name in ["person.avsc", "person.proto", "person.thrift"] {
        scratch.write(&format!("all/{name}"), std::fs::read(fixture(name)).unwrap());
    }
    for (schema, format, body) in person::encodings() {
        let prefix = if format == "protobuf" { "000000006300" } else { "0000000063" };
        for payload in [body.to_owned(), format!("{prefix}{body}")] {
            let report = identify(&scratch, &["-s", "all"], &payload).exits(0).json();
            let [only] = &report["candidates"].as_array().unwrap()[..] else { panic!("{report}") };
            assert_eq!(only["schema"], format!("all/{}", schema.rsplit('/').next().unwrap()));
            assert_eq!([&only["format"], &only["tied"]], [&json!(format), &json!(false)]);
        }
    }
}

#[test]
fn more_records_break_a_tie() {
    let scratch = Scratch::new();
    scratch.write("s/flag.avsc", record("Flag", json!(["string", "boolean"])));
    scratch.write("s/count.avsc", record("Count", json!(["string", "long"])));
    let rank = |lines| ranking(identify(&scratch, &["-s", "s"], lines), "type");
    assert_eq!(rank("024100"), json!([["Count", true], ["Flag", true]]));
    assert_eq!(rank("024100\n-\n02411c"), json!([["Count", false]]));
}

#[test]
fn a_type_that_explains_less_or_would_not_write_so_is_not_tied() {
    let scratch = Scratch::new();
    scratch.write(
        "a.proto",
        "syntax = 'proto3';
         message Opaque { bytes inner = 1; int64 n = 2; }
         message Narrow { Inner inner = 1; bool n = 2; }
         message Writer { Inner inner = 1; int64 n = 2; }
         message Inner { int32 id = 1; }",
    );
    let rank = |payload| ranking(identify(&scratch, &["-s", "a.proto"], payload), "type");
    assert_eq!(
        rank("0a0208011005"),
        json!([["Writer", false], ["Opaque", false], ["Narrow", false]])
    );
    assert_eq!(rank("0a0208011001")[1][1], true);
    // The message index says which.
    assert_eq!(rank("000000006302020a0208011001")[0], json!(["Narrow", false]));
}

#[test]
fn json_is_ranked_by_the_members_that_a_schema_declares() {
    let scratch = Scratch::new();
    let schema = |members| json!({"type": "object", "properties": members}).to_string();
    scratch.write("s/a.json", schema(json!({"id": {}})));
    scratch.write("s/b.json", schema(json!({"id": {}, "sku": {}})));
    scratch.write("s/c.json", schema(json!({"other": {}})));
    let run = identify(&scratch, &["-s", "s"], &hex::encode(r#"{"id":1,"sku":"a"}"#));
    assert_eq!(ranking(run, "schema"), json!([["s/b.json", false], ["s/a.json", false]]));
}

#[test]
fn where_none_fits_the_nearest_are_no_candidates() {
    let flags = ["-s", &fixture("person.proto")];
    let report = identify(&Scratch::new(), &flags, "0a01414801").exits(1).json();
    assert_eq!(
        [&report["candidates"], &report["nearest"][0]["unknown_fields"]],
        [&json!([]), &json!(1)]
    );
}

#[test]
fn an_unknown_id_leads_to_the_version_that_reads_it() {
    let (server, scratch) = (Server::start(Confluent::new(Manner::Confluent)), Scratch::new());
    let person = std::fs::read_to_string(fixture("person.avsc")).unwrap();
    for (subject, schema) in [("a-value", record("A", json!(["long"]))), ("people-value", person)] {
        server.call("POST", &format!("/subjects/{subject}/versions"), json!({"schema": schema}));
    }
    let (payload, registry) = (format!("0000000063{AVRO}"), ["-r", &server.url]);
    let decode = |more: &[&str]| {
        scratch.run(&[&["decode", "--hex", &payload][..], &registry, more].concat())
    };
    decode(&[]).exits(1).says("wirelens identify");
    let found = ranking(identify(&scratch, &registry, &payload), "schema");
    assert_eq!(found, json!([["people-value@1", false]]));
    decode(&["-s", "people-value@1"]).exits(0).shows("Ricardo");
}

#[test]
fn what_could_not_be_tried_is_named() {
    let scratch = Scratch::new();
    scratch.write("s/bad.avsc", "{").write("s/a.avsc", record("A", json!(["long"])));
    identify(&scratch, &["-s", "s"], "02").exits(0).says("not tried: s/bad.avsc");
    identify(&scratch, &["-s", "s", "-t", "B"], "02").exits(2).says("\"B\"");
    identify(&scratch, &["-s", "nowhere"], "02").exits(2).says("nowhere");
    identify(&scratch, &["-s", "s"], "-").exits(2).says("no value");
    identify(&scratch, &[], "02").exits(2).says("-s");
}
