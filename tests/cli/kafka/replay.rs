//! `encode` to a topic: where records go, and what is left after a bad line.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::cluster::{Cluster, Event, TOPIC, events};
use crate::profiles::CONFIG;
use crate::support::{Run, Scratch};

const LEFT_TO_THE_PRODUCER: i32 = -1;

fn rows(keys: &[Value]) -> String {
    let row =
        |key| json!({"topic": TOPIC, "partition": 1, "key": key, "format": "json", "value": 1});
    keys.iter().map(|key| format!("{}\n", row(key))).collect()
}

#[test]
fn a_record_goes_where_javas_producer_puts_its_key() {
    let (cluster, scratch) = (Cluster::new(5), Scratch::new());
    let args = ["encode", "--meta", "-o", &cluster.address];
    let input = rows(&[json!("21"), json!("foobar"), json!("abc"), json!(null)]);
    scratch.pipe(&args, input).exits(0);
    scratch.pipe(&[&args[..], &["--keep-partitions"]].concat(), rows(&[json!("21")])).exits(0);
    // The hashes are those in Kafka's own test of murmur2.
    let hashed = [("21", -973_932_308), ("foobar", -790_332_482), ("abc", 479_470_107)];
    let placed: [(i32, Option<Vec<u8>>); 3] =
        hashed.map(|(key, hash)| ((hash & i32::MAX) % 5, Some(key.into())));
    let mut expected = [&placed[..], &[(1, None), (1, Some("21".into()))]].concat();
    let mut found: Vec<_> =
        cluster.contents().into_iter().map(|it| (it.partition, it.key)).collect();
    expected.sort();
    found.sort();
    assert_eq!(found, expected);
}

#[test]
fn a_record_goes_where_librdkafkas_producer_has_put_its_key() {
    let (cluster, scratch) = (Cluster::new(5), Scratch::new());
    let mut first = events(0..20, 1, 1);
    first.iter_mut().for_each(|event| event.partition = LEFT_TO_THE_PRODUCER);
    cluster.produce(&first);
    let keys: Vec<_> = (0..20).map(|number| json!(format!("key {number}"))).collect();
    scratch.pipe(&["encode", "--meta", "-o", &cluster.address], rows(&keys)).exits(0);
    let places = |has_id: bool| {
        let is_wanted = |it: &Event| it.value.as_ref().is_some_and(|it| (it[0] == 0) == has_id);
        let found = cluster.contents().into_iter().filter(is_wanted);
        found.map(|it| (it.key, it.partition)).collect::<BTreeMap<_, _>>()
    };
    assert_eq!((places(false).len(), places(false)), (20, places(true)));
}

#[test]
fn keys_that_were_placed_in_an_unknown_way_need_a_choice() {
    let (cluster, scratch) = (Cluster::with(5, &events(0..20, 5, 1)), Scratch::new());
    let encode = |more: &[&str]| {
        let args = [&["encode", "--meta", "-o", &cluster.address], more].concat();
        scratch.pipe(&args, rows(&[json!("abc")]))
    };
    encode(&[]).exits(1).says("--keep-partitions").says("--repartition");
    encode(&["--repartition"]).exits(0);
    let new = cluster.contents().into_iter().filter(|it| it.key == Some("abc".into()));
    assert_eq!(new.map(|it| it.partition).collect::<Vec<_>>(), [479_470_107 % 5]);
}

#[test]
fn after_a_bad_line_a_file_has_written_nothing_and_a_pipe_says_how_much() {
    let good = rows(&[json!(null), json!(null)]);
    for (flags, input) in
        [(["--meta", "--json=plain"], good + "{}\n"), (["-f", "json"], "1\n2\n}\n".into())]
    {
        let (cluster, scratch) = (Cluster::new(1), Scratch::new());
        let args = [&["encode", "-o", &cluster.address], &flags[..]].concat();
        scratch.write("in.jsonl", &input);
        scratch.run(&[&args[..], &["in.jsonl"]].concat()).exits(1).says("nothing was written");
        let redirected = format!("wirelens {} < in.jsonl", args.join(" "));
        Run::of(&mut scratch.shell(&redirected), b"").exits(1).says("nothing was written");
        assert_eq!(cluster.contents(), []);
        scratch.pipe(&args, &input).exits(1).says("2 records were written");
        assert_eq!(cluster.contents().len(), 2);
        scratch.write("in.jsonl", input.lines().next().unwrap());
        Run::of(&mut scratch.shell(&redirected), b"").exits(0);
        assert_eq!(cluster.contents().len(), 3);
    }
}

#[test]
fn a_dry_run_checks_and_writes_nothing() {
    let (cluster, scratch) = (Cluster::new(1), Scratch::new());
    let brokers = cluster.mock.bootstrap_servers();
    scratch.write(CONFIG, format!("[profiles.prod]\nbrokers = {brokers:?}\nread-only = true"));
    let dry = |more: &[&str]| {
        scratch.pipe(&[&["encode", "--meta", "--dry-run"], more].concat(), rows(&[json!("k")]))
    };
    dry(&["-o", "@prod/events"]).exits(0).says("would write 1 record").says("read-only");
    dry(&["-o", "@prod/events", "--keep-partitions"]).exits(1).says("partition 1");
    assert_eq!(dry(&[]).exits(0).text(), "");
    dry(&["-o", "out.jsonl"]).exits(0);
    assert!(cluster.contents().is_empty() && !scratch.path("out.jsonl").exists());
}
