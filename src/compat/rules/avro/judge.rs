//! Judges two Avro schemas, in both directions.

use std::collections::{HashMap, HashSet};

use super::types::Walk;
use super::{fields, named};
use crate::compat::change::{Changes, Site};
use crate::compat::mode::Direction;
use crate::compat::rule::Rule;
use crate::compat::rules::methods::{self, Exchange, Method};
use crate::compat::scope::Part;
use crate::compat::witness::evidence::Evidence;
use crate::compat::witness::walk::Place;
use crate::format::avro::{Kind, Message, Schema};
use crate::format::{Location, TypeId};

/// The old and new types of payloads. In a protocol, any type may be one. `is_whole` says that one
/// file stands for the other, and has not merely taken some of its types.
pub fn roots(
    (old, new): (&Schema, &Schema),
    parts: &[Part; 2],
    is_whole: bool,
) -> Vec<(TypeId, TypeId)> {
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
        if is_free || (is_whole && old[before].is_named() != new[after].is_named()) {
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

/// With `calls`, the places of the two files, their messages are judged too.
pub fn judge(
    (old, new): (&Schema, &Schema),
    roots: &[(TypeId, TypeId)],
    calls: Option<(&Location, &Location)>,
    evidence: &Evidence,
    changes: &mut Changes,
) {
    let [before, after] = [old, new].map(|it| calls.map(|_| methods_of(it)).unwrap_or_default());
    let named = roots.iter().map(|&(before, after)| {
        let path = if new[after].is_named() { new[after].short_name() } else { "(root)" };
        let places = (&old[before].location, &new[after].location);
        (Site::new(Rule::Changed, path, "", places).within(new[after].namespace()), (before, after))
    });
    let carried = methods::payloads(&before, &after).map(|((was, is), index, pair)| {
        let path = format_args!("{}.{}", is.name, MESSAGE_PARTS[index]);
        let site = Site::new(Rule::Changed, path, "", (&was.location, &is.location));
        (site.within(&is.namespace), pair)
    });
    let payloads: Vec<_> = named.chain(carried).collect();
    for direction in Direction::BOTH {
        let mut walk = Walk::new((old, new), direction, evidence, changes);
        for &(ref site, (before, after)) in &payloads {
            let (written, read) = direction.orient(before, after);
            walk.compare((written, read), Place::Root(written, read), site);
        }
        walk.run(visit);
    }
    if let Some(files) = calls {
        methods::judge((&before, &after), files, changes);
    }
}

/// What each of a message's payloads is called.
const MESSAGE_PARTS: [&str; 3] = ["request", "response", "errors"];

fn methods_of(schema: &Schema) -> Vec<Method<TypeId>> {
    let method = |message: &Message| {
        let request = &schema[message.request];
        Method {
            namespace: request.namespace().to_owned(),
            name: request.short_name().to_owned(),
            exchange: if message.is_one_way { Exchange::Oneway } else { Exchange::Unary },
            promises: String::new(),
            payloads: vec![message.request, message.response, message.errors],
            location: request.location.clone(),
        }
    };
    schema.messages().iter().map(method).collect()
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
        changes.type_removed(
            (old[id].namespace(), old[id].short_name()),
            (&old[id].location, files.1),
            true,
        );
    }
    for id in types(new, &parts[1]).filter(|id| !known.contains(id)) {
        changes
            .type_added((new[id].namespace(), new[id].short_name()), (files.0, &new[id].location));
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
    named::annotations(walk, nodes);
}
