//! Files, folders and git revisions as sides, each with its own imports.

use serde_json::json;

use super::{brief, commit, failing, findings, harms, notes, order, proto3, record};
use crate::support::Scratch;

/// Orders in two languages, in a subfolder, whose `Money` is at the top with `cents` of this size.
fn write_tree(scratch: &Scratch, root: &str, bits: u32) {
    let money = proto3(&format!("message Money {{ int{bits} cents = 1; }}"));
    let importer = proto3("import \"money.proto\"; message Order { Money total = 1; }");
    let cents = json!(if bits == 64 { "long" } else { "int" });
    scratch
        .write(&format!("{root}/money.proto"), money)
        .write(&format!("{root}/a/order.proto"), importer)
        .write(&format!("{root}/money.avsc"), record("Money", "cents", cents).to_string())
        .write(
            &format!("{root}/a/order.avsc"),
            record("Order", "total", json!("Money")).to_string(),
        );
}

#[test]
fn folders_pair_files_by_path_and_report_the_added_and_removed() {
    let scratch = Scratch::new();
    scratch.write("old/a/order.proto", order("int64")).write("new/a/order.proto", order("int32"));
    scratch.write("old/gone.thrift", "struct A {}").write("new/fresh.avsc", "\"int\"");
    scratch.write("new/package.json", "{\"name\": \"shop\"}").write("new/.cache/b.proto", "broken");
    let report = scratch.diff("old new");
    let expected = ["integer-range Order.amount", "added (file)", "definition-removed (file)"];
    assert_eq!(brief(&report), expected);
    assert_eq!(report["notes"], json!(["Left out new/package.json, which is not a schema."]));
    scratch.sh("wirelens diff old new --exclude a").exits(0);
    scratch.sh("wirelens diff old/a/order.proto new").exits(2).says("new is a folder");
    scratch.sh("mkdir empty && wirelens diff empty new").exits(2).says("no schema in empty");
}

#[test]
fn a_change_to_an_import_is_listed_once_and_fails_every_importer() {
    let scratch = Scratch::new();
    write_tree(&scratch, "old", 64);
    write_tree(&scratch, "new", 32);
    let report = scratch.diff("old new");
    assert_eq!(brief(&report), ["type-mismatch Money.cents", "integer-range Money.cents"]);
    assert_eq!(failing(&report).len(), 4);
    assert_eq!(scratch.reproduces(&report), 2);
}

#[test]
fn a_change_that_is_safe_for_one_importer_fails_for_one_that_it_breaks() {
    let scratch = Scratch::new();
    for (root, name) in [("old", "shop.State"), ("new", "common.State")] {
        let state = json!({"type": "enum", "name": name, "symbols": ["NEW"]});
        let nullable = if root == "old" { json!(name) } else { json!(["null", name]) };
        scratch.write(&format!("{root}/state.avsc"), state.to_string());
        scratch.write(&format!("{root}/a.avsc"), record("A", "state", json!(name)).to_string());
        scratch.write(&format!("{root}/b.avsc"), record("B", "state", nullable).to_string());
    }
    let report = scratch.diff("old new");
    assert_eq!(failing(&report), ["new/b.avsc", "new/state.avsc"]);
    assert!(brief(&report).contains(&"namespace-in-union State".to_owned()));
}

#[test]
fn each_side_takes_the_imports_that_are_nearest_to_it() {
    let scratch = Scratch::new();
    write_tree(&scratch, "old", 64);
    write_tree(&scratch, "new", 32);
    scratch.sh("cp old/a/order.proto old && cp new/a/order.proto new").exits(0);
    scratch.sh("for s in old new; do mkdir $s/lib && cp $s/money.proto $s/lib; done").exits(0);
    for args in [
        "old/a/order.proto new/a/order.proto -I old -I new",
        "old/order.proto new/order.proto -I new",
        "old/a new/a -I old -I new --exclude '*.avsc'",
        "old/a new/a -I old/lib -I new/lib --exclude '*.avsc'",
        "old/a/order.proto new/a/order.proto -I new/lib -I old/lib",
    ] {
        let report = scratch.diff(args);
        assert_eq!(brief(&report), ["integer-range Money.cents"], "{args}");
        assert_eq!(scratch.reproduces(&report), 1);
    }
}

#[test]
fn a_git_side_has_the_imports_of_its_revision() {
    let scratch = Scratch::new();
    write_tree(&scratch, "schemas", 64);
    commit(&scratch);
    write_tree(&scratch, "schemas", 32);
    let report = scratch.diff("git:HEAD:schemas/a/order.proto schemas/a/order.proto -I schemas");
    let place = json!({"file": "git:HEAD:schemas/money.proto", "line": 2});
    assert_eq!(findings(&report)[0]["old"], place);
    for args in ["git:HEAD:schemas schemas", "schemas git:HEAD:schemas --mode forward"] {
        assert_eq!(scratch.reproduces(&scratch.diff(args)), 2, "{args}");
    }
    let repeat = "wirelens diff git:HEAD:.. .. | sed -n 's/^  repeat *//p' | head -1 | sh";
    scratch.sh(&format!("cd schemas/a && {repeat}")).exits(1).says("cents: written as long");
}

