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
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pairing {
    /// Records that agree are let go as they come, which takes little memory.
    AsTheyCome,
    /// So too, and a partition ends with its first difference, or with the target's records.
    WhileTheyAgree,
    /// All are kept.
    Later,
}

pub type Lanes = BTreeMap<Partition, Lane>;

/// What waits for its twin takes memory, so one pass is of about this many offsets of the source.
const PASS: u64 = 400_000;
/// What a partition counts for at least, since librdkafka walks through all of them for each fetch.
const PARTITION: u64 = PASS / 200;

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
        size += offsets_in(&sources).max(PARTITION);
        pass[0].extend(sources);
        pass[1].insert(slot, range);
    }
    passes.push(pass);
    passes
}

/// `look` sees each record of the source that is to be on the target, before and after its edit.
pub fn compare(
    job: &CopyJob,
    [mut source, mut target]: [Feed; 2],
    pairing: Pairing,
    mut look: impl FnMut(&Record<'_>, &Record<'_>) -> Result<()>,
) -> Result<Lanes> {
    let (mut lanes, mut draft) = (Lanes::new(), Draft::default());
    let (mut has_source, mut has_target) = (true, true);
    let pairs = pairing != Pairing::Later;
    while has_source || has_target {
        if has_target && (!has_source || target.read() <= source.read()) {
            let visit = |item: Item<'_>| {
                let (at, offset, record) = item?;
                let lane = lanes.entry(at.clone()).or_default();
                lane.target.push_back(Digest::of(at.number, offset, record));
                lane.pair(pairs);
                Ok(())
            };
            has_target = target.poll(visit)? != Pace::Ended;
        } else {
            let visit = |item: Item<'_>| {
                let (at, offset, record) = match item {
                    Err(damage) if job.editor.on_error != OnError::Stop && !damage.hides_rest => {
                        return Ok(());
                    }
                    item => item?,
                };
                if !job.editor.edit(record, &mut draft)?.is_kept {
                    return Ok(());
                }
                let (route, edited) = (job.route(at), draft.over(record));
                let mut digest = Digest::of(at.number, offset, &edited);
                if route.target_stamps {
                    digest.timestamp = 0;
                }
                let place = Partition::new(&route.target, route.place(at.number, &edited));
                let lane = lanes.entry(place).or_default();
                lane.source.push_back(digest);
                lane.pair(pairs);
                look(record, &edited)
            };
            has_source = source.poll(visit)? != Pace::Ended;
        }
        if pairing == Pairing::WhileTheyAgree {
            for (slot, lane) in &lanes {
                let has_parted = !lane.source.is_empty() && !lane.target.is_empty();
                if has_parted || !has_target && lane.target.is_empty() {
                    target.close(slot);
                    job.route_to(slot).sources_of(slot).for_each(|at| source.close(&at));
                }
            }
        }
    }
    Ok(lanes)
}

impl Lane {
    #[inline]
    fn pair(&mut self, is_wanted: bool) {
        if let Some((ours, theirs)) = self.source.front().zip(self.target.front())
            && is_wanted
            && ours.difference(theirs).is_none()
        {
            (self.paired, self.last) = (self.paired + 1, Some((ours.offset, theirs.offset)));
            self.source.pop_front();
            self.target.pop_front();
        }
    }
}
