//! Reads the records, each as its writer meant it and as a reader with the new schema would.

use std::collections::{BTreeMap, HashMap};
use std::ops::ControlFlow;

use super::attribution::Attribution;
use super::symptom::Symptom;
use crate::compat::{Compared, Hits, Report, Rule, Site, Uncounted};
use crate::decode::consumer::Consumer;
use crate::detect::{BadRecord, Detector, RunError, check};
use crate::records::{Batch, Input, InputError, Position, map_in_order};
use crate::wire::count;

#[derive(Debug, thiserror::Error)]
pub enum SampleError {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Run(#[from] RunError),
    #[error("no record of the sample could be read; {0}")]
    Unread(String),
    #[error(
        "several schemas changed, and the sample could have any of them; pass its type with -t or \
         its registry with -r, or compare only its two files"
    )]
    NoWriter,
}

/// What reads the records.
struct Sample<'a> {
    detector: &'a Detector,
    compared: &'a [Compared],
    consumers: Vec<Consumer>,
    /// The first pair whose old schema has each type.
    by_type: HashMap<&'a str, usize>,
}

/// The index of a pair, and the name of the records' type where it has one.
type Kind = (usize, Option<String>);

/// What came of some records.
#[derive(Default)]
struct Seen {
    kinds: BTreeMap<Kind, u64>,
    losses: Vec<(Kind, Vec<Symptom>, Position)>,
    of_other_types: u64,
    unread: u64,
    first_unread: Option<String>,
}

/// Gives each finding of `report` its hits.
pub fn count_hits(
    report: &mut Report,
    detector: &Detector,
    input: &mut Input,
) -> Result<(), SampleError> {
    let sample = Sample::new(detector, &report.compared);
    let (mut whole, mut attributions) = (Seen::default(), BTreeMap::new());
    let add = |_: &_, part: Result<Seen, SampleError>| -> Result<_, SampleError> {
        let part = part?;
        for (kind, records) in part.kinds {
            *whole.kinds.entry(kind.clone()).or_default() += records;
            attributions.entry(kind).or_insert_with_key(|kind| sample.attributions(kind, report));
        }
        for (kind, losses, position) in &part.losses {
            let of_kind = attributions.get_mut(kind).into_iter().flatten();
            of_kind.for_each(|it: &mut Attribution| it.add(losses, position));
        }
        whole.of_other_types += part.of_other_types;
        whole.unread += part.unread;
        whole.first_unread = whole.first_unread.take().or(part.first_unread);
        Ok(ControlFlow::Continue(()))
    };
    if !report.compared.is_empty() {
        map_in_order(input, |batch| sample.read(batch), add)?;
    }
    let records = whole.kinds.values().sum();
    let mut hits = HashMap::<(Site, Rule), Result<Hits, Uncounted>>::new();
    for (finding, found) in attributions.into_values().flatten().flat_map(Attribution::into_hits) {
        let known = hits.remove(&finding).unwrap_or(Ok(Hits::default()));
        hits.insert(finding, known.and_then(|known| Ok(known.and(found?))));
    }
    if let Some(first) = whole.first_unread {
        if records + whole.of_other_types == 0 {
            return Err(SampleError::Unread(first));
        }
        let unread = count(whole.unread, "record");
        report.notes.push(format!(
            "Left out {unread} of the sample that cannot be read as written; {first}."
        ));
    }
    if whole.of_other_types > 0 {
        let others = count(whole.of_other_types, "record");
        report.notes.push(format!("Left out {others} of the sample whose type did not change."));
    }
    report.set_hits(records, |site, rule| hits.get(&(site.in_any_file(), rule)).cloned());
    Ok(())
}

impl<'a> Sample<'a> {
    fn new(detector: &'a Detector, compared: &'a [Compared]) -> Self {
        let consumers = compared.iter().map(|it| Consumer::new(it.new.clone(), false)).collect();
        let mut by_type = HashMap::new();
        for (index, pair) in compared.iter().enumerate().rev() {
            by_type.extend(pair.old.types().into_iter().map(|(_, name)| (name, index)));
        }
        Self { detector, compared, consumers, by_type }
    }

    fn read(&self, batch: &Batch) -> Result<Seen, SampleError> {
        let (detector, mut seen) = (&*self.detector.prepare(batch), Seen::default());
        for record in batch.iter() {
            let record = match record {
                Ok(record) => record,
                Err(damage) => {
                    seen.add_unread(|| describe(damage.into()));
                    continue;
                }
            };
            let Some(payload) = detector.payload(&record) else { continue };
            let verdict = detector.judge(record.meta, payload, check)?;
            let reading = &verdict.reading;
            if detector.choices.schema.is_none() && detector.choices.catalog.is_empty() {
                return Err(SampleError::NoWriter);
            }
            if let Some(fault) = &verdict.fault {
                seen.add_unread(|| describe(detector.explain(&record, reading, fault)));
                continue;
            }
            if reading.schema.is_none() {
                seen.add_unread(|| format!("{}: its schema is unknown", record.place));
                continue;
            }
            let name = reading.plan.as_ref().ok().and_then(|plan| plan.type_name());
            let Some(index) = self.pair_of(name) else {
                seen.of_other_types += 1;
                continue;
            };
            let (kind, losses) =
                ((index, name.map(str::to_owned)), Symptom::all(&self.consumers[index], reading));
            if !losses.is_empty() {
                seen.losses.push((kind.clone(), losses, (record.place, record.meta).into()));
            }
            *seen.kinds.entry(kind).or_default() += 1;
        }
        Ok(seen)
    }

    fn pair_of(&self, type_name: Option<&str>) -> Option<usize> {
        match type_name.and_then(|name| self.by_type.get(name)) {
            Some(&index) => Some(index),
            None => Compared::sole(self.compared).filter(|it| it.old.types().is_empty()).map(|_| 0),
        }
    }

    /// One for each baseline of the new schema.
    fn attributions(&self, (index, type_name): &Kind, report: &Report) -> Vec<Attribution> {
        let file = &self.compared[*index].files.1;
        let attribution = |pair: &Compared| {
            let schemas = pair.rooted(type_name.as_deref())?;
            let risks = pair.risks(&schemas, &report.criteria);
            Some(Attribution::new(risks, &schemas[0], &self.consumers[*index]))
        };
        self.compared.iter().filter(|it| it.files.1 == *file).filter_map(attribution).collect()
    }
}

impl Seen {
    fn add_unread(&mut self, problem: impl FnOnce() -> String) {
        self.unread += 1;
        self.first_unread.get_or_insert_with(problem);
    }
}

fn describe(problem: BadRecord) -> String {
    format!("{}: {}", problem.place(), problem.message)
}
