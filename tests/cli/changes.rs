//! `decode --changes`. The events have the shapes of those in the tests against a real Debezium.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::support::{Run, Scratch};

/// The changes of a PostgreSQL event whose key is `{"id": 7}`.
fn run(event: &Value, flags: &[&str]) -> Run {
    let [key, value] = [&json!({"id": 7}), event].map(|it| STANDARD.encode(it.to_string()));
    let args = [&["decode", "--changes", "--read", "records"], flags].concat();
    Scratch::new().pipe(&args, json!({"key": key, "value": value}).to_string()).exits(0)
}

fn change(event: &Value) -> Value {
    run(event, &["--report", "json"]).json()
}

fn bare(op: &str, before: Value, after: Value) -> Value {
    json!({"op": op, "before": before, "after": after})
}

fn envelope(op: &str, before: Value, after: Value) -> Value {
    let columns = json!([
        {"field": "id", "type": "int32"},
        {"field": "status", "type": "string", "default": "new"},
        {"field": "qty", "type": "int32"},
        {"field": "balance", "type": "int64", "optional": true},
    ]);
    let row =
        |field| json!({"field": field, "type": "struct", "optional": true, "fields": columns});
    let fields = json!([row("before"), row("after"), {"field": "op", "type": "string"}]);
    json!({"schema": {"type": "struct", "fields": fields}, "payload": bare(op, before, after)})
}

fn row(status: &str, qty: i32, balance: Option<i64>) -> Value {
    json!({"id": 7, "status": status, "qty": qty, "balance": balance})
}

#[test]
fn defaults_and_zeros_are_not_given_as_a_deleted_row() {
    let delete = envelope("d", row("new", 0, None), Value::Null);
    let found = change(&delete);
    assert_eq!(found["columns"], json!({"id": {"before": 7}}));
    assert_eq!(found["partial"], true);
    let stated = run(&delete, &["--report", "json", "--replica-identity", "full"]).json();
    assert_eq!(stated["columns"]["qty"], json!({"before": 0}));
}

#[test]
fn an_avro_schema_tells_its_defaults_too() {
    let row = json!({"type": "record", "name": "Row", "fields": [
        {"name": "id", "type": "int"},
        {"name": "status", "type": "string", "default": "new"},
        {"name": "qty", "type": "int"},
    ]});
    let schema = json!({"type": "record", "name": "Envelope", "fields": [
        {"name": "before", "type": ["null", row]},
        {"name": "op", "type": "string"},
    ]});
    let args =
        ["decode", "--changes", "--report", "json", "-s", "e.avsc", "--hex", "020e066e6577000264"];
    let found = Scratch::new().write("e.avsc", schema.to_string()).run(&args).exits(0).json();
    assert_eq!(found["columns"], json!({"id": {"before": 7}}));
}

#[test]
fn a_zero_in_a_column_that_may_be_null_shows_the_old_row_whole() {
    let found = change(&envelope("u", row("new", 0, Some(0)), row("new", 1, Some(25))));
    let columns = json!({"qty": {"before": 0, "after": 1}, "balance": {"before": 0, "after": 25}});
    assert_eq!((&found["columns"], &found["partial"]), (&columns, &json!(false)));
}

#[test]
fn what_an_index_as_replica_identity_would_leave_out_is_doubted() {
    let delete = envelope("d", row("paid", 0, None), Value::Null);
    let found = change(&delete);
    assert_eq!((&found["doubtful"], &found["partial"]), (&json!(["qty", "balance"]), &Value::Null));
    run(&delete, &[]).shows("status   \"paid\"\n").shows("qty      0 (?)\n");
}

#[test]
fn without_a_schema_any_deleted_value_may_be_a_default() {
    let delete = bare("d", row("new", 0, None), Value::Null);
    assert_eq!(change(&delete)["doubtful"], json!(["status", "qty", "balance"]));
    let stated = run(&delete, &["--report", "json", "--replica-identity", "default"]).json();
    assert_eq!(stated["columns"], json!({"id": {"before": 7}}));
}

#[test]
fn the_placeholder_is_found_in_an_hstore_and_in_an_array_of_dates() {
    let after =
        json!({"tags": r#"{"ab":"ab"}"#, "days": ["1970-04-08", "1970-04-09"], "n": [97, 99]});
    let flags = ["--report", "json", "--placeholder", "ab"];
    assert_eq!(
        run(&bare("u", Value::Null, after), &flags).json()["unavailable"],
        json!(["tags", "days"])
    );
}

#[test]
fn a_null_that_may_stand_for_a_large_value_is_no_new_value() {
    let event = |before: Value| {
        let mut event = envelope("u", before, json!({"id": 7, "note": null, "readings": null}));
        let columns = json!([
            {"field": "id", "type": "int32"},
            {"field": "note", "type": "string", "optional": true},
            {"field": "readings", "type": "array", "optional": true, "items": {"type": "double"}},
        ]);
        (0..2).for_each(|at| event["schema"]["fields"][at]["fields"] = columns.clone());
        event
    };
    let found = change(&event(Value::Null));
    assert_eq!(
        found["columns"],
        json!({"id": {"after": 7}, "note": {"after": null}, "readings": {}})
    );
    assert_eq!(found["maybe_unavailable"], json!(["readings"]));
    run(&event(Value::Null), &[]).shows("readings  ? → (null, or unchanged and not sent)");
    assert_eq!(
        change(&event(Value::Null)["payload"])["maybe_unavailable"],
        json!(["note", "readings"])
    );

    let found = change(&event(json!({"id": 7, "note": null, "readings": [1.5]})));
    assert_eq!(found["columns"], json!({"readings": {"before": [1.5], "after": null}}));
}

#[test]
fn a_documents_update_says_what_was_set_and_removed() {
    let document = |value: Value| Value::from(value.to_string());
    let before = document(json!({"_id": 7, "city": "Oslo"}));
    let mut update = bare("u", before, document(json!({"_id": 7, "plan": "gold"})));
    let columns = json!({"plan": {"after": "gold"}, "city": {"before": "Oslo"}});
    assert_eq!(
        (&change(&update)["columns"], &change(&update)["removed"]),
        (&columns, &json!(["city"]))
    );

    update["before"] = Value::Null;
    update["updateDescription"] = json!({
        "updatedFields": document(json!({"plan": "gold"})),
        "removedFields": ["city"],
        "truncatedArrays": [{"field": "visits", "size": 2}],
    });
    run(&update, &[]).shows("plan  ? → \"gold\"\n  city  ? → (removed)\n").shows("visits");
}
