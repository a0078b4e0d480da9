//! Sets each version of the goal against what the target has.

use std::cell::OnceCell;
use std::collections::HashMap;

use uuid::Uuid;

use super::compare;
use super::goal::{Fate, Goal, Item};
use super::meaning::Meaning;
use super::survey::Holding;
use crate::prefix::SchemaId;
use crate::registry::{SchemaType, Version};

#[derive(Clone, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Action {
    Create,
    /// The target has it as the soft-deleted version of this number, and is given it again.
    Revive(i64),
    Same,
    /// It is there, and has yet to be soft-deleted.
    Delete,
    /// The version of this number has the same schema, and stands for both.
    Merge(i64),
    /// The target cannot hold it.
    Skip,
    Conflict(String),
}

impl Action {
    pub const fn registers(&self) -> bool {
        matches!(self, Self::Create | Self::Revive(_))
    }

    pub const fn writes(&self) -> bool {
        self.registers() || matches!(self, Self::Delete)
    }
}

/// What on the target stands in a version's way.
#[derive(Clone, Debug, thiserror::Error)]
enum Clash {
    #[error("the target's version {0} {1}")]
    Differs(i64, String),
    #[error("the target has it under ID {0}; --ids remap accepts that")]
    OtherId(SchemaId),
    #[error("the target's version {0} is soft-deleted, and cannot be made live under that number")]
    Deleted(i64),
    #[error("on the target, {0} is an alias for {1}")]
    Alias(String, String),
    #[error("on the target, {} holds {} schemas", .0, .1.name())]
    OtherType(String, SchemaType),
}

/// Where a version is on the target.
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub number: i64,
    pub id: SchemaId,
    pub guid: Option<Uuid>,
    pub checksum: u32,
}

impl From<&Version> for Placed {
    fn from(&Version { number, id, guid, ref definition, .. }: &Version) -> Self {
        Self { number, id, guid, checksum: definition.checksum() }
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
                    let placed = found.clone().ok().flatten().map(Placed::from);
                    let action = found.and_then(|found| on_target.action(item, found));
                    let action = action.unwrap_or_else(|clash| Action::Conflict(clash.to_string()));
                    steps[index].placed = placed.filter(|_| !action.registers());
                    action
                }
            };
            steps[index].action = action;
        }
    }
    if goal.terms.keeps_ids && goal.target.purges_deleted_twins {
        shelter_twins(goal, &mut steps);
    }
    steps
}

/// A soft-deleted version that a new one would purge is live while that arrives.
fn shelter_twins(goal: &Goal, steps: &mut [Step]) {
    let mut rest = steps;
    for items in goal.items.chunk_by(|a, b| a.subject == b.subject) {
        let (steps, later) = rest.split_at_mut(items.len());
        rest = later;
        let new = items.iter().zip(&*steps).filter(|(_, step)| step.action.registers());
        let new: Vec<_> = new.map(|(item, _)| &item.wanted).collect();
        for (Item { wanted, .. }, step) in items.iter().zip(steps) {
            if step.action == Action::Same && new.iter().any(|it| it.purges(wanted)) {
                *step = Step { action: Action::Revive(wanted.number), placed: None };
            }
        }
    }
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
    fn find(&self, item: &Item, wanted: &Version) -> Result<Option<&'a Version>, Clash> {
        let expected = self.goal.expected(item, wanted);
        if !self.goal.terms.keeps_ids {
            let alike = self.alike(item, wanted).iter().copied();
            let equal = alike.filter(|found| expected.difference(*found).is_none());
            return Ok(equal.max_by_key(|found| found.deleted == wanted.deleted));
        }
        let Some(found) = self.holding.version(wanted.number) else { return Ok(None) };
        match expected.difference(found) {
            Some(how) => Err(Clash::Differs(found.number, how)),
            None if found.id.bare() == wanted.id.bare() => Ok(Some(found)),
            None => Err(Clash::OtherId(found.id)),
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

    fn action(&self, item: &Item, found: Option<&Version>) -> Result<Action, Clash> {
        let Goal { terms, target, .. } = self.goal;
        let action = match found.map(|found| (found.deleted, item.wanted.deleted, found.number)) {
            None => Action::Create,
            Some((false, true, _)) => Action::Delete,
            Some((true, false, number)) if terms.keeps_ids && !target.revives_in_place => {
                return Err(Clash::Deleted(number));
            }
            Some((true, false, number)) => Action::Revive(number),
            Some(_) => return Ok(Action::Same),
        };
        // A write through an alias would reach the other subject.
        if let Some(alias) = self.holding.settings.alias() {
            return Err(Clash::Alias(self.name.to_owned(), alias.to_owned()));
        }
        let held = self.holding.versions.first().map(|it| it.definition.schema_type);
        match held.filter(|&it| it != item.wanted.definition.schema_type) {
            Some(held) if action == Action::Create && !target.type_changes => {
                Err(Clash::OtherType(self.name.to_owned(), held))
            }
            _ => Ok(action),
        }
    }
}
