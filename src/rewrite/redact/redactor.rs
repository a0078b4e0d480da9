//! One record without its data: how far its verdict can be trusted, and what lies around a body.

use std::fmt::{self, Display};
use std::io::Write as _;

use flate2::write::ZlibEncoder;

use super::keep::KeepList;
use super::placeholder::{self, FILLER};
use super::search::{self, Symptom};
use super::stencil::Stencil;
use crate::detect::{
    Detector, Doubt, NoPlan, PrefixChoice, Reading, RunError, Verdict, Window, check, header,
};
use crate::format::Format;
use crate::prefix::{Part, Prefix, SchemaId, Selector};
use crate::records::{Header, Meta, OutputError, Record};

/// The bytes of a message index two levels deep.
const SHORT_SELECTOR: usize = 3;

pub struct Redactor<'a> {
    pub keys: &'a Detector,
    pub values: &'a Detector,
    pub keep: &'a KeepList,
}

pub struct Redacted {
    meta: Meta,
    key: Option<Vec<u8>>,
    value: Option<Vec<u8>>,
    pub setbacks: Vec<Setback>,
}

/// What was lost besides the data. It holds nothing of the original, so it can be printed.
#[derive(Debug)]
pub enum Setback {
    /// Its structure is not known for sure, so it is all filler.
    Overwritten { why: Unsure, had_fault: bool },
    /// With every placeholder it reads otherwise than it did: with this fault, or with none.
    ReadsOtherwise(Part, Option<Symptom>),
}

#[derive(Clone, Copy, Debug)]
pub enum Unsure {
    Prefix,
    Long,
    Selector,
    Guess(Format),
    NoSchema,
    Container,
}

impl Redacted {
    pub fn over<'a>(&'a self, record: &Record<'a>) -> Record<'a> {
        let (key, value) = (self.key.as_deref(), self.value.as_deref());
        Record { place: record.place, meta: &self.meta, key, value }
    }
}

impl Redactor<'_> {
    pub fn redact(&self, record: &Record<'_>) -> Result<Redacted, RunError> {
        let Meta { partition, offset, timestamp, schema_version, message_id, .. } = *record.meta;
        let (topic, headers) = (record.meta.topic.clone(), self.headers(record.meta));
        let meta =
            Meta { topic, partition, offset, timestamp, headers, schema_version, message_id };
        let mut out = Redacted { meta, key: None, value: None, setbacks: Vec::new() };
        let mut prefix = None;
        if let Some(value) = record.value {
            let verdict = self.values.judge(record.meta, value, check)?;
            prefix = verdict.reading.prefix;
            out.value = Some(self.payload(self.values, &verdict, prefix, &mut out)?);
        }
        out.key = match record.key {
            Some(key) if self.keep.has_whole_key() => Some(key.to_vec()),
            Some(key) => {
                let verdict = self.keys.judge(record.meta, key, check)?;
                Some(self.payload(self.keys, &verdict, prefix, &mut out)?)
            }
            None => None,
        };
        Ok(out)
    }

    fn headers(&self, meta: &Meta) -> Vec<Header> {
        let redact = |(index, Header { key, value }): (usize, &Header)| {
            let framing = header::framing(meta, index);
            let kept = if self.keep.has_header(key) { Some(usize::MAX) } else { framing };
            let mut name = key.clone().into_bytes();
            if kept.is_none() && !self.keep.names {
                placeholder::text(FILLER, Some(index), &mut name);
            }
            let value = value.as_deref().map(|value| overwritten(value, kept.unwrap_or(0)));
            Header { key: String::from_utf8_lossy(&name).into(), value }
        };
        meta.headers.iter().enumerate().map(redact).collect()
    }

    fn payload(
        &self,
        detector: &Detector,
        verdict: &Verdict<'_>,
        values_prefix: Option<Prefix<'_>>,
        out: &mut Redacted,
    ) -> Result<Vec<u8>, RunError> {
        let (reading, part) = (&verdict.reading, detector.choices.part);
        // Most keys have no schema, and nobody expects more of those than their length.
        let matters = part == Part::Value || reading.schema.is_some();
        let doubt_of_prefix = match may_be_long(detector, verdict) {
            true => Some(Unsure::Long),
            false => (!is_prefix_sure(detector, verdict, values_prefix)).then_some(Unsure::Prefix),
        };
        // Whether such a key passes for a number, for JSON or for text depends on its value.
        let has_format = reading.plan.as_ref().is_ok_and(|plan| plan.format().is_some());
        let is_opaque =
            !(matters || reading.format.is_some() || (has_format && self.keep.has_path_in(part)));
        let unsure = doubt_of_prefix.or(is_opaque.then_some(Unsure::NoSchema));
        if let Some(why) = unsure.or_else(|| doubt_of_body(reading)) {
            let had_fault = verdict.fault.is_some() && reading.plan.is_ok();
            let is_lost = matters && !reading.payload.is_empty();
            out.setbacks.extend(is_lost.then_some(Setback::Overwritten { why, had_fault }));
            let prefix = reading.prefix.filter(|_| doubt_of_prefix.is_none());
            return Ok(overwritten(reading.payload, prefix.map_or(0, |prefix| prefix.len())));
        }
        let stencil = Stencil::cut(reading, part, self.keep);
        let first_draft =
            || stencil.with_short_booleans().next().map(|it| search::first_draft(&it));
        if !matters {
            return framed(reading, &first_draft().unwrap_or_default());
        }
        let read = |content: &[u8]| {
            let payload = framed(reading, content)?;
            Ok(Symptom::of(&detector.query(&out.meta, &payload).judge(check)?.reading))
        };
        let symptom = Symptom::of(reading);
        for shortened in stencil.with_short_booleans() {
            let wanted = symptom.as_ref().map(|it| it.at(stencil.offset_in(&shortened, it.offset)));
            if let Some(content) = search::fill(&shortened, wanted.as_ref(), read)? {
                return framed(reading, &content);
            }
        }
        let content = first_draft().unwrap_or_default();
        let found = read(&content)?;
        out.setbacks.push(Setback::ReadsOtherwise(part, found));
        framed(reading, &content)
    }
}

