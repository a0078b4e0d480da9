//! A folder as one tree: what counts as a schema, where names are found, where findings are filed.

use serde_json::{Value, json};

use super::{brief, comparisons, failing, findings, harms, notes, order, proto3, record};
use crate::support::Scratch;

fn object(property: &str, schema: Value) -> String {
    json!({"type": "object", "properties": {property: schema}}).to_string()
}

#[test]
fn a_schema_is_found_whatever_its_name() {
    let json_schema = |ty| object("id", json!({"type": ty}));
    let avro = |ty| record("Order", "id", json!(ty)).to_string();
    let thrift = |ty| format!("struct Order {{ 1: {ty} id }}");
    for (name, old, new) in [
        ("order.jsonschema", json_schema("string"), json_schema("integer")),
        ("order/jsonschema/1-0-0", json_schema("string"), json_schema("integer")),
        ("order.avro", avro("string"), avro("int")),
        ("order.proto3", order("string"), order("int32")),
        ("order.idl", thrift("string"), thrift("i32")),
    ] {
        let scratch = Scratch::new();
        scratch.write(&format!("old/{name}"), old).write(&format!("new/{name}"), new);
        scratch.write("new/README", "message for the reader\n").write("new/logo", [0xff, 0]);
        let report = scratch.diff("old new");
        assert_eq!(failing(&report), [format!("new/{name}")]);
        assert_eq!((scratch.reproduces(&report), notes(&report).len()), (1, 0), "{name}");
    }
}

