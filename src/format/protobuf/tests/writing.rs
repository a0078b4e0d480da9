//! What the writer makes of JSON, and what it refuses.

use serde_json::{Value, json};

use super::support::{EDITION, EDITION_SET, LEGACY, MODERN, Subject, bytes};
use crate::format::Style;

fn refusal(subject: &Subject, value: Value) -> String {
    subject.encode(Style::Plain, &value).unwrap_err()
}

#[test]
fn fields_go_in_order_of_number_and_entries_in_the_order_given() {
    let value = json!({"counts": {"b": 0, "a": 1, "c": 2}, "deltas": [-1, "1"], "retries": 0});
    let wanted = bytes("1000 1a020102 2a050a01621000 2a050a01611001 2a050a01631002");
    assert_eq!(MODERN.encode(Style::Plain, &value), Ok(wanted));
}

#[test]
fn editions_decide_presence_packing_and_delimiting() {
    let value = json!({
        "count": 0, "offset": 0, "packed_samples": [1, 2], "loose_samples": [1, 2],
        "probe": {"id": 0}, "spare": {"id": 0}, "raw_label": {"base64": "/w=="},
        "probes": {"": {"id": 1}},
    });
    let wanted = bytes("1000 1a020102 20012002 2b08002c 32020800 4a01ff 52060a0012020801");
    for subject in [&EDITION, &EDITION_SET] {
        assert_eq!(subject.encode(Style::Plain, &value).as_ref(), Ok(&wanted));
    }
}

#[test]
fn null_is_absence_except_for_a_value() {
    let value = json!({"retries": null, "text": null, "nested": {}, "setting": null});
    assert_eq!(MODERN.encode(Style::Spec, &value), Ok(bytes("4200 6a020800")));
}

#[test]
fn a_refusal_has_the_path() {
    assert_eq!(
        refusal(&LEGACY, json!({"parts": [{"id": 1}, {}]})),
        "$.parts[1].id: legacy.Part requires this field"
    );
    assert_eq!(
        refusal(&LEGACY, json!({"tint": "RED", "note": ""})),
        "$.note: \"tint\" is set too, and oneof choice holds only one"
    );
    assert_eq!(
        refusal(&LEGACY, json!({"part": {"id": 1, "nmae": ""}})),
        "$.part.nmae: legacy.Part has no such field; its fields are: id, name"
    );
    assert_eq!(
        refusal(&LEGACY, json!({"color": 9})),
        "$.color: expected a value of the closed enum Color (RED, GREEN, BLUE), found 9"
    );
    assert_eq!(
        refusal(&LEGACY, json!({"color_by_id": {}, "colorById": {}})),
        "$.colorById: \"color_by_id\" names the same field"
    );
    assert_eq!(
        refusal(&MODERN, json!({"counts": {"a b": 2147483648_i64}})),
        "$.counts[\"a b\"]: expected a signed 32-bit integer, found 2147483648"
    );
    assert!(refusal(&MODERN, json!({"at": "today"})).starts_with("$.at: expected a timestamp"));
    assert!(refusal(&MODERN, json!({"detail": {"@type": "x/Y", "a": 1}})).contains("no such type"));
}

#[test]
fn two_spellings_of_one_key_are_refused() {
    assert_eq!(
        refusal(&LEGACY, json!({"color_by_id": {"1": "RED", "1.0": "BLUE"}})),
        "$.color_by_id[\"1.0\"]: expected a whole number as the key, found \"1.0\""
    );
}
