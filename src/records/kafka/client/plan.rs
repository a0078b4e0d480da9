//! Making the reading consumer, and settling which offsets it is to read.

use std::ops::Range;

use super::ask::OFFSETS;
use super::group::{self, Member, Rebalances};
use super::link::Link;
use super::offsets::{Offsets, Ranges};
use super::topic::Topic;
use crate::records::kafka::error::{Cause, Holding, KafkaError};
use crate::records::kafka::selection::Selection;
use crate::system::diagnostics;

const DEFAULTS: [(&str, &str); 6] = [
    ("check.crcs", "true"),
    ("queued.max.messages.kbytes", "8192"),
    ("queued.min.messages", "20000"),
    ("fetch.queue.backoff.ms", "5"),
    ("fetch.wait.max.ms", "100"),
    // How long a killed copier keeps its partitions.
    ("session.timeout.ms", "10000"),
];

pub fn consumer(link: &Link, selection: &Selection) -> Result<Member, KafkaError> {
    if !selection.uncommitted && link.differs("isolation.level", &["read_committed"]) {
        diagnostics::warning(
            "isolation.level is ignored; only --uncommitted reads aborted and open transactions",
        );
    }
    let level = if selection.uncommitted { "read_uncommitted" } else { "read_committed" };
    let mut link = link.clone().with("isolation.level", level);
    if let Some(group) = &selection.group {
        link = link.with("group.id", group);
    }
    let link = DEFAULTS.iter().fold(link, |link, &(key, value)| link.with_default(key, value));
    link.create(Rebalances::default())
}

pub struct Plan {
    /// The offsets to read, of the partitions that have any.
    pub ranges: Ranges,
    /// What each partition held at the start.
    pub held: Ranges,
}

impl Plan {
    pub fn new(
        topic: &Topic,
        consumer: &Member,
        selection: &Selection,
    ) -> Result<Self, KafkaError> {
        let refuse = |cause| topic.address.error(cause);
        let partitions = partitions(topic, selection).map_err(refuse)?;
        // Before the ends are, so that another copier cannot have passed them.
        let committed = match selection.group {
            Some(_) => {
                OFFSETS.ask(consumer, |wait| group::committed(consumer, &partitions, wait))?
            }
            None => Offsets::new(),
        };
        let held = topic.held(&partitions)?;
        check_not_truncated(&committed, &held).map_err(refuse)?;
        check_offset(selection, &held).map_err(refuse)?;
        let by_time =
            selection.since.map(|time| topic.first_since(&partitions, time)).transpose()?;
        let range = |(&partition, held): (&i32, &Range<i64>)| {
            let since =
                by_time.as_ref().map(|found| found.get(&partition).copied().unwrap_or(held.end));
            (partition, selection.within(held, since.or(committed.get(&partition).copied())))
        };
        let ranges = held.iter().map(range).filter(|(_, range)| !range.is_empty()).collect();
        Ok(Self { ranges, held })
    }

    /// Where each partition's wanted offsets end, as far as they are written yet.
    pub fn written_ends(&self) -> Offsets {
        self.ranges.iter().map(|(&at, range)| (at, range.end.min(self.held[&at].end))).collect()
    }
}

fn partitions(topic: &Topic, selection: &Selection) -> Result<Vec<i32>, Cause> {
    let (has, chosen) = (topic.partitions, &selection.partitions);
    if let Some(&missing) = chosen.iter().find(|partition| !(0..has).contains(partition)) {
        return Err(Cause::NoPartition { missing, has });
    }
    Ok((0..has).filter(|partition| chosen.is_empty() || chosen.contains(partition)).collect())
}

pub fn check_not_truncated(next: &Offsets, held: &Ranges) -> Result<(), Cause> {
    for (&partition, offsets) in held {
        if let Some(&next) = next.get(&partition).filter(|&&next| next > offsets.end) {
            let holding = Holding { partition, offsets: offsets.clone() };
            return Err(Cause::Truncated { next, holding });
        }
    }
    Ok(())
}

/// An offset that was asked for by number and is not there should not look like an empty topic.
fn check_offset(selection: &Selection, held: &Ranges) -> Result<(), Cause> {
    let Some(offset) = selection.from_offset else { return Ok(()) };
    let has_any = |held: &Range<i64>| {
        let wanted = selection.within(held, None);
        offset <= held.end && wanted.start.max(held.start) < wanted.end
    };
    let is_caught_up = |held: &Range<i64>| selection.to_offset.is_none() && held.end == offset;
    if held.values().any(|held| has_any(held) || is_caught_up(held)) {
        return Ok(());
    }
    let holding = |(partition, offsets)| Holding { partition, offsets };
    Err(Cause::NoOffset { offset, holdings: held.clone().into_iter().map(holding).collect() })
}
