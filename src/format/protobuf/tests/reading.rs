//! Particular payloads, with what the encoding guide and the ProtoJSON guide say they mean.

use super::support::{EDITION, LEGACY, MODERN, Subject, bytes, marks, nest, on_a_deep_stack};
use crate::format::Style;
use crate::format::protobuf::guess;
use crate::wire::{Check, Cursor, FaultKind, JsonSink, Mark, Trace};

fn guessed(payload: &[u8]) -> String {
    let mut json = Vec::new();
    guess(&mut Cursor::new(payload), &mut JsonSink::new(&mut json)).unwrap();
    String::from_utf8(json).unwrap()
}

#[test]
fn plain_fills_in_what_has_no_presence_and_spec_leaves_zeros_out() {
    let plain = |hex| EDITION.decode(Style::Plain, &bytes(hex)).unwrap();
    assert_eq!(
        plain(""),
        r#"{"count":0,"packed_samples":[],"loose_samples":[],"label":"","raw_label":"","probes":{}}"#
    );
    assert_eq!(EDITION.spec("0800 1000 1a00"), r#"{"offset":0}"#);
    assert_eq!(MODERN.spec("0a09 090000000000000080"), r#"{"scalars":{"aDouble":-0.0}}"#);
}

#[test]
fn later_fields_replace_scalars_merge_into_messages_and_clear_their_oneof() {
    let payload = "1001 0a021801 3a0161 2a050a016b1001 1002 0a022002 4200 2a050a016b1002";
    assert_eq!(
        MODERN.spec(payload),
        r#"{"scalars":{"anInt32":1,"anInt64":"2"},"retries":2,"counts":{"k":2},"nested":{}}"#
    );
    assert_eq!(
        marks(&MODERN.trace(&bytes(payload)), Mark::Overridden),
        [
            "0 retries: overridden by a later value",
            "6 text: overridden by a later member of its oneof",
            "9 counts[\"k\"]: overridden by a later entry with this key",
        ]
    );
    assert_eq!(MODERN.spec("42021001 3a0161 42023a00"), r#"{"nested":{"text":""}}"#);
}

#[test]
fn a_list_of_numbers_may_be_packed_or_not_and_interrupted() {
    assert_eq!(MODERN.spec("1801 1005 1a020203"), r#"{"retries":5,"deltas":["-1","1","-2"]}"#);
}

#[test]
fn a_required_field_may_come_in_any_part_of_a_merged_message() {
    assert_eq!(LEGACY.spec("0a03120161 0a020807"), r#"{"part":{"id":7,"name":"a"}}"#);
    assert_eq!(LEGACY.fault("12020801 1200 2001"), "6 parts[1].id: required field 1 is missing");
}

#[test]
fn groups_and_extensions_have_their_names() {
    assert_eq!(
        LEGACY.spec("1b08031c a2060178"),
        r#"{"extra":{"level":-2},"[legacy.trace_id]":"x"}"#
    );
}

#[test]
fn faults_name_the_place_and_what_was_expected() {
    for (hex, fault) in [
        (
            "3801",
            "0 text: expected wire type 2 (length and bytes) for string, found wire type 0 (varint)",
        ),
        ("3a0261ff 3a00", "3 text: expected UTF-8 text, found the bytes ff"),
        ("3a0561", "2 text: expected a string of 5 bytes, but the payload ends after 1"),
        (
            "1001 34",
            "2 : expected a field, found the end of group 6 (wire type 4), but no group is open",
        ),
        ("00", "0 : expected a tag, found field number 0, but they run from 1 to 536870911"),
        ("0f", "0 : expected a tag, found wire type 7, but there are only 0 to 5"),
        ("fb01", "2 #31: expected the end of group 31, but the payload ends here"),
    ] {
        assert_eq!(MODERN.fault(hex), fault);
    }
}

#[test]
fn unknown_fields_are_kept_in_both_styles_and_marked() {
    let payload = "1001 a00605 a00606 aa06026869";
    assert_eq!(MODERN.spec(payload), r##"{"retries":1,"#100":[5,6],"#101":"hi"}"##);
    assert!(MODERN.decode(Style::Plain, &bytes(payload)).unwrap().contains("\"#101\":\"hi\""));
    assert_eq!(marks(&MODERN.trace(&bytes(payload)), Mark::Unknown).len(), 3);
}

#[test]
fn an_open_enum_holds_any_number_and_a_closed_one_leaves_it_unknown() {
    assert_eq!(MODERN.spec("0a03800109"), r#"{"scalars":{"state":9}}"#);
    assert_eq!(LEGACY.spec("2001 2009"), r##"{"color":"GREEN","#4":9}"##);
    assert_eq!(LEGACY.spec("2a03010900"), r##"{"colors":["GREEN","RED"],"#5":9}"##);
    assert_eq!(LEGACY.spec("320408011009"), r##"{"#6":{"#1":1,"#2":9}}"##);
    assert_eq!(LEGACY.spec("4a0161 3809"), r##"{"#7":9,"note":"a"}"##);
    assert_eq!(EDITION.spec("3800"), r##"{"#7":0}"##);
}

#[test]
fn well_known_types_have_their_own_forms() {
    for (hex, json) in [
        ("4a08 0801 10c0843d 1000", r#"{"at":"1970-01-01T00:00:01Z"}"#),
        ("4a04 10c0843d", r#"{"at":"1970-01-01T00:00:00.001Z"}"#),
        ("520b 10ffffffffffffffffff01", r#"{"took":"-0.000000001s"}"#),
        ("5a08 0a03615f62 0a0163", r#"{"mask":"aB,c"}"#),
        ("6209 0a07 0a016b 12020800", r#"{"labels":{"k":null}}"#),
        ("7200", r#"{"size":"0"}"#),
    ] {
        assert_eq!(MODERN.spec(hex), json);
    }
}

#[test]
fn a_well_known_type_that_its_form_cannot_hold_is_an_ordinary_object() {
    assert_eq!(MODERN.spec("4a07 08808080808020"), r#"{"at":{"seconds":"1099511627776"}}"#);
    assert_eq!(MODERN.spec("4a04 0801 1802"), r##"{"at":{"seconds":"1","#3":2}}"##);
    assert_eq!(MODERN.spec("5a03 0a0141"), r#"{"mask":{"paths":["A"]}}"#);
}

#[test]
fn a_timestamp_is_text_from_the_year_1_to_the_year_9999() {
    let at = |seconds: i64| {
        let mut fields = vec![0x08];
        crate::wire::varint::write(seconds as u64, &mut fields);
        fields.extend(bytes("10c0843d"));
        MODERN.spec(&hex::encode(nest(0x4a, 1, &fields)))
    };
    assert_eq!(at(-62_135_596_800), r#"{"at":"0001-01-01T00:00:00.001Z"}"#);
    assert_eq!(at(253_402_300_799), r#"{"at":"9999-12-31T23:59:59.001Z"}"#);
    for seconds in [-62_135_596_801, 253_402_300_800, i64::MAX] {
        assert_eq!(at(seconds), format!(r#"{{"at":{{"seconds":"{seconds}","nanos":1000000}}}}"#));
    }
}

#[test]
fn an_any_is_opened_if_the_schema_has_its_type() {
    let any = |name: &str, content| {
        let parts = [nest(0x0a, 1, format!("x/{name}").as_bytes()), nest(0x12, 1, &bytes(content))];
        hex::encode(nest(0x7a, 1, &parts.concat()))
    };
    let json = |name, content| MODERN.spec(&any(name, content)).replace(name, "T");
    assert_eq!(json("modern.Event", "1001"), r#"{"detail":{"@type":"x/T","retries":1}}"#);
    assert_eq!(
        json("google.protobuf.Duration", "0801"),
        r#"{"detail":{"@type":"x/T","value":"1s"}}"#
    );
    assert_eq!(json("other.Thing", "1001"), r#"{"detail":{"@type":"x/T","value":"EAE="}}"#);
    assert!(
        MODERN.fault(&any("modern.Event", "3a01ff")).contains("detail.value.text: expected UTF-8")
    );
}

#[test]
fn editions_decide_delimiting_requiredness_and_utf8() {
    assert_eq!(EDITION.spec("2b08012c 32020802"), r#"{"probe":{"id":1},"spare":{"id":2}}"#);
    assert_eq!(EDITION.fault("2b2c"), "1 probe.id: required field 1 is missing");
    assert_eq!(EDITION.spec("4a01ff"), r#"{"rawLabel":{"base64":"/w=="}}"#);
    assert_eq!(EDITION.fault("4201ff"), "2 label: expected UTF-8 text, found the bytes ff");
}

#[test]
fn a_number_too_wide_for_its_field_is_cut_and_noted() {
    assert_eq!(MODERN.spec("10 8180808010"), r#"{"retries":1}"#);
    assert_eq!(
        marks(&MODERN.trace(&bytes("10 8180808010 10 ffffffffffffffffff01")), Mark::Note),
        ["1 retries: written as 4294967297, which int32 cannot hold"]
    );
}

#[test]
fn a_guess_gathers_repeats_and_gives_the_other_readings() {
    let payload = bytes("089601 1203089601 1a026869 089701 2203038e02 2d0000c0bf");
    assert_eq!(
        guessed(&payload),
        r##"{"#1":[150,151],"#2":{"#1":150},"#3":"hi","#4":"A44C","#5":3217031168}"##
    );
    assert_eq!(
        marks(&Trace::of(&payload, |sink| guess(&mut Cursor::new(&payload), sink)), Mark::Guess),
        [
            "1 #1: or zigzag 75",
            "4 #2: a message, or bytes",
            "6 #2.#1: or zigzag 75",
            "10 #3: or bytes or a message",
            "13 #1: or zigzag -76",
            "17 #4: or packed [3, 270]",
            "21 #5: or signed -1077936128, float -1.5",
        ]
    );
}

#[test]
fn nesting_is_read_up_to_the_limit_and_refused_beyond_it() {
    on_a_deep_stack(|| {
        let subject = Subject::of(
            "edition = '2023'; message A { repeated A list = 1; map<int32, A> map = 2;
             A group = 3 [features.message_encoding = DELIMITED]; int32 n = 4; }",
        );
        for (levels, verdict) in [(999, None), (1_000, Some(FaultKind::Limit))] {
            let in_maps = (0..levels).fold(vec![], |inner, _| nest(0x12, 2, &inner));
            let in_groups = [vec![0x1b; levels], vec![0x1c; levels]].concat();
            let unordered = nest(0x0a, levels, &bytes("2001 2002"));
            for payload in [unordered, in_maps, in_groups, nest(0x2a, levels, &bytes("0801"))] {
                assert_eq!(
                    subject.decode(Style::Plain, &payload).err().map(|it| it.kind()),
                    verdict
                );
                assert_eq!(subject.trace(&payload).fault.map(|it| it.fault.kind()), verdict);
            }
        }
        let guessed = guess(&mut Cursor::new(&nest(0x0a, 5_000, b"")), &mut Check);
        assert_eq!(guessed.unwrap_err().kind(), FaultKind::Limit);
    });
}
