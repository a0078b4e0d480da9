//! `scan`: what a dump holds, counted by schema, by version and by what is wrong.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::consumer::Harm;
use super::flaws::{Flaw, common_path};
use super::grouping::Groups;
use super::strays::Strays;
use super::suspects::{Listing, Suspects};
use super::tally::Tally;
use crate::detect::{Cause, Doubt, Label, NoPlan, Verdict};
use crate::format::{Format, Schema};
use crate::records::Position;
use crate::schemas::Miss;

/// A flaw at more paths than this lies in a map's keys, and is told once.
const MAX_PATHS: usize = 16;
/// Flaws past this many, in the order in which they turn up, are counted together.
const MAX_FLAWS: usize = 200;

/// What a record is counted under. A record is in one of the first three, and maybe in others.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Schema {
        prefix: Option<Label>,
        /// One ID means another schema in each context.
        context: Option<String>,
        schema_version: Option<i64>,
        status: Status,
    },
    Tombstone,
    /// The input held no record here.
    Damaged,
    Bad(Flaw),
    /// Sound, but the reader's schema fails on it.
    Unreadable(Flaw),
    /// Sound, but the reader's schema alters or drops a value.
    Altered(Harm, Flaw),
    /// Sound, but its reading is in doubt, for the reason of this name.
    Doubtful(&'static str),
    /// The expression of `--by` fails on it.
    Ungrouped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Read with a schema, or as JSON or text, in this format.
    Read(&'static str),
    /// It reads as this format, but there was no schema.
    Guessed(&'static str),
    /// It may be Avro, and there was no schema.
    NoSchema,
    /// No registry has the ID. It may have been read with the user's schema all the same.
    Missing,
}

#[derive(Default)]
pub struct Census {
    pub records: u64,
    /// How many of them each topic's partitions gave.
    pub partitions: BTreeMap<(Arc<str>, i32), u64>,
    pub groups: BTreeMap<Group, Tally<Position>>,
    pub by: Groups<Position>,
    /// The records that a consumer cannot get past.
    pub bad: Suspects,
    /// In each partition the first that may be such a record, for all that is known.
    pub unchecked: Suspects,
    pub listing: Listing,
    pub(super) strays: Strays,
    /// The flaws, without their paths, that are told once.
    pub(super) folded: BTreeSet<Group>,
}

impl Census {
    pub fn new(listing: Listing) -> Self {
        Self { listing, ..Self::default() }
    }

    /// Adds the counts of the records that follow.
    pub fn extend(&mut self, later: Self) {
        self.records += later.records;
        for (partition, records) in later.partitions {
            *self.partitions.entry(partition).or_default() += records;
        }
        let mut groups: Vec<_> = later.groups.into_iter().collect();
        groups.sort_by_key(|(_, tally)| tally.first.record);
        for (group, tally) in groups {
            if group.flaw().is_some() {
                self.add_flaw(group, tally)
            } else {
                self.add(group, tally)
            }
        }
        for (json, tally) in later.by {
            match self.by.get_mut(&json) {
                Some(earlier) => earlier.merge(tally),
                None => _ = self.by.insert(json, tally),
            }
        }
        self.bad.extend(self.listing, later.bad);
        self.unchecked.extend(Listing::FirstOfEachPartition, later.unchecked);
        self.strays.extend(self.listing, later.strays);
    }

    pub fn total(&self, is_counted: impl Fn(&Group) -> bool) -> u64 {
        let groups = self.groups.iter().filter(|(group, _)| is_counted(group));
        groups.map(|(_, tally)| tally.count).sum()
    }

    /// Settles what only the whole input shows.
    pub fn finish(&mut self) {
        for topic in std::mem::take(&mut self.strays).into_topics() {
            let Some(mut tally) = topic.without_id.filter(|_| topic.has_ids) else {
                self.unchecked.mingle(topic.suspects);
                continue;
            };
            tally.details = vec![NoPlan::lack_of_id(true)];
            let (gist, path) = Default::default();
            self.add(Group::Bad(Flaw { cause: Cause::Prefix.name(), gist, path }), tally);
            self.bad.mingle(topic.suspects);
        }
        // The largest first, and else as they turned up.
        self.by.sort_by(|_, one, _, other| other.count.cmp(&one.count));
    }

    fn add(&mut self, group: Group, tally: Tally<Position>) {
        match self.groups.entry(group) {
            Entry::Vacant(vacant) => _ = vacant.insert(tally),
            Entry::Occupied(mut earlier) => earlier.get_mut().merge(tally),
        }
    }

    /// Keeps the number of groups bounded, whatever the records hold.
    fn add_flaw(&mut self, group: Group, mut tally: Tally<Position>) {
        if self.groups.contains_key(&group) {
            return self.add(group, tally);
        }
        let kind = group.with(|flaw| flaw.path.clear());
        let alike = self.groups.range(&kind..).map(|(other, _)| other);
        let alike = alike.take_while(|other| other.with(|flaw| flaw.path.clear()) == kind);
        let alike: Vec<_> = alike.cloned().collect();
        if alike.len() >= MAX_PATHS || self.folded.contains(&kind) {
            let paths = alike.iter().filter_map(Group::flaw).map(|flaw| &flaw.path);
            let fold = |path: String, other: &String| common_path(&path, other);
            let group = group.with(|flaw| flaw.path = paths.fold(flaw.path.clone(), fold));
            alike.iter().filter_map(|it| self.groups.remove(it)).for_each(|it| tally.merge(it));
            self.folded.insert(kind);
            self.add(group, tally);
        } else if self.groups.keys().filter_map(Group::flaw).count() < MAX_FLAWS {
            self.add(group, tally);
        } else {
            tally.details = vec![format!("more kinds of fault than the {MAX_FLAWS} listed")];
            let (gist, path) = Default::default();
            self.add(group.with(|flaw| *flaw = Flaw { cause: "various", gist, path }), tally);
        }
    }
}

impl Group {
    /// Whether records in this group make the scan exit 1.
    pub fn is_finding(&self) -> bool {
        match self {
            Self::Schema { status, .. } => *status == Status::Missing,
            Self::Tombstone => false,
            Self::Damaged
            | Self::Bad(_)
            | Self::Unreadable(_)
            | Self::Altered(..)
            | Self::Ungrouped => true,
            Self::Doubtful(name) => *name == Doubt::WrongId.name(),
        }
    }

    const fn flaw(&self) -> Option<&Flaw> {
        if let Self::Bad(flaw) | Self::Unreadable(flaw) | Self::Altered(_, flaw) = self {
            Some(flaw)
        } else {
            None
        }
    }

    /// This group with its flaw changed.
    fn with(&self, change: impl FnOnce(&mut Flaw)) -> Self {
        let mut group = self.clone();
        if let Self::Bad(flaw) | Self::Unreadable(flaw) | Self::Altered(_, flaw) = &mut group {
            change(flaw);
        }
        group
    }
}

impl Status {
    #[inline]
    pub(super) fn of(verdict: &Verdict<'_>) -> Self {
        let reading = &verdict.reading;
        match (&reading.plan, &reading.miss) {
            (_, Some(Miss::Absent(_) | Miss::GlobalId(_))) => Self::Missing,
            _ if verdict.is_unchecked() => Self::NoSchema,
            (Ok(plan), _) if plan.is_guess() => Self::Guessed(plan.format_name()),
            (Ok(plan), _) => Self::Read(plan.format_name()),
            (Err(NoPlan::Container), _) => Self::Read(Format::Avro.name()),
            (Err(_), _) => {
                Self::Read(reading.schema.and_then(Schema::format).map_or("unknown", Format::name))
            }
        }
    }
}
