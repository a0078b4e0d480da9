//! `redact`: what lies around a body, what is let through, and what it says. The properties of
//! bodies are tested beside the code.

use std::io::{Read as _, Write as _};

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::person::{self, AVRO};
use crate::support::{Run, Scratch, fixture};

const SECRET: &str = "Ricardo";

/// Redacts one payload, of which `secret` may be in neither output, as text or in hex.
fn hiding(secret: &str, flags: &[&str], payload: impl AsRef<[u8]>) -> Run {
    let run = Scratch::new().pipe(&[&["redact"], flags].concat(), payload);
    let said = String::from_utf8_lossy(&run.stdout) + &*run.stderr;
    assert!(!said.contains(secret) && !said.contains(&hex::encode(secret)), "{said}");
    run
}

fn read(command: &str, flags: &[&str], payload: &[u8]) -> Run {
    let report = if command == "annotate" { &["--report", "json"][..] } else { &[] };
    Scratch::new().pipe(&[&[command], report, flags].concat(), payload)
}

fn bytes(hex: impl AsRef<[u8]>) -> Vec<u8> {
    hex::decode(hex).unwrap()
}

#[test]
fn the_prefix_and_the_fault_stay_in_every_format() {
    for (schema, format, body) in person::encodings() {
        let prefix = if format == "protobuf" { "000000000700" } else { "0000000007" };
        let (flags, cut) = (["-s", &schema, "-f", format], &body[..body.len() - 4]);
        let payload = bytes(format!("{prefix}{cut}"));
        let redacted = hiding(SECRET, &flags, &payload).exits(0).stdout;
        assert!(redacted.starts_with(&bytes(prefix)) && redacted.len() == payload.len());
        let fault = |payload| {
            let report = read("annotate", &flags, payload).exits(1).json();
            ["offset", "path"].map(|member| report["fault"].get(member).unwrap().clone())
        };
        assert_eq!(fault(&redacted), fault(&payload), "{format}");
    }
}

#[test]
fn only_keep_lets_a_value_through() {
    let schema = fixture("person.avsc");
    let keeping = |path| hiding(SECRET, &["-s", &schema, "--keep", path], bytes(AVRO));
    assert_eq!(
        read("decode", &["-s", &schema], &keeping("interests[]").exits(0).stdout).json(),
        json!({"userName": "xxxxxxx", "favoriteNumber": 0, "interests": ["Marvel"]})
    );
    assert!(keeping("intrests").exits(2).says("--keep intrests").stdout.is_empty());
    keeping("a[").exits(2).says("expected a path");
}

#[test]
fn keys_and_headers_go_and_an_id_in_a_header_stays() {
    let header = |key: &str, value: &[u8]| json!({"key": key, "value": STANDARD.encode(value)});
    let headers = [header(SECRET, b"Ricardo"), header("__value_schema_id", b"\0\0\0\0\x07")];
    let (key, value) = (STANDARD.encode(SECRET), STANDARD.encode(bytes(AVRO)));
    let line = json!({"topic": "t", "offset": 3, "headers": headers, "key": key, "value": value});
    let flags = ["-s", &fixture("person.avsc"), "--read", "records"];
    let row = |more: &[&str]| {
        let redacted = read("redact", &[&flags, more].concat(), line.to_string().as_bytes());
        read("decode", &[&flags[..], &["--meta"]].concat(), &redacted.exits(0).stdout).json()
    };
    let hidden = row(&[]);
    assert!(!hidden.to_string().contains(SECRET), "{hidden}");
    assert_eq!([&hidden["key"], &hidden["schema_id"]], [&json!("xxxxxxx"), &json!(7)]);
    assert_eq!(row(&["--keep-names"])["headers"][0], json!({"key": SECRET, "value": "xxxxxxx"}));
    let kept = row(&["--keep", "key:", "--keep", "header:Ricardo"]);
    assert_eq!([&kept["key"], &kept["headers"][0]["value"]], [SECRET; 2]);
}

#[test]
fn a_key_that_starts_like_a_prefix_goes_whole() {
    for key in ["0000000005f5e0ff", "000012340000000000000001"] {
        let line = json!({"key": STANDARD.encode(bytes(key)), "value": null}).to_string();
        let row = read("redact", &["--read", "records"], line.as_bytes()).exits(0).json();
        assert_eq!(row["key"], STANDARD.encode("x".repeat(key.len() / 2)));
    }
}