#[test]
fn only_a_missing_path_counts_as_new_and_never_a_missing_revision() {
    let scratch = Scratch::new();
    scratch.write("order.proto", order("int32"));
    scratch.sh("wirelens diff git:HEAD:order.proto order.proto --allow-new").exits(2);
    commit(&scratch);
    scratch.sh("wirelens diff git:HEAD:other.proto order.proto").exits(2).says("--allow-new");
    scratch.sh("wirelens diff git:HEAD:other.proto order.proto --allow-new").exits(0);
    let mistyped = scratch.sh("wirelens diff git:mian:order.proto order.proto --allow-new");
    mistyped.exits(2).says("no revision mian");
    scratch.sh("wirelens diff git:HEAD order.proto").exits(2).says("git:REV:PATH");
}

#[test]
fn a_revision_searches_for_imports_in_the_same_order_as_the_disk() {
    let scratch = Scratch::new();
    write_tree(&scratch, "app", 64);
    write_tree(&scratch, "vendor", 32);
    scratch.sh("cp app/a/order.proto app").exits(0);
    commit(&scratch);
    let args = "git:HEAD:app/order.proto app/order.proto -I vendor";
    assert_eq!(brief(&scratch.diff(&format!("{args} --mode full"))), [""; 0]);
    write_tree(&scratch, "app", 32);
    assert_eq!(brief(&scratch.diff(args)), ["integer-range Money.cents"]);
    assert_eq!(scratch.reproduces(&scratch.diff(&format!("{args} --mode full"))), 1);
}

#[test]
fn the_first_commit_has_no_baseline() {
    let scratch = Scratch::new();
    scratch.write("schemas/order.proto", order("int64")).sh("git init -q").exits(0);
    scratch.sh("wirelens diff git:HEAD:schemas schemas").exits(2).says("--allow-new");
    assert_eq!(brief(&scratch.diff("git:HEAD:schemas schemas --allow-new")), ["added (file)"]);
}

#[test]
fn a_submodule_is_not_a_missing_baseline() {
    let scratch = Scratch::new();
    scratch.write("schemas/order.proto", order("int64")).write("top.proto", order("int64"));
    let inner = "git init -q && git add . && git -c user.name=a -c user.email=a@b commit -qm a";
    scratch.sh(&format!("cd schemas && {inner}")).exits(0);
    commit(&scratch);
    for path in ["schemas", "schemas/order.proto", "."] {
        let run = scratch.sh(&format!("wirelens diff git:HEAD:{path} {path} --allow-new"));
        run.exits(2).says("is a submodule");
    }
    scratch.sh("wirelens diff git:HEAD:. . --exclude schemas").exits(0);
}

#[test]
fn a_revision_imports_from_a_submodule_as_it_was_then() {
    let scratch = Scratch::new();
    let commit_inner = "git add . && git -c user.name=a -c user.email=a@b commit -qm a";
    write_tree(&scratch, "vendor", 64);
    scratch
        .sh(&format!("mv vendor/a schemas && cd vendor && git init -q && {commit_inner}"))
        .exits(0);
    commit(&scratch);
    let args = "git:HEAD:schemas schemas -I vendor";
    assert_eq!(notes(&scratch.diff(args)), [""; 0]);
    write_tree(&scratch, "vendor", 32);
    scratch.sh(&format!("cd vendor && rm -r a && {commit_inner}")).exits(0);
    let report = scratch.diff(args);
    assert_eq!(harms(&report), ["type-mismatch Money.cents", "integer-range Money.cents"]);
    assert_eq!(scratch.reproduces(&report), 2);
    scratch.sh("mv vendor third").exits(0);
    assert_eq!(harms(&scratch.diff("git:HEAD:schemas schemas -I third")), harms(&report));
    scratch.sh(&format!("mkdir vendor && wirelens diff {args}")).exits(2).says("submodule update");
    scratch.sh("rmdir vendor && mv third vendor").exits(0);
    // As in a shallow clone, which has only the new commit.
    scratch.sh(&format!("cd vendor && rm -rf .git && git init -q && {commit_inner}")).exits(0);
    scratch.sh(&format!("wirelens diff {args}")).exits(2).says("git fetch origin");
}

#[cfg(unix)]
#[test]
fn a_link_into_a_submodule_leads_to_what_that_was_then() {
    let scratch = Scratch::new();
    let inner = "cd lib && git init -q && git add . && \
                 git -c user.name=a -c user.email=a@b commit -qm a";
    let importer = proto3("import \"c/order.proto\"; message Cart { Order last = 1; }");
    scratch.write("s/cart.proto", importer).write("lib/c/order.proto", order("int64"));
    scratch.sh(&format!("ln -s ../lib/c s/c && ln -s lib link && ln -s a a && {inner}")).exits(0);
    commit(&scratch);
    let args = "git:HEAD:s/cart.proto s/cart.proto";
    assert_eq!(harms(&scratch.diff(args)), [""; 0]);
    scratch.write("lib/c/order.proto", order("int32")).sh(inner).exits(0);
    assert_eq!(harms(&scratch.diff(args)), ["integer-range Order.amount"]);
    scratch.sh("rm s/c").exits(0);
    let through_flag = scratch.diff(&format!("{args} -I link"));
    assert_eq!(harms(&through_flag), ["integer-range Order.amount"]);
}

