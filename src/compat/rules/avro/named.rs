//! The rules for the names of two Avro types, and for two enums or two fixed types.

use std::collections::HashSet;

use serde_json::json;

use super::attributes;
use super::types::Walk;
use crate::compat::change::Site;
use crate::compat::rule::Rule;
use crate::compat::witness::walk::Place;
use crate::format::avro::matching::names_match;
use crate::format::avro::{Enum, Node};

fn site(walk: &Walk, (written, read): (&Node, &Node), kind: Rule, summary: String) -> Site {
    let (old, new) = walk.direction.orient(written, read);
    Site::new(kind, new.short_name(), summary, (&old.location, &new.location))
        .within(new.namespace())
}

pub fn annotations(walk: &mut Walk, (written, read): (&Node, &Node)) {
    // Another logical type has a finding where the type is used.
    if written.logical == read.logical && written.attributes != read.attributes {
        let site = site(walk, (written, read), Rule::Changed, String::new());
        attributes::note(walk, &site, (&written.attributes, &read.attributes));
    }
}

pub fn names(walk: &mut Walk, at: usize, (written, read): (&Node, &Node)) {
    if written.name == read.name {
        return;
    }
    let (old, new) = walk.direction.orient(written, read);
    let site =
        site(walk, (written, read), Rule::Renamed, format!("{} became {}", old.name, new.name));
    walk.changes.note(&site);
    let visit = &walk.visits[at];
    let alias = format!("Add \"aliases\": [\"{}\"] to {}.", old.name, new.short_name());
    let effect = if !names_match(written, read) {
        let predicate = format_args!("expect {}, and may refuse {}", read.name, written.name);
        walk.effect(Rule::NameMismatch, predicate)
    } else if !visit.pair.found {
        walk.effect(
            Rule::NamespaceInUnion,
            format_args!("find no branch for {} in Java", written.name),
        )
    } else {
        if matches!(visit.place, Place::Root(..)) && old.short_name() == new.short_name() {
            let consequence =
                "Payloads are unaffected, but generated classes and subject names may change.";
            walk.changes.caution(&site, Rule::PackageChanged, consequence, None);
        }
        return;
    };
    let fix = walk
        .direction
        .pick(alias, format!("Keep the name {}: old readers have no alias.", old.name));
    let id = visit.pair.written;
    walk.prove_named((&site, effect.fixed_by(fix)), (at, None), |sampler| sampler.blank(id));
}

pub fn sizes(walk: &mut Walk, at: usize, nodes: (&Node, &Node), (written, read): (u64, u64)) {
    if written != read {
        let (old, new) = walk.direction.orient(written, read);
        let site = site(walk, nodes, Rule::Changed, format!("size {old} became {new}"));
        let effect =
            walk.effect(Rule::FixedSize, format_args!("expect {read} bytes, not {written}"));
        let id = walk.visits[at].pair.written;
        walk.prove_named((&site, effect), (at, None), |sampler| sampler.blank(id));
    }
}

pub fn symbols(walk: &mut Walk, at: usize, nodes: (&Node, &Node), (written, read): (&Enum, &Enum)) {
    let direction = walk.direction;
    let default = |it: &Enum| it.default.map(|index| it.symbols[index].name.to_string());
    if default(written) != default(read) {
        let (old, new) = direction.orient(default(written), default(read));
        let [old, new] = [old, new].map(|name| name.unwrap_or_else(|| "none".to_owned()));
        let site = site(walk, nodes, Rule::Changed, format!("default {old} became {new}"));
        walk.changes.note(&site);
        if written.default.and(read.default).is_some() {
            let consequence =
                "Old and new readers replace an unknown symbol with different defaults.";
            let fix = format!("Keep the default {old}.");
            walk.changes.caution(&site, Rule::DefaultChanged, consequence, Some(fix));
        }
    }
    let known: HashSet<_> = read.symbols.iter().map(|symbol| symbol.name.as_str()).collect();
    for symbol in written.symbols.iter().filter(|symbol| !known.contains(symbol.name.as_str())) {
        let (name, kind) = (&symbol.name, direction.pick(Rule::Removed, Rule::Added));
        let owner = direction.orient(nodes.0, nodes.1).1;
        let path = format_args!("{}.{name}", owner.short_name());
        let places = direction.orient(&symbol.location, &nodes.1.location);
        let site = Site::new(kind, path, format_args!("symbol {}", kind.id()), places)
            .within(owner.namespace());
        let effect = match default(read) {
            Some(default) => {
                walk.effect(Rule::EnumValueUnknown, format_args!("get {default} for {name}"))
            }
            None => walk.effect(Rule::EnumValueRefused, format_args!("refuse {name}")).fixed_by(
                direction.pick(
                    format!("Keep {name}, or give the enum a \"default\" to stand in for it."),
                    format!(
                        "Deploy the new schema, or an enum \"default\", to every reader before \
                         any writer uses {name}."
                    ),
                ),
            ),
        };
        walk.prove_named((&site, effect), (at, None), |_| Some(json!(name.as_str())));
    }
}
