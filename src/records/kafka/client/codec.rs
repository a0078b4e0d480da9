//! Finding out how a topic's records are compressed.
//!
//! Producers choose that batch by batch, so a topic's config does not say. librdkafka tells it only
//! in its debug log, whose wording the tests against a real broker hold it to.

use std::ops::Range;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use rdkafka::Offset;
use rdkafka::config::RDKafkaLogLevel;
use rdkafka::consumer::{Consumer as _, ConsumerContext};
use rdkafka::error::KafkaError as ClientError;

use super::link::{Consumer, Context, Role};
use super::offsets;
use super::topic::Topic;
use crate::records::kafka::error::KafkaError;

const CODECS: [&str; 4] = ["gzip", "snappy", "lz4", "zstd"];

/// Transactions' markers are never compressed, nor by some producers a batch that would not shrink.
const SAMPLED_OFFSETS: i64 = 100;
const SAMPLED_PARTITIONS: usize = 4;

const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Default)]
struct Seen(OnceLock<&'static str>);

impl Role for Seen {
    fn overhear(&self, line: &str) {
        let named =
            line.rsplit_once(" aborted msgsets, ").map(|(_, end)| end.trim_end_matches(')'));
        if let Some(codec) = CODECS.into_iter().find(|&codec| Some(codec) == named) {
            self.0.get_or_init(|| codec);
        }
    }
}

impl ConsumerContext for Context<Seen> {}

/// The `compression.type` of the newest records, if any of them is compressed.
pub fn of(topic: &Topic) -> Result<Option<&'static str>, KafkaError> {
    let held = topic.held(&topic.online)?.into_iter().filter(|(_, held)| !held.is_empty());
    let start = |held: Range<i64>| held.start.max(held.end - SAMPLED_OFFSETS);
    let starts = held.map(|(partition, held)| (partition, Offset::Offset(start(held))));
    let starts: Vec<_> = starts.take(SAMPLED_PARTITIONS).collect();
    let mut unfinished = starts.len();
    if unfinished == 0 {
        return Ok(None);
    }
    let mut link = (topic.link.clone())
        .with("debug", "fetch")
        .with("isolation.level", "read_uncommitted")
        .with("fetch.wait.max.ms", "10");
    link.settings.config.set_log_level(RDKafkaLogLevel::Debug);
    let consumer: Consumer<Seen> = link.create(Seen::default())?;
    offsets::list(&topic.address.topic, starts)
        .and_then(|starts| consumer.assign(&starts))
        .map_err(|error| link.failed("start reading", &error))?;
    let (seen, began) = (&consumer.context().role.0, Instant::now());
    while unfinished > 0 && seen.get().is_none() && began.elapsed() < PATIENCE {
        if let Some(Err(ClientError::PartitionEOF(_))) = consumer.poll(Duration::from_millis(10)) {
            unfinished -= 1;
        }
    }
    Ok(seen.get().copied())
}
