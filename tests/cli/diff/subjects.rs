//! A registry's subjects as sides.

use serde_json::{Value, json};

use super::{brief, comparisons, findings, harms, notes, order, proto3, record};
use crate::fake::{Confluent, Manner, Pulsar, Server};
use crate::support::Scratch;

fn register(registry: &Server<Confluent>, subject: &str, schema: String, references: Value) {
    let body = json!({"schemaType": "PROTOBUF", "schema": schema, "references": references});
    registry.call("POST", &format!("/subjects/{subject}/versions"), body);
}

fn set_level(registry: &Server<Confluent>, level: &str) {
    registry.call("PUT", "/config/orders", json!({"compatibility": level}));
}

/// The subject `orders`, whose amount was int64 and is int32; and `new.proto`, the same as its last.
fn orders() -> (Server<Confluent>, Scratch) {
    let (registry, scratch) = (Server::start(Confluent::new(Manner::Confluent)), Scratch::new());
    set_level(&registry, "NONE");
    for amount in ["int64", "int32"] {
        register(&registry, "orders", order(amount), json!([]));
    }
    scratch.write("new.proto", order("int32"));
    (registry, scratch)
}

#[test]
fn the_subjects_level_is_the_mode_and_a_transitive_one_takes_its_history() {
    let (registry, scratch) = orders();
    let diff = |args: &str| scratch.diff(&format!("-r {} {args}", registry.url));
    set_level(&registry, "FULL");
    let report = diff("orders new.proto");
    assert_eq!([&report["mode"], &report["compatible"]], [&json!("full"), &json!(true)]);
    assert_eq!(report["rules"], json!(["data", "registry"]));
    assert_eq!(diff("orders@1 new.proto")["compatible"], false);

    set_level(&registry, "BACKWARD_TRANSITIVE");
    let report = diff("orders new.proto");
    assert_eq!(brief(&report), ["integer-range Order.amount"]);
    assert_eq!(findings(&report)[0]["against"], "orders@1");
    assert_eq!(diff("orders new.proto --mode backward")["compatible"], true);
    assert_eq!(scratch.reproduces(&diff("orders@1 orders@2")), 1);
    assert_eq!(registry.take_writes(), [""; 0]);
}

#[test]
fn the_registrys_refusal_gates_a_subject_by_default() {
    let (registry, scratch) = orders();
    let schema = proto3("package shop; message Order { int32 amount = 1; }");
    let args = format!("-r {} orders new.proto --mode backward", registry.url);
    assert_eq!(
        brief(&scratch.write("new.proto", schema).diff(&args))[0],
        "registry-refusal package"
    );
    assert_eq!(scratch.diff(&format!("{args} --rules data"))["compatible"], true);
}

#[test]
fn a_subject_has_the_imports_that_it_refers_to() {
    let (registry, scratch) = orders();
    let money = |ty: &str| proto3(&format!("message Money {{ {ty} cents = 1; }}"));
    let sale = proto3("import \"money.proto\"; message Sale { Money total = 1; }");
    register(&registry, "money", money("int64"), json!([]));
    let reference = json!({"name": "money.proto", "subject": "money", "version": 1});
    register(&registry, "sales", sale.clone(), json!([reference]));
    scratch.write("sale.proto", sale).write("money.proto", money("int32"));
    let report = scratch.diff(&format!("-r {} sales sale.proto", registry.url));
    assert_eq!(brief(&report), ["integer-range Money.cents"]);
}

#[test]
fn a_mistyped_subject_is_an_error_and_so_is_a_registry_that_fails() {
    let (registry, scratch) = orders();
    let diff = |args: &str| scratch.sh(&format!("wirelens diff -r {} {args}", registry.url));
    diff("odrers new.proto").exits(2).says("has no subject odrers");
    diff("odrers new.proto --allow-new").exits(0);
    diff("orders@9 new.proto --allow-new").exits(2).says("its versions are [1, 2]");
    registry.intercept(|_, _| crate::fake::Response::text(403, "forbidden"));
    diff("odrers new.proto --allow-new").exits(2).says("403");
}

