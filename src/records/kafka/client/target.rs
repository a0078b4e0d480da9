//! Whether a cluster can take a copy, and the producer's settings that suit it.

use std::sync::Arc;
use std::time::Duration;

use super::cluster::Cluster;
use super::link::Link;
use crate::records::kafka::error::{Cause, KafkaError, Unwelcome};
use crate::system::diagnostics::warn_once;

/// librdkafka's `batch.size`, and Java's.
const LARGE_BATCH: i64 = 1_000_000;
const SMALL_BATCH: i64 = 16_384;

/// Fewer and fuller requests than with librdkafka's 5.
const LINGER_MS: u64 = 50;

const DELIVERY_MS: u64 = 120_000;
/// How long a killed copier's transaction can hold back the target's consumers.
const TRANSACTION_MS: u64 = 30_000;

/// How records are packed, unless the target's properties say.
#[derive(Clone, Copy, Default)]
pub struct Batching {
    pub codec: Option<&'static str>,
    /// The topic's `max.message.bytes`.
    pub limit: Option<i64>,
}

/// What becomes of records' timestamps in a topic.
#[derive(Clone, Copy, Default)]
pub struct Timestamps {
    /// The user lets the time of writing replace them.
    pub may_restamp: bool,
    /// The topic is known to do that.
    pub are_stamped: bool,
}

impl Timestamps {
    #[inline]
    pub const fn admit(self, timestamp: Option<i64>) -> Result<(), Unwelcome> {
        match timestamp {
            _ if self.may_restamp => Ok(()),
            Some(_) if self.are_stamped => Err(Unwelcome::Stamped),
            // librdkafka takes it for none.
            Some(0) => Err(Unwelcome::Epoch),
            Some(_) | None => Ok(()),
        }
    }
}

impl Cluster {
    /// Fails if what is written here could end up in `source`: in `topics`, which have one name on
    /// both, or in another topic because a broker advertises the wrong address.
    ///
    /// One cluster advertises other addresses on each listener, and two that were made from one
    /// container image have the same ID. So neither tells alone.
    pub fn check_distinct(&self, source: &Self, topics: &[Arc<str>]) -> Result<(), KafkaError> {
        let ids = source.id.as_ref().zip(self.id.as_ref());
        let is_meant_as_one = common(&self.bootstrap(), &source.bootstrap()).is_some()
            || self.is_as_advertised() && source.is_as_advertised();
        let cause = match (common(&self.brokers, &source.brokers), ids) {
            (Some(broker), Some((one, other))) if one != other => Cause::SameBroker { broker },
            (Some(_), _) if !topics.is_empty() => Cause::SameTopic,
            (Some(_), _) if is_meant_as_one => return Ok(()),
            (Some(broker), _) => Cause::SameBroker { broker },
            (None, Some((id, other))) if id == other && self.looks_like(source, topics)? => {
                Cause::SameClusterId { id: id.clone() }
            }
            (None, _) => return self.check_advertised().and(source.check_advertised()),
        };
        Err(self.address().error(cause))
    }

    fn bootstrap(&self) -> Vec<String> {
        let servers = self.link.get("bootstrap.servers").unwrap_or_default();
        servers.split(',').map(str::to_owned).collect()
    }

    fn is_as_advertised(&self) -> bool {
        common(&self.bootstrap(), &self.brokers).is_some()
    }

    /// Records go to the advertised addresses, so the same cluster must answer there. That none
    /// does is left to the first request.
    fn check_advertised(&self) -> Result<(), KafkaError> {
        if self.is_as_advertised() {
            return Ok(());
        }
        let broker = self.brokers.join(",");
        match Self::reach(self.link.clone().with("bootstrap.servers", &broker)) {
            Ok(there) if there.id != self.id || common(&there.brokers, &self.brokers).is_none() => {
                Err(self.address().error(Cause::ForeignBroker { broker }))
            }
            Ok(_) | Err(_) => Ok(()),
        }
    }

