//! Proving a copy: every record of the source against the target's.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;

use super::align::{Digest, Leeway, Link, Removal, align};
use super::checkpoint;
use super::compare::{Lane, Lanes, Pairing, Sight, compare, passes};
use super::error::Result;
use super::job::CopyJob;
use super::plan::Plan;
use super::route::Route;
use super::run::Applied;
use super::shortfall::Shortfall;
use super::side::offsets_in;
use crate::detect::{Choices, Detector};
use crate::prefix::Part;
use crate::records::{Partition, Reach, Record};
use crate::rewrite::loss::Loss;
use crate::rewrite::replay::{Replay, Replayed};
use crate::schemas::Catalog;

#[derive(Default, Serialize)]
pub struct Verification {
    /// Those that are the same on both sides.
    pub records: u64,
    /// Of them, those that had a prefix changed; and the keys and values of those that were
    /// decoded through both registries, or could not be through the source's.
    pub rewritten: u64,
    pub decoded: u64,
    pub undecodable: u64,
    /// Those that only one side has, through compaction, retention or `--append`.
    pub only_on_source: u64,
    pub only_on_target: u64,
    pub different: u64,
    /// The first of each partition.
    pub differences: Vec<Difference>,
    #[serde(skip)]
    shortfall: Shortfall,
}

#[derive(Serialize)]
pub struct Difference {
    pub source: Option<String>,
    pub target: Option<String>,
    pub message: String,
}

/// What one partition of the target came to.
#[derive(Default)]
struct Tally {
    same: u64,
    /// Those of them that were let go as they came.
    paired: u64,
    removed: u64,
    spare: u64,
    different: u64,
    first: Option<Link>,
    /// Only one side has a tombstone, which is sound only if the other lacks its key's values too.
    has_lone_tombstone: bool,
}

