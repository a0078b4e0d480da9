//! Records to JSON Lines.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::change::{Change, Connector};
use super::consumer::Consumer;
use super::header_value;
use super::version::VersionSource;
use crate::detect::{BadRecord, Certainty, Detector, Reading, RunError, Verdict, Window, as_text};
use crate::format::{Style, json};
use crate::records::{Batch, Record};
use crate::system::diagnostics::warn_once;
use crate::wire::JsonSink;

pub struct Decoder {
    pub values: Detector,
    pub keys: Detector,
    pub style: Style,
    pub consumer: Option<Consumer>,
    pub view: View,
    /// Where the version is, and which versions to keep: all, if none are listed.
    pub versions: Option<(VersionSource, Vec<String>)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum View {
    Values,
    /// Each value with its position, headers, key and schema ID.
    Meta,
    /// Debezium's change events.
    Changes(Connector),
}

/// What came of one batch.
#[derive(Default)]
pub struct Decoded {
    pub json: Vec<u8>,
    pub changes: Vec<Change>,
    pub problems: Vec<BadRecord>,
    /// The first record in each kind of doubt: the doubt's name, and a warning.
    pub doubts: Vec<(&'static str, String)>,
    /// Records left out for their version.
    pub unselected: u64,
    /// What stopped the batch, behind all the above.
    pub error: Option<RunError>,
}

impl Decoded {
    /// JSON, unlike an annotation, has no way to look like a doubt.
    fn keep_doubt(&mut self, record: &Record<'_>, part: &str, verdict: &Verdict<'_>) {
        if let Some(doubt) = verdict.doubt()
            && self.doubts.iter().all(|(name, _)| *name != doubt.name())
        {
            self.doubts.push((doubt.name(), format!("{}: {part}{doubt}", record.place)));
        }
    }
}

impl Decoder {
    pub fn decode(&self, batch: &Batch) -> Decoded {
        let values = &*self.values.prepare(batch);
        let size: usize =
            batch.iter().flatten().filter_map(|record| record.value).map(<[u8]>::len).sum();
        let mut out = Decoded { json: Vec::with_capacity(3 * size), ..Decoded::default() };
        for record in batch.iter() {
            let start = out.json.len();
            let done = match record {
                Ok(record) => self.record(values, &record, &mut out),
                Err(damage) => {
                    out.problems.push(damage.into());
                    Ok(())
                }
            };
            if let Err(error) = done {
                out.json.truncate(start);
                out.error = Some(error);
                break;
            }
        }
        out
    }

    #[inline]
    fn record(
        &self,
        values: &Detector,
        record: &Record<'_>,
        out: &mut Decoded,
    ) -> Result<(), RunError> {
        let start = out.json.len();
        let (mut prefix, mut written) = (None, None);
        if let Some(payload) = record.value {
            let verdict = self.value(values, record, payload, &mut out.json)?;
            let (reading, json) = (&verdict.reading, &mut out.json);
            let problem = match &verdict.fault {
                None => self.consume(record, reading, start, json),
                // A consumer may get past the fault, as by taking a string for bytes.
                Some(_)
                    if self.consumer.is_some()
                        && reading.plan.is_ok()
                        && self.consume(record, reading, start, json).is_none() =>
                {
                    None
                }
                Some(fault) => Some(values.explain(record, reading, fault)),
            };
            if verdict.certainty != Certainty::Certain && verdict.fault.is_none() {
                out.keep_doubt(record, "", &verdict);
                warn_of_a_guess(reading);
            }
            if let Some(problem) = problem {
                out.json.truncate(start);
                if self.is_selected(record, None).unwrap_or(true) {
                    out.problems.push(problem);
                } else {
                    out.unselected += 1;
                }
                return Ok(());
            }
            prefix = verdict.reading.prefix;
            if matches!(self.view, View::Changes(_)) {
                written = Some(verdict.reading);
            }
        } else {
            out.json.extend_from_slice(b"null");
        }
        if self.is_selected(record, Some(&out.json[start..])) == Some(false) {
            out.json.truncate(start);
            out.unselected += 1;
            return Ok(());
        }
        if self.view == View::Values {
            out.json.push(b'\n');
            return Ok(());
        }
        let value = out.json.split_off(start);
        let mut wrapper = self.wrapper(record, out)?;
        if let View::Changes(connector) = &self.view {
            let value = json::parse_keeping_last(&value).unwrap_or_default();
            out.changes.push(Change::of(record, &wrapper, &value, written.as_ref(), connector));
            return Ok(());
        }
        wrapper["prefix"] = prefix.map(|prefix| prefix.kind().name()).into();
        wrapper["schema_id"] = prefix.map(|prefix| prefix.id.to_json()).into();
        wrapper["tombstone"] = record.value.is_none().into();
        let head = json::print(&wrapper);
        let head = head.strip_suffix('}').unwrap_or(&head);
        out.json.extend([head.as_bytes(), b",\"value\":", &value, b"}\n"].concat());
        Ok(())
    }

