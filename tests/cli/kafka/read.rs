//! Looking at a topic.

use std::time::Duration;

use rdkafka::consumer::Consumer as _;
use rdkafka::types::{RDKafkaApiKey as Api, RDKafkaRespErr as Refusal};
use serde_json::json;

use super::cluster::{BROKER, Cluster, EPOCH, TOPIC, events};
use crate::support::{Run, Scratch};

fn decode(cluster: &Cluster, flags: &[&str]) -> Run {
    Scratch::new().run(&[&["decode", "-f", "json", &cluster.address], flags].concat())
}

fn numbers(run: Run) -> Vec<i64> {
    let lines = run.exits(0).json_lines();
    let mut numbers: Vec<_> = lines.iter().map(|line| line["n"].as_i64().unwrap()).collect();
    numbers.sort_unstable();
    numbers
}

#[test]
fn flags_choose_the_records() {
    let cluster = Cluster::with(3, &events(0..12, 3, 1));
    let until = (EPOCH + 4).to_string();
    let choices: [(&[&str], &[i64]); 7] = [
        (&[], &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]),
        (&["--partition", "0,2"], &[0, 2, 3, 5, 6, 8, 9, 11]),
        (&["--partition", "1", "--offset", "2"], &[7]),
        (&["--from-offset", "1", "--to-offset", "2"], &[3, 4, 5, 6, 7, 8]),
        (&["--last", "1"], &[9, 10, 11]),
        (&["--partition", "2", "--count", "2"], &[2, 5]),
        (&["--until", &until], &[0, 1, 2, 3]),
    ];
    for (flags, expected) in choices {
        assert_eq!(numbers(decode(&cluster, flags)), expected, "{flags:?}");
    }
}

#[test]
fn every_command_takes_a_topic() {
    let mut events = events(0..3, 1, 1);
    events[1].value.as_mut().unwrap().pop();
    let (cluster, scratch) = (Cluster::with(1, &events), Scratch::new());
    let first = decode(&cluster, &["--meta"]).exits(1).says("events/0@1").json_lines().remove(0);
    let seen = ["topic", "offset", "timestamp", "key", "schema_id"].map(|name| first[name].clone());
    assert_eq!(json!(seen), json!([TOPIC, 0, EPOCH, "key 0", 1]));
    let poison = ["annotate", "-f", "json", &cluster.address, "--partition", "0", "--offset", "1"];
    scratch.run(&poison).exits(1).shows("events/0@1");
    scratch.run(&["scan", "-f", "json", &cluster.address]).exits(1).shows("first 0@1");
}

#[test]
fn reading_joins_no_group_and_commits_nothing() {
    let cluster = Cluster::with(2, &events(0..10, 2, 1));
    // A join would spend this refusal, and fail.
    cluster.mock.request_errors(Api::JoinGroup, &[Refusal::RD_KAFKA_RESP_ERR_INVALID_GROUP_ID]);
    let an_applications = ["-X", "group.id=billing", "-X", "enable.auto.commit=true"];
    assert_eq!(numbers(decode(&cluster, &an_applications)).len(), 10);
    assert_eq!([cluster.committed("billing"), cluster.committed("wirelens")], [0, 0]);
    let joiner = cluster.consumer("test");
    joiner.subscribe(&[TOPIC]).unwrap();
    let unspent = joiner.poll(Duration::from_secs(60)).unwrap().err().unwrap();
    assert!(unspent.to_string().contains("InvalidGroupId"), "{unspent}");
}

#[test]
fn a_missing_topic_is_an_error_and_is_not_created() {
    let (cluster, scratch) = (Cluster::new(1), Scratch::new());
    let typo = cluster.address.replace(TOPIC, "evnets");
    scratch.run(&["decode", &typo]).exits(2).says("there is no such topic");
    scratch.pipe(&["encode", "-f", "json", "-o", &typo], "{}").exits(2).says("no such topic");
    let all = cluster.consumer("test").fetch_metadata(None, Duration::from_secs(60)).unwrap();
    assert_eq!(all.topics().iter().map(|topic| topic.name()).collect::<Vec<_>>(), [TOPIC]);
}

#[test]
fn what_is_not_there_does_not_pass_for_an_empty_topic() {
    let cluster = Cluster::with(1, &events(0..3, 1, 1));
    decode(&cluster, &["--partition", "1"]).exits(2).says("there is no partition 1");
    decode(&cluster, &["--offset", "3"]).exits(2).says("holds offsets 0 to 2");
    decode(&Cluster::new(2), &[]).exits(0).says("no record to read");
}

