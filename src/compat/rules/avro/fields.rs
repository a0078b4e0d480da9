//! The rules for two Avro records.

use std::collections::HashMap;
use std::mem::discriminant;

use serde_json::Value;

use super::attributes;
use super::flow::describe;
use super::types::Walk;
use crate::compat::change::Site;
use crate::compat::rule::Rule;
use crate::compat::witness::evidence::quote;
use crate::compat::witness::walk::Place;
use crate::format::avro::matching::{Feed, feeds};
use crate::format::avro::{Field, Kind, Node, Schema};

struct Records<'w, 'a, 'c> {
    walk: &'w mut Walk<'a, 'c>,
    at: usize,
    /// The writer's and the reader's.
    nodes: (&'a Node, &'a Node),
    written: &'a [Field],
}

/// Judges each field of the reader. Those of the writer alone are met in the other direction.
pub fn judge<'a>(
    walk: &mut Walk<'a, '_>,
    at: usize,
    nodes: (&'a Node, &'a Node),
    (written, read): (&'a [Field], &'a [Field]),
) {
    let (old, new) = walk.direction.orient((walk.writer, written), (walk.reader, read));
    let pairs = partners(old, new).into_iter().map(|(old, new)| walk.direction.orient(old, new));
    let partners: HashMap<_, _> = pairs.map(|(from, to)| (to, &written[from])).collect();
    // Aliases that conflict on both sides are no change, and whoever reads them today goes by name.
    let is_as_written = |field: &Field| {
        written.iter().any(|it| it.name == field.name && it.aliases == field.aliases)
    };
    let feeds = if walk.is_json() { feeds_by_name(written, read) } else { feeds(written, read) };
    let mut records = Records { walk, at, nodes, written };
    for (index, (field, feed)) in read.iter().zip(feeds).enumerate() {
        let partner = partners.get(&index).copied();
        let site = records.arrival(partner, field);
        match (feed, partner) {
            (Feed::One(source), _) => records.fed(&written[source], field),
            (Feed::Several(..), Some(source)) if is_as_written(field) => records.fed(source, field),
            (Feed::Several(first, second), _) => {
                let (a, b) = (&written[first].name, &written[second].name);
                records.conflict(field, &written[first], format!("find both {a} and {b} for it"));
            }
            (Feed::None, Some(source)) if source.name == field.name => {
                let claims =
                    |other: &&Field| other.aliases.iter().any(|it| it == field.name.as_str());
                let thief = read.iter().find(claims).unwrap_or(field);
                if is_as_written(thief) {
                    records.fed(source, field);
                    continue;
                }
                let predicate = format!("give the value of {} to {} alone", field.name, thief.name);
                records.conflict(thief, source, predicate);
            }
            (Feed::None, _) => {
                site.into_iter().for_each(|site| records.unfed(&site, partner, field))
            }
        }
    }
}

fn feeds_by_name(written: &[Field], read: &[Field]) -> Vec<Feed> {
    let places: HashMap<_, _> = written.iter().map(|it| it.name.as_str()).zip(0..).collect();
    read.iter()
        .map(|it| places.get(it.name.as_str()).map_or(Feed::None, |&at| Feed::One(at)))
        .collect()
}

/// The old and the new index of fields that are meant to be one, whether or not a reader can tell:
/// by name, by an alias on either side, as the only ones of their type that are left, or as
/// those at one position whose types are one promotion apart.
fn partners(old: (&Schema, &[Field]), new: (&Schema, &[Field])) -> Vec<(usize, usize)> {
    fn names((_, field): (&Schema, &Field), with_aliases: bool) -> Vec<String> {
        let aliases = field.aliases.iter().filter(|_| with_aliases).cloned();
        std::iter::once(field.name.to_string()).chain(aliases).collect()
    }
    fn types((schema, field): (&Schema, &Field)) -> String {
        let values =
            schema.branches(&field.ty).iter().filter(|&&id| !matches!(schema[id].kind, Kind::Null));
        values.map(|&id| describe(schema, id)).collect()
    }
    fn family((schema, field): (&Schema, &Field)) -> String {
        let values = schema.branches(&field.ty).iter().map(|&id| match schema[id].kind {
            Kind::Null => String::new(),
            Kind::Int | Kind::Long | Kind::Float | Kind::Double => "number".to_owned(),
            Kind::String | Kind::Bytes => "bytes".to_owned(),
            _ => describe(schema, id),
        });
        values.collect()
    }
    type Keys = fn(usize, (&Schema, &Field)) -> Vec<String>;
    let rounds: [Keys; 5] = [
        |_, field| names(field, false),
        |_, field| names(field, true),
        |index, field| vec![format!("{index} {}", types(field))],
        |_, field| vec![types(field)],
        |index, field| vec![format!("{index} {}", family(field))],
    ];
    let mut taken = [vec![false; old.1.len()], vec![false; new.1.len()]];
    let mut pairs = Vec::new();
    for keys in rounds {
        let mut holders: HashMap<String, [Vec<usize>; 2]> = HashMap::new();
        for (side, (schema, fields)) in [old, new].into_iter().enumerate() {
            for (index, field) in
                fields.iter().enumerate().filter(|(index, _)| !taken[side][*index])
            {
                for key in keys(index, (schema, field)) {
                    holders.entry(key).or_default()[side].push(index);
                }
            }
        }
        let alone = holders.values().filter(|[old, new]| old.len() == 1 && new.len() == 1);
        let mut found: Vec<_> = alone.map(|[old, new]| (old[0], new[0])).collect();
        found.sort_unstable();
        for (old, new) in found {
            if !taken[0][old] && !taken[1][new] {
                (taken[0][old], taken[1][new]) = (true, true);
                pairs.push((old, new));
            }
        }
    }
    pairs
}

