//! Writing to a topic, and knowing that every record arrived.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use rdkafka::ClientContext;
use rdkafka::error::{KafkaError as ClientError, RDKafkaErrorCode as Code};
use rdkafka::message::{Header, Message as _, OwnedHeaders, Timestamp};
use rdkafka::producer::{BaseProducer, BaseRecord, DeliveryResult, Producer as _, ProducerContext};

use super::config::Settings;
use super::connect::{self, Link, Linked};
use crate::records::kafka::address::{Address, Topic};
use crate::records::kafka::error::KafkaError;
use crate::records::record::Record;
use crate::records::source::Watcher;
use crate::system::Properties;
use crate::wire::count;

const DEFAULTS: [(&str, &str); 3] = [
    // Where Java's producer would put a key, for records that bring no partition.
    ("partitioner", "murmur2_random"),
    // The broker knows best what is too large.
    ("message.max.bytes", "1000000000"),
    ("message.timeout.ms", "120000"),
];

const FIXED: [(&str, &str); 3] =
    [("enable.idempotence", "true"), ("acks", "all"), ("delivery.report.only.error", "false")];

/// How much may wait for its acknowledgement, with what librdkafka keeps for each record.
const WINDOW: usize = 16 << 20;
const OVERHEAD: usize = 400;

const TICK: Duration = Duration::from_millis(1);
const QUIET_WAIT: Duration = Duration::from_secs(5);

pub struct TopicWriter {
    producer: BaseProducer<Ledger>,
    topic: Topic,
    watcher: Arc<dyn Watcher>,
}

/// The producer's context: what is still on its way, and the first record that did not arrive.
struct Ledger {
    link: Link,
    unacknowledged: AtomicUsize,
    failure: OnceLock<String>,
    watcher: Arc<dyn Watcher>,
    has_warned_of_time: AtomicBool,
}

/// Travels with a record.
struct Sent {
    number: u64,
    weight: usize,
    had_timestamp: bool,
}

impl TopicWriter {
    /// `source` is the topic that the records come from, if they do.
    pub fn open(
        address: &Address,
        source: Option<&Topic>,
        properties: &Properties,
        watcher: Arc<dyn Watcher>,
    ) -> Result<Self, KafkaError> {
        let settings = Settings::new(address, properties, (&DEFAULTS, &FIXED), &*watcher);
        let link = Link::new(address.clone(), settings.map_err(|why| address.error(why))?);
        let (unacknowledged, failure, has_warned_of_time) = Default::default();
        let ledger =
            Ledger { link, unacknowledged, failure, watcher: watcher.clone(), has_warned_of_time };
        let producer: BaseProducer<Ledger> = ledger.create()?;
        let topic = connect::find(producer.client(), || producer.poll(10 * TICK))?;
        if let Some(source) = source {
            check_copy(source, &topic, &*watcher).map_err(|why| address.error(why))?;
        }
        Ok(Self { producer, topic, watcher })
    }

    pub fn write(&mut self, record: &Record<'_>) -> Result<(), KafkaError> {
        let Record { place, meta, key, value } = *record;
        if let Some(partition) =
            meta.partition.filter(|at| !(0..self.topic.partitions).contains(at))
        {
            let has = count(self.topic.partitions, "partition");
            let cause =
                format_args!("{place} is of partition {partition}, but this topic has {has}");
            return Err(self.topic.address.error(cause));
        }
        let headers =
            meta.headers.iter().map(|h| Header { key: &h.key, value: h.value.as_deref() });
        let parts = headers.clone().map(|header| header.value).chain([key, value]);
        let weight = parts.flatten().map(<[u8]>::len).sum::<usize>() + OVERHEAD;
        self.wait_until(WINDOW.saturating_sub(weight))?;
        let sent = Sent { number: place.number, weight, had_timestamp: meta.timestamp.is_some() };
        let mut message = BaseRecord {
            topic: &self.topic.address.topic,
            partition: meta.partition,
            payload: value,
            key,
            timestamp: meta.timestamp,
            headers: (headers.len() > 0)
                .then(|| headers.fold(OwnedHeaders::new(), OwnedHeaders::insert)),
            delivery_opaque: Box::new(sent),
        };
        let ledger = self.producer.context();
        while let Err((error, refused)) = self.producer.send(message) {
            let waiting = ledger.unacknowledged.load(SeqCst);
            if error.rdkafka_error_code() != Some(Code::QueueFull) || waiting == 0 {
                self.check()?;
                return Err(ledger.link.failed(&format!("write {place}"), &error));
            }
            self.wait_until(waiting - 1)?;
            message = refused;
        }
        // Reports come only while this thread polls, so this is never late.
        ledger.unacknowledged.fetch_add(weight, SeqCst);
        Ok(())
    }

