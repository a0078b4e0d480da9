//! Bounds the requests that are spent on IDs which no registry has.
//!
//! Records can hold any number of these. Once too many were missed, an ID is asked for only if a
//! registry lists it. A list proves no absence, so the others stay unasked rather than missing.

use std::collections::HashSet;
use std::sync::{OnceLock, PoisonError, RwLock};
use std::time::{Duration, Instant};

use super::entry::{Key, Miss, Wanted};
use crate::prefix::SchemaId;
use crate::wire::Limit;

/// How many misses may be spent on what only looks like a prefix.
const CHANCE_MISSES: u64 = 50;
/// All is forgotten after this long, so that a run that follows a topic learns of new IDs.
const PERIOD: Duration = Duration::from_secs(300);

pub struct Misses(RwLock<Period>);

struct Period {
    start: Instant,
    absent: HashSet<Key>,
    by_chance: u64,
    listed: OnceLock<HashSet<SchemaId>>,
}

impl Default for Misses {
    fn default() -> Self {
        Self(RwLock::new(Period::starting(Instant::now())))
    }
}

impl Period {
    fn starting(start: Instant) -> Self {
        Self { start, absent: HashSet::new(), by_chance: 0, listed: OnceLock::new() }
    }
}

impl Misses {
    /// Why no request is to be made, if none is. `list` gives the bare IDs that are known to exist.
    pub fn foresee(
        &self,
        wanted: Wanted<'_>,
        now: Instant,
        list: impl FnOnce() -> HashSet<SchemaId>,
    ) -> Option<Miss> {
        let period = self.0.read().unwrap_or_else(PoisonError::into_inner);
        if now > period.start + PERIOD {
            drop(period);
            *self.0.write().unwrap_or_else(PoisonError::into_inner) = Period::starting(now);
            return None;
        }
        if period.absent.contains(&wanted.key()) {
            return Some(Miss::Absent(wanted.id));
        }
        let is_spent = match wanted.may_be_chance {
            true => period.by_chance >= CHANCE_MISSES,
            false => period.absent.len() as u64 - period.by_chance >= Limit::MissingIds.max(),
        };
        (is_spent && !period.listed.get_or_init(list).contains(&wanted.id.bare()))
            .then_some(Miss::Unasked(wanted.id))
    }

    pub fn add(&self, wanted: Wanted<'_>) {
        let mut period = self.0.write().unwrap_or_else(PoisonError::into_inner);
        if period.absent.insert(wanted.key()) {
            period.by_chance += u64::from(wanted.may_be_chance);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prefix::Part;

    #[test]
    fn past_the_bound_an_id_is_unasked_unless_it_is_listed_or_stated_or_time_has_passed() {
        let (misses, now) = (Misses::default(), Instant::now());
        let stated = |number| Wanted::new(SchemaId::Number(number), None, Part::Value);
        let foresee = |wanted, now| misses.foresee(wanted, now, || [SchemaId::Number(700)].into());
        (0..CHANCE_MISSES).for_each(|number| misses.add(stated(number as i64).by_chance()));

        assert!(matches!(foresee(stated(3), now), Some(Miss::Absent(_))));
        assert!(matches!(foresee(stated(600).by_chance(), now), Some(Miss::Unasked(_))));
        assert!(foresee(stated(700).by_chance(), now).is_none());
        assert!(foresee(stated(600), now).is_none());
        assert!(foresee(stated(600).by_chance(), now + 2 * PERIOD).is_none());
    }
}
