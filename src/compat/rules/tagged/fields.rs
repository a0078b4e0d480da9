//! The rules for two records.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;

use super::flow::Flow;
use super::members::Walk;
use super::model::{Field, Presence, Record};
use super::pairing::{Moves, Pair, pair};
use super::protojson;
use super::sample::Sampler;
use crate::compat::change::{Effect, Site};
use crate::compat::mode::Direction;
use crate::compat::rule::Rule;
use crate::compat::witness::evidence::Focus;
use crate::compat::witness::walk::Place;

struct Records<'w, 'a, 'c> {
    walk: &'w mut Walk<'a, 'c>,
    at: usize,
    old: &'a Record,
    new: &'a Record,
}

pub fn judge<'a>(walk: &mut Walk<'a, '_>, at: usize, old: &'a Record, new: &'a Record) {
    let pairs = pair(&old.fields, &new.fields);
    let moves = Moves::among(&pairs);
    let used: Vec<_> = new.fields.iter().map(|field| field.member.number).collect();
    let mut records = Records { walk, at, old, new };
    let mut kept = Vec::new();
    for pair in &pairs {
        match *pair {
            Pair::Kept(old, new) => {
                records.on_both_sides(old, new);
                kept.push((old, new));
            }
            Pair::Moved(old, new) => {
                records.moved(old, new, &moves);
                records.on_both_sides(old, new);
            }
            Pair::Removed(field) => records.on_one_side(Rule::Removed, field, &used),
            Pair::Added(field) => records.on_one_side(Rule::Added, field, &used),
        }
    }
    records.oneofs(&kept);
    walk.reservations(at, (&old.definition, &new.definition), &used);
}

impl<'a> Records<'_, 'a, '_> {
    fn direction(&self) -> Direction {
        self.walk.direction
    }

