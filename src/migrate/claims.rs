//! What each ID must lead to on the target, be it kept, given anew or read from the ID map.

use super::error::Result;
use super::id_file::IdFile;
use super::matching::{Action, Step};
use super::plan::Plan;
use super::pool::Pool;
use crate::prefix::SchemaId;
use crate::registry::{Found, Ids, Registry, Version};

/// An ID on the target that must stand for an item, or be free for it.
struct Claim {
    id: SchemaId,
    item: usize,
    /// It comes from the ID map, which must not lead nowhere.
    is_mapped: bool,
}

/// Makes a conflict of each version whose ID leads to another schema, or nowhere.
pub fn check(plan: &mut Plan, target: &dyn Registry, pool: Pool) -> Result<()> {
    let claims = plan.claims();
    let faults = pool.map("checking IDs", &claims, |claim| {
        Ok(plan.judge(claim, target.by_id(claim.id, plan.subject_of(claim))?.as_ref()))
    })?;
    for (claim, why) in claims.iter().zip(faults) {
        if let Some(why) = why {
            plan.steps[claim.item].action = Action::Conflict(why);
        }
    }
    Ok(())
}

impl Plan {
    fn claims(&self) -> Vec<Claim> {
        let mut claims = Vec::new();
        for &(old, index) in &self.goal.ids {
            let item = self.goal.bearer(index);
            let Step { action, placed } = &self.steps[item];
            let own = match (old, placed) {
                _ if matches!(action, Action::Conflict(_)) => continue,
                (SchemaId::Guid(_), _) => None,
                (_, Some(placed)) => Some(placed.id),
                // A target tells what kind of ID it was asked for by the shape alone.
                (SchemaId::GlobalId(n) | SchemaId::ContentId(n), None) => Some(SchemaId::Number(n)),
                (_, None) => Some(old),
            };
            let own = own.filter(|_| placed.is_some() || self.can_keep_ids());
            claims.extend(own.map(|id| Claim { id, item, is_mapped: false }));
            let entry = self.id_file.as_ref().and_then(|file| file.map.get(old));
            let known = placed.map(|it| [Some(it.id.bare()), it.guid.map(SchemaId::Uuid)]);
            let other =
                entry.filter(|entry| !known.is_some_and(|ids| ids.contains(&Some(entry.id))));
            let is_unmappable = matches!(old, SchemaId::Version(_));
            claims.extend(other.filter(|_| !is_unmappable).map(|entry| Claim {
                id: entry.id,
                item,
                is_mapped: true,
            }));
        }
        claims
    }

    fn can_keep_ids(&self) -> bool {
        self.terms().keeps_ids && self.goal.target.ids != Ids::Assigned
    }

    fn subject_of(&self, claim: &Claim) -> &str {
        &self.goal.subjects[self.goal.items[claim.item].subject].target
    }

    /// What is wrong, if anything, with the target's answer for a claimed ID.
    fn judge(&self, claim: &Claim, found: Option<&Found>) -> Option<String> {
        let (item, id) = (&self.goal.items[claim.item], claim.id);
        let number_of = |need| Some(self.place_of(need).map_or(i64::MIN, |it| it.number));
        let wanted = self.goal.numbered(item, number_of)?;
        let wanted = self.as_once_referring(wanted, claim, found);
        let how = match found {
            Some(found) => self.goal.expected(item, &wanted).difference(found)?,
            None if claim.is_mapped || self.place_of(claim.item).is_some() => {
                "leads nowhere".to_owned()
            }
            None => return None,
        };
        Some(match self.id_file.as_ref().filter(|_| claim.is_mapped) {
            Some(IdFile { path, .. }) => {
                format!(
                    "{} maps it to {id}, which on the target {how}; is the file from another migration?",
                    path.display()
                )
            }
            None => format!("the target's ID {id} {how}"),
        })
    }

    /// An ID that was mapped before its references were revived still leads to their old versions.
    fn as_once_referring(
        &self,
        mut wanted: Version,
        claim: &Claim,
        found: Option<&Found>,
    ) -> Version {
        let theirs =
            found.iter().filter(|_| claim.is_mapped).flat_map(|it| &it.definition.references);
        for old in theirs {
            if self
                .surplus
                .deleted
                .contains(&(old.subject_from(self.subject_of(claim)), old.version))
            {
                let ours = wanted.definition.references.iter_mut().filter(|it| it.name == old.name);
                ours.for_each(|it| it.version = old.version);
            }
        }
        wanted
    }
}
