//! Prefixes: telling them apart, and `prefix strip`, `add` and `rewrite`.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::support::{Run, Scratch, fixture};

const UUID: &str = "00112233-4455-4677-8899-aabbccddeeff";
const UUID_BYTES: &str = "00112233445546778899aabbccddeeff";
const AVRO: &str = r#"{"type":"record","name":"P","fields":[{"name":"n","type":"string"}]}"#;
const PROTO: &str = r#"syntax = "proto3"; package p;
message Order { map<string, string> tags = 1; message Line { string n = 1; } }
message Audit { string n = 1; }"#;

fn scratch() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("p.avsc", AVRO).write("p.proto", PROTO).write("bytes.avsc", r#""bytes""#);
    scratch
}

fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

/// Runs a command line on records in hex, one a word.
fn on_hex(line: &str, records: &str) -> Run {
    scratch().pipe(&words(&format!("{line} --read hex")), words(records).join("\n"))
}

#[track_caller]
fn converts(line: &str, from: &str, to: &str) {
    assert_eq!(words(on_hex(line, from).exits(0).text()), words(to), "{line}");
}

fn base64(text: &str) -> String {
    STANDARD.encode(hex::decode(text).unwrap())
}

#[test]
fn one_dump_may_mix_every_kind() {
    let azure = hex::encode(UUID_BYTES);
    let kinds = [
        ("confluent", "000000002a046869".to_owned()),
        ("confluent-guid", format!("01{UUID_BYTES}046869")),
        ("glue", format!("0300{UUID_BYTES}046869")),
        ("glue", format!("0305{UUID_BYTES}789c63c9c80400014800d6")),
        ("apicurio-long", "00000000000000002a046869".to_owned()),
        ("cloudera", "030000002a046869".to_owned()),
        ("azure", format!("00000000{azure}046869")),
    ];
    let dump = kinds.iter().map(|(_, record)| &record[..]).collect::<Vec<_>>().join(" ");
    let read = on_hex("decode -s p.avsc --meta", &dump).exits(0).json_lines();
    for (line, (kind, _)) in read.iter().zip(&kinds) {
        assert_eq!((&line["prefix"], &line["value"]), (&json!(kind), &json!({"n": "hi"})));
    }
    converts("prefix strip -s p.avsc", &dump, &"046869 ".repeat(kinds.len()));
}

#[test]
fn every_spelling_of_a_message_index_finds_the_message() {
    let glue = |index| format!("0300{UUID_BYTES}{index}");
    let confluent = |index| format!("000000002a{index}");
    for (prefix, name) in [
        (confluent("0202"), "p.Audit"),
        (confluent("0101"), "p.Audit"),
        (confluent("040000"), "p.Order.Line"),
        (confluent("040002"), "p.Order.Line"),
        (confluent("020001"), "p.Order.Line"),
        (confluent("070a054175646974"), "p.Audit"),
        (glue("00"), "p.Audit"),
        (glue("02"), "p.Order.Line"),
    ] {
        let record = format!("{prefix}0a026869");
        assert_eq!(
            on_hex("annotate -s p.proto --report json", &record).exits(0).json()["type"],
            name,
            "{prefix}"
        );
        converts("prefix strip -s p.proto", &record, "0a026869");
        converts("prefix strip -f protobuf", &record, "0a026869");
    }
}

