//! The waiver file.

use serde_json::{Value, json};

use super::{findings, order, pair, proto3};
use crate::support::{Run, Scratch, fixture};

fn with(waivers: Value) -> Run {
    let scratch = pair("proto", order("int64"), order("int32"));
    scratch.write("waivers.json", waivers.to_string());
    scratch.sh("wirelens diff old.proto new.proto --waivers waivers.json")
}

fn one(rule: &str, path: &str, reason: &str) -> Value {
    json!({"version": 1, "waivers": [{"rule": rule, "path": path, "reason": reason}]})
}

#[test]
fn a_file_of_each_version_opens() {
    for name in ["waivers-v1.json", "waivers-v2.json"] {
        let [old, new, file] = ["diff/order-v1.proto", "diff/order-v2.proto", name].map(fixture);
        let report = Scratch::new().diff(&format!("'{old}' '{new}' --strict --waivers '{file}'"));
        assert_eq!([&report["compatible"], &report["stale_waivers"]], [&json!(true), &json!([])]);
        assert_eq!(findings(&report)[0]["waiver"], "No order has ever exceeded 2^31 cents.");
    }
}

#[test]
fn writing_upgrades_a_file_of_version_1_and_loses_no_entry() {
    let [old, new, v1, v2] =
        ["diff/order-v1.proto", "diff/order-v2.proto", "waivers-v1.json", "waivers-v2.json"]
            .map(fixture);
    let scratch = Scratch::new();
    let upgraded = |sides: &str| {
        scratch.sh(&format!("wirelens diff {sides} --write-waivers w.json --reason x")).exits(0);
        serde_json::from_slice::<Value>(&scratch.read("w.json")).unwrap()
    };
    scratch.write("w.json", std::fs::read(v1).unwrap());
    let kept = upgraded(&format!("'{old}' '{old}'"));
    assert_eq!(kept["waivers"][1]["file"], "order-v2.proto");
    assert_eq!(kept["waivers"][1].get("change"), Some(&Value::Null));
    upgraded(&format!("'{old}' '{new}'"));
    assert_eq!(scratch.read("w.json"), std::fs::read(v2).unwrap());
}

#[test]
fn a_written_waiver_accepts_its_change_and_no_later_one() {
    let long = |end: &str| json!({"type": "string", "const": "a".repeat(99) + end}).to_string();
    let listed = |last: u8| json!({"enum": [1, 2, 3, last]}).to_string();
    for (extension, [first, second, third]) in [
        ("proto", ["int64", "int32", "bool"].map(order)),
        ("json", ["1", "2", "3"].map(long)),
        ("json", [json!({"enum": [1, 2, 3, 4, 5, 6]}).to_string(), listed(5), listed(6)]),
    ] {
        let scratch = pair(extension, first, second);
        let write = "wirelens diff old.* new.* --write-waivers w --reason Small.";
        scratch.sh(write).exits(0).says("added 1 waiver").shows("waived  Small.");
        scratch.sh(write).exits(0).says("added 0 waivers");
        scratch.sh("wirelens diff old.* new.* --waivers w").exits(0);
        scratch.write(&format!("new.{extension}"), third);
        scratch.sh("wirelens diff old.* new.* --waivers w").exits(1).shows("is stale");
    }
}

#[test]
fn a_waiver_is_for_one_type() {
    let avro = |namespace: &str, ty: &str| {
        let fields = [json!({"name": "amount", "type": ty})];
        json!({"type": "record", "name": "Order", "namespace": namespace, "fields": fields})
            .to_string()
    };
    let protobuf = |package: &str, ty: &str| {
        proto3(&format!("package {package}; message Order {{ {ty} amount = 1; }}"))
    };
    let thrift = |_: &str, ty: &str| format!("struct Order {{ 1: {ty} amount }}");
    type Schema = fn(&str, &str) -> String;
    for (extension, schema, [old, new], rule) in [
        ("avsc", avro as Schema, ["long", "int"], "type-mismatch"),
        ("proto", protobuf, ["int64", "int32"], "integer-range"),
        ("thrift", thrift, ["i64", "i32"], "type-mismatch"),
    ] {
        let scratch = Scratch::new();
        let change = |name| {
            scratch.write(&format!("old/{name}.{extension}"), schema(name, old));
            scratch.write(&format!("new/{name}.{extension}"), schema(name, new));
        };
        change("shop");
        scratch.sh("wirelens diff old new --write-waivers w.json --reason Small.").exits(0);
        change("billing");
        scratch.sh("wirelens diff old new --waivers w.json").exits(1).shows("1 breaking, 1 waived");
        scratch.write("w.json", one(rule, "Order.amount", "Small.").to_string());
        scratch.sh("wirelens diff old new --waivers w.json").exits(2).says("billing").says("shop");
    }
}

