//! Moving applications' consumer groups to the very record at which they stand.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::Serialize;

use super::align::{Leeway, Link, Removal, align};
use super::checkpoint::{self, Checkpoints};
use super::compare::{Pairing, compare, passes};
use super::error::Result;
use super::job::{CopyJob, GROUP_PREFIX};
use super::obstacle::Obstacle;
use crate::records::{Commit, Commits, Group, Offsets, Partition, Ranges, Reach};
use crate::rewrite::loss::Loss;

const LACKING: &str = "the target lacks, so the group would skip it; to accept that, pass --on-error \
                       drop if it was dropped, or --allow-loss retention if the target has deleted it";
const NOT_COPIED: &str = "is before where this copy starts, so the group would skip records; leave \
                          it out of --groups, or copy from there";
const DELETED: &str = "the source has deleted, so its offset on the target is unknown; reset it on \
                       the source first";

/// A group as the source has it.
pub struct SourceGroup {
    pub name: String,
    pub is_active: bool,
    pub commits: Commits,
}

/// A group's place in one partition.
#[derive(Serialize)]
pub struct GroupMove {
    pub group: String,
    /// The target's.
    pub topic: String,
    pub partition: i32,
    /// `None` where records are spread, and no one offset of the source is this place.
    pub source_offset: Option<i64>,
    pub target_offset: i64,
    /// What the group had committed on the target. If that is further, it stays.
    pub before: Option<i64>,
    #[serde(skip)]
    metadata: String,
}

/// For each partition of the source, the offsets of records there and on the target, in order.
type Pairs = BTreeMap<Partition, Vec<(i64, Option<i64>)>>;

/// Only reads.
pub fn survey(job: &CopyJob, obstacles: &mut Vec<Obstacle>) -> Result<Vec<SourceGroup>> {
    let (chosen, clusters) =
        (&job.terms.groups, job.source.as_cluster().zip(job.target.as_cluster()));
    let Some((source, target)) = clusters.filter(|_| !chosen.is_empty()) else {
        return Ok(Vec::new());
    };
    // Without a list, the broker still refuses a commit for a group that has members.
    let stems = chosen.glob_stems();
    let mut listed = stems.is_empty().then(|| source.groups().ok()).flatten().unwrap_or_default();
    for stem in stems {
        listed.extend(source.every_group(stem)?);
    }
    let on_target = target.groups().unwrap_or_default();
    let matching =
        listed.keys().filter(|name| chosen.matches(name) && !name.starts_with(GROUP_PREFIX));
    let (partitions, mut groups) = (job.sources(), Vec::new());
    for name in matching.chain(chosen.plain()).collect::<BTreeSet<_>>() {
        let commits = Group::open(source, name)?.committed(&partitions)?;
        if commits.is_empty() {
            obstacles.extend(chosen.plain().find(|&it| it == name).cloned().map(Obstacle::NoGroup));
            continue;
        }
        if on_target.get(name) == Some(&true) {
            obstacles.push(Obstacle::ActiveGroup(name.clone()));
        }
        groups.push(SourceGroup {
            name: name.clone(),
            is_active: listed.get(name) == Some(&true),
            commits,
        });
    }
    Ok(groups)
}

/// What stands in the way of groups in topics whose records are spread. `held` is the source's.
pub fn scattered(job: &CopyJob, groups: &[SourceGroup], held: &Ranges) -> Result<Vec<Obstacle>> {
    let mut obstacles = Vec::new();
    for SourceGroup { name, commits, .. } in groups {
        let topics: BTreeSet<_> = commits.keys().map(|at| &at.topic).collect();
        let is_wanted = |at: &Partition| job.route(at).scatters && topics.contains(&at.topic);
        let unread = |(at, held): (&Partition, &Range<i64>)| {
            (
                at.clone(),
                commits.get(at).map_or(held.start, |it| it.offset.max(held.start))..held.end,
            )
        };
        let unread = held.iter().filter(|(at, _)| is_wanted(at)).map(unread).collect();
        let mut first = None;
        job.source.read(unread, Reach::End)?.drain(|item| {
            first.get_or_insert(item?.0.clone());
            Ok(())
        })?;
        obstacles.extend(
            first.map(|partition| Obstacle::ScatteredGroup { group: name.clone(), partition }),
        );
    }
    Ok(obstacles)
}

