//! A payload with every byte explained.

use super::consumer::{Consumer, Harm, Loss};
use super::decoder::Decoder;
use super::key::Key;
use super::row::Row;
use crate::detect::{Detector, Hint, Label, NoPlan, PrefixChoice, Query, RunError, check};
use crate::format::{Format, Plan, Style};
use crate::prefix::Part;
use crate::records::{Form, Frame, Header, Input, Meta, Record};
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
    /// If it is shown as a consumer reads it: the values that this does not get as written.
    pub losses: Option<Vec<Loss>>,
    /// Beside a value: as JSON, or else in hex.
    pub key: Option<String>,
    pub timestamp: Option<i64>,
    pub headers: Vec<Header>,
    /// What `decode --meta` puts around the value.
    pub record: serde_json::Map<String, serde_json::Value>,
}

impl Heading {
    /// The heading for inputs whose framing is worth showing, and not only their records.
    pub fn of_framing(form: Form) -> Option<Self> {
        let format = (form == Form::Container).then_some(Format::Avro);
        Some(Self { framing: Some(form.framing()?), format, ..Self::default() })
    }
}

impl Decoder {
    /// The side of `record` that `detector` reads, as the consumer sees it if there is one.
    pub fn annotate(
        &self,
        detector: &Detector,
        record: &Record<'_>,
    ) -> Result<Annotation, RunError> {
        let meta = record.meta;
        let mut annotation = match detector.payload(record) {
            Some(payload) => detector.annotate(meta, payload, self.consumer.as_deref())?,
            None => Annotation {
                heading: Heading { is_tombstone: true, ..Heading::default() },
                trace: Trace::of(&[], |_| Ok(())),
                hints: Vec::new(),
            },
        };
        let (mut key, mut row) = (Vec::new(), Vec::new());
        let (heading, key) = (&mut annotation.heading, self.key(record, &mut key)?);
        Row {
            record,
            key: key.as_ref(),
            style: Style::Plain,
            prefix: None,
            recipe: None,
            value: Ok(&[]),
        }
        .write_without_value(&mut row);
        let spell = |key: Key<'_>| match key.json {
            Some(json) => String::from_utf8_lossy(json).into_owned(),
            None => format!("0x{}", hex::encode(key.bytes)),
        };
        heading.key = key.filter(|_| detector.choices.part == Part::Value).map(spell);
        (heading.timestamp, heading.headers) = (meta.timestamp, meta.headers.clone());
        heading.record = serde_json::from_slice(&row).unwrap_or_default();
        Ok(annotation)
    }
}

impl Detector {
    fn annotate(
        &self,
        meta: &Meta,
        payload: &[u8],
        consumer: Option<&Consumer>,
    ) -> Result<Annotation, RunError> {
        let verdict = self.judge(meta, payload, check)?;
        let reading = &verdict.reading;
        // A consumer may get past the writer's fault, as by taking a string for bytes.
        let consumed = (consumer.map(|it| (it, it.reread(reading, |own| own.trace(true)))))
            .filter(|(_, trace)| verdict.fault.is_none() || trace.first_fault().is_none());
        let losses = consumed.as_ref().map(|(consumer, _)| {
            let losses = consumer.losses(reading).into_iter();
            losses.filter(|loss| loss.harm != Harm::Refused).collect()
        });
        let fault = verdict.fault.as_ref().filter(|_| consumed.is_none());
        let trace = consumed.map_or_else(|| reading.trace(true), |(_, trace)| trace);
        let plan = reading.plan.as_ref().ok().copied();
        let intended = plan.or_else(|| Plan::of(reading.schema?).ok());
        let own_format = matches!(reading.plan, Err(NoPlan::Container)).then_some(Format::Avro);
        let doubt = verdict.doubt().filter(|_| verdict.fault.is_none());
        let heading = Heading {
            format: intended.and_then(Plan::format).or(own_format).or(self.choices.format),
            plain: plan.filter(|plan| plan.is_plain()).map(Plan::format_name),
            type_name: intended.and_then(Plan::type_name).map(str::to_owned),
            prefix: reading.prefix.map(|prefix| Label::of(prefix, self.choices.part)),
            size: Some(payload.len()),
            is_guess: plan.is_some_and(Plan::is_guess),
            doubt: doubt.map(|doubt| (doubt.name(), doubt.to_string())),
            alternatives: reading.alternatives(),
            losses,
            ..Heading::default()
        };
        let hints = match fault {
            Some(fault) => self.hints(meta, reading, fault),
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
