//! Field ids and map keys that occur twice, of which the last one counts.
//!
//! Writers almost never repeat either, so a first reading only watches for the possibility, with
//! no allocation. If it arises, the whole payload is read again while each one is recorded.

use std::collections::{HashMap, HashSet};

use crate::wire::Identity;

/// Up to this many members of one owner, a search is faster than a table.
const FEW: usize = 32;

/// The members met so far. Structs, maps and members are known by their offsets.
#[derive(Default)]
pub struct Ledger<'a> {
    /// The first few of each owner, in the order of the owners.
    first: Vec<((usize, Identity<'a>), usize)>,
    others: HashMap<(usize, Identity<'a>), usize>,
    overridden: HashSet<usize>,
}

impl<'a> Ledger<'a> {
    /// Records a member of `owner`, and returns the one that it overrides.
    pub fn record(&mut self, owner: usize, identity: Identity<'a>, member: usize) -> Option<usize> {
        // An owner that starts later lay within this one, and has ended.
        while self.first.pop_if(|((other, _), _)| *other > owner).is_some() {}
        let count = self.first.iter().rev().take_while(|((other, _), _)| *other == owner).count();
        let (key, start) = ((owner, identity), self.first.len() - count);
        let earlier = match self.first[start..].iter_mut().find(|(known, _)| *known == key) {
            Some((_, latest)) => std::mem::replace(latest, member),
            None if count == FEW => self.others.insert(key, member)?,
            None => {
                self.first.push((key, member));
                return None;
            }
        };
        self.overridden.insert(earlier);
        Some(earlier)
    }

    pub fn has(&self, owner: usize, identity: Identity<'a>) -> bool {
        let key = (owner, identity);
        let mut within = self.first.iter().rev().take_while(|((other, _), _)| *other >= owner);
        within.any(|(known, _)| *known == key) || self.others.contains_key(&key)
    }

    pub fn is_overridden(&self, member: usize) -> bool {
        self.overridden.contains(&member)
    }

    /// Prepares for another reading, which knows beforehand what will be overridden.
    pub fn restart(&mut self) {
        self.first.clear();
        self.others.clear();
    }
}

/// Watches the ids of one struct.
#[derive(Default)]
pub struct IdWatch {
    /// A bit for each id, modulo 64.
    seen: u64,
    is_out_of_order: bool,
}

impl IdWatch {
    #[inline]
    pub fn may_repeat(&mut self, id: i16, previous: i16) -> bool {
        self.is_out_of_order |= id <= previous;
        self.add(id) && self.is_out_of_order
    }

    /// Says if its bit was set. For an id above all before it, nothing more is needed.
    #[inline]
    pub fn add(&mut self, id: i16) -> bool {
        let (bit, seen) = (1 << (id & 63), self.seen);
        self.seen |= bit;
        seen & bit != 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeat_is_found_among_few_members_or_many_and_past_nested_ones() {
        let mut ledger = Ledger::default();
        for (round, id) in (0..2).flat_map(|round| (0..3 * FEW).map(move |id| (round, id))) {
            let (identity, member) = (Identity::Number(id as u64), 1000 * round + 2 * id);
            assert_eq!(ledger.has(0, identity), round == 1);
            assert_eq!(ledger.record(0, identity, member), member.checked_sub(1000));
            assert_eq!(ledger.record(member + 1, identity, member + 1), None);
        }
    }
}