#[test]
fn keys_of_one_length_get_the_same_placeholder() {
    let flags = ["-s", &fixture("person.avsc"), "--read", "records"];
    for key in [&123_i64.to_be_bytes(), &[0xff; 8], b"12345678", b"{\"id\":7}", b"Ricardo!"] {
        let line = json!({"key": STANDARD.encode(key), "value": null}).to_string();
        let row = read("redact", &flags, line.as_bytes()).exits(0).json();
        assert_eq!(row["key"], STANDARD.encode("xxxxxxxx"));
    }
}

#[test]
fn a_long_is_no_prefix_until_the_user_says_so() {
    let (long, schema) = (123_456_789_i64.to_be_bytes(), fixture("person.avsc"));
    assert_eq!(read("redact", &[], &long).says("Kafka long").text(), "xxxxxxxx");
    assert_eq!(read("redact", &["-s", &schema], &long).says("Kafka long").text(), "xxxxxxxx");
    let stated = read("redact", &["-s", &schema, "--prefix", "confluent"], &long).exits(0);
    assert_eq!(stated.stdout[..5], long[..5]);
}

#[test]
fn a_number_that_is_taken_for_a_size_or_a_field_number_goes() {
    let scratch = Scratch::new();
    scratch.write("map.avsc", r#"{"type": "map", "values": "string"}"#);
    let map = scratch.path("map.avsc").to_str().unwrap().to_owned();
    let (avro, protobuf) = (fixture("person.avsc"), fixture("person.proto"));
    for (schema, payload, redacted) in [
        (&avro, "d88afcccd0c8cd0e", "8080808080808001"),
        (&avro, "e69db1e4baace983bd00", "84808080808080808000"),
        (&map, "d88afcccd0c8cd0e0241024100", "80808080808080010230027800"),
        (&map, "d78afcccd0c8cd0e", "8180808080808001"),
        (&map, "02d88afccc0e41", "02808080800178"),
        (&protobuf, "0aac85bea6a8e4a607", "0a8080808080808001"),
        (&protobuf, "0a00d88afccc0141", "0a00808080800100"),
    ] {
        let run = read("redact", &["-s", schema, "--prefix", "none"], &bytes(payload)).exits(0);
        assert_eq!(hex::encode(run.stdout), redacted);
    }
}

#[test]
fn text_that_passes_for_nested_or_unordered_fields_goes() {
    let nested = hiding("QZ", &["-f", "thrift-compact"], b"\x0cQZJKWVQZJKWV").exits(1);
    assert_eq!(nested.says("another fault").text(), "\x0cxxxxxxxxxxxx");
    assert_eq!(hiding("P", &["-f", "protobuf"], b"XaPpHy").exits(0).stdout, b"\x4a\x04xxxx");
}

#[test]
fn a_message_index_or_name_that_no_schema_has_goes() {
    for selector in ["02d88a04", "080a06515a4a4b5756"] {
        let payload = bytes(format!("0000000007{selector}0801"));
        let run = read("redact", &["-f", "protobuf"], &payload).exits(0).says("may be data");
        assert_eq!(run.stdout, [&payload[..5], &vec![b'x'; payload.len() - 5]].concat());
    }
}

#[test]
fn a_guess_is_overwritten_until_its_format_is_stated() {
    let payload = b"\x0a\x07Ricardo\x10\x0e";
    assert_eq!(hiding(SECRET, &[], payload).exits(0).says("-f protobuf").text(), "x".repeat(11));
    let stated = hiding(SECRET, &["-f", "protobuf"], payload).exits(0);
    assert_eq!(stated.stdout, b"\x0a\x07xxxxxxx\x10\x00");
}

#[test]
fn unknown_bytes_that_pass_for_a_message_and_text_that_passes_for_fields_go_whole() {
    let flags = ["-s", &fixture("person.proto")];
    let nested = hiding("\x08", &flags, b"\x0a\x00\x4a\x04\x08\x01\x10\x02").exits(0);
    assert_eq!(nested.stdout, b"\x0a\x00\x4a\x04xxxx");
    // Behind too short a length, each other letter is a tag.
    let misread = hiding("H", &flags, b"\x0a\x01AHaPpXy@z\x07").exits(0);
    assert_eq!(misread.stdout[..11], *b"\x0a\x01x\x42\x06xxxxxx");
    assert_eq!(read("annotate", &flags, &misread.stdout).json()["fault"]["offset"], 11);
}

#[test]
fn an_any_keeps_the_type_that_its_content_is_read_with() {
    let flags = ["-s", &fixture("protobuf/modern.proto"), "-t", "Event"];
    let detail = |text| json!({"@type": "x/modern.Event", "text": text});
    let event = json!({"detail": detail(SECRET)}).to_string();
    let redacted = hiding(SECRET, &flags, read("encode", &flags, event.as_bytes()).exits(0).stdout);
    let decoded = read("decode", &flags, &redacted.exits(0).stdout).json();
    assert_eq!(decoded["detail"]["text"], detail("xxxxxxx")["text"]);
}

#[test]
fn a_thrift_call_keeps_its_function_and_loses_its_transports_headers() {
    let header = b"\x02\x00\x01\x01\x04user\x07Ricardo\x09\x07Ricardo\0\0";
    let call = b"\x82\x21\x05\x04find\x18\x07Ricardo\x00";
    let frame = [&b"\x0f\xff\0\0\0\0\0\x05\0\x07"[..], header, call].concat();
    let payload = [&(frame.len() as u32).to_be_bytes()[..], &frame].concat();
    let flags = ["-s", &fixture("thrift/shop.thrift")];
    let decoded = read("decode", &flags, &hiding(SECRET, &flags, payload).exits(0).stdout).json();
    assert_eq!([&decoded["method"], &decoded["arguments"]["id"]], ["find", "xxxxxxx"]);
}

#[test]
fn compressed_content_is_redacted_and_compressed_again() {
    let prefix = bytes("0305b7b4a7f09c964e4aa687fb5de9ef0c63");
    let mut encoder = flate2::write::ZlibEncoder::new(prefix.clone(), Default::default());
    encoder.write_all(&bytes(AVRO)).unwrap();
    let redacted = hiding(SECRET, &["-s", &fixture("person.avsc")], encoder.finish().unwrap());
    let (redacted, mut content) = (redacted.exits(0).stdout, Vec::new());
    let mut decoder = flate2::read::ZlibDecoder::new(redacted.strip_prefix(&prefix[..]).unwrap());
    decoder.read_to_end(&mut content).unwrap();
    assert_eq!(content, b"\x0exxxxxxx\x02\x00\x02\x0cxxxxxx\x00");
}

#[test]
fn a_container_keeps_its_schema_and_none_of_its_other_metadata() {
    let schema = fixture("person.avsc");
    let file = read("encode", &["-s", &schema, "--write", "container"], person::JSON.as_bytes());
    let file = [&b"Obj\x01\x06\x0aowner\x0eRicardo"[..], &file.exits(0).stdout[5..]].concat();
    read("decode", &[], &file).exits(0).shows(SECRET);
    read("decode", &[], &hiding(SECRET, &[], file).exits(0).stdout).exits(0).shows("xxxxxxx");
}

#[test]
fn forms_that_are_only_read_become_records_without_their_data() {
    let schema = fixture("person.avsc");
    for (form, file) in [
        ("pulsar", "people.pulsar"),
        ("kcat", "people.kcat"),
        ("lambda", "people-lambda.json"),
        ("segment", "00000000000000000000.log"),
    ] {
        let file = std::fs::read(fixture(&format!("records/{file}"))).unwrap();
        let rows = |form, file: &[u8]| {
            read("decode", &["-s", &schema, "--meta", "--read", form], file).json_lines()
        };
        let redacted = read("redact", &["-s", &schema, "--read", form], &file).exits(0).stdout;
        let (before, after) = (rows(form, &file), rows("records", &redacted));
        assert!(before.len() == after.len() && json!(before).to_string().contains(SECRET));
        for row in after {
            let headers = row["headers"].as_array().unwrap().iter().map(|it| &it["value"]);
            let texts = headers.chain([&row["key"], &row["value"]["userName"]]);
            assert!(
                texts.filter_map(Value::as_str).flat_map(str::chars).all(|c| c == 'x'),
                "{row}"
            );
        }
    }
}

#[test]
fn json_keeps_only_the_names_that_a_schema_declares() {
    let scratch = Scratch::new();
    scratch.write("s.json", r#"{"type":"object","properties":{"by":{},"n":{"type":"integer"}}}"#);
    let (schema, line) = (scratch.path("s.json"), r#"{"by":{"Ricardo":12.25,"Ada":true},"n":"7"}"#);
    let run =
        |flags: &[&str]| hiding(SECRET, &[&["--read", "json"], flags].concat(), line).exits(0);
    assert_eq!(
        run(&["-s", schema.to_str().unwrap()]).text(),
        "{\"by\":{\"xxxxxx0\":100.5,\"xx1\":true},\"n\":\"x\"}\n"
    );
    run(&[]).shows(r#"{"x0":{"xxxxxx0":"#);
    run(&["--keep", "by.Ada"]).shows(r#"{"by":{"xxxxxx0":100.5,"Ada":true},"0":"x"}"#);
}

#[test]
fn an_envelope_keeps_its_schema() {
    let redacted = hiding("MDk=", &[], std::fs::read(fixture("connect/order.json")).unwrap());
    let decoded = read("decode", &[], &redacted.exits(0).stdout).exits(0).json();
    assert_eq!((&decoded["id"], decoded["price"].is_string()), (&json!(1), true));
}

#[test]
fn a_placeholder_that_its_schema_refuses_is_a_finding() {
    let scratch = Scratch::new();
    let members = json!({"who": {"enum": [SECRET]}, "at": {"format": "date-time"}});
    scratch.write("s.json", json!({"type": "object", "properties": members}).to_string());
    let (schema, line) =
        (scratch.path("s.json"), r#"{"who":"Ricardo","at":"2024-01-02T03:04:05Z"}"#);
    let flags = ["-s", schema.to_str().unwrap()];
    hiding(SECRET, &flags, line).exits(1).says("at offset 7, in who");
    let kept = hiding("2024", &[&flags[..], &["--keep", "who"]].concat(), line).exits(0);
    read("decode", &flags, &kept.stdout).exits(0);
}

#[test]
fn input_that_is_no_record_is_left_out_and_not_quoted() {
    let flags = ["-s", &fixture("person.avsc"), "--read", "records"];
    let lines = format!("{{\"value\":null,\"{SECRET}\":1}}\n{{\"value\":null}}\n");
    assert_eq!(hiding(SECRET, &flags, lines).exits(1).says("left out").json_lines().len(), 1);
}

#[test]
fn the_input_is_never_replaced() {
    let scratch = Scratch::new();
    scratch.write("p.bin", bytes(AVRO));
    scratch.run(&["redact", "-s", &fixture("person.avsc"), "p.bin", "-o", "p.bin"]).exits(2);
    assert_eq!(scratch.read("p.bin"), bytes(AVRO));
}

#[test]
fn neither_a_fault_nor_a_schema_gives_a_boolean_away() {
    let scratch = Scratch::new();
    let schema = |middle| format!(r#"{{"properties":{{"a":{{}},"b":{middle},"c":{{}}}}}}"#);
    let redact = |[a, b, c]: [&str; 3]| {
        let args = ["redact", "-s", "s.schema.json", "--read", "json"];
        scratch.pipe(&args, format!(r#"{{"a":{a},"b":{b},"c":{c}}}"#)).exits(0).text().to_owned()
    };
    scratch.write("s.schema.json", schema(r#"{"type":"integer"}"#));
    for faulty in ["1.5", r#""x""#, "true"] {
        assert_eq!(redact(["false", faulty, "true"]), redact(["true", faulty, "false"]));
    }
    assert_eq!(redact(["true", "false", "true"]), redact(["false", "true", "true"]));
    scratch.write("s.schema.json", schema(r#"{"const":false}"#));
    assert_eq!(redact(["false", "false", "true"]), redact(["true", "false", "false"]));
}

#[test]
fn json_booleans_all_read_as_true() {
    let redact = |[a, b, c]: [bool; 3], flags: &[&str]| {
        let args = [&["redact", "--read", "json", "--keep-names"], flags].concat();
        Scratch::new().pipe(&args, format!(r#"{{"a":{a},"b":{b},"c":{c}}}"#)).exits(0)
    };
    for values in [[true, false, false], [false, true, false], [false, false, true]] {
        assert_eq!(redact(values, &[]).text(), "{\"a\":true  ,\"b\":true,\"c\":true}\n");
    }
    redact([false; 3], &["--keep", "a"]).shows(r#""a":false"#);
}
