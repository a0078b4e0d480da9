//! Protobuf payloads, beside prost-reflect.

use std::sync::LazyLock;

use prost_reflect::{DynamicMessage, MessageDescriptor};

use super::{compile, fixture, properties};
use crate::format::{Model, Plan, Schema, Style};

/// A file, its root, and a value of that.
const SUBJECTS: [(&str, &str, &str); 3] = [
    (
        "protobuf/modern.proto",
        "modern.Event",
        r#"{"scalars": {"a_double": 0.1, "a_float": 2.5, "an_int32": -1, "a_uint64": 7,
          "a_sint32": -7, "an_sfixed64": -2, "a_bool": true, "a_string": "é", "some_bytes": "/w==",
          "state": "DONE"}, "retries": 0, "deltas": [-1, 300], "children": [{"text": "a"}],
          "counts": {"a": 1, "b": 2}, "branches": {"true": {"nested": {}}},
          "at": "2024-01-02T03:04:05.678Z", "took": "-1.5s", "mask": "a.bC",
          "labels": {"k": [1, null, "x", {"y": true}]}, "setting": 1, "size": 5,
          "detail": {"@type": "x/modern.Event", "detail": {
            "@type": "x/google.protobuf.Duration", "value": "1s"}}}"#,
    ),
    (
        "protobuf/legacy.proto",
        "legacy.Record",
        r#"{"part": {"id": 1}, "parts": [{"id": 2, "name": "a"}], "extra": {"level": -1, "inner": {}},
          "color": "BLUE", "colors": ["RED", "GREEN"], "color_by_id": {"1": "GREEN"}, "tint": "RED",
          "codes": [1], "part_by_name": {"a": {"id": 3}}, "[legacy.hops]": [1, 2]}"#,
    ),
    (
        "protobuf/edition.proto",
        "edition.Reading",
        r#"{"count": 1, "offset": 0, "packed_samples": [1, 2], "loose_samples": [3],
          "probe": {"id": 1}, "spare": {"id": 2}, "level": "LEVEL_HIGH", "raw_label": "a",
          "probes": {"k": {"id": 3}}, "relayed": {"host": "h"}}"#,
    ),
];

static SCHEMAS: LazyLock<[Schema; 3]> = LazyLock::new(|| {
    SUBJECTS.map(|(file, root, _)| compile(&fixture(file)).with_type(root).unwrap())
});

/// prost-reflect has no editions.
static ORACLES: LazyLock<[MessageDescriptor; 2]> = LazyLock::new(|| {
    [0, 1].map(|index| {
        let Model::Protobuf(schema) = &SCHEMAS[index].model else { unreachable!() };
        schema.descriptor().unwrap().parent_pool().get_message_by_name(SUBJECTS[index].1).unwrap()
    })
});

pub fn check(choice: usize, bytes: &[u8]) {
    let index = choice % (SCHEMAS.len() + 1);
    let Some(plan) = SCHEMAS.get(index).map(|schema| Plan::of(schema).unwrap()) else {
        return drop(properties::read(Plan::Protobuf(None), Style::Plain, bytes));
    };
    properties::compare(plan, bytes, |bytes| {
        serde_json::to_value(DynamicMessage::decode(ORACLES.get(index)?.clone(), bytes).ok()?).ok()
    });
}

pub fn seeds() -> Vec<(usize, Vec<u8>)> {
    let seeds = |index: usize| {
        let bytes = properties::encode(Plan::of(&SCHEMAS[index]).unwrap(), SUBJECTS[index].2);
        [(index, bytes.repeat(2)), (index, bytes.clone()), (SCHEMAS.len(), bytes)]
    };
    (0..SCHEMAS.len()).flat_map(seeds).collect()
}

pub fn samples() -> impl Iterator<Item = (Plan<'static>, Vec<u8>)> {
    let plans = SCHEMAS.iter().map(|schema| Plan::of(schema).unwrap());
    plans.zip(SUBJECTS).map(|(plan, (_, _, value))| (plan, properties::encode(plan, value)))
}