/// Whether its prefix may be the first bytes of a Kafka long. Three bytes are a body of many
/// schemas, so it takes the user's word, or a registry's schema that reads them.
fn may_be_long(detector: &Detector, verdict: &Verdict<'_>) -> bool {
    let reading = &verdict.reading;
    reading.split_window().0.len() == size_of::<i64>()
        && reading.prefix.is_some_and(|prefix| prefix.len() > 0)
        && detector.choices.prefix == PrefixChoice::Auto
        && !(reading.is_by_registry() && verdict.fault.is_none() && verdict.doubt().is_none())
}

/// Whether the bytes that were taken for a prefix cannot be data, nor the other way round.
fn is_prefix_sure(detector: &Detector, verdict: &Verdict<'_>, values: Option<Prefix<'_>>) -> bool {
    let (reading, doubt) = (&verdict.reading, verdict.doubt_of_prefix());
    let Some(prefix) = reading.prefix.filter(|it| it.len() > 0) else { return doubt.is_none() };
    let is_proven = reading.entry.is_some()
        || detector.choices.prefix != PrefixChoice::Auto
        || (reading.schema.is_some() && verdict.fault.is_none() && doubt.is_none());
    // Two bytes of magic are too few to vouch for sixteen of an ID.
    let is_issued = !matches!(prefix.id, SchemaId::Glue(uuid) if uuid.get_version_num() != 4);
    // A key that starts with a small number starts like a prefix.
    let is_usual = reading.schema.is_some() || values.is_some_and(|it| it.kind() == prefix.kind());
    let is_likely = matches!(doubt, None | Some(Doubt::UnreadBody(_)));
    is_proven || (prefix.is_convincing() && is_issued && is_usual && is_likely)
}

fn doubt_of_body(reading: &Reading<'_>) -> Option<Unsure> {
    // A name, or a long path of indexes, may be data unless the schema has such a message.
    let is_strange = |(selector, length): &(Selector, usize)| {
        *length > SHORT_SELECTOR && reading.schema.is_none_or(|it| selector.messages(it).is_empty())
    };
    match &reading.plan {
        Ok(_) if reading.selector.as_ref().is_some_and(is_strange) => Some(Unsure::Selector),
        Ok(_) => reading.guessed_format().map(Unsure::Guess),
        Err(NoPlan::Broken(_)) => None,
        Err(NoPlan::NoSchema | NoPlan::NoId { .. }) => Some(Unsure::NoSchema),
        Err(NoPlan::Container) => Some(Unsure::Container),
    }
}

/// Filler for all but the first `kept` bytes.
fn overwritten(bytes: &[u8], kept: usize) -> Vec<u8> {
    let mut out = bytes[..kept.min(bytes.len())].to_vec();
    out.resize(bytes.len(), FILLER);
    out
}

/// The payload that has `content` in place of the reading's.
fn framed(reading: &Reading<'_>, content: &[u8]) -> Result<Vec<u8>, RunError> {
    let mut payload = match reading.prefix.filter(|_| reading.inflated.is_some()) {
        Some(prefix) => {
            let prefix = reading.payload[..prefix.len()].to_vec();
            let mut encoder = ZlibEncoder::new(prefix, flate2::Compression::default());
            encoder.write_all(content).and_then(|()| encoder.finish()).map_err(OutputError::from)?
        }
        None => content.to_vec(),
    };
    payload.extend(Window::earliest(reading.window));
    Ok(payload)
}

impl Setback {
    /// Whether the output no longer shows what is wrong with the record, or that nothing is.
    pub const fn is_finding(&self) -> bool {
        !matches!(self, Self::Overwritten { had_fault: false, .. })
    }
}

impl Display for Setback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Overwritten { why, had_fault } => {
                let fault = if *had_fault { ", with its fault" } else { "" };
                write!(f, "overwritten whole{fault}, as ")?;
                match why {
                    Unsure::Prefix => f.write_str("its prefix is in doubt; pass --prefix or -r"),
                    Unsure::Long => f.write_str(
                        "it may be a Kafka long, which starts like a schema ID; \
                         if it has a prefix, pass --prefix",
                    ),
                    Unsure::Selector => f.write_str(
                        "its message index or name may be data; pass a schema that has it with -s",
                    ),
                    Unsure::Guess(format) => write!(
                        f,
                        "{} is only a guess; to keep its structure, pass -s, -r or -f {}",
                        format.title(),
                        format.name()
                    ),
                    Unsure::NoSchema => f.write_str("its schema is not known; pass it with -s"),
                    Unsure::Container => {
                        f.write_str("it is an Avro container; save it to a file, and redact that")
                    }
                }
            }
            Self::ReadsOtherwise(part, None) => write!(
                f,
                "the {}'s fault went with the data; keep the faulty value with --keep",
                part.name()
            ),
            Self::ReadsOtherwise(part, Some(Symptom { offset, path, .. })) => write!(
                f,
                "without the data, the {} has another fault, at offset {offset}{}{path}; if the \
                 schema rejects the placeholder, keep that value with --keep",
                part.name(),
                if path.is_empty() { "" } else { ", in " }
            ),
        }
    }
}