#[test]
fn a_payload_that_reads_both_ways_follows_the_first_that_does_not() {
    let scratch = scratch();
    scratch.write("fixed.avsc", r#"[{"type":"fixed","name":"F","size":5},"null"]"#);
    let run =
        |records: &str| scratch.pipe(&words("decode -s fixed.avsc --read hex"), records).exits(0);
    assert_eq!(run("000000000102").says("--prefix").text(), "\"AAAAAQI=\"\n");
    assert_eq!(
        run("000000000102\n0000000001000102030405\n").says("--prefix").json_lines()[0],
        Value::Null
    );
}

#[test]
fn strip_will_not_guess_the_length_of_the_prefix() {
    on_hex("prefix strip", "000000002a000a026869").exits(2).says("-f FORMAT");
    converts("prefix strip -f avro", "000000002a000a026869 - \"\"", "000a026869 - \"\"");
}

#[test]
fn top_level_bytes_gain_and_lose_their_length() {
    converts("prefix strip -s bytes.avsc", "000000002a6869", "046869");
    converts("prefix add --id 42 -s bytes.avsc", "046869", "000000002a6869");
}

#[test]
fn add_writes_the_message_index() {
    converts("prefix add --id 42 -s p.proto -t Audit", "0a026869 -", "000000002a02020a026869 -");
    converts(
        &format!("prefix add --id {UUID} --to glue -s p.proto -t Line"),
        "0a026869",
        &format!("0300{UUID_BYTES}020a026869"),
    );
    on_hex("prefix add --id 42 -s p.avsc", "000000002a046869")
        .exits(1)
        .says("has a prefix already");
}

#[test]
fn rewrite_converts_between_kinds_and_recomputes_the_index() {
    let (confluent, glue) = ("000000002a02020a026869", format!("0300{UUID_BYTES}000a026869"));
    converts(&format!("prefix rewrite --id 42={UUID} --to glue -s p.proto"), confluent, &glue);
    converts(&format!("prefix rewrite --id {UUID}=42 --to confluent -s p.proto"), &glue, confluent);
    converts(
        "prefix rewrite --id 42=7 --to apicurio-long -f avro",
        "000000002a046869",
        "000000000000000007046869",
    );
    on_hex(&format!("prefix rewrite --id 42={UUID} --to glue"), confluent)
        .exits(2)
        .says("-f FORMAT");
}

#[test]
fn an_id_moves_to_a_header_and_back() {
    let to_header =
        format!("prefix rewrite --id 42={UUID} --to confluent-guid --place header -f protobuf");
    let record = "000000002a02020a026869";
    on_hex(&to_header, record).exits(2).says("--write records");
    let moved = on_hex(&format!("{to_header} --write records"), record).exits(0);
    let header =
        json!({"key": "__value_schema_id", "value": base64(&format!("01{UUID_BYTES}0202"))});
    assert_eq!(
        (&moved.json()["headers"], &moved.json()["value"]),
        (&json!([header]), &json!(base64("0a026869")))
    );
    assert_eq!(
        scratch().pipe(&words("decode -s p.proto --read records"), &moved.stdout).json(),
        json!({"n": "hi"})
    );
    let back = format!(
        "prefix rewrite --id {UUID}=42 --to confluent --place prefix --read records --write hex"
    );
    assert_eq!(scratch().pipe(&words(&back), &moved.stdout).exits(0).text().trim_end(), record);
}

#[test]
fn a_stopped_run_leaves_its_input_as_it_was() {
    let (scratch, dump) = (scratch(), "0000000001aa\n0000000002bb\n");
    scratch.write("dump", dump);
    let run =
        |ids| scratch.run(&words(&format!("prefix rewrite --read hex dump -o dump --id {ids}")));
    run("1=5").exits(1).says("record 2").says("the ID 2 is not in the map");
    assert_eq!(scratch.read("dump"), dump.as_bytes());
    run("1=2,2=1").exits(0).says("2 rewritten");
    assert_eq!(scratch.read("dump"), b"0000000002aa\n0000000001bb\n");
}

#[test]
fn nothing_that_is_dropped_is_lost() {
    let (scratch, dump) = (scratch(), "0000000001aa\n0000000002bb\nffff\nnot hex\n-\n");
    let run =
        |flags| scratch.pipe(&words(&format!("prefix rewrite --read hex --id 1=5 {flags}")), dump);
    let dropped = run("--on-error drop --rejects rejects").exits(1);
    let dropped = dropped.says("4 records: 1 rewritten, 1 tombstone, 1 unmapped and dropped, 1 unframed and dropped; input damaged in 1 place");
    assert_eq!(dropped.text(), "0000000005aa\n-\n");
    assert_eq!(scratch.read("rejects"), b"0000000002bb\nffff\nnot hex\n");
    run("--on-error drop --rejects rejects").exits(2).says("only copy");
    scratch.write("sub/file", "");
    run("--on-error drop --rejects sub/../same -o same").exits(2).says("a different file for each");
    assert_eq!(
        run("--on-error keep --rejects other").exits(1).text(),
        "0000000005aa\n0000000002bb\nffff\n-\n"
    );
    run("--on-error keep").exits(1).says("stopped after 3 records");
}

#[test]
fn keys_change_only_on_request_and_with_a_warning() {
    let line = json!({"key": base64("000000000102"), "value": base64("000000000104")}).to_string();
    let run = |part| {
        scratch()
            .pipe(&words(&format!("prefix rewrite --read records --id 1=2 --part {part}")), &line)
            .exits(0)
    };
    assert_eq!(run("value").json()["key"], base64("000000000102"));
    let both = run("both").says("may hash to another partition, and compaction").json();
    assert_eq!(
        (&both["key"], &both["value"]),
        (&json!(base64("000000000202")), &json!(base64("000000000204")))
    );
    on_hex("prefix rewrite --id 1=2 --part key", "000000000102").exits(2).says("has none");
}

#[test]
fn a_rewrite_and_its_inverse_restore_any_dump() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut record = |offset: u32| {
        let mut bytes = |start: &[u8]| {
            let rest: Vec<_> = (0..random.usize(..20)).map(|_| random.u8(..)).collect();
            STANDARD.encode([start, &rest].concat())
        };
        let (header, key, value) =
            (bytes(&[]), bytes(&[]), bytes(&[0, 0, 0, 0, offset as u8 % 3 + 1]));
        let headers = vec![json!({"key": "h", "value": header}); random.usize(..3)];
        let value =
            random.choice([json!(null), json!(""), json!(value), json!(value), json!(value)]);
        let line = json!({
            "topic": "t", "partition": random.u8(..), "offset": offset, "timestamp": random.u32(..),
            "headers": headers, "key": random.bool().then_some(key), "value": value,
        });
        format!("{line}\n")
    };
    let (scratch, dump): (_, String) = (scratch(), (0..500).map(&mut record).collect());
    let uuids = [1, 2, 3].map(|n| UUID.replace("eeff", &format!("000{n}")));
    let numbers = ["3", "1", "70000"].map(str::to_owned);
    for (ids, there) in [
        (&numbers, ""),
        (&numbers, "--to apicurio-long -f avro"),
        (&numbers, "--to apicurio --place header -f avro"),
        (&uuids, "--to glue -f avro"),
        (&uuids, "--to confluent-guid --place header -f avro"),
    ] {
        let rows: String = (1..).zip(ids).map(|(old, new)| format!("{old},{new}\n")).collect();
        scratch
            .write("there.csv", format!("old,new\n{rows}"))
            .write("back.csv", format!("new,old\n{rows}"));
        let rewrite = |flags: &str, dump: &[u8]| {
            scratch
                .pipe(&words(&format!("prefix rewrite --read records {flags}")), dump)
                .exits(0)
                .stdout
        };
        let changed = rewrite(&format!("--id-map there.csv {there}"), dump.as_bytes());
        assert!(changed != dump.as_bytes(), "{there}");
        let restored = rewrite("--id-map back.csv --to confluent --place prefix -f avro", &changed);
        assert!(restored == dump.as_bytes(), "{there}");
    }
}