    /// Appends the payload's JSON as its writer meant it. After a fault, what it appended is junk.
    #[inline]
    pub fn value<'a>(
        &self,
        detector: &'a Detector,
        record: &Record<'a>,
        payload: &'a [u8],
        out: &mut Vec<u8>,
    ) -> Result<Verdict<'a>, RunError> {
        let start = out.len();
        let attempt = |reading: &Reading<'a>| {
            out.truncate(start);
            reading.read(self.style, &mut JsonSink(out))
        };
        detector.judge(record.meta, payload, attempt)
    }

    /// Replaces the JSON from `start` on with what the consumer reads, if there is a consumer.
    #[inline]
    pub fn consume(
        &self,
        record: &Record<'_>,
        written: &Reading<'_>,
        start: usize,
        out: &mut Vec<u8>,
    ) -> Option<BadRecord> {
        self.consumer.as_ref()?.reread(written, |reading| {
            out.truncate(start);
            let fault = reading.read(self.style, &mut JsonSink(out)).err()?;
            let (part, path) = (self.values.choices.part, reading.trace(false).fault_path());
            Some(BadRecord::new(record.place, part, (&reading, &fault), path, Vec::new()))
        })
    }

    /// `None` if there is no selection, or if it takes the value and that could not be read.
    #[inline]
    fn is_selected(&self, record: &Record<'_>, decoded: Option<&[u8]>) -> Option<bool> {
        let (source, wanted) = self.versions.as_ref().filter(|(_, wanted)| !wanted.is_empty())?;
        if matches!(source, VersionSource::Pointer(_)) {
            decoded?;
        }
        // A tombstone without a version deletes its key in all of them.
        let version = source.find(record, decoded);
        Some(version.map_or(record.value.is_none(), |version| wanted.contains(&version)))
    }

    /// The record's position, headers and key.
    pub(super) fn wrapper(
        &self,
        record: &Record<'_>,
        out: &mut Decoded,
    ) -> Result<Value, RunError> {
        let meta = record.meta;
        let mut wrapper = json!({
            "input": record.place.input,
            "record": record.place.number,
            "topic": meta.topic.as_deref(),
            "partition": meta.partition,
            "offset": meta.offset,
            "timestamp": meta.timestamp,
            "headers": meta.headers.iter().map(header_value::to_json).collect::<Value>(),
            "key": null,
        });
        if let Some(id) = meta.message_id {
            wrapper["message_id"] = id.to_string().into();
        }
        if let Some(version) = meta.schema_version {
            wrapper["schema_version"] = version.into();
        }
        let Some(key) = record.key else { return Ok(wrapper) };
        let mut decoded = Vec::new();
        let verdict = self.value(&self.keys, record, key, &mut decoded)?;
        let reading = &verdict.reading;
        // A short key reads as Protobuf or Thrift by chance too often for a guess to be of use.
        let is_guess = reading.plan.as_ref().is_ok_and(|plan| plan.is_guess());
        match (&verdict.fault, as_text(key)) {
            (None, _) if !is_guess => {
                wrapper["key"] = json::parse_keeping_last(&decoded).unwrap_or_default();
                if let Some(window) = Window::read(reading.split_window().1) {
                    wrapper["window"] = window.to_json();
                }
                out.keep_doubt(record, "key: ", &verdict);
            }
            (_, Some(text)) if reading.schema.is_none() => wrapper["key"] = text.into(),
            _ => wrapper["key_base64"] = STANDARD.encode(key).into(),
        }
        let has_id = reading.schema.is_some() || verdict.doubt_of_prefix().is_none();
        if let Some(prefix) = reading.prefix.filter(|_| has_id) {
            wrapper["key_schema_id"] = prefix.id.to_json();
        }
        if let Some(fault) = verdict.fault.as_ref().filter(|_| reading.schema.is_some()) {
            out.problems.push(self.keys.explain(record, reading, fault));
        }
        Ok(wrapper)
    }
}

fn warn_of_a_guess(reading: &Reading<'_>) {
    if let Some(format) = reading.guessed_format() {
        warn_once!(
            "with no schema, {} and its values are guesses; Avro always needs -s or -r",
            format.title()
        );
    }
}
