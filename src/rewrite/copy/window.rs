//! The offsets of the source that a copy with `--from-group`, `--at-group` or `--max` is of.

use std::ops::Range;

use super::checkpoint::{self, Mark};
use super::error::Result;
use super::job::CopyJob;
use super::plan::Plan;
use super::side::Pace;
use super::standing::first_records;
use crate::records::{GroupStart, Offsets, Partition, Reach, Record};
use crate::rewrite::framer::Draft;

impl CopyJob {
    /// Settles which offsets of the source are in its scope.
    pub fn narrow(&mut self) -> Result<()> {
        if let Some(start) = self.editor.scope.start.clone() {
            self.start_at(&start)?;
        }
        let max = self.editor.scope.selector.as_ref().and_then(|it| it.max);
        max.map_or(Ok(()), |max| self.end_after(max))
    }

    fn start_at(&mut self, group: &GroupStart) -> Result<()> {
        let Some(cluster) = self.source.as_cluster() else { return Ok(()) };
        let mut read = self.sources();
        let commits = cluster.starts_of(&group.name, &mut read)?;
        let start = |at: &Partition| match commits.get(at) {
            Some(&offset) => offset,
            None if read.contains(at) => 0,
            None => i64::MAX,
        };
        self.window =
            self.sources().into_iter().map(|at| (at.clone(), start(&at)..i64::MAX)).collect();
        if group.takes_one {
            let held = self.source_held(&self.sources())?;
            let only = first_records(&self.source, held.clone())?;
            let there = |(at, held): (Partition, Range<i64>)| {
                let offsets = only.get(&at).map_or(held.start..held.start, |&it| it..it + 1);
                (at, offsets)
            };
            self.window = held.into_iter().map(there).collect();
            self.editor.scope.only = Some(only);
        }
        Ok(())
    }

    /// Those that are copied already count. The others are taken partition by partition, so that
    /// every run finds the same.
    fn end_after(&mut self, max: u64) -> Result<()> {
        let plan = Plan::survey(self)?;
        let (whole, mut draft) = (self.source.held(&self.sources())?, Draft::default());
        let copied = plan.left.keys().filter_map(|at| {
            let Mark { first, next, .. } = checkpoint::mark(self, &plan.checkpoints, at)?;
            Some((at.clone(), first.max(whole[at].start)..next.min(whole[at].end)))
        });
        let mut room = max;
        let mut take = |record: &Record<'_>, room: &mut u64| -> Result<()> {
            *room = room.saturating_sub(self.editor.edit(record, &mut draft)?.is_kept.into());
            Ok(())
        };
        // Damage is for the plan to report.
        let feed = self.source.read(copied.collect(), Reach::End)?;
        feed.drain(|item| item.map_or(Ok(()), |(_, _, record)| take(record, &mut room)))?;
        let mut ends = Offsets::new();
        for (at, left) in &plan.left {
            let mut end = if room == 0 { left.start } else { left.end };
            let mut feed = self.source.read([(at.clone(), left.start..end)].into(), Reach::End)?;
            let mut pace = Pace::Flowing;
            while room > 0 && pace != Pace::Ended {
                pace = feed.poll(|item| {
                    if let (Ok((_, offset, record)), 1..) = (item, room) {
                        take(record, &mut room)?;
                        end = if room == 0 { offset + 1 } else { end };
                    }
                    Ok(())
                })?;
            }
            ends.insert(at.clone(), end);
        }
        for (at, end) in ends {
            self.window.entry(at).or_insert(0..end).end = end;
        }
        Ok(())
    }
}
