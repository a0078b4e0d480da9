//! `--reader-schema`: records as a consumer with its own schema gets them.

use serde_json::json;

use crate::support::Scratch;

/// By Protobuf's language guide, an `int32` gets the low 32 bits of an `int64`.
#[test]
fn scan_counts_the_values_that_a_consumer_alters_but_not_those_it_has_no_field_for() {
    let scratch = Scratch::new();
    scratch.write("w.proto", "syntax = 'proto3'; message M { repeated int64 n = 1; bool b = 2; }");
    scratch.write("r.proto", "syntax = 'proto3'; message M { repeated int32 n = 1; }");
    let args = ["scan", "-s", "w.proto", "--reader-schema", "r.proto", "--read", "hex"];
    scratch.pipe(&args, "08051001\n").exits(0);

    let dump = "0805\n088080808010088080808010\n0807088080808010\n";
    scratch.pipe(&args, dump).exits(1).shows("written as 4294967296, and read as 0");
    let report = scratch.pipe(&[&args[..], &["--report", "json"]].concat(), dump).json();
    let group = &report["altered"][0];
    assert_eq!(json!([group["path"], group["harm"], group["count"]]), json!(["n[]", "altered", 2]));
}

#[test]
fn a_reader_that_takes_bytes_gets_past_text_that_is_not_utf8() {
    let avro = r#"{"type":"record","name":"M","fields":[{"name":"a","type":"@"},{"name":"n","type":"int"}]}"#;
    for (extension, schema, bytes, payload) in [
        ("avsc", avro, "bytes", "08436166e90e"),
        (
            "proto",
            "syntax = 'proto3'; message M { @ a = 1; int32 n = 2; }",
            "bytes",
            "0a04436166e91007",
        ),
        (
            "thrift",
            "struct M { 1: @ a, 2: i32 n }",
            "binary",
            "0b000100000004436166e90800020000000700",
        ),
    ] {
        let (scratch, [writer, reader]) =
            (Scratch::new(), ["w", "r"].map(|it| format!("{it}.{extension}")));
        scratch
            .write(&writer, schema.replace('@', "string"))
            .write(&reader, schema.replace('@', bytes));
        let args = ["decode", "-s", &writer, "--hex", payload];
        scratch.run(&args).exits(1).says("UTF-8");
        let read = scratch.run(&[&args[..], &["--reader-schema", &reader]].concat());
        assert_eq!(read.exits(0).json(), json!({"a": "Q2Fm6Q==", "n": 7}));
    }
}
