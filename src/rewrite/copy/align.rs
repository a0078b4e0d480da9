//! Which record of the target is which of the source. Nothing here reads a side.
//!
//! Offsets differ between the sides, and a copy adds nothing to a record, so records are told by
//! their content and their order. Compaction and retention take the oldest first, so the sides
//! agree best at their ends, and are walked from there.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher as _};

use crate::records::Record;

/// A record, boiled down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Digest {
    /// On its own side, as the offset is.
    pub partition: i32,
    pub offset: i64,
    /// 0 for one that the target will replace.
    pub timestamp: i64,
    /// 0 for null, as the value is.
    key: u64,
    value: u64,
    headers: u32,
}

/// What a side may lack, or have besides, in a sound copy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Leeway {
    pub source: Removal,
    pub target: Removal,
    /// The target has records from elsewhere.
    pub is_shared: bool,
    /// The target's records come from several partitions, in no given order.
    pub is_unordered: bool,
}

/// What a side may have removed since the copy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Removal {
    pub compacts: bool,
    pub has_lost_head: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// Source and target.
    Same(Digest, Digest),
    Changed(Digest, Digest),
    Missing(Digest),
    Extra(Digest),
    /// The target has removed it by right.
    Removed(Digest),
    /// It is on the target by right.
    Spare(Digest),
}

impl Digest {
    #[inline]
    pub fn of(partition: i32, offset: i64, record: &Record<'_>) -> Self {
        let bytes = |part: Option<&[u8]>| part.map_or(0, |bytes| hash([bytes]) | 1);
        let headers = &record.meta.headers;
        let pairs = headers.iter().map(|header| (&header.key, &header.value));
        Self {
            partition,
            offset,
            timestamp: record.meta.timestamp.unwrap_or(0),
            key: bytes(record.key),
            value: bytes(record.value),
            headers: if headers.is_empty() { 0 } else { hash(pairs) as u32 },
        }
    }

    /// The first part in which `copy` is not this record.
    #[inline]
    pub fn difference(&self, copy: &Self) -> Option<&'static str> {
        let parts = [
            ("key", self.key == copy.key),
            ("value", self.value == copy.value),
            ("headers", self.headers == copy.headers),
            ("timestamp", self.timestamp == copy.timestamp || self.timestamp == 0),
        ];
        parts.into_iter().find(|(_, is_same)| !is_same).map(|(name, _)| name)
    }

    pub const fn is_tombstone(&self) -> bool {
        self.key != 0 && self.value == 0
    }

    pub const fn content(&self) -> (u64, u64, u32) {
        (self.key, self.value, self.headers)
    }
}

pub fn hash(items: impl IntoIterator<Item = impl Hash>) -> u64 {
    let mut hasher = DefaultHasher::new();
    items.into_iter().for_each(|item| item.hash(&mut hasher));
    hasher.finish()
}

/// A record, and whether compaction may have taken it from the other side: its key comes again, or
/// it is a tombstone, and that side has no value left for it to delete.
type Marked = (Digest, bool);

fn marked(side: &[Digest], other: &[Digest]) -> Vec<Marked> {
    let mut spent: HashSet<_> =
        side.iter().filter(|it| it.is_tombstone()).map(|it| it.key).collect();
    for with_value in other.iter().filter(|it| !it.is_tombstone()) {
        spent.remove(&with_value.key);
    }
    let mut later = HashSet::new();
    let mark = |&it: &Digest| {
        let comes_again = it.key != 0 && !later.insert(it.key);
        (it, comes_again || it.is_tombstone() && spent.contains(&it.key))
    };
    let mut marked: Vec<_> = side.iter().rev().map(mark).collect();
    marked.reverse();
    marked
}

