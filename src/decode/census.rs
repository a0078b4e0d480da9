//! `scan`: what a dump holds, counted by schema, by version and by what is wrong.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::consumer::{Harm, Loss};
use super::decoder::Decoder;
use crate::detect::{BadRecord, Detector, Label, NoPlan, RunError};
use crate::format::{Format, Plan, Schema};
use crate::records::{Batch, Meta, Place, Record};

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
    /// The cause of a fault, or where no hint tells, the field that it lies in.
    Bad {
        cause: &'static str,
        path: String,
    },
    /// Sound, but the reader's schema fails at this path.
    Unreadable {
        path: String,
    },
    /// Sound, but the reader's schema alters or drops the value at this path.
    Altered {
        harm: Harm,
        path: String,
    },
    Version(Option<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Read with a schema, or as JSON, in this format.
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

#[derive(Clone, Debug)]
pub struct Position {
    pub text: String,
    pub record: u64,
    pub partition: Option<i32>,
    pub offset: Option<i64>,
}

#[derive(Default)]
pub struct Census {
    pub records: u64,
    pub groups: BTreeMap<Group, Tally<Position>>,
}

type Spot<'b> = (Place<'b>, &'b Meta);

/// One batch's counts. Places become text only when it is done.
#[derive(Default)]
struct Counts<'b>(BTreeMap<Group, Tally<Spot<'b>>>);

impl<'b> Counts<'b> {
    fn add(&mut self, group: Group, place: Spot<'b>, details: impl FnOnce() -> Vec<String>) {
        let new = || Tally { count: 0, first: place, last: place, details: details() };
        let tally = self.0.entry(group).or_insert_with(new);
        (tally.count, tally.last) = (tally.count + 1, place);
    }

    /// A record counts once in a group, however many of its values belong there.
    fn add_losses(&mut self, losses: Vec<Loss>, place: Spot<'b>) {
        let mut groups = BTreeMap::new();
        for Loss { harm, path, message, .. } in losses {
            let path = without_indexes(&path);
            let group = match harm {
                Harm::Refused => Group::Unreadable { path },
                Harm::Altered | Harm::Dropped => Group::Altered { harm, path },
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
        let groups = counts.0.into_iter().map(|(group, Tally { count, first, last, details })| {
            (group, Tally { count, first: first.into(), last: last.into(), details })
        });
        Ok(Self { records: batch.iter().flatten().count() as u64, groups: groups.collect() })
    }

    /// Adds the counts of the records that follow.
    pub fn extend(&mut self, later: Self) {
        self.records += later.records;
        for (group, later) in later.groups {
            match self.groups.entry(group) {
                Entry::Vacant(vacant) => _ = vacant.insert(later),
                Entry::Occupied(mut earlier) => {
                    let tally = earlier.get_mut();
                    (tally.count, tally.last) = (tally.count + later.count, later.last);
                }
            }
        }
    }
}

impl Group {
    /// Whether records in this group make the scan exit 1. No `expected` versions means any.
    pub fn is_finding(&self, expected: &[String]) -> bool {
        match self {
            Self::Schema { status, .. } => *status == Status::Missing,
            Self::Tombstone => false,
            Self::Damaged | Self::Bad { .. } | Self::Unreadable { .. } | Self::Altered { .. } => {
                true
            }
            Self::Version(version) => {
                !expected.is_empty()
                    && version.as_ref().is_none_or(|found| !expected.contains(found))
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
    let found = decoder.value(detector, record, payload, json)?;
    let (reading, catalog) = (&found.reading, &detector.choices.catalog);
    let schema_version = record.meta.schema_version;
    let has_id = reading.prefix.is_some() || schema_version.is_some();
    let lacks_an_id = !has_id && !catalog.is_empty() && detector.choices.expects_ids;
    let format = |plan: Plan<'_>| plan.format().map_or("pulsar", Format::name);
    let status = match reading.plan {
        _ if has_id && reading.entry.is_none() && !catalog.is_empty() => Status::Missing,
        Ok(plan) if !plan.is_guess() => Status::Read(format(plan)),
        Ok(plan) if found.fault.is_none() || detector.choices.format.is_some() => {
            Status::Guessed(format(plan))
        }
        Err(NoPlan::Broken(_)) => {
            Status::Read(reading.schema.and_then(Schema::format).map_or("unknown", Format::name))
        }
        _ if lacks_an_id => Status::Read("unknown"),
        _ => Status::NoSchema,
    };
    let prefix = reading.prefix.map(|prefix| Label::of(prefix, detector.choices.part));
    let subjects =
        || reading.entry.map(|entry| catalog.subjects(entry).to_vec()).unwrap_or_default();
    counts.add(Group::Schema { prefix, schema_version, status }, place, subjects);

    if let Some((source, _)) = &decoder.versions {
        let decoded = found.fault.is_none().then_some(&json[..]);
        counts.add(Group::Version(source.find(record, decoded)), place, Vec::new);
    }
    // Bytes that there is no schema for are not known to be bad.
    let is_untried =
        reading.schema.is_none() && matches!(status, Status::NoSchema | Status::Missing);
    if found.fault.is_some() && !is_untried {
        let problem = detector.explain(record, &found);
        let group = match problem.hints.first() {
            Some(hint) => Group::Bad { cause: hint.cause.name(), path: String::new() },
            None => Group::Bad { cause: "invalid", path: without_indexes(&problem.path) },
        };
        counts.add_problem(group, place, problem);
    } else if found.fault.is_none()
        && let Some(consumer) = &decoder.consumer
    {
        counts.add_losses(consumer.losses(reading), place);
    }
    Ok(())
}

/// `items[3].sku` as `items[].sku`, so that one cause makes one group.
fn without_indexes(path: &str) -> String {
    let parts = path.split('[').map(|part| part.rfind(']').map_or(part, |end| &part[end..]));
    parts.collect::<Vec<_>>().join("[")
}

impl From<Spot<'_>> for Position {
    fn from((place, meta): Spot<'_>) -> Self {
        let (partition, offset) = (meta.partition, meta.offset);
        Self { text: place.to_string(), record: place.number, partition, offset }
    }
}
