//! `scan`: the work on one batch.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::census::{Census, Group, Status};
use super::consumer::{Harm, Loss};
use super::decoder::{Decoder, Scratch};
use super::flaws::Flaw;
use super::grouping::{Grouping, Groups};
use super::recipe::Recipe;
use super::row::{Row, Wanted};
use super::strays::Sightings;
use super::suspects::{Listing, Suspect, Suspects};
use super::tally::{Spot, Tally};
use crate::detect::{BadRecord, Detector, Doubt, Label, Reading, RunError, Verdict, check};
use crate::records::{Batch, BrokenInput, Meta, Record};

pub struct Counter {
    pub decoder: Decoder,
    pub grouping: Option<Grouping>,
    pub listing: Listing,
}

struct Counts<'b> {
    counter: &'b Counter,
    detector: &'b Detector,
    /// What the grouping needs of each record.
    wanted: Wanted,
    records: u64,
    /// A batch has few, in long runs.
    partitions: Vec<((&'b Arc<str>, i32), u64)>,
    groups: BTreeMap<Group, Tally<Spot<'b>>>,
    by: Groups<Spot<'b>>,
    bad: Suspects,
    unchecked: Suspects,
    sightings: Sightings<'b>,
}

impl Counter {
    pub fn count(&self, batch: &Batch) -> Result<Census, RunError> {
        let mut counts = Counts {
            counter: self,
            detector: &self.decoder.values.prepare(batch),
            wanted: self.grouping.as_ref().map(Grouping::wanted).unwrap_or_default(),
            records: 0,
            partitions: Vec::new(),
            groups: BTreeMap::new(),
            by: Groups::new(),
            bad: Suspects::default(),
            unchecked: Suspects::default(),
            sightings: Sightings::new(self.listing),
        };
        let mut scratch = Scratch::default();
        for record in batch.iter() {
            match &record {
                Ok(record) => counts.record(record, &mut scratch)?,
                Err(damage) => counts.damage(damage),
            }
        }
        let Counts { records, partitions: runs, groups, by, bad, unchecked, sightings, .. } =
            counts;
        let mut partitions = BTreeMap::new();
        for ((topic, number), records) in runs {
            *partitions.entry((Arc::clone(topic), number)).or_default() += records;
        }
        Ok(Census {
            records,
            partitions,
            groups: groups.into_iter().map(|(group, tally)| (group, tally.placed())).collect(),
            by: by.into_iter().map(|(json, tally)| (json, tally.placed())).collect(),
            bad,
            unchecked,
            strays: sightings.finish(),
            ..Census::new(self.listing)
        })
    }
}

impl<'b> Counts<'b> {
    #[inline]
    fn record(&mut self, record: &Record<'b>, scratch: &mut Scratch) -> Result<(), RunError> {
        let (detector, decoder) = (self.detector, &self.counter.decoder);
        self.records += 1;
        if let Some(partition) = record.meta.topic.as_ref().zip(record.meta.partition) {
            match self.partitions.last_mut() {
                Some((last, records)) if *last == partition => *records += 1,
                _ => self.partitions.push((partition, 1)),
            }
        }
        scratch.value.clear();
        let Some(payload) = detector.payload(record) else {
            scratch.value.extend_from_slice(b"null");
            self.add(Group::Tombstone, spot(record), Vec::new);
            return self.group(record, None, None, scratch);
        };
        let judged = if self.wanted.value {
            detector.judge_into_json(record.meta, payload, decoder.style, &mut scratch.value)
        } else {
            detector.judge(record.meta, payload, check)
        };
        // A verdict is large, and so is left where it lies.
        let Ok(verdict) = &judged else { return judged.map(drop) };
        let problem = self.payload(record, verdict);
        self.group(record, Some(&verdict.reading), problem, scratch)
    }

    /// Counts the record under what the grouping makes of it, if there is one.
    #[inline]
    fn group(
        &mut self,
        record: &Record<'b>,
        reading: Option<&Reading<'_>>,
        problem: Option<Box<BadRecord>>,
        scratch: &mut Scratch,
    ) -> Result<(), RunError> {
        let Counter { decoder, grouping: Some(grouping), .. } = self.counter else { return Ok(()) };
        let key = if self.wanted.key { decoder.key(record, &mut scratch.key)? } else { None };
        let value = problem.as_deref().map_or(Ok(&scratch.value[..]), Err);
        let prefix = reading.and_then(|reading| reading.prefix);
        let recipe = reading.map(|reading| Recipe {
            reading,
            is_resolved: false,
            is_unwrapped: decoder.is_unwrapped,
        });
        let row = Row { record, key: key.as_ref(), style: decoder.style, prefix, recipe, value };
        let counted =
            grouping.count((&row, self.wanted), spot(record), &mut self.by, &mut scratch.row);
        if let Err(failure) = counted {
            self.add(Group::Ungrouped, spot(record), || vec![failure.to_string()]);
        }
        Ok(())
    }

    /// Returns why it cannot be read, if it cannot and that is of use.
    #[inline]
    fn payload(&mut self, record: &Record<'b>, verdict: &Verdict<'_>) -> Option<Box<BadRecord>> {
        let (reading, choices) = (&verdict.reading, &self.detector.choices);
        let decoder = &self.counter.decoder;
        let prefix = reading.prefix.map(|prefix| Label::of(prefix, choices.part));
        let (schema_version, status) = (record.meta.schema_version, Status::of(verdict));
        let subjects = || reading.entry.map(|it| choices.catalog.subjects(it).to_vec());
        let context = reading.entry.and_then(|entry| entry.context()).map(str::to_owned);
        let group = Group::Schema { prefix, context, schema_version, status };
        self.add(group, spot(record), || subjects().unwrap_or_default());
        self.sightings.add(self.detector, record, verdict, || decoder.shown_key(record));
        if let (Status::Missing, Some(miss)) = (status, &reading.miss) {
            self.name(record, "missing-id", || (String::new(), miss.to_string()));
        }
        if verdict.fault.is_some() {
            return self.fault(record, verdict, status).map(Box::new);
        }
        if let Some(doubt) = verdict.doubt() {
            self.add(Group::Doubtful(doubt.name()), spot(record), || vec![doubt.to_string()]);
            if doubt == Doubt::WrongId {
                self.name(record, doubt.name(), || (String::new(), doubt.to_string()));
            }
        }
        if let Some(consumer) = &decoder.consumer {
            self.losses(record, consumer.losses(reading));
        }
        None
    }

    #[cold]
    fn fault(
        &mut self,
        record: &Record<'b>,
        verdict: &Verdict<'_>,
        status: Status,
    ) -> Option<BadRecord> {
        let (reading, fault) = (&verdict.reading, verdict.fault.as_ref()?);
        if verdict.is_unchecked() {
            if status != Status::Missing {
                let (decoder, listing) = (&self.counter.decoder, Listing::FirstOfEachPartition);
                let why = || (String::new(), "not checked: pass -r or -s".to_owned());
                self.unchecked
                    .add(listing, record.meta, || suspect(decoder, record, "unchecked", why()));
            }
            let (part, grouping) = (self.detector.choices.part, self.counter.grouping.as_ref());
            let (path, hints) = Default::default();
            return grouping
                .map(|_| BadRecord::new(record.place, part, (reading, fault), path, hints));
        }
        let problem = self.detector.explain(record, reading, fault);
        let flaw = Flaw::of(&problem);
        self.name(record, flaw.cause, || (problem.path.clone(), problem.message.clone()));
        self.add(Group::Bad(flaw), spot(record), || {
            let hints = problem.hints.iter().map(|hint| &hint.message);
            [&problem.message].into_iter().chain(hints).cloned().collect()
        });
        Some(problem)
    }

    /// A record counts once in a group, however many of its values belong there.
    fn losses(&mut self, record: &Record<'b>, losses: Vec<Loss>) {
        let mut groups = BTreeMap::new();
        for Loss { harm, path, message, .. } in losses {
            let group = match harm {
                Harm::Refused => {
                    self.name(record, "unreadable", || (path.clone(), message.clone()));
                    Group::Unreadable(Flaw::at(&path, &message))
                }
                Harm::Altered | Harm::Dropped => Group::Altered(harm, Flaw::at(&path, "")),
                Harm::Ignored => continue,
            };
            groups.entry(group).or_insert(message);
        }
        for (group, message) in groups {
            self.add(group, spot(record), || vec![message]);
        }
    }

    #[cold]
    fn damage(&mut self, damage: &'b BrokenInput) {
        let (spot, message) = ((damage.place(), Meta::NONE), || damage.message().to_string());
        self.add(Group::Damaged, spot, || vec![message()]);
        if self.counter.listing == Listing::All {
            let (position, cause, path) = (spot.into(), "damaged-input", String::new());
            let suspect = || Suspect { position, key: None, cause, path, message: message() };
            self.bad.add(Listing::All, Meta::NONE, suspect);
        }
    }

    #[inline]
    fn add(&mut self, group: Group, spot: Spot<'b>, details: impl FnOnce() -> Vec<String>) {
        self.groups.entry(group).or_insert_with(|| Tally::empty(spot, details())).add(spot);
    }

    /// Names a record that a consumer cannot get past. `why` gives the path and the message.
    #[cold]
    fn name(
        &mut self,
        record: &Record<'_>,
        cause: &'static str,
        why: impl FnOnce() -> (String, String),
    ) {
        let Counter { decoder, listing, .. } = self.counter;
        self.bad.add(*listing, record.meta, || suspect(decoder, record, cause, why()));
    }
}

#[inline]
const fn spot<'b>(record: &Record<'b>) -> Spot<'b> {
    (record.place, record.meta)
}

fn suspect(
    decoder: &Decoder,
    record: &Record<'_>,
    cause: &'static str,
    (path, message): (String, String),
) -> Suspect {
    Suspect { position: spot(record).into(), key: decoder.shown_key(record), cause, path, message }
}
