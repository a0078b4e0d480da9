//! Random dumps of bare and prefixed records of every format and vendor, with keys and text among
//! them. Each is made here from the specifications, so its value and its prefix are known.

use fastrand::Rng;
use serde_json::{Value, json};

use super::*;

const RECORDS: usize = 300;
const UUID: &str = "6a2f8d885e324ed6a43747432164468e";
const NEW_UUID: &str = "7b3f8d885e324ed6a43747432164468f";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Format {
    Avro,
    Protobuf,
    ThriftBinary,
    ThriftCompact,
    Json,
}

/// A record, and what is true of it.
struct Made {
    record: Value,
    /// `None` for text, which the schema does not read.
    value: Option<Value>,
    body: Vec<u8>,
    prefix: Option<&'static str>,
    key: Value,
}

fn varint(mut n: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while n > 0x7f {
        bytes.push(n as u8 | 0x80);
        n >>= 7;
    }
    bytes.push(n as u8);
    bytes
}

fn unhex(digits: &str) -> Vec<u8> {
    hex::decode(digits).unwrap()
}

impl Format {
    const fn schema(self) -> (&'static str, &'static str) {
        match self {
            Self::Avro => (
                "s.avsc",
                r#"{"type":"record","name":"Count","fields":[
                    {"name":"n","type":["null","int"]},{"name":"note","type":"string"}]}"#,
            ),
            Self::Protobuf => ("s.proto", COUNT),
            Self::ThriftBinary | Self::ThriftCompact => {
                ("s.thrift", "struct Count { 20: optional i32 n; 21: optional string note }")
            }
            Self::Json => ("s.json", r#"{"type":"object","required":["n","note"]}"#),
        }
    }

    fn body(self, random: &mut Rng) -> (Vec<u8>, Value) {
        let n = random.u32(1..1 << random.clone().u32(1..31));
        let note: String = (0..random.usize(1..12)).map(|_| random.alphanumeric()).collect();
        let (text, size, wide) = (note.as_bytes(), note.len() as u64, u64::from(n));
        let value = json!({"n": n, "note": note});
        let body = match self {
            // A null first makes a bare record start like a prefix.
            Self::Avro if random.bool() => {
                return (
                    [&[0], &varint(size * 2)[..], text].concat(),
                    json!({"n": null, "note": note}),
                );
            }
            Self::Avro => [&[2], &varint(wide * 2)[..], &varint(size * 2), text].concat(),
            Self::Protobuf => [&[8], &varint(wide)[..], &[0x12], &varint(size), text].concat(),
            Self::ThriftBinary => {
                let size = (size as u32).to_be_bytes();
                [&[8, 0, 20], &n.to_be_bytes()[..], &[11, 0, 21], &size, text, &[0]].concat()
            }
            Self::ThriftCompact => {
                [&[5, 40], &varint(wide * 2)[..], &[0x18], &varint(size), text, &[0]].concat()
            }
            Self::Json => value.to_string().into_bytes(),
        };
        (body, value)
    }

    /// Each vendor's name, its bytes before the body, and its header.
    fn framings(self) -> Vec<(&'static str, String, Option<Value>)> {
        let [index, rank, name] = match self {
            Self::ThriftBinary | Self::ThriftCompact => return Vec::new(),
            Self::Protobuf => ["00", "00", "070a05436f756e74"],
            Self::Avro | Self::Json => [""; 3],
        };
        let header = |key: &str, digits: &str| Some(json!({"key": key, "value": base64(digits)}));
        let mut framings = vec![
            ("confluent", format!("000000002a{index}"), None),
            ("confluent-guid", format!("01{UUID}{index}"), None),
            (
                "confluent-guid",
                String::new(),
                header("__value_schema_id", &format!("01{UUID}{index}")),
            ),
            ("glue", format!("0300{UUID}{rank}"), None),
            ("apicurio-long", format!("00000000000000002a{name}"), None),
            ("apicurio", name.to_owned(), header("apicurio.value.contentId", "000000000000002a")),
        ];
        framings.extend(match self {
            Self::Avro => vec![
                ("cloudera", "02000000000000002a".to_owned(), None),
                ("azure", format!("00000000{}", hex::encode(UUID)), None),
            ],
            Self::Json => vec![("cloudera", "040000002a".to_owned(), None)],
            _ => vec![("apicurio", format!("000000002a{name}"), None)],
        });
        framings
    }

    fn record(self, random: &mut Rng) -> Made {
        let (key_bytes, key) = match random.u8(..4) {
            0 => (None, Value::Null),
            1 => (Some(b"order".to_vec()), json!("order")),
            2 => (Some(unhex("6b696d0000018bcfe56800")), json!("kim")),
            // A long that starts like the ID 42.
            _ => (Some(((42 << 24) + random.u64(..1 << 24)).to_be_bytes().to_vec()), Value::Null),
        };
        let (body, value) = match random.u8(..10) {
            0 => (random.choice(["error", "inventory", "out of stock"]).unwrap().into(), None),
            _ => Some(self.body(random)).map(|(body, value)| (body, Some(value))).unwrap(),
        };
        let framing =
            random.choice(self.framings()).filter(|_| value.is_some() && random.u8(..3) > 0);
        let (prefix, before, header) = framing
            .map_or((None, Vec::new(), None), |(name, before, header)| {
                (Some(name), unhex(&before), header)
            });
        let record = json!({
            "key": key_bytes.map(|key| STANDARD.encode(key)),
            "headers": Vec::from_iter(header),
            "value": STANDARD.encode([before, body.clone()].concat()),
        });
        Made { record, value, body, prefix, key }
    }
}

