//! Choosing among a payload's readings. A first byte is never trusted: a reading counts when it
//! uses every byte, and where none does, the one that got furthest explains why.

use super::candidates::Candidates;
use super::choices::{Choices, PrefixChoice};
use super::error::RunError;
use super::header;
use super::reading::{NoPlan, Reading};
use crate::format::{Format, Model, Plan, Style, json};
use crate::prefix::{Evidence, Kind, Prefix, SchemaId};
use crate::records::Meta;
use crate::schemas::{Lookup, Miss, Wanted};
use crate::wire::{Check, Fault, FaultKind, Span};

/// A payload, and how freely to read it.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub choices: &'a Choices,
    pub prefix: PrefixChoice,
    /// Whether a payload that reads both bare and prefixed counts as prefixed.
    pub prefers_prefix: bool,
    /// Whether other records have an ID, in a prefix or a header.
    pub expects_id: bool,
    pub meta: &'a Meta,
    pub payload: &'a [u8],
}

/// The reading that counts, or else the most likely one and its fault.
pub struct Found<'a> {
    pub reading: Reading<'a>,
    pub fault: Option<Fault>,
    /// It reads both bare and prefixed.
    pub is_ambiguous: bool,
}

/// Tries a reading. It is called last with the one that counts, so it may keep what it read.
pub trait Attempt<'a>: FnMut(&Reading<'a>) -> Result<(), Fault> {}

impl<'a, F: FnMut(&Reading<'a>) -> Result<(), Fault>> Attempt<'a> for F {}

/// The attempt that keeps nothing.
pub fn check(reading: &Reading<'_>) -> Result<(), Fault> {
    reading.read(Style::Plain, &mut Check)
}

impl<'a> Query<'a> {
    #[inline]
    pub fn search(self, attempt: impl Attempt<'a>) -> Result<Found<'a>, RunError> {
        let mut search = Search { query: self, attempt, best: None, is_ambiguous: false };
        Ok(match search.run()? {
            Some(reading) => Found { reading, fault: None, is_ambiguous: search.is_ambiguous },
            None => search.failure(),
        })
    }
}

struct Search<'a, A> {
    query: Query<'a>,
    attempt: A,
    best: Option<Box<Failure<'a>>>,
    is_ambiguous: bool,
}

struct Failure<'a> {
    likelihood: Likelihood,
    reading: Reading<'a>,
    fault: Fault,
}

/// Greater is likelier.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likelihood {
    /// A guess that gave out in its first half says nothing.
    Baseless,
    /// How many bytes were accounted for.
    Read(usize),
    /// A prefix that is not there by chance, before a body that there is no schema for.
    Prefixed(Evidence),
    /// A registry has the ID; this many bytes were read with its schema.
    Resolved(usize),
}

