//! Writing to topics, and knowing that every record arrived.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use rdkafka::error::RDKafkaErrorCode as Code;
use rdkafka::message::{Header, OwnedHeaders};
use rdkafka::producer::{BaseProducer, BaseRecord, Producer as _, PurgeConfig};

use super::cluster::{Cluster, Topic};
use super::ledger::{Ledger, Refusal, Sent};
use super::link::{Context, Link};
use super::offsets::{Partition, Ranges};
use super::target::{self, Batching, Timestamps};
use crate::records::kafka::address::Address;
use crate::records::kafka::error::{Cause, KafkaError, Unwelcome};
use crate::records::record::{Record, Spot};
use crate::system::{Properties, diagnostics};
use crate::wire::count;

/// How much may wait for its acknowledgement, with what librdkafka keeps for each record.
const WINDOW: u64 = 16 << 20;
const OVERHEAD: u64 = 400;

/// Kafka's mark of a record without a timestamp.
const NO_TIMESTAMP: i64 = -1;

const TICK: Duration = Duration::from_millis(1);
const LONGEST_TICK: Duration = Duration::from_millis(50);
const QUIET_WAIT: Duration = Duration::from_secs(5);

pub struct TopicWriter {
    pub(super) producer: Arc<BaseProducer<Context<Ledger>>>,
    pub(super) cluster: Cluster,
    /// The one that its address names.
    topic: Arc<str>,
    timestamps: Timestamps,
    /// The weight of all records so far.
    sent: u64,
    is_transactional: bool,
    pub(super) is_in_transaction: bool,
}

impl TopicWriter {
    /// For the topic at `address`. `source` is the topic that the records come from, if they do.
    pub fn open(
        address: &Address,
        source: Option<&Topic>,
        properties: &Properties,
        may_restamp: bool,
    ) -> Result<Self, KafkaError> {
        if address.position.is_some() {
            return Err(address.error(Cause::PositionInTarget));
        }
        let cluster = Cluster::connect(address, properties)?;
        let (has, topic) = (cluster.partitions(&address.topic)?, [Arc::from(&*address.topic)]);
        let config = cluster.configs(&topic).into_values().next().unwrap_or_default();
        let timestamps = Timestamps { may_restamp, are_stamped: config.stamps() };
        let open = |codec| {
            let batching = Batching { codec, limit: config.number("max.message.bytes") };
            let mut writer = Self::plain(&cluster, batching)?;
            writer.timestamps = timestamps;
            Ok(writer)
        };
        let Some(Topic { cluster: from, name, .. }) = source else {
            return open(None);
        };
        cluster.check_distinct(from, &topic[..usize::from(topic[0] == *name)])?;
        match from.partitions(name)? {
            needs if has < needs => {
                return Err(address.error(Cause::FewerPartitions { has, needs }));
            }
            needs if has > needs => diagnostics::warning(format_args!(
                "{address} has {} and the source {needs}: records keep their partition, \
                 but producers will put the same keys elsewhere",
                count(has, "partition")
            )),
            _ => {}
        }
        open(from.codecs(std::slice::from_ref(name))?.into_values().next())
    }

    /// Whether the time of writing may replace a record's timestamp.
    pub const fn restamping(mut self, may_restamp: bool) -> Self {
        self.timestamps.may_restamp = may_restamp;
        self
    }

    /// Outside transactions.
    pub fn plain(cluster: &Cluster, batching: Batching) -> Result<Self, KafkaError> {
        Self::new(cluster, batching, None)
    }

    pub(super) fn new(
        cluster: &Cluster,
        batching: Batching,
        transactional_id: Option<&str>,
    ) -> Result<Self, KafkaError> {
        let link = target::producer_settings(cluster, batching, transactional_id);
        Ok(Self {
            producer: Arc::new(link.create(Ledger::default())?),
            cluster: cluster.clone(),
            topic: cluster.address().topic.as_str().into(),
            timestamps: Timestamps::default(),
            sent: 0,
            is_transactional: transactional_id.is_some(),
            is_in_transaction: false,
        })
    }

    /// Whether the topic of its address holds any offsets.
    pub fn finds_records(&self) -> Result<bool, KafkaError> {
        let held = self.cluster.held(&self.cluster.online(&self.topic))?;
        Ok(held.values().any(|held| !held.is_empty()))
    }

    fn link(&self) -> &Link {
        &self.producer.context().link
    }

    fn ledger(&self) -> &Ledger {
        &self.producer.context().role
    }

    /// To the topic of its address, in the record's own partition.
    pub fn write(&mut self, record: &Record<'_>) -> Result<(), KafkaError> {
        let (topic, partition) = (self.topic.clone(), record.meta.partition);
        let has = self.cluster.partitions(&topic)?;
        if let Some(partition) = partition.filter(|at| !(0..has).contains(at)) {
            let place = record.place.to_string();
            return Err(self
                .cluster
                .error(&topic, Cause::ForeignPartition { place, partition, has }));
        }
        self.send(&topic, partition, record)
    }

