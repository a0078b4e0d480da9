//! A payload with every byte explained.

use crate::detect::{
    BadRecord, Case, Detector, Found, Hint, Label, PrefixChoice, Query, Reading, RunError, as_text,
    check, diagnose,
};
use crate::format::{Format, Plan, Style};
use crate::records::{Form, Frame, Input, Meta, Record};
use crate::wire::{
    Annotator, Check, Coding, Cursor, Fault, FaultKind, Mark, Sink as _, Trace, Value,
};

/// Above this size, the trace behind a diagnosis keeps only the fault's path.
const WHOLE_TRACE_BYTES: usize = 1 << 20;

pub struct Annotation {
    pub heading: Heading,
    pub trace: Trace,
    pub hints: Vec<Hint>,
}

/// What a payload is.
#[derive(Default)]
pub struct Heading {
    /// What to call framing that holds payloads, in place of their format.
    pub framing: Option<&'static str>,
    pub format: Option<Format>,
    pub type_name: Option<String>,
    pub prefix: Option<Label>,
    pub size: Option<usize>,
    pub is_tombstone: bool,
    /// It was read without a schema.
    pub is_guess: bool,
    /// The other formats that read all of a guessed payload.
    pub alternatives: Vec<Format>,
    /// The record's headers: text in quotes, other bytes in hex.
    pub headers: Vec<(String, String)>,
}

impl Heading {
    /// The heading for inputs whose framing is worth showing, and not only their records.
    pub fn of_framing(form: Form) -> Option<Self> {
        let (framing, format) = match form {
            Form::Container => ("Avro container", Some(Format::Avro)),
            Form::Pulsar => ("Pulsar frames", None),
            _ => return None,
        };
        Some(Self { framing: Some(framing), format, ..Self::default() })
    }
}

impl Detector {
    /// A `payload` of `None` is a tombstone.
    pub fn annotate(&self, meta: &Meta, payload: Option<&[u8]>) -> Result<Annotation, RunError> {
        let headers = meta.headers.iter();
        let headers = headers.map(|h| (h.key.clone(), describe(h.value.as_deref()))).collect();
        let Some(payload) = payload else {
            let heading = Heading { is_tombstone: true, headers, ..Heading::default() };
            return Ok(Annotation {
                heading,
                trace: Trace::of(&[], |_| Ok(())),
                hints: Vec::new(),
            });
        };
        let found = self.find(meta, payload, check)?;
        let reading = &found.reading;
        let trace = reading.trace(true);
        let plan = reading.plan.clone().ok();
        let intended = plan.or_else(|| Plan::of(reading.schema?).ok());
        let heading = Heading {
            framing: None,
            format: intended.and_then(Plan::format).or(self.choices.format),
            type_name: intended.and_then(Plan::type_name).map(str::to_owned),
            prefix: reading.prefix.map(|prefix| Label::of(prefix, self.choices.part)),
            size: Some(payload.len()),
            is_tombstone: false,
            is_guess: plan.is_some_and(Plan::is_guess),
            alternatives: self.alternatives(reading),
            headers,
        };
        Ok(Annotation { heading, hints: self.hints(meta, &found, &trace), trace })
    }

    /// The next stretch of `input` with its framing, and the payloads in that annotated.
    pub fn next_frame(&self, input: &mut Input) -> Result<Option<Frame>, RunError> {
        let mut failure = None;
        let frame = input.next_frame(&mut |meta, cursor, sink| {
            self.annotate_within(meta, cursor, sink).unwrap_or_else(|error| {
                failure = Some(error);
                Err(Fault::invalid(cursor.ahead(), "not read"))
            })
        })?;
        failure.map_or(Ok(frame), Err)
    }

    /// Annotates what is left of `cursor`, a payload that lies within a frame and has no prefix.
    fn annotate_within(
        &self,
        meta: &Meta,
        cursor: &mut Cursor<'_>,
        sink: &mut Annotator,
    ) -> Result<Result<(), Fault>, RunError> {
        let query = Query { prefix: PrefixChoice::None, ..self.query(meta, cursor.rest()) };
        Ok(match query.search(check)?.reading.plan {
            Ok(plan) => plan.read(Style::Plain, cursor, sink),
            Err(_) => {
                let span = cursor.ahead();
                sink.value(span, Coding::Bytes, Value::Bytes(cursor.take_rest()));
                let why = format_args!("not decoded: pass its schema with -s or -r");
                sink.mark(span.start, Mark::Unknown, why);
                Ok(())
            }
        })
    }

    /// The fault with its path and its likely causes.
    #[cold]
    pub fn explain(&self, record: &Record<'_>, found: &Found<'_>) -> BadRecord {
        let trace = found.reading.trace(found.reading.content().0.len() <= WHOLE_TRACE_BYTES);
        let hints = self.hints(record.meta, found, &trace);
        BadRecord::new(record.place, self.choices.part, found, trace.fault_path(), hints)
    }

    fn hints(&self, meta: &Meta, found: &Found<'_>, trace: &Trace) -> Vec<Hint> {
        // A payload over a limit may be sound, and each test would run into that limit again.
        let Some(fault) = found.fault.as_ref().filter(|fault| fault.kind() != FaultKind::Limit)
        else {
            return Vec::new();
        };
        let reading = &found.reading;
        diagnose(&Case { query: self.query(meta, reading.payload), reading, fault, trace })
    }

    fn alternatives(&self, reading: &Reading<'_>) -> Vec<Format> {
        let Ok(taken) = reading.plan else { return Vec::new() };
        if !taken.is_guess() || self.choices.format.is_some() {
            return Vec::new();
        }
        let reads =
            |plan: Plan<'_>| plan.read(Style::Plain, &mut reading.body(), &mut Check).is_ok();
        Format::GUESSED
            .into_iter()
            .filter(|&format| {
                Some(format) != taken.format() && Plan::guess(format).is_some_and(reads)
            })
            .collect()
    }
}

fn describe(value: Option<&[u8]>) -> String {
    match value.map(|bytes| as_text(bytes).ok_or(bytes)) {
        None => "null".to_owned(),
        Some(Ok(text)) => serde_json::Value::from(text).to_string(),
        Some(Err(bytes)) => format!("0x{}", hex::encode(bytes)),
    }
}