    /// Fails if a record is known not to have arrived.
    pub fn check(&self) -> Result<(), KafkaError> {
        self.producer.poll(Duration::ZERO);
        self.failure()
    }

    pub fn wait_for_all(&self) -> Result<(), KafkaError> {
        self.wait_until(0)
    }

    /// Ends within `message.timeout.ms`, by which librdkafka reports on every record.
    fn wait_until(&self, unacknowledged: usize) -> Result<(), KafkaError> {
        let (ledger, mut start, mut has_warned) = (self.producer.context(), None, false);
        while ledger.unacknowledged.load(SeqCst) > unacknowledged && ledger.failure.get().is_none()
        {
            self.producer.poll(TICK);
            if start.get_or_insert_with(Instant::now).elapsed() > QUIET_WAIT && !has_warned {
                let (address, why) = (&self.topic.address, ledger.link.trouble());
                self.watcher.warn(&format!("{address}: {why}; waiting for acknowledgements"));
                has_warned = true;
            }
        }
        self.failure()
    }

    fn failure(&self) -> Result<(), KafkaError> {
        self.producer
            .context()
            .failure
            .get()
            .map_or(Ok(()), |why| Err(self.topic.address.error(why)))
    }
}

/// A run that stops early still sends what came before the stop, but does not wait long for it.
impl Drop for TopicWriter {
    fn drop(&mut self) {
        if self.failure().is_ok() {
            let _ = self.producer.flush(QUIET_WAIT);
        }
    }
}

fn check_copy(source: &Topic, target: &Topic, watcher: &dyn Watcher) -> Result<(), String> {
    if source.is_same_as(target) {
        return Err("this is the source topic itself; write to another".to_owned());
    }
    let (has, needs) = (count(target.partitions, "partition"), source.partitions);
    if target.partitions < needs {
        return Err(format!(
            "the topic has {has} and the source {needs}; records keep their partition, so add more"
        ));
    }
    if target.partitions > needs {
        watcher.warn(&format!(
            "{} has {has} and the source {needs}: records keep their partition, \
             but producers will put the same keys elsewhere",
            target.address
        ));
    }
    Ok(())
}

impl Linked for Ledger {
    fn link(&self) -> &Link {
        &self.link
    }
}

impl ClientContext for Ledger {
    fn error(&self, error: ClientError, reason: &str) {
        self.link.note(&error, reason);
    }
}

impl ProducerContext for Ledger {
    type DeliveryOpaque = Box<Sent>;

    fn delivery(&self, result: &DeliveryResult<'_>, sent: Box<Sent>) {
        match result {
            Ok(message) => {
                let is_restamped = matches!(message.timestamp(), Timestamp::LogAppendTime(_));
                if is_restamped && sent.had_timestamp && !self.has_warned_of_time.swap(true, SeqCst)
                {
                    self.watcher.warn(&format!(
                        "{} replaces the records' timestamps; \
                         set its message.timestamp.type to CreateTime to keep them",
                        self.link.address
                    ));
                }
            }
            Err((error, message)) => {
                self.failure.get_or_init(|| {
                    format!(
                        "record {}, for partition {}, was not acknowledged: {}\n\
                         Records before and behind it may have been written.",
                        sent.number,
                        message.partition(),
                        self.link.describe(error)
                    )
                });
            }
        }
        self.unacknowledged.fetch_sub(sent.weight, SeqCst);
    }
}
