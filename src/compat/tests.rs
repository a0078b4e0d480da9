//! What holds across the rules of every language.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use super::criteria::Criteria;
use super::judge::{Pair, judge};
use super::mode::Direction;
use super::rule::{Rule, RuleSet};
use super::scope::Scope;
use crate::format::avro::Resolution;
use crate::format::{Bundle, Location, Model, Plan, Schema, Source, Style, fit, json};
use crate::registry::Level;
use crate::testing::seeded;
use crate::wire::{Cursor, JsonSink};

#[test]
fn the_docs_table_has_each_rule_with_its_severity_and_sets() {
    let rows = include_str!("../../docs/rules.md").lines().filter(|line| line.starts_with("| `"));
    let documented = rows.map(|row| row.split(" | ").take(3).collect::<Vec<_>>().join(" | "));
    let row = |rule: &Rule| {
        let sets: Vec<_> = rule.sets().iter().map(|set| set.name()).collect();
        let sets = if sets.is_empty() { "any".to_owned() } else { sets.join(", ") };
        format!("| `{}` | {} | {sets}", rule.id(), rule.severity().name())
    };
    assert_eq!(documented.collect::<Vec<_>>(), Rule::ALL.iter().map(row).collect::<Vec<_>>());
}

#[test]
fn each_rule_has_a_fixture_pair() {
    let folders =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/rules")).unwrap();
    let names: BTreeSet<_> = folders.map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(names, Rule::ALL.iter().map(|rule| rule.id().into()).collect());
}

/// A language, a schema of one field in which `@` is its type, and the types to put there.
const LANGUAGES: [(&str, &str, &str); 3] = [
    (
        "a.avsc",
        r#"{"type": "record", "name": "R", "fields": [{"name": "f", "type": @}]}"#,
        r#""boolean";"int";"long";"float";"double";"string";"bytes";["null","int"];["null","long"];
           {"type":"array","items":"int"};{"type":"array","items":"long"};
           {"type":"enum","name":"E","symbols":["A"]};{"type":"enum","name":"E","symbols":["B","A"]};
           {"type":"int","logicalType":"date"};{"type":"long","logicalType":"timestamp-millis"};
           {"type":"long","logicalType":"timestamp-micros"}"#,
    ),
    (
        "a.proto",
        r#"syntax = "proto3"; message R { @ f = 1; }"#,
        "bool;int32;int64;uint32;uint64;sint32;sint64;fixed32;sfixed32;fixed64;sfixed64;float;double;
         string;bytes;optional int32;repeated int32;repeated int64;repeated string;
         map<string, int32>;map<string, int64>",
    ),
    (
        "a.thrift",
        "struct R { 1: @ f }",
        "bool;i8;i16;i32;i64;double;string;binary;required i32;list<i32>;list<i64>;set<i32>;
         map<string, i32>;map<string, i64>",
    ),
];

/// Values at the edges of those types. Each schema takes the ones that fit it.
fn values() -> Vec<Value> {
    let edges =
        [0, 1, -1, 1 << 31, -(1 << 31), (1 << 53) + 1, i64::MIN.into(), i128::from(u64::MAX)];
    let others = json!([
        null,
        true,
        1.5,
        1e300,
        "",
        "é",
        "A",
        "B",
        "/w==",
        "2024-01-02",
        "2024-01-02T03:04:05Z"
    ]);
    let scalars = edges.map(|it| json!(it)).into_iter().chain(others.as_array().unwrap().clone());
    let fields = scalars.flat_map(|it| [json!([it, it]), json!({"key": it}), it]);
    fields.map(|it| json!({"f": it})).chain([json!({})]).collect()
}

fn read(plan: Plan, payload: &[u8]) -> Option<Value> {
    let mut text = Vec::new();
    plan.read(Style::Plain, &mut Cursor::new(payload), &mut JsonSink::new(&mut text)).ok()?;
    json::parse(&text).ok()
}

/// The scalars in a value of type `ty` that was `written` as another, without those that stand for
/// no value. Text is its bytes, and a float has its own precision wherever it is printed.
fn essence(value: &Value, (written, ty): (&str, &str)) -> Vec<Vec<u8>> {
    let inner = |value| essence(value, (written, ty));
    let text = match value {
        Value::Array(items) => return items.iter().flat_map(inner).collect(),
        Value::Object(members) => return members.values().flat_map(inner).collect(),
        Value::String(_) if ty.contains("bytes") || ty.contains("binary") => {
            fit::bytes(value).unwrap()
        }
        Value::String(text) => text.clone().into(),
        Value::Number(number) if written.contains("float") => {
            (number.as_f64().unwrap() as f32).to_string().into()
        }
        Value::Number(number) => number.as_str().trim_end_matches(".0").into(),
        _ => u8::from(*value == true).to_string().into(),
    };
    if matches!(&text[..], b"" | b"0") { Vec::new() } else { vec![text] }
}

proptest! {
    #![proptest_config(seeded(1500))]

    /// `tests/peers` does the same with whole schemas and the formats' own libraries.
    #[test]
    fn values_survive_where_data_passes_with_no_warning(
        (name, template, types) in select(&LANGUAGES[..]),
        picks: [Index; 2],
    ) {
        let types: Vec<_> = types.split(';').collect();
        let types = picks.map(|pick| *pick.get(&types));
        let [old, new] = types.map(|ty| {
            let source = Source::new(name, template.replace('@', ty));
            Schema::compile(&source, &Bundle::default()).unwrap().with_type("R").unwrap()
        });
        let file = Location { file: name.into(), line: 0 };
        let pair = Pair { old: &old, new: &new, files: (&file, &file), scope: Scope::Whole };
        let (rules, severities) = (vec![RuleSet::Data], Default::default());
        let criteria = Criteria { mode: Level::Backward, rules, lenient: false, severities, is_sampled: false };
        let changes = judge(&pair, &criteria).unwrap().changes.into_vec();
        let mut effects = changes.iter().flat_map(|(_, effects)| effects);
        if effects.any(|it| it.direction == Direction::Backward && it.rule.is_in(&criteria.rules)) {
            return Ok(());
        }
        let resolution = match (&old.model, &new.model) {
            (Model::Avro(from), Model::Avro(to)) => {
                Some(Resolution::new(from.clone(), old.root.unwrap(), to.clone(), new.root.unwrap()))
            }
            _ => None,
        };
        let writer = Plan::of(&old).unwrap();
        let reader = resolution.as_ref().map_or(Plan::of(&new).unwrap(), Plan::Resolved);
        let payloads = values().into_iter().filter_map(|value| {
            let mut payload = Vec::new();
            writer.write(Style::Plain, &value, &mut payload).ok().map(|()| payload)
        });
        let payloads: Vec<_> = payloads.collect();
        prop_assert!(!payloads.is_empty(), "{types:?}");
        for payload in payloads {
            let sent = essence(&read(writer, &payload).unwrap(), (types[0], types[0]));
            let got = read(reader, &payload).map(|value| essence(&value, types.into()));
            prop_assert_eq!(got, Some(sent), "{:?}", types);
        }
    }
}