    pub fn send(
        &mut self,
        topic: &Arc<str>,
        partition: Option<i32>,
        record: &Record<'_>,
    ) -> Result<(), KafkaError> {
        let Record { place, meta, key, value } = *record;
        if let Err(why) = self.timestamps.admit(meta.timestamp) {
            let record = place.to_string();
            return Err(self.cluster.error(topic, Cause::Unwelcome { record, why }));
        }
        self.begin()?;
        let headers =
            meta.headers.iter().map(|h| Header { key: &h.key, value: h.value.as_deref() });
        let parts = headers.clone().map(|header| header.value).chain([key, value]);
        let weight = parts.flatten().map(<[u8]>::len).sum::<usize>() as u64 + OVERHEAD;
        if self.unacknowledged() + weight > WINDOW || self.ledger().has_failed() {
            self.wait_until(WINDOW.saturating_sub(weight))?;
        }
        let sent = Sent {
            number: place.number,
            source_offset: meta.offset,
            weight,
            must_keep_timestamp: meta.timestamp.is_some() && !self.timestamps.may_restamp,
        };
        let mut message = BaseRecord {
            topic,
            partition,
            payload: value,
            key,
            // What comes from a file without one gets the time of writing.
            timestamp: meta.timestamp.or(matches!(place.spot, Spot::Topic).then_some(NO_TIMESTAMP)),
            headers: (headers.len() > 0)
                .then(|| headers.fold(OwnedHeaders::new(), OwnedHeaders::insert)),
            delivery_opaque: Box::new(sent),
        };
        while let Err((error, refused)) = self.producer.send(message) {
            let code = error.rdkafka_error_code().unwrap_or(Code::Fail);
            match self.unacknowledged() {
                waiting @ 1.. if code == Code::QueueFull => self.wait_until(waiting - 1)?,
                _ => {
                    let partition = Partition::new(topic, partition.unwrap_or(-1));
                    let (sent, code) = (*refused.delivery_opaque, Some(code));
                    self.ledger().refuse(Refusal { sent, partition, code });
                    return self.failure();
                }
            }
            message = refused;
        }
        self.sent += weight;
        Ok(())
    }

    /// By weight.
    #[inline]
    fn unacknowledged(&self) -> u64 {
        self.sent - self.ledger().settled()
    }

    #[inline]
    pub(super) fn begin(&mut self) -> Result<(), KafkaError> {
        if self.is_transactional && !self.is_in_transaction {
            let begun = self.producer.begin_transaction();
            begun.map_err(|error| self.link().setback("begin a transaction", &error))?;
            self.is_in_transaction = true;
        }
        Ok(())
    }

    /// How many records are known to have arrived.
    pub fn acknowledged(&self) -> u64 {
        self.ledger().acknowledged()
    }

    /// The offsets of the records that were acknowledged since the last call.
    pub fn take_written(&self) -> Ranges {
        self.ledger().take_written()
    }

    /// Takes in the reports that have come, and fails if a record has not arrived.
    pub fn check(&self) -> Result<(), KafkaError> {
        while self.takes_a_report() {}
        self.failure()
    }

    /// A poll that waits would spin through its last millisecond.
    fn takes_a_report(&self) -> bool {
        let settled = self.ledger().settled();
        self.producer.poll(Duration::ZERO);
        self.ledger().settled() > settled
    }

    pub fn wait_for_all(&self) -> Result<(), KafkaError> {
        self.wait_until(0)
    }

    fn wait_until(&self, unacknowledged: u64) -> Result<(), KafkaError> {
        let (ledger, mut start, mut has_warned) = (self.ledger(), None, false);
        while self.unacknowledged() > unacknowledged && !ledger.has_failed() {
            if self.takes_a_report() {
                continue;
            }
            let waited = start.get_or_insert_with(Instant::now).elapsed();
            thread::sleep((waited / 10).clamp(TICK, LONGEST_TICK));
            let (address, why) = (&self.link().address, || self.producer.context().trouble());
            if waited > QUIET_WAIT && !std::mem::replace(&mut has_warned, true) {
                let why = why();
                diagnostics::warning(format_args!(
                    "{address}: {why}; waiting for acknowledgements"
                ));
            }
            // librdkafka should have reported on every record by then, but may have lost its brokers.
            if waited > target::delivery_timeout(self.link()).saturating_add(QUIET_WAIT) {
                let doing = "have all records acknowledged";
                return Err(address.error(Cause::Setback { doing, why: why() }));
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
        if self.ledger().refusal().is_some_and(|it| it.is_echo()) {
            let _ = self.producer.flush(QUIET_WAIT);
        }
        let refusal = self.ledger().refusal();
        refusal.map_or(Ok(()), |it| Err(self.cluster.error(&it.partition.topic, self.explain(&it))))
    }

    fn explain(&self, refusal: &Refusal) -> Cause {
        let (sent, partition) = (refusal.sent, refusal.partition.number);
        let fatal = self.producer.client().fatal_error().filter(|_| refusal.is_echo());
        let record = match (partition, sent.source_offset) {
            (..0, _) => format!("record {}", sent.number),
            (_, Some(offset)) => format!("record {} ({partition}@{offset})", sent.number),
            (_, None) => format!("record {}, for partition {partition},", sent.number),
        };
        let Some(code) = fatal.map(|(code, _)| code).or(refusal.code) else {
            return Cause::Unwelcome { record, why: Unwelcome::Stamped };
        };
        let why = match code {
            Code::MessageTimedOut => self.producer.context().trouble(),
            _ => code.to_string(),
        };
        Cause::NotAcknowledged { record, why, advice: advice(code) }
    }
}

/// A run that stops early still sends what came before the stop, or takes back its transaction,
/// but does not wait long for that.
impl Drop for TopicWriter {
    fn drop(&mut self) {
        if self.is_in_transaction {
            // The abort waits for every record's report, which only a poll serves.
            self.producer.purge(PurgeConfig::default().queue());
            let _ = self.producer.flush(QUIET_WAIT);
            let _ = self.producer.abort_transaction(QUIET_WAIT);
        } else if !self.ledger().has_failed() {
            let _ = self.producer.flush(QUIET_WAIT);
        }
    }
}

/// The broker refuses a whole batch, and the record that is named is its first. `None` where the
/// record is not at fault.
const fn advice(code: Code) -> Option<&'static str> {
    Some(match code {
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
        _ => return None,
    })
}
