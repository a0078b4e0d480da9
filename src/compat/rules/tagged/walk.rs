//! The pairs of types that a writer's values reach in a reader, and the way to each.

use std::collections::HashSet;

use serde_json::Value;

use super::model::{Definition, Described, Field, Id, Member, Model};
use super::sample::{Sampler, Within};
use crate::compat::change::{Changes, Effect, Site};
use crate::compat::mode::Direction;
use crate::compat::rule::Rule;
use crate::compat::witness::evidence::{Evidence, Probe};

/// Two records or two enums that stand for each other.
pub struct Visit<'a> {
    pub old: Id,
    pub new: Id,
    /// What the paths of its members start with.
    pub path: String,
    /// `None` for a type that can be a payload's own.
    pub via: Option<Via<'a>>,
}

/// The field through which a pair was first reached.
pub struct Via<'a> {
    pub parent: usize,
    pub written: &'a Field,
    pub read: &'a Field,
    pub within: Vec<Within>,
}

/// One direction's pass. Each pair is visited once, however often it is used.
pub struct Walk<'a, 'c> {
    pub old: &'a Model,
    pub new: &'a Model,
    pub direction: Direction,
    pub visits: Vec<Visit<'a>>,
    seen: HashSet<(Id, Id)>,
    evidence: &'a Evidence<'a>,
    pub changes: &'c mut Changes,
}

impl<'a, 'c> Walk<'a, 'c> {
    pub fn new(
        (old, new): (&'a Model, &'a Model),
        direction: Direction,
        evidence: &'a Evidence<'a>,
        changes: &'c mut Changes,
    ) -> Self {
        Self { old, new, direction, visits: Vec::new(), seen: HashSet::new(), evidence, changes }
    }

    /// The writer's model and the reader's.
    pub fn models(&self) -> (&'a Model, &'a Model) {
        self.direction.orient(self.old, self.new)
    }

    pub fn enqueue(&mut self, old: Id, new: Id, via: Option<Via<'a>>) {
        if !self.seen.insert((old, new)) {
            return;
        }
        let path = match &via {
            // The members of two different types changed only for the field that swaps them.
            Some(via) if self.old[old].name != self.new[new].name => {
                let field = self.direction.orient(via.written, via.read).1;
                format!("{}.{}", self.new[self.visits[via.parent].new].name, field.name())
            }
            _ => self.new[new].name.clone(),
        };
        self.visits.push(Visit { old, new, path, via });
    }

    /// The site of a change to a member that is on both sides.
    pub fn site(
        &self,
        at: usize,
        kind: Rule,
        (old, new): (&Member, &Member),
        summary: &str,
    ) -> Site {
        let path = format_args!("{}.{}", self.visits[at].path, new.name);
        Site::new(kind, path, summary, (&old.location, &new.location))
    }

    /// Lists a member that is on one side only, and checks its number against the reserved ones.
    /// `kind` is [`Rule::Added`] or [`Rule::Removed`], and `other` is the side that lacks it.
    pub fn lone_member(
        &mut self,
        at: usize,
        (kind, member, summary): (Rule, &Member, &str),
        other: &Definition,
        number_in_use: bool,
    ) -> Site {
        let Member { name, number, location } = member;
        let added = kind == Rule::Added;
        let places = if added { (&other.location, location) } else { (location, &other.location) };
        let site =
            Site::new(kind, format_args!("{}.{name}", self.visits[at].path), summary, places);
        self.changes.note(&site);
        if added && other.reserves(*number) {
            let consequence =
                format!("Number {number} was reserved, so old data may use it for something else.");
            self.changes.caution(&site, Rule::ReservationDropped, &consequence, None);
        } else if !added && !number_in_use && !other.reserves(*number) {
            let consequence =
                format!("If number {number} is used again, old data will be misread.");
            let fix = match self.new.is_protobuf {
                true => format!("Add `reserved {number};` and reserve the name {name} too."),
                false => {
                    format!("Thrift cannot reserve a number: keep {name} declared, and unused.")
                }
            };
            self.changes.caution(&site, Rule::NumberNotReserved, &consequence, Some(fix));
        }
        site
    }

    /// Warns of numbers that are neither reserved any more nor in use.
    pub fn reservations(
        &mut self,
        at: usize,
        (old, new): (&Definition, &Definition),
        used: &[i64],
    ) {
        let mut kept = new.reserved_numbers.clone();
        kept.extend(used.iter().map(|&number| number..=number));
        kept.sort_by_key(|range| *range.start());
        for range in &old.reserved_numbers {
            let free = kept.iter().fold(*range.start(), |free, kept| match kept.contains(&free) {
                true => kept.end().saturating_add(1),
                false => free,
            });
            if range.contains(&free) {
                let summary = format_args!("number {free} is no longer reserved");
                let places = (&old.location, &new.location);
                let site = Site::new(Rule::Changed, &self.visits[at].path, summary, places);
                let consequence = "If it is used again, old data will be misread.";
                self.changes.caution(&site, Rule::ReservationDropped, consequence, None);
            }
        }
    }

    pub fn effect(&self, rule: Rule, predicate: impl std::fmt::Display) -> Effect {
        Effect::on_readers(rule, self.direction, predicate)
    }

    /// Records an effect, with a witness if one can be made of `value`, a value of the writer's
    /// type in visit `at`. `field` is the writer's and the reader's name for the field to look at
    /// there; `also_blamed` is another that the reader may complain of instead.
    pub fn prove(
        &mut self,
        (at, site): (usize, &Site),
        effect: Effect,
        (field, also_blamed): (Option<(&str, &str)>, Option<&str>),
        value: impl FnOnce(&Sampler) -> Option<Value>,
    ) {
        // A method's arguments and result are in no payload, so they get a service's warning.
        let is_call = |method: &Described| method.records.contains(&self.visits[at].new);
        if !self.new.calls_are_payloads && self.new.methods.iter().any(is_call) {
            let warning = Effect::new(Rule::ServiceChanged, effect.direction, effect.consequence);
            return self.changes.add(site, warning);
        }
        let effect = self.evidence.prove(effect, || {
            let (writer, reader) = self.models();
            let sampler = Sampler::new(writer);
            let (mut visit, mut value) = (&self.visits[at], value(&sampler)?);
            let mut trail = Vec::from_iter(field);
            while let Some(via) = &visit.via {
                visit = &self.visits[via.parent];
                let record = writer.record(self.direction.pick(visit.old, visit.new))?;
                let member = (via.written.name(), sampler.wrap(&via.within, value)?);
                value = sampler.record(record, vec![member])?;
                trail.push((via.written.name(), via.read.name()));
                Probe::allows_depth(trail.len())?;
            }
            trail.reverse();
            let (written, read) = self.direction.orient(visit.old, visit.new);
            let roots = (writer.record(written)?.type_id?, reader.record(read)?.type_id?);
            Some(Probe { roots, value, trail, also_blamed })
        });
        self.changes.add(site, effect);
    }
}
