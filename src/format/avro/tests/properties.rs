//! Properties over random payloads and damaged copies of them, with apache-avro as the oracle.

use std::sync::{Arc, LazyLock};

use proptest::prelude::*;
use serde_json::{Value, json};

use super::support::{compile, decode, encode, record, root, trace};
use crate::format::avro::{Kind, Resolution, Schema, read};
use crate::format::{Style, TypeId};
use crate::testing::seeded;
use crate::wire::varint::write_zigzag;
use crate::wire::{Cursor, FaultKind, JsonSink, Skim};

fn with_fields(types: Value) -> Arc<Schema> {
    let field = |(n, ty)| json!({"name": format!("f{n}"), "type": ty});
    let fields = types.as_array().unwrap().iter().enumerate().map(field).collect();
    Arc::new(compile(record("R", fields)))
}

static BARE: LazyLock<Arc<Schema>> = LazyLock::new(|| {
    with_fields(json!([
        "boolean", "int", "long", "string", ["null", "float", "double"], ["string", "bytes"],
        {"type": "enum", "name": "E", "symbols": ["A", "B", "C"]},
        {"type": "array", "items": ["null", "long", {"type": "fixed", "name": "F", "size": 3}]},
        {"type": "array", "items": {"type": "map", "values": "E"}},
        ["null", "string", "R"],
    ]))
});

static LOGICAL: LazyLock<Arc<Schema>> = LazyLock::new(|| {
    let fixed =
        |size, name| json!({"type": "fixed", "name": name, "size": size, "logicalType": name});
    with_fields(json!([
        ["long", {"type": "int", "logicalType": "date"}],
        ["string", "double"],
        {"type": "long", "logicalType": "timestamp-micros"},
        {"type": "fixed", "name": "D", "size": 3, "logicalType": "decimal", "precision": 6},
        {"type": "bytes", "connect.name": "io.debezium.data.Bits"},
        fixed(16, "uuid"),
        fixed(12, "duration"),
    ]))
});

/// Appends a random valid value, in the shortest encoding.
fn generate(schema: &Schema, id: TypeId, rng: &mut fastrand::Rng, out: &mut Vec<u8>) {
    let mut number = |n: usize, out: &mut Vec<u8>| {
        let picked = rng.usize(..n);
        write_zigzag(picked as i64, out);
        picked
    };
    match &schema[id].kind {
        Kind::Null => {}
        Kind::Boolean => out.push(rng.u8(..2)),
        Kind::Int => write_zigzag((rng.i32(..) >> rng.u8(..32)).into(), out),
        Kind::Long => write_zigzag(rng.i64(..) >> rng.u8(..64), out),
        Kind::Float => out.extend((rng.f32() * 1e9).to_le_bytes()),
        Kind::Double => out.extend([f64::INFINITY, rng.f64()][rng.usize(..2)].to_le_bytes()),
        Kind::Bytes | Kind::String => (0..number(5, out)).for_each(|_| out.push(rng.u8(..128))),
        Kind::Fixed(size) => {
            out.extend((0..*size).map(|n| rng.u8(..) >> if n == 0 { 5 } else { 0 }))
        }
        Kind::Enum(declared) => drop(number(declared.symbols.len(), out)),
        Kind::Union(union) => {
            generate(schema, union.branches[number(union.branches.len(), out)], rng, out);
        }
        Kind::Record(fields) => {
            fields.iter().for_each(|field| generate(schema, field.ty, rng, out))
        }
        Kind::Array(item) | Kind::Map(item) => {
            let items = number(3, out);
            for key in (b'a'..).take(items) {
                out.extend(
                    matches!(schema[id].kind, Kind::Map(_)).then_some([2, key]).iter().flatten(),
                );
                generate(schema, *item, rng, out);
            }
            out.extend((items > 0).then_some(0));
        }
    }
}

fn payload(schema: &Schema, seed: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    generate(schema, root(schema), &mut fastrand::Rng::with_seed(seed), &mut bytes);
    bytes
}

fn damaged(schema: &Schema, seed: u64, (place, byte): (usize, u8)) -> Vec<u8> {
    let mut bytes = payload(schema, seed);
    let place = place % bytes.len();
    bytes[place] = byte;
    bytes
}

/// What apache-avro reads, if it reads every byte.
fn oracle(bytes: &[u8]) -> Option<apache_avro::types::Value> {
    static SCHEMA: LazyLock<apache_avro::Schema> = LazyLock::new(|| {
        apache_avro::Schema::parse_str(&BARE.standalone_json(root(&BARE))).unwrap()
    });
    let reader = apache_avro::reader::datum::GenericDatumReader::builder(&SCHEMA).build().unwrap();
    let mut rest = bytes;
    reader.read_value(&mut rest).ok().filter(|_| rest.is_empty())
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn decoding_then_encoding_gives_the_same_bytes(seed: u64) {
        for schema in [&*BARE, &*LOGICAL] {
            let bytes = payload(schema, seed);
            for style in [Style::Plain, Style::Spec] {
                let json = decode(schema, style, &bytes).unwrap();
                prop_assert_eq!(encode(schema, style, &json).unwrap(), hex::encode(&bytes));
            }
        }
    }

    #[test]
    fn a_payload_cut_anywhere_is_truncated_and_still_tiles(seed: u64) {
        let bytes = payload(&BARE, seed);
        for cut in (0..bytes.len()).map(|end| &bytes[..end]) {
            let fault = read(&BARE, root(&BARE), Style::Spec, &mut Cursor::new(cut), &mut Skim);
            let is_truncated = matches!(fault.unwrap_err().kind(), FaultKind::Truncated { .. });
            prop_assert!(is_truncated && trace(&BARE, cut).tiles());
        }
    }

    #[test]
    fn annotating_and_decoding_meet_the_same_fault(seed: u64, damage: (usize, u8)) {
        for schema in [&*BARE, &*LOGICAL] {
            let bytes = damaged(schema, seed, damage);
            let trace = trace(schema, &bytes);
            prop_assert!(trace.tiles());
            prop_assert_eq!(trace.fault.map(|t| t.fault), decode(schema, Style::Plain, &bytes).err());
        }
    }

    #[test]
    fn what_we_read_from_a_damaged_payload_is_what_apache_avro_reads(seed: u64, damage: (usize, u8)) {
        let bytes = damaged(&BARE, seed, damage);
        // NaN equals nothing, itself included.
        if let Some(json) = decode(&BARE, Style::Spec, &bytes).ok().filter(|json| !json.contains("NaN")) {
            let ours = hex::decode(encode(&BARE, Style::Spec, &json).unwrap()).unwrap();
            prop_assert_eq!(oracle(&ours).unwrap(), oracle(&bytes).unwrap());
        }
    }

    #[test]
    fn a_schema_resolved_against_itself_changes_nothing(seed: u64, damage: (usize, u8)) {
        for schema in [&*BARE, &*LOGICAL] {
            let resolution = Resolution::new(schema.clone(), root(schema), schema.clone(), root(schema));
            let (bytes, mut out) = (damaged(schema, seed, damage), Vec::new());
            let mut cursor = Cursor::new(&bytes);
            let read = resolution.read(Style::Plain, &mut cursor, &mut JsonSink::new(&mut out));
            let json = read.and_then(|()| cursor.finish()).map(|()| String::from_utf8(out).unwrap());
            prop_assert_eq!(json, decode(schema, Style::Plain, &bytes));
        }
    }
}
