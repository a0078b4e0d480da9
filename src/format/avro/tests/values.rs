//! Values, faults and misfits. Bytes follow the specification's encoding rules.

use serde_json::{Value, json};

use super::support::{compile, decode, encode, fault_of, on_a_deep_stack, record, trace};
use crate::format::Style::{Plain, Spec};

#[track_caller]
fn both_ways(schema: Value, hex: &str, plain: &str) {
    let schema = compile(schema);
    assert_eq!(decode(&schema, Plain, &hex::decode(hex).unwrap()).unwrap(), plain);
    assert_eq!(encode(&schema, Plain, plain).unwrap(), hex);
}

fn logical(ty: &str, name: &str) -> Value {
    json!({"type": ty, "logicalType": name})
}

fn fixed(size: u8, name: &str) -> Value {
    json!({"type": "fixed", "name": "F", "size": size, "logicalType": name, "precision": 6, "scale": 2})
}

fn connect(ty: &str, name: &str, parameters: Value) -> Value {
    json!({"type": ty, "connect.name": name, "connect.parameters": parameters})
}

#[test]
fn logical_types_show_their_meaning() {
    both_ways(logical("long", "timestamp-nanos"), "01", r#""1969-12-31T23:59:59.999999999Z""#);
    both_ways(logical("long", "local-timestamp-micros"), "02", r#""1970-01-01T00:00:00.000001""#);
    both_ways(logical("int", "time-millis"), "01", "-1");
    both_ways(logical("bytes", "big-decimal"), "0804303904", r#""123.45""#);
    both_ways(fixed(4, "decimal"), "ffffff6a", r#""-1.50""#);
    both_ways(fixed(2, "decimal"), "ff6a", r#""/2o=""#);
    let uuid = "00112233-4455-6677-8899-aabbccddeeff";
    both_ways(fixed(16, "uuid"), &uuid.replace('-', ""), &format!("{uuid:?}"));
    let duration = r#"{"months":1,"days":2,"milliseconds":256}"#;
    both_ways(fixed(12, "duration"), "010000000200000000010000", duration);
}

#[test]
fn connect_types_show_their_meaning_but_not_in_spec_json() {
    let decimal = connect("bytes", "org.apache.kafka.connect.data.Decimal", json!({"scale": "2"}));
    assert_eq!(decode(&compile(&decimal), Spec, b"\x0409").unwrap(), r#""09""#);
    both_ways(decimal, "043039", r#""123.45""#);
    let wall_clock = connect("long", "io.debezium.time.MicroTimestamp", json!({}));
    both_ways(wall_clock, "02", r#""1970-01-01T00:00:00.000001""#);
    let bits = connect("bytes", "io.debezium.data.Bits", json!({"length": "12"}));
    both_ways(bits, "040102", r#""001000000001""#);
    let parts = json!([{"name": "scale", "type": "int"}, {"name": "value", "type": "bytes"}]);
    let mut variable = record("VariableScaleDecimal", parts);
    variable["connect.name"] = "io.debezium.data.VariableScaleDecimal".into();
    both_ways(json!(["null", variable]), "0206043039", r#""12.345""#);
}

#[test]
fn a_plain_union_is_tagged_only_where_branches_could_be_confused() {
    let nan = "02000000000000f87f";
    both_ways(json!(["null", "string", "long"]), "0402", "1");
    both_ways(json!(["null", "int", "long"]), "0402", r#"{"long":1}"#);
    both_ways(json!(["null", "int", "long"]), "00", "null");
    both_ways(json!(["string", "bytes"]), "020261", r#"{"bytes":"YQ=="}"#);
    both_ways(json!([record("x.A", json!([])), record("B", json!([]))]), "00", r#"{"x.A":{}}"#);
    both_ways(json!(["null", "double"]), nan, r#""NaN""#);
    both_ways(json!(["string", "double"]), nan, r#"{"double":"NaN"}"#);
    both_ways(json!(["string", "double"]), "00064e614e", r#""NaN""#);
    both_ways(json!(["long", logical("int", "time-millis")]), "0201", r#"{"int":-1}"#);
    both_ways(
        json!(["null", {"type": "map", "values": "int"}]),
        "0202066d61700200",
        r#"{"map":1}"#,
    );
}

#[test]
fn a_bare_value_finds_the_branch_that_keeps_it() {
    let write = |schema, json| encode(&compile(schema), Plain, json).unwrap();
    assert_eq!(write(json!(["float", "double"]), "0.1"), "029a9999999999b93f");
    assert_eq!(write(json!(["int", "long"]), "4294967296"), "028080808020");
    assert_eq!(write(json!(["bytes", "string"]), r#""abcd""#), "020861626364");
}

#[test]
fn nested_unions_are_searched_in_polynomial_time() {
    let fields =
        |last| json!([{"name": "next", "type": ["null", "A", "B"]}, {"name": "v", "type": last}]);
    let schema = compile(json!([record("A", fields("int")), record("B", fields("string"))]));
    let nest =
        |core: &str| format!("{}{core}{}", r#"{"next":"#.repeat(60), r#","v":""}"#.repeat(60));
    let expected = format!("02{}00{}", "04".repeat(59), "00".repeat(60));
    assert_eq!(encode(&schema, Plain, &nest("null")).unwrap(), expected);
    assert!(encode(&schema, Plain, &nest("1")).unwrap_err().contains("expected one of null, A, B"));
}

#[test]
fn a_misfit_has_its_path_and_a_missing_member_its_default() {
    let schema = compile(record(
        "R",
        json!([
            {"name": "xs", "type": {"type": "array", "items": ["null", fixed(4, "decimal")]}},
            {"name": "raw", "type": ["bytes", "null"], "default": "\u{ff}"},
            {"name": "maybe", "type": ["int", "null"]},
        ]),
    ));
    assert_eq!(encode(&schema, Plain, r#"{"xs":[]}"#).unwrap(), "000002ff02");
    for (style, json, misfit) in [
        (Plain, "{}", "$.xs: this field is missing"),
        (Plain, r#"{"xs":[],"x":1}"#, "$.x: R has no such field"),
        (Plain, r#"{"xs":[null,"0.125"]}"#, "$.xs[1]: it has more decimal places"),
        (Plain, r#"{"xs":["12345.67"]}"#, "$.xs[0]: expected a value within decimal(6,2)"),
        (Spec, r#"{"xs":[],"maybe":1}"#, "$.maybe: expected {\"branch\": value}"),
    ] {
        let found = encode(&schema, style, json).unwrap_err();
        assert!(found.starts_with(misfit), "{found}");
    }
}

#[test]
fn a_fault_has_its_offset_and_path() {
    let map = json!({"type": "map", "values": "boolean"});
    for (ty, hex, fault) in [
        (json!(["null", "long"]), "6f", "0 f: union branch -56, but this union has 2 branches"),
        (json!("int"), "8080808010", "0 f: expected an int, found 2147483648"),
        (json!("string"), "01", "0 f: expected the length of a string, found -1"),
        (json!("string"), "0461ff", "2 f: expected UTF-8"),
        (json!("bytes"), "808080808040", "6 f: expected a byte string of 1099511627776 bytes"),
        (json!({"type": "enum", "name": "E", "symbols": ["A"]}), "02", "0 f: enum index 1, but E"),
        (map.clone(), "0202610200", "3 f[\"a\"]: expected a boolean"),
        (map, "010802610100", "1 f: a block of 4 bytes, but its items take 3"),
    ] {
        let schema = compile(record("R", json!([{"name": "f", "type": ty}])));
        let trace = trace(&schema, &hex::decode(hex).unwrap());
        assert!(fault_of(&trace).starts_with(fault) && trace.tiles(), "{}", fault_of(&trace));
    }
}

#[test]
fn values_that_cost_no_bytes_are_refused_before_any_is_read() {
    let pair = |n: usize| {
        let field = |name| json!({"name": name, "type": format!("T{n}"), "default": {}});
        record(&format!("T{}", n + 1), json!([field("a"), field("b")]))
    };
    let doubling = (0..80).rev().map(pair).chain([record("T0", json!([]))]);
    for (schema, hex, cause) in [
        (json!({"type": "array", "items": "null"}), "8080808080808004", "empty-items"),
        (record("R", json!([{"name": "r", "type": "R"}])), "", "contains itself"),
        (doubling.collect(), "00", "empty-items"),
    ] {
        let trace = trace(&compile(schema), &hex::decode(hex).unwrap());
        assert!(fault_of(&trace).contains(cause), "{}", fault_of(&trace));
        assert_eq!(trace.entries.len(), 1);
    }
}

#[test]
fn deep_data_meets_the_limit_before_the_end_of_the_stack() {
    on_a_deep_stack(|| {
        let schema = compile(record("R", json!([{"name": "r", "type": ["null", "R"]}])));
        assert!(fault_of(&trace(&schema, &[2; 500_000])).contains("--limit nesting"));
        let looping =
            compile(record("R", json!([{"name": "r", "type": ["R", "null"], "default": {}}])));
        assert!(encode(&looping, Plain, "{}").unwrap_err().contains("--limit nesting"));
    });
}

#[test]
fn no_union_rounds_an_integer_that_is_too_wide_for_its_int() {
    let schema = compile(json!(["int", "double"]));
    let bare = |number| encode(&schema, Plain, number);
    assert_eq!(bare("9007199254740992").unwrap(), "020000000000004043");
    assert!(bare("9007199254740993").is_err());
    assert_eq!(bare("-0.0").unwrap(), "020000000000000080");
    assert!(bare(r#"{"double":9007199254740993}"#).is_ok());
}

/// Java's `BigInteger` refuses an empty array.
#[test]
fn a_decimal_needs_a_byte() {
    let schema = compile(json!({"type": "bytes", "logicalType": "decimal", "precision": 9}));
    assert_eq!(decode(&schema, Plain, &[2, 0]).unwrap(), "\"0\"");
    assert!(decode(&schema, Plain, &[0]).unwrap_err().message().contains("no bytes"));
}

#[test]
fn attributes_of_other_tools_give_no_warning() {
    let warnings = |attribute: &str| {
        let field = json!({"name": "mail", "type": "string", attribute: ["PII"]});
        compile(record("User", json!([field]))).warnings().len()
    };
    assert_eq!(["confluent:tags", "__debezium", "sqlType", "defualt"].map(warnings), [0, 0, 0, 1]);
}
