//! Where a read stands in each partition, and which messages it wants. Nothing here asks a broker.

use std::collections::BTreeSet;

use rdkafka::message::Timestamp;

use super::offsets::{Offsets, Partition, Ranges};
use crate::records::kafka::error::Gap;
use crate::records::kafka::selection::Selection;
use crate::system::diagnostics;

/// After this many records behind `--until`, the user may wonder why the read goes on.
const MANY_LATE: u64 = 500_000;

/// librdkafka looks at each assigned partition whenever it wakes, and wakes for each.
const PARTITIONS_AT_ONCE: usize = 200;

pub struct Cursors {
    pub selection: Selection,
    /// What is left to read of each partition.
    pub ranges: Ranges,
    pub unfinished: BTreeSet<Partition>,
    /// How many were wanted.
    pub records: u64,
    pub held_at_start: Ranges,
    late_records: u64,
}

/// What becomes of a message.
pub struct Step {
    pub is_wanted: bool,
    pub ends_partition: bool,
}

impl Cursors {
    pub fn new(selection: Selection, mut ranges: Ranges, held_at_start: Ranges) -> Self {
        ranges.retain(|_, range| !range.is_empty());
        let unfinished = ranges.keys().cloned().collect();
        Self { selection, ranges, unfinished, records: 0, held_at_start, late_records: 0 }
    }

    /// Moves past a message.
    pub fn step(&mut self, partition: &Partition, offset: i64, timestamp: Timestamp) -> Step {
        let Some(range) = self.ranges.get_mut(partition).filter(|range| range.contains(&offset))
        else {
            return Step { is_wanted: false, ends_partition: self.is_behind(partition, offset) };
        };
        range.start = offset + 1;
        let is_wanted = self.selection.wants(offset, timestamp.to_millis());
        let is_last =
            range.is_empty() || self.selection.group.as_ref().is_some_and(|it| it.takes_one);
        self.records += u64::from(is_wanted);
        Step { is_wanted, ends_partition: is_last || self.is_time_up(partition, offset, timestamp) }
    }

    fn is_behind(&self, partition: &Partition, offset: i64) -> bool {
        self.ranges.get(partition).is_none_or(|range| range.is_empty() || offset >= range.end)
    }

    /// Whether this record is from after `--until`, and none from before can follow. A broker's
    /// timestamps rise. A producer's need not, so all that was there at the start is looked at.
    fn is_time_up(&mut self, partition: &Partition, offset: i64, timestamp: Timestamp) -> bool {
        if !self.selection.is_late(timestamp.to_millis()) {
            return false;
        }
        self.late_records += 1;
        if self.late_records == MANY_LATE {
            diagnostics::note(
                "reading on to the end, since timestamps may be out of order; pass --to-offset to \
                 stop sooner",
            );
        }
        let has_seen_all =
            self.held_at_start.get(partition).is_none_or(|held| offset + 1 >= held.end);
        matches!(timestamp, Timestamp::LogAppendTime(_))
            || has_seen_all && self.selection.is_late(Timestamp::now().to_millis())
    }

    /// Returns whether the partition was not finished before.
    pub fn finish(&mut self, partition: &Partition) -> bool {
        self.ranges.get_mut(partition).into_iter().for_each(|range| range.start = range.end);
        self.unfinished.remove(partition)
    }

    /// The partitions to fetch now. librdkafka's end of a partition names no topic, so a read
    /// that has an end takes those of one topic at a time.
    pub fn due(&self) -> Vec<Partition> {
        let (all, topic) = (self.unfinished.iter(), self.unfinished.first().map(|it| &it.topic));
        if self.selection.follow {
            return all.cloned().collect();
        }
        all.take_while(|it| Some(&it.topic) == topic).take(PARTITIONS_AT_ONCE).cloned().collect()
    }

    /// Moves the partitions of `held` past what they no longer hold, which is added to `gaps`.
    /// Returns where those go on that have anything left.
    pub fn skip_deleted(&mut self, held: &Ranges, gaps: &mut Vec<(Partition, Gap)>) -> Offsets {
        let mut starts = Offsets::new();
        for (partition, held) in held {
            let Some(range) = self.ranges.get_mut(partition) else { continue };
            let offsets = range.start..held.start.min(range.end);
            if !offsets.is_empty() {
                range.start = offsets.end;
                gaps.push((
                    partition.clone(),
                    Gap::Deleted { partition: partition.number, offsets },
                ));
            }
            if range.is_empty() {
                self.finish(partition);
            } else {
                starts.insert(partition.clone(), range.start);
            }
        }
        starts
    }

    /// Where each partition's wanted offsets end, as far as they were written at the start.
    pub fn written_ends(&self) -> Offsets {
        let end = |at: &Partition| self.held_at_start.get(at).map_or(0, |held| held.end);
        self.ranges.iter().map(|(at, range)| (at.clone(), range.end.min(end(at)))).collect()
    }

    pub fn has_read_all(&self) -> bool {
        self.unfinished.is_empty() || Some(self.records) == self.selection.count
    }

    /// About how many records there will be.
    pub fn total(&self) -> Option<u64> {
        let left = self.ranges.values().map(|range| (range.end - range.start).max(0) as u64);
        let total = (!self.selection.follow).then(|| left.fold(self.records, u64::saturating_add));
        total.into_iter().chain(self.selection.count).min()
    }
}