#[test]
fn a_broker_that_is_down_or_stalls_is_an_error() {
    let cluster = Cluster::with(1, &events(0..3, 1, 1));
    cluster.mock.request_errors(Api::Fetch, &[Refusal::RD_KAFKA_RESP_ERR_REQUEST_TIMED_OUT; 1000]);
    decode(&cluster, &["-X", "socket.timeout.ms=2000"]).exits(2).says("no record for 2 s");
    cluster.mock.broker_down(BROKER).unwrap();
    decode(&cluster, &[]).exits(2).says("cannot reach a broker").says("refused");
}

#[test]
fn a_properties_file_may_end_its_lines_in_any_way() {
    let (cluster, scratch) = (Cluster::with(1, &events(0..1, 1, 1)), Scratch::new());
    let brokers = cluster.mock.bootstrap_servers();
    let args = ["decode", "-f", "json", "-F", "conf", "kafka:///events"];
    for end in ["\n", "\r\n", "\r"] {
        scratch.write("conf", format!("\u{feff}# ours{end}bootstrap.servers = {brokers}{end}"));
        assert_eq!(numbers(scratch.run(&args)), [0]);
    }
    let quoted = format!("bootstrap.servers={brokers}\nsecurity.protocol=\"SSL\"");
    scratch.write("conf", quoted).run(&args).exits(2).says("in quotes");
}

#[test]
fn a_mistyped_property_is_named() {
    decode(&Cluster::new(1), &["-X", "security.protocl=SSL"]).exits(0).says("security.protocl");
}

#[test]
fn a_position_as_it_is_printed_ends_an_address() {
    let (cluster, scratch) = (Cluster::with(3, &events(0..9, 3, 1)), Scratch::new());
    let at = |position: &str, flags: &[&str]| {
        let address = format!("{}/{position}", cluster.address);
        scratch.run(&[&["decode", "-f", "json", &address], flags].concat())
    };
    assert_eq!(numbers(at("1@2", &[])), [7]);
    assert_eq!(numbers(at("1", &[])), [1, 4, 7]);
    assert_eq!(numbers(at("1", &["--last", "1"])), [7]);
    at("1@2", &["--last", "1"]).exits(2).says("both choose a partition");
    at("1@-2", &[]).exits(2).says("TOPIC/PARTITION@OFFSET");
    let target = format!("{}/1", cluster.address);
    scratch.pipe(&["encode", "-f", "json", "-o", &target], "{}").exits(2).says("remove them");
    for address in ["kafka://ann:hunter2@127.0.0.1:1/t", "kafka://ann:hunter2/x@127.0.0.1:1/t"] {
        assert!(!scratch.run(&["decode", address]).exits(2).stderr.contains("hunter2"));
    }
}

#[test]
fn a_password_is_never_shown() {
    let (cluster, scratch) = (Cluster::new(1), Scratch::new());
    let file = "security.protocol=SASL_PLAINTEXT\nsasl.mechanisms=PLAIN\n\
                sasl.username=ann\nsasl.password=hunter2\n";
    // The mock has no SASL, so this also shows that the file is heeded.
    let run = scratch.write("kcat.conf", file).run(&["scan", "-F", "kcat.conf", &cluster.address]);
    assert!(!run.exits(2).says("SASL").stderr.contains("hunter2"));
}

#[test]
fn an_offset_that_is_refused_once_is_asked_for_again() {
    let cluster = Cluster::with(1, &events(0..3, 1, 1));
    cluster.mock.request_errors(Api::Fetch, &[Refusal::RD_KAFKA_RESP_ERR_OFFSET_OUT_OF_RANGE]);
    assert_eq!(numbers(decode(&cluster, &[])), [0, 1, 2]);
}

#[cfg(unix)]
#[test]
fn follow_shows_new_records_until_ctrl_c() {
    use std::io::{BufRead as _, BufReader};

    let (cluster, scratch) = (Cluster::with(1, &events(0..1, 1, 1)), Scratch::new());
    let mut command = scratch.command(&["decode", "-f", "json", "--follow", &cluster.address]);
    let mut child = command.stdout(std::process::Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), r#"{"n":0}"#);
    cluster.produce(&events(1..2, 1, 1));
    assert_eq!(lines.next().unwrap(), r#"{"n":1}"#);
    crate::support::signal(&child, "INT");
    assert_eq!((child.wait().unwrap().code(), lines.next()), (Some(0), None));
}