#[test]
fn without_a_schema_the_longer_evidence_wins() {
    let azure = format!("00000000{}046869", hex::encode(UUID_BYTES));
    converts("prefix strip -f avro", &azure, "046869");
    converts("prefix strip -f avro", "01000000000000000700000002046869046869", "046869046869");
    on_hex("prefix strip -f avro", &format!("030000002a{}", "61".repeat(20)))
        .exits(1)
        .says("cloudera or glue");
}

#[test]
fn apicurios_ref_becomes_an_index() {
    converts(
        "prefix rewrite --id 2=3 --to confluent -s p.proto",
        "0000000002070a0541756469740a026869",
        "000000000302020a026869",
    );
}

#[test]
fn add_needs_to_know_the_message() {
    on_hex("prefix add --id 42 -s p.proto", "0a026869").exits(2).says("--type");
}

#[test]
fn encode_neither_loses_an_id_nor_leaves_a_stale_one() {
    let run = |flags: &str, stdin: &str| {
        scratch().pipe(&words(&format!("encode -s p.avsc {flags}")), stdin)
    };
    run("--id 1 --place header --write hex", r#"{"n":"hi"}"#).exits(2).says("would lose");
    run("--id 7 --prefix single-object --write hex", r#"{"n":"hi"}"#)
        .exits(2)
        .says("not the fingerprint");
    let headers = json!([{"key": "__value_schema_id", "value": base64("0000000004")}]);
    let line = json!({"headers": headers, "value": STANDARD.encode(r#"{"n":"hi"}"#)}).to_string();
    let encoded = run("--id 5 --read records --write records", &line).exits(0).json();
    assert_eq!(
        (&encoded["headers"], &encoded["value"]),
        (&json!([]), &json!(base64("0000000005046869")))
    );
}

#[test]
fn a_schema_of_another_format_cuts_nothing() {
    for (schema, record) in
        [("person.proto", "0000000002000200"), ("person.avsc", "0000000001000a03416461")]
    {
        let args = ["prefix", "strip", "-s", &fixture(schema), "--hex", record, "--write", "hex"];
        assert_eq!(Scratch::new().run(&args).exits(1).says("-f FORMAT").text(), "");
    }
}

#[test]
fn one_id_is_not_added_to_both_parts() {
    let args = ["prefix", "add", "--id", "1", "--part", "both", "--read", "records"];
    Scratch::new().run(&args).exits(2).says("once for each --part");
}

#[test]
fn a_key_keeps_an_id_that_the_map_changes_only_if_the_user_says_so() {
    let rewrite = |key: &str, flags: &str| {
        let line = json!({"key": base64(key), "value": base64("000000000204")}).to_string();
        scratch().pipe(&words(&format!("prefix rewrite --read records --id 2=8 {flags}")), &line)
    };
    let (key, long) = ("000000000102", "0000000001312d00");
    assert_eq!(rewrite(key, "--id 1=7").exits(2).says("its key has the ID 1").text(), "");
    rewrite(key, "--id 3=7").exits(2).says("its key has the ID 1, which is not in the map");
    rewrite(long, "--id 1=7").exits(2).says("may be a Kafka long").says("--part value");
    for (flags, written) in [
        ("--id 1=1", key),
        ("--id 3=7 --part value", key),
        ("--id 1=7 --part value", key),
        ("--id 1=7 --part both", "000000000702"),
    ] {
        assert!(rewrite(key, flags).exits(0).text().contains(&base64(written)), "{flags}");
    }
    assert_eq!(rewrite(key, "--id 1=7 --write hex").exits(0).text(), "000000000804\n");
}

#[test]
fn a_key_whose_id_was_not_migrated_is_refused() {
    let end = |address| json!({"address": address, "marks": []});
    let map = json!({
        "format": "wirelens-id-map", "version": 1, "source": end("old"), "target": end("new"),
        "ids": [{"old": 2, "new": 8}],
    });
    let scratch = scratch();
    scratch.write("ids.json", map.to_string());
    let line = json!({"key": base64("000000000102"), "value": base64("000000000204")}).to_string();
    let run = scratch.pipe(&words("prefix rewrite --read records --id-map ids.json"), &line);
    run.exits(2).says("its key has the ID 1, which is not in the map");
}

/// The key 7 of Kafka's `IntegerSerializer`, and a window: its first five bytes look like a prefix.
#[test]
fn a_windowed_integer_key_is_not_taken_for_a_prefix() {
    let record = r#"{"key":"AAAABwAAAYvP5WgA","value":null}"#;
    for action in [&["strip", "-f", "avro"][..], &["rewrite", "--id", "1792=1"]] {
        let args = [&["prefix"], action, &["--part", "key", "--read", "records"]].concat();
        let run = Scratch::new().pipe(&args, record).exits(1).says("only looks like a prefix");
        assert_eq!(run.text(), "");
    }
}

#[test]
fn an_id_is_not_passed_off_as_a_fingerprint() {
    let args =
        ["prefix", "rewrite", "--to", "single-object", "-f", "avro", "--hex", "0000000001020261"];
    Scratch::new().run(&args).exits(2).says("--id OLD=NEW");
}

/// Avro's `{1, "a"}`, which is also the message index [2, 97] of an early Python client.
#[test]
fn a_body_of_another_format_is_not_stripped_as_a_message_index() {
    let args = ["prefix", "strip", "-f", "protobuf", "--hex", "0000000001020261"];
    Scratch::new().run(&args).exits(1).says("does not read as Protobuf");
}

#[test]
fn a_broken_key_is_not_read_as_an_empty_one_with_a_window() {
    let scratch = Scratch::new();
    scratch.write("key.avsc", r#""string""#);
    let args = ["decode", "--meta", "--key-schema", "key.avsc", "--read", "records"];
    scratch.pipe(&args, r#"{"key":"AAAAAAcI/2Rh","value":null}"#).exits(1).says("key, offset");
}

#[test]
fn what_may_be_protobuf_gets_no_prefix_without_its_message_index() {
    let args = ["prefix", "add", "--id", "1", "--hex", "0a03416461", "--write", "hex"];
    Scratch::new().run(&args).exits(1).says("needs a message index");
    let run = Scratch::new().run(&[&args[..], &["-f", "protobuf"]].concat()).exits(0);
    assert_eq!(run.text(), "0000000001000a03416461\n");
}
