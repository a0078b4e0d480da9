//! The reader is held against serde_json, and validation against the drafts' own rules.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::{Place, Schema, parse, read, read_valid, write};
use crate::format::{Bundle, Diagnostic, Source};
use crate::system::threads;
use crate::testing::seeded;
use crate::wire::{Annotator, Cursor, Fault, FaultKind, JsonSink, Mark, Trace};

const SAMPLE: &str = r#" {"a": {"b" :[-0.50e+3 , true,null, [], { }]},
    "é\u00e9\ud83c\udf82\n/\/": "\"", "n": 123456789012345678901234567890, "f": false}"#;

fn trace(
    bytes: &[u8],
    read: impl FnOnce(&mut Cursor, &mut Annotator) -> Result<(), Fault>,
) -> Trace {
    let mut cursor = Cursor::new(bytes);
    let trace = Trace::of(bytes, |sink| read(&mut cursor, sink).and_then(|()| cursor.finish()));
    assert!(trace.tiles());
    trace
}

fn fault(trace: &Trace) -> String {
    let found = trace.fault.as_ref().unwrap();
    format!("{} at {}", trace.path(found.entry), found.fault)
}

fn compile(text: &str, files: &[(&str, &str)]) -> Result<Schema, Diagnostic> {
    let files = files.iter().map(|&(name, text)| (name.to_owned(), Source::new(name, text)));
    Schema::compile(&Source::new("my order.json", text), &Bundle(files.collect()))
}

#[test]
fn numbers_pass_as_they_are_written() {
    let mut out = Vec::new();
    let text = "\u{feff}[1.50, -0, 1E400,\r\n123456789012345678901234567890]\r\n";
    read(&mut Cursor::new(text.as_bytes()), &mut JsonSink::new(&mut out)).unwrap();
    assert_eq!(out, b"[1.50,-0,1E400,123456789012345678901234567890]");
}