/// Where each group belongs on the target, of a copy that has come to `checkpoints`.
pub fn translate(
    job: &CopyJob,
    groups: &[SourceGroup],
    checkpoints: &Checkpoints,
    obstacles: &mut Vec<Obstacle>,
) -> Result<Vec<GroupMove>> {
    let Some(target) = job.target.as_cluster().filter(|_| !groups.is_empty()) else {
        return Ok(Vec::new());
    };
    let mut earliest = Offsets::new();
    for (at, commit) in
        groups.iter().flat_map(|it| &it.commits).filter(|it| !job.route(it.0).scatters)
    {
        let offset = earliest.entry(at.clone()).or_insert(commit.offset);
        *offset = commit.offset.min(*offset);
    }
    let held = job.source.held(&earliest.keys().cloned().collect::<Vec<_>>())?;
    earliest.iter_mut().for_each(|(at, offset)| *offset = held[at].start.max(*offset));
    let mut pairs = pair(job, &earliest, checkpoints, false)?;
    earliest.retain(|at, _| pairs.get(at).is_some_and(|it| it.iter().any(|pair| pair.1.is_none())));
    pairs.extend(pair(job, &earliest, checkpoints, true)?);

    let mut moves = Vec::new();
    for SourceGroup { name, commits, .. } in groups {
        let mut places = BTreeMap::new();
        for (at, commit) in commits {
            let (route, offset) = (job.route(at), commit.offset);
            let lost = |why| Obstacle::LostGroup {
                group: name.clone(),
                partition: at.clone(),
                offset,
                why,
            };
            if checkpoint::mark(job, checkpoints, at).is_some_and(|mark| offset > mark.next) {
                obstacles.push(lost("is not copied yet; run again to move it"));
                continue;
            }
            if route.scatters {
                let ends =
                    route.targets().filter_map(|it| Some((checkpoints.get(&it)?.written.end, it)));
                places.extend(ends.map(|(end, slot)| (slot, (None, end))));
                continue;
            }
            let slot = route.slot(at.number);
            let Some((mark, checkpoint)) =
                checkpoint::mark(job, checkpoints, at).zip(checkpoints.get(&slot))
            else {
                continue;
            };
            let unread = pairs.get(at).into_iter().flatten().filter(|pair| pair.0 >= offset);
            let place = match unread.map(|pair| pair.1).next() {
                Some(None) => Err(LACKING),
                _ if offset.max(held[at].start) < mark.first => Err(NOT_COPIED),
                _ if offset <= mark.first => Ok(checkpoint.written.start),
                _ if offset < held[at].start => Err(DELETED),
                Some(Some(place)) => Ok(place),
                None => Ok(checkpoint.written.end),
            };
            match place {
                Ok(place) => drop(places.insert(slot, (Some(commit), place))),
                Err(why) => obstacles.push(lost(why)),
            }
        }
        let slots: Vec<_> = places.keys().cloned().collect();
        let before = Group::open(target, name)?.committed(&slots)?;
        moves.extend(places.into_iter().map(|(slot, (commit, target_offset))| GroupMove {
            group: name.clone(),
            topic: slot.topic.to_string(),
            partition: slot.number,
            source_offset: commit.map(|it| it.offset),
            target_offset,
            before: before.get(&slot).map(|it| it.offset),
            metadata: commit.map(|it| it.metadata.clone()).unwrap_or_default(),
        }));
    }
    obstacles.extend(skips(job, &moves, checkpoints)?);
    Ok(moves)
}