#[test]
fn an_import_that_git_cannot_give_is_no_repaired_file() {
    let scratch = Scratch::new();
    let start = "cd vendor && rm -rf .git && git init -q && git add . && \
                 git -c user.name=a -c user.email=a@b commit -qm a";
    let importer = proto3("import \"vendor/order.proto\"; message Cart { Order last = 1; }");
    scratch.write("s/cart.proto", importer).write("vendor/order.proto", order("int64"));
    scratch.sh(start).exits(0);
    commit(&scratch);
    scratch.write("vendor/order.proto", order("int32")).sh(start).exits(0);
    for path in ["s", "s/cart.proto"] {
        let run = scratch.sh(&format!("wirelens diff git:HEAD:{path} {path} -I ."));
        run.exits(2).says("git fetch origin");
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_a_folder_is_followed_as_a_side_and_noted_within_one() {
    let scratch = Scratch::new();
    scratch.write("real/order.proto", order("int64")).write("shared/a.proto", order("int64"));
    scratch.sh("ln -s real schemas && ln -s ../shared real/shared && ln -s .. out").exits(0);
    commit(&scratch);
    scratch.write("real/order.proto", order("int32"));
    let report = scratch.diff("git:HEAD:schemas schemas");
    assert_eq!(brief(&report), ["integer-range Order.amount"]);
    assert_eq!(report["notes"][1], "Left out shared in schemas, which is a link to a folder.");
    scratch
        .sh("wirelens diff git:HEAD:out real --allow-new")
        .exits(2)
        .says("out of the repository");
}

#[test]
fn a_side_takes_its_own_copy_of_a_folder_that_is_named_for_the_other() {
    let scratch = Scratch::new();
    write_tree(&scratch, "old", 64);
    write_tree(&scratch, "new", 32);
    for args in ["old/a new/a -I new", "old/a new/a -I old", "old/a new/a -I old -I new"] {
        let found = harms(&scratch.diff(args));
        assert_eq!(found, ["type-mismatch Money.cents", "integer-range Money.cents"], "{args}");
    }
    scratch.sh("mkdir lib && mv new/money.* lib && rm old/money.*").exits(0);
    let note = "Both sides read one copy of lib/money.avsc and 1 more import, so a change there is not seen.";
    assert_eq!(notes(&scratch.diff("old/a new/a -I lib")), [note]);
}

#[test]
fn a_revision_has_its_own_copy_of_an_import_folder_that_was_renamed() {
    let scratch = Scratch::new();
    write_tree(&scratch, "common", 64);
    scratch.sh("mv common/a schemas").exits(0);
    commit(&scratch);
    write_tree(&scratch, "shared", 32);
    scratch.sh("rm -r common shared/a").exits(0);
    for include in ["-I shared", "-I shared -I common", "-I common -I shared"] {
        let report = scratch.diff(&format!("git:HEAD:schemas schemas {include}"));
        assert_eq!(harms(&report), ["type-mismatch Money.cents", "integer-range Money.cents"]);
    }
}

#[test]
fn a_merge_base_leaves_out_what_the_other_branch_did_since() {
    let scratch = Scratch::new();
    commit(scratch.write("s/order.proto", order("int32")));
    scratch.sh("git branch topic && git branch -m trunk").exits(0);
    commit(scratch.write("s/order.proto", order("int64")));
    scratch.sh("git checkout -q topic && wirelens diff git:trunk:s s").exits(1);
    scratch.sh("wirelens diff git:trunk...HEAD:s s && wirelens diff git:trunk...:s s").exits(0);
    let report =
        scratch.write("s/order.proto", order("int64")).diff("git:trunk...HEAD:s s --mode full");
    assert_eq!(scratch.reproduces(&report), 1);
    scratch.sh("git checkout -q --orphan apart").exits(0);
    commit(&scratch);
    scratch.sh("wirelens diff git:trunk...HEAD:s s --allow-new").exits(2).says("no merge base");
}

#[test]
fn a_forge_gets_paths_from_the_top_of_the_repository() {
    let scratch = Scratch::new();
    scratch.write("schemas/order.proto", order("int64"));
    commit(&scratch);
    scratch.write("schemas/order.proto", order("int32"));
    let run =
        |report| scratch.sh(&format!("cd schemas && wirelens diff git:HEAD:. . --report {report}"));
    run("github").shows("file=schemas/order.proto,");
    assert_eq!(run("gitlab").json()[0]["location"]["path"], "schemas/order.proto");
}
