//! Sets each version of the goal against what the target has.

use std::cell::OnceCell;
use std::collections::HashMap;

use uuid::Uuid;

use super::compare;
use super::goal::{Fate, Goal, Item};
use super::meaning::Meaning;
use super::survey::Holding;
use crate::prefix::SchemaId;
use crate::registry::Version;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Create,
    Same,
    /// It is there, and has yet to be soft-deleted.
    Delete,
    /// The version of this number has the same schema, and stands for both.
    Merge(i64),
    /// The target cannot hold it.
    Skip,
    Conflict(String),
}

/// Where a version is on the target.
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub number: i64,
    pub id: SchemaId,
    pub guid: Option<Uuid>,
}

impl From<&Version> for Placed {
    fn from(&Version { number, id, guid, .. }: &Version) -> Self {
        Self { number, id, guid }
    }
}

#[derive(Clone)]
pub struct Step {
    pub action: Action,
    pub placed: Option<Placed>,
}

/// One step for each item. `holdings` has what the target holds, for each subject.
pub fn steps(goal: &Goal, holdings: &[Holding]) -> Vec<Step> {
    let mut steps = vec![Step { action: Action::Skip, placed: None }; goal.items.len()];
    let in_subjects = |a: &usize, b: &usize| goal.items[*a].subject == goal.items[*b].subject;
    for run in goal.order.chunk_by(in_subjects) {
        let subject = goal.items[run[0]].subject;
        let on_target =
            TargetVersions::new(goal, &goal.subjects[subject].target, &holdings[subject]);
        for &index in run {
            let item = &goal.items[index];
            let action = match &item.fate {
                Fate::Lost => Action::Skip,
                Fate::Twin(twin) => Action::Merge(goal.items[*twin].wanted.number),
                Fate::Conflict(why) => Action::Conflict(why.clone()),
                Fate::Carried => {
                    let wanted = goal.numbered(item, |need| Some(steps[need].placed?.number));
                    let found = wanted.as_ref().map_or(Ok(None), |it| on_target.find(item, it));
                    steps[index].placed = found.clone().ok().flatten().map(Placed::from);
                    found
                        .and_then(|found| on_target.action(item, found))
                        .unwrap_or_else(Action::Conflict)
                }
            };
            steps[index].action = action;
        }
    }
    steps
}

/// The target's versions of one subject.
struct TargetVersions<'a> {
    goal: &'a Goal,
    name: &'a str,
    holding: &'a Holding,
    /// By their references. Only with those is it known which imports give a text its meaning.
    groups: HashMap<Vec<(String, String, i64)>, Group<'a>>,
}

#[derive(Default)]
struct Group<'a> {
    versions: Vec<&'a Version>,
    by_meaning: OnceCell<HashMap<Meaning, Vec<&'a Version>>>,
}

impl<'a> TargetVersions<'a> {
    fn new(goal: &'a Goal, name: &'a str, holding: &'a Holding) -> Self {
        let mut groups: HashMap<_, Group<'_>> = HashMap::new();
        for version in &holding.versions {
            groups
                .entry(compare::references(&version.definition, name))
                .or_default()
                .versions
                .push(version);
        }
        Self { goal, name, holding, groups }
    }

    /// The version that is `wanted` already. Fails if another stands in its place.
    fn find(&self, item: &Item, wanted: &Version) -> Result<Option<&'a Version>, String> {
        let expected = self.goal.expected(item, wanted);
        if !self.goal.terms.keeps_ids {
            let alike = self.alike(item, wanted).iter().copied();
            let equal = alike.filter(|found| expected.difference(*found).is_none());
            return Ok(equal.max_by_key(|found| found.deleted == wanted.deleted));
        }
        let Some(found) = self.holding.version(wanted.number) else { return Ok(None) };
        match expected.difference(found) {
            Some(how) => Err(format!("the target's version {} {how}", found.number)),
            None if found.id.bare() == wanted.id.bare() => Ok(Some(found)),
            None => {
                Err(format!("the target has it under ID {}; --ids remap accepts that", found.id))
            }
        }
    }

    /// The versions with the meaning and the references of `wanted`.
    fn alike(&self, item: &Item, wanted: &Version) -> &[&'a Version] {
        let Some(group) = self.groups.get(&compare::references(&wanted.definition, self.name))
        else {
            return &[];
        };
        let meaning =
            |version: &Version| Meaning::to(&self.goal.target, &version.definition, &item.imports);
        let by_meaning = group.by_meaning.get_or_init(|| {
            let mut by_meaning: HashMap<_, Vec<_>> = HashMap::new();
            group
                .versions
                .iter()
                .for_each(|&it| by_meaning.entry(meaning(it)).or_default().push(it));
            by_meaning
        });
        by_meaning.get(&meaning(wanted)).map_or(&[], Vec::as_slice)
    }

    fn action(&self, item: &Item, found: Option<&Version>) -> Result<Action, String> {
        let action = match found.map(|found| (found.deleted, item.wanted.deleted, found.number)) {
            None => Action::Create,
            Some((false, true, _)) => Action::Delete,
            Some((true, false, number)) => {
                return Err(format!("the target's version {number} is soft-deleted"));
            }
            Some(_) => return Ok(Action::Same),
        };
        // A write through an alias would reach the other subject.
        if let Some(alias) = self.holding.settings.alias() {
            return Err(format!("on the target, {} is an alias for {alias}", self.name));
        }
        self.obstacle(&item.wanted).filter(|_| action == Action::Create).map_or(Ok(action), Err)
    }

    /// What stands in the way of adding `wanted`, if anything does.
    fn obstacle(&self, wanted: &Version) -> Option<String> {
        let (target, versions) = (&self.goal.target, &self.holding.versions);
        let held_type = versions.first()?.definition.schema_type;
        if !target.type_changes && held_type != wanted.definition.schema_type {
            return Some(format!(
                "on the target, {} holds {} schemas",
                self.name,
                held_type.name()
            ));
        }
        let is_purged = |it: &&Version| {
            it.deleted && it.number < wanted.number && it.id.bare() == wanted.id.bare()
        };
        let at_risk = target.purges_deleted_twins && self.goal.terms.keeps_ids;
        let purged = versions.iter().filter(|_| at_risk).find(is_purged)?.number;
        Some(format!("adding it would hard-delete the target's version {purged}, which has its ID"))
    }
}
