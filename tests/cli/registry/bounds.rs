//! Requests stay few whatever the records hold, and no real ID is lost to that.

use serde_json::json;

use super::stocked;
use super::topics::{decode, line};
use crate::fake::Manner;
use crate::fake::seed::{confluent, proto, record, referring};
use crate::support::Scratch;

#[test]
fn bare_records_that_look_prefixed_cost_few_requests() {
    let (registry, scratch) = (stocked(), Scratch::new());
    let fields = json!([{"name": "n", "type": ["null", "int"]}, {"name": "s", "type": "string"}]);
    scratch
        .write("bare.avsc", json!({"type": "record", "name": "B", "fields": fields}).to_string());
    let bare = (0..2000).map(|n| {
        format!("0008{}\n", hex::encode(format!("{n:04}").bytes().rev().collect::<Vec<_>>()))
    });
    let args = ["decode", "-r", &registry.url, "-s", "bare.avsc", "--read", "hex"];
    let run = scratch.pipe(&args, bare.collect::<String>()).exits(0);
    assert_eq!(run.json_lines().len(), 2000);
    assert!(registry.take_requests().len() < 100);
}

#[test]
fn past_the_limit_a_real_id_is_found_and_no_other_is_called_absent() {
    let registry = stocked();
    let dump: String = (100..300).chain([7]).map(|id| format!("00{id:08x}02\n")).collect();
    let args = ["decode", "-r", &registry.url, "--read", "hex", "--limit", "missing-ids=5"];
    let run = Scratch::new().pipe(&args, dump).exits(1).says("was not looked up");
    assert_eq!(run.json_lines(), [json!({"a": 1})]);
    assert!(registry.take_requests().len() < 80);
}

#[test]
fn many_topics_cost_few_requests_and_one_in_another_context_is_still_told_apart() {
    let registry = stocked();
    registry.put(":.eu:mirror-value", 1, 7, record("Eu", &["boolean"]));
    let topics = (0..1000).map(|n| format!("t{n}")).chain(["mirror".to_owned()]);
    let run = decode(&registry.url, topics.map(|it| line(&it, "000000000700")).collect()).exits(0);
    assert_eq!(run.json_lines()[999..], [json!({"a": 0}), json!({"a": false})]);
    assert!(registry.take_requests().len() < 100);
}

#[test]
fn a_shared_reference_and_a_history_are_fetched_once() {
    let registry = confluent(Manner::Confluent);
    registry.put("common", 1, 100, proto("message C { int32 n = 1; }"));
    for id in 1..=10 {
        let event =
            proto(&format!("import \"c.proto\"; message E {{ C c = 1; int32 f{id} = 2; }}"));
        registry.put("e-value", id, id, referring(event, &[("c.proto", "common", 1)]));
    }
    let cut: String = (1..=10).map(|id| format!("00{id:08x}000a0508\n")).collect();
    Scratch::new().pipe(&["decode", "-r", &registry.url, "--read", "hex"], cut).exits(1);
    let mut asked: Vec<_> = registry.take_requests().into_iter().map(|it| it.target).collect();
    assert!(asked.iter().any(|target| target.starts_with("/subjects/common/")));
    let count = asked.len();
    asked.sort();
    asked.dedup();
    assert_eq!(asked.len(), count);
}
