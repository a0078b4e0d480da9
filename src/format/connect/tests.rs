//! Envelopes both ways. Values and their meanings are from Connect's and Debezium's sources.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::envelope::is_envelope;
use super::{Schema, read, recognises, write};
use crate::format::Source;
use crate::testing::seeded;
use crate::wire::{Cursor, JsonSink, Trace};

const ORDER: &str = include_str!("../../../fixtures/connect/order.json");

fn trace(envelope: &[u8]) -> Trace {
    Trace::of(envelope, |sink| {
        let mut cursor = Cursor::new(envelope);
        read(None, &mut cursor, sink).and_then(|()| cursor.finish())
    })
}

/// The plain JSON, or `path: message`.
fn decode(envelope: impl AsRef<[u8]>) -> Result<String, String> {
    let (mut cursor, mut out) = (Cursor::new(envelope.as_ref()), Vec::new());
    let read = read(None, &mut cursor, &mut JsonSink::new(&mut out)).and_then(|()| cursor.finish());
    let trace = trace(envelope.as_ref());
    assert!(trace.tiles());
    assert_eq!(read.err().as_ref(), trace.fault.as_ref().map(|traced| &traced.fault));
    match &trace.fault {
        Some(traced) => Err(format!("{}: {}", trace.path(traced.entry), traced.fault.message())),
        None => Ok(String::from_utf8(out).unwrap()),
    }
}

fn encode(schema: &Value, plain: &Value) -> Result<Value, String> {
    let (schema, mut out) =
        (Schema::compile(&Source::new("s", schema.to_string())).unwrap(), Vec::new());
    write(&schema, plain, &mut out).map_err(|misfit| misfit.to_string())?;
    Ok(serde_json::from_slice(&out).unwrap())
}

fn envelope(schema: &Value, payload: Value) -> Value {
    json!({"schema": schema, "payload": payload})
}

fn decimal() -> Value {
    json!({"type": "bytes", "name": "org.apache.kafka.connect.data.Decimal", "parameters": {"scale": "2"}})
}

fn variable_scale() -> Value {
    json!({"type": "struct", "name": "io.debezium.data.VariableScaleDecimal", "optional": true,
           "fields": [{"field": "scale", "type": "int32"}, {"field": "value", "type": "bytes"}]})
}

fn map(keys: Value, values: Value) -> Value {
    json!({"type": "map", "keys": keys, "values": values})
}

#[test]
fn values_convert_both_ways() {
    let date = json!({"type": "int32", "name": "org.apache.kafka.connect.data.Date"});
    let bits =
        json!({"type": "bytes", "name": "io.debezium.data.Bits", "parameters": {"length": "10"}});
    let unavailable = json!("X19kZWJleml1bV91bmF2YWlsYWJsZV92YWx1ZQ==");
    let infinity = 9_223_372_036_825_200_000_i64;
    for (schema, payload, plain) in [
        (decimal(), json!("/2o="), json!("-1.50")),
        (variable_scale(), json!({"scale": 3, "value": "MDk="}), json!("12.345")),
        (variable_scale(), Value::Null, Value::Null),
        (bits.clone(), json!("AQI="), json!("1000000001")),
        (bits, unavailable.clone(), json!("__debezium_unavailable_value")),
        (decimal(), unavailable, json!("__debezium_unavailable_value")),
        (
            json!({"type": "int64", "name": "io.debezium.time.Timestamp"}),
            json!(infinity),
            json!(infinity),
        ),
        (
            json!({"type": "array", "items": {"type": "float"}}),
            json!([0.1, "NaN"]),
            json!([0.1, "NaN"]),
        ),
        (map(json!({"type": "string"}), date.clone()), json!({"a": 1}), json!({"a": "1970-01-02"})),
        (
            map(json!({"type": "int16"}), decimal()),
            json!([[1, "MDk="], [2, "AA=="]]),
            json!({"1": "123.45", "2": "0.00"}),
        ),
        (
            map(date, variable_scale()),
            json!([[0, {"scale": 0, "value": "AQ=="}]]),
            json!({"1970-01-01": "1"}),
        ),
        (map(variable_scale(), decimal()), json!([[null, "AQ=="]]), json!([[null, "0.01"]])),
    ] {
        let envelope = envelope(&schema, payload);
        assert_eq!(decode(envelope.to_string()), Ok(plain.to_string()));
        assert_eq!(encode(&schema, &plain), Ok(envelope));
    }
}

