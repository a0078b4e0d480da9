//! Field ids and map keys that occur twice, of which the last one counts.
//!
//! Writers almost never repeat either, so a first reading only watches for the possibility, with
//! no allocation. If it arises, the whole payload is read again while each one is recorded.

use std::collections::{HashMap, HashSet};

/// What makes two members of one struct or map the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Identity<'a> {
    Number(u64),
    Bytes(&'a [u8]),
}

impl Identity<'_> {
    #[inline]
    pub fn of_field(id: i16) -> Self {
        Self::Number(id as u64)
    }

    /// FNV-1a for bytes: a collision costs only a second reading.
    #[inline]
    fn fingerprint(self) -> u64 {
        match self {
            Self::Number(number) => number,
            Self::Bytes(bytes) => bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| {
                (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
            }),
        }
    }
}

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

/// Watches the keys of one map.
#[derive(Default)]
pub struct KeyWatch {
    first: [u64; 16],
    /// All of them, once there are more than `first` holds.
    spilled: Vec<u64>,
    count: usize,
}

impl KeyWatch {
    #[inline]
    pub fn add(&mut self, key: Identity<'_>) {
        if self.count == self.first.len() {
            self.spilled.extend(self.first);
        }
        match self.first.get_mut(self.count) {
            Some(slot) => *slot = key.fingerprint(),
            None => self.spilled.push(key.fingerprint()),
        }
        self.count += 1;
    }

    #[inline]
    pub fn may_repeat(&mut self) -> bool {
        let all = self.first.get_mut(..self.count).unwrap_or(&mut self.spilled);
        all.sort_unstable();
        all.windows(2).any(|pair| pair[0] == pair[1])
    }
}
