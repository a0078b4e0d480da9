//! Which of the source's records a copy is of.
//!
//! Criteria and a group's name make it another copy, with progress of its own. `--max` does not:
//! it only ends a run early, so that the first ten records can be tried before the rest follow.

use crate::decode::{Choice, Scratch, Selector};
use crate::detect::RunError;
use crate::records::{GroupStart, Offsets, Partition, Record};

#[derive(Default)]
pub struct Scope {
    pub(super) selector: Option<Selector>,
    pub(super) start: Option<GroupStart>,
    /// Tells it from every other scope, and is empty for whole topics. Stored progress depends on
    /// it, so its spelling must stay.
    pub(super) name: String,
    /// With `--at-group`, the record of each partition that has one.
    pub(super) only: Option<Offsets>,
}

impl Scope {
    pub const fn new(selector: Option<Selector>, start: Option<GroupStart>, name: String) -> Self {
        Self { selector, start, name, only: None }
    }

    #[inline]
    pub(super) fn choose(&self, record: &Record<'_>) -> Result<Choice, RunError> {
        let is_there = |only: &Offsets| {
            let at = Partition::new(record.meta.topic.as_ref()?, record.meta.partition?);
            Some(only.get(&at).copied() == record.meta.offset)
        };
        if self.only.as_ref().is_some_and(|only| is_there(only) != Some(true)) {
            return Ok(Choice::Left);
        }
        let selector = self.selector.as_ref();
        selector.map_or(Ok(Choice::Kept), |it| it.choose(record, &mut Scratch::default()))
    }
}
