//! A file that cannot be read costs its own verdict, and no other.

use serde_json::json;

use super::{brief, commit, harms, notes, order, proto3, record};
use crate::support::Scratch;

const DRAFT: &str = "message Draft {";

/// `order.proto`, with a break.
fn with_a_break() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("old/order.proto", order("int64")).write("new/order.proto", order("int32"));
    scratch
}

#[test]
fn one_that_the_change_does_not_touch_is_a_note() {
    for (name, content) in [
        ("draft.proto", DRAFT.to_owned()),
        ("draft.proto", order("Unknown")),
        ("draft.proto", proto3("import \"gone.proto\"; message A { Gone g = 1; }")),
        ("draft.thrift", "struct {".to_owned()),
        ("draft.avsc", record("A", "b", json!("Unknown")).to_string()),
        ("draft.json", json!({"$ref": "gone.json"}).to_string()),
        ("draft.json", json!({"type": "recrod", "name": "R", "fields": []}).to_string()),
    ] {
        let scratch = with_a_break();
        scratch.write(&format!("old/{name}"), &content).write(&format!("new/{name}"), &content);
        for args in ["old new", "old new -t Order"] {
            let report = scratch.diff(args);
            assert_eq!(brief(&report), ["integer-range Order.amount"]);
            let start = format!("Left out new/{name}, which is unchanged and cannot be read");
            assert!(notes(&report)[0].starts_with(&start), "{report:#}");
        }
        scratch.sh("wirelens diff old new --mode forward").exits(0);
        scratch.sh("wirelens diff old new --mode none").exits(2).says(name);
    }
}

#[test]
fn one_that_it_touches_is_an_error_in_every_report_beside_the_other_verdicts() {
    let scratch = with_a_break();
    scratch.write("new/draft.proto", DRAFT);
    let run = |args: &str| scratch.sh(&format!("wirelens diff old new {args}")).exits(2);
    for form in ["text", "json", "github", "gitlab", "junit", "markdown"] {
        run(&format!("--report {form}"))
            .says("draft.proto:1")
            .shows("draft.proto")
            .shows("Order.amount");
    }
    run("--mode forward").shows("Incomplete (forward; data): 1 safe, 1 unreadable.");
    let report = run("--mode forward --report json").json();
    assert_eq!(report["compatible"], false);
    assert_eq!(report["unreadable"][0]["file"], "new/draft.proto");
    scratch.write("new/e.json", r#"{"type": "object","#);
    run("").says("if e.json is not a schema, leave it out with --exclude");
}

#[test]
fn a_change_that_breaks_an_unchanged_importer_is_an_error() {
    let scratch = Scratch::new();
    let importer = proto3("import \"types.proto\"; message Sale { Order order = 1; }");
    scratch.write("old/sale.proto", &importer).write("new/sale.proto", &importer);
    scratch.write("old/types.proto", order("int64")).write("new/types.proto", proto3(""));
    scratch.sh("wirelens diff old new").exits(2).says("new/sale.proto:2");
    scratch.sh("rm new/types.proto && wirelens diff old new").exits(2).says("types.proto");
}

#[test]
fn a_repair_passes_with_a_warning_and_so_does_a_removal() {
    let scratch = Scratch::new();
    scratch.write("old/order.proto", DRAFT).write("new/order.proto", order("int64"));
    let importer = proto3("import \"order.proto\";");
    scratch.write("old/sale.proto", &importer).write("new/sale.proto", &importer);
    for args in ["old new", "old/order.proto new/order.proto"] {
        let report = scratch.diff(args);
        assert_eq!(
            (harms(&report), &report["compatible"]),
            (vec!["baseline-unreadable (file)".into()], &json!(true))
        );
        scratch.sh(&format!("wirelens diff {args} --strict")).exits(1).shows("old/order.proto:1");
    }
    scratch.sh("mv old/order.proto old/draft.proto && wirelens diff old new").exits(0);
}

#[test]
fn an_import_that_only_the_new_side_has_hides_no_break() {
    let scratch = Scratch::new();
    let sale = |ty| {
        proto3(&format!("import \"gen/order.proto\"; message Sale {{ Order o = 1; {ty} n = 2; }}"))
    };
    scratch.write(".gitignore", "gen").write("s/gen/order.proto", order("int64"));
    commit(scratch.write("s/sale.proto", sale("int64")));
    let report = scratch.write("s/sale.proto", sale("int32")).diff("git:HEAD:s s");
    assert_eq!(harms(&report), ["integer-range Sale.n"]);
}

#[test]
fn a_file_whose_content_git_has_lost_is_not_an_added_one() {
    let scratch = Scratch::new();
    commit(scratch.write("s/order.proto", order("int64")).write("s/b.thrift", "struct B {}"));
    let lose =
        "id=$(git rev-parse HEAD:s/order.proto); rm -f .git/objects/$(echo $id | sed 's|..|&/|')";
    scratch.write("s/order.proto", order("int32")).sh(lose).exits(0);
    for args in ["git:HEAD:s s", "git:HEAD:s/order.proto s/order.proto --allow-new"] {
        scratch.sh(&format!("wirelens diff {args}")).exits(2).says("cannot give its content");
    }
}

#[test]
fn the_repair_of_an_import_hides_no_break_in_its_importer() {
    let sale = |ty| {
        proto3(&format!("import \"order.proto\"; message Sale {{ Order o = 1; {ty} n = 2; }}"))
    };
    for broken in [DRAFT.to_owned(), order("Unknown")] {
        let scratch = Scratch::new();
        scratch.write("old/order.proto", broken).write("new/order.proto", order("int64"));
        scratch.write("old/sale.proto", sale("int64")).write("new/sale.proto", sale("int32"));
        let report = scratch.diff("old new");
        assert_eq!(harms(&report), ["baseline-unreadable (file)", "integer-range Sale.n"]);
    }
}
