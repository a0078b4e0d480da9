//! `decode` and `encode`.

use serde_json::{Value, json};

use crate::person;
use crate::support::{Run, Scratch, fixture};

fn with_avro(command: &str, flags: &[&str], stdin: impl AsRef<[u8]>) -> Run {
    Scratch::new().pipe(&[&[command, "-s", &fixture("person.avsc")], flags].concat(), stdin)
}

#[test]
fn any_format_turns_into_any_other() {
    let scratch = Scratch::new();
    for (from, format, payload) in person::encodings() {
        let decoded =
            scratch.run(&["decode", "-s", &from, "-f", format, "--hex", payload]).exits(0);
        assert_eq!(decoded.text().trim_end(), person::JSON);
        for (to, format, payload) in person::encodings() {
            let encoded =
                scratch.pipe(&["encode", "-s", &to, "-f", format], &decoded.stdout).exits(0);
            assert_eq!(hex::encode(encoded.stdout), payload);
        }
    }
}

#[test]
fn a_bad_record_is_reported_by_position_and_the_rest_are_read() {
    let run =
        with_avro("decode", &["--read", "hex"], format!("{0}\n\n0241ff01\n-\n{0}\n", person::AVRO));
    let run = run.exits(1).says("record 2 (line 3): offset 2, favoriteNumber");
    assert_eq!(run.text(), format!("{0}\nnull\n{0}\n", person::JSON));
}

#[test]
fn order_survives_the_cores() {
    let person =
        |n: usize| json!({"userName": "x".repeat(n % 40), "favoriteNumber": n, "interests": []});
    let lines: String = (0..20_000).map(|n| format!("{}\n", person(n))).collect();
    let encoded = with_avro("encode", &["--write", "len32"], &lines).exits(0);
    assert!(with_avro("decode", &["--read", "len32"], encoded.stdout).exits(0).text() == lines);
}

#[test]
fn json_may_be_indented_or_saved_on_windows() {
    let value: Value = serde_json::from_str(person::JSON).unwrap();
    let text = format!("\u{feff}{value:#}\n\n{value}{value}\nnull").replace('\n', "\r\n");
    let expected = format!("{0}\n{0}\n{0}\n-\n", person::AVRO);
    assert_eq!(with_avro("encode", &["--write", "hex"], text).exits(0).text(), expected);
}

#[test]
fn a_broken_json_line_costs_no_other() {
    let run = Scratch::new()
        .pipe(&["decode", "--read", "json", "-f", "json"], "{\"a\":1\n{\"a\":2}\n012\n7");
    assert_eq!(run.exits(1).says("(line 1)").says("(line 3)").text(), "{\"a\":2}\n7\n");
}

#[test]
fn encode_names_the_path_of_a_misfit_and_writes_no_file() {
    let scratch = Scratch::new();
    for (value, path) in [
        (json!({"userName": "a", "interests": ["b", 7]}), "interests[1]"),
        (json!({"userName": "a", "interests": [], "nickname": "b"}), "nickname"),
        (json!({"userName": "a", "interests": [], "favoriteNumber": 1.5}), "favoriteNumber"),
    ] {
        for (schema, format, _) in person::encodings() {
            let args = ["encode", "-s", &schema, "-f", format, "--write", "hex", "-o", "out"];
            scratch
                .pipe(&args, format!("{}\n{value}", person::JSON))
                .exits(1)
                .says("line 2")
                .says(path);
            assert!(!scratch.path("out").exists());
        }
    }
}

