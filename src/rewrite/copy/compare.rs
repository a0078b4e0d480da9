//! Reading both sides abreast, into what each partition of the target should hold and does.

use std::collections::{BTreeMap, VecDeque};

use super::align::Digest;
use super::error::Result;
use super::job::CopyJob;
use super::side::{Feed, Item, Pace, offsets_in};
use crate::records::{Partition, Ranges, Record};
use crate::rewrite::framer::Draft;
use crate::rewrite::triage::OnError;

/// The records of one partition of the target that have found no twin yet.
#[derive(Default)]
pub struct Lane {
    pub source: VecDeque<Digest>,
    pub target: VecDeque<Digest>,
    /// How many have.
    pub paired: u64,
    /// The offsets of the last pair, on the source and on the target.
    pub last: Option<(i64, i64)>,
    /// The offset of the target's first record that was passed over.
    pub passed_over: Option<i64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pairing {
    /// Records that agree are let go as they come, which takes little memory.
    AsTheyCome,
    /// So too, and a partition ends with its first difference, or with the target's records.
    WhileTheyAgree,
    /// So too, but the target's other records are passed over.
    AmongOthers,
    /// All are kept.
    Later,
}

pub type Lanes = BTreeMap<Partition, Lane>;

/// What waits for its twin takes memory, so one pass is of about this many offsets of the source.
const PASS: u64 = 400_000;

/// Splits the ranges of the source and of the target into parts that can be compared alone.
pub fn passes(job: &CopyJob, mut ours: Ranges, theirs: Ranges) -> Vec<[Ranges; 2]> {
    // A file would be read whole for each.
    if job.source.as_cluster().and(job.target.as_cluster()).is_none() {
        return vec![[ours, theirs]];
    }
    let (mut passes, mut pass, mut size) = (Vec::new(), <[Ranges; 2]>::default(), 0);
    for (slot, range) in theirs {
        let route = job.route_to(&slot);
        if size >= PASS && (!route.scatters || slot.number == 0) {
            passes.push(std::mem::take(&mut pass));
            size = 0;
        }
        let sources: Ranges =
            route.sources_of(&slot).filter_map(|at| ours.remove_entry(&at)).collect();
        size += offsets_in(&sources);
        pass[0].extend(sources);
        pass[1].insert(slot, range);
    }
    passes.push(pass);
    passes
}

/// What a copy makes of a record of the source.
pub enum Sight<'a> {
    /// Before and after its edit.
    Edited(&'a Record<'a>, &'a Record<'a>),
    /// Its edit fails. If it is kept, it is copied as it is.
    Failed {
        at: &'a Partition,
        offset: i64,
        is_kept: bool,
    },
    Damaged,
}

/// `look` sees each record of the source that the copy selects.
pub fn compare(
    job: &CopyJob,
    [mut source, mut target]: [Feed; 2],
    pairing: Pairing,
    mut look: impl FnMut(Sight<'_>) -> Result<()>,
) -> Result<Lanes> {
    let (mut lanes, mut draft) = (Lanes::new(), Draft::default());
    let (mut has_source, mut has_target) = (true, true);
    let mut is_source_due = false;
    while has_source || has_target {
        if has_target && !(has_source && is_source_due) {
            let visit = |item: Item<'_>| {
                let (at, offset, record) = item?;
                let lane = lanes.entry(at.clone()).or_default();
                lane.target.push_back(Digest::of(at.number, offset, record));
                lane.pair(pairing);
                Ok(())
            };
            has_target = target.poll(visit)? != Pace::Ended;
        } else {
            let visit = |item: Item<'_>| {
                let (at, offset, record) = match item {
                    Err(damage) if job.editor.on_error != OnError::Stop && !damage.hides_rest => {
                        return look(Sight::Damaged);
                    }
                    item => item?,
                };
                let edit = job.editor.edit(record, &mut draft)?;
                let failed = edit.fate.failure().map(|_| Sight::Failed {
                    at,
                    offset,
                    is_kept: edit.is_kept,
                });
                if !edit.is_kept {
                    return failed.map_or(Ok(()), &mut look);
                }
                let (route, edited) = (job.route(at), draft.over(record));
                let mut digest = Digest::of(at.number, offset, &edited);
                if route.target_stamps {
                    digest.timestamp = 0;
                }
                let place = Partition::new(&route.target, route.place(at.number, &edited));
                let lane = lanes.entry(place).or_default();
                lane.source.push_back(digest);
                lane.pair(pairing);
                look(failed.unwrap_or(Sight::Edited(record, &edited)))
            };
            has_source = source.poll(visit)? != Pace::Ended;
        }
        is_source_due = match pairing {
            Pairing::AsTheyCome | Pairing::Later => source.read() < target.read(),
            Pairing::WhileTheyAgree | Pairing::AmongOthers => {
                close_the_settled(job, &lanes, [&mut source, &mut target])
            }
        };
    }
    Ok(lanes)
}

/// Ends the partitions in which no more pairs can come. Returns whether another awaits the source.
fn close_the_settled(job: &CopyJob, lanes: &Lanes, [source, target]: [&mut Feed; 2]) -> bool {
    let mut is_source_due = false;
    for (slot, lane) in lanes {
        let sources = || job.route_to(slot).sources_of(slot);
        let is_settled = match (lane.source.is_empty(), lane.target.is_empty()) {
            (false, false) => true,
            (true, false) => sources().all(|at| source.has_finished(&at)),
            (_, true) => target.has_finished(slot),
        };
        if is_settled {
            target.close(slot);
            sources().for_each(|at| source.close(&at));
        }
        is_source_due |= !is_settled && !lane.target.is_empty();
    }
    is_source_due
}

impl Lane {
    #[inline]
    fn pair(&mut self, pairing: Pairing) {
        while let Some((ours, theirs)) = self.source.front().zip(self.target.front()) {
            match (pairing, ours.difference(theirs)) {
                (Pairing::Later, _) => return,
                (_, None) => {
                    self.last = Some((ours.offset, theirs.offset));
                    self.paired += 1;
                    self.source.pop_front();
                }
                // Without a timestamp, another producer's record may be the same by chance.
                (Pairing::AmongOthers, Some(_)) if ours.timestamp > 0 => {
                    self.passed_over.get_or_insert(theirs.offset);
                }
                (_, Some(_)) => return,
            }
            self.target.pop_front();
        }
    }
}
