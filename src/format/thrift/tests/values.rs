//! Structs, containers and scalars.

use serde_json::json;

use super::support::{As, ORDERS, unhex};
use crate::format::thrift::Protocol::{Binary, Compact};
use crate::system::threads;
use crate::wire::{FaultKind, Mark};

const ORDER: As = As(Compact, Some("Order"));

#[test]
fn reads_and_writes_the_bytes_of_apaches_library() {
    let order = json!({
        "id": "a", "total": {"amount": -5, "currency": "JPY"}, "payment": {"token": "/w=="},
        "checks": [true, false], "counts": {"x": 300}, "weights": [0.5], "gift": true,
        "parts": [{"id": "b"}],
    });
    let bare = json!({
        "#1": "a", "#2": {"#1": -5, "#2": 10}, "#3": {"#2": "/w=="}, "#4": [true, false],
        "#5": {"x": 300}, "#6": [0.5], "#8": true, "#300": [{"#1": "b"}],
    });
    for (protocol, hex) in ORDERS {
        assert_eq!(As(protocol, Some("Order")).value(hex), order);
        assert_eq!(As(protocol, Some("Order")).encode(&order), Ok(unhex(hex)));
        assert_eq!(As(protocol, None).value(hex), bare);
    }
}

#[test]
fn a_uuid_is_its_sixteen_bytes_in_text_order() {
    let (bytes, text) =
        ("00112233445566778899aabbccddeeff", "00112233-4455-6677-8899-aabbccddeeff");
    assert_eq!(As(Binary, None).value(&format!("10 0001 {bytes} 00")), json!({"#1": text}));
    assert_eq!(As(Compact, None).value(&format!("1d {bytes} 00")), json!({"#1": text}));
}

#[test]
fn compact_bools_have_two_spellings_and_an_empty_list_any_type() {
    for list in ["21 01 02", "22 01 00"] {
        assert_eq!(ORDER.value(&format!("180161 39 {list} 00"))["checks"], json!([true, false]));
    }
    assert_eq!(ORDER.value("180161 39 00 00")["checks"], json!([]));
}

#[test]
fn what_the_schema_lacks_is_kept_and_marked() {
    let hex = "180161 1c 1600 1506 00 a5 02 00";
    let expected = json!({"id": "a", "total": {"amount": 0, "currency": 3}, "#12": 1});
    assert_eq!(ORDER.value(hex), expected);
    assert_eq!(ORDER.marked(hex, Mark::Unknown), ["total.currency at 7", "#12 at 9"]);
    assert_eq!(As(Compact, None).marked(hex, Mark::Guess), ["#1 at 2", "#2.#2 at 7", "#12 at 10"]);
}

#[test]
fn of_repeated_ids_and_keys_the_last_counts() {
    let hex = "180161 4b 03 84 0178 02 0179 04 0178 06 0802 0162 00";
    assert_eq!(ORDER.value(hex), json!({"counts": {"y": 2, "x": 3}, "id": "b"}));
    assert_eq!(ORDER.marked(hex, Mark::Overridden), ["id at 0", "counts[\"x\"] at 6"]);

    let many: String = (0..40).map(|n| format!("{:02x}{n:02x}", n % 39)).collect();
    assert_eq!(As(Compact, None).value(&format!("1b 28 33 {many} 00"))["#1"]["0"], 39);
    assert_eq!(As(Compact, None).value("1b 02 53 02 07 8200 08 00"), json!({"#1": {"1": 8}}));
}

#[test]
fn faults_have_a_path_an_offset_and_a_cause() {
    for (hex, fault) in [
        ("81 00", "id at offset 1: expected required field 1 (id), but the struct ends here"),
        ("180261ff 00", "id at offset 3: expected UTF-8 text, found the bytes ff"),
        ("1602 00", "id at offset 0: expected string for field 1, found i64"),
        (
            "180161 1501 00",
            "total at offset 3: expected common.Money (struct) for field 2, found i32",
        ),
        ("180161 39 15 02 00", "checks at offset 4: expected bool for the items, found i32"),
        ("180161 39 11 03 00", "checks[0] at offset 5: expected a bool, 1 or 2, found 3"),
        ("180161 4b 01 84 00 808004 00", "counts[\"\"] at offset 7: expected an i16, found 32768"),
        (
            "180161 2c 1800 1800 00 00",
            "payment.token at offset 6: expected one member in the union Payment, found field 2 too",
        ),
        ("180161 00 00", " at offset 4: expected the end of the payload, found 1 byte left over"),
    ] {
        assert_eq!(ORDER.fault(hex), fault);
    }
    assert_eq!(
        As(Binary, Some("Order")).fault("0b0001 ffffffff"),
        "id at offset 3: expected a length, found -1"
    );
    // A repeat must not pass for the required field that is missing.
    let money = As(Compact, Some("common.Money"));
    assert!(money.fault("2502 050402 00").starts_with("amount at offset 5"));
}

#[test]
fn sizes_and_depth_are_bounded() {
    let test = || {
        let bare = As(Compact, None);
        let kind = |hex: &str| bare.decode(&unhex(hex)).unwrap_err().kind();
        assert!(matches!(kind("19 fc ffffffff07 00"), FaultKind::Truncated { .. }));
        assert_eq!(kind("18 808080808020"), FaultKind::Invalid);
        for level in ["1c", "19", "1b013c00"] {
            assert_eq!(kind(&level.repeat(500_000)), FaultKind::Limit);
            assert!(bare.trace(&unhex(&level.repeat(2_000))).tiles());
        }
        // With a repeat at every level, reading each level again would never end.
        let repeats = format!("{}00{}", "11 2c".repeat(900), "010200".repeat(900));
        assert!(bare.decode(&unhex(&repeats)).is_ok());
    };
    threads::builder().spawn(test).unwrap().join().unwrap();
}

#[test]
fn a_value_that_does_not_fit_is_named_by_its_path() {
    for (value, misfit) in [
        (json!({}), "$.id: this required field is missing"),
        (json!({"id": null}), "$.id: expected a string, found null"),
        (json!({"id": "", "#9": 1}), "$[\"#9\"]: Order has no such field"),
        (json!({"id": "", "counts": {"x": 40000}}), "$.counts.x: expected a signed 16-bit"),
        (json!({"id": "", "coins": [[{"amount": 1}]]}), "$.coins[0]: expected a pair"),
        (json!({"id": "", "payment": {"card": "", "token": ""}}), "$.payment: the union Payment"),
        (
            json!({"id": "", "parts": [{"id": "", "total": {"amount": 1, "currency": "X"}}]}),
            "$.parts[0].total.currency: expected a value of common.Currency (EUR, USD, JPY)",
        ),
    ] {
        let found = ORDER.encode(&value).unwrap_err().to_string();
        assert!(found.starts_with(misfit), "{found}");
    }
    assert_eq!(ORDER.encode(&json!({"id": "", "gift": null})), Ok(unhex("1800 00")));
}
