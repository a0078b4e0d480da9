//! Whether a topic can take a copy, and the producer's settings that suit it.

use std::time::Duration;

use rdkafka::admin::{AdminClient, AdminOptions, ResourceSpecifier};

use super::codec;
use super::link::{Context, Link};
use super::topic::Topic;
use crate::records::kafka::error::{Cause, KafkaError};
use crate::system::diagnostics;
use crate::wire::count;

/// librdkafka's `batch.size`, and Java's.
const LARGE_BATCH: u64 = 1_000_000;
const SMALL_BATCH: u64 = 16_384;

const CONFIG_PATIENCE: Duration = Duration::from_secs(3);

pub fn check_copy(source: &Topic, target: &Topic) -> Result<(), KafkaError> {
    check_distinct(source, target)?;
    let (has, needs) = (target.partitions, source.partitions);
    if has < needs {
        return Err(target.address.error(Cause::FewerPartitions { has, needs }));
    }
    if has > needs {
        diagnostics::warning(format_args!(
            "{} has {} and the source {needs}: records keep their partition, \
             but producers will put the same keys elsewhere",
            target.address,
            count(has, "partition")
        ));
    }
    Ok(())
}

/// One cluster advertises other addresses on each listener, and two that were made from one
/// container image have the same ID. So neither tells alone.
fn check_distinct(source: &Topic, target: &Topic) -> Result<(), KafkaError> {
    let shared_broker = source.brokers.iter().find(|broker| target.brokers.contains(broker));
    let ids = source.cluster_id.as_ref().zip(target.cluster_id.as_ref());
    let is_same_name = source.address.topic == target.address.topic;
    let cause = match (shared_broker, ids) {
        (Some(broker), Some((one, other))) if one != other => {
            Cause::SameBroker { broker: broker.clone() }
        }
        (Some(_), _) if is_same_name => Cause::SameTopic,
        (None, Some((id, other))) if id == other && is_same_name && look_alike(source, target)? => {
            Cause::SameClusterId { id: id.clone() }
        }
        _ => return Ok(()),
    };
    Err(target.address.error(cause))
}

/// A partition's end only grows, so the target's lies between two looks at its own.
fn look_alike(source: &Topic, target: &Topic) -> Result<bool, KafkaError> {
    if source.partitions != target.partitions {
        return Ok(false);
    }
    let all = &source.online;
    let (before, between, after) = (source.ends(all)?, target.ends(all)?, source.ends(all)?);
    Ok(all.iter().all(|at| (before[at]..=after[at]).contains(&between[at])))
}

/// `source` is the topic that the records come from, if they do.
pub fn producer_settings(target: &Topic, source: Option<&Topic>) -> Result<Link, KafkaError> {
    let mut link = target.link.clone();
    if link.differs("acks", &["all", "-1"]) {
        diagnostics::warning(
            "acks is ignored; a record counts as written once all replicas have it",
        );
    }
    if link.differs("enable.idempotence", &["true", "t", "1"]) {
        diagnostics::warning("with enable.idempotence=false, a retry can write records twice");
        // Order is then kept only by sending one request at a time.
        link = link.without("max.in.flight.requests.per.connection").with("max.in.flight", "1");
    } else {
        link = link.with("enable.idempotence", "true").with("enable.gapless.guarantee", "true");
    }
    if link.get("batch.size").is_none() {
        // The limit is on a batch, and librdkafka does not split one that is refused.
        let fitting = max_message_bytes(target).map(|limit| (limit - limit / 20).min(LARGE_BATCH));
        link = link.with("batch.size", fitting.unwrap_or(SMALL_BATCH).max(1).to_string());
    }
    if let Some(source) = source
        && link.get("compression.type").or(link.get("compression.codec")).is_none()
        && let Some(codec) = codec::of(source)?
    {
        link = link.with("compression.type", codec);
    }
    Ok(link
        .with("acks", "all")
        .with("delivery.report.only.error", "false")
        // Where Java's producer would put a key, for records that bring no partition.
        .with_default("partitioner", "murmur2_random")
        // The broker knows best what is too large.
        .with_default("message.max.bytes", "1000000000")
        .with_default("message.timeout.ms", "120000"))
}

/// `None` if the cluster does not say, as to a user without the DescribeConfigs ACL.
fn max_message_bytes(topic: &Topic) -> Option<u64> {
    // rdkafka's admin client serves no callback, so it would wait for its token in vain.
    if topic.link.settings.login.needs_callback() {
        return None;
    }
    let admin: AdminClient<Context<()>> = topic.link.create(()).ok()?;
    let options = AdminOptions::new().request_timeout(Some(CONFIG_PATIENCE));
    let resources = [ResourceSpecifier::Topic(&topic.address.topic)];
    let answer = admin.describe_configs(&resources, &options);
    let answer = tokio::runtime::Builder::new_current_thread().build().ok()?.block_on(answer);
    answer.ok()?.pop()?.ok()?.get("max.message.bytes")?.value.as_ref()?.parse().ok()
}
