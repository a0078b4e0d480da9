//! Partitions whose end lies behind an open transaction. A broker shows a `read_committed`
//! consumer nothing from there on, and calls that the end.

use std::time::{Duration, Instant};

use rdkafka::Offset;
use rdkafka::consumer::Consumer as _;

use super::ask::OFFSETS;
use super::link::Consumer;
use super::offsets::{self, Offsets, Partition, Ranges};
use crate::records::kafka::error::{Gap, KafkaError};
use crate::system::diagnostics::warn_once;

const CHECK_EVERY: Duration = Duration::from_millis(300);

/// Most transactions end sooner, and need no word.
const QUIET_WAIT: Duration = Duration::from_secs(2);

pub struct Blocked {
    /// From the first open transaction to the end that is wanted.
    unread: Ranges,
    found: Instant,
    checked: Instant,
    is_confirmed: bool,
}

impl Blocked {
    /// `ends` must be older than this call.
    pub fn find(consumer: &Consumer<()>, ends: &Offsets) -> Result<Self, KafkaError> {
        let partitions: Vec<_> = ends.keys().cloned().collect();
        let look_up = |wait| offsets::look_up(consumer, &partitions, Offset::End, wait);
        let stable = OFFSETS.ask(consumer, look_up)?.into_values();
        let unread = ends.iter().zip(stable).map(|((at, &end), stable)| (at.clone(), stable..end));
        let (unread, now) = (unread.filter(|(_, range)| !range.is_empty()), Instant::now());
        Ok(Self { unread: unread.collect(), found: now, checked: now, is_confirmed: false })
    }

    pub fn contains(&self, partition: &Partition) -> bool {
        self.unread.contains_key(partition)
    }

    pub fn forget(&mut self, partition: &Partition) {
        self.unread.remove(partition);
    }

    /// Returns whether some partition can now be read to its end.
    pub fn check(&mut self, consumer: &Consumer<()>) -> bool {
        if self.unread.is_empty() || self.checked.elapsed() < CHECK_EVERY {
            return false;
        }
        let partitions: Vec<_> = self.unread.keys().cloned().collect();
        let stable = offsets::look_up(consumer, &partitions, Offset::End, offsets::WAIT);
        (self.checked, self.is_confirmed) = (Instant::now(), stable.is_ok());
        for (range, stable) in self.unread.values_mut().zip(stable.unwrap_or_default().values()) {
            range.start = *stable;
        }
        self.unread.retain(|_, range| !range.is_empty());
        if let Some((partition, range)) = self.unread.first_key_value()
            && self.is_confirmed
            && self.found.elapsed() > QUIET_WAIT
        {
            let address = consumer.context().link.address.of(&partition.topic);
            let (offset, partition) = (range.start, partition.number);
            warn_once!(
                "{address}: waiting for the open transaction at offset {offset} of partition \
                 {partition} to end"
            );
        }
        self.unread.len() < partitions.len()
    }

    /// What is still held back, unless it is the broker that has stopped answering.
    pub fn give_up(&mut self) -> Vec<(Partition, Gap)> {
        let unread =
            if self.is_confirmed { std::mem::take(&mut self.unread) } else { Ranges::new() };
        let gap = |partition: i32, offsets| Gap::OpenTransaction { partition, offsets };
        unread.into_iter().map(|(at, offsets)| (at.clone(), gap(at.number, offsets))).collect()
    }
}
