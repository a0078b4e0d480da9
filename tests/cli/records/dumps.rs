//! The forms that keep positions, keys and headers.

use serde_json::{Value, json};

use super::{RICARDO_JSON, convert, salvage, unhex};
use crate::support::{Scratch, fixture};

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(fixture(&format!("records/{name}"))).unwrap()
}

/// What a form keeps of each record wherever it was stored.
fn contents(form: &str, name: &str) -> Vec<Value> {
    let records = convert(form, "records", sample(name)).exits(0).json_lines();
    let content =
        |r: &Value| json!([r["offset"], r["timestamp"], r["headers"], r["key"], r["value"]]);
    records.iter().map(content).collect()
}

#[test]
fn a_dump_of_version_1_is_read_and_written_unchanged() {
    let dump = sample("people-v1.jsonl");
    assert_eq!(convert("records", "records", &dump).exits(0).stdout, dump);
    let args = ["decode", "--read", "records", "-s", &fixture("person.avsc")];
    let run = Scratch::new().pipe(&args, dump).exits(0);
    assert_eq!(run.text().lines().next(), Some(RICARDO_JSON));
    assert_eq!(run.json_lines()[1]["userName"], "Zoë");
    assert_eq!(run.json_lines()[2], Value::Null);
}

#[test]
fn the_same_records_come_out_of_every_kind_of_dump() {
    let expected = contents("records", "people-v1.jsonl");
    assert_eq!(expected.len(), 3);
    assert_eq!(contents("kcat", "people.kcat"), expected);
    assert_eq!(contents("lambda", "people-lambda.json"), expected);
    assert_eq!(contents("segment", "00000000000000000000.log"), expected);
}

#[test]
fn lines_that_only_resemble_a_dump_are_refused() {
    let lines = [
        (r#"{"key":"aw=="}"#, "missing field `value`"),
        (r#"{"version":2,"value":null}"#, "needs a newer wirelens"),
        (r#"{"topic":"t","key":"abcd","payload":"abcd"}"#, "--read kcat"),
        (r#"{"value":"\u0000\u0000"}"#, "in the value: expected base64"),
    ];
    for (line, cause) in lines {
        assert_eq!(salvage("records", line).exits(1).says(cause).text(), "");
    }
    let decoded = r#"{"topic":"t","partition":0,"offset":1,"payload":null,"payload_error":"x"}"#;
    salvage("kcat", decoded).exits(1).says("does not hold the record's own bytes");
}

#[test]
fn lambda_events_may_follow_one_another_and_a_bad_record_costs_no_other() {
    let event = |value: &str| {
        let record = json!({"topic": "t", "partition": 0, "offset": 5, "value": value});
        format!("{:#}\n", json!({"eventSource": "aws:kafka", "records": {"t-0": [record]}}))
    };
    let run = salvage("lambda", ["AAAAAAGq", "not base64", "AAAAAAG7"].map(event).concat());
    assert_eq!(run.exits(1).says("record 2").text(), "0000000001aa\n0000000001bb\n");
    salvage("lambda", r#"{"Records":[]}"#).exits(1).says("not a Lambda Kafka event");
}

#[test]
fn a_segment_names_its_topic_only_in_a_partitions_folder() {
    let scratch = Scratch::new();
    let log = sample("00000000000000000000.log");
    scratch.write("my-people-3/0.log", &log).write("my-people-3/partition.metadata", "");
    scratch.write("backup-2024/0.log", &log);
    let home = |path| {
        let args = ["decode", "--meta", "--read", "segment", "-s", &fixture("person.avsc"), path];
        let first = scratch.run(&args).exits(0).json_lines().remove(0);
        json!([first["topic"], first["partition"]])
    };
    assert_eq!(home("my-people-3/0.log"), json!(["my-people", 3]));
    assert_eq!(home("backup-2024/0.log"), json!([null, null]));
}

#[test]
fn a_segments_damage_and_torn_tail_are_reported_and_its_padding_is_not() {
    let log = sample("00000000000000000000.log");
    let whole = salvage("segment", &log).exits(0).stdout;
    let mut flipped = log.clone();
    *flipped.last_mut().unwrap() ^= 1;
    let run = salvage("segment", [&flipped[..], &log].concat()).exits(1);
    assert_eq!(run.says("offsets 0 to 2: its checksum").stdout, whole);
    let run = salvage("segment", [&log, &log[..70]].concat()).exits(1);
    assert_eq!(run.says("torn tail").stdout, whole);
    assert_eq!(salvage("segment", [&log[..], &[0; 1000]].concat()).exits(0).stdout, whole);
}

#[test]
fn stored_pulsar_frames_are_told_apart_by_their_checksums() {
    let single = "0e01 86bb6360 00000012 0a0170 1000 1801 820108 0000000000000002 046869";
    let batch = "0e01 fd4211d8 00000009 0a0170 1000 1801 5801 00000002 1803 046869";
    let scratch = Scratch::new();
    scratch.write("string.avsc", r#""string""#);
    let args = ["decode", "--read", "pulsar", "-s", "string.avsc", "--meta"];
    let records = scratch.pipe(&args, unhex(&[single, batch].concat())).exits(0).json_lines();
    let seen: Vec<_> = records.iter().map(|r| json!([r["schema_version"], r["value"]])).collect();
    assert_eq!(seen, [json!([2, "hi"]), json!([null, "hi"])]);
    scratch.pipe(&args, unhex(&single.replace("6869", "686a"))).exits(1).says("checksum");
}

#[test]
fn annotate_picks_one_record_of_a_dump() {
    let (dump, schema) = (fixture("records/people.kcat"), fixture("person.avsc"));
    let pick = |number| {
        Scratch::new()
            .run(&["annotate", "--read", "kcat", &dump, "-s", &schema, "--record", number])
    };
    assert!(!pick("2").exits(0).shows("Zoë").shows("people/0@1").text().contains("Ricardo"));
    pick("4").exits(2).says("the input has 3 records");
}
