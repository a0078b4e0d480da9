//! `scan`: what a dump holds, counted by schema, by version and by what is wrong.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use super::consumer::{Harm, Loss};
use super::decoder::Decoder;
use super::flaws::{Flaw, common_path};
use crate::detect::{BadRecord, Cause, Detector, Doubt, Label, NoPlan, RunError, Verdict};
use crate::format::{Format, Schema};
use crate::prefix::Part;
use crate::records::{Batch, Meta, Place, Position, Record};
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
    Version(Option<String>),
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

#[derive(Clone, Debug)]
pub struct Tally<P> {
    pub count: u64,
    pub first: P,
    pub last: P,
    /// A schema's subjects, or the first fault's message and hints.
    pub details: Vec<String>,
}

#[derive(Default)]
pub struct Census {
    pub records: u64,
    pub groups: BTreeMap<Group, Tally<Position>>,
    /// Sound values that have no ID. They are bad as soon as another has one.
    without_id: Option<Tally<Position>>,
    has_registered_id: bool,
    /// The flaws, without their paths, that are told once.
    folded: BTreeSet<Group>,
}

type Spot<'b> = (Place<'b>, &'b Meta);

/// One batch's counts. Places become text only when it is done.
#[derive(Default)]
struct Counts<'b> {
    groups: BTreeMap<Group, Tally<Spot<'b>>>,
    without_id: Option<Tally<Spot<'b>>>,
    has_registered_id: bool,
}

impl<'b> Counts<'b> {
    fn add(&mut self, group: Group, place: Spot<'b>, details: impl FnOnce() -> Vec<String>) {
        self.groups.entry(group).or_insert_with(|| Tally::empty(place, details())).add(place);
    }

    /// A record counts once in a group, however many of its values belong there.
    fn add_losses(&mut self, losses: Vec<Loss>, place: Spot<'b>) {
        let mut groups = BTreeMap::new();
        for Loss { harm, path, message, .. } in losses {
            let group = match harm {
                Harm::Refused => Group::Unreadable(Flaw::at(&path, &message)),
                Harm::Altered | Harm::Dropped => Group::Altered(harm, Flaw::at(&path, "")),
                Harm::Ignored => continue,
            };
            groups.entry(group).or_insert(message);
        }
        groups.into_iter().for_each(|(group, message)| self.add(group, place, || vec![message]));
    }

    fn add_problem(&mut self, group: Group, place: Spot<'b>, problem: BadRecord) {
        let hints = problem.hints.into_iter().map(|hint| hint.message);
        self.add(group, place, || [problem.message].into_iter().chain(hints).collect());
    }
}

impl<'b> Tally<Spot<'b>> {
    const fn empty(place: Spot<'b>, details: Vec<String>) -> Self {
        Self { count: 0, first: place, last: place, details }
    }

    const fn add(&mut self, place: Spot<'b>) {
        (self.count, self.last) = (self.count + 1, place);
    }

    fn placed(self) -> Tally<Position> {
        let Self { count, first, last, details } = self;
        Tally { count, first: first.into(), last: last.into(), details }
    }
}

impl Tally<Position> {
    fn merge(&mut self, other: Self) {
        self.count += other.count;
        if other.first.record < self.first.record {
            (self.first, self.details) = (other.first, other.details);
        }
        if other.last.record >= self.last.record {
            self.last = other.last;
        }
    }
}

impl Census {
    pub fn of(decoder: &Decoder, batch: &Batch) -> Result<Self, RunError> {
        let detector = &*decoder.values.prepare(batch);
        let (mut counts, mut json) = (Counts::default(), Vec::new());
        for record in batch.iter() {
            json.clear();
            match record {
                Ok(record) => count(decoder, detector, &record, &mut json, &mut counts)?,
                Err(damage) => {
                    counts.add_problem(Group::Damaged, (damage.place(), Meta::NONE), damage.into())
                }
            }
        }
        Ok(Self {
            records: batch.iter().flatten().count() as u64,
            groups: counts.groups.into_iter().map(|(group, it)| (group, it.placed())).collect(),
            without_id: counts.without_id.map(Tally::placed),
            has_registered_id: counts.has_registered_id,
            folded: BTreeSet::new(),
        })
    }