/// The moves that would take a group past a record from elsewhere, which it has read on no side.
fn skips(job: &CopyJob, moves: &[GroupMove], checkpoints: &Checkpoints) -> Result<Vec<Obstacle>> {
    let is_shared = |slot: &Partition| checkpoints.get(slot).is_some_and(|it| it.shared);
    let due: Vec<_> = moves.iter().filter(|it| it.is_due() && is_shared(&it.slot())).collect();
    if due.is_empty() {
        return Ok(Vec::new());
    }
    let topics: BTreeSet<_> = due.iter().map(|it| it.slot().topic).collect();
    let slots: Vec<_> = job.targets().into_iter().filter(|it| topics.contains(&it.topic)).collect();
    let sources: Vec<_> = slots.iter().flat_map(|it| job.route_to(it).sources_of(it)).collect();
    let (mut ours, theirs) = (job.source.held(&sources)?, job.target.held(&slots)?);
    for (at, range) in &mut ours {
        let copied = checkpoint::mark(job, checkpoints, at).map_or(0..0, |it| it.first..it.next);
        *range = copied.start.max(range.start)..copied.end;
    }
    let mut strangers = BTreeMap::<_, BTreeSet<_>>::new();
    for [ours, theirs] in passes(job, ours, theirs) {
        let feeds = [job.source.read(ours, Reach::End)?, job.target.read(theirs, Reach::Stable)?];
        for (slot, lane) in compare(job, feeds, Pairing::AsTheyCome, |_| Ok(()))? {
            let is_unordered = job.route_to(&slot).scatters;
            let leeway = Leeway { is_shared: true, is_unordered, ..Leeway::default() };
            let found = strangers.entry(slot).or_default();
            align(lane.source.into(), lane.target.into(), leeway, |link| {
                if let Link::Spare(theirs) = link {
                    found.insert(theirs.offset);
                }
            });
        }
    }
    let skip = |it: &GroupMove| {
        let (partition, place) = (it.slot(), it.target_offset);
        let &offset = strangers.get(&partition)?.range(it.before.unwrap_or(0)..place).next()?;
        Some(Obstacle::SkippingGroup { group: it.group.clone(), partition, offset, place })
    };
    Ok(due.into_iter().filter_map(skip).collect())
}

/// Finds the copies of the source's records from `starts` on. The target's are looked for near
/// its end, or `anywhere`. One that compaction has taken there is left out.
fn pair(
    job: &CopyJob,
    starts: &Offsets,
    checkpoints: &Checkpoints,
    anywhere: bool,
) -> Result<Pairs> {
    let (mut ours, mut theirs) = (Ranges::new(), Ranges::new());
    let slots: Vec<_> = starts.keys().map(|at| job.route(at).slot(at.number)).collect();
    let held = job.target.held(&slots)?;
    for ((at, &start), slot) in starts.iter().zip(slots) {
        let Some(mark) = checkpoint::mark(job, checkpoints, at).filter(|it| start < it.next) else {
            continue;
        };
        let written = &checkpoints[&slot].written;
        // Room for a marker behind each record.
        let near = if anywhere { 0 } else { written.end - 2 * (mark.next - start) - 64 };
        ours.insert(at.clone(), start.max(mark.first)..mark.next);
        theirs.insert(slot.clone(), near.max(written.start).max(held[&slot].start)..written.end);
    }
    let mut pairs = Pairs::new();
    for [ours, theirs] in passes(job, ours, theirs) {
        let feeds = [job.source.read(ours, Reach::End)?, job.read_target(theirs)?];
        for (slot, lane) in compare(job, feeds, Pairing::Later, |_| Ok(()))? {
            let route = job.route_to(&slot);
            let has_lost_head = anywhere
                && job.allows(Loss::Retention)
                && held[&slot].start > checkpoints[&slot].written.start;
            let target = Removal { compacts: anywhere && route.target_compacts(), has_lost_head };
            let found = pairs.entry(Partition::new(&route.source, slot.number)).or_default();
            let leeway = Leeway { target, is_shared: true, ..Leeway::default() };
            align(lane.source.into(), lane.target.into(), leeway, |link| match link {
                Link::Same(ours, theirs) => found.push((ours.offset, Some(theirs.offset))),
                Link::Changed(ours, _) | Link::Missing(ours) => found.push((ours.offset, None)),
                Link::Removed(_) | Link::Spare(_) | Link::Extra(_) => {}
            });
            found.reverse();
        }
    }
    Ok(pairs)
}

impl GroupMove {
    fn slot(&self) -> Partition {
        Partition { topic: self.topic.as_str().into(), number: self.partition }
    }

    /// Whether the group has yet to come this far on the target.
    pub fn is_due(&self) -> bool {
        self.before.is_none_or(|before| before < self.target_offset)
    }
}

pub fn commit(job: &CopyJob, moves: &[GroupMove]) -> Result<()> {
    let Some(target) = job.target.as_cluster() else { return Ok(()) };
    for of_group in moves.chunk_by(|one, other| one.group == other.group) {
        let commit = |it: &GroupMove| {
            let commit = Commit { offset: it.target_offset, metadata: it.metadata.clone() };
            (it.slot(), commit)
        };
        let commits: Commits = of_group.iter().filter(|it| it.is_due()).map(commit).collect();
        if !commits.is_empty() {
            Group::open(target, &of_group[0].group)?.commit(&commits)?;
        }
    }
    Ok(())
}
