//! Twins, which have one shape and other values, in every format: sound, cut, extended and damaged.

use std::collections::HashSet;
use std::sync::Arc;

use fastrand::Rng;
use serde_json::{Value, json};

use super::{KeepList, Redactor, misread};
use crate::detect::{Choices, Detector, PrefixChoice, check};
use crate::format::{Bundle, Format, Plan, Schema, Source, Style};
use crate::prefix::Part;
use crate::records::{Meta, Place, Record};
use crate::schemas::Catalog;
use crate::wire::{Role, Span, Trace, varint};

const TWINS: u64 = 60;

const AVRO: &str = r#"{"type": "record", "name": "Order", "fields": [
    {"name": "id", "type": "string"}, {"name": "count", "type": "long"},
    {"name": "paid", "type": "boolean"}, {"name": "price", "type": "double"},
    {"name": "state", "type": {"type": "enum", "name": "State", "symbols": ["NEW", "OLD", "OFF"]}},
    {"name": "blob", "type": "bytes"}, {"name": "tags", "type": {"type": "array", "items": "string"}},
    {"name": "scores", "type": {"type": "array", "items": "int"}},
    {"name": "stock", "type": {"type": "map", "values": "long"}},
    {"name": "part", "type": ["null", "Order"], "default": null}]}"#;
const PROTOBUF: &str = r#"syntax = "proto2";
    enum State { NEW = 3; OLD = 4; OFF = 5; }
    message Order {
        required string id = 1; optional sint64 count = 2; optional bool paid = 3;
        optional double price = 4; required State state = 5; optional bytes blob = 6;
        repeated string tags = 7; repeated int32 scores = 8 [packed = true];
        map<string, int64> stock = 9; optional Order part = 10;
    }"#;
const OLD_PROTOBUF: &str = r#"syntax = "proto3"; message Order { string id = 1; }"#;
const THRIFT: &str = "enum State { NEW, OLD, OFF }
    struct Order {
        1: required string id, 2: i64 count, 3: bool paid, 4: double price, 5: State state,
        6: binary blob, 7: list<string> tags, 8: list<i32> scores, 9: map<string, i64> stock,
        10: optional Order part
    }";
const OLD_THRIFT: &str = "struct Order { 1: string id }";
const JSON_SCHEMA: &str = r##"{"type": "object", "required": ["id", "count"], "properties": {
    "id": {"type": "string"}, "count": {"type": "integer", "minimum": 10},
    "paid": {"type": "boolean"}, "price": {"type": "number"}, "state": {}, "blob": {},
    "tags": {"items": {"type": "string"}}, "scores": {"items": {"type": "integer"}},
    "stock": {"additionalProperties": {"type": "integer"}}, "part": {"$ref": "#"}}}"##;

/// `shape` decides all that the docs say remains, and `data` the rest.
struct Orders {
    shape: Rng,
    data: Rng,
    is_json: bool,
    texts: Vec<String>,
}

impl Orders {
    fn order(&mut self, depth: usize) -> Value {
        let key = |it: &mut Self, index| (format!("{index}{}", it.text()), it.number().into());
        let mut order = json!({
            "id": self.text(),
            "count": self.number(),
            "paid": if self.is_json { self.shape.bool() } else { self.data.bool() },
            "price": self.number() as f64 + 0.5,
            "state": self.data.choice(["NEW", "OLD", "OFF"]),
            "blob": (0..8).map(|_| self.data.alphanumeric()).collect::<String>(),
            "tags": (0..self.shape.u8(..3)).map(|_| self.text()).collect::<Value>(),
            "scores": (0..self.shape.u8(..4)).map(|_| self.number()).collect::<Value>(),
            "stock": Value::Object((0..self.shape.u8(..3)).map(|index| key(self, index)).collect()),
        });
        if depth > 0 && self.shape.bool() {
            order["part"] = self.order(depth - 1);
        }
        order
    }

    /// Within each range, numbers have as many bytes and as many digits.
    fn number(&mut self) -> i64 {
        self.data.i64([10..64, 200..1_000, 20_000..100_000][self.shape.usize(..3)].clone())
    }

    fn text(&mut self) -> String {
        let letters: String =
            (0..self.shape.u8(8..40)).map(|_| self.data.char('a'..='w')).collect();
        self.texts.push(letters.clone());
        if self.shape.bool() { letters + "é" } else { letters }
    }
}

struct Case {
    writer: Schema,
    detector: Detector,
}

fn compile(name: &str, text: &str, format: Format) -> Schema {
    let schema = Schema::compile(&Source::new(name, text), &Bundle::default()).unwrap();
    schema.with_type("Order").unwrap().with_format(format).unwrap()
}

