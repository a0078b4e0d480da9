//! Writing to a topic, and knowing that every record arrived.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use rdkafka::error::RDKafkaErrorCode as Code;
use rdkafka::message::{Header, Message as _, OwnedHeaders, Timestamp};
use rdkafka::producer::{
    BaseProducer, BaseRecord, DeliveryResult, Producer as _, ProducerContext, PurgeConfig,
};

use super::link::{Context, Link, Role, lock};
use super::target;
use super::topic::Topic;
use crate::records::kafka::address::Address;
use crate::records::kafka::error::{Cause, KafkaError};
use crate::records::record::Record;
use crate::system::Properties;
use crate::system::diagnostics::{self, warn_once};

/// How much may wait for its acknowledgement, with what librdkafka keeps for each record.
const WINDOW: usize = 16 << 20;
const OVERHEAD: usize = 400;

const TICK: Duration = Duration::from_millis(1);
const QUIET_WAIT: Duration = Duration::from_secs(5);

pub struct TopicWriter {
    producer: BaseProducer<Context<Ledger>>,
    partitions: i32,
}

/// What is still on its way, and the first record that did not arrive.
#[derive(Default)]
struct Ledger {
    unacknowledged: AtomicUsize,
    refusal: Mutex<Option<Refusal>>,
}

#[derive(Clone, Copy)]
struct Refusal {
    sent: Sent,
    partition: i32,
    code: Code,
}

/// Travels with a record.
#[derive(Clone, Copy)]
struct Sent {
    number: u64,
    source_offset: Option<i64>,
    weight: usize,
    had_timestamp: bool,
}

impl TopicWriter {
    /// `source` is the topic that the records come from, if they do.
    pub fn open(
        address: &Address,
        source: Option<&Topic>,
        properties: &Properties,
    ) -> Result<Self, KafkaError> {
        if address.position.is_some() {
            return Err(address.error(Cause::PositionInTarget));
        }
        let topic = Topic::find(Link::new(address, properties)?)?;
        if let Some(source) = source {
            target::check_copy(source, &topic)?;
        }
        let producer = target::producer_settings(&topic, source)?.create(Ledger::default())?;
        Ok(Self { producer, partitions: topic.partitions })
    }

    fn link(&self) -> &Link {
        &self.producer.context().link
    }

    fn ledger(&self) -> &Ledger {
        &self.producer.context().role
    }

    pub fn write(&mut self, record: &Record<'_>) -> Result<(), KafkaError> {
        let Record { place, meta, key, value } = *record;
        let (address, has) = (&self.link().address, self.partitions);
        if let Some(partition) = meta.partition.filter(|at| !(0..has).contains(at)) {
            let place = place.to_string();
            return Err(address.error(Cause::ForeignPartition { place, partition, has }));
        }
        if meta.timestamp == Some(0) {
            warn_once!("{place} has the timestamp 0, which becomes the time of writing");
        }
        let headers =
            meta.headers.iter().map(|h| Header { key: &h.key, value: h.value.as_deref() });
        let parts = headers.clone().map(|header| header.value).chain([key, value]);
        let weight = parts.flatten().map(<[u8]>::len).sum::<usize>() + OVERHEAD;
        self.wait_until(WINDOW.saturating_sub(weight))?;
        let had_timestamp = meta.timestamp.is_some();
        let sent = Sent { number: place.number, source_offset: meta.offset, weight, had_timestamp };
        let mut message = BaseRecord {
            topic: &address.topic,
            partition: meta.partition,
            payload: value,
            key,
            timestamp: meta.timestamp,
            headers: (headers.len() > 0)
                .then(|| headers.fold(OwnedHeaders::new(), OwnedHeaders::insert)),
            delivery_opaque: Box::new(sent),
        };
        while let Err((error, refused)) = self.producer.send(message) {
            let code = error.rdkafka_error_code().unwrap_or(Code::Fail);
            match self.ledger().unacknowledged.load(SeqCst) {
                waiting @ 1.. if code == Code::QueueFull => self.wait_until(waiting - 1)?,
                _ => {
                    let partition = meta.partition.unwrap_or(-1);
                    self.ledger().refuse(Refusal { sent, partition, code });
                    return self.failure();
                }
            }
            message = refused;
        }
        // Reports come only while this thread polls, so this is never late.
        self.ledger().unacknowledged.fetch_add(weight, SeqCst);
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
        let (ledger, mut start, mut has_warned) = (self.ledger(), None, false);
        while ledger.unacknowledged.load(SeqCst) > unacknowledged && !ledger.has_failed() {
            self.producer.poll(TICK);
            if start.get_or_insert_with(Instant::now).elapsed() > QUIET_WAIT && !has_warned {
                let (address, why) = (&self.link().address, self.producer.context().trouble());
                diagnostics::warning(format_args!(
                    "{address}: {why}; waiting for acknowledgements"
                ));
                has_warned = true;
            }
        }
        self.failure()
    }