    /// A partition's end only grows, so the target's lies between two looks at its own.
    fn looks_like(&self, source: &Self, topics: &[Arc<str>]) -> Result<bool, KafkaError> {
        let differs = |name: &Arc<str>| source.partitions(name).ok() != self.partitions(name).ok();
        if topics.is_empty() || topics.iter().any(differs) {
            return Ok(false);
        }
        let all: Vec<_> = topics.iter().flat_map(|name| source.online(name)).collect();
        let (before, between, after) = (source.ends(&all)?, self.ends(&all)?, source.ends(&all)?);
        Ok(all.iter().all(|at| (before[at]..=after[at]).contains(&between[at])))
    }

    /// The `compression.type` of its properties.
    pub fn chosen_codec(&self) -> Option<&str> {
        self.link.get("compression.type").or(self.link.get("compression.codec"))
    }

    /// How long a record may take to be acknowledged.
    pub fn delivery_timeout(&self) -> Duration {
        delivery_timeout(&self.link)
    }

    pub fn transaction_timeout(&self) -> Duration {
        Duration::from_millis(
            number(&self.link, "transaction.timeout.ms").unwrap_or(TRANSACTION_MS),
        )
    }
}

pub fn delivery_timeout(link: &Link) -> Duration {
    match number(link, "message.timeout.ms").unwrap_or(DELIVERY_MS) {
        0 => Duration::MAX,
        ms => Duration::from_millis(ms),
    }
}

pub fn is_idempotent(link: &Link) -> bool {
    !link.differs("enable.idempotence", &["true", "t", "1"])
}

pub fn producer_settings(
    target: &Cluster,
    batching: Batching,
    transactional_id: Option<&str>,
) -> Link {
    let mut link = target.link.clone().with_default("message.timeout.ms", DELIVERY_MS.to_string());
    if link.differs("acks", &["all", "-1"]) {
        warn_once!("acks is ignored; a record counts as written once all replicas have it");
    }
    if let Some(id) = transactional_id {
        let most = target.transaction_timeout().as_millis() as u64;
        // librdkafka lets no request outlast its transaction.
        for key in ["message.timeout.ms", "socket.timeout.ms"] {
            let capped = number(&link, key).filter(|&ms| ms > 0).map_or(most, |ms| ms.min(most));
            link = link.with(key, capped.to_string());
        }
        // Otherwise an outage has librdkafka drop its brokers, and wait for one of those to return.
        link = link.with("metadata.recovery.strategy", "none");
        link = link.with("transactional.id", id).with("transaction.timeout.ms", most.to_string());
    } else if is_idempotent(&link) {
        link = link.with("enable.idempotence", "true").with("enable.gapless.guarantee", "true");
    } else {
        warn_once!("with enable.idempotence=false, a retry can write records twice");
        // Order is then kept only by sending one request at a time.
        link = link.without("max.in.flight.requests.per.connection").with("max.in.flight", "1");
    }
    if let Some(codec) = batching.codec.filter(|_| target.chosen_codec().is_none()) {
        link = link.with("compression.type", codec);
    }
    if link.get("queue.buffering.max.ms").is_none() {
        link = link.with_default("linger.ms", LINGER_MS.to_string());
    }
    // The limit is on a batch, and librdkafka does not split one that is refused.
    let fitting = batching.limit.map(|limit| (limit - limit / 20).clamp(1, LARGE_BATCH));
    link.with_default("batch.size", fitting.unwrap_or(SMALL_BATCH).to_string())
        .with("acks", "all")
        .with("delivery.report.only.error", "false")
        // Where Java's producer would put a key, for records that bring no partition.
        .with_default("partitioner", "murmur2_random")
        // The broker knows best what is too large.
        .with_default("message.max.bytes", "1000000000")
}

fn common(brokers: &[String], others: &[String]) -> Option<String> {
    brokers.iter().find(|it| others.iter().any(|other| other.eq_ignore_ascii_case(it))).cloned()
}

fn number(link: &Link, key: &str) -> Option<u64> {
    link.get(key)?.parse().ok()
}
