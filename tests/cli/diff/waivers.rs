//! The waiver file.

use serde_json::{Value, json};

use super::{findings, order, pair};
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
fn a_file_of_version_1_opens() {
    let [old, new, waivers] =
        ["diff/order-v1.proto", "diff/order-v2.proto", "waivers-v1.json"].map(fixture);
    let report = Scratch::new().diff(&format!("'{old}' '{new}' --strict --waivers '{waivers}'"));
    assert_eq!([&report["compatible"], &report["stale_waivers"]], [&json!(true), &json!([])]);
    assert_eq!(findings(&report)[0]["waiver"], "No order has ever exceeded 2^31 cents.");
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
        .says(r#""integer-rnage" is no rule"#);
    with(one("integer-range", "Order.amount", " ")).exits(2).says("empty reason");
    with(json!({"version": 1, "waivers": [{"rule": "added"}]})).exits(2).says("`path`");
    with(json!({"version": 3, "accepted": {}})).exits(2).says("upgrade wirelens");
    with(json!({"waivers": []})).exits(2).says("`version`");
}