impl Verification {
    /// Of what `applied` has brought, or else of all. `registry` is the target's.
    pub fn of(
        job: &CopyJob,
        plan: &Plan,
        applied: Option<&Applied>,
        registry: Option<Arc<Catalog>>,
    ) -> Result<Self> {
        // A file does not say which of the source's records its earlier runs were to select.
        let applied = applied.filter(|_| job.target.as_cluster().is_some());
        let (source_held, target_held) =
            (job.source_held(&job.sources())?, job.target.held(&job.targets())?);
        let (mut ours, mut theirs) = (source_held.clone(), target_held.clone());
        let narrow =
            |range: &mut Range<i64>, to: Range<i64>| *range = to.start.max(range.start)..to.end;
        let is_whole = |route: &&Route| plan.may_miss_tombstones(route);
        let whole: BTreeSet<_> =
            job.routes.values().filter(is_whole).map(|it| &it.source).collect();
        for (at, range) in &mut ours {
            let mark = |checkpoints| checkpoint::mark(job, checkpoints, at);
            if let Some((from, to)) =
                applied.and_then(|it| mark(&it.from)).zip(mark(&plan.checkpoints))
            {
                narrow(
                    range,
                    if whole.contains(&at.topic) { to.first } else { from.next }..to.next,
                );
            }
        }
        for (slot, range) in &mut theirs {
            let Some(reached) = plan.checkpoints.get(slot) else { continue };
            match applied.and_then(|it| it.from.get(slot)) {
                Some(_) if whole.contains(&job.route_to(slot).source) => {
                    narrow(range, reached.written.clone())
                }
                Some(from) => narrow(range, from.written.end..reached.written.end),
                None if job.terms.appends && reached.has_progress() => {
                    narrow(range, reached.written.clone())
                }
                None => {}
            }
        }
        let leeway = |slot: &Partition| {
            let route = job.route_to(slot);
            let is_cut = |at: Partition| {
                checkpoint::mark(job, &plan.checkpoints, &at)
                    .is_some_and(|it| source_held[&at].start > it.first)
            };
            let has_lost_head = if route.scatters {
                route.sources().any(is_cut)
            } else {
                route.sources_of(slot).any(is_cut)
            };
            let has_expired = job.allows(Loss::Retention) && target_held[slot].start > 0;
            Leeway {
                source: Removal { compacts: route.source_compacts(), has_lost_head },
                target: Removal { compacts: route.target_compacts(), has_lost_head: has_expired },
                is_shared: job.terms.appends || plan.shared.contains(slot),
                is_unordered: route.scatters,
            }
        };
        let tallies = |lanes: Lanes| {
            lanes.into_iter().map(|(slot, lane)| {
                let is_uncopied = |it: &Digest| {
                    let at = Partition::new(&job.route_to(&slot).source, it.partition);
                    reached(job, plan, &at).is_some_and(|next| it.offset >= next)
                };
                (slot.clone(), Tally::of(lane, leeway(&slot), is_uncopied))
            })
        };
        let (mut verification, replays) = (Self::default(), replays(job, registry));
        let (watcher, total, mut done) = ((job.watch)("verifying"), offsets_in(&ours), 0);
        for [mut ours, mut theirs] in passes(job, ours, theirs) {
            let source = job.source.read(ours.clone(), Reach::End)?;
            let source = source.watched_by(watcher.clone()).within(done, total);
            done += offsets_in(&ours);
            let look = |sight: Sight<'_>| verification.look(&replays, sight);
            let feeds = [source, job.read_target(theirs.clone())?];
            let mut found: BTreeMap<_, _> =
                tallies(compare(job, feeds, Pairing::AsTheyCome, look)?).collect();
            // Among records that are alike, an early pair may have been a wrong one. And it may
            // have been the value of a tombstone.
            let is_in_doubt = |slot: &Partition| {
                let leeway = leeway(slot);
                let may_be_mispaired = leeway != Leeway::default() && !leeway.is_unordered;
                found.get(slot).is_some_and(|it| {
                    it.different > 0 && may_be_mispaired || it.has_lone_tombstone && it.paired > 0
                })
            };
            // Any partition of the source feeds one whose records are spread.
            let spread: BTreeSet<_> = (theirs.keys())
                .filter(|slot| job.route_to(slot).scatters && is_in_doubt(slot))
                .map(|slot| slot.topic.clone())
                .collect();
            let is_in_doubt = |slot: &Partition| spread.contains(&slot.topic) || is_in_doubt(slot);
            ours.retain(|at, _| is_in_doubt(&job.route(at).slot(at.number)));
            theirs.retain(|slot, _| is_in_doubt(slot));
            let feeds = [job.source.read(ours, Reach::End)?, job.read_target(theirs)?];
            found.extend(tallies(compare(job, feeds, Pairing::Later, |_| Ok(()))?));
            found.into_iter().for_each(|(slot, tally)| verification.add(job, &slot, &tally));
        }
        if applied.is_none() && job.target.as_cluster().is_some() {
            verification.add_overtaken(job, plan)?;
        }
        Ok(verification)
    }

    /// What the source has deleted before it was copied is on neither side.
    fn add_overtaken(&mut self, job: &CopyJob, plan: &Plan) -> Result<()> {
        for (at, held) in job.source.held(&job.sources())? {
            let Some(next) = reached(job, plan, &at).filter(|&next| next < held.start) else {
                continue;
            };
            let (place, last) = (job.source.place(&at, next), held.start - 1);
            let message = format!("{place} to offset {last} were deleted before they were copied");
            self.different += 1;
            self.differences.push(Difference { source: Some(place), target: None, message });
        }
        Ok(())
    }

    /// Says what agrees only because `--on-error` passes it, unless the user has accepted that.
    pub fn shortfall(&self, job: &CopyJob) -> Option<String> {
        self.shortfall.unaccepted(job)
    }

    pub const fn is_sound(&self) -> bool {
        self.different == 0
    }

