//! The fixture pair of each rule, and what a finding says.

use serde_json::json;

use super::{brief, findings, order, pair, proto3, record};
use crate::support::{Scratch, fixture};

/// Breaks that no payload shows: the registry's opinion, a call's shape, another format, and what is not judged.
const UNPROVABLE: [&str; 4] = ["registry-refusal", "call-changed", "format-changed", "not-judged"];

#[test]
fn each_rule_fires_on_its_pair_and_its_witness_reproduces() {
    let scratch = Scratch::new();
    for entry in std::fs::read_dir(fixture("rules")).unwrap() {
        let rule = entry.unwrap().file_name().into_string().unwrap();
        let set = rule.split('-').find(|it| ["json", "registry"].contains(it)).unwrap_or("data");
        let folder = fixture(&format!("rules/{rule}"));
        let report = scratch.diff(&format!("'{folder}'/old.* '{folder}'/new.* --rules {set}"));
        let found: Vec<_> = findings(&report).iter().filter(|it| it["rule"] == *rule).collect();
        let [finding] = found[..] else { panic!("{rule}: {report:#}") };
        let is_breaking = finding["severity"] == "breaking";
        assert_eq!(report["compatible"], !is_breaking, "{rule}");
        assert_eq!(finding["fix"].is_string(), finding["severity"] != "safe", "{rule}");
        let is_provable = is_breaking && !UNPROVABLE.contains(&&*rule);
        assert_eq!(scratch.reproduces(&report), usize::from(is_provable), "{rule}");
    }
}

#[test]
fn every_fixture_schema_is_compatible_with_itself() {
    let scratch = Scratch::new();
    // An untouched file is not judged, so the new copies end in an empty line.
    let texts = "find new -type f | grep -E '[.](av..|proto|thrift|json)$'";
    let touch = format!("for file in $({texts}); do echo >> $file; done");
    scratch.sh(&format!("cp -r '{0}' old && cp -r '{0}' new && {touch}", fixture(""))).exits(0);
    let left_out = "--exclude records --exclude registry --exclude '**/old.d'";
    let report = scratch
        .diff(&format!("old new {left_out} --mode full --rules data,registry,json --strict"));
    assert_eq!(brief(&report), [""; 0]);
    assert!(!report["notes"].to_string().contains("pulsar/schemas"), "{}", report["notes"]);
    assert!(report["comparisons"].as_array().unwrap().len() > 100);
}

#[test]
fn a_finding_has_the_place_the_order_the_fix_and_the_witness() {
    let report =
        pair("proto", order("int64"), format!("\n{}", order("int32"))).diff("old.proto new.proto");
    let expected = json!({
        "rule": "integer-range",
        "path": "Order.amount",
        "full_path": "Order.amount",
        "change": "int64 became int32",
        "severity": "breaking",
        "direction": "backward",
        "message": "int64 became int32. New readers of old data alter values that do not fit in int32.",
        "fix": "Keep amount as int64, and add a field of type int32 under a new number.",
        "deploy": "writers-first",
        "against": "old.proto",
        "old": {"file": "old.proto", "line": 3},
        "new": {"file": "new.proto", "line": 4},
        "witness": {
            "type": "Order",
            "format": "protobuf",
            "hex": "088080808010",
            "written": {"amount": 4294967296_u64},
            "outcome": "wrote amount = 4294967296, reads 0",
            "command": "wirelens annotate -s new.proto -t Order --prefix none --hex 088080808010",
        },
        "waiver": null,
    });
    assert_eq!(findings(&report), [expected]);
}

#[test]
fn a_column_inside_a_nullable_record_is_one_finding() {
    let envelope = |column| {
        json!({"type": "record", "name": "Envelope", "fields": [
            {"name": "before", "type": ["null", record("Value", "price", json!(column))]},
            {"name": "after", "type": ["null", "Value"]},
        ]})
    };
    let scratch = pair("avsc", envelope("long"), envelope("string"));
    for rules in ["data", "data,registry"] {
        let report = scratch.diff(&format!("old.avsc new.avsc --rules {rules}"));
        assert_eq!(brief(&report), ["type-mismatch Value.price"]);
    }
}

#[test]
fn types_pair_by_structure_where_the_wire_has_no_names() {
    let schema = |root: &str, part: &str, ty: &str| {
        proto3(&format!("message {root} {{ {part} total = 1; }} message {part} {{ {ty} n = 1; }}"))
    };
    let scratch = pair("proto", schema("Order", "Money", "int64"), schema("Sale", "Sum", "int64"));
    scratch.write("narrow.proto", schema("Sale", "Sum", "int32"));
    assert_eq!(scratch.diff("old.proto new.proto --mode full --strict")["compatible"], true);
    let report = scratch.diff("old.proto narrow.proto");
    assert_eq!(brief(&report)[0], "integer-range Sale.total.n");
    assert_eq!(scratch.reproduces(&report), 1);
}

#[test]
fn the_registrys_verdict_is_shown_when_it_does_not_gate() {
    let scratch = pair("proto", order("Order"), order("bytes"));
    let refusal = "Confluent's registry would refuse it: FIELD_KIND_CHANGED at Order.amount.";
    scratch.sh("wirelens diff old.proto new.proto").exits(0).shows(refusal);
    scratch.sh("wirelens diff old.proto new.proto --rules data,registry").exits(1);
}

#[test]
fn a_change_is_not_called_safe_unless_the_data_was_asked_about() {
    let scratch = pair("proto", order("int64"), order("int32"));
    for flags in ["--rules registry", "--mode none"] {
        let run = scratch.sh(&format!("wirelens diff old.proto new.proto {flags}")).exits(0);
        assert!(!run.shows("allowed   Order.amount").text().contains("safe"));
    }
}

#[test]
fn the_registry_has_no_rules_for_thrift() {
    let scratch = pair("thrift", "struct A {}", "struct A {}");
    let sentence = "Confluent's registry has no rules for Thrift";
    scratch.sh("wirelens diff old.thrift new.thrift").exits(0).shows(sentence);
    scratch.sh("wirelens diff old.thrift new.thrift --rules registry").exits(2).says(sentence);
}

#[test]
fn strict_fails_on_warnings() {
    let scratch = pair("proto", order("int64"), proto3("message Order {}"));
    scratch.sh("wirelens diff old.proto new.proto").exits(0).shows("number-not-reserved");
    scratch.sh("wirelens diff old.proto new.proto --strict").exits(1);
}
