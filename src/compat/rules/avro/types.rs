//! The rules for the two types that stand in one place.

use serde_json::Value;

use super::attributes;
use super::flow::{Flow, describe};
use super::sample::Sampler;
use crate::compat::change::{Effect, Site};
use crate::compat::mode::Direction;
use crate::compat::rule::Rule;
use crate::compat::witness::evidence::Focus;
use crate::compat::witness::walk::{self, Place};
use crate::format::avro::Schema;
use crate::format::{Format, TypeId};

pub type Walk<'a, 'c> = walk::Walk<'a, 'c, Schema>;

impl<'a> Walk<'a, '_> {
    /// Payloads are plain JSON, as in Pulsar, whose readers know no aliases and keep bytes apart
    /// from text.
    pub fn is_json(&self) -> bool {
        self.evidence.format() == Some(Format::Json)
    }

    /// Judges the types at `place`, and queues the named types within them. `site` is that of a
    /// change there, but for its summary. Returns whether the type has changed.
    pub fn compare(
        &mut self,
        (written, read): (TypeId, TypeId),
        place: Place<'a, TypeId>,
        site: &Site,
    ) -> bool {
        let (writer, reader) = (self.writer, self.reader);
        let Flow { harms, reached, annotated, .. } =
            Flow::of((writer, written), (reader, read), self.is_json());
        let (from, to) = (describe(writer, written), describe(reader, read));
        // A type that only has another name has a finding of its own.
        let as_renamed = reached.iter().fold(from.clone(), |text, pair| {
            text.replace(writer[pair.written].short_name(), reader[pair.read].short_name())
        });
        reached.into_iter().for_each(|pair| self.enqueue(pair, place));
        if harms.is_empty() && (from == to || as_renamed == to) {
            for (written, read) in annotated {
                attributes::note(
                    self,
                    site,
                    (&writer[written].attributes, &reader[read].attributes),
                );
            }
            return false;
        }
        let (before, after) = self.direction.orient(from, to);
        let site = Site { summary: format!("{before} became {after}"), ..site.clone() };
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
                    "Deploy the new schema to every reader before any writer uses the branch.",
                );
            }
            self.prove((&site, effect), (place, Focus::default()), |sampler| harm.sample(sampler));
        }
        true
    }

    /// Records an effect that a value of the named type in visit `at` should show, in `field`.
    pub fn prove_named(
        &mut self,
        finding: (&Site, Effect),
        (at, field): (usize, Option<&str>),
        value: impl FnOnce(&Sampler) -> Option<Value>,
    ) {
        let focus = Focus { field: field.map(|name| (name, name)), ..Focus::default() };
        self.prove(finding, (Place::Visit(at), focus), |sampler| value(sampler));
    }
}
