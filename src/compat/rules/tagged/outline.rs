//! A file's own declarations: which types stand for each other, and what came and went.

use std::collections::{HashMap, HashSet};

use super::model::{Described, Id, Model, Record};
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

/// The arguments, and the results, of the methods that both sides have.
pub fn calls(old: &Model, new: &Model) -> Vec<(Id, Id)> {
    let by_name: HashMap<_, _> = new.methods.iter().map(|it| (&it.name, &it.records)).collect();
    let kept =
        old.methods.iter().filter_map(|it| Some(it.records.iter().zip(*by_name.get(&it.name)?)));
    kept.flatten().map(|(&old, &new)| (old, new)).collect()
}

/// The types that the fields of other types hold.
pub fn used(model: &Model) -> HashSet<Id> {
    let mut seen = HashSet::new();
    (0..model.types.len()).flat_map(|owner| model.held_by(owner, &mut seen)).collect()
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
        changes.type_removed(&old[id].name, (&it.location, &new.location), !in_use.contains(&id));
    }
    for &id in new.declared.iter().filter(|id| !new_paired.contains(id)) {
        let Some(it) = new.definition(id) else { continue };
        changes.type_added(&new[id].name, (&old.location, &it.location));
    }
}

/// Packages and services are not in a payload, so a change to them is at most a warning.
pub fn surroundings(old: &Model, new: &Model, changes: &mut Changes) {
    let packages = "Payloads are unaffected, but generated code, RPC paths and type URLs change.";
    let methods = "Payloads are unaffected, but calls between old and new code may fail.";
    let groups = [
        (&old.packages, &new.packages, Rule::PackageChanged, packages),
        (&old.methods, &new.methods, Rule::ServiceChanged, methods),
    ];
    for (before, after, rule, consequence) in groups {
        let mut remaining: HashMap<_, &Described> = after.iter().map(|it| (&it.name, it)).collect();
        for Described { name, description, location, .. } in before {
            let site = match remaining.remove(name) {
                Some(now) if now.description == *description => continue,
                Some(now) => {
                    let summary = format_args!("{description} became {}", now.description);
                    Site::new(Rule::Changed, name, summary, (location, &now.location))
                }
                None => {
                    let summary = format_args!("removed: {description}");
                    Site::new(Rule::Removed, name, summary, (location, &new.location))
                }
            };
            changes.caution(&site, rule, consequence, None);
        }
        for it in after.iter().filter(|it| remaining.contains_key(&it.name)) {
            let summary = format_args!("added: {}", it.description);
            let site = Site::new(Rule::Added, &it.name, summary, (&old.location, &it.location));
            changes.note(&site);
            if rule == Rule::PackageChanged && new.is_protobuf {
                changes.caution(&site, rule, consequence, None);
            }
        }
    }
}
