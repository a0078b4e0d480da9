//! Bad records by name: the first of each partition, or all of them.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::key::ShownKey;
use crate::records::{Meta, Position};

#[derive(Clone, Debug)]
pub struct Suspect {
    pub position: Position,
    pub key: Option<ShownKey>,
    /// A hint's cause, or another of the names that `scan` groups by.
    pub cause: &'static str,
    pub path: String,
    pub message: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Listing {
    #[default]
    FirstOfEachPartition,
    All,
}

/// In the order of the input.
#[derive(Default)]
pub struct Suspects {
    found: Vec<Suspect>,
    partitions: BTreeSet<(Option<Arc<str>>, Option<i32>)>,
}

impl Suspects {
    pub fn all(&self) -> &[Suspect] {
        &self.found
    }

    /// The first of each partition, by topic and partition.
    pub fn firsts(&self) -> Vec<&Suspect> {
        let mut firsts: Vec<_> = self.found.iter().collect();
        firsts.sort_by_key(|it| (&it.position.topic, it.position.partition));
        firsts.dedup_by_key(|it| (it.position.topic.clone(), it.position.partition));
        firsts
    }

    /// Of what is wrong with one record, the first counts.
    pub(super) fn add(
        &mut self,
        listing: Listing,
        meta: &Meta,
        describe: impl FnOnce() -> Suspect,
    ) {
        if self.partitions.insert((meta.topic.clone(), meta.partition)) || listing == Listing::All {
            let suspect = describe();
            if self.found.last().is_none_or(|last| last.position != suspect.position) {
                self.found.push(suspect);
            }
        }
    }

    /// Adds those of the records that follow.
    pub(super) fn extend(&mut self, listing: Listing, later: Self) {
        for suspect in later.found {
            let Position { topic, partition, .. } = &suspect.position;
            if self.partitions.insert((topic.clone(), *partition)) || listing == Listing::All {
                self.found.push(suspect);
            }
        }
    }

    /// Adds others of the same records.
    pub(super) fn mingle(&mut self, others: Self) {
        self.partitions.extend(others.partitions);
        self.found.extend(others.found);
        self.found.sort_by_key(|it| it.position.record);
        self.found.dedup_by_key(|it| it.position.record);
    }
}
