//! Where a copy stands: its checkpoints, held against what both sides have.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::checkpoint::{Checkpoint, Checkpoints, Mark};
use super::compare::{Pairing, compare};
use super::error::{CopyError, Result};
use super::job::CopyJob;
use super::obstacle::Obstacle;
use super::side::{Item, Pace, Side, fingerprint};
use crate::records::{Cause, Offsets, Partition, Ranges, Reach};
use crate::rewrite::framer::Draft;
use crate::system::diagnostics::warn_once;

pub struct Standing {
    /// One for each partition that was asked about, with all its marks.
    pub checkpoints: Checkpoints,
    /// The first record behind a checkpoint that is from elsewhere.
    pub foreign: Offsets,
    pub source_held: Ranges,
    pub target_held: Ranges,
}

impl Standing {
    /// Records behind a checkpoint that are the source's next ones count as copied. So a copy
    /// resumes where there are no transactions, and after its progress has expired.
    pub fn find(job: &CopyJob, slots: &[Partition], stored: &Checkpoints) -> Result<Self> {
        let mut standing = Self::as_stored(job, slots, stored)?;
        standing.foreign = first_records(&job.target, standing.tails(|_| true))?;
        standing.recognise(job)?;
        for slot in standing.foreign.keys() {
            let Some(checkpoint) = standing.checkpoints.get_mut(slot) else { continue };
            checkpoint.shared = true;
            if checkpoint.written.is_empty() {
                checkpoint.written = standing.target_held[slot].end..standing.target_held[slot].end;
            }
        }
        Ok(standing)
    }

    /// Without a look at any record.
    pub fn as_stored(job: &CopyJob, slots: &[Partition], stored: &Checkpoints) -> Result<Self> {
        let sources: Vec<_> = slots.iter().flat_map(|it| job.route_to(it).sources_of(it)).collect();
        // The target first, so that all it has from the source is within the source's ends.
        let (target_held, source_held) = (job.target.held(slots)?, job.source_held(&sources)?);
        let checkpoint = |slot: &Partition| {
            let route = job.route_to(slot);
            let new = || Checkpoint::new(job, route, target_held[slot].start);
            let mut checkpoint = stored.get(slot).cloned().unwrap_or_else(new);
            for source in route.sources_of(slot) {
                let first = source_held[&source].start;
                checkpoint.marks.entry(source.number).or_insert(Mark::new(first, first, None));
            }
            (slot.clone(), checkpoint)
        };
        let checkpoints = slots.iter().map(checkpoint).collect();
        Ok(Self { checkpoints, foreign: Offsets::new(), source_held, target_held })
    }

    /// What is left to copy of each partition of the source.
    pub fn left(&self, job: &CopyJob) -> Ranges {
        let left = |(at, mark): (Partition, Mark)| {
            let end = self.source_held[&at].end;
            (at, mark.next..end)
        };
        self.marks(job).map(left).collect()
    }

    pub fn marks(&self, job: &CopyJob) -> impl Iterator<Item = (Partition, Mark)> {
        self.checkpoints.iter().flat_map(|(slot, checkpoint)| {
            let sources = job.route_to(slot).sources_of(slot);
            sources.filter_map(|at| checkpoint.marks.get(&at.number).map(|&mark| (at, mark)))
        })
    }