#[test]
fn what_only_looks_like_a_schema_is_left_out_with_a_note() {
    let api = json!({"swagger": "2.0", "paths": {}, "definitions": {"A": {"type": "object"}}});
    let settings = json!({"$schema": "https://example.com/settings.json", "labels": []});
    for (name, content, note) in [
        ("e.json", json!({"type": "order.created"}).to_string(), "is not a schema"),
        ("e.json", json!([{"id": 1}]).to_string(), "is not a schema"),
        ("e.json", json!({"items": [{"id": 1}], "required": true}).to_string(), "is not a schema"),
        ("e.json", json!({"properties": {"name": "Oslo"}}).to_string(), "is not a schema"),
        ("e.json", settings.to_string(), "is not a schema"),
        ("e.json", r#"{"value": 3, "value": 3}"#.to_owned(), "is not a schema"),
        ("e.json", "// settings\n{}".to_owned(), "is neither JSON nor a schema"),
        ("e.json", api.to_string(), "describes an API"),
        ("e.yaml", "$schema: http://json-schema.org/draft-07/schema#".to_owned(), "in YAML"),
        ("e.yaml", "type: object\nproperties: {}".to_owned(), "in YAML"),
        ("e.yml", "type: record\nname: E\nfields: []".to_owned(), "in YAML"),
        ("e.tmpl", r#"{"type": {{ type }}}"#.to_owned(), "does not parse"),
        ("1-0-0", json!({"idl": "struct A {}"}).to_string(), "is not a schema"),
        ("e.tmpl", proto3("message {{name}} {}"), "looks like Protobuf"),
    ] {
        let scratch = Scratch::new();
        scratch.write("old/a.proto", order("int64")).write("new/a.proto", order("int64"));
        let report = scratch.write(&format!("new/{name}"), &content).diff("old new --strict");
        let [said] = notes(&report)[..] else { panic!("{content}: {report:#}") };
        assert!(said.starts_with(&format!("Left out new/{name}")) && said.contains(note), "{said}");
        assert_eq!(brief(&report), [""; 0]);
    }
}

#[test]
fn a_file_that_is_a_schema_on_one_side_is_one_on_both() {
    let scratch = Scratch::new();
    scratch.write("old/a.proto", order("int64")).write("new/a.proto", order("int64"));
    scratch.write("old/any.json", "{}").write("new/any.json", r#"{"type": "string"}"#);
    assert_eq!(failing(&scratch.diff("old new")), ["new/any.json"]);
    assert_eq!(failing(&scratch.diff("new old --mode forward")), ["old/any.json"]);
}

#[test]
fn the_last_of_two_members_counts_and_a_protocol_needs_no_types() {
    let scratch = Scratch::new();
    let twice = r#"{"properties": {"kind": {"type": "integer"}, "kind": {"type": "string"}}}"#;
    scratch.write("old/a.json", twice);
    scratch.write("new/a.json", r#"{"properties": {"kind": {"type": "string"}}}"#);
    scratch.write("old/p.avpr", json!({"protocol": "P", "messages": {}}).to_string());
    scratch.write("new/p.avpr", json!({"protocol": "P"}).to_string());
    let report = scratch.diff("old new --mode full --strict");
    assert_eq!((brief(&report).len(), comparisons(&report).len()), (0, 2));
}

#[test]
fn an_avro_name_is_found_anywhere_in_the_tree_and_the_nearest_wins() {
    let scratch = Scratch::new();
    for (root, cents) in [("old", "long"), ("new", "int")] {
        let write =
            |path, schema: Value| scratch.write(&format!("{root}/{path}"), schema.to_string());
        write("v1/types/money.avsc", record("Money", "cents", json!(cents)));
        write("v1/events/order.avsc", record("Order", "total", json!("Money")));
        write("v2/types/money.avsc", record("Money", "cents", json!("string")));
        write("v2/events/order.avsc", record("Order", "total", json!("Money")));
    }
    let report = scratch.diff("old new");
    assert_eq!(harms(&report), ["type-mismatch Money.cents"]);
    assert_eq!(failing(&report), ["new/v1/events/order.avsc", "new/v1/types/money.avsc"]);
    scratch.write(
        "new/v2/events/order.avsc",
        record("Order", "total", json!(["null", "Money"])).to_string(),
    );
    assert_eq!(scratch.reproduces(&scratch.diff("old new --mode full")), 2);
}

#[test]
fn an_import_is_found_from_any_folder_around_its_importer() {
    let scratch = Scratch::new();
    for (root, label) in [("old", "repeated"), ("new", "")] {
        let order =
            format!("import \"shop/money.proto\"; message Order {{ {label} Money m = 1; }}");
        scratch.write(&format!("{root}/billing/proto/shop/order.proto"), proto3(&order));
        let money = proto3("message Money { int64 cents = 1; }");
        scratch.write(&format!("{root}/billing/proto/shop/money.proto"), money);
    }
    let report = scratch.diff("old new");
    assert_eq!(harms(&report), ["repeated-to-single Order.m"]);
    let command = findings(&report)[0]["witness"]["command"].as_str().unwrap();
    assert!(command.contains(" -I new/billing/proto "), "{command}");
}

#[test]
fn a_finding_is_filed_once_under_the_file_that_changed() {
    let library = |ty| json!({"definitions": {"Code": {"type": ty}}});
    let schema = |ty| json!({"required": ["id"], "definitions": {"Code": {"type": ty}}});
    for (old, new) in
        [(library("string"), library("integer")), (schema("string"), schema("integer"))]
    {
        let scratch = Scratch::new();
        for (root, shared) in [("old", old), ("new", new)] {
            scratch.write(&format!("{root}/shared.json"), shared.to_string());
            for (name, to) in [("a", "shared.json"), ("z", "file://shared.json")] {
                let code = json!({"$ref": format!("{to}#/definitions/Code")});
                scratch.write(&format!("{root}/{name}.json"), object("code", code));
            }
        }
        let report = scratch.diff("old new");
        let [finding] = findings(&report) else { panic!("{report:#}") };
        assert_eq!(finding["against"], "old/shared.json");
        assert_eq!(failing(&report), ["new/a.json", "new/shared.json", "new/z.json"]);
        scratch.reproduces(&report);
        let junit = scratch.sh("wirelens diff old new --report junit");
        junit
            .shows(r#"new/shared.json" tests="1" failures="1""#)
            .shows(r#"new/a.json" tests="1" failures="0" skipped="1""#);
    }
}

/// `a` uses `b`, which uses `c`. Only `c` changes, and the break shows only in `a`.
#[test]
fn a_file_is_judged_if_a_change_reaches_it_through_imports() {
    let pointing =
        |to: &str| json!({"required": [], "definitions": {"Key": {"$ref": to}}}).to_string();
    let ids = |id: &str| [r#""string""#, r#""integer""#].map(|ty| id.replace('@', ty));
    let json_user = object("key", json!({"$ref": "b.json#/definitions/Key"}));
    for (extension, a, b, c) in [
        (
            "thrift",
            "include \"b.thrift\" struct A { 1: b.Key key }".to_owned(),
            "include \"c.thrift\" typedef c.Id Key".to_owned(),
            ["typedef i64 Id", "typedef string Id"].map(str::to_owned),
        ),
        (
            "proto",
            proto3("package p.q; import \"b.proto\"; message A { Id key = 1; }"),
            proto3("package p; import public \"c.proto\"; message Id { int64 n = 1; }"),
            ["", "message Id { string n = 1; }"].map(|it| proto3(&format!("package p.q; {it}"))),
        ),
        (
            "json",
            json_user.clone(),
            pointing("c.json#/$defs/a~1b"),
            ids(r#"{"required": [], "$defs": {"a/b": {"type": @}}}"#),
        ),
        (
            "json",
            json_user,
            pointing("c.json#id"),
            ids(r##"{"required": [], "definitions": {"Id": {"$id": "#id", "type": @}}}"##),
        ),
    ] {
        let scratch = Scratch::new();
        for (root, c) in ["old", "new"].into_iter().zip(&c) {
            for (name, text) in [("a", &a), ("b", &b), ("c", c)] {
                scratch.write(&format!("{root}/{name}.{extension}"), text);
            }
        }
        let report = scratch.diff("old new");
        assert!(failing(&report).contains(&&*format!("new/a.{extension}")), "{}", c[1]);
    }
}

#[test]
fn an_import_that_takes_the_name_of_its_importers_type_is_an_error() {
    let scratch = Scratch::new();
    for (root, added) in [("old", ""), ("new", "message A {}")] {
        scratch.write(&format!("{root}/a.proto"), proto3("import \"b.proto\"; message A {}"));
        scratch.write(&format!("{root}/b.proto"), proto3(added));
    }
    scratch.sh("wirelens diff old new").exits(2).says("new/a.proto");
}

#[test]
fn a_reference_that_leads_nowhere_gets_advice_that_works() {
    let scratch = Scratch::new();
    let uri = "https://example.com/schemas/code.json";
    scratch.write("a.json", object("code", json!({"$ref": uri})));
    scratch.sh("wirelens diff a.json a.json").exits(2).says("save it as code.json, with that $id");
    scratch.write("code.json", json!({"$id": uri, "type": "string"}).to_string());
    scratch.sh("wirelens diff a.json a.json").exits(0);
}

#[test]
fn a_reference_finds_its_id_anywhere_in_the_folder() {
    for (id, reference) in [
        ("https://example.com/types/money.json", "https://example.com/types/money.json#"),
        ("https://example.com/types/money", "../types/money"),
        ("urn:example:money", "urn:example:money"),
    ] {
        let scratch = Scratch::new();
        let money = |ty| json!({"$id": id, "type": ty}).to_string();
        let order = json!({
            "$id": "https://example.com/events/order",
            "properties": {"total": {"$ref": reference}},
        });
        for (side, ty) in [("old", "number"), ("new", "integer")] {
            scratch.write(&format!("{side}/order.json"), order.to_string());
            scratch.write(&format!("{side}/lib/money.json"), money(ty));
        }
        let report = scratch.diff("old new");
        assert_eq!(harms(&report), ["type-mismatch #/type"]);
        assert_eq!(failing(&report), ["new/lib/money.json", "new/order.json"]);
        if id.starts_with("https") {
            let report = scratch.diff("old/order.json new/order.json -I new/lib");
            assert_eq!(scratch.reproduces(&report), 1);
        }
        scratch.write("new/copy/money.json", money("number"));
        scratch.sh("wirelens diff old new").exits(2).says("cannot find");
    }
}

#[test]
fn avro_in_json_files_finds_its_types_in_others() {
    let scratch = Scratch::new();
    for (side, ty) in [("old", "long"), ("new", "int")] {
        let order = record("Order", "total", json!("Money"));
        scratch.write(&format!("{side}/order.json"), order.to_string());
        let money = record("Money", "units", json!(ty));
        scratch.write(&format!("{side}/lib/money.json"), money.to_string());
    }
    let report = scratch.diff("old new");
    assert_eq!(failing(&report), ["new/lib/money.json", "new/order.json"]);
}
