//! Verdicts on payloads whose bytes follow the specifications of their formats.

use std::sync::Arc;

use super::fit::Fit;
use super::query::Setting;
use super::*;
use crate::format::{Bundle, Format, Plan, Schema, Source};
use crate::prefix::{IdMap, Kind, Part, Placement, SchemaId};
use crate::records::Meta;
use crate::schemas::Catalog;
use crate::wire::Cursor;

const NAME: (&str, &str) =
    ("p.avsc", r#"{"type":"record","name":"P","fields":[{"name":"n","type":"string"}]}"#);
/// Five bytes or a null, which some payloads are both bare and prefixed.
const FIXED: (&str, &str) = ("f.avsc", r#"[{"type":"fixed","name":"F","size":5},"null"]"#);
const EVENT: (&str, &str) =
    ("e.thrift", "struct Event { 1: optional i32 kind; 20: optional i64 user; 21: string action }");
const NESTED: (&str, &str) = (
    "n.proto",
    r#"syntax = "proto3"; message O { map<int32, int32> m = 1;
       message A { int32 a = 1; int32 only_a = 2; } message B { int32 b = 1; int32 only_b = 3; } }"#,
);

fn compile((name, text): (&str, &str)) -> Schema {
    Schema::compile(&Source::new(name, text.as_bytes()), &Bundle::default()).unwrap()
}

fn detector(part: Part, schema: Option<(&str, &str)>) -> Detector {
    let mut choices = Choices::new(part, Arc::new(Catalog::new(Vec::new(), None)));
    choices.schema = schema.map(compile);
    Detector::new(choices)
}

/// The prefix, the format or the type, and the doubt or else the certainty.
fn summary(query: Query<'_>) -> String {
    let verdict = query.judge(check).unwrap();
    let reading = &verdict.reading;
    let prefix =
        reading.prefix.map_or("bare".into(), |it| format!("{} {}", it.kind().name(), it.id));
    let format = reading.plan.as_ref().map_or("?", |plan| plan.format_name());
    let certainty = match verdict.certainty {
        Certainty::Certain => "certain",
        Certainty::Guess => "guess",
        Certainty::Doubtful(doubt) => doubt.name(),
    };
    format!(
        "{prefix}, {format}, {certainty}{}",
        if verdict.fault.is_some() { ", fault" } else { "" }
    )
}

fn of(part: Part, schema: Option<(&str, &str)>, payload: &str) -> String {
    let payload = hex::decode(payload.replace(' ', "")).unwrap();
    summary(detector(part, schema).query(Meta::NONE, &payload))
}

fn value(schema: Option<(&str, &str)>, payload: &str) -> String {
    of(Part::Value, schema, payload)
}

#[test]
fn a_sound_record_is_read_once() {
    for (schema, payload) in [
        (Some(NAME), "046869"),
        (Some(NAME), "000000002a046869"),
        (Some(NAME), "00000000000000002a046869"),
        (Some(EVENT), "08000100000007 0b001500000000 00"),
        (Some(EVENT), "082a0470696e6700"),
        (Some(NESTED), "000000002a000a0408011002"),
    ] {
        let (detector, mut attempts) = (detector(Part::Value, schema), 0);
        let bytes = hex::decode(payload.replace(' ', "")).unwrap();
        let verdict = detector.judge(Meta::NONE, &bytes, |reading: &Reading<'_>| {
            attempts += 1;
            check(reading)
        });
        assert!(verdict.unwrap().fault.is_none() && attempts == 1, "{payload}: {attempts}");
    }
}

