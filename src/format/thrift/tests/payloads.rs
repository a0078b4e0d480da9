//! Messages, frames and top-level lists. The messages are as Apache's Python library writes them.

use serde_json::json;

use super::support::{As, ORDERS, SHOP, named, unhex};
use crate::format::thrift::Protocol::{self, Binary, Compact};
use crate::format::thrift::{protocol_by_magic, read_payload};
use crate::wire::{Check, Cursor, Fault, FaultKind, Mark, Skim};

pub const CALLS: [(Protocol, &str); 7] = [
    (Binary, "80010001 00000004 66696e64 00000000 0b00010000000161 00"),
    (Binary, "00000004 66696e64 01 00000000 0b00010000000161 00"),
    (Compact, "8221 00 0466696e64 180161 00"),
    (Binary, "00000019 80010001 00000004 66696e64 00000000 0b00010000000161 00"),
    (Binary, "00000016 00000004 66696e64 01 00000000 0b00010000000161 00"),
    (Compact, "0000000c 8221 00 0466696e64 180161 00"),
    (Compact, "0000001e 0fff 0000 00000000 0002 0200 0101016b0176 8221 00 0466696e64 180161 00"),
];

pub const LISTS: [(Protocol, &str); 2] = [
    (Binary, "0c00000002 0b00010000000161 00 0b00010000000162 00"),
    (Compact, "2c 180161 00 180162 00"),
];

#[test]
fn a_call_is_known_in_every_form() {
    let call =
        |arguments| json!({"type": "call", "method": "find", "seqid": 0, "arguments": arguments});
    for (protocol, hex) in CALLS {
        assert_eq!(protocol_by_magic(&unhex(hex)), Some(protocol));
        assert_eq!(As(protocol, Some("Shop")).value(hex), call(json!({"id": "a"})));
        assert_eq!(As(protocol, Some("Order")).value(hex), call(json!({"id": "a"})));
        assert_eq!(As(protocol, None).value(hex), call(json!({"#1": "a"})));
    }
    for (_, hex) in ORDERS.into_iter().chain(LISTS) {
        assert_eq!(protocol_by_magic(&unhex(hex)), None);
    }
}

#[test]
fn replies_and_exceptions_are_read_and_written() {
    let reply = json!({"type": "reply", "method": "find", "seqid": 300, "result": {"missing": {"id": "a"}}});
    let failure = json!({
        "type": "exception", "method": "nope", "seqid": -1,
        "exception": {"message": "no", "type": "UNKNOWN_METHOD"},
    });
    for (protocol, hex, message) in [
        (Binary, "800100020000000466696e640000012c0c00010b000100000001610000", &reply),
        (Compact, "8241ac020466696e641c1801610000", &reply),
        (Binary, "80010003000000046e6f7065ffffffff0b0001000000026e6f0800020000000100", &failure),
        (Compact, "8261ffffffff0f046e6f706518026e6f150200", &failure),
    ] {
        assert_eq!(&As(protocol, Some("Shop")).value(hex), message);
        assert_eq!(As(protocol, Some("Shop")).encode(message), Ok(unhex(hex)));
    }
}

#[test]
fn a_function_is_found_by_its_multiplexed_name_or_marked_unknown() {
    let multiplexed = format!("8221 00 09 {} 180161 00", hex::encode("Shop:find"));
    assert_eq!(As(Compact, Some("Order")).value(&multiplexed)["arguments"], json!({"id": "a"}));
    let inherited = format!("8281 00 04 {} 00", hex::encode("ping"));
    assert!(As(Compact, Some("Shop")).marked(&inherited, Mark::Unknown).is_empty());
    assert_eq!(As(Compact, Some("Health")).marked(CALLS[2].1, Mark::Unknown), ["method at 4"]);
}

#[test]
fn a_struct_that_starts_like_a_message_is_a_struct() {
    let order = As(Compact, Some("Order")).value("82 21 0802 0161 00");
    assert_eq!(order, json!({"gift": false, "#10": true, "id": "a"}));
}

