//! The pairs of named types that a writer's values reach in a reader, and the way to each.

use std::collections::HashSet;
use std::fmt::Display;

use serde_json::Value;

use super::flow::{Flow, Reached, describe};
use super::sample::Sampler;
use crate::compat::change::{Changes, Effect, Site};
use crate::compat::mode::Direction;
use crate::compat::rule::Rule;
use crate::compat::witness::evidence::{Evidence, Probe};
use crate::format::TypeId;
use crate::format::avro::{Field, Schema};

/// Where a value stands.
#[derive(Clone, Copy)]
pub enum Place<'a> {
    /// It is the payload, of the writer's and the reader's type.
    Root(TypeId, TypeId),
    /// In a field of the record that visit `at` is about, which has `fields` for the writer.
    Field { at: usize, fields: &'a [Field], written: &'a Field, read: &'a Field },
}

pub struct Visit<'a> {
    pub pair: Reached,
    /// Where it was first reached.
    pub place: Place<'a>,
}

/// One direction's pass. Each pair is visited once, however often it is used.
pub struct Walk<'a, 'c> {
    pub writer: &'a Schema,
    pub reader: &'a Schema,
    pub direction: Direction,
    /// Payloads are plain JSON, whose readers know no aliases and keep bytes apart from text.
    pub is_json: bool,
    pub visits: Vec<Visit<'a>>,
    seen: HashSet<(TypeId, TypeId, bool)>,
    evidence: &'a Evidence<'a>,
    pub changes: &'c mut Changes,
}

impl<'a, 'c> Walk<'a, 'c> {
    pub fn new(
        (old, new): (&'a Schema, &'a Schema),
        direction: Direction,
        is_json: bool,
        evidence: &'a Evidence<'a>,
        changes: &'c mut Changes,
    ) -> Self {
        let (writer, reader) = direction.orient(old, new);
        Self {
            writer,
            reader,
            direction,
            is_json,
            visits: vec![],
            seen: HashSet::new(),
            evidence,
            changes,
        }
    }

    pub fn effect(&self, rule: Rule, predicate: impl Display) -> Effect {
        Effect::on_readers(rule, self.direction, predicate)
    }

    /// Judges the types at `place`, and queues the named types within them.
    /// `site` makes the site of a change with the given summary. Returns whether there was one.
    pub fn types(&mut self, place: Place<'a>, site: impl FnOnce(String) -> Site) -> bool {
        let (written, read) = match place {
            Place::Root(written, read) => (written, read),
            Place::Field { written, read, .. } => (written.ty, read.ty),
        };
        let Flow { harms, reached, .. } =
            Flow::of((self.writer, written), (self.reader, read), self.is_json);
        let (from, to) = (describe(self.writer, written), describe(self.reader, read));
        // A type that only has another name has a finding of its own.
        let as_renamed = reached.iter().fold(from.clone(), |text, pair| {
            text.replace(
                self.writer[pair.written].short_name(),
                self.reader[pair.read].short_name(),
            )
        });
        for pair in reached {
            if self.seen.insert((pair.written, pair.read, pair.found)) {
                self.visits.push(Visit { pair, place });
            }
        }
        if harms.is_empty() && (from == to || as_renamed == to) {
            return false;
        }
        let (before, after) = self.direction.orient(from, to);
        let site = site(format!("{before} became {after}"));
        self.changes.note(&site);
        for harm in harms {
            let mut effect = self.effect(harm.rule, &harm.predicate);
            if harm.rule.needs_new_field() {
                let fix = format_args!(
                    "Keep it as {before}, and add a field of type {after}, with a default."
                );
                effect = effect.fixed_by(fix);
            } else if harm.rule == Rule::UnionBranchMissing && self.direction == Direction::Forward
            {
                effect = effect.fixed_by(
                    "Give every reader the new schema before any writer uses the branch.",
                );
            }
            self.prove(&site, effect, (place, None), |sampler| harm.sample(sampler));
        }
        true
    }

    /// Like [`Self::prove`], for a value of the named type that visit `at` is about.
    pub fn prove_named(
        &mut self,
        (site, effect): (&Site, Effect),
        (at, field): (usize, Option<&'a str>),
        value: impl FnOnce(&Sampler) -> Option<Value>,
    ) {
        let (place, within) = (self.visits[at].place, self.visits[at].pair.within.clone());
        self.prove(site, effect, (place, field), |sampler| {
            Some(sampler.wrap(&within, value(sampler)?))
        });
    }

    /// Records an effect, with a witness if one can be made by putting `value` at `place`.
    /// `field` is the member of that value to look at.
    fn prove(
        &mut self,
        site: &Site,
        effect: Effect,
        (mut place, field): (Place<'a>, Option<&'a str>),
        value: impl FnOnce(&Sampler) -> Option<Value>,
    ) {
        let effect = self.evidence.prove(effect, || {
            let sampler = Sampler::new(self.writer);
            let mut value = value(&sampler)?;
            let mut trail = Vec::from_iter(field.map(|name| (name, name)));
            loop {
                match place {
                    Place::Root(written, read) => {
                        trail.reverse();
                        return Some(Probe {
                            roots: (written, read),
                            value,
                            trail,
                            also_blamed: None,
                        });
                    }
                    Place::Field { at, fields, written, read } => {
                        let record =
                            sampler.record(fields, Some((written.name.as_str(), value)))?;
                        value = sampler.wrap(&self.visits[at].pair.within, record);
                        place = self.visits[at].place;
                        trail.push((written.name.as_str(), read.name.as_str()));
                        Probe::allows_depth(trail.len())?;
                    }
                }
            }
        });
        self.changes.add(site, effect);
    }
}
