//! `wirelens.toml`, `--allow` and `--deny`.

use super::{findings, harms, order, pair, proto3};
use crate::support::Scratch;

/// A repository whose `main` has an `int64`, and whose working tree has an `int32`.
fn repository(policy: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("api/schemas/order.proto", order("int64"));
    let commit = "git -c user.name=test -c user.email=test@example.com commit -qm first";
    scratch.sh(&format!("git init -qb main && git add . && {commit}")).exits(0);
    scratch.write("api/schemas/order.proto", order("int32"));
    scratch.write("api/wirelens.toml", policy);
    scratch
}

const POLICY: &str = "[diff]\npath = \"schemas\"\nagainst = \"git:main...HEAD\"\n";

#[test]
fn a_bare_diff_is_the_gate_in_the_policys_folder_and_below() {
    for policy in [POLICY.to_owned(), format!("\u{feff}{}", POLICY.replace('\n', "\r\n"))] {
        let scratch = repository(&policy);
        for folder in ["api", "api/schemas"] {
            scratch.sh(&format!("cd {folder} && wirelens diff")).exits(1).shows("integer-range");
        }
        scratch.sh("wirelens diff").exits(2).says("wirelens.toml");
        scratch.sh("wirelens diff --against git:main api").exits(1);
    }
}

#[test]
fn waivers_that_are_written_in_one_folder_hold_in_another() {
    let scratch = repository(&format!("{POLICY}waivers = \"waivers.json\""));
    scratch.sh("cd api && wirelens diff").exits(2).says("waivers.json");
    scratch.sh("cd api && wirelens diff --write-waivers ./waivers.json --reason Small.").exits(0);
    scratch.sh("cd api/schemas && wirelens diff").exits(0).shows("1 waived");
}

#[test]
fn flags_win_over_the_policy() {
    let code = |policy: &str, flags: &str| {
        repository(&format!("{POLICY}{policy}"))
            .sh(&format!("cd api && wirelens diff {flags}"))
            .code
    };
    let allow = "allow = [\"integer-range\"]";
    assert_eq!(code(allow, ""), 0);
    assert_eq!(code(allow, "--deny integer-range"), 1);
    assert_eq!(code(allow, "git:main:api/schemas schemas"), 0);
    assert_eq!(code(allow, "git:main:api/schemas schemas --no-policy"), 1);
    assert_eq!(code("mode = \"FORWARD\"", ""), 0);
    assert_eq!(code("mode = \"forward\"", "--mode full"), 1);
    assert_eq!(code("rules = \"registry\"", ""), 0);
}

#[test]
fn a_faulty_policy_is_refused_with_the_cause_and_the_line() {
    for (line, cause) in [
        ("denny = []", "`denny`"),
        ("deny = [\"integer-rnage\"]", "\"integer-rnage\" is not a rule"),
        ("mode = \"sideways\"", "sideways"),
        ("registry = \"http://me:hunter2@127.0.0.1:1\"", "`registry`"),
        ("[profiles.prod]", "`profiles`"),
    ] {
        let run = repository(&format!("{POLICY}{line}")).sh("cd api && wirelens diff").exits(2);
        assert!(!run.says("wirelens.toml:4").says(cause).stderr.contains("hunter2"));
    }
    for (policy, cause) in [
        ("[diff]\nagainst = \"git:--output=x\"", "is not a revision"),
        ("[diff]\nallow = \"rounding\"\ndeny = \"rounding\"", "both allowed and denied"),
        ("[diff]\npath = \"schemas\"", "`against`"),
    ] {
        repository(policy).sh("cd api && wirelens diff").exits(2).says(cause);
    }
}

#[test]
fn a_rule_can_be_made_a_warning_or_breaking() {
    let scratch = pair("proto", order("int64"), order("int32"));
    let report = scratch.diff("old.proto new.proto --allow integer-range");
    assert_eq!(findings(&report)[0]["severity"], "warning");
    assert_eq!((scratch.reproduces(&report), &report["compatible"]), (1, &true.into()));
    scratch.write("new.proto", proto3("message Order {}"));
    let report = scratch.diff("old.proto new.proto --deny number-not-reserved");
    assert_eq!(harms(&report), ["number-not-reserved Order.amount"]);
    assert_eq!([&findings(&report)[0]["severity"]], ["breaking"]);
    assert_eq!(report["compatible"], false);
    for (rule, cause) in [
        ("nonsense", "is not a rule"),
        ("added", "harmless"),
        ("json-name-unknown", "--rules json"),
    ] {
        scratch.sh(&format!("wirelens diff old.* new.* --deny {rule}")).exits(2).says(cause);
    }
}