    /// Why this run would not be a continuation of the earlier ones.
    pub fn break_with_the_past(&self, job: &CopyJob) -> Result<Option<Obstacle>> {
        if let Some((at, _)) = self.marks(job).find(|(at, it)| it.next > self.source_held[at].end) {
            return Ok(Some(Obstacle::ReplacedSource(at)));
        }
        let samples = self.marks(job).filter_map(|(at, mark)| Some((at, mark.sample?)));
        let (samples, deleted): (BTreeMap<_, _>, BTreeMap<_, _>) =
            samples.partition(|(at, it)| self.source_held[at].contains(&it.offset));
        let ranges = samples.iter().map(|(at, it)| (at.clone(), it.offset..it.offset + 1));
        let (mut obstacle, mut draft) = (None, Draft::default());
        // Only compaction takes a record from amid its partition.
        let keeps_all = |at: &&Partition| {
            job.route(at).source_config.is_some() && !job.route(at).source_compacts()
        };
        let mut unseen: BTreeSet<_> = samples.keys().collect();
        job.source.read(ranges.collect(), Reach::Stable)?.drain(|item: Item<'_>| {
            let Ok((at, _, record)) = item else {
                unseen.clear();
                return Ok(());
            };
            unseen.remove(at);
            job.editor.edit(record, &mut draft)?;
            if samples[at].source.is_some_and(|it| it != fingerprint(record)) {
                obstacle = Some(Obstacle::ReplacedSource(at.clone()));
            } else if samples[at].copy != fingerprint(&draft.over(record)) {
                obstacle.get_or_insert_with(|| Obstacle::OtherEdits(record.place.to_string()));
            }
            Ok(())
        })?;
        let replaced = unseen.iter().copied().find(keeps_all);
        let obstacle = replaced.map(|at| Obstacle::ReplacedSource(at.clone())).or(obstacle);
        if let (None, Some(at)) = (&obstacle, unseen.into_iter().chain(deleted.keys()).next()) {
            warn_once!(
                "the source's {at} no longer has the last record that was copied, so this run \
                 cannot tell whether the topic was recreated; if it may have been, run --verify"
            );
        }
        Ok(obstacle)
    }

    /// What lies behind the checkpoints of some partitions.
    fn tails(&self, is_wanted: impl Fn(&Partition) -> bool) -> Ranges {
        let tail = |(slot, held): (&Partition, &Range<i64>)| {
            (slot.clone(), self.checkpoints[slot].written.end.max(held.start)..held.end)
        };
        self.target_held.iter().filter(|(slot, _)| is_wanted(slot)).map(tail).collect()
    }

    fn recognise(&mut self, job: &CopyJob) -> Result<()> {
        let mut tails =
            self.tails(|it| self.foreign.contains_key(it) && !job.route_to(it).scatters);
        let mut left = self.left(job);
        left.retain(|at, _| tails.contains_key(&job.route(at).slot(at.number)));
        left.iter_mut().for_each(|(at, it)| it.start = it.start.max(self.source_held[at].start));
        tails.retain(|slot, _| job.route_to(slot).sources_of(slot).any(|at| !left[&at].is_empty()));
        let feeds = [job.source.read(left, Reach::Stable)?, job.target.read(tails, Reach::Stable)?];
        let lanes = match compare(job, feeds, Pairing::WhileTheyAgree, |_, _| Ok(())) {
            Err(error) if is_forbidden(&error) => return Ok(()),
            lanes => lanes?,
        };
        for (slot, lane) in lanes {
            let Some(((ours, theirs), checkpoint)) = lane.last.zip(self.checkpoints.get_mut(&slot))
            else {
                continue;
            };
            checkpoint.written.end = theirs + 1;
            checkpoint.marks.entry(slot.number).and_modify(|mark| mark.next = ours + 1);
            match lane.target.front() {
                Some(stranger) => self.foreign.insert(slot, stranger.offset),
                None => self.foreign.remove(&slot),
            };
        }
        Ok(())
    }
}

/// Offsets may hold only markers and aborted records. To a user who may not read, all are records.
pub fn first_records(side: &Side, mut ranges: Ranges) -> Result<Offsets> {
    ranges.retain(|_, range| !range.is_empty());
    let (mut feed, mut firsts) = (side.read(ranges.clone(), Reach::Stable)?, Offsets::new());
    loop {
        let pace = feed.poll(|item| {
            let (at, offset, _) = item?;
            firsts.entry(at.clone()).or_insert(offset);
            Ok(())
        });
        match pace {
            Ok(Pace::Ended) => return Ok(firsts),
            Ok(Pace::Flowing | Pace::Idle) => firsts.keys().for_each(|at| feed.close(at)),
            Err(error) if is_forbidden(&error) => {
                return Ok(ranges.into_iter().map(|(at, range)| (at, range.start)).collect());
            }
            Err(error) => return Err(error),
        }
    }
}

fn is_forbidden(error: &CopyError) -> bool {
    matches!(error, CopyError::Kafka(it) if matches!(it.cause(), Some(Cause::Forbidden { .. })))
}
