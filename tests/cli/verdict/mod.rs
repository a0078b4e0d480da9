//! Every command has the same verdict on a record, and changes bytes only where that is certain.

mod agreement;
mod reading;
mod writing;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::support::{Run, Scratch};

const PAY: &str = r#"{"type":"record","name":"Pay","fields":[
    {"name":"id","type":"long"},{"name":"who","type":"string"}]}"#;
const PAY_2: &str = r#"{"type":"record","name":"Pay","fields":[
    {"name":"id","type":"long"},{"name":"who","type":"string"},{"name":"why","type":"string"}]}"#;
const CITY: &str = r#"{"type":"record","name":"City","fields":[{"name":"city","type":"string"}]}"#;
const COUNT: &str = r#"syntax = "proto3"; message Count { int32 n = 1; string note = 2; }"#;

/// Pay 7 of Kim, bare and behind the ID 1.
const KIM: &str = "0e064b696d";
const PREFIXED_KIM: &str = "00000000010e064b696d";

/// A folder `reg` with Pay (IDs 1 and 2), City as a key (3) and as a value (4), and Count (5).
fn scratch() -> Scratch {
    let scratch = Scratch::new();
    let version = |version, id, file: &str| {
        let kind = if file.ends_with("proto") { "PROTOBUF" } else { "AVRO" };
        json!({"version": version, "id": id, "type": kind, "file": file})
    };
    let subjects = json!({
        "pay-value": {"versions": [version(1, 1, "pay.avsc"), version(2, 2, "pay2.avsc")]},
        "pay-key": {"versions": [version(1, 3, "key.avsc")]},
        "city-value": {"versions": [version(1, 4, "city.avsc")]},
        "count-value": {"versions": [version(1, 5, "count.proto")]},
    });
    let manifest = json!({"format": "wirelens-registry", "version": 1, "subjects": subjects});
    scratch.write("reg/wirelens-registry.json", manifest.to_string());
    scratch
        .write("reg/pay.avsc", PAY)
        .write("reg/pay2.avsc", PAY_2)
        .write("reg/count.proto", COUNT);
    scratch.write("reg/city.avsc", CITY).write("reg/key.avsc", CITY.replace("City", "Key"));
    scratch
}

fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

/// Runs a command line on records in hex, one a word.
fn on_hex(scratch: &Scratch, line: &str, records: &str) -> Run {
    scratch.pipe(&words(&format!("{line} --read hex")), words(records).join("\n"))
}

fn on_records(scratch: &Scratch, line: &str, records: &[Value]) -> Run {
    let dump: String = records.iter().map(|record| format!("{record}\n")).collect();
    scratch.pipe(&words(&format!("{line} --read records")), dump)
}

fn base64(digits: &str) -> String {
    STANDARD.encode(hex::decode(digits).unwrap())
}
