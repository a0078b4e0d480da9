//! Field ids and map keys that occur twice, of which the last one counts.
//!
//! Writers almost never repeat either, so a first reading only watches for the possibility, with
//! no allocation. If it arises, the whole payload is read again while each one is recorded.

use std::collections::{HashMap, HashSet};

use crate::wire::Identity;

/// Every member met so far. Structs, maps and members are known by their offsets.
#[derive(Default)]
pub struct Ledger<'a> {
    latest: HashMap<(usize, Identity<'a>), usize>,
    overridden: HashSet<usize>,
}

impl<'a> Ledger<'a> {
    /// Records a member of `owner`, and returns the one that it overrides.
    pub fn record(&mut self, owner: usize, identity: Identity<'a>, member: usize) -> Option<usize> {
        let earlier = self.latest.insert((owner, identity), member)?;
        self.overridden.insert(earlier);
        Some(earlier)
    }

    pub fn has(&self, owner: usize, identity: Identity<'a>) -> bool {
        self.latest.contains_key(&(owner, identity))
    }

    pub fn is_overridden(&self, member: usize) -> bool {
        self.overridden.contains(&member)
    }

    /// Prepares for another reading, which knows beforehand what will be overridden.
    pub fn restart(&mut self) {
        self.latest.clear();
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
        let (bit, seen) = (1 << (id & 63), self.seen);
        self.seen |= bit;
        self.is_out_of_order |= id <= previous;
        seen & bit != 0 && self.is_out_of_order
    }
}
