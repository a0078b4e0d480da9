//! Decimals as Confluent's converter writes them. Bytes 30 39 at scale 2 are 123.45.

use serde_json::{Value, json};

use crate::format::{Bundle, Plan, Schema, Source, Style};
use crate::wire::{Cursor, JsonSink};

fn schema() -> Schema {
    let text = "syntax = 'proto3'; import 'confluent/type/decimal.proto';
        message Row {
          message VariableScaleDecimal { int32 scale = 1; bytes value = 2; }
          confluent.type.Decimal price = 1;
          VariableScaleDecimal rate = 2;
        }";
    let schema = Schema::compile(&Source::new("row.proto", text), &Bundle::default());
    schema.unwrap().with_type("Row").unwrap()
}

fn decode(style: Style, hex: &str) -> Value {
    let (schema, bytes, mut out) = (schema(), hex::decode(hex).unwrap(), Vec::new());
    let plan = Plan::of(&schema).unwrap();
    plan.read(style, &mut Cursor::new(&bytes), &mut JsonSink::new(&mut out)).unwrap();
    serde_json::from_slice(&out).unwrap()
}

#[test]
fn a_decimal_is_text_both_ways() {
    let (hex, row) =
        ("0a080a02303910051802120608021202ff6a", json!({"price": "123.45", "rate": "-1.50"}));
    assert_eq!(decode(Style::Plain, hex), row);
    let mut out = Vec::new();
    Plan::of(&schema()).unwrap().write(Style::Plain, &row, &mut out).unwrap();
    assert_eq!(hex::encode(out), hex);
}

#[test]
fn a_decimal_is_an_object_in_protojson_or_where_java_would_round_or_refuse_it() {
    assert_eq!(
        decode(Style::Spec, "0a060a0230391802")["price"],
        json!({"value": "MDk=", "scale": 2})
    );
    assert_eq!(decode(Style::Plain, "0a060a0230391004")["price"]["precision"], 4);
    assert_eq!(decode(Style::Plain, "0a00")["price"]["value"], "");
}
