//! Who must read whom, and what the exit code says.

use super::{findings, order, pair};
use crate::support::Scratch;

#[test]
fn each_mode_checks_its_directions_and_versions() {
    let modes = [
        "none",
        "backward",
        "forward",
        "full",
        "backward-transitive",
        "FORWARD_TRANSITIVE",
        "FULL_TRANSITIVE",
    ];
    let scratch = Scratch::new();
    scratch.write("32.proto", order("int32")).write("64.proto", order("int64"));
    for (history, codes) in [
        ("32.proto 32.proto 32.proto", [0, 0, 0, 0, 0, 0, 0]),
        ("64.proto 64.proto 32.proto", [0, 1, 0, 1, 1, 0, 1]),
        ("32.proto 32.proto 64.proto", [0, 0, 1, 1, 0, 1, 1]),
        ("64.proto 32.proto 32.proto", [0, 0, 0, 0, 1, 0, 1]),
        ("32.proto 64.proto 64.proto", [0, 0, 0, 0, 0, 1, 1]),
    ] {
        let code = |mode| scratch.sh(&format!("wirelens diff {history} --mode {mode}")).code;
        assert_eq!(modes.map(code), codes, "{history}");
    }
}

#[test]
fn a_transitive_mode_names_the_version_that_fails_and_another_says_what_it_left_out() {
    let scratch = pair("proto", order("int32"), order("int32"));
    scratch.write("first.proto", order("int64"));
    let report = scratch.diff("first.proto old.proto new.proto --mode backward-transitive");
    assert_eq!(findings(&report)[0]["against"], "first.proto");
    scratch.sh("wirelens diff first.proto old.proto new.proto").shows("Left out 1 earlier side");
}

#[test]
fn the_order_of_deployment_follows_from_both_directions() {
    for (old, new, order_of_deployment) in [
        ("int32", "int64", "readers-first"),
        ("int64", "int32", "writers-first"),
        ("int32", "string", "no-order"),
        ("int32", "optional int32", "any-order"),
    ] {
        let report = pair("proto", order(old), order(new)).diff("old.proto new.proto");
        assert_eq!(findings(&report)[0]["deploy"], order_of_deployment);
    }
}

#[test]
fn a_missing_baseline_is_an_error_unless_new_schemas_are_allowed() {
    let scratch = pair("proto", "", order("int32"));
    scratch.sh("wirelens diff odl.proto new.proto").exits(2).says("odl.proto").says("--allow-new");
    scratch.sh("wirelens diff odl.proto new.proto --allow-new").exits(0).shows("No baseline");
    scratch.sh("wirelens diff new.proto nwe.proto --allow-new").exits(2).says("nwe.proto");
}

#[test]
fn an_unreadable_schema_is_an_error_whatever_the_flags() {
    let scratch = Scratch::new();
    scratch.write("good.proto", order("int32")).write("bad.proto", order("Unknown"));
    for args in [
        "bad.proto good.proto",
        "good.proto bad.proto",
        "bad.proto good.proto --allow-new",
        "absent.proto bad.proto --allow-new",
        "good.proto bad.proto --mode none",
    ] {
        let run = scratch.sh(&format!("wirelens diff {args}")).exits(2).says("bad.proto:3");
        assert_eq!(run.text(), "");
    }
}
