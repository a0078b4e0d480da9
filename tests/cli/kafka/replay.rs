//! `encode` to a topic: where records go, and what is left after a bad line.

use serde_json::{Value, json};

use super::cluster::{Cluster, TOPIC};
use crate::profiles::CONFIG;
use crate::support::{Run, Scratch};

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
    scratch.pipe(&args, input).exits(0).says("--keep-partitions");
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
