//! What `prefix` changes, and what it leaves to `--on-error`.

use serde_json::{Value, json};

use super::*;

fn keyed(key: &str) -> Value {
    json!({"key": base64(key), "value": base64(PREFIXED_KIM)})
}

fn header(key: &str, digits: &str) -> Value {
    json!({"key": key, "value": base64(digits)})
}

#[test]
fn a_bare_record_that_starts_like_a_prefix_is_left_alone() {
    let scratch = scratch();
    let int = |name| json!({"name": name, "type": "int"});
    let fields = ["a", "b", "c", "d", "e"].map(int);
    scratch.write("r.avsc", json!({"type": "record", "name": "R", "fields": fields}).to_string());
    for record in ["0000000002", "0000000002ff"] {
        let run = on_hex(&scratch, "prefix rewrite -s r.avsc --id 2=100 --on-error keep", record);
        assert_eq!(run.exits(1).text().trim_end(), record);
    }
}

#[test]
fn a_doubt_is_settled_by_naming_the_prefix() {
    let scratch = scratch();
    scratch.write("fixed.avsc", r#"[{"type":"fixed","name":"F","size":5},"null"]"#);
    for command in ["strip", "rewrite --id 1=9"] {
        let line = format!("prefix {command} -s fixed.avsc");
        on_hex(&scratch, &line, "000000000102").exits(1).says("--prefix confluent");
        on_hex(&scratch, &format!("{line} --prefix confluent"), "000000000102").exits(0);
    }
    on_hex(&scratch, "prefix add --id 1", PREFIXED_KIM).exits(1).says("--prefix none");
    on_hex(&scratch, "prefix add --id 1 --prefix none", PREFIXED_KIM).exits(0);
}

#[test]
fn a_key_of_a_longs_size_with_the_id_of_another_topics_keys_is_in_doubt() {
    let (scratch, mut record) = (scratch(), keyed("0000000003046869"));
    record["topic"] = "mirror.pay".into();
    let rewrite = |flags| {
        let line = format!("prefix rewrite -r reg --id 1=101,3=103 {flags}");
        on_records(&scratch, &line, std::slice::from_ref(&record))
    };
    rewrite("").exits(2).says("may be a Kafka long");
    rewrite("--part both").exits(1).says("may be a Kafka long");
    let named = rewrite("--part both --key-schema reg/key.avsc").exits(0).json();
    assert_eq!(named["key"], base64("0000000067046869"));
}

#[test]
fn a_key_of_a_longs_size_that_a_schema_of_values_reads_is_in_doubt() {
    // A City, behind the ID 4.
    let record = keyed("0000000004046869");
    let run = on_records(&scratch(), "prefix rewrite -r reg --id 1=101,4=104", &[record]);
    run.exits(2).says("may be a Kafka long");
}

#[test]
fn long_keys_are_never_rewritten() {
    let scratch = scratch();
    for key in ["0000000001312d00", "0000000004312d00", "0000000001312d000000018bcfe56800"] {
        // Only a registry tells such a key from one that would keep an old ID.
        for (registry, exit) in [("-r reg", 0), ("", 2)] {
            let line = format!("prefix rewrite {registry} --id 1=101,4=104");
            let values = on_records(&scratch, &line, &[keyed(key)]).exits(exit);
            for advice in ["may be a Kafka long", "--part both"] {
                assert_eq!(values.stderr.contains(advice), exit == 2, "{}", values.stderr);
            }
            let both = format!("{line} --part both --on-error keep");
            assert_eq!(
                on_records(&scratch, &both, &[keyed(key)]).exits(1).json()["key"],
                base64(key)
            );
        }
    }
}

#[test]
fn keys_with_an_id_are_rewritten_with_their_windows() {
    let (scratch, start) = (scratch(), "0000018bcfe56800");
    for window in ["", start, &format!("{start}00000001"), &start.repeat(2)] {
        for (flags, prefix) in [("", "0000000067"), ("--to apicurio-long", "000000000000000067")] {
            let line = format!("prefix rewrite -r reg --id 1=101,3=103 --part both {flags}");
            let run = on_records(&scratch, &line, &[keyed(&format!("0000000003046869{window}"))]);
            assert_eq!(run.exits(0).json()["key"], base64(&format!("{prefix}046869{window}")));
        }
    }
}

#[test]
fn a_tombstone_keeps_no_old_id() {
    let tombstone =
        [json!({"headers": [header("__value_schema_id", "0000000001")], "value": null})];
    for (command, headers) in [
        ("rewrite --id 1=2", json!([header("__value_schema_id", "0000000002")])),
        ("rewrite --place prefix", json!([])),
        ("strip", json!([])),
    ] {
        let line = on_records(&scratch(), &format!("prefix {command}"), &tombstone).exits(0).json();
        assert_eq!((&line["headers"], &line["value"]), (&headers, &Value::Null), "{command}");
    }
}

#[test]
fn a_new_kind_or_place_alone_keeps_the_ids() {
    let scratch = scratch();
    let run = on_hex(&scratch, "prefix rewrite --to apicurio-long -f avro", PREFIXED_KIM).exits(0);
    assert_eq!(run.text().trim_end(), format!("000000000000000001{KIM}"));
    on_hex(&scratch, "prefix rewrite", PREFIXED_KIM).exits(2);
}

#[test]
fn nothing_goes_behind_confluents_prefix_that_its_consumers_cannot_read() {
    let scratch = scratch();
    for flags in ["-s reg/count.proto", "-f protobuf", "-r reg", "-f protobuf --prefix confluent"] {
        let line = format!("prefix rewrite --id 5=2 --to confluent {flags}");
        assert_eq!(on_hex(&scratch, &line, "0000000005089601").exits(1).text(), "", "{flags}");
    }
    let line = "prefix rewrite --id 5=2 --to confluent -s reg/count.proto --prefix apicurio";
    assert_eq!(on_hex(&scratch, line, "0000000005089601").exits(0).text(), "000000000200089601\n");
    let headers = [
        header("apicurio.value.globalId", "0000000000000006"),
        header("apicurio.value.encoding", &hex::encode("JSON")),
    ];
    let record = json!({"headers": headers, "value": STANDARD.encode(r#"{"city":"Oslo"}"#)});
    for flags in ["-s reg/city.avsc", "-f avro"] {
        let line = format!("prefix rewrite --to confluent --place prefix {flags}");
        on_records(&scratch, &line, std::slice::from_ref(&record)).exits(1).says("written as JSON");
    }
}

#[test]
fn an_id_in_both_header_and_prefix_is_not_half_rewritten() {
    let scratch = scratch();
    let record = |value| {
        [json!({"headers": [header("__value_schema_id", "0000000001")], "value": base64(value)})]
    };
    for flags in ["--place prefix", "--place prefix -r reg", "--id 1=9"] {
        let run = on_records(&scratch, &format!("prefix rewrite {flags}"), &record(PREFIXED_KIM));
        assert_eq!(run.exits(1).says("remove the header").text(), "");
    }
    scratch.write("fixed.avsc", r#"{"type":"fixed","name":"F","size":5}"#);
    let run =
        on_records(&scratch, "prefix rewrite --place prefix -s fixed.avsc", &record("0000000001"));
    assert_eq!(run.exits(0).json()["value"], base64("00000000010000000001"));
}

#[test]
fn an_empty_protobuf_message_gets_its_prefix() {
    let add = |flags| on_hex(&scratch(), &format!("prefix add --id 5 {flags}"), r#""""#).exits(0);
    assert_eq!(add("-s reg/count.proto").text(), "000000000500\n");
    assert_eq!(add("-f protobuf").text(), "000000000500\n");
    assert_eq!(add("-f avro").text(), "\"\"\n");
}
