//! Judges two Protobuf or two Thrift schemas, in both directions.

use super::members::Walk;
use super::model::{Id, Model, Shape};
use super::{enums, fields, outline};
use crate::compat::change::{Changes, Site};
use crate::compat::mode::Direction;
use crate::compat::rule::Rule;
use crate::compat::rules::methods;
use crate::compat::witness::evidence::Evidence;
use crate::compat::witness::walk::{Place, Reached};

/// Without a root, every type that the files declare can be a payload.
pub fn judge(
    (old, new): (&Model, &Model),
    evidence: &Evidence,
    changes: &mut Changes,
) -> Result<(), &'static str> {
    match (old.root, new.root) {
        (None, None) => every_type((old, new), evidence, changes),
        (Some(before), Some(after)) => {
            for direction in Direction::BOTH {
                let mut walk = Walk::new((old, new), direction, evidence, changes);
                visit_from(&mut walk, &[(before, after)]);
            }
        }
        _ => return Err("--type names a service on one side only; name a struct, or leave it out"),
    }
    Ok(())
}

fn every_type((old, new): (&Model, &Model), evidence: &Evidence, changes: &mut Changes) {
    let namesakes = outline::namesakes((old, &old.declared), (new, &new.declared));
    let extended = outline::namesakes((old, &old.extended), (new, &new.extended));
    let calls: Vec<_> = methods::payloads(&old.methods, &new.methods).map(|it| it.2).collect();
    let (mut records, enums): (Vec<_>, Vec<_>) =
        namesakes.iter().copied().partition(|&(id, _)| old.record(id).is_some());
    // From the outermost, so that a witness is a whole payload.
    let (old_used, new_used) = (outline::used(old), outline::used(new));
    records.sort_by_key(|(id, _)| old_used.contains(id));
    // An enum that no field holds is there for other files. One that fields hold on one side
    // only has left or entered the payload, and those fields have findings of their own.
    let exported = |(old, new): &&(Id, Id)| !old_used.contains(old) && !new_used.contains(new);
    let exported: Vec<_> = enums.iter().filter(exported).copied().collect();
    let mut paired = namesakes;
    let mut renamed = None;
    for direction in Direction::BOTH {
        let mut walk = Walk::new((old, new), direction, evidence, changes);
        records.chunks(1).for_each(|root| visit_from(&mut walk, root));
        visit_from(&mut walk, &calls);
        paired.extend((0..walk.visits.len()).map(|at| walk.types(at)));
        let renamed = renamed.get_or_insert_with(|| outline::renamed_roots(old, new, &paired));
        renamed.iter().for_each(|&pair| note_renaming(&mut walk, pair));
        visit_from(&mut walk, renamed);
        visit_from(&mut walk, &exported);
        visit_from(&mut walk, &extended);
        paired.extend((0..walk.visits.len()).map(|at| walk.types(at)));
    }
    outline::unpaired(old, new, &paired, changes);
    outline::packages(old, new, changes);
    methods::judge((&old.methods, &new.methods), (&old.location, &new.location), changes);
}

/// Judges these pairs, and every new pair that their fields lead to.
fn visit_from(walk: &mut Walk, roots: &[(Id, Id)]) {
    for &(old, new) in roots {
        let (written, read) = walk.direction.orient(old, new);
        let pair = Reached { written, read, within: Vec::new(), found: true };
        walk.enqueue(pair, Place::Root(written, read));
    }
    walk.run(|walk, at| {
        let (models, (old, new)) = ((walk.old, walk.new), walk.types(at));
        match (&models.0[old].shape, &models.1[new].shape) {
            (Shape::Record(old), Shape::Record(new)) => fields::judge(walk, at, old, new),
            (Shape::Enum(old), Shape::Enum(new)) => enums::judge(walk, at, old, new),
            _ => {}
        }
    });
}

fn note_renaming(walk: &mut Walk, (old, new): (Id, Id)) {
    if let Some((before, after)) = walk.old.definition(old).zip(walk.new.definition(new)) {
        let summary = format_args!("renamed from {}", walk.old[old].name);
        let places = (&before.location, &after.location);
        let site = Site::new(Rule::Renamed, &walk.new[new].name, summary, places);
        walk.changes.note(&site.within(&after.package));
    }
}
