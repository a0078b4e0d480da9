//! Asking for topics' IDs.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rdkafka::Offset;
use rdkafka::consumer::{Consumer as _, ConsumerContext};

use super::ask::METADATA;
use super::cluster::Cluster;
use super::id_log::{self, TopicIds};
use super::link::{Consumer, Context, Role};
use super::offsets::{self, Partition};
use crate::records::kafka::error::KafkaError;

/// The log has the IDs by the time of the answer. Once it is this old and quiet, there are no more.
const LOG_PATIENCE: Duration = Duration::from_millis(200);

#[derive(Default)]
struct Listener {
    is_log_talking: AtomicBool,
}

impl Role for Listener {
    const WRITES: bool = false;

    fn overhear(&self, _: &str) {
        self.is_log_talking.store(true, Relaxed);
    }
}

impl ConsumerContext for Context<Listener> {}

impl Cluster {
    /// A cluster from before Kafka 2.8 has none.
    pub fn topic_ids(&self, topics: &[Arc<str>]) -> Result<TopicIds, KafkaError> {
        let mut ids = TopicIds::new();
        if topics.is_empty() {
            return Ok(ids);
        }
        let link = self.link.clone().overhearing(id_log::CONTEXT).with("fetch.wait.max.ms", "10");
        let consumer: Consumer<Listener> = link.create(Listener::default())?;
        // It notes the IDs only of topics that it is to read.
        let firsts: Vec<_> = topics.iter().map(|topic| Partition::new(topic, 0)).collect();
        offsets::list(firsts.iter().map(|first| (first, Offset::End)))
            .and_then(|ends| consumer.assign(&ends))
            .map_err(|error| link.failed("look up the topics' IDs", &error))?;
        METADATA.ask(&consumer, |wait| consumer.fetch_metadata(link.address.only_topic(), wait))?;
        let (context, began) = (consumer.context(), Instant::now());
        loop {
            ids.extend(context.take_topic_ids());
            if ids.len() >= topics.len() || began.elapsed() > offsets::WAIT {
                return Ok(ids);
            }
            let has_event = consumer.poll(Duration::from_millis(1)).is_some();
            let is_quiet = !context.role.is_log_talking.swap(false, Relaxed) && !has_event;
            if is_quiet && began.elapsed() > LOG_PATIENCE {
                return Ok(ids);
            }
        }
    }
}
