//! Avro payloads, beside apache-avro.

use std::sync::LazyLock;

use apache_avro::reader::datum::GenericDatumReader;
use apache_avro::types::Value;

use super::{compile, fixture, properties};
use crate::format::avro::Resolution;
use crate::format::{Model, Plan, Schema, Source, Style};

const BARE: &str = r#"{"type": "record", "name": "R", "fields": [{"name": "items", "type": {
  "type": "array", "items": ["null", "boolean", "int", "long", "float", "double", "string", "bytes",
    {"type": "enum", "name": "E", "symbols": ["A", "B"]}, {"type": "fixed", "name": "F", "size": 3},
    {"type": "map", "values": ["null", "long", "R"]}, {"type": "array", "items": "null"}, "R"]}}]}"#;

/// Reads [`BARE`] through promotions, an alias, defaults and a reordered enum.
const EVOLVED: &str = r#"{"type": "record", "name": "R", "fields": [
  {"name": "added", "type": {"type": "array", "items": "int"}, "default": [1]},
  {"name": "renamed", "aliases": ["items"], "type": {"type": "array", "items": ["double", "bytes",
    {"type": "enum", "name": "E", "symbols": ["C", "B"], "default": "C"}, "null", "R",
    {"type": "map", "values": ["R", "float"]}]}}]}"#;

/// Each is fuzzed alone, and in a union with a branch that it could be confused with.
const MEANINGS: [&str; 14] = [
    r#""bytes", "logicalType": "decimal", "precision": 40, "scale": 3"#,
    r#""fixed", "name": "D", "size": 3, "logicalType": "decimal", "precision": 6"#,
    r#""bytes", "logicalType": "big-decimal""#,
    r#""fixed", "name": "U", "size": 16, "logicalType": "uuid""#,
    r#""fixed", "name": "P", "size": 12, "logicalType": "duration""#,
    r#""int", "logicalType": "date""#,
    r#""int", "logicalType": "time-millis""#,
    r#""long", "logicalType": "time-micros""#,
    r#""long", "logicalType": "timestamp-millis""#,
    r#""long", "logicalType": "local-timestamp-nanos""#,
    r#""long", "connect.name": "io.debezium.time.MicroTimestamp""#,
    r#""bytes", "connect.name": "io.debezium.data.Bits", "connect.parameters": {"length": "10"}"#,
    r#""bytes", "connect.name": "org.apache.kafka.connect.data.Decimal",
       "connect.parameters": {"scale": "2"}"#,
    r#""record", "name": "V", "connect.name": "io.debezium.data.VariableScaleDecimal",
       "fields": [{"name": "scale", "type": "int"}, {"name": "value", "type": "bytes"}]"#,
];

static SCHEMAS: LazyLock<Vec<Schema>> = LazyLock::new(|| {
    let shapes = |meaning| {
        let alone = format!(r#"{{"type": {meaning}}}"#);
        [format!(r#"[{alone}, "double"]"#), format!(r#"[{alone}, "string"]"#), alone]
    };
    let texts =
        [BARE, EVOLVED].map(str::to_owned).into_iter().chain(MEANINGS.into_iter().flat_map(shapes));
    let sources =
        texts.map(|text| Source::new("a.avsc", text)).chain([fixture("avro/payment.avdl")]);
    sources.map(|source| compile(&source)).collect()
});

fn plan(index: usize) -> Plan<'static> {
    Plan::of(&SCHEMAS[index]).unwrap()
}

fn oracle(mut bytes: &[u8]) -> Option<Value> {
    static SCHEMA: LazyLock<apache_avro::Schema> =
        LazyLock::new(|| apache_avro::Schema::parse_str(BARE).unwrap());
    let value =
        GenericDatumReader::builder(&SCHEMA).build().unwrap().read_value(&mut bytes).ok()?;
    assert!(bytes.is_empty(), "apache-avro ends the value earlier");
    Some(value)
}

fn resolve(writer: usize, reader: usize, bytes: &[u8]) -> Option<String> {
    let [(writer, writer_root), (reader, reader_root)] = [writer, reader].map(|index| {
        let Schema { model: Model::Avro(schema), root, .. } = &SCHEMAS[index] else {
            unreachable!()
        };
        (schema.clone(), root.unwrap())
    });
    let resolution = Resolution::new(writer, writer_root, reader, reader_root);
    properties::print(Plan::Resolved(&resolution), Style::Plain, bytes).ok()
}

pub fn check(choice: usize, bytes: &[u8]) {
    let index = choice % SCHEMAS.len();
    if index == 0 {
        properties::compare(plan(0), bytes, oracle);
    } else {
        properties::rewrite(plan(index), bytes);
    }
    assert_eq!(
        resolve(index, index, bytes),
        properties::print(plan(index), Style::Plain, bytes).ok()
    );
    resolve(index, (index + 1) % SCHEMAS.len(), bytes);
}

pub fn seeds() -> Vec<(usize, Vec<u8>)> {
    let items = r#"{"items": [null, {"boolean": true}, {"int": -3}, {"long": 9000000000},
      {"float": 0.5}, {"double": 1e300}, {"string": "é"}, {"bytes": "/w=="}, {"E": "B"},
      {"F": "AAEC"}, {"map": {"k": null}}, {"array": [null]}, {"R": {"items": []}}]}"#;
    let lengths = (1..SCHEMAS.len()).flat_map(|index| [1, 4, 13, 17].map(|n| (index, vec![0; n])));
    lengths.chain([(0, properties::encode(plan(0), items))]).collect()
}

/// Each schema, with a sound payload where the seeds have one.
pub fn samples() -> impl Iterator<Item = (Plan<'static>, Vec<u8>)> {
    let seeds = seeds();
    (0..SCHEMAS.len()).map(move |index| {
        let is_sound = |bytes: &[u8]| properties::print(plan(index), Style::Plain, bytes).is_ok();
        let sound = seeds.iter().rfind(|(_, bytes)| is_sound(bytes));
        (plan(index), sound.map(|(_, bytes)| bytes.clone()).unwrap_or_default())
    })
}