#[test]
fn faults_have_a_path_an_offset_and_a_cause() {
    for (text, expected) in [
        (r#"{"a":{"b":[NaN]}}"#, "a.b[0] at offset 11: expected a value, found `NaN`"),
        (
            r#"{"a b":01}"#,
            r#"["a b"] at offset 8: expected no further digit after a leading 0, found `1`"#,
        ),
        (r#"{"a":1,}"#, " at offset 7: expected a member's name in double quotes, found `}`"),
        ("[1 2]", " at offset 3: expected `,` or `]`, found `2`"),
        (
            r#"["\ud800 is alone"]"#,
            r"[0] at offset 2: expected a character, found \ud800, half of a pair",
        ),
        (r#""\x""#, r" at offset 1: expected an escape such as \n, found \x"),
    ] {
        assert_eq!(fault(&trace(text.as_bytes(), read)), expected);
    }
}

#[test]
fn a_cut_anywhere_is_truncation() {
    for end in 0..SAMPLE.len() {
        let found = trace(&SAMPLE.as_bytes()[..end], read).fault.unwrap().fault;
        assert!(matches!(found.kind(), FaultKind::Truncated { .. }), "{end}: {found}");
    }
}

#[test]
fn a_repeated_member_is_marked_when_annotating_and_refused_when_parsing() {
    let text = br#"{"a":1,"b":{"a":2},"\u0061":3}"#;
    let tokens = trace(text, read).tokens;
    let marked = tokens.iter().filter(|it| matches!(it.marks[..], [(Mark::Overridden, _)]));
    assert_eq!(marked.map(|token| token.span.start).collect::<Vec<_>>(), [1]);
    assert_eq!(parse(text).unwrap_err().to_string(), "offset 19: the member \"a\" occurs twice");
}

#[test]
fn nesting_is_bounded_by_our_own_limits() {
    let test = || {
        let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
        let lists = compile(r##"{"items": {"$ref": "#"}}"##, &[]).unwrap();
        assert_eq!(lists.validate(&parse(nested(1_000).as_bytes()).unwrap()), Ok(()));
        assert_eq!(parse(nested(500_000).as_bytes()).unwrap_err().kind(), FaultKind::Limit);

        let schema = |depth| r#"{"not":"#.repeat(depth) + "{}" + &"}".repeat(depth);
        assert_eq!(compile(&schema(200), &[]).unwrap().validate(&json!(1)), Ok(()));
        for depth in [201, 100_000] {
            assert!(compile(&schema(depth), &[]).unwrap_err().message.contains("schema-nesting"));
        }
        let link = |n| {
            (
                format!("t{n}"),
                json!({"properties": {"a": {"$ref": format!("#/$defs/t{}", (n + 1) % 5_000)}}, "type": "object"}),
            )
        };
        let chain = json!({"$ref": "#/$defs/t0", "$defs": (0..5_000).map(link).collect::<Value>()});
        let chain = compile(&chain.to_string(), &[]).unwrap();
        assert_eq!(chain.validate(&json!({"a": {"a": 1}})).unwrap_err().pointer, "/a/a");
    };
    threads::builder().spawn(test).unwrap().join().unwrap();
}

#[test]
fn a_violation_lies_at_the_offending_value() {
    let line = r#"{"properties": {"n/1": {"minimum": 1}}, "required": ["n/1"], "additionalProperties": false}"#;
    let order = r#"{"properties": {"lines": {"items": {"$ref": "line.json"}}}}"#;
    let schema = compile(order, &[("line.json", line)]).unwrap();
    let validated =
        |text: &str| trace(text.as_bytes(), |cursor, sink| read_valid(&schema, cursor, sink));
    assert!(validated(r#"{"lines": [{"n/1": 1.0}]}"#).fault.is_none());
    for (text, expected) in [
        (r#"{"lines": [{"n/1": 0}]}"#, r#"lines[0]["n/1"] at offset 19: 0 is less than"#),
        (r#"{"lines": [{"n/1": 1}, { }]}"#, r#"lines[1] at offset 23: "n/1" is a required"#),
        (r#"{"lines": [{"n/1": 1, "x": [2]}]}"#, "lines[0].x at offset 27: Additional"),
        (r#"{"lines": [{"n/1": }]}"#, r#"lines[0]["n/1"] at offset 19: expected a value"#),
    ] {
        assert!(fault(&validated(text)).starts_with(expected), "{}", fault(&validated(text)));
    }
    let misfit = write(Some(&schema), &json!({"lines": [{"n/1": 0}]}), &mut Vec::new());
    assert!(misfit.unwrap_err().to_string().starts_with(r#"$.lines[0]["n/1"]: 0 is less"#));
}

#[test]
fn references_resolve_through_ids_anchors_and_imports() {
    let order = r##"{"$schema": "https://json-schema.org/draft/2020-12/schema",
        "$id": "https://shop.example/order.json",
        "prefixItems": [{"$ref": "https://shop.example/parts.json#count"}, {"$ref": "#/$defs/a%20b"}],
        "$defs": {"a b": {"type": "string"}}}"##;
    let parts = r#"{"$id": "https://shop.example/parts.json",
        "$defs": {"n": {"$anchor": "count", "type": "integer"}}}"#;
    let schema = compile(order, &[("parts.json", parts)]).unwrap();
    let pointers = schema.violations(&json!(["x", 1])).into_iter().map(|it| it.pointer);
    assert_eq!(pointers.collect::<Vec<_>>(), ["/0", "/1"]);
    for (reference, kind, location) in [
        ("parts.json#count", "integer", "parts.json:2"),
        ("#/$defs/a%20b", "string", "my order.json:4"),
    ] {
        let target = schema.resolve(&Place::default(), reference).unwrap();
        assert_eq!(schema.get(&target).unwrap()["type"], kind);
        assert_eq!(schema.location(&target).to_string(), location);
    }
}

#[test]
fn a_schema_error_names_its_line_and_cause() {
    for (text, expected) in [
        ("{\n\"$ref\": \"http://127.0.0.1:1/a.json\"}", "my order.json:2: cannot find"),
        ("{\n\"$ref\": \"#/gone\"}", "my order.json:2: there is nothing at"),
        ("{\n\"type\": \"text\"}", "my order.json:2: this is not valid JSON Schema"),
        ("{\n\"type\": ", "my order.json:2: expected a value, but the file ends here"),
    ] {
        let found = compile(text, &[]).unwrap_err().to_string();
        assert!(found.starts_with(expected), "{found}");
    }
    let odd = compile(r#"{"$schema": "urn:ours", "type": "null", "type": "string"}"#, &[]).unwrap();
    assert_eq!((odd.warnings().len(), odd.validate(&json!(""))), (2, Ok(())));
}

#[test]
fn a_violation_deep_in_recursive_branches_is_found_in_every_draft() {
    let filter = |leaf| (0..40).fold(leaf, |inner, _| json!({"op": "or", "args": [inner]}));
    let node = |op| json!({"type": "object", "properties": {"args": {"items": {"$ref": "#"}}, "op": {"enum": [op]}}});
    for draft in ["draft-04", "draft-07", "draft/2019-09", "draft/2020-12"] {
        let scheme = if draft.contains('/') { "https" } else { "http" };
        let schema = json!({
            "$schema": format!("{scheme}://json-schema.org/{draft}/schema"),
            "oneOf": [node("and"), node("or"), node("not"), {"type": "string"}],
        });
        let schema = compile(&schema.to_string(), &[]).unwrap();
        assert_eq!(schema.validate(&filter(json!("x"))), Ok(()), "{draft}");
        assert_eq!(schema.validate(&filter(json!(1))).unwrap_err().keyword, "oneOf", "{draft}");
    }
}

#[test]
fn a_reference_in_a_branch_keeps_its_meaning() {
    let closed = r##"{"$schema": "https://json-schema.org/draft/2020-12/schema",
        "anyOf": [{"$ref": "#/$defs/a", "required": ["a"]}], "unevaluatedProperties": false,
        "$defs": {"a": {"properties": {"a": {"type": "integer"}}}}}"##;
    let closed = compile(closed, &[]).unwrap();
    let values = [json!({"a": 1}), json!({"a": ""}), json!({}), json!({"a": 1, "b": 1})];
    assert_eq!(values.map(|it| closed.validate(&it).is_ok()), [true, false, false, false]);

    let beside = r##"{"oneOf": [{"$ref": "#/definitions/a", "minimum": 5}, {"const": {"$ref": "#"}}],
        "definitions": {"a": {"type": "integer"}}}"##;
    let beside = compile(beside, &[]).unwrap();
    let values = [json!(1), json!({"$ref": "#"}), json!("")];
    assert_eq!(values.map(|it| beside.validate(&it).is_ok()), [true, true, false]);
}

#[test]
fn references_may_neither_chain_nor_double_without_end() {
    for (links, copies, limit) in [(2_000, 1, "schema-nesting"), (60, 2, "empty-items")] {
        let link =
            |n| json!({"anyOf": vec![json!({"$ref": format!("#/$defs/{}", n + 1)}); copies]});
        let all: Value = (0..links).map(|n| (n.to_string(), link(n))).collect();
        let text = json!({"$ref": "#/$defs/0", "$defs": all}).to_string();
        assert!(compile(&text, &[]).unwrap_err().message.contains(limit));
    }
}

proptest! {
    #![proptest_config(seeded(2_000))]

    #[test]
    fn accepts_what_serde_json_accepts_and_reads_the_same(
        edits in prop::collection::vec(
            (0..SAMPLE.len(), prop::sample::select(&b"\"\\{}[],: \n0-.eud\x00\xff"[..])),
            0..3,
        ),
    ) {
        let mut bytes = SAMPLE.as_bytes().to_vec();
        for (place, byte) in edits {
            bytes[place] = byte;
        }
        let (ours, theirs) = (parse(&bytes), serde_json::from_slice::<Value>(&bytes).ok());
        prop_assert_eq!(trace(&bytes, read).fault.is_none(), theirs.is_some());
        if !ours.as_ref().is_err_and(|fault| fault.message().ends_with("occurs twice")) {
            prop_assert_eq!(ours.ok(), theirs);
        }
    }
}

/// Takes any value as a writer would.
fn pull_any(json: &mut super::Pull<'_>) -> Result<(), crate::format::EncodeError> {
    match json.form() {
        super::Form::List => json.items(pull_any).map(drop),
        super::Form::Object => json.entries(|json, _| pull_any(json)).map(drop),
        _ => json.scalar().map(drop),
    }
}

#[test]
fn writers_take_exactly_the_texts_that_parse() {
    let sound = r#" {"a":[1,-0.5e+3,true,false,null,{}],"b":"é\u00e9\n long enough","c":{"a":[]}}"#;
    let mut random = fastrand::Rng::with_seed(1);
    let mut accepted = 0;
    for _ in 0..20_000 {
        let mut text = sound.as_bytes().to_vec();
        for _ in 0..random.usize(1..3) {
            let (at, byte) =
                (random.usize(..text.len()), random.choice(b"{}[],:\"\\ 0.-eab\n\xff"));
            text.splice(at..at + random.usize(0..2), byte.copied().filter(|_| random.bool()));
        }
        let pulled = super::Pull::write(&text, &mut Vec::new(), |json, _| pull_any(json));
        assert_eq!(pulled.is_ok(), super::parse(&text).is_ok(), "{}", text.escape_ascii());
        accepted += usize::from(pulled.is_ok());
    }
    assert!((2_000..18_000).contains(&accepted), "{accepted}");
}