    fn written(&self) -> &'a Record {
        self.direction().pick(self.old, self.new)
    }

    fn note(&mut self, kind: Rule, (old, new): (&Field, &Field), summary: String) -> Site {
        let site = self.walk.member_site(self.at, kind, (&old.member, &new.member), &summary);
        self.walk.changes.note(&site);
        site
    }

    /// Records an effect that `value` in the writer's field should show. `usurper` is another field
    /// that the reader has under its number.
    fn prove(
        &mut self,
        (site, effect): (&Site, Effect),
        (written, read, usurper): (&Field, &Field, Option<&Field>),
        value: impl FnOnce(&Sampler) -> Option<Value>,
    ) {
        let place = Place::Field { at: self.at, written: written.name(), read: read.name() };
        let is_required = read.is_required() || usurper.is_some_and(Field::is_required);
        let focus = Focus { field: None, also_blamed: usurper.map(Field::name), is_required };
        self.walk.prove((site, effect), (place, focus), value);
    }

    fn moved(&mut self, old: &Field, new: &Field, moves: &Moves) {
        let Some(summary) = moves.summary(&old.member, &new.member) else { return };
        let site = self.note(Rule::Changed, (old, new), summary);
        let (written, read) = self.direction().orient(old, new);
        let predicate = format_args!(
            "look for {} under number {}, but it is written under {}",
            read.name(),
            read.member.number,
            written.member.number
        );
        let fix = match moves.swapped_with(&old.member, &new.member) {
            _ if old.implicit_number => {
                "Fields without ids are numbered by position: keep their order, add only at the end, and give them no ids.".to_owned()
            }
            Some(_) => "Swap the numbers back.".to_owned(),
            None => format!("Give {} its number {} back.", old.name(), old.member.number),
        };
        let effect = self.walk.effect(Rule::NumberMoved, predicate).fixed_by(fix);
        let readers = &self.direction().pick(self.new, self.old).fields;
        let usurper = readers.binary_search_by_key(&written.member.number, |it| it.member.number);
        let usurper = usurper.ok().map(|index| &readers[index]);
        self.prove((&site, effect), (written, read, usurper), |sampler| {
            sampler.striking(written.ty)
        });
    }

    fn on_both_sides(&mut self, old: &'a Field, new: &'a Field) {
        let (written, read) = self.direction().orient(old, new);
        let renaming = match (old.name() == new.name(), old.json_name == new.json_name) {
            (false, _) => Some(format!("renamed from {}", old.name())),
            (_, false) => Some(format!("JSON name {} became {}", old.json_name, new.json_name)),
            _ => None,
        };
        if let Some(summary) = renaming {
            let site = self.note(Rule::Renamed, (old, new), summary);
            if let Some(effect) = protojson::renamed_field(self.walk, old, new) {
                self.prove((&site, effect), (written, read, None), |s| s.striking(written.ty));
            }
        }
        self.types(old, new);
        if old.presence != new.presence {
            self.presence(old, new);
        }
        if old.default != new.default {
            let show = |field: &'a Field| field.default.as_deref().unwrap_or("none");
            let summary = format!("default {} became {}", show(old), show(new));
            let site = self.note(Rule::Changed, (old, new), summary);
            if !written.is_required() {
                let predicate = "get a different value than the writer where the field is unset";
                self.walk.changes.add(&site, self.walk.effect(Rule::DefaultChanged, predicate));
            }
        }
    }

    fn types(&mut self, old: &'a Field, new: &'a Field) {
        let (written, read) = self.direction().orient(old, new);
        let (writer, reader) = (self.walk.writer, self.walk.reader);
        let flow = Flow::of((writer, written), (reader, read));
        let [before, after] = [(self.walk.old, old), (self.walk.new, new)].map(|(model, field)| {
            format!(
                "{}{}",
                model.describe(field.ty),
                if field.delimited { " as a group" } else { "" }
            )
        });
        let place = Place::Field { at: self.at, written: written.name(), read: read.name() };
        flow.reached.into_iter().for_each(|pair| self.walk.enqueue(pair, place));
        let summary = match flow.harms.first() {
            _ if before != after => format!("{before} became {after}"),
            Some(harm) if matches!(harm.rule, Rule::TextNowChecked | Rule::BytesToText) => {
                "its UTF-8 check changed".to_owned()
            }
            Some(_) => format!("a part of {after} changed"),
            None => return,
        };
        let site = self.note(Rule::Changed, (old, new), summary);
        // Each rule has an effect of its own, or a waiver of one would hide the others.
        for harm in flow.harms {
            let mut effect = self.walk.effect(harm.rule, &harm.predicate);
            if harm.rule.needs_new_field() && before != after {
                let name = old.name();
                effect = effect.fixed_by(format_args!(
                    "Keep {name} as {before}, and add a field of type {after} under a new number."
                ));
            }
            self.prove((&site, effect), (written, read, None), |sampler| {
                sampler.wrap(&harm.within, harm.sample.build(writer, sampler)?)
            });
        }
        if let Some((effect, sample)) = protojson::retyped_field(self.walk, written, read) {
            self.prove((&site, effect), (written, read, None), sample);
        }
    }

    fn presence(&mut self, old: &Field, new: &Field) {
        let label = |field: &Field| match field.presence {
            Presence::Required => "required",
            Presence::Optional => "optional",
            Presence::Unlabelled => "unlabelled",
        };
        // Presence that only follows from a oneof or a list is part of that change.
        let follows = old.oneof != new.oneof
            || self.walk.old.describe(old.ty) != self.walk.new.describe(new.ty);
        if follows && !old.is_required() && !new.is_required() {
            return;
        }
        let summary = format!("{} became {}", label(old), label(new));
        let site = self.note(Rule::Changed, (old, new), summary);
        let (written, read) = self.direction().orient(old, new);
        let is_always_set = self.written().is_union && self.written().fields.len() == 1;
        if read.is_required() && !is_always_set {
            let fix = format!("Keep {} {}.", new.name(), label(old));
            self.missing(&site, written.name(), read.name(), fix);
        }
    }

    fn missing(&mut self, site: &Site, written: &str, read: &str, fix: String) {
        let predicate = format_args!("refuse a payload that lacks {read}");
        let effect = self.walk.effect(Rule::RequiredFieldMissing, predicate).fixed_by(fix);
        let record = self.written();
        let focus = Focus { field: Some((written, read)), also_blamed: None, is_required: true };
        self.walk.prove((site, effect), (Place::Visit(self.at), focus), |sampler| {
            // A union must hold something, and that must be another member.
            let other =
                record.fields.iter().find(|field| record.is_union && field.name() != written);
            let member = other.and_then(|field| Some((field.name(), sampler.blank(field.ty)?)));
            sampler.record(record, member.into_iter().collect())
        });
    }

    fn on_one_side(&mut self, kind: Rule, field: &'a Field, used: &[i64]) {
        let (model, other) = match kind {
            Rule::Added => (self.walk.new, self.old),
            _ => (self.walk.old, self.new),
        };
        let (name, number) = (field.name(), field.member.number);
        let label = if field.is_required() { "required " } else { "" };
        let summary = format!("{}: {label}{} = {number}", kind.id(), model.describe(field.ty));
        let in_use = used.binary_search(&number).is_ok();
        let member = (kind, &field.member, summary.as_str());
        let (site, unreserved) = self.walk.lone_member(self.at, member, &other.definition, in_use);
        if let Some(effect) = unreserved {
            self.prove((&site, effect), (field, field, None), |sampler| sampler.striking(field.ty));
        }
        let reader_has_it = kind == self.direction().pick(Rule::Added, Rule::Removed);
        if reader_has_it {
            if field.is_required() {
                let fix = self.direction().pick(
                    format!("Make {name} optional; a default is not enough."),
                    format!("Keep writing {name} until no reader requires it."),
                );
                self.missing(&site, name, name, fix);
            }
            return;
        }
        if field.oneof.is_some() && other.fields.iter().any(|it| it.oneof == field.oneof) {
            let predicate = format_args!("find no member set where {name} was written");
            self.walk.changes.add(&site, self.walk.effect(Rule::MemberUnknown, predicate));
        }
        if let Some(effect) = protojson::unknown_name(self.walk, name, &other.definition) {
            self.prove((&site, effect), (field, field, None), |sampler| sampler.striking(field.ty));
        }
    }

    /// Only fields that are on both sides count: the others have findings of their own.
    fn oneofs(&mut self, kept: &[(&'a Field, &'a Field)]) {
        let mut involved: BTreeMap<&str, Vec<(&Field, &Field)>> = BTreeMap::new();
        for &(old, new) in kept {
            let names: HashSet<_> = old.oneof.iter().chain(&new.oneof).collect();
            names.into_iter().for_each(|name| involved.entry(name).or_default().push((old, new)));
        }
        for (&name, fields) in &involved {
            let (old, new) = fields[0];
            if let Some((before, after)) = old.oneof.as_deref().zip(new.oneof.as_deref())
                && before != after
                && [before, after].iter().all(|it| involved[it].len() == fields.len())
                && fields.iter().all(|it| it.0.oneof == old.oneof && it.1.oneof == new.oneof)
            {
                let summary = format!("oneof renamed from {before}");
                let places = (&old.member.location, &new.member.location);
                let site = self.walk.site((self.at, Some(after)), Rule::Renamed, &summary, places);
                self.walk.changes.note(&site);
                continue;
            }
            let Some(site) = self.oneof_site(name, fields) else { continue };
            self.walk.changes.note(&site);
            let oriented = fields.iter().map(|&(old, new)| self.direction().orient(old, new));
            let mut members = oriented.filter(|(_, read)| read.oneof.as_deref() == Some(name));
            let Some((first, first_read)) = members.next() else { continue };
            let together = |other: &Field| other.oneof.is_none() || other.oneof != first.oneof;
            if let Some((second, second_read)) = members.find(|(written, _)| together(written)) {
                let (a, b) = (first_read.name(), second_read.name());
                let predicate =
                    format_args!("cannot hold both {a} and {b}, which a writer may set");
                let effect = self.walk.effect(Rule::OneofMerged, predicate);
                let (record, field) = (self.written(), Some((first.name(), a)));
                let focus = Focus { field, also_blamed: Some(b), is_required: false };
                self.walk.prove((&site, effect), (Place::Visit(self.at), focus), |sampler| {
                    let set = |field: &'a Field| Some((field.name(), sampler.striking(field.ty)?));
                    sampler.record(record, vec![set(first)?, set(second)?])
                });
            } else if name.is_empty() && !first.is_required() {
                let effect = self.walk.effect(Rule::MemberUnknown, "may find no member set");
                self.walk.changes.add(&site, effect);
            }
        }
    }

    /// `None` if the oneof has the same members as before.
    fn oneof_site(&self, name: &str, fields: &[(&Field, &Field)]) -> Option<Site> {
        let changed: Vec<_> = fields.iter().filter(|(old, new)| old.oneof != new.oneof).collect();
        let (old, new) = changed.first()?;
        if name.is_empty() {
            let summary = if self.new.is_union { "became a union" } else { "is no longer a union" };
            let places = (&self.old.definition.location, &self.new.definition.location);
            return Some(self.walk.site((self.at, None), Rule::Changed, summary, places));
        }
        let parts = [("gains", true), ("loses", false)].map(|(verb, joins)| {
            let these =
                changed.iter().filter(|(_, new)| (new.oneof.as_deref() == Some(name)) == joins);
            let names: Vec<_> = these.map(|(_, new)| new.name()).collect();
            (!names.is_empty()).then(|| format!("{verb} {}", names.join(", ")))
        });
        let summary = parts.into_iter().flatten().collect::<Vec<_>>().join(" and ");
        let places = (&old.member.location, &new.member.location);
        Some(self.walk.site(
            (self.at, Some(name)),
            Rule::Changed,
            &format!("oneof {summary}"),
            places,
        ))
    }
}
