//! What a topic would refuse, told before anything is sent to it.

use std::ops::RangeInclusive;
use std::sync::Arc;

use jiff::Timestamp;

use super::cluster::Cluster;
use super::placement::Placement;
use super::target::Timestamps;
use crate::records::kafka::address::Address;
use crate::records::kafka::error::{Cause, KafkaError, Unwelcome};
use crate::records::record::Record;
use crate::system::Properties;

const BATCH_HEADER: usize = 61;

/// A rule that the cluster does not tell is not checked.
pub struct Intake {
    cluster: Cluster,
    partitions: i32,
    /// `None` too where compression may make a record fit.
    limit: Option<usize>,
    is_compacted: bool,
    leeway: RangeInclusive<i64>,
    timestamps: Timestamps,
    /// `None` if records bring their partitions.
    placement: Option<Placement>,
}

impl Intake {
    /// If it `may_restamp`, the time of writing may replace a record's timestamp.
    pub fn of(
        address: &Address,
        properties: &Properties,
        may_restamp: bool,
    ) -> Result<Self, KafkaError> {
        if address.position.is_some() {
            return Err(address.error(Cause::PositionInTarget));
        }
        let cluster = Cluster::connect(address, properties)?;
        let partitions = cluster.partitions(&address.topic)?;
        let configs = cluster.configs(&[Arc::from(&*address.topic)]);
        let config = configs.into_values().next().unwrap_or_default();
        let is_plain = cluster.chosen_codec().is_none_or(|codec| codec == "none");
        let limit = config.number("max.message.bytes").filter(|_| is_plain).map(|it| it as usize);
        Ok(Self {
            partitions,
            limit,
            is_compacted: config.has("cleanup.policy", "compact"),
            leeway: config.leeway(),
            timestamps: Timestamps { may_restamp, are_stamped: config.stamps() },
            placement: None,
            cluster,
        })
    }

    /// Has keys go where the topic's own producers put them.
    pub fn place_as_observed(&mut self) -> Result<(), KafkaError> {
        self.placement = Some(Placement::observe(&self.cluster, self.partitions)?);
        Ok(())
    }

    pub fn place_as_java(&mut self) {
        self.placement = Some(Placement::of_java(self.partitions));
    }

    pub fn permit_write(&self) -> Result<(), KafkaError> {
        self.cluster.permit_write()
    }

    pub fn partition_for(
        &self,
        key: Option<&[u8]>,
        had: Option<i32>,
    ) -> Result<Option<i32>, Unwelcome> {
        self.placement.as_ref().map_or(Ok(had), |it| it.partition_for(key, had))
    }

    pub fn admit(&self, record: &Record<'_>) -> Result<(), Unwelcome> {
        let has = self.partitions;
        if let Some(partition) = record.meta.partition.filter(|at| !(0..has).contains(at)) {
            return Err(Unwelcome::Partition { partition, has });
        }
        if self.is_compacted && record.key.is_none() {
            return Err(Unwelcome::NoKey);
        }
        self.timestamps.admit(record.meta.timestamp)?;
        if let Some(timestamp) = record.meta.timestamp.filter(|&time| time > 0) {
            let ahead = timestamp.saturating_sub(Timestamp::now().as_millisecond());
            if !self.leeway.contains(&ahead) {
                let side = if ahead > 0 { "after" } else { "before" };
                return Err(Unwelcome::Untimely { timestamp, side });
            }
        }
        match (size_in_a_batch(record), self.limit) {
            (size, Some(limit)) if size > limit => Err(Unwelcome::TooLarge { size, limit }),
            _ => Ok(()),
        }
    }
}

/// Of a batch that has only this record, uncompressed.
fn size_in_a_batch(record: &Record<'_>) -> usize {
    let varint = |n: usize| (2 * n).max(1).ilog2() as usize / 7 + 1;
    let field = |bytes: Option<&[u8]>| bytes.map_or(1, |it| varint(it.len()) + it.len());
    let headers = &record.meta.headers;
    let pairs =
        headers.iter().map(|it| field(Some(it.key.as_bytes())) + field(it.value.as_deref()));
    // Its attributes, and its timestamp and offset within the batch, take a byte each.
    let size =
        3 + field(record.key) + field(record.value) + varint(headers.len()) + pairs.sum::<usize>();
    BATCH_HEADER + varint(size) + size
}