#[test]
fn all_commands_agree_and_a_rewrite_changes_no_value() {
    use Format::*;
    for (seed, format) in (1..).zip([Avro, Protobuf, ThriftBinary, ThriftCompact, Json]) {
        let (scratch, (file, schema), mut random) =
            (Scratch::new(), format.schema(), Rng::with_seed(seed));
        let made: Vec<_> = (0..RECORDS).map(|_| format.record(&mut random)).collect();
        let dump: Vec<_> = made.iter().map(|made| made.record.clone()).collect();
        scratch.write(file, schema);
        let run = |line: &str, dump: &[Value]| {
            on_records(&scratch, &format!("{line} -s {file}"), dump).exits(1)
        };
        let sound = || made.iter().filter(|made| made.value.is_some());

        let reports = run("annotate --report json", &dump).json_lines();
        let said = reports.iter().map(|it| (it["prefix"]["kind"].as_str(), it["fault"].is_null()));
        assert!(said.eq(made.iter().map(|it| (it.prefix, it.value.is_some()))), "{format:?}");

        let decoded = |dump: &[Value]| {
            let lines = run("decode --meta", dump).json_lines().into_iter();
            lines.map(|it| json!([it["prefix"], it["key"], it["value"]])).collect::<Vec<_>>()
        };
        let wanted: Vec<_> = sound().map(|it| json!([it.prefix, it.key, it.value])).collect();
        assert_eq!(decoded(&dump), wanted, "{format:?}");

        let census = run("scan --report json", &dump).json();
        let total = |list: &str, is_counted: &dyn Fn(&Value) -> bool| {
            let rows = census[list].as_array().unwrap().iter().filter(|row| is_counted(row));
            rows.map(|row| row["count"].as_u64().unwrap() as usize).sum::<usize>()
        };
        assert_eq!(total("bad", &|_| true), RECORDS - sound().count(), "{format:?}");
        for prefix in made.iter().map(|made| made.prefix) {
            let count = made.iter().filter(|made| made.prefix == prefix).count();
            assert_eq!(total("schemas", &|row| row["prefix"].as_str() == prefix), count);
        }

        let stripped = run("prefix strip --on-error drop", &dump).json_lines();
        let bodies =
            made.iter().filter(|it| it.prefix.is_some()).map(|it| STANDARD.encode(&it.body));
        assert!(stripped.iter().map(|it| it["value"].as_str().unwrap()).eq(bodies), "{format:?}");

        let ids = format!("--id 42=43,{UUID}={NEW_UUID} --on-error keep");
        let rewritten = run(&format!("prefix rewrite {ids} --part value"), &dump).json_lines();
        assert_eq!(decoded(&rewritten), wanted, "{format:?}");
        for (made, after) in made.iter().zip(&rewritten) {
            let is_same = |member: &str| made.record[member] == after[member];
            assert_eq!(is_same("value") && is_same("headers"), made.prefix.is_none(), "{after}");
        }
        let both = run(&format!("prefix rewrite {ids} --part both"), &dump).json_lines();
        assert!(both.iter().map(|it| &it["key"]).eq(dump.iter().map(|it| &it["key"])));

        let to = format!(
            "prefix rewrite --id 42=7,{UUID}=7 --to confluent --place prefix --on-error keep \
             --part value"
        );
        let converted = decoded(&run(&to, &dump).json_lines());
        let as_confluent = |it: &Made| json!([it.prefix.and(Some("confluent")), it.key, it.value]);
        assert_eq!(converted, sound().map(as_confluent).collect::<Vec<_>>(), "{format:?}");
    }
}