#[test]
fn waivers_are_written_only_with_a_reason_and_never_over_another_file() {
    let scratch = pair("proto", order("int64"), order("int32"));
    let write =
        |rest: &str| scratch.sh(&format!("wirelens diff old.* new.* --write-waivers {rest}"));
    write("w.json").exits(2).says("--reason");
    write("w.json --reason ' '").exits(2).says("--reason is empty");
    assert!(!scratch.path("w.json").exists());
    write("new.proto --reason x").exits(2).says("new.proto");
    assert_eq!(scratch.read("new.proto"), order("int32").as_bytes());
}

#[test]
fn a_waiver_accepts_one_rule_at_one_path_and_any_other_is_stale() {
    with(one("integer-range", "Order.amount", "Small.")).exits(0).shows("waived  Small.");
    let mut elsewhere = one("integer-range", "Order.amount", "Small.");
    elsewhere["waivers"][0]["file"] = json!("other.proto");
    for waivers in [
        one("type-mismatch", "Order.amount", "Small."),
        one("integer-range", "Order", "Small."),
        elsewhere,
    ] {
        with(waivers).exits(1).shows("is stale");
    }
}

#[test]
fn a_stale_waiver_fails_nothing_and_is_in_every_report() {
    let scratch = pair("proto", order("int32"), order("int32"));
    scratch.write("waivers.json", one("integer-range", "Order.gone", "Small.").to_string());
    for form in ["text", "json", "github", "gitlab", "junit", "markdown"] {
        let flags = format!("--strict --waivers waivers.json --report {form}");
        let run = scratch.sh(&format!("wirelens diff old.proto new.proto {flags}"));
        run.exits(0).shows("stale").shows("Order.gone");
    }
}

#[test]
fn waiving_a_break_does_not_waive_the_registrys_refusal() {
    let scratch = pair("proto", order("int64"), order("string"));
    scratch.write("waivers.json", one("type-mismatch", "Order.amount", "Unused.").to_string());
    let run = "wirelens diff old.proto new.proto --waivers waivers.json --rules data,registry";
    scratch.sh(run).exits(1).shows("registry-refusal");
}

#[test]
fn a_faulty_file_is_refused_with_the_cause() {
    with(one("integer-rnage", "Order.amount", "Small."))
        .exits(2)
        .says(r#""integer-rnage" is not a rule"#);
    with(one("integer-range", "Order.amount", " ")).exits(2).says("empty reason");
    with(json!({"version": 1, "waivers": [{"rule": "added"}]})).exits(2).says("`path`");
    with(json!({"version": 3, "accepted": {}})).exits(2).says("upgrade wirelens");
    let unnamed = json!({"rule": "integer-range", "path": "Order.amount", "reason": "Small."});
    with(json!({"version": 2, "waivers": [unnamed]})).exits(2).says("`change`");
    with(json!({"waivers": []})).exits(2).says("`version`");
}

#[test]
fn one_waiver_covers_a_json_schema_and_those_that_refer_to_it() {
    let scratch = Scratch::new();
    for (side, ty) in [("old", "number"), ("new", "integer")] {
        scratch.write(&format!("{side}/money.json"), json!({"type": ty}).to_string());
        let order = json!({"properties": {"total": {"$ref": "money.json"}}});
        scratch.write(&format!("{side}/order.json"), order.to_string());
    }
    let write = "wirelens diff old new --write-waivers w.json --reason cents";
    scratch.sh(write).exits(0).says("added 1 waiver to");
    scratch.sh("wirelens diff old new --waivers w.json").exits(0);
}