    #[inline]
    fn look(&mut self, replays: &[Replay<'_>], sight: Sight<'_>) -> Result<()> {
        match sight {
            Sight::Edited(old, new) => return self.decode(replays, old, new),
            Sight::Failed { is_kept: true, .. } => self.shortfall.unconverted += 1,
            Sight::Failed { is_kept: false, .. } | Sight::Damaged => self.shortfall.dropped += 1,
        }
        Ok(())
    }

    /// The target's bytes are compared with `new`, so to decode that is to decode them.
    #[inline]
    fn decode(&mut self, replays: &[Replay<'_>], old: &Record<'_>, new: &Record<'_>) -> Result<()> {
        if (old.key, old.value, &old.meta.headers) == (new.key, new.value, &new.meta.headers) {
            return Ok(());
        }
        self.rewritten += 1;
        for replay in replays {
            match replay.record(old)? {
                Replayed::Foreign => {}
                Replayed::Undecodable(_) => self.undecodable += 1,
                Replayed::Same => self.decoded += 1,
                Replayed::Different(why) => {
                    self.different += 1;
                    if self.differences.is_empty() {
                        let (place, part) = (old.place.to_string(), replay.old.choices.part.name());
                        let message = format!("the {part} of {place} differs: {why}");
                        self.differences.push(Difference {
                            source: Some(place),
                            target: None,
                            message,
                        });
                    }
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, job: &CopyJob, slot: &Partition, tally: &Tally) {
        self.records += tally.same;
        self.only_on_source += tally.removed;
        self.only_on_target += tally.spare;
        self.different += tally.different;
        let topic = &job.route_to(slot).source;
        let ours = |it: Digest| job.source.place(&Partition::new(topic, it.partition), it.offset);
        let theirs = |it: Digest| job.target.place(slot, it.offset);
        let (source, target, message) = match tally.first {
            Some(Link::Changed(old, new)) => {
                let (part, old, new) =
                    (old.difference(&new).unwrap_or("order"), ours(old), theirs(new));
                let message = format!("{old} and the target's {new} differ in their {part}");
                (Some(old), Some(new), message)
            }
            Some(Link::Missing(old)) => {
                (Some(ours(old)), None, format!("{} is not on the target", ours(old)))
            }
            Some(Link::Extra(new)) => (
                None,
                Some(theirs(new)),
                format!("the target's {} is not on the source, or is a duplicate", theirs(new)),
            ),
            Some(Link::Same(..) | Link::Removed(_) | Link::Spare(_)) | None => return,
        };
        self.differences.push(Difference { source, target, message });
    }
}

impl Tally {
    fn of(lane: Lane, leeway: Leeway, is_uncopied: impl Fn(&Digest) -> bool) -> Self {
        let mut tally = Self { same: lane.paired, paired: lane.paired, ..Self::default() };
        align(lane.source.into(), lane.target.into(), leeway, |link| match link {
            Link::Same(..) => tally.same += 1,
            Link::Removed(ours) if is_uncopied(&ours) => {
                (tally.different, tally.first) = (tally.different + 1, Some(Link::Missing(ours)));
            }
            Link::Removed(ours) => {
                tally.removed += 1;
                tally.has_lone_tombstone |= ours.is_tombstone();
            }
            Link::Spare(theirs) => {
                tally.spare += 1;
                tally.has_lone_tombstone |= theirs.is_tombstone();
            }
            Link::Changed(..) | Link::Missing(_) | Link::Extra(_) => {
                (tally.different, tally.first) = (tally.different + 1, Some(link));
            }
        });
        tally
    }
}

/// The first offset of the source's partition that is not copied, if its copy has begun.
fn reached(job: &CopyJob, plan: &Plan, at: &Partition) -> Option<i64> {
    let checkpoint = plan.checkpoints.get(&job.route(at).slot(at.number))?;
    checkpoint.marks.get(&at.number).filter(|_| checkpoint.has_progress()).map(|mark| mark.next)
}

/// One for each side that is converted, if both registries are known.
fn replays(job: &CopyJob, target: Option<Arc<Catalog>>) -> Vec<Replay<'_>> {
    let Some((rewrite, target)) = job.editor.conversion.as_ref().zip(target) else {
        return Vec::new();
    };
    let reader = |part: Part| Detector::new(Choices::new(part, target.clone()));
    let sources = job.editor.detectors.iter().filter(|it| !it.choices.catalog.is_empty());
    sources
        .map(|old| Replay {
            old: (**old).clone(),
            new: reader(old.choices.part),
            rewrite: Some(rewrite),
        })
        .collect()
}
