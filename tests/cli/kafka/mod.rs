//! Topics as input and output, on librdkafka's mock cluster, which listens on 127.0.0.1.

#[cfg(feature = "kafka")]
mod cluster;
#[cfg(feature = "kafka")]
mod copy;
#[cfg(all(feature = "kafka", unix))]
mod group;
#[cfg(feature = "kafka")]
mod logins;
#[cfg(feature = "kafka")]
mod profiles;
#[cfg(feature = "kafka")]
mod read;
#[cfg(feature = "kafka")]
mod replay;
#[cfg(feature = "kafka")]
mod write;

use crate::support::Scratch;

#[test]
fn a_bad_address_is_refused_without_being_repeated() {
    let scratch = Scratch::new();
    scratch.run(&["decode", "kafka://127.0.0.1:1"]).exits(2).says("kafka://HOST:PORT/TOPIC");
    let run = scratch.run(&["decode", "kafka://ann:hunter2@127.0.0.1:1/t"]).exits(2).says("-F");
    assert!(!run.stderr.contains("hunter2"));
}

#[test]
fn flags_for_topics_are_refused_for_files() {
    let scratch = Scratch::new();
    scratch.run(&["decode", "--hex", "00", "--last", "5"]).exits(2).says("needs a kafka:// input");
    let args = ["prefix", "rewrite", "--id", "1=2", "--hex", "00", "--group", "g"];
    scratch.run(&args).exits(2).says("it is for a copy");
}

#[cfg(not(feature = "kafka"))]
#[test]
fn a_build_without_the_client_says_so() {
    let (scratch, topic) = (Scratch::new(), "kafka://127.0.0.1:1/t");
    scratch.run(&["decode", topic]).exits(2).says("built without Kafka");
    scratch.run(&["copy", topic, "backup.jsonl", "--apply"]).exits(2).says("built without Kafka");
    scratch.pipe(&["encode", "-f", "json", "-o", topic], "{}").exits(2).says("built without Kafka");
}

#[cfg(not(feature = "aws"))]
#[test]
fn a_build_without_aws_says_so() {
    let args = [
        "decode",
        "--hex",
        "0300000102030405060708090a0b0c0d0e0f02",
        "-r",
        "glue://us-east-1/events",
    ];
    Scratch::new().run(&args).exits(2).says("built without AWS");
}
