//! What `--sample` needs of the gate.

use super::change::{Effect, Site};
use super::criteria::Criteria;
use super::judge::{Pair, judge};
use super::scope::Scope;
use crate::format::{Location, Schema};

/// Two schemas that differ, kept for records to be read with.
pub struct Compared {
    pub old: Schema,
    pub new: Schema,
    pub files: (Location, Location),
}

impl Compared {
    /// With its latest baseline, if there is one new schema.
    pub fn sole(all: &[Self]) -> Option<&Self> {
        all.last().filter(|last| all.iter().all(|it| it.files.1 == last.files.1))
    }

    /// The old and the new schema, each with the root that records of this type have in it.
    pub fn rooted(&self, type_name: Option<&str>) -> Option<[Schema; 2]> {
        let Some(name) = type_name.filter(|_| !self.old.types().is_empty()) else {
            return Some([self.old.clone(), self.new.clone()]);
        };
        let old = self.old.clone().with_type(name).ok()?;
        let stands_in =
            || (old.root == self.old.root).then_some(self.new.root?).map(|_| self.new.clone());
        let new = self.new.clone().with_type(name).ok().or_else(stands_in)?;
        Some([old, new])
    }

    /// What new readers may do to records of this type.
    pub fn risks(&self, [old, new]: &[Schema; 2], criteria: &Criteria) -> Vec<(Site, Effect)> {
        let pair = Pair { old, new, files: (&self.files.0, &self.files.1), scope: Scope::Roots };
        // These two have been judged before, so a failure here only leaves findings uncounted.
        let changes = judge(&pair, criteria).map(|it| it.changes.into_vec()).unwrap_or_default();
        let each = changes.into_iter().flat_map(|(site, effects)| {
            effects.into_iter().map(move |effect| (site.in_any_file(), effect))
        });
        each.filter(|(_, effect)| effect.uncountable().is_none()).collect()
    }
}
