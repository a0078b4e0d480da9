//! `--sample`

use serde_json::{Value, json};

use super::{findings, order, pair, proto3};
use crate::support::{Scratch, fixture};

/// Each finding that is not safe, with its count and the numbers of its first and last record.
fn hits(scratch: &Scratch, args: &str) -> Value {
    let report = scratch.diff(args);
    let harmful = findings(&report).iter().filter(|it| it["severity"] != "safe");
    let row = |it: &Value| match &it["hits"] {
        Value::Null => json!([it["path"], null]),
        hits => json!([it["path"], hits["count"], hits["first"]["record"], hits["last"]["record"]]),
    };
    harmful.map(row).collect()
}

fn encode(scratch: &Scratch, schema: &str, values: &[Value]) {
    scratch.write("values", values.iter().map(|it| format!("{it}\n")).collect::<String>());
    scratch.sh(&format!("wirelens encode -s {schema} values --write hex -o dump")).exits(0);
}

const DUMP: &str = "old.* new.* --sample dump --read hex";

#[test]
fn each_finding_counts_its_own_records() {
    let schema = |ty: &str, rest: &str| {
        proto3(&format!(
            "package shop; message Item {{ {ty} price = 1; }}
             message Order {{ {ty} amount = 1; repeated Item items = 2; {ty} tax = 3; {rest} }}
             message Refund {{ {ty} amount = 1; }}"
        ))
    };
    let scratch = pair("proto", schema("int64", "string coupon = 4;"), schema("int32", ""));
    let big = 1_u64 << 32;
    let values = [
        json!({"amount": 1}),
        json!({"amount": big, "items": [{"price": big}, {"price": big}]}),
        json!({"tax": 5, "coupon": "x"}),
        json!({"amount": big}),
    ];
    encode(&scratch, "old.proto -t Order", &values);
    let expected = json!([
        ["Order.amount", 2, 2, 4],
        ["Order.tax", 0, null, null],
        ["Item.price", 1, 2, 2],
        ["Order.coupon", 1, 3, 3],
    ]);
    assert_eq!(hits(&scratch, &format!("{DUMP} -t Order")), expected);
    let run = scratch.sh(&format!("wirelens diff {DUMP} -t Order")).exits(1);
    run.shows("2 of 4 records, first at dump, record 2").shows("0 of 4 records");
    scratch.sh(&format!("wirelens diff {DUMP}")).exits(2).says("--type");
}

#[test]
fn no_hits_is_still_a_break_and_records_yet_to_be_written_have_no_count() {
    let scratch = pair("proto", order("int32"), order("uint32"));
    scratch.write("dump", "0801\nff\n");
    let run = scratch.sh(&format!("wirelens diff {DUMP} --mode full")).exits(1);
    run.shows("0 of 1 record").shows("not counted").shows("Left out 1 record of the sample");
    let expected = json!([["Order.amount", 0, null, null], ["Order.amount", null]]);
    assert_eq!(hits(&scratch, &format!("{DUMP} --mode full")), expected);
    scratch.write("dump", "ff\n");
    scratch.sh(&format!("wirelens diff {DUMP}")).exits(2).says("no record of the sample");
}

#[test]
fn a_finding_that_a_refusal_hides_is_not_shown_as_harmless() {
    let schema = |symbols: &str, ty: &str| {
        format!("schema R; enum E {{ {symbols} }} record R {{ E e; {ty} n; }}")
    };
    let scratch = pair("avdl", schema("A, B, C", "int?"), schema("A", "int"));
    encode(&scratch, "old.avdl", &[json!({"e": "A", "n": 1}), json!({"e": "B", "n": null})]);
    assert_eq!(hits(&scratch, DUMP), json!([["R.n", null], ["E.B", 1, 2, 2], ["E.C", null]]));
}

#[test]
fn every_violation_of_a_json_document_counts() {
    let old = json!({"type": "object", "properties": {"a": {"type": "number"}, "b": {}, "c": {}}});
    let mut new = old.clone();
    new["properties"]["a"]["type"] = json!("integer");
    new["properties"]["d"] = json!({"type": "string", "maxLength": 1});
    new["required"] = json!(["b", "c"]);
    let scratch = pair("json", old, new);
    scratch.write("dump", r#"{"a":1.5,"c":1} {"a":1,"b":1,"c":1,"d":"xx"} {"c":1,"d":1}"#);
    let expected = json!([
        ["#/properties/b", 2, 1, 3],
        ["#/properties/c", 0, null, null],
        ["#/properties/a/type", 1, 1, 1],
        ["#/properties/d", 2, 2, 3],
    ]);
    assert_eq!(hits(&scratch, "old.json new.json --sample dump --read json"), expected);
}

#[test]
fn a_change_in_an_import_is_counted_in_the_records_of_its_user() {
    let scratch = Scratch::new();
    for (side, ty) in [("old", "int64"), ("new", "int32")] {
        let user = "import \"order.proto\"; message Cart { Order order = 1; }";
        scratch.write(&format!("{side}/order.proto"), order(ty));
        scratch.write(&format!("{side}/cart.proto"), proto3(user));
    }
    encode(&scratch, "old/cart.proto", &[json!({"order": {"amount": 1_u64 << 32}})]);
    let args = "old new --sample dump --read hex";
    assert_eq!(hits(&scratch, &format!("{args} -t Cart")), json!([["Order.amount", 1, 1, 1]]));
    scratch.sh(&format!("wirelens diff {args}")).exits(2).says("-t");
}

/// A witness is a record that its finding hits.
#[test]
fn no_rule_gives_its_own_witness_a_count_of_0() {
    let (scratch, mut uncounted) = (Scratch::new(), Vec::new());
    for entry in std::fs::read_dir(fixture("rules")).unwrap() {
        let folder = entry.unwrap().path();
        let sides = format!("'{0}'/old.* '{0}'/new.*", folder.display());
        let report = scratch.diff(&sides);
        let Some(at) = findings(&report).iter().position(|it| !it["witness"].is_null()) else {
            continue;
        };
        let [hex, name] =
            ["hex", "type"].map(|it| report["findings"][at]["witness"][it].as_str().unwrap());
        scratch.write("dump", hex::decode(hex).unwrap());
        let finding = &scratch.diff(&format!("{sides} -t '{name}' --sample dump"))["findings"][at];
        match &finding["hits"] {
            Value::Null => uncounted.push(finding["rule"].clone()),
            hits => assert_eq!(hits["count"], 1, "{finding:#}"),
        }
    }
    assert_eq!(uncounted, [""; 0]);
}