#[test]
fn a_top_level_list_is_a_list_of_the_root() {
    let orders = json!([{"id": "a"}, {"id": "b"}]);
    for (protocol, hex) in LISTS {
        assert_eq!(As(protocol, Some("Order")).value(hex), orders);
        assert_eq!(As(protocol, Some("Orders")).value(hex), orders);
        assert_eq!(As(protocol, Some("Orders")).encode(&orders), Ok(unhex(hex)));
    }
    assert_eq!(As(Binary, None).value(LISTS[0].1), json!([{"#1": "a"}, {"#1": "b"}]));
    assert_eq!(As(Binary, Some("Order")).value("0c00000000"), json!([]));
    assert_eq!(As(Compact, Some("Order")).value("1c 180161 00"), json!([{"id": "a"}]));
    assert_eq!(As(Compact, Some("Payment")).value("2c 1800 00 00"), json!([{"card": ""}, {}]));
    assert_eq!(As(Compact, None).value("35 02 04 06"), json!([1, 2, 3]));
    assert_eq!(As(Compact, Some("Order")).value("00000004 180161 00"), json!({"id": "a"}));
}

#[test]
fn a_fault_is_that_of_the_likeliest_layout() {
    let order = |protocol| As(protocol, Some("Order"));
    for (found, fault) in [
        (order(Binary).fault("0c00000002 0b00010000000161 00 0b0001"), "[1].id at offset 17"),
        (order(Compact).fault("5c 180161 00 180162 00 1602"), "[2].id at offset 9"),
        (order(Compact).fault("0000000c 8221 00 0466696e64 1801"), "arguments.id at offset 14"),
        (order(Compact).fault("0000000d 8221 00 0466696e64 180161 00 00"), " at offset 16"),
        (order(Compact).fault("0000000d 8221 00 0466696e64 180161 00"), " at offset 4"),
        (order(Compact).fault("1c 180161 00 00"), "id at offset 0: expected string"),
        (As(Compact, None).fault("180161"), " at offset 3"),
    ] {
        assert!(found.starts_with(fault), "{found}");
    }
    let bytes = unhex(ORDERS[1].1);
    let rootless = read_payload(Some((&SHOP, None)), Compact, &mut Cursor::new(&bytes), &mut Check);
    assert!(rootless.unwrap_err().message().contains("--type"));
}

#[test]
fn records_back_to_back_end_where_they_should_and_a_cut_one_is_truncated() {
    let schema = Some((&*SHOP, Some(named("Order"))));
    for (protocol, hex) in ORDERS.into_iter().chain(CALLS).chain(LISTS) {
        let record = unhex(hex);
        let stream = record.repeat(3);
        let mut cursor = Cursor::new(&stream);
        assert_eq!(read_payload(schema, protocol, &mut cursor, &mut Skim), Ok(()), "{hex}");
        assert_eq!(cursor.offset(), record.len(), "{hex}");
    }
    for (protocol, hex) in ORDERS {
        let record = unhex(hex);
        for end in 0..record.len() {
            let cut = read_payload(schema, protocol, &mut Cursor::new(&record[..end]), &mut Skim);
            assert!(matches!(cut.unwrap_err().kind(), FaultKind::Truncated { .. }));
        }
    }
}

/// Its five bytes also start a struct that has a field 0.
#[test]
fn an_empty_list_ends_where_it_does_whatever_follows() {
    let schema = Some((&*SHOP, Some(named("Order"))));
    let stream = [unhex("0c00000000"), unhex(ORDERS[0].1)].concat();
    for end in 5..=stream.len() {
        let mut cursor = Cursor::new(&stream[..end]);
        assert_eq!(read_payload(schema, Binary, &mut cursor, &mut Skim), Ok(()), "{end}");
        assert_eq!(cursor.offset(), 5);
    }
}

/// Its second field is a list, where the schema has a number.
#[test]
fn a_struct_that_contradicts_its_schema_is_awaited_to_its_end() {
    let (schema, record) = (Some((&*SHOP, Some(named("Order")))), unhex("180161 19 35020406 00"));
    for end in 3..=record.len() {
        let outcome = read_payload(schema, Compact, &mut Cursor::new(&record[..end]), &mut Skim);
        let is_cut = |fault: Fault| matches!(fault.kind(), FaultKind::Truncated { .. });
        assert_eq!(outcome.err().map(is_cut), (end < record.len()).then_some(true), "{end}");
    }
}
