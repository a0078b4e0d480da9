//! What compiles, what warns, what is refused, and how a schema prints.

use serde_json::{Value, json};

use super::support::{compile, compile_files, record, root, type_names};
use crate::format::avro::Kind;

fn error(text: &str) -> String {
    compile_files(&[("a.avsc", text)]).unwrap_err().to_string()
}

#[test]
fn an_error_shows_file_line_and_text() {
    let text = "\u{feff}// orders\r\n{\"type\": \"record\", \"name\": \"A\", /* x */ \"fields\": [\r\n  \
                {\"name\": \"n\", \"type\": \"Long\"}]}";
    let expected = "a.avsc:3: unknown type Long; did you mean long?\n    \
                    {\"name\": \"n\", \"type\": \"Long\"}]}\n                          ^";
    assert_eq!(error(text), expected);
}

#[test]
fn mistakes_are_named() {
    for (text, message) in [
        ("", "the file ends here"),
        (r#"["int",]"#, "no comma before `]`"),
        (r#"{type: "int"}"#, "in double quotes"),
        (r#""int" /* "#, "comment has no end"),
        (r#""int" "int""#, "end of the file"),
        (r#"[null, "int"]"#, "written in quotes"),
        (r#"["int", "int"]"#, "already has int"),
        (r#"["int", ["long"]]"#, "cannot hold a union"),
        (r#"{"type": "array"}"#, "needs \"items\""),
        (r#"{"type": "record", "fields": []}"#, "needs a \"name\""),
        (r#"{"type": "fixed", "name": "F", "size": -1}"#, "number of bytes"),
        (r#"{"type": "enum", "name": "E", "symbols": ["A", "A"]}"#, "A is declared twice"),
    ] {
        assert!(error(text).contains(message), "{}", error(text));
    }
}

#[test]
fn endless_nesting_is_refused_on_the_programs_own_stack() {
    let refusal = crate::system::threads::builder().spawn(|| error(&"[".repeat(100_000)));
    assert!(refusal.unwrap().join().unwrap().contains("schema-nesting"));
}

#[test]
fn what_registries_hold_compiles_with_a_warning_each() {
    let schema = compile(record(
        "my-team.A",
        json!([
            {"name": "a", "type": "int", "default": "none", "pii": true},
            {"name": "b", "type": {"type": "string", "logicalType": "date", "connect.version": 1}},
            {"name": "c", "type": "long", "logicalType": "timestamp-millis"},
            {"name": "d", "type": ["null", "string"], "default": "any branch", "pii": true},
        ]),
    ));
    let expected =
        ["\"my-team\"", "\"pii\"", "A.a is unusable", "on a field", "\"date\" does not fit"];
    assert_eq!(schema.warnings().len(), expected.len(), "{:#?}", schema.warnings());
    for (warning, part) in schema.warnings().iter().zip(expected) {
        assert!(warning.message.contains(part), "{warning}");
    }
    let Kind::Record(fields) = &schema[root(&schema)].kind else { panic!() };
    let validity = fields.iter().filter_map(|field| Some(field.default.as_ref()?.is_valid));
    assert_eq!(validity.collect::<Vec<_>>(), [false, true]);
}

const USER: &str = r#"{"type": "record", "name": "shop.Order", "fields": [
    {"name": "to", "type": "Address", "doc": "Where."}, {"name": "from", "type": "Address"}]}"#;
const ADDRESS: &str = r#"{"type": "record", "name": "Address", "namespace": "shop", "fields": [
    {"name": "zip", "type": {"type": "fixed", "name": "Zip", "namespace": "", "size": 5}}]}"#;

#[test]
fn names_are_found_in_other_files_and_inlined_for_print() {
    let respelt =
        ADDRESS.replace(r#""Address", "namespace": "shop""#, r#""shop.Address", "doc": "x""#);
    let files = [("order.avsc", USER), ("b.avsc", ADDRESS), ("c.avsc", "{"), ("d.avsc", &respelt)];
    let schema = compile_files(&files).unwrap();
    assert_eq!(type_names(&schema), ["shop.Order", "shop.Address", "Zip"]);
    assert_eq!(schema[schema.types()[2]].location.to_string(), "b.avsc:2");
    let zip = json!({"type": "fixed", "name": "Zip", "namespace": "", "size": 5});
    let expected = json!({"type": "record", "name": "Order", "namespace": "shop", "fields": [
        {"name": "to", "type": record("Address", json!([{"name": "zip", "type": zip}])), "doc": "Where."},
        {"name": "from", "type": "shop.Address"},
    ]});
    assert_eq!(schema.standalone_json(root(&schema)), expected.to_string());
}

#[test]
fn a_name_that_is_missing_or_contested_names_the_files() {
    let missing = compile_files(&[("order.avsc", USER), ("c.avsc", "{")]).unwrap_err();
    assert!(missing.message.contains("cannot be read (c.avsc:1"), "{missing}");
    let other = ADDRESS.replace("zip", "postcode");
    let contested = compile_files(&[("order.avsc", USER), ("b.avsc", ADDRESS), ("c.avsc", &other)]);
    let message = contested.unwrap_err().to_string();
    assert!(
        message.starts_with("c.avsc:1: shop.Address is defined here, and differently at b.avsc:1")
    );
}

#[test]
fn a_chain_of_five_thousand_types_needs_no_stack() {
    let link = |n: usize| {
        let next = json!([{"name": "next", "type": ["null", format!("T{}", (n + 1) % 5000)]}]);
        record(&format!("T{n}"), next)
    };
    let schema = compile((0..5000).map(link).collect::<Value>());
    assert_eq!(schema.types().len(), 5000);
    assert_eq!(schema.standalone_json(schema.types()[0]).matches("record").count(), 5000);
}

/// The fingerprints are fastavro's.
#[test]
fn the_fingerprint_sees_only_the_canonical_form() {
    let field = |name, ty| json!({"name": name, "type": ty, "doc": "Ignored."});
    let fields = json!([
        field("at", json!({"type": "long", "logicalType": "timestamp-millis"})),
        field("kind", json!({"type": "enum", "name": "Kind", "symbols": ["A"], "default": "A"})),
        field("more", json!({"type": "map", "values": ["null", "Kind", "x.R"]})),
    ]);
    for (schema, fingerprint) in
        [(json!({"type": "null"}), "8a8f25cce724dd63"), (record("x.R", fields), "19561c865ccaffe3")]
    {
        let schema = compile(schema);
        assert_eq!(hex::encode(schema.fingerprint(root(&schema)).to_le_bytes()), fingerprint);
    }
}
