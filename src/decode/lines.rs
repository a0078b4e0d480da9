//! `decode`: a batch of records as lines of JSON, or of changes.

use std::fmt::Write as _;
use std::ops::Range;

use super::change::{Change, Changes, Connector};
use super::decoder::{Decoder, Foresight, Scratch, Value};
use super::key::Key;
use super::row::Wanted;
use super::strays::{Sightings, Strays};
use super::suspects::Listing;
use crate::detect::{BadRecord, Certainty, Detector, RunError, Verdict};
use crate::format::Draft;
use crate::records::{Batch, Record};
use crate::system::diagnostics::warn_once;

/// Appends a change's lines.
pub type Printer = Box<dyn Fn(&Change<'_>, &mut Vec<u8>) + Sync>;

pub enum View {
    Values,
    /// Each value with its position, headers, key and schema ID.
    Meta {
        keeps_bad: bool,
    },
    /// Debezium's change events.
    Changes(Connector, Printer),
}

/// What came of one batch.
#[derive(Default)]
pub struct Decoded {
    pub lines: Vec<u8>,
    pub problems: Problems,
    /// The first record in each kind of doubt: the doubt's name, and a warning.
    pub doubts: Vec<(&'static str, String)>,
    pub strays: Strays,
    /// What stopped the batch, behind all the above.
    pub error: Option<RunError>,
}

/// What is to be said of bad records, back to back. Kept as they are, they would outgrow the cache.
#[derive(Default)]
pub struct Problems {
    text: String,
    spans: Vec<Range<usize>>,
}

impl Problems {
    fn add(&mut self, problem: &BadRecord) {
        let start = self.text.len();
        // Writing to memory does not fail.
        let _ = write!(self.text, "{problem}");
        self.spans.push(start..self.text.len());
    }

    pub fn messages(&self) -> Vec<&str> {
        self.spans.iter().map(|span| &self.text[span.clone()]).collect()
    }
}

/// The work on one batch.
struct Lines<'b> {
    decoder: &'b Decoder,
    values: &'b Detector,
    sightings: Sightings<'b>,
    changes: Option<Changes<'b>>,
    was_bad: bool,
    out: Decoded,
}

impl Decoder {
    pub fn decode(&self, view: &View, batch: &Batch) -> Decoded {
        let values = &*self.values.prepare(batch);
        let size: usize =
            batch.iter().flatten().filter_map(|record| record.value).map(<[u8]>::len).sum();
        let room = match view {
            View::Values | View::Changes(..) => 3 * size,
            View::Meta { .. } => 3 * size + 256 * batch.iter().len(),
        };
        let out = Decoded { lines: Vec::with_capacity(room), ..Decoded::default() };
        let sightings = Sightings::new(Listing::FirstOfEachPartition);
        let (mut lines, mut scratch) = (
            Lines { decoder: self, values, sightings, changes: None, was_bad: false, out },
            Scratch::default(),
        );
        let error =
            batch.iter().zip(batch.drafts()).find_map(|(record, draft)| match (record, view) {
                (Ok(record), View::Values) => lines.value(&record, draft).err(),
                (Ok(record), View::Meta { .. } | View::Changes(..)) => {
                    lines.with_key(view, (&record, draft), &mut scratch).err()
                }
                (Err(damage), _) => {
                    lines.out.problems.add(&damage.into());
                    None
                }
            });
        Decoded { strays: lines.sightings.finish(), error, ..lines.out }
    }
}

impl<'b> Lines<'b> {
    #[inline]
    fn value(&mut self, record: &Record<'b>, draft: Option<Draft<'_>>) -> Result<(), RunError> {
        let (start, mut value) = (self.out.lines.len(), Value::default());
        let foresight = Foresight { draft, is_suspect: self.was_bad };
        let read =
            self.decoder.value(self.values, (record, foresight), &mut self.out.lines, &mut value);
        match (&read, &value.problem) {
            (Ok(()), None) => self.out.lines.push(b'\n'),
            _ => self.out.lines.truncate(start),
        }
        read.map(|()| self.take_in(record, &mut value))
    }

    fn with_key(
        &mut self,
        view: &'b View,
        (record, draft): (&Record<'b>, Option<Draft<'_>>),
        scratch: &mut Scratch,
    ) -> Result<(), RunError> {
        scratch.value.clear();
        let mut value = Value::default();
        let foresight = Foresight { draft, is_suspect: self.was_bad };
        self.decoder.value(self.values, (record, foresight), &mut scratch.value, &mut value)?;
        if value.problem.is_none() || matches!(view, View::Meta { keeps_bad: true }) {
            let key = self.decoder.key(record, &mut scratch.key)?;
            if let View::Changes(connector, print) = view {
                let written = value.verdict.as_ref().map(|verdict| &verdict.reading);
                let changes = self.changes.get_or_insert_with(|| Changes::new(connector));
                let print = |change: &Change<'_>| print(change, &mut self.out.lines);
                changes.read(record, key.as_ref(), (&scratch.value, written), print);
            } else {
                value
                    .row(self.decoder, record, key.as_ref(), &scratch.value)
                    .write(Wanted::ALL, &mut self.out.lines);
                self.out.lines.push(b'\n');
            }
            key.iter().for_each(|key| self.take_in_key(record, key));
        }
        self.take_in(record, &mut value);
        Ok(())
    }

    /// Keeps what is to be said of a value.
    #[inline]
    fn take_in(&mut self, record: &Record<'b>, value: &mut Value<'_>) {
        if let Some(verdict) = &value.verdict {
            self.was_bad = verdict.fault.is_some();
            self.sightings.add(self.values, record, verdict, || self.decoder.shown_key(record));
            if verdict.certainty != Certainty::Certain && verdict.fault.is_none() {
                self.keep_doubt(record, "", verdict);
                if let Some(format) = verdict.reading.guessed_format() {
                    warn_once!(
                        "there is no schema, so {} and the values are guesses; Avro always needs \
                         -s or -r",
                        format.title()
                    );
                }
            }
        }
        if let Some(problem) = value.problem.take() {
            self.out.problems.add(&problem);
        }
    }

    fn take_in_key(&mut self, record: &Record<'_>, key: &Key<'_>) {
        if key.is_decoded() {
            self.keep_doubt(record, "key: ", &key.verdict);
        } else if let Some(problem) = key.problem(&self.decoder.keys, record) {
            self.out.problems.add(&problem);
        }
    }

    /// JSON, unlike an annotation, has no way to look like a doubt.
    fn keep_doubt(&mut self, record: &Record<'_>, part: &str, verdict: &Verdict<'_>) {
        let doubts = &mut self.out.doubts;
        if let Some(doubt) = verdict.doubt()
            && doubts.iter().all(|(name, _)| *name != doubt.name())
        {
            doubts.push((doubt.name(), format!("{}: {part}{doubt}", record.place)));
        }
    }
}