fn detector(part: Part, schema: Option<Schema>, format: Option<Format>) -> Detector {
    let mut choices = Choices::new(part, Arc::new(Catalog::new(Vec::new(), None)));
    (choices.schema, choices.format, choices.prefix) = (schema, format, PrefixChoice::None);
    Detector::new(choices)
}

impl Case {
    /// With the writer's schema, with each `older` one, and with none where that can be done.
    fn all(name: &str, text: &str, older: &[&str], format: Format) -> Vec<Self> {
        let writer = compile(name, text, format);
        let schemas = older.iter().chain([&text]).map(|text| Some(compile(name, text, format)));
        let case = |schema| Self {
            writer: writer.clone(),
            detector: detector(Part::Value, schema, Some(format)),
        };
        schemas.chain((format != Format::Avro).then_some(None)).map(case).collect()
    }

    /// The payload, and the texts in it.
    fn write(&self, shape: u64, data: u64) -> (Vec<u8>, Vec<String>) {
        let (shape, data) = (Rng::with_seed(shape), Rng::with_seed(data));
        let is_json = self.writer.format() == Some(Format::Json);
        let (mut orders, mut bytes) =
            (Orders { shape, data, is_json, texts: Vec::new() }, Vec::new());
        Plan::of(&self.writer).unwrap().write(Style::Plain, &orders.order(2), &mut bytes).unwrap();
        (bytes, orders.texts)
    }

    /// The bytes, and whether it claims that they read as the original does.
    fn redact(&self, payload: &[u8]) -> (Vec<u8>, bool) {
        let (keys, keep) = (&detector(Part::Key, None, None), &KeepList::new(Vec::new(), false));
        let record =
            Record { place: Place::new("", 1), meta: Meta::NONE, key: None, value: Some(payload) };
        let redacted = Redactor { keys, values: &self.detector, keep }.redact(&record).unwrap();
        (redacted.over(&record).value.unwrap().to_vec(), redacted.setbacks.is_empty())
    }

    /// What `annotate` shows.
    fn trace(&self, payload: &[u8]) -> Trace {
        self.detector.query(Meta::NONE, payload).judge(check).unwrap().reading.trace(true)
    }

    /// The offset and the path, in which a key may have any text, and a wild field any number.
    fn fault(&self, payload: &[u8]) -> Option<(usize, Vec<String>)> {
        let trace = self.trace(payload);
        let found = trace.fault.as_ref()?;
        let names = self.detector.choices.schema.as_ref().map(Schema::member_names);
        let is_json = self.writer.format() == Some(Format::Json);
        let is_key = |label: &str| match label.strip_prefix('[') {
            Some(_) => trace.tokens.iter().any(|it| {
                it.role == Role::Key && std::ptr::eq(&*trace.entries[it.entry].label, label)
            }),
            None => is_json && !names.as_ref().is_some_and(|names| names.contains(label)),
        };
        let is_wild = |label: &str| {
            label.strip_prefix('#').and_then(|it| it.parse().ok()).is_some_and(misread::is_wild)
        };
        let labels = trace.labels(found.entry);
        let path = labels.map(|it| if is_key(it) || is_wild(it) { "any" } else { it }.to_owned());
        Some((found.fault.offset(), path.collect()))
    }

    /// Where each token lies, and what it is if it is structure.
    fn structure(&self, payload: &[u8]) -> Vec<(Span, Role, Option<String>)> {
        let tokens = self.trace(payload).tokens.into_iter();
        let is_data = |role| matches!(role, Role::Key | Role::Value | Role::Unread);
        tokens.map(|it| (it.span, it.role, (!is_data(it.role)).then_some(it.text))).collect()
    }
}

type Damage<'a> = &'a dyn Fn(&mut Vec<u8>);

/// Values as another writer would have put them: numbers in each spelling, and text.
fn foreign_values(random: &mut Rng) -> Vec<Vec<u8>> {
    let varints = [1 << 22..1 << 28, 1 << 29..1 << 31, 1 << 50..1 << 56].map(|range| {
        let mut bytes = Vec::new();
        varint::write(random.u64(range), &mut bytes);
        bytes
    });
    let texts = ['A'..='w', '一'..='龥'].map(|range| {
        let length = 12 / range.start().len_utf8() - 1;
        (0..length).map(|_| random.char(range.clone())).collect::<String>().into_bytes()
    });
    let fixed = (0..4).map(|_| random.u8(0x11..0x78)).collect();
    varints.into_iter().chain(texts).chain([fixed]).collect()
}

