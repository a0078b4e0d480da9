//! JSON Schema where drafts, validators and converters differ.

use serde_json::{Value, json};

use super::{brief, findings, harms, pair};

const DRAFT_7: &str = "http://json-schema.org/draft-07/schema#";
const DRAFT_2020: &str = "https://json-schema.org/draft/2020-12/schema";

fn diff(old: Value, new: Value) -> Value {
    pair("json", old, new).diff("old.json new.json")
}

#[test]
fn a_keyword_that_is_not_judged_changes_with_what_it_refers_to() {
    let dynamic = |ty| {
        json!({"$schema": DRAFT_2020, "properties": {"k": {"$dynamicRef": "#a"}},
        "$defs": {"a": {"$dynamicAnchor": "a", "type": ty}}})
    };
    assert_eq!(
        harms(&diff(dynamic("number"), dynamic("string"))),
        ["not-judged #/properties/k/$dynamicRef"]
    );
    assert_eq!(harms(&diff(dynamic("number"), dynamic("number"))), [""; 0]);
    let tuple = |ty, most| {
        json!({"prefixItems": [{"$ref": "#/$defs/a"}], "maxItems": most,
        "$defs": {"a": {"$ref": "#/$defs/b"}, "b": {"type": ty}}})
    };
    assert_eq!(harms(&diff(tuple("number", 1), tuple("string", 1))), ["not-judged #/prefixItems"]);
    assert_eq!(harms(&diff(tuple("number", 1), tuple("number", 2))), [""; 0]);
}

#[test]
fn a_keyword_beside_a_reference_is_ignored_only_where_the_draft_says_so() {
    let under = |draft: Option<&str>, limits: [u32; 2]| {
        let [old, new] = limits.map(|most| {
            let mut schema = json!({"items": {"$ref": "#/$defs/a", "maxLength": most},
                "$defs": {"a": {"type": "string"}}});
            if let Some(draft) = draft {
                schema["$schema"] = draft.into();
            }
            schema
        });
        harms(&diff(old, new))
    };
    assert_eq!(under(None, [4, 3]), ["not-judged #/items/maxLength"]);
    assert_eq!(under(None, [3, 4]), [""; 0]);
    assert_eq!(under(Some(DRAFT_7), [4, 3]), [""; 0]);
    assert_eq!(under(Some(DRAFT_2020), [4, 3]), ["constraint-tightened #/items/maxLength"]);
}

#[test]
fn dependencies_promise_nothing_once_retired() {
    let schema = |draft, keyword: &str| json!({"$schema": draft, keyword: {"a": ["b"]}});
    let from = |draft| {
        harms(&diff(schema(draft, "dependencies"), schema(DRAFT_2020, "dependentRequired")))
    };
    assert_eq!(from(DRAFT_2020), ["not-judged #/dependentRequired"]);
    assert_eq!(from(DRAFT_7), [""; 0]);
}

#[test]
fn the_format_of_a_number_counts() {
    let integer = |format| json!({"type": "integer", "format": format});
    assert_eq!(brief(&diff(integer("int64"), integer("int32"))), ["not-judged #/format"]);
    assert_eq!(brief(&diff(integer("int32"), integer("int64"))), ["changed #/format"]);
}

#[test]
fn each_definition_of_a_library_is_a_payload() {
    let old = json!({"type": "object", "definitions": {"Money": {"type": "number"}, "Id": {}}});
    let new = json!({"type": "object", "definitions": {"Money": {"type": "string"}, "Key": {}}});
    let expected = [
        "type-mismatch #/definitions/Money/type",
        "definition-removed #/definitions/Id",
        "added #/definitions/Key",
    ];
    assert_eq!(brief(&diff(old, new)), expected);
}

#[test]
fn a_title_that_names_a_logical_type_of_connect_is_a_unit() {
    let titled = |title| json!({"type": "integer", "title": title});
    let [millis, micros] =
        ["io.debezium.time.Timestamp", "io.debezium.time.MicroTimestamp"].map(titled);
    let nullable = |schema: &Value| json!({"oneOf": [{"type": "null"}, schema]});
    assert_eq!(brief(&diff(millis.clone(), micros.clone())), ["unit-changed #/title"]);
    assert_eq!(harms(&diff(millis.clone(), nullable(&micros))), ["unit-changed #/oneOf/1/title"]);
    assert_eq!(harms(&diff(millis.clone(), nullable(&millis))), [""; 0]);
    assert_eq!(brief(&diff(titled("Time"), millis)), ["meaning-changed #/title"]);
}

#[test]
fn a_limit_that_rules_out_nothing_passes() {
    let passes = |ty, (old, from): (&str, f64), (new, to): (&str, f64)| {
        diff(json!({"type": ty, old: from}), json!({"type": ty, new: to}))["compatible"] == true
    };
    assert!(passes("integer", ("exclusiveMinimum", 0.0), ("minimum", 1.0)));
    assert!(passes("integer", ("minimum", -1.5), ("exclusiveMinimum", -1.25)));
    assert!(passes("integer", ("exclusiveMaximum", 10.0), ("maximum", 9.0)));
    assert!(!passes("integer", ("exclusiveMaximum", 10.5), ("maximum", 9.5)));
    assert!(!passes("integer", ("minimum", -1.0), ("exclusiveMinimum", -1.0)));
    assert!(!passes("number", ("exclusiveMinimum", 0.0), ("minimum", 1.0)));
    let closed = |most| {
        json!({"properties": {"a": {}, "b": {}}, "additionalProperties": false,
            "maxProperties": most})
    };
    assert_eq!(harms(&diff(closed(9), closed(2))), [""; 0]);
    assert_eq!(harms(&diff(closed(9), closed(1))), ["constraint-tightened #/maxProperties"]);
    let named = |pattern| {
        let mut schema = closed(9);
        schema["propertyNames"] = json!({"pattern": pattern});
        diff(closed(9), schema)["compatible"] == true
    };
    assert_eq!(["^[a-z]+$", "^a$"].map(named), [true, false]);
}