/// Shows `link` what became of each record of one partition, the last one first.
pub fn align(source: Vec<Digest>, target: Vec<Digest>, leeway: Leeway, mut link: impl FnMut(Link)) {
    let timeless: HashSet<_> =
        source.iter().filter(|it| it.timestamp == 0).map(Digest::content).collect();
    let id = |it: &Digest| {
        (it.content(), if timeless.contains(&it.content()) { 0 } else { it.timestamp })
    };
    // How many more of each the source has left than the target.
    let mut surplus = HashMap::<_, i64>::new();
    for (side, weight) in [(&source, 1), (&target, -1)] {
        side.iter().for_each(|it| *surplus.entry(id(it)).or_default() += weight);
    }
    let marks = (marked(&source, &target), marked(&target, &source));
    drop((source, target));
    let (mut source, mut target) = marks;
    if leeway.is_unordered {
        source.sort_by_key(|(it, _)| id(it));
        target.sort_by_key(|(it, _)| id(it));
    }
    let may_lack = |side: Removal, is_past_its_start: bool, is_superseded: bool| {
        side.compacts && is_superseded
            || side.has_lost_head && (is_past_its_start || leeway.is_unordered)
    };
    loop {
        let (ours, theirs) = (source.last().copied(), target.last().copied());
        let may_be_removed = ours.is_some_and(|it| may_lack(leeway.target, theirs.is_none(), it.1));
        let may_be_spare = leeway.is_shared
            || theirs.is_some_and(|it| may_lack(leeway.source, ours.is_none(), it.1));
        let is_missing = ours.is_some_and(|(it, _)| surplus[&id(&it)] > 0);
        let is_extra = theirs.is_some_and(|(it, _)| surplus[&id(&it)] < 0);
        let found = match (ours.map(|it| it.0), theirs.map(|it| it.0)) {
            (None, None) => return,
            (Some(ours), Some(theirs)) if id(&ours) == id(&theirs) => Link::Same(ours, theirs),
            (_, Some(theirs)) if is_extra && may_be_spare => Link::Spare(theirs),
            (Some(ours), _) if is_missing && may_be_removed => Link::Removed(ours),
            (Some(ours), _) if is_missing && (!is_extra || leeway.is_unordered) => {
                Link::Missing(ours)
            }
            (_, Some(theirs)) if is_extra && !is_missing => Link::Extra(theirs),
            (_, Some(theirs)) if may_be_spare => Link::Spare(theirs),
            (Some(ours), _) if !is_missing && may_be_removed => Link::Removed(ours),
            (Some(ours), Some(theirs)) => Link::Changed(ours, theirs),
            (Some(ours), None) => Link::Missing(ours),
            (None, Some(theirs)) => Link::Extra(theirs),
        };
        let (takes_ours, takes_theirs) = match found {
            Link::Same(..) | Link::Changed(..) => (true, true),
            Link::Missing(_) | Link::Removed(_) => (true, false),
            Link::Extra(_) | Link::Spare(_) => (false, true),
        };
        for (side, is_taken, weight) in
            [(&mut source, takes_ours, 1), (&mut target, takes_theirs, -1)]
        {
            if let Some((taken, _)) = side.pop_if(|_| is_taken) {
                *surplus.entry(id(&taken)).or_default() -= weight;
            }
        }
        link(found);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A key and a value for each offset.
    fn side(records: &[(u64, u64)]) -> Vec<Digest> {
        let digest = |(offset, &(key, value))| Digest {
            partition: 0,
            offset,
            timestamp: 1,
            key,
            value,
            headers: 0,
        };
        (0..).zip(records).map(digest).collect()
    }

    fn faults(source: Vec<Digest>, target: Vec<Digest>, leeway: Leeway) -> Vec<Link> {
        let mut faults = Vec::new();
        align(source, target, leeway, |link| {
            if matches!(link, Link::Changed(..) | Link::Missing(_) | Link::Extra(_)) {
                faults.insert(0, link);
            }
        });
        faults
    }

    /// As Kafka's cleaner leaves a log of which it has seen the first `seen` records.
    fn compacted(log: &[Digest], seen: usize) -> Vec<Digest> {
        let is_replaced =
            |at: usize| log[..seen].iter().skip(at + 1).any(|it| it.key == log[at].key);
        (0..log.len()).filter(|&at| !is_replaced(at)).map(|at| log[at]).collect()
    }

    #[test]
    fn each_kind_of_difference_is_told_apart() {
        let source = side(&[(1, 1), (2, 2), (3, 3)]);
        let faults = |target: &[Digest]| faults(source.clone(), target.to_vec(), Leeway::default());
        assert_eq!(faults(&source), []);
        assert_eq!(faults(&side(&[(1, 1), (3, 3)])), [Link::Missing(source[1])]);
        let doubled = side(&[(1, 1), (2, 2), (2, 2), (3, 3)]);
        assert_eq!(faults(&doubled), [Link::Extra(doubled[1])]);
        let changed = side(&[(1, 1), (2, 9), (3, 3)]);
        assert_eq!(faults(&changed), [Link::Changed(source[1], changed[1])]);
        assert_eq!(faults(&side(&[(2, 2), (1, 1), (3, 3)])).len(), 2);
    }

    #[test]
    fn a_tombstone_goes_only_after_the_value_that_it_deletes() {
        let compacts = Removal { compacts: true, has_lost_head: false };
        let leeway = Leeway { source: compacts, target: compacts, ..Leeway::default() };
        let log = side(&[(1, 1), (2, 2), (1, 0)]);
        assert_eq!(faults(log.clone(), log[1..2].to_vec(), leeway), []);
        assert_eq!(faults(log.clone(), log[..2].to_vec(), leeway), [Link::Missing(log[2])]);
        assert_eq!(faults(log[..2].to_vec(), log.clone(), leeway), [Link::Extra(log[2])]);
    }

    #[test]
    fn compaction_on_either_side_is_no_difference_but_losing_a_keys_last_record_is() {
        let compacts = Removal { compacts: true, has_lost_head: false };
        let leeway = Leeway { source: compacts, target: compacts, ..Leeway::default() };
        let mut random = fastrand::Rng::with_seed(13);
        for _ in 0..500 {
            // So few values that many records are the same.
            let log: Vec<_> = (0..20).map(|_| (random.u64(1..5), random.u64(1..3))).collect();
            let log = side(&log);
            let [source, target] = [(); 2].map(|()| compacted(&log, random.usize(0..=20)));
            assert_eq!(faults(source.clone(), target.clone(), leeway), []);
            let lost = target.into_iter().filter(|it| it.key != log[19].key).collect();
            assert_ne!(faults(source, lost, leeway), []);
        }
    }
}
