//! Judges two Avro schemas, in both directions.

use std::collections::{HashMap, HashSet};

use super::walk::{Place, Walk};
use super::{fields, named};
use crate::compat::change::{Changes, Site};
use crate::compat::mode::Direction;
use crate::compat::rule::Rule;
use crate::compat::scope::Part;
use crate::compat::witness::evidence::Evidence;
use crate::format::avro::{Kind, Schema};
use crate::format::{Location, TypeId};

/// The old and new types of payloads. In a protocol, any type may be one.
pub fn roots((old, new): (&Schema, &Schema), parts: &[Part; 2]) -> Vec<(TypeId, TypeId)> {
    if let Some(roots) = parts[0].root().zip(parts[1].root()) {
        return vec![roots];
    }
    let mut by_name = HashMap::new();
    for id in types(new, &parts[1]) {
        by_name.entry(new[id].short_name()).or_insert(id);
        by_name.extend(new[id].aliases.iter().map(|alias| (alias.as_str(), id)));
        by_name.insert(new.type_name(id), id);
    }
    let successor =
        |id: TypeId| by_name.get(old.type_name(id)).or(by_name.get(old[id].short_name()));
    let mut pairs: Vec<_> =
        types(old, &parts[0]).filter_map(|id| Some((id, *successor(id)?))).collect();
    // The outermost types stand for each other too, where their names say nothing else.
    if let Some((before, after)) = old.default_type().zip(new.default_type()) {
        let is_free = parts[0].has(old.type_name(before))
            && parts[1].has(new.type_name(after))
            && pairs.iter().all(|pair| pair.0 != before && pair.1 != after);
        if is_free || old[before].is_named() != new[after].is_named() {
            pairs.push((before, after));
        }
    }
    // From the outermost, so that a witness is a whole payload.
    pairs.sort_by_key(|pair| Some(pair.0) != old.default_type());
    pairs
}

fn types<'a>(schema: &'a Schema, part: &'a Part) -> impl Iterator<Item = TypeId> + 'a {
    schema.types().into_iter().filter(|&id| part.has(schema.type_name(id)))
}

/// With `is_json`, payloads are plain JSON that these schemas describe, as in Pulsar.
pub fn judge(
    (old, new): (&Schema, &Schema),
    roots: &[(TypeId, TypeId)],
    is_json: bool,
    evidence: &Evidence,
    changes: &mut Changes,
) {
    for direction in Direction::BOTH {
        let mut walk = Walk::new((old, new), direction, is_json, evidence, changes);
        for &(before, after) in roots {
            let (written, read) = direction.orient(before, after);
            let places = (&old[before].location, &new[after].location);
            let path = if new[after].is_named() { new[after].short_name() } else { "(root)" };
            walk.types(Place::Root(written, read), |it| Site::new(Rule::Changed, path, it, places));
        }
        let mut at = 0;
        while at < walk.visits.len() {
            visit(&mut walk, at);
            at += 1;
        }
    }
}

/// Lists the types of a protocol that came or went. `files` are the places of the files as a whole.
pub fn unpaired(
    (old, new): (&Schema, &Schema),
    (parts, roots): (&[Part; 2], &[(TypeId, TypeId)]),
    files: (&Location, &Location),
    changes: &mut Changes,
) {
    let (kept, known): (HashSet<_>, HashSet<_>) = roots.iter().copied().unzip();
    for id in types(old, &parts[0]).filter(|id| !kept.contains(id)) {
        changes.type_removed(old[id].short_name(), (&old[id].location, files.1), true);
    }
    for id in types(new, &parts[1]).filter(|id| !known.contains(id)) {
        changes.type_added(new[id].short_name(), (files.0, &new[id].location));
    }
}

fn visit(walk: &mut Walk, at: usize) {
    let (writer, reader, pair) = (walk.writer, walk.reader, &walk.visits[at].pair);
    let nodes = (&writer[pair.written], &reader[pair.read]);
    named::names(walk, at, nodes);
    match (&nodes.0.kind, &nodes.1.kind) {
        (Kind::Record(written), Kind::Record(read)) => {
            fields::judge(walk, at, nodes, (written, read))
        }
        (Kind::Enum(written), Kind::Enum(read)) => named::symbols(walk, at, nodes, (written, read)),
        (&Kind::Fixed(written), &Kind::Fixed(read)) => {
            named::sizes(walk, at, nodes, (written, read))
        }
        _ => {}
    }
}
