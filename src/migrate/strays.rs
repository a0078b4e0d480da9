//! Subjects on the target that the source no longer has. A migration never deletes a whole subject.

use std::collections::HashSet;

use super::error::Result;
use super::id_file::IdFile;
use super::loss::{Finding, Loss};
use super::plan::Plan;
use super::pool::Pool;
use super::warnings::have;
use crate::registry::{Registry, RegistryError};

/// Names the target's other subjects that `is_in_scope`, once an earlier run has brought anything.
/// One that the ID map shows to be from the source is a loss. The rest may be the target's own.
pub fn name(
    plan: &mut Plan,
    [source, target]: [&dyn Registry; 2],
    is_in_scope: impl Fn(&str) -> bool,
    pool: Pool,
) -> Result<()> {
    let has_map = plan.id_file.as_ref().is_some_and(|file| file.map.ends().is_some());
    if !has_map && plan.steps.iter().all(|step| step.placed.is_none()) {
        return Ok(());
    }
    let mut strays = match target.listing(false) {
        // The migration itself needs no list of the target.
        Err(error @ (RegistryError::Refused { .. } | RegistryError::Failed { .. })) => {
            plan.warnings.push(format!(
                "cannot list the target's subjects, so those deleted in the source are not \
                 reported: {error}"
            ));
            return Ok(());
        }
        listing => listing?.names,
    };
    let ours: HashSet<_> = plan.goal.subjects.iter().map(|it| &it.target).collect();
    strays.retain(|name| !ours.contains(name) && is_in_scope(name));
    strays.sort();

    let current: HashSet<_> = plan.goal.ids.iter().map(|(id, _)| id.bare()).collect();
    let mapped = plan.id_file.iter().flat_map(|IdFile { map, .. }| map.pairs());
    let orphans: Vec<_> = mapped.filter(|(old, _)| !current.contains(old)).collect();
    let gone_ids = pool.map("reading the target", &strays, |name| {
        if orphans.is_empty() {
            return Ok(None);
        }
        for version in target.versions(name, false)? {
            for &(old, _) in orphans.iter().filter(|(_, new)| *new == version.id.bare()) {
                // Another run that shares the map may have brought it.
                if source.subjects_of(old, name)?.is_empty() {
                    return Ok(Some(old));
                }
            }
        }
        Ok(None)
    })?;

    let mut unknown = Vec::new();
    for (name, gone_id) in strays.iter().zip(gone_ids) {
        let Some(id) = gone_id else {
            unknown.push(name.as_str());
            continue;
        };
        let why = format!(
            "an earlier run migrated it with the ID {id}, which the source no longer has; it \
             stays, unless you delete it on the target"
        );
        plan.losses.push((Loss::Order, Finding::new(name, None, why)));
    }
    plan.warnings.extend(have(unknown.into_iter()).map(|subjects| {
        format!(
            "on the target, {subjects} no counterpart among the subjects that move; a subject \
             that was hard-deleted in the source stays on the target until you delete it"
        )
    }));
    Ok(())
}
