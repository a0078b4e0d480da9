//! The rules for two enums.

use std::collections::HashSet;

use serde_json::json;

use super::members::Walk;
use super::model::{Enum, Member};
use super::pairing::{Moves, Pair, pair};
use super::protojson;
use crate::compat::change::{Effect, Site};
use crate::compat::rule::Rule;
use crate::compat::witness::evidence::Focus;
use crate::compat::witness::walk::Place;

pub fn judge(walk: &mut Walk, at: usize, old: &Enum, new: &Enum) {
    let pairs = pair(&old.values, &new.values);
    let moves = Moves::among(&pairs);
    let numbers = |it: &Enum| it.values.iter().map(|value| value.number).collect::<HashSet<_>>();
    let (old_numbers, new_numbers) = (numbers(old), numbers(new));
    let direction = walk.direction;
    let (reader, known) = direction.pick((new, &new_numbers), (old, &old_numbers));
    if old.closed != new.closed {
        let summary = if new.closed { "became closed" } else { "became open" };
        let places = (&old.definition.location, &new.definition.location);
        let site = walk.site((at, None), Rule::Changed, summary, places);
        walk.changes.note(&site);
        if reader.closed {
            let predicate =
                "find the field unset where a writer passed on a number that the enum lacks";
            walk.changes.add(&site, walk.effect(Rule::EnumValueUnknown, predicate));
        }
    }
    for pair in &pairs {
        let (kind, value, other) = match *pair {
            Pair::Kept(old, new) if old.name == new.name => continue,
            Pair::Kept(old, new) => {
                let summary = format!("renamed from {}", old.name);
                let site = walk.member_site(at, Rule::Renamed, (old, new), &summary);
                walk.changes.note(&site);
                if let Some(effect) = protojson::renamed_value(walk, old, new) {
                    prove(walk, (at, &site), effect, direction.pick(old, new));
                }
                continue;
            }
            Pair::Moved(old, new) => {
                moved(walk, at, (old, new), &moves);
                continue;
            }
            Pair::Removed(value) => (Rule::Removed, value, new),
            Pair::Added(value) => (Rule::Added, value, old),
        };
        let Member { name, number, .. } = value;
        let summary = format!("{}: value {number}", kind.id());
        let in_use = new_numbers.contains(number);
        let (site, _) = walk.lone_member(at, (kind, value, &summary), &other.definition, in_use);
        if kind == direction.pick(Rule::Added, Rule::Removed) {
            continue;
        }
        if let Some(effect) = protojson::unknown_name(walk, name, &other.definition) {
            prove(walk, (at, &site), effect, value);
        }
        if known.contains(number) {
            continue;
        }
        let effect = if reader.closed {
            let predicate = format_args!("find the field unset where {name} was written");
            walk.effect(Rule::EnumValueRefused, predicate).fixed_by(direction.pick(
                format!("Keep {name}, and mark it as deprecated."),
                format!("Deploy the new schema to every reader before any writer uses {name}."),
            ))
        } else {
            let predicate = format_args!("get the bare number {number}, or nothing, for {name}");
            walk.effect(Rule::EnumValueUnknown, predicate)
        };
        prove(walk, (at, &site), effect, value);
    }
    let used: Vec<_> = new_numbers.into_iter().collect();
    walk.reservations(at, (&old.definition, &new.definition), &used);
}

fn moved(walk: &mut Walk, at: usize, (old, new): (&Member, &Member), moves: &Moves) {
    let Some(summary) = moves.summary(old, new) else { return };
    let site = walk.member_site(at, Rule::Changed, (old, new), &summary);
    let (written, read) = walk.direction.orient(old, new);
    let (name, number) = (&old.name, old.number);
    let predicate =
        format_args!("know {name} as {}, but it is written as {}", read.number, written.number);
    let fix = format_args!("Restore {name} = {number}, and give new values numbers of their own.");
    let effect = walk.effect(Rule::NumberMoved, predicate).fixed_by(fix);
    prove(walk, (at, &site), effect, written);
}

fn prove(walk: &mut Walk, (at, site): (usize, &Site), effect: Effect, written: &Member) {
    walk.prove((site, effect), (Place::Visit(at), Focus::default()), |_| Some(json!(written.name)));
}
