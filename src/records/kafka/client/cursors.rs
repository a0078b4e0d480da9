//! Where a read stands in each partition, and which messages it wants. Nothing here asks a broker.

use std::collections::BTreeSet;

use rdkafka::message::Timestamp;

use super::offsets::{Offsets, Ranges};
use crate::records::kafka::error::Gap;
use crate::records::kafka::selection::Selection;
use crate::system::diagnostics;

/// After this many records behind `--until`, the user may wonder why the read goes on.
const MANY_LATE: u64 = 500_000;

pub struct Cursors {
    pub selection: Selection,
    /// What is left to read of each partition.
    pub ranges: Ranges,
    /// The partitions that this consumer has read to their end, since the last rebalance.
    pub finished: BTreeSet<i32>,
    /// How many were wanted.
    pub records: u64,
    held_at_start: Ranges,
    late_records: u64,
}

/// What becomes of a message.
pub struct Step {
    pub is_wanted: bool,
    pub ends_partition: bool,
}

impl Cursors {
    pub const fn new(selection: Selection, ranges: Ranges, held_at_start: Ranges) -> Self {
        let finished = BTreeSet::new();
        Self { selection, ranges, finished, records: 0, held_at_start, late_records: 0 }
    }

    /// Moves past a message.
    pub fn step(&mut self, partition: i32, offset: i64, timestamp: Timestamp) -> Step {
        // A group may hand a follower a partition that was added since the start.
        if self.selection.follow && self.selection.group.is_some() {
            self.ranges.entry(partition).or_insert(0..i64::MAX);
        }
        let range = self.ranges.get_mut(&partition).filter(|range| offset < range.end);
        let Some(range) = range.filter(|_| !self.finished.contains(&partition)) else {
            return Step { is_wanted: false, ends_partition: true };
        };
        range.start = offset + 1;
        let is_last = range.is_empty();
        let is_wanted = self.selection.wants(offset, timestamp.to_millis());
        self.records += u64::from(is_wanted);
        Step { is_wanted, ends_partition: is_last || self.is_time_up(partition, offset, timestamp) }
    }

    /// Whether this record is from after `--until`, and none from before can follow. A broker's
    /// timestamps rise. A producer's need not, so all that was there at the start is looked at.
    fn is_time_up(&mut self, partition: i32, offset: i64, timestamp: Timestamp) -> bool {
        if !self.selection.is_late(timestamp.to_millis()) {
            return false;
        }
        self.late_records += 1;
        if self.late_records == MANY_LATE {
            diagnostics::note(
                "reading on to the end, since records from before --until may follow later ones; \
                 --to-offset ends sooner",
            );
        }
        let has_seen_all =
            self.held_at_start.get(&partition).is_none_or(|held| offset + 1 >= held.end);
        matches!(timestamp, Timestamp::LogAppendTime(_))
            || has_seen_all && self.selection.is_late(Timestamp::now().to_millis())
    }

    /// Returns whether the partition was not finished before.
    pub fn finish(&mut self, partition: i32) -> bool {
        self.ranges.entry(partition).and_modify(|range| range.start = range.end);
        self.finished.insert(partition)
    }

    /// Moves the partitions of `held` past what they no longer hold, which is added to `gaps`.
    /// Returns where those go on that have anything left.
    pub fn skip_deleted(&mut self, held: &Ranges, gaps: &mut Vec<Gap>) -> Offsets {
        let mut starts = Offsets::new();
        for (&partition, held) in held {
            let Some(range) = self.ranges.get_mut(&partition) else { continue };
            let deleted = range.start..held.start.min(range.end);
            if !deleted.is_empty() {
                range.start = deleted.end;
                gaps.push(Gap::Deleted { partition, offsets: deleted });
            }
            if range.is_empty() {
                self.finish(partition);
            } else {
                starts.insert(partition, range.start);
            }
        }
        starts
    }

    pub fn has_read_all(&self) -> bool {
        self.finished.len() >= self.ranges.len() || self.has_enough()
    }

    pub fn has_enough(&self) -> bool {
        Some(self.records) == self.selection.count
    }

    /// About how many records there will be.
    pub fn total(&self) -> Option<u64> {
        let left = self.ranges.values().map(|range| (range.end - range.start).max(0) as u64);
        let total = (!self.selection.follow).then(|| left.fold(self.records, u64::saturating_add));
        total.into_iter().chain(self.selection.count).min()
    }
}