#[test]
fn a_password_in_the_address_stays_out_of_the_report() {
    let (registry, scratch) = orders();
    let address = registry.url.replace("://", "://ann:hunter2@");
    let report = scratch.diff(&format!("-r {address} orders@1 new.proto --mode full")).to_string();
    assert!(report.contains(" -r http://") && !report.contains("hunter2"), "{report}");
}

#[test]
fn a_pulsar_topic_is_a_side_with_its_strategy_as_the_mode() {
    let pulsar = Server::start(Pulsar { has_topic_policies: true, ..Pulsar::default() });
    let schema = |ty| record("User", "age", json!(ty)).to_string();
    let body = json!({"type": "AVRO", "schema": schema("int"), "properties": {}});
    pulsar.call("POST", "/admin/v2/schemas/public/default/users/schema", body);
    let scratch = Scratch::new();
    scratch.write("user.avsc", schema("long"));
    let args = format!("-r pulsar+{}/public/default users user.avsc", pulsar.url);
    let report = scratch.diff(&args);
    assert_eq!([&report["mode"], &findings(&report)[0]["direction"]], ["full", "forward"]);
    assert_eq!(scratch.reproduces(&report), 1);
    pulsar.state().strategies.insert("users".into(), "BACKWARD".into());
    assert_eq!(scratch.diff(&args)["compatible"], true);
}

#[test]
fn a_folder_is_checked_against_its_subjects_each_at_its_own_level() {
    let (registry, scratch) = orders();
    set_level(&registry, "BACKWARD_TRANSITIVE");
    let money = |ty: &str| proto3(&format!("message Money {{ {ty} cents = 1; }}"));
    let sale = proto3("import \"money.proto\"; message Sale { Money total = 1; }");
    register(&registry, "money", money("int64"), json!([]));
    let reference = json!({"name": "money.proto", "subject": "money", "version": 1});
    register(&registry, "sales-value", sale.clone(), json!([reference]));
    scratch.write("s/sales-value.proto", sale).write("s/money.proto", money("int32"));
    scratch.write("s/order.proto", order("int32")).write("s/fresh-key.avsc", "\"long\"");
    scratch.write("s/spare.thrift", "struct A {}");
    scratch.write("wirelens.toml", "[diff]\npath = 's'\n[subjects]\norders = 's/order.proto'");
    let report = scratch.diff(&format!("-r {}", registry.url));
    assert_eq!(harms(&report), ["integer-range Order.amount", "integer-range Money.cents"]);
    let judged: Vec<_> = comparisons(&report)
        .iter()
        .filter_map(|it| it["old"].as_str().zip(it["mode"].as_str()))
        .collect();
    let expected = [
        ("orders@1", "backward-transitive"),
        ("orders@2", "backward-transitive"),
        ("money@1", "backward"),
        ("sales-value@1", "backward"),
    ];
    assert_eq!(judged, expected);
    let said = [
        "Left out s/spare.thrift, which has no subject.",
        "No baseline: fresh-key is a new subject.",
    ];
    assert_eq!(notes(&report), said);
    assert_eq!(scratch.reproduces(&report), 2);
    assert_eq!(registry.take_writes(), [""; 0]);
}

#[test]
fn a_folder_that_has_nothing_to_do_with_the_registry_does_not_pass() {
    let (registry, scratch) = orders();
    let diff = |args: &str| scratch.sh(&format!("wirelens diff -r {} s {args}", registry.url));
    scratch.write("s/order.proto", order("int32"));
    diff("").exits(2).says("[subjects]");
    scratch.write("wirelens.toml", "[subjects]\norders = 's/odrer.proto'");
    diff("").exits(2).says("s/odrer.proto");
    scratch.write("wirelens.toml", "[subjects]\nodrers = 's/order.proto'");
    diff("").exits(2).says("has none of these subjects");
    diff("--allow-new").exits(0);
}

#[test]
fn a_sample_is_read_with_the_schemas_of_its_ids() {
    let (registry, scratch) = orders();
    scratch.write("dump", "0000000001 00 088080808010\n0000000002 00 0805\n");
    let args = "orders new.proto --mode backward-transitive --sample dump --read hex";
    let report = scratch.diff(&format!("-r {} {args}", registry.url));
    let hits = &findings(&report)[0]["hits"];
    assert_eq!([&hits["count"], &hits["records"], &hits["first"]["record"]], [1, 2, 1]);
}
