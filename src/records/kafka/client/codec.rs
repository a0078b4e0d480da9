//! Finding out how topics' records are compressed.
//!
//! Producers choose that batch by batch, so a topic's config does not say. librdkafka tells it only
//! in its debug log, whose wording the tests against a real broker hold it to.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rdkafka::Offset;
use rdkafka::consumer::{Consumer as _, ConsumerContext};
use rdkafka::error::KafkaError as ClientError;
use rdkafka::message::Message as _;

use super::cluster::Cluster;
use super::link::{Consumer, Context, Role, lock};
use super::offsets;
use crate::records::kafka::error::KafkaError;

const CODECS: [&str; 4] = ["gzip", "snappy", "lz4", "zstd"];

/// Transactions' markers are never compressed, nor by some producers a batch that would not shrink.
const SAMPLED_OFFSETS: i64 = 100;
const SAMPLED_PARTITIONS: usize = 4;

const PATIENCE: Duration = Duration::from_secs(10);
/// How much longer it looks once every topic has shown a record.
const GRACE: Duration = Duration::from_secs(2);

/// A codec by topic.
type Codecs = BTreeMap<Arc<str>, &'static str>;

#[derive(Default)]
struct Seen(Mutex<Codecs>);

impl Role for Seen {
    const WRITES: bool = false;

    fn overhear(&self, line: &str) {
        lock(&self.0).extend(fetched(line));
    }
}

impl ConsumerContext for Context<Seen> {}

/// From `Enqueue … ops) on TOPIC [0] fetch queue (…, 0 aborted msgsets, CODEC)`.
fn fetched(line: &str) -> Option<(Arc<str>, &'static str)> {
    let named = line.rsplit_once(" aborted msgsets, ")?.1.trim_end_matches(')');
    let (topic, _) = line.split_once(" ops) on ")?.1.split_once(' ')?;
    Some((topic.into(), CODECS.into_iter().find(|&codec| codec == named)?))
}

impl Cluster {
    /// The `compression.type` of each topic's newest records, if any of them is compressed.
    pub fn codecs(&self, topics: &[Arc<str>]) -> Result<Codecs, KafkaError> {
        let online: Vec<_> = topics.iter().flat_map(|topic| self.online(topic)).collect();
        let held = self.held(&online)?;
        let filled: Vec<_> = held.iter().filter(|(_, held)| !held.is_empty()).collect();
        let sampled = filled.chunk_by(|one, other| one.0.topic == other.0.topic);
        let starts: Vec<_> = (sampled.flat_map(|topic| topic.iter().take(SAMPLED_PARTITIONS)))
            .map(|&(at, held)| (at, Offset::Offset(held.start.max(held.end - SAMPLED_OFFSETS))))
            .collect();
        let mut unfinished = starts.len();
        let mut unseen: BTreeSet<_> = starts.iter().map(|(at, _)| &*at.topic).collect();
        if unfinished == 0 {
            return Ok(Codecs::new());
        }
        let link = (self.link.clone())
            .overhearing("fetch")
            .with("isolation.level", "read_uncommitted")
            .with("queued.max.messages.kbytes", "2048")
            .with("fetch.queue.backoff.ms", "5")
            .with("fetch.wait.max.ms", "10");
        let consumer: Consumer<Seen> = link.create(Seen::default())?;
        offsets::list(starts)
            .and_then(|starts| consumer.assign(&starts))
            .map_err(|error| link.failed("start reading", &error))?;
        let (seen, mut deadline) = (&consumer.context().role.0, Instant::now() + PATIENCE);
        while unfinished > 0 && lock(seen).len() < topics.len() && Instant::now() < deadline {
            match consumer.poll(Duration::from_millis(10)) {
                Some(Err(ClientError::PartitionEOF(_))) => unfinished -= 1,
                Some(Ok(message)) if unseen.remove(message.topic()) && unseen.is_empty() => {
                    deadline = deadline.min(Instant::now() + GRACE);
                }
                _ => {}
            }
        }
        Ok(lock(seen).clone())
    }
}