    fn failure(&self) -> Result<(), KafkaError> {
        if !self.ledger().has_failed() {
            return Ok(());
        }
        self.producer.purge(PurgeConfig::default().queue());
        // The report of the cause may come behind those of the records that went down with it.
        if lock(&self.ledger().refusal).is_some_and(Refusal::is_echo) {
            let _ = self.producer.flush(QUIET_WAIT);
        }
        let refusal = *lock(&self.ledger().refusal);
        refusal.map_or(Ok(()), |refusal| Err(self.link().address.error(self.explain(refusal))))
    }

    fn explain(&self, refusal: Refusal) -> Cause {
        let Refusal { sent, partition, mut code } = refusal;
        if let Some((fatal, _)) = self.producer.client().fatal_error().filter(|_| refusal.is_echo())
        {
            code = fatal;
        }
        let record = match (partition, sent.source_offset) {
            (..0, _) => format!("record {}", sent.number),
            (_, Some(offset)) => format!("record {} ({partition}@{offset})", sent.number),
            (_, None) => format!("record {}, for partition {partition},", sent.number),
        };
        let why = match code {
            Code::MessageTimedOut => self.producer.context().trouble(),
            _ => code.to_string(),
        };
        Cause::NotAcknowledged { record, why, advice: advice(code) }
    }
}

/// A run that stops early still sends what came before the stop, but does not wait long for it.
impl Drop for TopicWriter {
    fn drop(&mut self) {
        if !self.ledger().has_failed() {
            let _ = self.producer.flush(QUIET_WAIT);
        }
    }
}

/// The broker refuses a whole batch, and the record that is named is its first.
const fn advice(code: Code) -> &'static str {
    match code {
        Code::MessageSizeTooLarge | Code::MessageBatchTooLarge => {
            "Raise the topic's max.message.bytes, or set compression.type or a smaller batch.size \
             with --target-property."
        }
        Code::InvalidTimestamp => {
            "A timestamp in its batch is too far from now: \
             raise the topic's message.timestamp.after.max.ms or message.timestamp.before.max.ms."
        }
        Code::InvalidRecord => "If the topic is compacted, every record needs a key.",
        Code::TopicAuthorizationFailed | Code::ClusterAuthorizationFailed => {
            "This user needs the Write ACL on the topic."
        }
        Code::UnsupportedCompressionType | Code::UnsupportedForMessageFormat => {
            "Try compression.type=none or enable.idempotence=false with --target-property."
        }
        _ => "Records before and behind it may have been written.",
    }
}

impl Refusal {
    /// Whether the record only went down with another.
    const fn is_echo(self) -> bool {
        matches!(self.code, Code::PurgeQueue | Code::PurgeInflight | Code::Fatal)
    }
}

impl Ledger {
    fn has_failed(&self) -> bool {
        lock(&self.refusal).is_some()
    }

    fn refuse(&self, refusal: Refusal) {
        let mut first = lock(&self.refusal);
        if first.is_none_or(|first| first.is_echo() && !refusal.is_echo()) {
            *first = Some(refusal);
        }
    }
}

impl Role for Ledger {}

impl ProducerContext for Context<Ledger> {
    type DeliveryOpaque = Box<Sent>;

    fn delivery(&self, result: &DeliveryResult<'_>, sent: Box<Sent>) {
        match result {
            Ok(message) => {
                if sent.had_timestamp && matches!(message.timestamp(), Timestamp::LogAppendTime(_))
                {
                    warn_once!(
                        "{} replaces the records' timestamps; \
                         set its message.timestamp.type to CreateTime to keep them",
                        self.link.address
                    );
                }
            }
            Err((error, message)) => {
                let code = error.rdkafka_error_code().unwrap_or(Code::Fail);
                self.role.refuse(Refusal { sent: *sent, partition: message.partition(), code });
            }
        }
        self.role.unacknowledged.fetch_sub(sent.weight, SeqCst);
    }
}