#[test]
fn a_numeric_decimal_keeps_every_digit() {
    let text =
        format!("\u{feff}{{\"payload\": 12345678901234567890.1,\r\n\"schema\": {}}}\n", decimal());
    assert!(is_envelope(text.as_bytes()));
    assert_eq!(decode(text).unwrap(), r#""12345678901234567890.10""#);
}

#[test]
fn nulls_stay_null_and_unknown_members_are_kept() {
    let schema = json!({"type": "struct", "fields": [
        {"field": "a", "type": "bytes", "optional": true, "default": "/w=="},
        {"field": "b", "type": "int8", "optional": true},
    ]});
    let payload = json!({"a": null, "extra": {"x": [1]}});
    assert_eq!(decode(envelope(&schema, payload.clone()).to_string()), Ok(payload.to_string()));
    assert!(encode(&schema, &payload).unwrap_err().starts_with("$.extra: "));
    assert!(
        encode(&schema, &json!({"b": 128}))
            .unwrap_err()
            .starts_with("$.b: expected a signed 8-bit")
    );
    assert_eq!(encode(&schema, &json!({})).unwrap()["payload"], json!({"a": "/w==", "b": null}));
}

#[test]
fn members_may_come_in_any_order() {
    let field = |name, optional| json!({"field": name, "type": "int8", "optional": optional});
    let fields = [field("a", false), field("b", true), field("c", false)];
    let read = |payload: &str| {
        let schema = json!({"type": "struct", "fields": fields});
        decode(format!(r#"{{"schema": {schema}, "payload": {payload}}}"#))
    };
    assert_eq!(read(r#"{"c":1,"x":2,"a":3}"#).unwrap(), r#"{"c":1,"x":2,"a":3}"#);
    assert!(read(r#"{"c":1,"b":200}"#).unwrap_err().starts_with("b: expected a signed 8-bit"));
    assert!(read(r#"{"c":1,"b":2,"c":3}"#).unwrap_err().starts_with("a: this field is missing"));
}

#[test]
fn a_payload_that_contradicts_its_schema_is_a_fault_with_a_path() {
    for (from, to, fault) in [
        ("\"MDk=\"", "\"1.5\"", "price: expected bytes in base64"),
        ("\"id\": 7", "\"id\": null", "id: expected a signed 64-bit integer, found null"),
        ("\"id\": 7", "\"id\": [7]", "id: expected a number, found a list"),
        ("\"id\": 7,", "", "id: this field is missing"),
        ("\"bytes\"", "\"blob\"", "schema: expected a Connect type"),
    ] {
        let found = decode(ORDER.replace(from, to)).unwrap_err();
        assert!(found.starts_with(fault), "{found}");
    }
}

#[test]
fn only_connects_own_shape_is_recognised() {
    for (text, expected) in [
        (ORDER, true),
        (r#"{"schema": null, "payload": 1}"#, true),
        (r#"{"payload": 1}"#, false),
        (r#"{"schema": "1.0", "payload": 1}"#, false),
        (r#"{"schema": {"type": "object"}, "payload": 1}"#, false),
        (r#"{"schema": null, "payload": 1, "id": 2}"#, false),
    ] {
        assert_eq!(is_envelope(text.as_bytes()), expected, "{text}");
    }
    assert!(recognises(&ORDER.parse().unwrap()) && recognises(&variable_scale()));
    assert!(recognises(&json!({"type": "string", "optional": false})));
    assert!(!recognises(&json!({"type": "array", "items": "string"})));
}

#[test]
fn the_avro_schema_is_the_converters() {
    let row = |field| {
        json!({"field": field, "type": "struct", "name": "db.Value", "optional": true,
        "fields": [{"field": "n", "type": "bytes", "optional": true, "default": "/w=="}]})
    };
    let schema = json!({"type": "struct", "fields": [row("before"), row("after")]});
    let avro = Schema::compile(&Source::new("s", schema.to_string())).unwrap().to_avro();
    assert_eq!(avro.warnings(), []);
    let n =
        json!({"name": "n", "type": ["bytes", "null"], "default": "ÿ", "connect.default": "/w=="});
    let value = json!({"type": "record", "name": "Value", "namespace": "db", "fields": [n], "connect.name": "db.Value"});
    let expected = json!({"type": "record", "name": "ConnectDefault", "namespace": "io.confluent.connect.avro", "fields": [
        {"name": "before", "type": ["null", value], "default": null},
        {"name": "after", "type": ["null", "db.Value"], "default": null},
    ]});
    assert_eq!(avro.standalone_json(avro.default_type().unwrap()), expected.to_string());
}

proptest! {
    #![proptest_config(seeded(300))]

    /// `decode` holds the checks: tokens tile, and both sinks meet the same fault.
    #[test]
    fn a_damaged_envelope_gives_json_or_a_fault(place: usize, byte in prop::sample::select(&b"1\"[]{},: a\xff"[..])) {
        let schema = map(json!({"type": "int16"}), variable_scale());
        let mut bytes = envelope(&schema, json!([[1, {"scale": 1, "value": "AQ=="}], [22, null]])).to_string().into_bytes();
        let place = bytes.len() - 1 - place % 60;
        bytes[place] = byte;
        if let Ok(json) = decode(bytes) {
            prop_assert!(json.parse::<Value>().is_ok(), "{}", json);
        }
    }
}

/// Connect's `Decimal.toLogical` throws for such a schema.
#[test]
fn a_decimal_without_a_scale_is_no_base64() {
    let schema = json!({"type": "bytes", "name": "org.apache.kafka.connect.data.Decimal"});
    let read = |payload| decode(envelope(&schema, payload).to_string());
    assert!(read(json!("MDk=")).unwrap_err().contains("no scale"));
    assert_eq!(read(json!(1.5)).unwrap(), json!("1.5").to_string());
    assert!(encode(&schema, &json!("1234")).unwrap_err().contains("no scale"));
}

#[test]
fn a_given_schema_reads_what_has_none_of_its_own() {
    let given = Schema::compile(&Source::new("s", decimal().to_string())).unwrap();
    let own = envelope(&json!({"type": "string"}), json!("MDk="));
    for (payload, plain) in [
        (json!("MDk="), "123.45"),
        (envelope(&Value::Null, json!("MDk=")), "123.45"),
        (own, "MDk="),
    ] {
        let (text, mut out) = (payload.to_string(), Vec::new());
        read(Some(&given), &mut Cursor::new(text.as_bytes()), &mut JsonSink::new(&mut out))
            .unwrap();
        assert_eq!(out, json!(plain).to_string().as_bytes());
    }
}