#[test]
fn null_for_a_nullable_root_must_be_settled() {
    let scratch = Scratch::new();
    scratch.write("s.avsc", r#"["null","long"]"#);
    let run = |flags: &[&str]| {
        scratch.pipe(&[&["encode", "-s", "s.avsc", "--write", "hex"], flags].concat(), "null")
    };
    run(&[]).exits(2).says("--null value or --null tombstone");
    assert_eq!(run(&["--null", "value"]).exits(0).text(), "00\n");
    assert_eq!(run(&["--null", "tombstone"]).exits(0).text(), "-\n");
}

#[test]
fn meta_keeps_a_text_key_and_dead_letter_headers_beside_an_avro_value() {
    let line = json!({
        "topic": "people", "partition": 2, "offset": 17, "timestamp": 1000, "key": "dXNlci0x",
        "headers": [{"key": "__connect.errors.stage", "value": "VkFMVUVfQ09OVkVSVEVS"}],
        "value": "AAAAACoOUmljYXJkbwIcAgxNYXJ2ZWwA",
    });
    let meta =
        with_avro("decode", &["--read", "records", "--meta"], line.to_string()).exits(0).json();
    assert_eq!(
        (&meta["key"], &meta["schema_id"], &meta["offset"]),
        (&json!("user-1"), &json!(42), &json!(17))
    );
    assert_eq!(meta["headers"][0]["value"], "VALUE_CONVERTER");
    assert_eq!(meta["value"].to_string(), person::JSON);
}

#[test]
fn a_reader_schema_applies_defaults_aliases_and_promotions() {
    let scratch = Scratch::new();
    let fields = json!([
        {"name": "name", "aliases": ["userName"], "type": "string"},
        {"name": "favoriteNumber", "type": "double"},
        {"name": "age", "type": "int", "default": 3},
    ]);
    scratch.write(
        "reader.avsc",
        json!({"type": "record", "name": "Person", "fields": fields}).to_string(),
    );
    let args = [
        "decode",
        "-s",
        &fixture("person.avsc"),
        "--reader-schema",
        "reader.avsc",
        "--read",
        "hex",
    ];
    let run =
        scratch.pipe(&args, format!("{}\n02410000", person::AVRO)).exits(1).says("favoriteNumber");
    let read = run.json();
    assert_eq!(
        (&read["name"], read["favoriteNumber"].as_f64(), &read["age"]),
        (&json!("Ricardo"), Some(14.0), &json!(3))
    );
}

#[test]
fn selects_by_version() {
    let lines = "{\"v\":\"1.0\",\"n\":1}\n{\"v\":\"2.0\",\"n\":2}\n{\"n\":3}\n";
    let run = Scratch::new().pipe(
        &["decode", "--read", "json", "--version-from", "/v", "--select-version", "2.0"],
        lines,
    );
    assert_eq!(run.exits(0).says("left out 2 records").json()["n"], 2);
}

#[test]
fn changes_show_what_happened_to_each_row() {
    let source = json!({"connector": "postgresql", "schema": "public", "table": "users"});
    let event =
        |op, before, after| json!({"op": op, "source": source, "before": before, "after": after});
    let events = [
        event(
            "u",
            json!({"id": 1, "name": "a", "bio": "x"}),
            json!({"id": 1, "name": "b", "bio": "x"}),
        ),
        event(
            "u",
            json!(null),
            json!({"id": 1, "name": "c", "bio": "__debezium_unavailable_value"}),
        ),
        event("d", json!({"id": 1, "name": "", "bio": null}), json!(null)),
    ];
    let lines: String = events.iter().map(|event| hex::encode(event.to_string()) + "\n").collect();
    let run = |report| {
        Scratch::new().pipe(
            &["decode", "--read", "hex", "--changes", "--report", report],
            format!("{lines}-"),
        )
    };
    let [update, toasted, delete, tombstone] = &run("json").exits(0).json_lines()[..] else {
        panic!()
    };
    assert_eq!(update["columns"], json!({"name": {"before": "a", "after": "b"}}));
    assert_eq!((&toasted["unavailable"], &toasted["partial"]), (&json!(["bio"]), &json!(true)));
    assert_eq!(
        (&delete["columns"], &delete["partial"]),
        (&json!({"id": {"before": 1}}), &json!(true))
    );
    assert_eq!(tombstone["operation"], "tombstone");
    run("text").shows("update  public.users").shows("name  \"a\" → \"b\"");
}

#[test]
fn a_guess_says_so_and_keeps_to_the_format_of_its_input() {
    // The last also reads as Protobuf.
    let run = Scratch::new().pipe(
        &["decode", "--read", "hex"],
        "18024c69290800\n18024c69290800\n1803416461169e0d190800\n",
    );
    assert_eq!(
        run.exits(0).says("values are guesses").json_lines()[2],
        json!({"#1": "Ada", "#2": 847, "#3": []})
    );
}

#[test]
fn the_json_form_holds_json_whatever_else_it_could_be() {
    let lines = "80\nnull\n\"hello\"\n";
    assert_eq!(Scratch::new().pipe(&["decode", "--read", "json"], lines).exits(0).text(), lines);
}

#[test]
fn a_repeated_member_hides_no_version() {
    let args = ["decode", "--read", "json", "--version-from", "/v", "--select-version", "1"];
    Scratch::new().pipe(&args, r#"{"v":1,"a":1,"a":2}"#).exits(0).shows(r#""a":1,"a":2"#);
}

#[test]
fn values_back_to_back_warn_of_a_prefix() {
    let record = hex::decode(format!("0000000001{}", person::AVRO)).unwrap();
    with_avro("decode", &["--read", "concat"], record.repeat(2)).says("--prefix confluent");
    let read =
        with_avro("decode", &["--read", "concat", "--prefix", "confluent"], record.repeat(2));
    assert_eq!(read.exits(0).json_lines().len(), 2);
    let protobuf = ["encode", "-s", &fixture("person.proto"), "--write", "concat"];
    Scratch::new().pipe(&protobuf, person::JSON).exits(2).says("cannot be split");
}

#[test]
fn decode_does_not_replace_its_input() {
    Scratch::new()
        .write("dump", "ff")
        .run(&["decode", "--read", "hex", "dump", "-o", "./dump"])
        .exits(2);
}

#[test]
fn a_chosen_placeholder_is_found_in_decimals_and_bit_strings() {
    let column = |field, name| json!({"field": field, "type": "bytes", "name": name, "parameters": {"scale": "2"}});
    let columns = [
        column("price", "org.apache.kafka.connect.data.Decimal"),
        column("flags", "io.debezium.data.Bits"),
    ];
    let after = json!({"field": "after", "type": "struct", "name": "Row", "fields": columns});
    let event = json!({
        "schema": {"type": "struct", "fields": [{"field": "op", "type": "string"}, after]},
        "payload": {"op": "u", "after": {"price": "bm90IHNlbnQ=", "flags": "bm90IHNlbnQ="}},
    });
    let args = ["decode", "--changes", "--report", "json", "--placeholder", "not sent"];
    let change = Scratch::new().pipe(&args, event.to_string()).exits(0).json();
    assert_eq!(change["unavailable"], json!(["price", "flags"]));
}

#[test]
fn encode_refuses_what_it_would_have_to_change() {
    let scratch = Scratch::new();
    scratch.write("map.thrift", "struct T { 1: map<double, i32> m }");
    scratch.write("time.avsc", r#"{"type": "int", "logicalType": "time-millis"}"#);
    let time = "syntax = 'proto3'; import 'google/protobuf/timestamp.proto';
                message T { google.protobuf.Timestamp t = 1; }";
    scratch.write("time.proto", time);
    for (flags, value, why) in [
        (
            &["map.thrift", "-f", "thrift-compact"][..],
            r#"{"m":{"1":1,"1.0":2}}"#,
            "this key already",
        ),
        (&["time.avsc"], r#""23:59:60""#, "leap second"),
        (&["time.avsc"], r#""1234""#, "expected a time"),
        (&["time.proto"], r#"{"t":"2016-12-31T23:59:60Z"}"#, "leap second"),
        (&["time.proto"], r#"{"t":"2024-01-02T03:04:05.1234567891Z"}"#, "more than 9 digits"),
    ] {
        scratch
            .pipe(&[&["encode", "--write", "hex", "-s"], flags].concat(), value)
            .exits(1)
            .says(why);
    }
}

#[test]
fn a_change_keeps_a_key_that_cannot_be_read() {
    let args = ["decode", "--changes", "--read", "records"];
    Scratch::new().pipe(&args, r#"{"key":"/wE=","value":null}"#).exits(0).shows("base64: /wE=");
}