#[test]
fn a_long_id_wins_over_confluents_id_0() {
    let bytes = Some(("b.avsc", r#""bytes""#));
    assert_eq!(value(bytes, "00 000000000000002a 046869"), "apicurio-long 42, avro, certain");
    assert_eq!(value(Some(NAME), "00 00000000 0a6869686968"), "confluent 0, avro, certain");
}

#[test]
fn a_tie_is_a_doubt_whichever_way_the_input_settles_it() {
    assert_eq!(value(Some(FIXED), "000000000102"), "bare, avro, bare-or-prefixed");
    let detector = detector(Part::Value, Some(FIXED));
    let setting = Setting { usual_id: Some(Placement::Prefix), ..Setting::default() };
    let query = Query { setting, ..detector.query(Meta::NONE, &[0, 0, 0, 0, 1, 2]) };
    assert_eq!(summary(query), "confluent 1, avro, bare-or-prefixed");
    let chosen = Query { prefix: PrefixChoice::Only(Kind::Confluent), ..query };
    assert_eq!(summary(chosen), "confluent 1, avro, certain");
}

#[test]
fn a_prefix_is_certain_only_as_far_as_it_is_borne_out() {
    assert_eq!(value(None, "000000002a ff"), "confluent 42, ?, certain, fault");
    assert_eq!(value(None, "007fffffff ff"), "confluent 2147483647, ?, chance-prefix, fault");
    assert_eq!(value(Some(NAME), "000000002a 0468"), "confluent 42, avro, unread-body, fault");
    let mut map = IdMap::default();
    map.insert(SchemaId::Number(i32::MAX.into()), SchemaId::Number(1), None).unwrap();
    let detector = detector(Part::Value, None);
    let query = Query { map: Some(&map), ..detector.query(Meta::NONE, b"\0\x7f\xff\xff\xff\xff") };
    assert_eq!(summary(query), "confluent 2147483647, ?, certain, fault");
}

#[test]
fn an_evident_prefix_is_the_verdicts() {
    let (detector, mut random) = (detector(Part::Value, None), fastrand::Rng::with_seed(5));
    let mut evident = 0;
    for _ in 0..5000 {
        let mut byte = || if random.bool() { 0 } else { random.u8(..12) };
        let payload: Vec<u8> = (0..12).map(|_| byte()).collect();
        let query = detector.query(Meta::NONE, &payload);
        if let Some(prefix) = query.evident_prefix() {
            let verdict = query.judge(check).unwrap();
            let found = verdict.reading.prefix.map(|it| (it.kind(), it.id));
            assert_eq!((found, verdict.doubt()), (Some((prefix.kind(), prefix.id)), None));
            evident += 1;
        }
    }
    assert!(evident > 500, "{evident}");
}

#[test]
fn declared_fields_outweigh_unknown_ones() {
    let event = Some(("e.thrift", "struct E { 1: optional i32 kind; 20: optional i64 user }"));
    assert_eq!(value(event, "06280e00"), "bare, thrift-compact, certain");
    assert_eq!(value(event, "0628a6fd2b00"), "bare, thrift-compact, certain");
    assert_eq!(value(event, "080001 00000007 00"), "bare, thrift-binary, certain");
}

#[test]
fn a_nested_index_that_clients_count_differently_is_settled_by_the_fields_or_doubted() {
    let detector = detector(Part::Value, Some(NESTED));
    let judge = |body: &[u8]| {
        let payload = [b"\0\0\0\0\x01\x04\0\x02", body].concat();
        let verdict = detector.judge(Meta::NONE, &payload, check).unwrap();
        let name = verdict.reading.plan.as_ref().unwrap().type_name().unwrap().to_owned();
        (name, verdict.doubt().map(Doubt::name))
    };
    assert_eq!(judge(b"\x10\x01"), ("O.A".to_owned(), None));
    assert_eq!(judge(b"\x18\x01"), ("O.B".to_owned(), None));
    assert_eq!(judge(b"\x08\x01"), ("O.B".to_owned(), Some("either-type")));
}

#[test]
fn text_is_text() {
    for text in ["error", "inventory", "hi", "[INFO] up", "h\u{e9}llo w\u{f6}rld", "80"] {
        assert_eq!(value(None, &hex::encode(text)), "bare, text, certain", "{text}");
    }
    assert_eq!(value(None, &hex::encode("[1]")), "bare, json, certain");
    assert_eq!(value(None, &hex::encode(r#"{"a":"#)), "bare, json, certain, fault");
    assert_eq!(value(None, &hex::encode("\n\n0123456789")), "bare, protobuf, guess");
    let message = ("m.proto", r#"syntax = "proto3"; message M { int32 n = 1; }"#);
    assert_eq!(value(Some(message), &hex::encode("inventory")), "bare, ?, certain, fault");
}

#[test]
fn a_cut_message_is_called_by_its_own_format() {
    for payload in ["0801 120f 77617265686f757365", "082a 1213 6f72646572", "0807 120c 626c75"] {
        assert_eq!(value(None, payload), "bare, protobuf, guess, fault", "{payload}");
    }
    assert_eq!(
        value(None, "080001 00000007 0b0002 00000009 6869"),
        "bare, thrift-binary, guess, fault"
    );
    assert_eq!(value(None, "160e 1809 6869"), "bare, thrift-compact, guess, fault");
}

#[test]
fn a_number_that_went_through_a_text_decoder_is_doubted() {
    assert_eq!(value(Some(("l.avsc", r#""long""#)), "efbfbd01"), "bare, avro, utf8-damage");
    assert_eq!(value(Some(NAME), "06efbfbd"), "bare, avro, certain");
}

#[test]
fn a_long_key_is_never_a_certain_prefix() {
    let start = "0000018bcfe56800";
    assert_eq!(of(Part::Key, None, "0000000000000007"), "bare, long, guess");
    assert_eq!(of(Part::Key, None, "0000000001312d00"), "confluent 1, ?, long-key, fault");
    for window in [start, &format!("{start}00000000"), &start.repeat(2)] {
        let key = format!("0000000001312d00{window}");
        assert_eq!(of(Part::Key, None, &key), "confluent 1, ?, long-key, fault");
    }
    assert_eq!(of(Part::Key, Some(NAME), "0000000001046869"), "confluent 1, avro, certain");
}

#[test]
fn a_key_may_end_in_a_window() {
    let (start, end) = (1_700_000_000_000_i64, 1_700_000_060_000_i64);
    for (bytes, window) in [
        (start.to_be_bytes().to_vec(), Window::Time { start }),
        ([&start.to_be_bytes()[..], &[0, 0, 0, 3]].concat(), Window::Stored { start, sequence: 3 }),
        ([end.to_be_bytes(), start.to_be_bytes()].concat(), Window::Session { end, start }),
    ] {
        let (detector, payload) =
            (detector(Part::Key, Some(NAME)), [b"\0\0\0\0\x01\x06Kim", &bytes[..]].concat());
        let verdict = detector.judge(Meta::NONE, &payload, check).unwrap();
        assert!(verdict.fault.is_none() && verdict.reading.trace(true).tiles());
        assert_eq!(Window::read(verdict.reading.split_window().1), Some(window));
        assert!(value(Some(NAME), &hex::encode(&payload)).ends_with("fault"));
    }
}

#[test]
fn a_fit_counts_what_the_schema_knows() {
    let schema = compile(("m.proto", r#"syntax = "proto3"; message M { int32 n = 1; }"#));
    // Field 1 twice, and field 2 with a message in it.
    let fit = Fit::of(Plan::of(&schema).unwrap(), Cursor::new(b"\x08\x01\x08\x02\x12\x02\x08\x01"));
    assert_eq!((fit.declared, fit.overridden, fit.unknown, fit.score()), (2, 1, 1, 0));
    let guess = Plan::guess(Format::Protobuf).unwrap();
    assert!(!Fit::of(guess, Cursor::new(b"\xf8\xff\x07\x01")).is_clean(guess));
}
