//! Writing to a topic.

use rdkafka::types::{RDKafkaApiKey as Api, RDKafkaRespErr as Refusal};

use super::cluster::{Cluster, Event, events};
use crate::support::{Run, Scratch};

fn copy(source: &str, target: &str, flags: &[&str]) -> Run {
    Scratch::new()
        .run(&[&["prefix", "rewrite", "--id", "1=2", source, "-o", target], flags].concat())
}

/// With all that a careless copy would blur: null against empty, and repeated headers.
fn varied(id: u8) -> Vec<Event> {
    let mut events = events(0..600, 3, id);
    (events[0].value, events[1].value) = (None, Some(Vec::new()));
    (events[2].key, events[3].key) = (None, Some(Vec::new()));
    let values = [Some(vec![0, 255]), None, Some(Vec::new())];
    events[4].headers = values.map(|value| ("trace".to_owned(), value)).into();
    events[5].timestamp = 1;
    events
}

#[test]
fn a_copied_topic_is_identical_but_for_the_ids() {
    let (source, target) = (Cluster::with(3, &varied(1)), Cluster::new(3));
    copy(&source.address, &target.address, &[]).exits(0);
    assert_eq!(target.contents(), varied(2));
}

#[test]
fn a_dump_restores_the_topic_that_it_came_from() {
    let (source, target, scratch) = (Cluster::with(3, &varied(1)), Cluster::new(3), Scratch::new());
    let dump = scratch.run(&["prefix", "rewrite", "--id", "1=1", &source.address]).exits(0).stdout;
    let args = ["prefix", "rewrite", "--id", "1=1", "--read", "records", "-o", &target.address];
    scratch.pipe(&args, dump).exits(0);
    assert_eq!(target.contents(), varied(1));
}

#[test]
fn encode_fills_a_topic() {
    let target = Cluster::new(1);
    let args = ["encode", "-f", "json", "--id", "7", "-o", &target.address];
    Scratch::new().pipe(&args, "{\"n\":0}\n{\"n\":1}\n").exits(0);
    let values = |events: Vec<Event>| events.into_iter().map(|event| event.value);
    assert!(values(target.contents()).eq(values(events(0..2, 1, 7))));
}

#[test]
fn the_source_itself_and_a_target_with_too_few_partitions_are_refused() {
    let (source, small) = (Cluster::with(3, &events(0..3, 3, 1)), Cluster::new(2));
    let alias = source
        .address
        .replace("kafka://", &format!("kafka://{},", source.mock.bootstrap_servers()));
    copy(&source.address, &alias, &[]).exits(2).says("the source topic itself");
    copy(&source.address, &small.address, &[]).exits(2).says("has 2 partitions and the source 3");
    assert_eq!((source.contents().len(), small.contents().len()), (3, 0));
}

#[test]
fn retries_neither_repeat_nor_reorder_records() {
    let (source, target) = (Cluster::with(1, &events(0..500, 1, 1)), Cluster::new(1));
    target.mock.request_errors(Api::Produce, &[Refusal::RD_KAFKA_RESP_ERR_NOT_ENOUGH_REPLICAS; 3]);
    copy(&source.address, &target.address, &["--target-property", "batch.num.messages=20"])
        .exits(0);
    assert_eq!(target.contents(), events(0..500, 1, 2));
}

#[test]
fn a_record_that_is_not_acknowledged_fails_the_run() {
    let (source, target) = (Cluster::with(1, &events(0..3, 1, 1)), Cluster::new(1));
    target.mock.request_errors(Api::Produce, &[Refusal::RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE]);
    copy(&source.address, &target.address, &[]).exits(2).says("was not acknowledged");
}

#[test]
fn a_target_with_other_records_needs_consent() {
    let (ours, theirs) = (events(0..3, 1, 1), events(7..9, 1, 1));
    let source = Cluster::with(1, &ours);
    for part in [&[][..], &["--last=3"]] {
        let target = Cluster::with(1, &theirs);
        copy(&source.address, &target.address, part).exits(2).says("--append");
        copy(&source.address, &target.address, &[part, &["--append"]].concat()).exits(0);
        assert_eq!(target.contents(), [theirs.clone(), events(0..3, 1, 2)].concat());
    }
}

#[test]
fn each_side_has_its_own_properties() {
    let (source, target) = (Cluster::with(1, &events(0..3, 1, 1)), Cluster::new(1));
    // The idempotent producer would refuse this, so the source's properties do not reach it.
    copy(&source.address, &target.address, &["-X", "max.in.flight=100"])
        .exits(0)
        .says("-X sets max.in.flight for the source alone");
    let target = Cluster::new(1);
    let run = copy(&source.address, &target.address, &["--target-property", "max.in.flight=100"]);
    run.exits(2).says(&target.address).says("max.in.flight");
}
