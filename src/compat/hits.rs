//! How many records of a sample a finding hits.

use serde::Serialize;

use crate::records::Position;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Hits {
    pub count: u64,
    pub first: Option<Position>,
    pub last: Option<Position>,
    /// The other records that it may hit, as another loss in them hides it.
    pub unchecked: u64,
    /// The size of the sample.
    pub records: u64,
}

/// Why a finding has no count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Uncounted {
    #[strum(to_string = "it only affects records that will be written with the new schema")]
    Unwritten,
    #[strum(to_string = "reading a record does not show it")]
    Invisible,
    #[strum(to_string = "no record of the sample has a type that it affects")]
    Elsewhere,
    #[strum(to_string = "records that it may affect fail on another change first")]
    Hidden,
}

impl Hits {
    pub fn add(&mut self, position: &Position) {
        self.count += 1;
        self.first.get_or_insert_with(|| position.clone());
        self.last = Some(position.clone());
    }

    /// Together with the hits among other records.
    pub fn and(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            first: self.first.into_iter().chain(other.first).min_by_key(|it| it.record),
            last: self.last.into_iter().chain(other.last).max_by_key(|it| it.record),
            unchecked: self.unchecked + other.unchecked,
            records: self.records,
        }
    }
}
