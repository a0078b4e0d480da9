//! Reading a record's key and value as JSON, the way that the flags say.

use std::sync::Arc;

use super::consumer::Consumer;
use super::key::{Key, ShownKey};
use super::recipe::Recipe;
use super::row::Row;
use crate::detect::{BadRecord, Detector, Reading, RunError, Verdict};
use crate::format::{Draft, Style};
use crate::records::Record;
use crate::wire::JsonSink;

#[derive(Clone)]
pub struct Decoder {
    pub values: Detector,
    pub keys: Detector,
    pub style: Style,
    pub consumer: Option<Arc<Consumer>>,
    /// Layers were taken off the values before they were read.
    pub is_unwrapped: bool,
}

/// What is known of a value before it is read.
#[derive(Clone, Copy, Default)]
pub(super) struct Foresight<'d> {
    pub draft: Option<Draft<'d>>,
    /// The one before it was bad. Those come in runs, and are found sooner with no JSON written.
    pub is_suspect: bool,
}

/// What came of reading a value.
#[derive(Default)]
pub struct Value<'a> {
    /// `None` for a tombstone.
    pub verdict: Option<Verdict<'a>>,
    pub problem: Option<Box<BadRecord>>,
}

impl<'a> Value<'a> {
    /// `json` is what the reading appended.
    #[inline]
    pub fn row<'r>(
        &'r self,
        decoder: &Decoder,
        record: &'r Record<'a>,
        key: Option<&'r Key<'a>>,
        json: &'r [u8],
    ) -> Row<'r, 'a> {
        let prefix = self.verdict.as_ref().and_then(|verdict| verdict.reading.prefix);
        let Decoder { style, is_unwrapped, .. } = *decoder;
        let is_resolved = decoder.consumer.is_some();
        let recipe = self.verdict.as_ref().map(|it| Recipe {
            reading: &it.reading,
            is_resolved,
            is_unwrapped,
        });
        Row {
            record,
            key,
            style,
            prefix,
            recipe,
            value: self.problem.as_deref().map_or(Ok(json), Err),
        }
    }
}

/// The buffers that a batch's records use in turn.
#[derive(Default)]
pub struct Scratch {
    pub(super) key: Vec<u8>,
    pub(super) value: Vec<u8>,
    pub(super) row: Vec<u8>,
}

impl Decoder {
    /// Appends the JSON of a record's value, as the consumer reads it if there is one. After a
    /// problem that JSON is junk. `values` is the batch's detector, and `value` is yet empty.
    #[inline(always)]
    pub(super) fn value<'a>(
        &self,
        values: &'a Detector,
        (record, Foresight { draft, is_suspect }): (&Record<'a>, Foresight<'_>),
        out: &mut Vec<u8>,
        value: &mut Value<'a>,
    ) -> Result<(), RunError> {
        let Some(payload) = record.value else {
            out.extend_from_slice(b"null");
            return Ok(());
        };
        let (start, verdict) = (out.len(), value.verdict.insert(Verdict::open(payload)));
        values.reach(record.meta, verdict, |reading: &Reading<'a>| {
            out.truncate(start);
            let Some(draft) = draft.filter(|&draft| self.has_made(draft, reading)) else {
                if is_suspect && let Ok(plan) = reading.plan {
                    plan.check_suspect(self.style, reading.body())?;
                }
                return reading.read(self.style, &mut JsonSink::new(out));
            };
            out.extend_from_slice(draft.json);
            Ok(())
        })?;
        if verdict.fault.is_some() || self.consumer.is_some() {
            value.problem = self.problem(values, record, verdict, (out, start));
        }
        Ok(())
    }

    /// Whether `reading` is the one that wrote `draft`.
    #[inline]
    fn has_made(&self, draft: Draft<'_>, reading: &Reading<'_>) -> bool {
        let is_bare = reading.prefix.is_none() && reading.entry.is_none();
        (is_bare && reading.schema.is_some() && self.style == Style::Plain)
            && reading.plan.as_ref().is_ok_and(|plan| plan.format() == Some(draft.format))
    }

    /// Replaces the JSON from `start` on with what the consumer reads.
    fn problem(
        &self,
        values: &Detector,
        record: &Record<'_>,
        verdict: &Verdict<'_>,
        (out, start): (&mut Vec<u8>, usize),
    ) -> Option<Box<BadRecord>> {
        let reading = &verdict.reading;
        let problem = match (&verdict.fault, &self.consumer) {
            (None, consumer) => self.consume(consumer.as_ref()?, record, reading, (out, start))?,
            (Some(fault), consumer) => {
                // A consumer may get past the fault, as by taking a string for bytes.
                if let Some(consumer) = consumer.as_ref().filter(|_| reading.plan.is_ok()) {
                    self.consume(consumer, record, reading, (out, start))?;
                }
                values.explain(record, reading, fault)
            }
        };
        Some(problem.with_key(self.shown_key(record)).into())
    }

    #[inline]
    pub(super) fn key<'a>(
        &'a self,
        record: &Record<'a>,
        buffer: &'a mut Vec<u8>,
    ) -> Result<Option<Key<'a>>, RunError> {
        Key::read(&self.keys, self.style, record, buffer)
    }

    pub(super) fn shown_key(&self, record: &Record<'_>) -> Option<ShownKey> {
        ShownKey::of(&self.keys, self.style, record)
    }

    fn consume(
        &self,
        consumer: &Consumer,
        record: &Record<'_>,
        written: &Reading<'_>,
        (out, start): (&mut Vec<u8>, usize),
    ) -> Option<BadRecord> {
        consumer.reread(written, |reading| {
            out.truncate(start);
            let fault = reading.read(self.style, &mut JsonSink::new(out)).err()?;
            let (part, path) = (self.values.choices.part, reading.trail().path());
            Some(BadRecord::new(record.place, part, (&reading, &fault), path, Vec::new()))
        })
    }
}
