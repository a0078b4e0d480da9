//! `encode --meta` makes records of the rows of `decode --meta`.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use fastrand::Rng;
use prost::encoding::encode_varint;
use serde_json::{Value, json};

use crate::fake::seed::{confluent, json_schema, proto, record};
use crate::fake::{Confluent, Manner, Server};
use crate::support::{Run, Scratch, fixture};

fn registry() -> Server<Confluent> {
    let union = json!(["null", "int", "long", "string", "bytes"]);
    let fields = json!([{"name": "n", "type": "long"}, {"name": "u", "type": union}]);
    let event = json!({"type": "record", "name": "Event", "fields": fields});
    let messages = "message A { int64 n = 1; } message B { message C { bytes b = 1; } }";
    let registry = confluent(Manner::Confluent);
    registry.put("t-value", 1, 1, json!({"schema": event.to_string()}));
    registry.put("p-value", 1, 2, proto(messages));
    registry.put("j-value", 1, 3, json_schema(json!({"type": "object"})));
    registry.put("n-value", 1, 4, json!({"schema": r#"["null","string"]"#}));
    registry.put("b-value", 1, 5, json!({"schema": r#""bytes""#}));
    registry.put("t-key", 1, 6, record("Key", &["string"]));
    registry
}

fn varint(n: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode_varint(n, &mut bytes);
    bytes
}

fn long(n: i64) -> Vec<u8> {
    varint(((n << 1) ^ (n >> 63)).cast_unsigned())
}

fn sized(bytes: &[u8]) -> Vec<u8> {
    [&long(bytes.len() as i64)[..], bytes].concat()
}

fn noise(rng: &mut Rng) -> Vec<u8> {
    (0..rng.usize(1..20)).map(|_| rng.u8(..)).collect()
}

fn text(rng: &mut Rng) -> String {
    let letters = ['a', 'Z', '7', ' ', '"', '\\', '\n', 'é', '€', '🦀'];
    "word".chars().chain((0..rng.usize(..8)).map(|_| letters[rng.usize(..letters.len())])).collect()
}

fn header(key: &str, value: Option<&[u8]>) -> Value {
    json!({"key": key, "value": value.map(|it| STANDARD.encode(it))})
}

fn key(rng: &mut Rng) -> Option<Vec<u8>> {
    let avro = [&[0, 0, 0, 0, 6], &sized(text(rng).as_bytes())[..]].concat();
    Some(match rng.u8(..9) {
        0 => return None,
        1 => text(rng).into(),
        2 => rng.choice(["", "42", "1.50", "null", "true", "\"quoted\""])?.into(),
        3 => format!("{{ \"id\" : {} }}", rng.u64(..)).into(),
        4 => [&[0xff], &noise(rng)[..]].concat(),
        5 => rng.i64(0..1 << 20).to_be_bytes().into(),
        6 => [&avro[..], &1_700_000_000_000_i64.to_be_bytes()].concat(),
        _ => avro,
    })
}

/// An ID with the message's indexes, if it has one, and the body.
fn value(rng: &mut Rng) -> Option<(Vec<u8>, Vec<u8>)> {
    let id = |id, indexes: &[u8]| [&[0, 0, 0, 0, id], indexes].concat();
    let (n, bytes, words) = (rng.i64(..) >> rng.u8(..64), noise(rng), text(rng));
    let object = json!({"n": n, "s": words}).to_string().into_bytes();
    Some(match rng.u8(..12) {
        0 => return None,
        1 => (id(2, &[0]), [&[8], &varint(n.cast_unsigned() | 1)[..]].concat()),
        2 => (id(2, &[4, 2, 0]), [&[10, bytes.len() as u8], &bytes[..]].concat()),
        3 => (id(3, &[]), object),
        4 => (id(4, &[]), vec![0]),
        5 => (id(5, &[]), bytes),
        6 => (Vec::new(), object),
        7 => (Vec::new(), words.into()),
        _ => {
            let branches = [vec![], long(7), long(7), sized(words.as_bytes()), sized(&bytes)];
            let branch = rng.usize(..branches.len());
            (id(1, &[]), [long(n), long(branch as i64), branches[branch].clone()].concat())
        }
    })
}

/// A line of the `records` form.
fn any_record(rng: &mut Rng, offset: usize) -> Value {
    let any_header = |rng: &mut Rng| {
        let values = [None, Some(vec![]), Some(text(rng).into()), Some(noise(rng))];
        let name = rng.choice(["a", "b", "kafka_dlt-original-offset"]).unwrap();
        header(name, rng.choice(values).unwrap().as_deref())
    };
    let mut headers: Vec<_> = (0..rng.usize(..4)).map(|_| any_header(rng)).collect();
    let value = value(rng);
    // Among records with an ID, one without is not sound.
    let topic = if value.as_ref().is_some_and(|(id, _)| id.is_empty()) { "plain" } else { "t" };
    let value = value.map(|(id, body)| match id.is_empty() || rng.u8(..4) > 0 {
        true => [id, body].concat(),
        false => {
            headers.insert(rng.usize(..=headers.len()), header("__value_schema_id", Some(&id)));
            body
        }
    });
    let [key, value] = [key(rng), value].map(|bytes| bytes.map(|it| STANDARD.encode(it)));
    json!({
        "topic": topic, "partition": rng.u8(..3), "offset": offset, "timestamp": rng.u32(1..),
        "headers": headers, "key": key, "value": value,
    })
}

fn lines(rows: &[Value]) -> String {
    rows.iter().map(|row| format!("{row}\n")).collect()
}

fn decode(flags: &[&str], dump: impl AsRef<[u8]>) -> Run {
    Scratch::new().pipe(&[&["decode", "--meta", "--read", "records"], flags].concat(), dump)
}

fn encode(flags: &[&str], rows: impl AsRef<[u8]>) -> Run {
    Scratch::new().pipe(&[&["encode", "--meta"], flags].concat(), rows)
}

fn dump(key: &[u8], value: &[u8]) -> String {
    json!({"key": STANDARD.encode(key), "value": STANDARD.encode(value)}).to_string()
}

fn bytes(run: &Run, part: &str) -> Vec<u8> {
    STANDARD.decode(run.json()[part].as_str().unwrap()).unwrap()
}

#[test]
fn any_sound_dump_comes_back_whole() {
    let registry = registry();
    let views: [&[&str]; 3] = [&[], &["--json", "spec"], &["--bytes", "hex"]];
    for (seed, view) in (0..).zip(views.repeat(2)) {
        let mut rng = Rng::with_seed(seed);
        let records: Vec<_> = (0..1000).map(|offset| any_record(&mut rng, offset)).collect();
        let rows = decode(&[&["-r", &registry.url], view].concat(), lines(&records)).exits(0);
        let restored =
            encode(&[&["-r", &registry.url], view].concat(), &rows.stdout).exits(0).json_lines();
        assert_eq!(restored.len(), records.len());
        for ((restored, record), row) in restored.iter().zip(&records).zip(rows.text().lines()) {
            assert_eq!(restored, record, "seed {seed}: {row}");
        }
    }
}

#[test]
fn a_schema_file_serves_every_prefix_and_protocol() {
    let scratch = Scratch::new();
    let uuid = "00112233-4455-4677-8899-aabbccddeeff";
    for (schema, flags) in [
        ("person.avsc", &["--prefix", "single-object"][..]),
        ("person.avsc", &["--prefix", "glue", "--id", uuid]),
        ("person.avsc", &["--prefix", "cloudera", "--id", "7"]),
        ("person.avsc", &["--prefix", "azure", "--id", uuid, "--place", "header"]),
        ("person.proto", &["--prefix", "apicurio-long", "--id", "7", "--place", "header"]),
        ("person.proto", &["--prefix", "glue", "--id", uuid]),
        ("person.thrift", &["-f", "thrift-compact"]),
        ("person.thrift", &["-f", "thrift-binary"]),
    ] {
        let own = ["-s", &fixture(schema)];
        let write = ["encode", "--write", "records"];
        let written = scratch
            .pipe(&[&write, &own[..], flags].concat(), r#"{"userName":"Ada","interests":[]}"#);
        let dump = written.exits(0);
        let restored = encode(&own, decode(&own, &dump.stdout).exits(0).stdout).exits(0);
        assert_eq!(restored.json(), dump.json(), "{flags:?}");
    }
}

#[test]
fn a_bad_record_is_written_as_it_is_or_repaired() {
    let registry = registry();
    let flags = ["-r", &registry.url];
    let dump = dump(b"k", &[0, 0, 0, 0, 1, 2]);
    let mut row = decode(&[&flags[..], &["--keep-bad"]].concat(), &dump).exits(1).json();
    assert_eq!(bytes(&encode(&[], row.to_string()).exits(0), "value"), [0, 0, 0, 0, 1, 2]);
    row["value"] = json!({"n": 1, "u": null});
    encode(&flags, row.to_string()).exits(1).says("both value and value_base64");
    row.as_object_mut().unwrap().remove("value_base64");
    assert_eq!(bytes(&encode(&flags, row.to_string()).exits(0), "value"), [0, 0, 0, 0, 1, 2, 0]);
}

#[test]
fn a_changed_key_or_id_is_encoded_anew() {
    let registry = registry();
    let flags = ["-r", &registry.url];
    let mut row =
        decode(&flags, dump(b"\0\0\0\0\x06\x02a", br#"{"n":1,"u":null}"#)).exits(0).json();
    (row["key"]["a"], row["schema_id"]) = ("bc".into(), 1.into());
    let run = encode(&flags, row.to_string()).exits(0);
    assert_eq!(bytes(&run, "key"), b"\0\0\0\0\x06\x04bc");
    assert_eq!(bytes(&run, "value"), [0, 0, 0, 0, 1, 2, 0]);
    let run = encode(&[&flags[..], &["--id", "3"]].concat(), row.to_string()).exits(0);
    assert_eq!(bytes(&run, "value"), b"\0\0\0\0\x03{\"n\":1,\"u\":null}");
    encode(&[], row.to_string()).exits(1).says("key_raw cannot be read");
    let respelt = decode(&[], dump(b"{\"a\":1.50}", b"{}")).exits(0).text().replace("1.50", "1.5");
    assert_eq!(bytes(&encode(&[], respelt).exits(0), "key"), b"{\"a\":1.50}");
}

#[test]
fn what_would_be_lost_is_refused() {
    let registry = registry();
    let flags = ["-r", &registry.url];
    let envelope = br#"{"schema":{"type":"int32"},"payload":1}"#;
    let unknown_field = [0, 0, 0, 0, 2, 0, 8, 1, 0x60, 1];
    for (view, value, error) in [
        (&[][..], &unknown_field[..], "#12"),
        (&["--json", "spec"], &unknown_field, "unknown fields"),
        (&["--reader-schema", "t-value@1"], &[0, 0, 0, 0, 1, 2, 0], "--reader-schema"),
        (&["--bytes", "hex"], &[0, 0, 0, 0, 5, 1, 2], "--bytes hex"),
        (&["--unwrap", "base64"], b"e30=", "--unwrap"),
        (&[], envelope, "--json spec"),
    ] {
        let rows = decode(&[&flags, view].concat(), dump(b"k", value)).exits(0);
        assert_eq!(encode(&flags, rows.stdout).exits(1).says(error).text(), "");
    }
    let rows = decode(&["--json", "spec"], dump(b"k", envelope)).exits(0);
    assert_eq!(bytes(&encode(&[], rows.stdout).exits(0), "value"), envelope);
    let guessed = decode(&[], dump(b"k", &[8, 1, 16, 2])).exits(0);
    encode(&[], guessed.stdout).exits(1).says("a schema is needed");
    let thrift = ["-s", &fixture("person.thrift")];
    let framed = decode(&thrift, dump(b"k", b"\0\0\0\x04\x18\x01a\0")).exits(0);
    encode(&thrift, framed.stdout).exits(1).says("frame");
}

#[test]
fn a_number_that_jq_has_rounded_is_refused() {
    let row = decode(&[], dump(b"k", br#"{"id":1234567890123456789}"#)).exits(0);
    // As jq 1.6 prints them.
    let rounded = row.text().replace("1234567890123456789", "1234567890123456800");
    let rounded = rounded.replace("9007199254740993", "9007199254740992");
    encode(&[], &rounded).exits(1).says("1234567890123456800 may be wrong");
    encode(&[], rounded.replace("1234567890123456800", "5")).exits(0);
}

#[test]
fn a_row_that_is_unclear_is_refused() {
    for (row, error) in [
        (json!({"id": 1}), "unknown field `id`"),
        (json!([]), "expected an object"),
        (json!({"key": "k"}), "neither value nor value_base64"),
        (json!({"value": null}), "set tombstone"),
        (json!({"value": 1, "tombstone": true}), "tombstone is true"),
        (json!({"value": {}, "format": "json", "schema_id": 1}), "a schema is needed"),
        (json!({"value_base64": "?"}), "expected base64"),
    ] {
        encode(&[], row.to_string()).exits(1).says(error);
    }
    encode(&["--write", "hex"], "{}").exits(2).says("--meta");
}

#[test]
fn a_key_with_a_member_twice_keeps_its_bytes() {
    let key = br#"{"a":1,"a":2}"#;
    let row = decode(&[], dump(key, b"{}")).exits(0).text().to_owned();
    let through_jq = row.replace(r#""a":1,"#, "");
    for row in [row.clone(), through_jq] {
        assert_eq!(bytes(&encode(&[], row).exits(0), "key"), key);
    }
    encode(&[], row.replace(r#""a":1,"#, r#""a":3,"#)).exits(1).says("occurs twice");
}
