//! `registry push`: a folder's schemas, registered in order of reference.

use serde_json::{Value, json};

use super::{order, proto3, record};
use crate::fake::{Confluent, Manner, Response, Server};
use crate::support::{Run, Scratch};

/// An empty registry, and a folder in which `sales-value` imports `order.proto`.
fn shop() -> (Server<Confluent>, Scratch) {
    let scratch = Scratch::new();
    let policy = "[diff]\npath = \"s\"\n[subjects]\nsales-value = \"s/a.proto\"";
    scratch.write("wirelens.toml", policy).write("s/order.proto", order("int64"));
    scratch.write("s/a.proto", proto3("import \"order.proto\"; message Sale { Order o = 1; }"));
    (Server::start(Confluent::new(Manner::Confluent)), scratch)
}

fn push(registry: &Server<Confluent>, scratch: &Scratch, args: &str) -> Run {
    scratch.sh(&format!("wirelens registry push -r {} --report json {args}", registry.url))
}

/// Each schema as its subject, action and version.
fn rows(run: Run) -> Vec<String> {
    let row = |it: &Value| format!("{} {} {}", it["subject"], it["action"], it["version"]);
    run.json()["schemas"].as_array().unwrap().iter().map(|it| row(it).replace('"', "")).collect()
}

#[test]
fn the_plan_writes_nothing_and_apply_registers_imports_first() {
    let (registry, scratch) = shop();
    let run = |args| rows(push(&registry, &scratch, args).exits(0));
    assert_eq!(run(""), ["order.proto create null", "sales-value create null"]);
    assert_eq!(registry.take_writes(), [""; 0]);
    assert_eq!(run("--apply"), ["order.proto create 1", "sales-value create 1"]);
    assert_eq!(
        registry.get("/subjects/sales-value/versions/1")["references"],
        json!([{"name": "order.proto", "subject": "order.proto", "version": 1}])
    );
    registry.take_writes();
    assert_eq!(run("--apply"), ["order.proto same 1", "sales-value same 1"]);
    assert_eq!(registry.take_writes(), [""; 0]);
    assert_eq!(scratch.diff(&format!("-r {}", registry.url))["findings"], json!([]));
}

#[test]
fn a_changed_import_gives_its_importer_a_version_and_a_revert_gives_none() {
    let (registry, scratch) = shop();
    let apply = || push(&registry, &scratch, "--apply").exits(0);
    apply();
    scratch.write("s/order.proto", proto3("message Order { int64 amount = 1; bool paid = 2; }"));
    assert_eq!(rows(apply()), ["order.proto create 2", "sales-value create 2"]);
    assert_eq!(registry.get("/subjects/sales-value/versions/2")["references"][0]["version"], 2);
    scratch.write("s/order.proto", order("int64"));
    let reverted = apply().shows("version 2 stays the latest");
    assert_eq!(rows(reverted), ["order.proto same 1", "sales-value same 1"]);
}

#[test]
fn one_schema_that_the_level_refuses_stops_all_writes() {
    let (registry, scratch) = shop();
    let user = |ty| record("User", "n", json!(ty)).to_string();
    push(&registry, scratch.write("s/users-value.avsc", user("long")), "--apply").exits(0);
    registry.take_writes();
    scratch.write("s/users-value.avsc", user("string")).write("s/new-value.avsc", user("int"));
    registry.intercept(|request, serve| match request.target.as_str() {
        "/compatibility/subjects/users-value/versions/1" => {
            Response::json(200, json!({"is_compatible": false}))
        }
        _ => serve(),
    });
    let refused = rows(push(&registry, &scratch, "--apply").exits(1));
    assert!(refused.contains(&"users-value refused null".to_owned()), "{refused:?}");
    assert_eq!(registry.take_writes(), [""; 0]);
}

#[test]
fn a_refusal_that_was_not_foreseen_fails_the_run_and_lifts_no_level() {
    let (registry, scratch) = shop();
    let user = |ty| record("User", "n", json!(ty)).to_string();
    push(&registry, scratch.write("s/users-value.avsc", user("long")), "--apply").exits(0);
    registry.take_writes();
    let run = push(&registry, scratch.write("s/users-value.avsc", user("string")), "--apply");
    run.exits(1).says("users-value was not registered");
    assert!(registry.take_writes().iter().all(|it| !it.contains("/config")));
    assert_eq!(registry.get("/subjects/users-value/versions"), json!([1]));
}

#[test]
fn a_file_that_no_registry_takes_stops_all_writes() {
    for (name, content, cause) in [
        ("s/x-value.thrift", "struct X {}", "this is Thrift"),
        ("s/x-value.proto", "message X {", "x-value.proto:1"),
    ] {
        let (registry, scratch) = shop();
        push(&registry, scratch.write(name, content), "--apply").exits(2).says(cause);
        assert_eq!(registry.take_writes(), [""; 0]);
    }
}
