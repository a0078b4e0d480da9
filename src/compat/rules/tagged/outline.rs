//! A file's own declarations: which types stand for each other, and what came and went.

use std::collections::{HashMap, HashSet};

use super::model::{Id, Model, Package, Record};
use crate::compat::change::{Changes, Site};
use crate::compat::rule::Rule;

/// How many types with a field of some name are considered as the successor of a renamed type.
const RIVALS: usize = 8;

/// Types of one kind and one name: the full name, or else the name without its package.
pub fn namesakes((old, before): (&Model, &[Id]), (new, after): (&Model, &[Id])) -> Vec<(Id, Id)> {
    let known: HashSet<_> =
        before.iter().filter_map(|&id| Some(&old.definition(id)?.full_name)).collect();
    let mut named = HashMap::new();
    for &id in after.iter().rev() {
        let Some(it) = new.definition(id) else { continue };
        let is_exact = known.contains(&it.full_name);
        named.insert((is_exact, if is_exact { &it.full_name } else { &new[id].name }), id);
    }
    let namesake = |&id: &Id| {
        let exact = named.get(&(true, &old.definition(id)?.full_name));
        let &other = exact.or(named.get(&(false, &old[id].name)))?;
        (old[id].wire == new[other].wire).then_some((id, other))
    };
    before.iter().filter_map(namesake).collect()
}

/// The types that the fields of other types hold. What a call carries is a payload itself.
pub fn used(model: &Model) -> HashSet<Id> {
    let mut seen = HashSet::new();
    let calls: HashSet<_> = model.methods.iter().flat_map(|method| &method.payloads).collect();
    let owners = (0..model.types.len()).filter(|id| !calls.contains(id));
    owners.flat_map(|owner| model.held_by(owner, &mut seen)).collect()
}

/// The wire has no type names, so a renamed root is still read. Among records that nothing uses
/// and that have no partner yet, it is the only root on each side, or keeps most of its fields.
pub fn renamed_roots(old: &Model, new: &Model, paired: &[(Id, Id)]) -> Vec<(Id, Id)> {
    let (taken_old, mut taken_new): (HashSet<_>, HashSet<_>) = paired.iter().copied().unzip();
    let (old_roots, new_roots) = (roots(old), roots(new));
    let sole = old_roots.len() == 1 && new_roots.len() == 1;
    let mut with_field: HashMap<&str, Vec<(Id, usize)>> = HashMap::new();
    for &(id, record) in new_roots.iter().filter(|(id, _)| !taken_new.contains(id)) {
        for field in &record.fields {
            with_field.entry(field.name()).or_default().push((id, record.fields.len()));
        }
    }
    let mut pairs = Vec::new();
    for &(id, record) in old_roots.iter().filter(|(id, _)| !taken_old.contains(id)) {
        let mut votes: HashMap<(Id, usize), usize> = HashMap::new();
        for rivals in record.fields.iter().filter_map(|field| with_field.get(field.name())) {
            let free = rivals.iter().filter(|(id, _)| !taken_new.contains(id));
            free.take(RIVALS).for_each(|&rival| *votes.entry(rival).or_default() += 1);
        }
        let alike =
            votes.into_iter().filter(|&((_, size), n)| 2 * n > size.max(record.fields.len()));
        let best = alike.min_by_key(|&((id, _), n)| (usize::MAX - n, id)).map(|((id, _), _)| id);
        let successor = if sole { Some(new_roots[0].0) } else { best };
        pairs.extend(successor.filter(|&other| taken_new.insert(other)).map(|other| (id, other)));
    }
    pairs
}

fn roots(model: &Model) -> Vec<(Id, &Record)> {
    let used = used(model);
    let unused = model.declared.iter().filter(|id| !used.contains(id));
    unused.filter_map(|&id| Some((id, model.record(id)?))).collect()
}

/// Lists the declared types that have no partner.
pub fn unpaired(old: &Model, new: &Model, paired: &[(Id, Id)], changes: &mut Changes) {
    let (old_paired, new_paired): (HashSet<_>, HashSet<_>) = paired.iter().copied().unzip();
    let in_use = used(old);
    for &id in old.declared.iter().filter(|id| !old_paired.contains(id)) {
        let Some(it) = old.definition(id) else { continue };
        // The fields that held a type have findings of their own.
        changes.type_removed(
            old.qualified(id),
            (&it.location, &new.location),
            !in_use.contains(&id),
        );
    }
    for &id in new.declared.iter().filter(|id| !new_paired.contains(id)) {
        let Some(it) = new.definition(id) else { continue };
        changes.type_added(new.qualified(id), (&old.location, &it.location));
    }
}

/// Packages are not in a payload, so a change to one is at most a warning.
pub fn packages(old: &Model, new: &Model, changes: &mut Changes) {
    let consequence =
        "Payloads are unaffected, but generated code, RPC paths and type URLs change.";
    let mut remaining: HashMap<_, _> = new.packages.iter().map(|it| (&it.label, it)).collect();
    for Package { label, name, location } in &old.packages {
        let site = match remaining.remove(label) {
            Some(now) if now.name == *name => continue,
            Some(now) => {
                let summary = format_args!("{name} became {}", now.name);
                Site::new(Rule::Changed, label, summary, (location, &now.location))
            }
            None => {
                let summary = format_args!("removed: {name}");
                Site::new(Rule::Removed, label, summary, (location, &new.location))
            }
        };
        changes.caution(&site, Rule::PackageChanged, consequence, None);
    }
    for it in new.packages.iter().filter(|it| remaining.contains_key(&it.label)) {
        let summary = format_args!("added: {}", it.name);
        let site = Site::new(Rule::Added, &it.label, summary, (&old.location, &it.location));
        changes.note(&site);
        if new.is_protobuf {
            changes.caution(&site, Rule::PackageChanged, consequence, None);
        }
    }
}