    /// Adds the counts of the records that follow.
    pub fn extend(&mut self, later: Self) {
        self.records += later.records;
        let mut groups: Vec<_> = later.groups.into_iter().collect();
        groups.sort_by_key(|(_, tally)| tally.first.record);
        for (group, tally) in groups {
            if group.flaw().is_some() {
                self.add_flaw(group, tally)
            } else {
                self.add(group, tally)
            }
        }
        match (&mut self.without_id, later.without_id) {
            (Some(earlier), Some(later)) => earlier.merge(later),
            (earlier, later) => *earlier = earlier.take().or(later),
        }
        self.has_registered_id |= later.has_registered_id;
        if let Some(mut tally) = self.without_id.take_if(|_| self.has_registered_id) {
            tally.details = vec![NoPlan::lack_of_id(true)];
            let (gist, path) = Default::default();
            self.add(Group::Bad(Flaw { cause: Cause::Prefix.name(), gist, path }), tally);
        }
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
    /// Whether records in this group make the scan exit 1. No `expected` versions means any.
    pub fn is_finding(&self, expected: &[String]) -> bool {
        match self {
            Self::Schema { status, .. } => *status == Status::Missing,
            Self::Tombstone => false,
            Self::Damaged | Self::Bad(_) | Self::Unreadable(_) | Self::Altered(..) => true,
            Self::Doubtful(name) => *name == Doubt::WrongId.name(),
            Self::Version(version) => {
                !expected.is_empty()
                    && version.as_ref().is_none_or(|found| !expected.contains(found))
            }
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
    fn of(verdict: &Verdict<'_>) -> Self {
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

fn count<'b>(
    decoder: &Decoder,
    detector: &Detector,
    record: &Record<'b>,
    json: &mut Vec<u8>,
    counts: &mut Counts<'b>,
) -> Result<(), RunError> {
    let place = (record.place, record.meta);
    let Some(payload) = detector.payload(record) else {
        counts.add(Group::Tombstone, place, Vec::new);
        let version = decoder.versions.as_ref().and_then(|(source, _)| source.find(record, None));
        if version.is_some() {
            counts.add(Group::Version(version), place, Vec::new);
        }
        return Ok(());
    };
    let verdict = decoder.value(detector, record, payload, json)?;
    let (reading, choices) = (&verdict.reading, &detector.choices);
    let prefix = reading.prefix.map(|prefix| Label::of(prefix, choices.part));
    let (schema_version, status) = (record.meta.schema_version, Status::of(&verdict));
    let subjects =
        || reading.entry.map(|entry| choices.catalog.subjects(entry).to_vec()).unwrap_or_default();
    counts.add(Group::Schema { prefix, schema_version, status }, place, subjects);
    counts.has_registered_id |= reading.entry.is_some();

    if let Some((source, _)) = &decoder.versions {
        let decoded = verdict.fault.is_none().then_some(&json[..]);
        counts.add(Group::Version(source.find(record, decoded)), place, Vec::new);
    }
    if let Some(fault) = &verdict.fault {
        if !verdict.is_unchecked() {
            let problem = detector.explain(record, reading, fault);
            counts.add_problem(Group::Bad(Flaw::of(&problem)), place, problem);
        }
        return Ok(());
    }
    if let Some(doubt) = verdict.doubt() {
        counts.add(Group::Doubtful(doubt.name()), place, || vec![doubt.to_string()]);
    }
    if prefix.is_none()
        && reading.entry.is_none()
        && choices.part == Part::Value
        && detector.query(record.meta, payload).relies_on_registries()
    {
        counts.without_id.get_or_insert_with(|| Tally::empty(place, Vec::new())).add(place);
    }
    if let Some(consumer) = &decoder.consumer {
        counts.add_losses(consumer.losses(reading), place);
    }
    Ok(())
}
