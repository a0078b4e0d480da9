//! Thrift payloads beside the thrift crate, and JSON payloads beside serde_json.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use thrift::protocol::{TBinaryInputProtocol, TCompactInputProtocol, TInputProtocol, TType};

use super::{compile, fixture, properties};
use crate::format::thrift::Protocol;
use crate::format::{Format, Plan, Schema, Source, Style};

/// With no defaults, which encoding would add.
const STRUCT: &str = "enum E { A, B = 7 } union U { 1: string text, 2: binary data }
    struct S { 1: bool flag, 2: i8 tiny, 3: i16 small, 4: i32 medium, 5: i64 large, 6: double real,
      7: U either, 8: E choice, 9: list<bool> flags, 10: set<double> reals, 11: map<E, string> names,
      12: map<S, i8> odd, 13: uuid id, 14: map<double, map<binary, bool>> deep, 300: list<S> more }";

const VALUE: &str = r#"{"flag": true, "tiny": -1, "small": 300, "medium": 5, "large": -9000000000,
    "real": 0.5, "either": {"data": "/w=="}, "choice": "B", "flags": [true, false], "reals": [1.5],
    "names": {"A": "é"}, "odd": [[{}, 1]], "id": "00112233-4455-6677-8899-aabbccddeeff",
    "deep": {"0.5": {"/w==": true}}, "more": [{"either": {"text": "a"}}]}"#;

/// A call of `find` in each protocol: plain, old-style, framed, and behind a THeader.
const CALLS: [[&str; 2]; 2] = [
    [
        "800100010000000466696e64000000000b0001000000016100",
        "000000160000000466696e6401000000000b0001000000016100",
    ],
    [
        "8221000466696e6418016100",
        "0000001e0fff000000000000000202000101016b01768221000466696e6418016100",
    ],
];

/// By protocol: the struct, and a service.
static SCHEMAS: LazyLock<[[Schema; 2]; 2]> = LazyLock::new(|| {
    let roots = [(Source::new("s.thrift", STRUCT), "S"), (fixture("thrift/shop.thrift"), "Shop")];
    let schemas = roots.map(|(source, root)| compile(&source).with_type(root).unwrap());
    [Format::ThriftBinary, Format::ThriftCompact]
        .map(|format| schemas.clone().map(|schema| schema.with_format(format).unwrap()))
});

const PROTOCOLS: [Protocol; 2] = [Protocol::Binary, Protocol::Compact];
const JSON: usize = 6;

/// The value as text. Of a field or a key that comes twice the last counts, as in generated code.
fn oracle(input: &mut dyn TInputProtocol, kind: TType) -> thrift::Result<String> {
    let mut members = BTreeMap::new();
    match kind {
        TType::Bool => return Ok(input.read_bool()?.to_string()),
        TType::I08 => return Ok(input.read_i8()?.to_string()),
        TType::I16 => return Ok(input.read_i16()?.to_string()),
        TType::I32 => return Ok(input.read_i32()?.to_string()),
        TType::I64 => return Ok(input.read_i64()?.to_string()),
        TType::Double => return Ok(format!("{:e}", input.read_double()?)),
        TType::String => return Ok(hex::encode(input.read_bytes()?)),
        TType::Uuid => return Ok(input.read_uuid()?.to_string()),
        TType::List | TType::Set => {
            let header = input.read_list_begin()?;
            for index in 0..header.size {
                members.insert(index.to_string(), oracle(input, header.element_type)?);
            }
        }
        TType::Map => {
            let header = input.read_map_begin()?;
            for _ in 0..header.size {
                let key = oracle(input, header.key_type.unwrap())?;
                members.insert(key, oracle(input, header.value_type.unwrap())?);
            }
        }
        _ => {
            input.read_struct_begin()?;
            while let field = input.read_field_begin()?
                && field.field_type != TType::Stop
            {
                members.insert(field.id.unwrap().to_string(), oracle(input, field.field_type)?);
            }
            input.read_struct_end()?;
        }
    }
    let members: String = members.iter().map(|(key, value)| format!("{key}:{value},")).collect();
    Ok(format!("{{{members}}}"))
}

pub fn check(choice: usize, bytes: &[u8]) {
    let choice = choice % (JSON + 1);
    if choice == JSON {
        return check_json(bytes);
    }
    let (protocol, schemas) = (PROTOCOLS[choice % 2], &SCHEMAS[choice % 2]);
    let guess = Plan::Thrift(None, protocol);
    let plan = schemas.get(choice / 2).map_or(guess, |schema| Plan::of(schema).unwrap());
    // A list or a message stands where a struct may, but is not written.
    let is_struct = |text: String| !text.starts_with('[') && !text.contains("\"seqid\":");
    // The thrift crate would take a frame's first zero for an empty struct.
    let is_comparable = choice < 2 && !matches!(bytes, [0, _, ..]);
    if properties::read(plan, Style::Plain, bytes).is_some_and(is_struct) && is_comparable {
        properties::compare(plan, bytes, |bytes| match protocol {
            Protocol::Binary => {
                oracle(&mut TBinaryInputProtocol::new(bytes, true), TType::Struct).ok()
            }
            Protocol::Compact => oracle(&mut TCompactInputProtocol::new(bytes), TType::Struct).ok(),
        });
    }
}

/// In the plain style this reads Kafka Connect's envelopes too.
fn check_json(bytes: &[u8]) {
    properties::read(Plan::Json(None), Style::Plain, bytes);
    let ours = properties::read(Plan::Json(None), Style::Spec, bytes);
    if let Ok(theirs) = serde_json::from_slice::<serde_json::Value>(bytes) {
        assert_eq!(ours.and_then(|text| serde_json::from_str(&text).ok()), Some(theirs));
    }
}

pub fn seeds() -> Vec<(usize, Vec<u8>)> {
    let mut seeds =
        vec![(JSON, VALUE.into()), (JSON, fixture("connect/order.json").bytes.to_vec())];
    for protocol in 0..2 {
        let value = properties::encode(Plan::of(&SCHEMAS[protocol][0]).unwrap(), VALUE);
        for bytes in
            CALLS[protocol].map(|call| hex::decode(call).unwrap()).into_iter().chain([value])
        {
            seeds.extend([0, 2, 4].map(|way| (way + protocol, bytes.clone())));
        }
    }
    seeds
}

pub fn samples() -> impl Iterator<Item = (Plan<'static>, Vec<u8>)> {
    let plans = SCHEMAS.iter().map(|[schema, _]| Plan::of(schema).unwrap());
    plans.map(|plan| (plan, properties::encode(plan, VALUE)))
}