impl<'a> Records<'_, 'a, '_> {
    fn site(&self, kind: Rule, (written, read): (Option<&Field>, &Field), summary: &str) -> Site {
        let direction = self.walk.direction;
        let owner = direction.orient(self.nodes.0, self.nodes.1).1;
        let name = &direction.orient(written.unwrap_or(read), read).1.name;
        let there = written.map_or(&self.nodes.0.location, |field| &field.location);
        let (path, places) =
            (format!("{}.{name}", owner.short_name()), direction.orient(there, &read.location));
        Site::new(kind, path, summary, places).within(owner.namespace())
    }

    /// Lists a field that the writer lacks, or has under another name.
    fn arrival(&mut self, partner: Option<&Field>, field: &Field) -> Option<Site> {
        let site = match partner {
            Some(partner) if partner.name == field.name => return None,
            Some(partner) => {
                let (old, new) = self.walk.direction.orient(partner, field);
                let doubt =
                    if old.aliases.is_empty() && new.aliases.is_empty() { "probably " } else { "" };
                self.site(
                    Rule::Renamed,
                    (Some(partner), field),
                    &format!("{doubt}renamed from {}", old.name),
                )
            }
            None => self.lone(field),
        };
        self.walk.changes.note(&site);
        Some(site)
    }

    fn lone(&self, field: &Field) -> Site {
        let kind = self.walk.direction.pick(Rule::Added, Rule::Removed);
        let default = field.default.as_ref().map(|it| format!(", default {}", quote(&it.json)));
        let (ty, default) = (describe(self.walk.reader, field.ty), default.unwrap_or_default());
        self.site(kind, (None, field), &format!("{}: {ty}{default}", kind.id()))
    }

    fn fed(&mut self, written: &'a Field, read: &'a Field) {
        let site = self.site(Rule::Changed, (Some(written), read), "");
        let place =
            Place::Field { at: self.at, written: written.name.as_str(), read: read.name.as_str() };
        let retyped = self.walk.compare((written.ty, read.ty), place, &site);
        attributes::note(self.walk, &site, (&written.attributes, &read.attributes));
        let (old, new) = self.walk.direction.orient(written, read);
        let [before, after] = [old, new].map(|field| field.default.as_ref().map(|it| &it.json));
        let is_same = before == after
            || before.and_then(Value::as_f64).is_some_and(|number| {
                // `0` and `0.0` are one number, but two longs may be one double.
                [before, after].into_iter().flatten().any(Value::is_f64)
                    && after.and_then(Value::as_f64) == Some(number)
            });
        // Another kind of type brings another kind of default with it.
        if is_same || (retyped && before.map(discriminant) != after.map(discriminant)) {
            return;
        }
        let show = |default: Option<_>| default.map_or("none".to_owned(), quote);
        let site =
            Site { summary: format!("default {} became {}", show(before), show(after)), ..site };
        self.walk.changes.note(&site);
        if before.and(after).is_some() {
            let consequence =
                "Old and new readers get different values from data that lacks this field.";
            let fix = format!("Keep the default {}.", show(before));
            self.walk.changes.caution(&site, Rule::DefaultChanged, consequence, Some(fix));
        }
    }

    fn unfed(&mut self, site: &Site, partner: Option<&Field>, field: &'a Field) {
        let (name, direction) = (field.name.as_str(), self.walk.direction);
        let fix = match partner {
            Some(partner) if self.walk.is_json() => {
                let old = direction.pick(partner.name.as_str(), name);
                format!("JSON readers ignore aliases: keep the name {old}.")
            }
            Some(partner) => direction.pick(
                format!("If it is the same field, add \"aliases\": [\"{}\"] to it.", partner.name),
                format!("Old readers have no alias for it: keep the name {name}."),
            ),
            None => direction.pick(
                format!(
                    "Give {name} a \"default\"; for none, use [\"null\", …] with \"default\": null."
                ),
                format!(
                    "First give {name} a \"default\" and deploy that to every reader, then remove \
                     it."
                ),
            ),
        };
        match (field.default.as_ref().filter(|default| default.is_valid), partner) {
            (None, _) => {
                let predicate = format_args!("refuse every such record, as {name} has no default");
                let effect = self.walk.effect(Rule::RequiredFieldMissing, predicate).fixed_by(fix);
                let fields = self.written;
                let place = (self.at, Some(name));
                self.walk
                    .prove_named((site, effect), place, |sampler| sampler.record(fields, None));
            }
            (Some(default), Some(partner)) => {
                let (value, source) = (quote(&default.json), &partner.name);
                let predicate =
                    format_args!("get the default {value} in place of what {source} holds");
                self.walk
                    .changes
                    .add(site, self.walk.effect(Rule::ProbableRename, predicate).fixed_by(fix));
            }
            (Some(_), None) => {}
        }
    }

    /// The aliases of `culprit` lose or double the value of the writer's field `source`.
    fn conflict(&mut self, culprit: &'a Field, source: &'a Field, predicate: String) {
        let site = match self.written.iter().find(|field| field.name == culprit.name) {
            Some(namesake) => {
                let summary = format!("has the aliases {}", culprit.aliases.join(", "));
                self.site(Rule::Changed, (Some(namesake), culprit), &summary)
            }
            None => self.lone(culprit),
        };
        let effect = self.walk.effect(Rule::AliasConflict, predicate);
        let (fields, name) = (self.written, source.name.as_str());
        self.walk.prove_named((&site, effect), (self.at, Some(name)), |sampler| {
            sampler.record(fields, Some((name, sampler.striking(source.ty)?)))
        });
    }
}