#[test]
fn a_type_that_becomes_nullable_gains_a_choice() {
    let text = json!({"type": "string"});
    let scratch = pair("json", &text, json!({"anyOf": [text, {"type": "null"}]}));
    assert_eq!(brief(&scratch.diff("old.json new.json")), ["added #/anyOf"]);
    let report = scratch.diff("old.json new.json --mode forward");
    assert_eq!(findings(&report)[0]["witness"]["hex"], hex::encode("null"));
}

/// Draft 7 core, section 4.3.1: unknown keywords are ignored.
#[test]
fn an_unknown_keyword_is_an_annotation() {
    let under = |draft: Option<&str>, keyword: &str| {
        let [old, new] = ["1-0-0", "1-0-1"].map(|version| {
            let mut schema = json!({"type": "object", keyword: {"version": [version]}});
            if let Some(draft) = draft {
                schema["$schema"] = draft.into();
            }
            schema
        });
        harms(&diff(old, new))
    };
    for draft in [None, Some(DRAFT_7), Some(DRAFT_2020), Some("http://example.com/own#")] {
        assert_eq!(under(draft, "self"), [""; 0]);
    }
    assert_eq!(under(Some(DRAFT_7), "dependentRequired"), [""; 0]);
    assert_eq!(under(None, "dependentRequired"), ["not-judged #/dependentRequired"]);
    assert_eq!(brief(&diff(json!({"unit": "cm"}), json!({}))), ["removed #/unit"]);
}

#[test]
fn a_new_optional_property_in_an_open_object_is_a_warning_wherever_it_is() {
    let places: [fn(Value) -> Value; 5] = [
        |it| it,
        |it| json!({"type": "array", "items": it}),
        |it| json!({"additionalProperties": it}),
        |it| json!({"anyOf": [{"type": "null"}, {"type": "object", "required": ["z"]}, it]}),
        |it| json!({"oneOf": [it, {"type": "object", "required": ["z"]}]}),
    ];
    for place in places {
        let old = json!({"type": "object", "required": ["a"], "properties": {"a": {}}});
        let mut new = old.clone();
        new["properties"]["b"] = json!({"type": "string"});
        let scratch = pair("json", place(old), place(new));
        let report = scratch.diff("old.json new.json");
        assert_eq!(report["compatible"], true, "{report:#}");
        assert_eq!(findings(&report)[0]["rule"], "property-in-open-object");
        for flags in ["--deny property-in-open-object", "--rules registry", "--strict"] {
            assert_eq!(scratch.diff(&format!("old.json new.json {flags}"))["compatible"], false);
        }
    }
}

#[test]
fn a_name_that_the_writer_declares_somewhere_is_not_a_new_property() {
    let with = |ty| json!({"type": "object", "properties": {"a": {"type": ty}}});
    for old in [
        json!({"type": "object", "anyOf": [with("integer"), with("string")]}),
        json!({"type": "object", "if": {"required": ["b"]}, "then": with("integer")}),
        json!({"type": "object", "additionalProperties": {"type": "integer"}}),
    ] {
        assert_eq!(diff(old.clone(), with("string"))["compatible"], false, "{old}");
    }
}

#[test]
fn a_limit_that_other_keywords_already_set_passes() {
    let passes = |old: Value, keyword: &str, limit: Value| {
        let mut new = old.clone();
        new[keyword] = limit;
        diff(old, new)["compatible"] == true
    };
    for old in [json!({"pattern": "^[0-9a-f]{35}x?$"}), json!({"format": "uuid"})] {
        assert_eq!([36, 35].map(|it| passes(old.clone(), "maxLength", it.into())), [true, false]);
    }
    let closes =
        |most| passes(json!({"maxProperties": most}), "additionalProperties", false.into());
    assert_eq!([0, 1].map(closes), [true, false]);
}

#[test]
fn a_new_branch_that_requires_an_open_name_is_a_warning() {
    let requiring = |name: &str| json!({"type": "object", "required": [name], "properties": {name: {"type": "string"}}});
    let mut first = requiring("key");
    first["properties"]["role"] = json!({"type": "string"});
    let gains = |name| diff(json!({"oneOf": [first]}), json!({"oneOf": [first, requiring(name)]}));
    assert_eq!(harms(&gains("token")), ["property-in-open-object #/oneOf/1/properties/token"]);
    assert_eq!(harms(&gains("role")), ["one-of-overlap #/oneOf"]);
}

#[test]
fn a_choice_that_gave_way_to_a_reference_is_filed_where_it_stood() {
    let id = json!({"$ref": "#/definitions/Id"});
    let schema = |id| json!({"properties": {"id": id}, "definitions": {"Id": {"type": "string"}}});
    let scratch = pair("json", schema(json!({"oneOf": [id, {"type": "null"}]})), schema(id));
    let report = scratch.diff("old.json new.json");
    assert_eq!(harms(&report), ["type-mismatch #/properties/id/oneOf"]);
    assert_eq!(scratch.reproduces(&report), 1);
}
