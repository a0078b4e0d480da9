//! Where a copy stands: its checkpoints, held against what both sides have.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use super::checkpoint::{self, Checkpoint, Checkpoints, Mark};
use super::compare::{Pairing, Sight, compare};
use super::error::{CopyError, Result};
use super::job::CopyJob;
use super::obstacle::Obstacle;
use super::side::{Item, Pace, Side, fingerprint};
use crate::records::{Cause, Offsets, Partition, Ranges, Reach};
use crate::rewrite::framer::Draft;
use crate::rewrite::loss::Loss;

pub struct Standing {
    /// One for each partition that was asked about, with all its marks.
    pub checkpoints: Checkpoints,
    /// The first record behind a checkpoint that is from elsewhere.
    pub foreign: Offsets,
    pub source_held: Ranges,
    pub target_held: Ranges,
    /// The target's partitions whose place in the source only their records' content tells.
    pub resumed_by_likeness: BTreeSet<Partition>,
    /// The source's topics whose next records were found on the target.
    recognised: BTreeSet<Arc<str>>,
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
        let (foreign, resumed_by_likeness, recognised) = Default::default();
        Ok(Self { checkpoints, foreign, source_held, target_held, resumed_by_likeness, recognised })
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
        let mut known = self.recognised.clone();
        let begun = || self.checkpoints.iter().filter(|(_, it)| it.has_progress());
        for (slot, checkpoint) in begun() {
            let route = job.route_to(slot);
            let topic = route.source.clone();
            match checkpoint.topic_id.clone().zip(route.source_id.clone()) {
                Some((was, is)) if was != is => {
                    return Ok(Some(Obstacle::RemadeSource { topic, was, is }));
                }
                Some(_) => drop(known.insert(topic)),
                None => {}
            }
        }
        if let Some((at, _)) = self.marks(job).find(|(at, it)| it.next > self.source_held[at].end) {
            return Ok(Some(Obstacle::ReplacedSource(at)));
        }
        if let Some(obstacle) = self.check_samples(job, &mut known)? {
            return Ok(Some(obstacle));
        }
        let (flags, mappings) = (job.editor.flags(), job.editor.mappings().into_values().collect());
        for (slot, checkpoint) in begun() {
            let topic = job.route_to(slot).source.clone();
            let has_other_flags = checkpoint.flags.is_some_and(|it| it != flags);
            if has_other_flags && !job.allows(Loss::Continuity) {
                return Ok(Some(Obstacle::OtherFlags(topic)));
            }
            if !checkpoint.mappings.is_subset(&mappings) {
                return Ok(Some(Obstacle::OtherIds(topic)));
            }
        }
        if job.source.as_cluster().is_none() || job.allows(Loss::Continuity) {
            return Ok(None);
        }
        // One that is empty, and ends where the copy does, has nothing that could be missed.
        let has_more = |(at, mark): &(Partition, Mark)| {
            self.source_held[at] != (mark.next..mark.next) && !known.contains(&at.topic)
        };
        let begun: BTreeSet<_> = begun().map(|(slot, _)| &job.route_to(slot).source).collect();
        let mut unknown = self.marks(job).filter(has_more).map(|(at, _)| at.topic);
        Ok(unknown.find(|topic| begun.contains(topic)).map(Obstacle::UnknownSource))
    }

    /// Adds to `known` the topics that still have one of the last records that were copied.
    fn check_samples(
        &self,
        job: &CopyJob,
        known: &mut BTreeSet<Arc<str>>,
    ) -> Result<Option<Obstacle>> {
        let samples = self.marks(job).filter_map(|(at, mark)| Some((at, mark.sample?)));
        let mut samples: BTreeMap<_, _> = samples.collect();
        // Also what has since fallen out of the scope.
        let held = job.source.held(&samples.keys().cloned().collect::<Vec<_>>())?;
        samples.retain(|at, it| held[at].contains(&it.offset));
        let ranges = samples.iter().map(|(at, it)| (at.clone(), it.offset..it.offset + 1));
        let (mut obstacle, mut draft) = (None, Draft::default());
        let mut unseen: BTreeSet<_> = samples.keys().collect();
        job.source.read(ranges.collect(), Reach::Stable)?.drain(|item: Item<'_>| {
            let Ok((at, offset, record)) = item else {
                unseen.clear();
                return Ok(());
            };
            unseen.remove(at);
            job.editor.edit(record, &mut draft)?;
            let is_same = samples[at].source.map(|it| it == fingerprint(record));
            let is_copied_so = samples[at].copy == fingerprint(&draft.over(record));
            if is_same.unwrap_or(is_copied_so) {
                known.insert(at.topic.clone());
            }
            if is_same == Some(false) {
                obstacle = Some(Obstacle::ReplacedSource(at.clone()));
            } else if !is_copied_so && self.source_held[at].contains(&offset) {
                obstacle.get_or_insert_with(|| Obstacle::OtherEdits(record.place.to_string()));
            }
            Ok(())
        })?;
        // Only compaction takes a record from amid its partition.
        let keeps_all = |at: &&Partition| {
            job.route(at).source_config.is_some() && !job.route(at).source_compacts()
        };
        let replaced = unseen.into_iter().find(keeps_all);
        Ok(replaced.map(|at| Obstacle::ReplacedSource(at.clone())).or(obstacle))
    }

    /// What lies behind the checkpoints of some partitions.
    fn tails(&self, is_wanted: impl Fn(&Partition) -> bool) -> Ranges {
        let tail = |(slot, held): (&Partition, &Range<i64>)| {
            (slot.clone(), self.checkpoints[slot].written.end.max(held.start)..held.end)
        };
        self.target_held.iter().filter(|(slot, _)| is_wanted(slot)).map(tail).collect()
    }

    /// Whether neither progress nor the source's first record shows where the target's began.
    fn is_unanchored(&self, job: &CopyJob, slot: &Partition) -> bool {
        let mut sources = job.route_to(slot).sources_of(slot);
        sources.any(|at| self.source_held[&at].start > 0)
            && self.checkpoints.get(slot).is_some_and(|it| !it.has_progress())
    }

    fn recognise(&mut self, job: &CopyJob) -> Result<()> {
        // Without timestamps, a later record of the source may be the same as a deleted one.
        let may_mistake = |slot: &Partition| {
            let route = job.route_to(slot);
            route.scatters || route.target_stamps && self.is_unanchored(job, slot)
        };
        let mut tails = self.tails(|it| self.foreign.contains_key(it) && !may_mistake(it));
        let mut left = self.left(job);
        left.retain(|at, _| tails.contains_key(&job.route(at).slot(at.number)));
        left.iter_mut().for_each(|(at, it)| it.start = it.start.max(self.source_held[at].start));
        tails.retain(|slot, _| job.route_to(slot).sources_of(slot).any(|at| !left[&at].is_empty()));
        let feeds = [job.source.read(left, Reach::Stable)?, job.target.read(tails, Reach::Stable)?];
        let pairing =
            if job.terms.appends { Pairing::AmongOthers } else { Pairing::WhileTheyAgree };
        let mut failures = Vec::new();
        let note = |sight: Sight<'_>| {
            if let Sight::Failed { at, offset, is_kept } = sight {
                failures.push((at.clone(), offset, is_kept));
            }
            Ok(())
        };
        let lanes = match compare(job, feeds, pairing, note) {
            Err(error) if is_forbidden(&error) => return Ok(()),
            lanes => lanes?,
        };
        for (slot, lane) in lanes {
            if lane.last.is_some() && self.is_unanchored(job, &slot) {
                self.resumed_by_likeness.insert(slot.clone());
            }
            let Some(((ours, theirs), checkpoint)) = lane.last.zip(self.checkpoints.get_mut(&slot))
            else {
                continue;
            };
            self.recognised.insert(job.route_to(&slot).source.clone());
            checkpoint.written.end = theirs + 1;
            checkpoint.marks.entry(slot.number).and_modify(|mark| mark.next = ours + 1);
            match lane.passed_over.or(lane.target.front().map(|it| it.offset)) {
                Some(stranger) => self.foreign.insert(slot, stranger),
                None => self.foreign.remove(&slot),
            };
        }
        for (at, offset, is_kept) in failures {
            let mark = checkpoint::mark_mut(job, &mut self.checkpoints, &at);
            mark.filter(|it| offset < it.next).into_iter().for_each(|it| it.note_failure(is_kept));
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

pub fn is_forbidden(error: &CopyError) -> bool {
    matches!(error, CopyError::Kafka(it) if matches!(it.cause(), Some(Cause::Forbidden { .. })))
}
