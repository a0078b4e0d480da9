//! What holds for any bytes and any value.

use proptest::collection::{btree_map, vec};
use proptest::option::of;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Map, Value, json};
use thrift::protocol::{TBinaryInputProtocol, TCompactInputProtocol, TInputProtocol, TType};

use super::payloads::{CALLS, LISTS};
use super::support::{As, ORDERS, unhex};
use crate::format::fit;
use crate::format::thrift::Protocol;
use crate::testing::seeded;
use crate::wire::Check;

fn samples() -> Vec<(Protocol, &'static str)> {
    ORDERS.into_iter().chain(CALLS).chain(LISTS).collect()
}

fn mutated(samples: Vec<(Protocol, &'static str)>) -> impl Strategy<Value = (Protocol, Vec<u8>)> {
    let edits = vec((any::<Index>(), prop_oneof![0..20_u8, any::<u8>()]), 1..4);
    (select(samples), edits).prop_map(|((protocol, hex), edits)| {
        let mut bytes = unhex(hex);
        for (place, byte) in edits {
            *place.get_mut(&mut bytes) = byte;
        }
        (protocol, bytes)
    })
}

fn assert_sinks_agree(protocol: Protocol, bytes: &[u8]) {
    for root in [None, Some("Order"), Some("Payment"), Some("Shop")] {
        let way = As(protocol, root);
        let trace = way.trace(bytes);
        assert!(trace.tiles(), "{}", hex::encode(bytes));
        let fault = trace.fault.map(|traced| traced.fault);
        assert_eq!(way.decode(bytes).err(), fault, "{}", hex::encode(bytes));
        assert_eq!(way.read(bytes, &mut Check).err(), fault);
    }
}

fn order() -> impl Strategy<Value = Value> {
    let object = |mut value: Value| {
        value.as_object_mut().unwrap().retain(|_, member| !member.is_null());
        value
    };
    let money = || {
        (any::<i64>(), prop_oneof![Just(json!("USD")), (11..i32::MAX).prop_map(Value::from)])
            .prop_map(|(amount, currency)| json!({"amount": amount, "currency": currency}))
    };
    let members = (
        (".{0,20}", of(money()), of(vec(any::<bool>(), 0..20)), of(any::<bool>())),
        (of(btree_map(".{0,3}", any::<i16>(), 0..20)), of(vec((money(), any::<i8>()), 0..3))),
        of(vec(-1e9..1e9, 0..3)),
    );
    let leaf = members.prop_map(move |((id, total, checks, gift), (counts, coins), weights)| {
        object(json!({
            "id": id, "total": total, "checks": checks, "gift": gift, "counts": counts,
            "coins": coins, "weights": weights,
        }))
    });
    leaf.prop_recursive(2, 6, 2, |part| {
        vec(part, 0..3).prop_map(|it| json!({"id": "", "parts": it}))
    })
}

/// What the thrift crate reads, in our JSON for no schema. Strings stay bytes, in hex.
fn oracle(input: &mut dyn TInputProtocol, kind: TType) -> thrift::Result<Value> {
    let items = |input: &mut dyn TInputProtocol, kind, size| {
        (0..size).map(|_| oracle(input, kind)).collect::<thrift::Result<Value>>()
    };
    Ok(match kind {
        TType::Bool => input.read_bool()?.into(),
        TType::I08 => input.read_i8()?.into(),
        TType::I16 => input.read_i16()?.into(),
        TType::I32 => input.read_i32()?.into(),
        TType::I64 => input.read_i64()?.into(),
        TType::Double => input.read_double()?.into(),
        TType::String => hex::encode(input.read_bytes()?).into(),
        TType::Uuid => hex::encode(input.read_uuid()?.to_string()).into(),
        TType::List => {
            input.read_list_begin().and_then(|it| items(input, it.element_type, it.size))?
        }
        TType::Set => {
            input.read_set_begin().and_then(|it| items(input, it.element_type, it.size))?
        }
        TType::Map => {
            let header = input.read_map_begin()?;
            for _ in 0..header.size {
                oracle(input, header.key_type.unwrap())?;
                oracle(input, header.value_type.unwrap())?;
            }
            Value::Null
        }
        _ => {
            let mut members = Map::new();
            input.read_struct_begin()?;
            while let field = input.read_field_begin()?
                && field.field_type != TType::Stop
            {
                members.insert(format!("#{}", field.id.unwrap()), oracle(input, field.field_type)?);
            }
            input.read_struct_end()?;
            members.into()
        }
    })
}

/// The oracle gives null for what it does not compare: maps, and doubles that are not finite.
fn agree(ours: &Value, theirs: &Value) -> bool {
    match (ours, theirs) {
        (_, Value::Null) => true,
        (Value::String(text), Value::String(bytes)) => {
            hex::encode(text) == *bytes
                || fit::bytes(ours).is_ok_and(|it| hex::encode(it) == *bytes)
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| agree(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && b.iter().all(|(name, b)| a.get(name).is_some_and(|a| agree(a, b)))
        }
        (Value::Number(a), Value::Number(b)) if b.is_f64() => a.as_f64() == b.as_f64(),
        _ => ours == theirs,
    }
}

#[test]
fn spans_tile_a_payload_that_is_cut_anywhere() {
    for (protocol, hex) in samples() {
        let bytes = unhex(hex);
        (0..=bytes.len()).for_each(|end| assert_sinks_agree(protocol, &bytes[..end]));
    }
}

proptest! {
    #![proptest_config(seeded(1_500))]

    #[test]
    fn all_sinks_meet_the_same_fault((protocol, bytes) in mutated(samples())) {
        assert_sinks_agree(protocol, &bytes);
    }

    #[test]
    fn values_agree_with_the_thrift_crate((protocol, bytes) in mutated(ORDERS.to_vec())) {
        if let Ok(ours @ Value::Object(_)) = As(protocol, None).decode(&bytes) {
            let theirs = match protocol {
                Protocol::Binary => oracle(&mut TBinaryInputProtocol::new(&*bytes, true), TType::Struct),
                Protocol::Compact => oracle(&mut TCompactInputProtocol::new(&*bytes), TType::Struct),
            };
            let theirs = theirs.unwrap();
            prop_assert!(agree(&ours, &theirs), "{ours} against {theirs}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn encoding_then_decoding_is_the_identity(order in order()) {
        for way in [Protocol::Binary, Protocol::Compact].map(|it| As(it, Some("Order"))) {
            prop_assert_eq!(&way.decode(&way.encode(&order).unwrap()).unwrap(), &order);
        }
    }
}