impl<'a, A: Attempt<'a>> Search<'a, A> {
    #[inline]
    fn run(&mut self) -> Result<Option<Reading<'a>>, RunError> {
        let Query { choices, prefix: choice, meta, payload, .. } = self.query;
        if let Some(version) = meta.schema_version.filter(|_| !choices.catalog.is_empty()) {
            return self.by_id(None, SchemaId::Version(version));
        }
        if choice == PrefixChoice::None {
            return Ok(self.local(None));
        }
        match header::prefix(meta, choices.part) {
            Ok(Some(found)) if choice.kind().is_none_or(|kind| kind == found.kind()) => {
                return self.by_id(Some(found), found.id);
            }
            Err(name) if choice == PrefixChoice::Auto => {
                let why = format!("the header {name} holds no schema ID; --prefix none ignores it");
                return Ok(self.give_up(None, NoPlan::Broken(Fault::invalid(Span::at(0), why))));
            }
            _ => {}
        }
        let prefixes = || Prefix::in_payload(payload, choice.kind());
        if !choices.catalog.is_empty() {
            for prefix in prefixes() {
                if let Some(reading) = self.resolved(Some(prefix), prefix.id)?.flatten() {
                    return Ok(Some(reading));
                }
            }
        }
        for prefix in prefixes() {
            if self.lookup(Some(prefix), prefix.id)?.found().is_none()
                && let Some(reading) = self.unresolved(Some(prefix), prefix.id)
            {
                return Ok(self.against_bare(reading));
            }
        }
        Ok(match choice {
            PrefixChoice::Auto if self.is_stray() => self.give_up(None, NoPlan::Unprefixed),
            PrefixChoice::Auto => self.local(None),
            _ => None,
        })
    }

    /// Among records that a registry explains, one that only a guess could is a mistake.
    fn is_stray(&self) -> bool {
        let Query { choices, expects_id, payload, .. } = self.query;
        let has_only_registries =
            choices.schema.is_none() && choices.format.is_none() && !choices.catalog.is_empty();
        expects_id && has_only_registries && !json::opens(payload)
    }

    /// Reads by an ID that lies outside the payload, and so is beyond doubt.
    fn by_id(
        &mut self,
        prefix: Option<Prefix<'a>>,
        id: SchemaId,
    ) -> Result<Option<Reading<'a>>, RunError> {
        Ok(self.resolved(prefix, id)?.unwrap_or_else(|| self.unresolved(prefix, id)))
    }

    /// Reads with a registry's schema. The outer `None` means that no registry has the ID.
    #[inline]
    fn resolved(
        &mut self,
        prefix: Option<Prefix<'a>>,
        id: SchemaId,
    ) -> Result<Option<Option<Reading<'a>>>, RunError> {
        Ok(match self.lookup(prefix, id)? {
            Lookup::Found(entry) => {
                let (schema, entry) = (Some(&*entry.schema), Some(entry));
                Some(self.offer(Reading {
                    schema,
                    entry,
                    ..Reading::new(self.query.payload, prefix)
                }))
            }
            Lookup::Miss(Miss::Absent(_)) => None,
            Lookup::Miss(_) if self.query.choices.schema.is_some() => None,
            Lookup::Miss(why) => {
                Some(self.give_up(prefix, NoPlan::Broken(Fault::invalid(Span::at(0), why))))
            }
        })
    }

    #[inline]
    fn lookup(&self, prefix: Option<Prefix<'a>>, id: SchemaId) -> Result<Lookup<'a>, RunError> {
        let Query { choices, meta, .. } = self.query;
        let wanted = Wanted::new(id, meta.topic.as_deref(), choices.part);
        let is_believed = prefix.is_none_or(|prefix| self.believes(prefix));
        Ok(choices.catalog.find(if is_believed { wanted } else { wanted.by_chance() })?)
    }

    /// A guess must not hide that the registries lack an ID.
    fn unresolved(&mut self, prefix: Option<Prefix<'a>>, id: SchemaId) -> Option<Reading<'a>> {
        let choices = self.query.choices;
        if choices.schema.is_some() {
            self.local(prefix)
        } else if choices.catalog.is_empty() {
            self.local(prefix).or_else(|| self.give_up(prefix, NoPlan::NoSchema))
        } else {
            self.give_up(prefix, NoPlan::UnknownId(id))
        }
    }

    /// Reads with the user's schema, or without one.
    #[inline]
    fn local(&mut self, prefix: Option<Prefix<'a>>) -> Option<Reading<'a>> {
        let schema = self.query.choices.schema.as_ref();
        self.offer(Reading { schema, ..Reading::new(self.query.payload, prefix) })
    }

    #[inline]
    fn offer(&mut self, mut reading: Reading<'a>) -> Option<Reading<'a>> {
        let Query { choices, prefix: prefix_choice, meta, .. } = self.query;
        let accept = |reading: &Reading<'a>| {
            (self.attempt)(reading).map_err(|fault| self.remember(reading, fault)).is_ok()
        };
        Candidates { choices, prefix_choice, format: choices.format, meta, accept }
            .offer(&mut reading)
            .then_some(reading)
    }

    /// Settles a prefixed reading that counts against a bare one that may count too.
    fn against_bare(&mut self, prefixed: Reading<'a>) -> Option<Reading<'a>> {
        if self.query.prefix != PrefixChoice::Auto {
            return Some(prefixed);
        }
        let Query { choices, prefix: prefix_choice, meta, payload, .. } = self.query;
        let mut bare = Reading { schema: choices.schema.as_ref(), ..Reading::new(payload, None) };
        let accept = |reading: &Reading<'a>| check(reading).is_ok();
        self.is_ambiguous =
            Candidates { choices, prefix_choice, format: choices.format, meta, accept }
                .offer(&mut bare);
        if self.is_ambiguous && !self.query.prefers_prefix {
            self.local(None)
        } else {
            Some(prefixed)
        }
    }

    fn give_up(&mut self, prefix: Option<Prefix<'a>>, why: NoPlan) -> Option<Reading<'a>> {
        let reading = Reading { plan: Err(why), ..Reading::new(self.query.payload, prefix) };
        self.remember(&reading, check(&reading).err()?);
        None
    }

    #[cold]
    fn remember(&mut self, reading: &Reading<'a>, fault: Fault) {
        let likelihood = self.likelihood(reading, &fault);
        // The bare reading comes last, and wins a tie against a prefix that may be chance.
        let beats = |best: &Failure<'_>| {
            let is_chance = reading.prefix.is_none()
                && best.reading.prefix.is_some_and(|prefix| !self.believes(prefix));
            likelihood > best.likelihood || (likelihood == best.likelihood && is_chance)
        };
        if self.best.as_deref().is_none_or(beats) {
            self.best = Some(Box::new(Failure { likelihood, reading: reading.clone(), fault }));
        }
    }

    fn likelihood(&self, reading: &Reading<'_>, fault: &Fault) -> Likelihood {
        let body = reading.body().ahead();
        let read = fault.offset().saturating_sub(body.start);
        let is_believed = reading.prefix.is_some_and(|prefix| self.believes(prefix));
        let evidence = reading.prefix.map_or(Evidence::Strong, |prefix| prefix.evidence());
        let is_unknown = self.query.choices.format.is_none() && reading.schema.is_none();
        let may_be_avro = matches!(self.query.choices.format, None | Some(Format::Avro));
        let gave_out_early = read * 2 < body.len() && fault.kind() != FaultKind::Limit;
        let is_deflated =
            reading.inflated.is_none() && reading.prefix.is_some_and(|p| p.layout.zlib);
        match &reading.plan {
            _ if reading.entry.is_some() => Likelihood::Resolved(read),
            Err(NoPlan::UnknownId(_)) if is_believed || reading.prefix.is_none() => {
                Likelihood::Prefixed(evidence)
            }
            // No schema would help with what does not even decompress.
            Err(NoPlan::Broken(_)) if is_believed && is_deflated => Likelihood::Prefixed(evidence),
            Err(NoPlan::NoSchema) if is_believed && may_be_avro => Likelihood::Prefixed(evidence),
            Err(NoPlan::NoSchema | NoPlan::UnknownId(_)) => Likelihood::Baseless,
            // A body that opens like JSON is JSON; one that half reads as Protobuf may be Avro.
            Ok(Plan::Json(_))
                if is_unknown
                    && (is_believed || header::as_text(reading.body().rest()).is_some()) =>
            {
                Likelihood::Resolved(read)
            }
            Ok(plan) if is_unknown && plan.is_guess() && gave_out_early => Likelihood::Baseless,
            _ if is_believed => Likelihood::Read(reading.prefix.map_or(0, |p| p.len()) + read),
            _ => Likelihood::Read(read),
        }
    }

    /// Whether the prefix is there on purpose, whatever follows it.
    fn believes(&self, prefix: Prefix<'_>) -> bool {
        // Of all formats only Avro is apt to start like Confluent's prefixes.
        let is_avro =
            matches!(&self.query.choices.schema, Some(s) if matches!(s.model, Model::Avro(_)));
        let is_confluent = matches!(prefix.kind(), Kind::Confluent | Kind::ConfluentGuid)
            && prefix.id != SchemaId::Number(0);
        prefix.is_convincing()
            || self.query.prefix != PrefixChoice::Auto
            || (is_confluent && !is_avro)
    }

    #[cold]
    fn failure(self) -> Found<'a> {
        let Query { prefix: choice, payload, choices, .. } = self.query;
        let best = self.best.filter(|best| {
            best.likelihood > Likelihood::Baseless
                || choice != PrefixChoice::Auto && best.reading.prefix.is_some()
        });
        if let Some(best) = best {
            return Found { reading: best.reading, fault: Some(best.fault), is_ambiguous: false };
        }
        let mut reading =
            Reading { schema: choices.schema.as_ref(), ..Reading::new(payload, None) };
        if let Some(kind) = choice.kind() {
            let why = format_args!("expected the {} prefix, as --prefix says", kind.name());
            let fault = Fault::invalid(Span::new(0, payload.len().min(1)), why);
            reading.plan = Err(NoPlan::Broken(fault));
        }
        Found { fault: check(&reading).err(), reading, is_ambiguous: false }
    }
}