/// Twins cannot show what a reader takes for structure, since their structure is then not the same.
fn leaks_in_place_of_structure(case: &Case) -> Vec<[String; 3]> {
    let mut leaks = Vec::new();
    for seed in 0..TWINS {
        let (sound, mut random) = (case.write(seed, seed).0, Rng::with_seed(seed));
        let tokens = case.trace(&sound).tokens;
        let places: Vec<_> = tokens.iter().filter(|it| it.role != Role::Value).collect();
        let Span { start, end } = random.choice(places).unwrap().span;
        for value in foreign_values(&mut random) {
            let rest = if random.bool() { &sound[end..] } else { &[] };
            let payload = [&sound[..start], &value, rest].concat();
            let (redacted, is_faithful) = case.redact(&payload);
            assert_eq!(redacted.len(), payload.len());
            let stayed = redacted[start..].iter().zip(&value).filter(|(is, was)| is == was).count();
            if stayed >= 4 || (is_faithful && case.fault(&redacted) != case.fault(&payload)) {
                leaks.push([value, payload, redacted].map(hex::encode));
            }
        }
    }
    leaks
}

fn holds_for_twins(cases: &[Case]) {
    for (index, case) in cases.iter().enumerate() {
        let (mut lost, mut compared) = (0, 0);
        for seed in 0..TWINS {
            let twins = [1, 2].map(|twin| case.write(seed, 1_000 * twin + seed));
            let mut random = Rng::with_seed(seed);
            let (at, byte) = (random.usize(..twins[0].0.len()), random.u8(..));
            let damages: [Damage<'_>; 4] =
                [&|_| {}, &|it| it.truncate(at), &|it| it.push(byte), &|it| it[at] = byte];
            for (kind, damage) in damages.into_iter().enumerate() {
                let [(one, of_one), (other, of_other)] =
                    twins.clone().map(|(mut payload, texts)| {
                        damage(&mut payload);
                        let (redacted, is_faithful) = case.redact(&payload);
                        let context = format!("case {index}: {}", hex::encode(&payload));
                        assert_eq!(redacted.len(), payload.len(), "{context}");
                        let pieces: HashSet<_> =
                            texts.iter().flat_map(|it| it.as_bytes().windows(4)).collect();
                        assert!(!redacted.windows(4).any(|it| pieces.contains(it)), "{context}");
                        if is_faithful {
                            assert_eq!(case.fault(&redacted), case.fault(&payload), "{context}");
                        } else {
                            assert!(kind > 1, "{context}");
                            lost += 1;
                        }
                        (payload, redacted)
                    });
                // A damaged length may turn data into tags, which then differ.
                if kind < 2 || case.structure(&one) == case.structure(&other) {
                    assert!(
                        of_one == of_other,
                        "case {index}: {:?}",
                        [one, other].map(hex::encode)
                    );
                    compared += u64::from(kind == 3);
                }
            }
        }
        assert!(lost * 20 < TWINS && compared * 3 > TWINS, "case {index}: {lost}, {compared}");
    }
    let leaks: Vec<_> = cases.iter().flat_map(leaks_in_place_of_structure).collect();
    assert!(leaks.is_empty(), "{leaks:#?}");
}

#[test]
fn avro_keeps_its_length_and_fault_and_none_of_its_values() {
    holds_for_twins(&Case::all("a.avsc", AVRO, &[], Format::Avro));
}

#[test]
fn protobuf_keeps_its_length_and_fault_and_none_of_its_values() {
    holds_for_twins(&Case::all("a.proto", PROTOBUF, &[OLD_PROTOBUF], Format::Protobuf));
}

#[test]
fn binary_thrift_keeps_its_length_and_fault_and_none_of_its_values() {
    holds_for_twins(&Case::all("a.thrift", THRIFT, &[OLD_THRIFT], Format::ThriftBinary));
}

#[test]
fn compact_thrift_keeps_its_length_and_fault_and_none_of_its_values() {
    holds_for_twins(&Case::all("a.thrift", THRIFT, &[OLD_THRIFT], Format::ThriftCompact));
}

#[test]
fn json_keeps_its_length_and_fault_and_none_of_its_values() {
    holds_for_twins(&Case::all("a.json", JSON_SCHEMA, &[], Format::Json));
}

#[test]
fn a_json_boolean_does_not_show_by_its_size() {
    let case = &Case::all("a.json", JSON_SCHEMA, &[], Format::Json)[0];
    // Sound, below the schema's minimum, and cut short.
    for (count, end) in [("10", "}"), ("1", "}"), ("10", "")] {
        let payload = |paid, id, state| {
            format!(r#"{{"paid":{paid},"id":"{id}","count":{count},"state":[{state}]{end}"#)
        };
        for twin in [payload(false, "ab", r#"true,"cde""#), payload(true, "abc", r#"false,"de""#)] {
            let (redacted, is_faithful) = case.redact(twin.as_bytes());
            let text = String::from_utf8(redacted).unwrap();
            assert!(is_faithful && text.len() == twin.len(), "{text}");
            assert!(!text.contains(' ') && !text.contains("false"), "{text}");
        }
    }
}
