//! Finding out topics' IDs, by which one that was recreated differs from the old.
//!
//! rdkafka has no call for them. librdkafka tells them in its debug log, whose wording the tests
//! against a real broker hold it to.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rdkafka::Offset;
use rdkafka::config::RDKafkaLogLevel;
use rdkafka::consumer::{Consumer as _, ConsumerContext};

use super::ask::METADATA;
use super::cluster::Cluster;
use super::link::{Consumer, Context, Role, lock};
use super::offsets::{self, Partition};
use crate::records::kafka::error::KafkaError;

/// What stands for no ID.
const ZERO: &str = "AAAAAAAAAAAAAAAAAAAAAA";

/// The log has the IDs by the time of the answer. Once it is this old and quiet, there are no more.
const LOG_PATIENCE: Duration = Duration::from_millis(200);

type Ids = BTreeMap<Arc<str>, String>;

#[derive(Default)]
struct Heard {
    ids: Mutex<Ids>,
    is_talking: AtomicBool,
}

impl Role for Heard {
    const WRITES: bool = false;

    fn overhear(&self, line: &str) {
        lock(&self.ids).extend(learnt(line));
        self.is_talking.store(true, Relaxed);
    }
}

impl ConsumerContext for Context<Heard> {}

/// From `Topic NAME changed id from OLD to NEW`, in the spelling of Kafka's own tools.
fn learnt(line: &str) -> Option<(Arc<str>, String)> {
    let (before, ids) = line.split_once(" changed id from ")?;
    let (topic, id) = (before.rsplit_once("Topic ")?.1, ids.split_once(" to ")?.1);
    (id != ZERO).then(|| (topic.into(), id.replace('+', "-").replace('/', "_")))
}

impl Cluster {
    /// A cluster from before Kafka 2.8 has none.
    pub fn topic_ids(&self, topics: &[Arc<str>]) -> Result<Ids, KafkaError> {
        if topics.is_empty() {
            return Ok(Ids::new());
        }
        let mut link = self.link.clone().with("debug", "metadata").with("fetch.wait.max.ms", "10");
        link.settings.config.set_log_level(RDKafkaLogLevel::Debug);
        let consumer: Consumer<Heard> = link.create(Heard::default())?;
        // It notes the IDs only of topics that it is to read.
        let firsts: Vec<_> = topics.iter().map(|topic| Partition::new(topic, 0)).collect();
        offsets::list(firsts.iter().map(|first| (first, Offset::End)))
            .and_then(|ends| consumer.assign(&ends))
            .map_err(|error| link.failed("look up the topics' IDs", &error))?;
        METADATA.ask(&consumer, |wait| consumer.fetch_metadata(link.address.only_topic(), wait))?;
        let (Heard { ids: heard, is_talking }, began) = (&consumer.context().role, Instant::now());
        while lock(heard).len() < topics.len() && began.elapsed() < offsets::WAIT {
            let has_event = consumer.poll(Duration::from_millis(1)).is_some();
            if !is_talking.swap(false, Relaxed) && !has_event && began.elapsed() > LOG_PATIENCE {
                break;
            }
        }
        let mut ids = std::mem::take(&mut *lock(heard));
        Ok(topics.iter().filter_map(|topic| ids.remove_entry(topic)).collect())
    }
}
