//! Each cause of a fault gets its hint, and a fault with no known cause gets none.

use serde_json::json;

use crate::person;
use crate::support::{Scratch, fixture};

const PROTO: &str = r#"syntax = "proto3";
message Number { int32 n = 1; }
message Text { string n = 1; message First { int64 a = 7; } message Second { bytes b = 9; } }
message Third { string c = 3; }"#;

#[track_caller]
fn causes(flags: &str, payload: &str) -> Vec<String> {
    let scratch = Scratch::new();
    scratch.write("s.proto", PROTO).write("string.avsc", r#""string""#);
    let fields = ["a", "b", "c", "d", "e"].map(|name| json!({"name": name, "type": "string"}));
    scratch
        .write("texts.avsc", json!({"type": "record", "name": "T", "fields": fields}).to_string());
    for name in ["person.avsc", "person.proto"] {
        scratch.write(name, std::fs::read(fixture(name)).unwrap());
    }
    let args = ["annotate", "--report", "json", "--hex", payload]
        .into_iter()
        .chain(flags.split_whitespace());
    let report = scratch.run(&args.collect::<Vec<_>>()).exits(1).json();
    let hints = report["hints"].as_array().unwrap().iter();
    hints.map(|hint| hint["cause"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn damage_on_the_way() {
    assert_eq!(causes("-s s.proto -t Number", "08 96 01 0a"), ["trailing-newline"]);
    assert_eq!(causes("", "08 96 01 0a"), ["trailing-newline"]);
    assert_eq!(
        causes("-s person.avsc", &format!("0000000001{}0a", person::AVRO)),
        ["trailing-newline"]
    );
    assert_eq!(causes("-s s.proto -t Text", "0d 0a 02 68 69"), ["crlf"]);
    assert_eq!(causes("-s string.avsc", &format!("efbfbd01{}", "61".repeat(64))), ["utf8-damage"]);
    assert_eq!(causes("-s person.avsc", &person::AVRO[..30]), ["truncated"]);
    assert_eq!(causes("-s person.proto", &person::PROTOBUF[..30]), ["truncated"]);
}

#[test]
fn text_given_as_bytes() {
    for text in [person::AVRO, "DlJpY2FyZG8CHAIMTWFydmVsAA==\n"] {
        assert_eq!(causes("-s person.avsc", &hex::encode(text)), ["text-encoded"]);
    }
}

/// The Avro record, as Python's gzip, zstandard, lz4 and cramjam compress it.
#[test]
fn compressed_data_given_as_bytes() {
    for payload in [
        "1f8b0800000000000203e30bca4c4e2c4ac9679261e2f14d2c2a4bcd6100005194dc0913000000",
        "28b52ffd20139900000e5269636172646f021c020c4d617276656c00",
        "04224d1868401300000000000000fa130000800e5269636172646f021c020c4d617276656c0000000000",
        "13480e5269636172646f021c020c4d617276656c00",
    ] {
        assert_eq!(causes("-s person.avsc", payload), ["compressed"], "{payload}");
    }
}

#[test]
fn another_format() {
    let json = hex::encode(person::JSON);
    for payload in
        [&json, "aced000574000161", "4f626a010000", person::PROTOBUF, person::THRIFT_BINARY]
    {
        assert_eq!(causes("-s person.avsc --read raw", payload), ["other-format"], "{payload}");
    }
}

/// Thrift's compact protocol reads these bytes as a list of two strings.
#[test]
fn a_cut_that_happens_to_read_as_a_list_is_still_a_cut() {
    assert_eq!(causes("-s person.avsc", "2803616263026465"), ["truncated"]);
}

/// Protobuf reads each two bytes as a field that holds a number.
#[test]
fn a_cut_behind_several_sound_strings_is_no_other_format() {
    let payload = "0861206120 0820612061 0861206120 0820612061 0861";
    assert_eq!(causes("-s texts.avsc", payload), ["truncated"]);
}

#[test]
fn a_wrong_wire_type_before_the_end_is_no_cut() {
    assert_eq!(causes("-s person.proto", "08 ff01 52 7f 80"), [""; 0]);
}

#[test]
fn a_prefix_misread() {
    let avro = person::AVRO;
    assert_eq!(causes("-s person.avsc --prefix none", &format!("0000000001{avro}")), ["prefix"]);
    assert_eq!(
        causes("-s person.avsc --prefix confluent", &format!("000000000000000001{avro}")),
        ["prefix"]
    );
    assert_eq!(causes("-s person.avsc --prefix confluent", avro), ["prefix"]);
    assert_eq!(causes("-s person.avsc", &format!("00000000010000000001{avro}")), ["prefix"]);
    assert_eq!(causes("-s person.avsc", &format!("00000013{avro}")), ["prefix"]);
}

#[test]
fn message_indexes_missing_reversed_or_left_over() {
    assert_eq!(causes("-s s.proto", "00 00000001 08 96 01"), ["message-index"]);
    assert_eq!(causes("-s s.proto -t Number", "00 00000001 08 96 01"), ["message-index"]);
    // Text.First is [1, 0].
    assert_eq!(causes("-s s.proto", "00 00000001 04 00 02 38 01"), ["message-index"]);
    assert_eq!(causes("-s s.proto -t Number", "00 08 96 01"), ["message-index"]);
}

#[test]
fn another_type_of_the_schema() {
    assert_eq!(causes("-s s.proto -t Number", "0a 02 68 69"), ["other-schema"]);
}

#[test]
fn no_hint_without_evidence() {
    assert_eq!(causes("-s person.avsc", "0c5269636172646f023134040e4d617276656c00"), [""; 0]);
    assert_eq!(causes("-s person.avsc", "0c5269636172646f023134040e4d617276656c0a"), [""; 0]);
    // A string may hold U+FFFD by right.
    assert_eq!(causes("-s person.avsc", "06efbfbd0500"), [""; 0]);
}

#[test]
fn decode_gives_the_hint_and_repairs_nothing() {
    let payload = format!("{}0a", person::AVRO);
    let run = Scratch::new().run(&["decode", "-s", &fixture("person.avsc"), "--hex", &payload]);
    assert_eq!(run.exits(1).says("hint (trailing-newline)").text(), "");
}

#[test]
fn several_records_in_one_file() {
    let record = format!("0000000001{}", person::AVRO);
    assert_eq!(causes("-s person.avsc", &format!("{record}0a{record}0a")), ["trailing-newline"]);
    assert_eq!(causes("-s person.avsc", &person::AVRO.repeat(3)), ["prefix"]);
}

#[test]
fn a_chance_reading_adds_no_second_hint() {
    assert_eq!(causes("-s person.avsc", "0000000001044c6900"), ["truncated"]);
    assert_eq!(causes("-s person.proto", "0d0a09416c6578616e6472611060"), ["crlf"]);
    assert_eq!(causes("", "0a045a6fc3ab0a"), ["trailing-newline"]);
    assert_eq!(causes("-s person.proto", &format!("00{}", person::PROTOBUF)), ["message-index"]);
}
