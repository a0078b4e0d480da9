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
