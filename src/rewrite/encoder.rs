//! JSON values to payloads.

use super::framer::{Draft, NewPrefix};
use super::meaning::NewIdMeaning;
use crate::detect::{Choices, PrefixChoice, Reading, RunError, header};
use crate::format::{EncodeError, Plan, Style};
use crate::prefix::Part;
use crate::records::{Batch, BrokenInput, Place, Record};
use crate::wire::{Check, Cursor, Fault, Span};

/// What a JSON `null` stands for where the type itself can be null.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum NullMeans {
    /// A null value, encoded with the schema
    Value,
    /// A record with no value
    Tombstone,
}

pub struct Encoder<'s> {
    pub plan: Plan<'s>,
    pub style: Style,
    pub null: Option<NullMeans>,
    pub target: Option<NewPrefix>,
    choices: &'s Choices,
    meaning: NewIdMeaning,
}

/// Why a record has no payload.
#[derive(Debug, thiserror::Error)]
pub enum Unfit<'a> {
    #[error("{0}")]
    Damaged(&'a BrokenInput),
    #[error("{0}: not JSON: {1}")]
    NotJson(Place<'a>, Fault),
    #[error("{0}: {1}")]
    Misfit(Place<'a>, EncodeError),
}

/// The bodies of a batch's values, up to the first that has none.
#[derive(Default)]
pub struct Bodies {
    bytes: Vec<u8>,
    /// One for each record.
    made: Vec<Result<Span, EncodeError>>,
}

impl<'s> Encoder<'s> {
    pub fn new(
        (plan, choices): (Plan<'s>, &'s Choices),
        style: Style,
        null: Option<NullMeans>,
        target: Option<NewPrefix>,
    ) -> Self {
        Self { plan, style, null, target, choices, meaning: NewIdMeaning::default() }
    }

    /// The costly part, for any core to do.
    pub fn bodies(&self, batch: &Batch) -> Bodies {
        let mut bodies = Bodies::default();
        for text in batch.iter().map(|record| record.ok().and_then(|record| record.value)) {
            let start = bodies.bytes.len();
            let write = |text| self.plan.write_text(self.style, text, &mut bodies.bytes);
            let made = text.map_or(Ok(()), write).map(|()| Span::new(start, bodies.bytes.len()));
            if bodies.made.push_mut(made).is_err() && !text.is_some_and(is_null) {
                break;
            }
        }
        bodies
    }

    /// `record` with the `body` that was made of its value.
    pub fn encode<'d>(
        &self,
        record: Result<Record<'d>, &'d BrokenInput>,
        body: Result<&[u8], &EncodeError>,
        draft: &'d mut Draft,
    ) -> Result<Result<Record<'d>, Unfit<'d>>, RunError> {
        let record = match &record {
            Ok(record) => record,
            Err(damage) => return Ok(Err(Unfit::Damaged(damage))),
        };
        let Some(text) = record.value else { return Ok(Ok(*record)) };
        let body = match (is_null(text), self.null, body) {
            (true, None, Ok(_)) if self.plan.has_null() => {
                return Err(RunError::Usage(format!(
                    "{}: null is a value of this type, and could also mean a tombstone; \
                     pass --null value or --null tombstone",
                    record.place
                )));
            }
            (true, Some(NullMeans::Tombstone) | None, _) => {
                return Ok(Ok(Record { value: None, ..*record }));
            }
            (_, _, Err(misfit)) => {
                return Ok(Err(
                    match Plan::Json(None).read(Style::Spec, &mut Cursor::new(text), &mut Check) {
                        Ok(()) => Unfit::Misfit(record.place, misfit.clone()),
                        Err(fault) => Unfit::NotJson(record.place, fault),
                    },
                ));
            }
            (_, _, Ok(body)) => body,
        };
        draft.reset();
        // An ID in a header is that of the old value, and readers would take it first.
        let old = header::prefix(record.meta, Part::Value).ok().flatten();
        match (self.target, old) {
            (Some(target), _) => self.meaning.check(target.id, record.meta, self.choices)?,
            (None, Some(old)) if self.choices.prefix != PrefixChoice::None => {
                return Err(RunError::Usage(format!(
                    "{}: a header has the schema ID {}, which may not be this schema's; pass --id \
                     with --place header to write one, or --prefix none to remove it",
                    record.place, old.id
                )));
            }
            (None, _) => {}
        }
        let reading = Reading { plan: Ok(self.plan), ..Reading::new(body, old) };
        draft.frame(record.meta, Part::Value, &reading, self.plan.format(), self.target)?;
        Ok(Ok(draft.over(record)))
    }
}

impl Bodies {
    pub fn iter(&self) -> impl Iterator<Item = Result<&[u8], &EncodeError>> {
        self.made.iter().map(|made| made.as_ref().map(|span| &self.bytes[span.range()]))
    }
}

fn is_null(text: &[u8]) -> bool {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).trim_ascii() == b"null"
}
