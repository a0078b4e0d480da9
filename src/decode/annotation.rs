//! A payload with every byte explained.

use crate::detect::{Detector, Hint, Label, NoPlan, PrefixChoice, Query, RunError, as_text, check};
use crate::format::{Format, Plan, Style};
use crate::records::{Form, Frame, Input, Meta};
use crate::wire::{Annotator, Coding, Cursor, Fault, Mark, Sink as _, Trace, Value};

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
    /// In place of a format: `text` or `long`, as Kafka's own serializers write them.
    pub plain: Option<&'static str>,
    pub type_name: Option<String>,
    pub prefix: Option<Label>,
    pub size: Option<usize>,
    pub is_tombstone: bool,
    /// It was read without a schema.
    pub is_guess: bool,
    /// Why a sound reading may yet be wrong: its name, and in words.
    pub doubt: Option<(&'static str, String)>,
    /// The other formats that read all of a guessed payload.
    pub alternatives: Vec<Format>,
    /// The record's headers: text in quotes, other bytes in hex.
    pub headers: Vec<(String, String)>,
}

impl Heading {
    /// The heading for inputs whose framing is worth showing, and not only their records.
    pub fn of_framing(form: Form) -> Option<Self> {
        let format = (form == Form::Container).then_some(Format::Avro);
        Some(Self { framing: Some(form.framing()?), format, ..Self::default() })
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
        let verdict = self.judge(meta, payload, check)?;
        let reading = &verdict.reading;
        let trace = reading.trace(true);
        let plan = reading.plan.as_ref().ok().copied();
        let intended = plan.or_else(|| Plan::of(reading.schema?).ok());
        let own_format = matches!(reading.plan, Err(NoPlan::Container)).then_some(Format::Avro);
        let doubt = verdict.doubt().filter(|_| verdict.fault.is_none());
        let heading = Heading {
            framing: None,
            format: intended.and_then(Plan::format).or(own_format).or(self.choices.format),
            plain: plan.filter(|plan| plan.is_plain()).map(Plan::format_name),
            type_name: intended.and_then(Plan::type_name).map(str::to_owned),
            prefix: reading.prefix.map(|prefix| Label::of(prefix, self.choices.part)),
            size: Some(payload.len()),
            is_tombstone: false,
            is_guess: plan.is_some_and(Plan::is_guess),
            doubt: doubt.map(|doubt| (doubt.name(), doubt.to_string())),
            alternatives: reading.alternatives(),
            headers,
        };
        let hints = match &verdict.fault {
            Some(fault) => self.hints(meta, reading, fault, &trace),
            None => {
                heading.plain.and_then(|_| self.hint_for_text(meta, payload)).into_iter().collect()
            }
        };
        Ok(Annotation { heading, trace, hints })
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
        Ok(match query.judge(check)?.reading.plan {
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
}

fn describe(value: Option<&[u8]>) -> String {
    match value.map(|bytes| as_text(bytes).ok_or(bytes)) {
        None => "null".to_owned(),
        Some(Ok(text)) => serde_json::Value::from(text).to_string(),
        Some(Err(bytes)) => format!("0x{}", hex::encode(bytes)),
    }
}
