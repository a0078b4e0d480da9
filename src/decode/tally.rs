//! How many records are of one kind, and where the first and the last stand.

use crate::records::{Meta, Place, Position};

/// A record's position while its batch lives. It becomes text only when the batch is done.
pub type Spot<'b> = (Place<'b>, &'b Meta);

#[derive(Clone, Debug)]
pub struct Tally<P> {
    pub count: u64,
    pub first: P,
    pub last: P,
    /// A schema's subjects, or the first fault's message and hints.
    pub details: Vec<String>,
}

impl<'b> Tally<Spot<'b>> {
    pub(super) const fn empty(spot: Spot<'b>, details: Vec<String>) -> Self {
        Self { count: 0, first: spot, last: spot, details }
    }

    #[inline]
    pub(super) const fn add(&mut self, spot: Spot<'b>) {
        (self.count, self.last) = (self.count + 1, spot);
    }

    pub(super) fn placed(self) -> Tally<Position> {
        let Self { count, first, last, details } = self;
        Tally { count, first: first.into(), last: last.into(), details }
    }
}

impl Tally<Position> {
    pub(super) fn merge(&mut self, other: Self) {
        self.count += other.count;
        if other.first.record < self.first.record {
            (self.first, self.details) = (other.first, other.details);
        }
        if other.last.record >= self.last.record {
            self.last = other.last;
        }
    }
}
