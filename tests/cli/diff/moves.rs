//! Types and files that lie elsewhere on the new side.

use serde_json::json;

use super::{brief, findings, harms, proto3, record};
use crate::support::Scratch;

const ORDER: &str = "message Order { int64 amount = 1; }";

fn refund(ty: &str) -> String {
    format!("message Refund {{ {ty} amount = 1; }}")
}

#[test]
fn a_type_is_followed_to_another_file_of_the_folder() {
    let scratch = Scratch::new();
    scratch.write("old/a.proto", proto3(&format!("{ORDER} {}", refund("int64"))));
    scratch.write("new/a.proto", proto3(ORDER)).write("new/b.proto", proto3(&refund("int64")));
    let report = scratch.diff("old new --strict --mode full");
    assert_eq!(brief(&report), ["changed Refund", "added (file)"]);
    assert_eq!(findings(&report)[0]["message"], "moved to new/b.proto.");
    // The registry knows one file at a time.
    assert_eq!(harms(&scratch.diff("old new --rules registry")), ["registry-refusal Refund"]);
    scratch.write("new/b.proto", proto3(&refund("int32")));
    let report = scratch.diff("old new");
    assert_eq!(harms(&report), ["integer-range Refund.amount"]);
    assert_eq!(scratch.reproduces(&report), 1);
}

#[test]
fn a_type_is_followed_into_the_imports_of_a_file() {
    let scratch = Scratch::new();
    scratch.write("old.proto", proto3(&format!("{ORDER} {}", refund("int64"))));
    scratch.write("new.proto", proto3(&format!("import \"b.proto\"; {ORDER}")));
    scratch.write("b.proto", proto3(&refund("int32")));
    scratch.write("old.thrift", "struct Refund { 1: i64 amount }");
    scratch.write("new.thrift", "include \"b.thrift\"");
    scratch.write("b.thrift", "struct Refund { 1: i32 amount }");
    for (extension, rule) in [("proto", "integer-range"), ("thrift", "type-mismatch")] {
        let report = scratch.diff(&format!("old.{extension} new.{extension}"));
        assert_eq!(brief(&report), [&format!("{rule} Refund.amount"), "changed Refund"]);
        assert_eq!(scratch.reproduces(&report), 1);
    }
}

#[test]
fn a_file_is_followed_by_its_types_its_id_or_its_name() {
    let avro = |ty| record("Order", "n", json!(ty)).to_string();
    let identified = |ty| json!({"$id": "https://example.com/order", "type": ty}).to_string();
    let bare = |ty| json!({"type": ty}).to_string();
    for (from, to, old, new, path) in [
        ("a.avsc", "sub/b.avsc", avro("long"), avro("string"), "Order.n"),
        ("a.json", "b.json", identified("number"), identified("string"), "#/type"),
        ("a.json", "sub/a.json", bare("number"), bare("string"), "#/type"),
    ] {
        let scratch = Scratch::new();
        scratch.write(&format!("old/{from}"), &old).write(&format!("new/{to}"), &old);
        assert_eq!(brief(&scratch.diff("old new --strict")), ["changed (file)"]);
        scratch.write(&format!("new/{to}"), new);
        assert_eq!(harms(&scratch.diff("old new")), [format!("type-mismatch {path}")]);
    }
}

#[test]
fn a_removed_file_is_a_warning_unless_all_its_types_are_found_again() {
    let scratch = Scratch::new();
    scratch.write("old/a.thrift", "struct A {}").write("old/b.thrift", "struct B {} struct C {}");
    scratch.write("new/a.thrift", "struct A {} struct B {} struct C {}");
    assert_eq!(harms(&scratch.diff("old new")), [""; 0]);
    scratch.write("new/a.thrift", "struct A {} struct B {}");
    assert_eq!(harms(&scratch.diff("old new")), ["definition-removed (file)"]);
    // Either could be its successor.
    scratch.write("new/c.thrift", "struct C {}").write("new/d.thrift", "struct C {}");
    assert_eq!(harms(&scratch.diff("old new")), ["definition-removed (file)"]);
}

#[test]
fn a_type_is_sought_in_the_whole_folder() {
    let scratch = Scratch::new();
    for root in ["old", "new"] {
        scratch.write(&format!("{root}/a.proto"), proto3(ORDER));
        scratch.write(&format!("{root}/a.json"), r#"{"type": "string"}"#);
    }
    scratch.write("old/b.proto", proto3(&refund("int64")));
    scratch.write("new/c.proto", proto3(&refund("int32")));
    assert_eq!(brief(&scratch.diff("old new -t Order")), [""; 0]);
    assert_eq!(brief(&scratch.diff("old new -t Refund")), ["integer-range Refund.amount"]);
    scratch.sh("wirelens diff old new -t Refnud").exits(2).says("no schema in new has a type");
}

#[test]
fn an_avro_type_is_followed_by_its_alias() {
    let purchase = |ty| {
        let mut purchase = record("shop.Purchase", "n", json!(ty));
        purchase["aliases"] = json!(["Order"]);
        purchase
    };
    let in_protocol =
        |ty| json!({"protocol": "P", "types": [record("A", "a", json!("int")), purchase(ty)]});
    for (to, kept, broken) in [
        ("purchase.avsc", purchase("long"), purchase("string")),
        ("all.avpr", in_protocol("long"), in_protocol("string")),
    ] {
        let scratch = Scratch::new();
        scratch.write("old/order.avsc", record("shop.Order", "n", json!("long")).to_string());
        scratch.write(&format!("new/{to}"), kept.to_string());
        assert_eq!(harms(&scratch.diff("old new")), [""; 0]);
        scratch.write(&format!("new/{to}"), broken.to_string());
        assert_eq!(harms(&scratch.diff("old new")), ["type-mismatch Purchase.n"]);
    }
}

#[test]
fn a_list_of_avro_types_may_be_split_into_files_or_made_of_them() {
    let (order, refund) =
        (record("Order", "n", json!("long")), |ty| record("Refund", "n", json!(ty)));
    let scratch = Scratch::new();
    scratch.write("one/all.avsc", json!([order, refund("long")]).to_string());
    scratch.write("many/order.avsc", order.to_string());
    scratch.write("many/refund.avsc", refund("long").to_string());
    for sides in ["one many", "many one"] {
        assert_eq!(harms(&scratch.diff(&format!("{sides} --mode full"))), [""; 0]);
    }
    let report = scratch.write("many/refund.avsc", refund("int").to_string()).diff("one many");
    assert_eq!(harms(&report), ["type-mismatch Refund.n"]);
    assert_eq!(scratch.reproduces(&report), 1);
}

#[test]
fn a_schema_of_draft_4_is_followed_by_its_id() {
    let draft = "http://json-schema.org/draft-04/schema#";
    let schema =
        |ty| json!({"$schema": draft, "id": "https://example.com/n", "type": ty}).to_string();
    let scratch = Scratch::new();
    scratch.write("old/a.json", schema("number")).write("new/b.json", schema("integer"));
    assert_eq!(harms(&scratch.diff("old new")), ["type-mismatch #/type"]);
}
