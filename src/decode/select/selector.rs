//! The choice on one record.

use std::sync::OnceLock;

use super::criterion::{Criterion, KeyPattern};
use crate::decode::decoder::{Decoder, Foresight, Scratch, Value};
use crate::decode::jq::Expression;
use crate::decode::key::{Key, ShownKey};
use crate::decode::row::Wanted;
use crate::decode::version::VersionSource;
use crate::detect::{BadRecord, Detector, RunError};
use crate::records::Record;
use crate::system::diagnostics::warn_once;

pub struct Selector {
    pub(super) decoder: Decoder,
    /// All must be met. Those that need the value come last.
    criteria: Vec<Criterion>,
    wanted: Wanted,
    /// How many matches end the search.
    pub max: Option<u64>,
    pub(super) telling: Telling,
    /// One that did not match, to show what keys look like.
    pub(super) other_key: OnceLock<ShownKey>,
}

/// How the user learns of a record that cannot be judged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Telling {
    InFull,
    /// The command gets it if it cannot be decoded, and reports it like any bad record.
    ByCommand,
    /// Its key and its fault are data, which is not to be shown.
    PlaceOnly,
}

pub enum Choice {
    Kept,
    Left,
    /// An expression fails on a tombstone, as one about the value is apt to.
    Valueless,
    /// Its value was needed, and cannot be decoded.
    Bad(Box<BadRecord>),
    /// Its key was needed and is bad or only bytes, or an expression fails on it.
    Unjudged(Box<BadRecord>),
}

impl Selector {
    pub fn new(decoder: Decoder, mut criteria: Vec<Criterion>, max: Option<u64>) -> Self {
        criteria.sort_by_key(Criterion::needs_value);
        let wanted =
            expressions(&criteria).map(Expression::wanted).fold(Wanted::default(), Wanted::and);
        Self {
            decoder,
            criteria,
            wanted,
            max,
            telling: Telling::InFull,
            other_key: OnceLock::new(),
        }
    }

    pub fn telling(self, telling: Telling) -> Self {
        Self { telling, ..self }
    }

    /// Whether it keeps every record.
    pub fn is_idle(&self) -> bool {
        self.criteria.is_empty() && self.max.is_none()
    }

    pub(super) fn expressions(&self) -> impl Iterator<Item = &Expression> {
        expressions(&self.criteria)
    }

    /// Whatever `max` is. The record is not from a container.
    pub fn choose(&self, record: &Record<'_>, scratch: &mut Scratch) -> Result<Choice, RunError> {
        self.choose_with(&self.decoder.values, record, scratch)
    }

    #[inline]
    pub(super) fn choose_with(
        &self,
        values: &Detector,
        record: &Record<'_>,
        scratch: &mut Scratch,
    ) -> Result<Choice, RunError> {
        for (index, criterion) in self.criteria.iter().enumerate() {
            let choice = match criterion {
                Criterion::Header(pattern) => Choice::kept_if(pattern.matches(record.meta)),
                Criterion::Key(patterns) => self.by_key(patterns, record, scratch)?,
                Criterion::Version(source, versions) if !source.is_in_value() => {
                    by_version(source, versions, record, None)
                }
                Criterion::Version(..) | Criterion::Where(_) => {
                    return self.by_value(&self.criteria[index..], values, record, scratch);
                }
            };
            if !matches!(choice, Choice::Kept) {
                return Ok(choice);
            }
        }
        Ok(Choice::Kept)
    }

    #[inline]
    fn by_key(
        &self,
        patterns: &[KeyPattern],
        record: &Record<'_>,
        scratch: &mut Scratch,
    ) -> Result<Choice, RunError> {
        if record.key.is_some_and(|key| patterns.iter().any(|it| it.matches_bytes(key))) {
            return Ok(Choice::Kept);
        }
        let Some(key) = self.decoder.key(record, &mut scratch.key)? else {
            return Ok(Choice::Left);
        };
        if patterns.iter().any(|pattern| pattern.matches(&key)) {
            return Ok(Choice::Kept);
        }
        if let Some(unjudged) = self.check_key(&key, record) {
            return Ok(unjudged);
        }
        self.other_key.get_or_init(|| key.shown());
        Ok(Choice::Left)
    }

    /// The choice for a key that is needed, if it is bad.
    #[inline]
    fn check_key(&self, key: &Key<'_>, record: &Record<'_>) -> Option<Choice> {
        if key.is_decoded() {
            return None;
        }
        if key.verdict.reading.schema.is_none() && key.prefix().is_some() {
            warn_once!(
                "{}: its key has a schema ID and no schema, so only its bytes can match; \
                 pass the registry that has it with -r, or --key-schema",
                record.place
            );
        }
        key.problem(&self.decoder.keys, record).map(|problem| Choice::Unjudged(problem.into()))
    }

    fn by_value(
        &self,
        criteria: &[Criterion],
        values: &Detector,
        record: &Record<'_>,
        scratch: &mut Scratch,
    ) -> Result<Choice, RunError> {
        scratch.value.clear();
        let mut value = Value::default();
        self.decoder.value(
            values,
            (record, Foresight::default()),
            &mut scratch.value,
            &mut value,
        )?;
        if let Some(problem) = value.problem {
            return Ok(Choice::Bad(problem));
        }
        let key = if self.wanted.key { self.decoder.key(record, &mut scratch.key)? } else { None };
        if let Some(unjudged) = key.as_ref().and_then(|key| self.check_key(key, record)) {
            return Ok(unjudged);
        }
        scratch.row.clear();
        value
            .row(&self.decoder, record, key.as_ref(), &scratch.value)
            .write(self.wanted, &mut scratch.row);
        let unjudged = |failure| {
            let problem = BadRecord::whole(record.place, failure);
            Choice::Unjudged(problem.with_key(self.decoder.shown_key(record)).into())
        };
        let choose = |criterion: &Criterion| match criterion {
            Criterion::Version(source, versions) => {
                by_version(source, versions, record, Some(&scratch.value))
            }
            Criterion::Where(expression) if let Err(blind) = expression.check_key(key.as_ref()) => {
                unjudged(blind)
            }
            Criterion::Where(expression) => match expression.holds(&scratch.row) {
                Ok(holds) => Choice::kept_if(holds),
                Err(_) if record.value.is_none() => Choice::Valueless,
                Err(failure) => unjudged(failure),
            },
            Criterion::Header(_) | Criterion::Key(_) => Choice::Kept,
        };
        let mut choices = criteria.iter().map(choose);
        Ok(choices.find(|choice| !matches!(choice, Choice::Kept)).unwrap_or(Choice::Kept))
    }
}

impl Choice {
    const fn kept_if(matches: bool) -> Self {
        if matches { Self::Kept } else { Self::Left }
    }
}

fn by_version(
    source: &VersionSource,
    versions: &[String],
    record: &Record<'_>,
    decoded: Option<&[u8]>,
) -> Choice {
    let found = source.find(record, decoded);
    Choice::kept_if(
        found.map_or(record.value.is_none(), |found| versions.iter().any(|it| *it == found)),
    )
}

fn expressions(criteria: &[Criterion]) -> impl Iterator<Item = &Expression> {
    criteria.iter().filter_map(|it| if let Criterion::Where(it) = it { Some(it) } else { None })
}
