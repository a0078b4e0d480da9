//! What it takes to bring the target to the goal. Making a plan asks nothing of any registry.

use std::collections::BTreeSet;

use serde_json::json;

use super::global::{self, GlobalChange};
use super::goal::{Goal, Item};
use super::id_file::{self, IdFile};
use super::loss::{Finding, Loss, Terms};
use super::matching::{self, Action, Placed, Step};
use super::setup::{IMPORT, Lift, OVERRIDE, READONLY, Setup, Traffic};
use super::shortfall::{disorder, lost_guids, shortfalls};
use super::surplus::Surplus;
use super::survey::Holding;
use crate::prefix::{IdMap, SchemaId};
use crate::registry::{Ids, Level, Version};

pub struct Plan {
    pub(super) goal: Goal,
    /// One for each of the goal's items.
    pub(super) steps: Vec<Step>,
    /// One for each of the goal's subjects.
    pub(super) setups: Vec<Setup>,
    pub(super) surplus: Surplus,
    pub(super) globals: Vec<GlobalChange>,
    pub(super) id_file: Option<IdFile>,
    pub losses: Vec<(Loss, Finding)>,
    pub warnings: Vec<String>,
}

/// One version of the source, and what becomes of it.
pub struct Row<'p> {
    pub subject: &'p str,
    pub version: i64,
    pub id: SchemaId,
    pub is_deleted: bool,
    pub is_pulled_in: bool,
    pub action: &'p Action,
    pub target_subject: &'p str,
    /// The version and the ID on the target, if it is there.
    pub placed: Option<(i64, SchemaId)>,
}

/// What a subject or a context of the target is set to while it is written.
#[derive(serde::Serialize)]
pub struct Temporary {
    pub subject: String,
    pub setting: &'static str,
    pub value: &'static str,
    /// Only from the first version that its level refuses.
    pub if_refused: bool,
}

impl Plan {
    pub(super) fn new(mut goal: Goal, holdings: &[Holding], id_file: Option<IdFile>) -> Self {
        if !goal.terms.keeps_ids && !goal.terms.publishes {
            forestall_inheritance(&mut goal, holdings);
        }
        let steps = matching::steps(&goal, holdings);
        let mut surplus = Surplus::of(&goal, &steps, holdings);
        let mut losses = std::mem::take(&mut goal.losses);
        losses.append(&mut surplus.losses);
        losses.extend(shortfalls(&goal, &steps, holdings));
        losses.extend(disorder(&goal, &steps).map(|finding| (Loss::Order, finding)));
        if goal.terms.keeps_ids && id_file.is_none() {
            losses.extend(lost_guids(&goal, &steps).map(|finding| (Loss::Guids, finding)));
        }
        let quiet = |own: &Vec<i64>| Traffic { has_own: !own.is_empty(), ..Traffic::default() };
        let mut traffic: Vec<_> = surplus.own.iter().map(quiet).collect();
        for (item, step) in goal.items.iter().zip(&steps) {
            traffic[item.subject].has_versions |= step.action != Action::Skip;
            traffic[item.subject].registrations += usize::from(step.action.registers());
        }
        let mut setups = Vec::new();
        for ((subject, holding), traffic) in goal.subjects.iter().zip(holdings).zip(traffic) {
            let (setup, lost) = Setup::new(subject, holding, traffic, &goal);
            losses.extend(
                lost.into_iter()
                    .map(|(loss, why)| (loss, Finding::new(&subject.source, None, why))),
            );
            setups.push(setup);
        }
        let (globals, warnings) = Default::default();
        Self { goal, steps, setups, surplus, globals, id_file, losses, warnings }
    }

    pub const fn terms(&self) -> &Terms {
        &self.goal.terms
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.goal.items.iter().zip(&self.steps).enumerate().map(|(index, (item, step))| {
            let subject = &self.goal.subjects[item.subject];
            Row {
                subject: &subject.source,
                version: item.wanted.number,
                id: item.wanted.id,
                is_deleted: item.was_deleted,
                is_pulled_in: subject.is_pulled_in,
                action: &step.action,
                target_subject: &subject.target,
                placed: self.place_of(index).map(|placed| (placed.number, placed.id)),
            }
        })
    }

    /// Each setting that is to change: the target's subject, the setting, and from what to what.
    pub fn setting_changes(&self) -> impl Iterator<Item = [String; 4]> {
        let of_subjects =
            self.goal.subjects.iter().zip(&self.setups).flat_map(|(subject, setup)| {
                let changes = setup.changes().into_iter();
                changes.map(|(name, old, new)| [subject.target.clone(), name.to_owned(), old, new])
            });
        of_subjects.chain(self.globals.iter().map(
            |GlobalChange { context, before, after, .. }| {
                [global::label(context), "level".to_owned(), before.to_string(), after.to_string()]
            },
        ))
    }

    /// The target's versions that are to be soft-deleted as the source lacks them: the subject, the
    /// number and the ID.
    pub fn withdrawals(&self) -> impl Iterator<Item = (&str, i64, SchemaId)> {
        let all = self.surplus.withdrawn.iter();
        all.map(|(at, it)| (self.goal.subjects[*at].target.as_str(), it.number, it.id))
    }

    pub fn creates_registry(&self) -> bool {
        self.goal.target.is_yet_to_be_made && !self.registrations().is_empty()
    }

    /// The writes that are undone at the end.
    pub fn temporaries(&self) -> Vec<Temporary> {
        let name = |at: usize| self.goal.subjects[at].target.clone();
        let importing = self.written().into_iter().filter(|_| self.imports()).map(name);
        let contexts = self.globals.iter().filter(|it| it.read_only.is_some());
        let modes = importing.chain(contexts.map(|it| global::label(&it.context)));
        let modes = modes.map(|subject| Temporary {
            subject,
            setting: "mode",
            value: IMPORT,
            if_refused: false,
        });
        let lifted = self.setups.iter().enumerate().filter(|(_, it)| it.lift != Lift::Never);
        let levels = lifted.map(|(at, setup)| Temporary {
            subject: name(at),
            setting: "level",
            value: Level::None.name(),
            if_refused: setup.lift == Lift::IfRefused,
        });
        modes.chain(levels).collect()
    }

    /// The items that the target is given.
    pub(super) fn registrations(&self) -> Vec<usize> {
        (0..self.steps.len()).filter(|&index| self.steps[index].action.registers()).collect()
    }

    /// Why the plan cannot be applied; nothing, if it can.
    pub fn obstacles(&self) -> Vec<String> {
        let mut obstacles = Vec::from_iter(self.id_obstacle().or_else(|| self.mode_obstacle()));
        obstacles.extend_from_slice(&self.goal.conflicts);
        if self.steps.iter().any(|step| matches!(step.action, Action::Conflict(_))) {
            let ways =
                if self.terms().keeps_ids { "--ids remap, --target-context" } else { "--rename" };
            obstacles.push(format!("there are conflicts; {ways} or --exclude may get around them"));
        }
        let kinds = self.losses.iter().map(|&(loss, _)| loss);
        let refused: BTreeSet<_> = kinds.filter(|&loss| !self.terms().allow(loss)).collect();
        if !refused.is_empty() {
            let list = refused.iter().map(Loss::to_string).collect::<Vec<_>>().join(",");
            obstacles.push(format!("not everything can be kept; --allow-loss {list} accepts that"));
        }
        obstacles
    }

    pub(super) fn id_obstacle(&self) -> Option<String> {
        let target = &self.goal.target;
        let mut new = self.rows().filter(|row| self.terms().keeps_ids && row.action.registers());
        let fits = |row: &Row<'_>| match row.id {
            SchemaId::Number(id) | SchemaId::GlobalId(id) | SchemaId::ContentId(id) => {
                (0..=i32::MAX.into()).contains(&id)
            }
            _ => false,
        };
        let why = match target.ids {
            Ids::Any => None,
            Ids::Assigned => new.next().map(|_| "chooses IDs itself"),
            Ids::Numbers => new.find(|row| !fits(row)).map(|_| "has IDs of another kind"),
        }?;
        Some(format!("the IDs cannot be kept, since {} {why}; use --ids remap", target.product))
    }

    /// Whether subjects go into IMPORT mode.
    pub(super) const fn imports(&self) -> bool {
        self.terms().keeps_ids && self.goal.target.import_mode
    }

    /// The subjects that have a step of which `is_wanted` holds.
    fn subjects_with(&self, is_wanted: impl Fn(&Action) -> bool) -> BTreeSet<usize> {
        let pairs = self.goal.items.iter().zip(&self.steps);
        pairs.filter(|(_, step)| is_wanted(&step.action)).map(|(item, _)| item.subject).collect()
    }

    /// The subjects that get a write of any kind.
    pub(super) fn written(&self) -> BTreeSet<usize> {
        let mut all = self.subjects_with(Action::writes);
        all.extend(self.surplus.withdrawn.iter().map(|&(at, _)| at));
        all.extend(
            (0..self.setups.len()).filter(|&at| self.setups[at].before != self.setups[at].after),
        );
        all
    }

    pub fn mode_obstacle(&self) -> Option<String> {
        let growing = self.subjects_with(Action::registers);
        let refuses = |&at: &usize| match self.setups[at].mode_in_force() {
            Some(OVERRIDE) => true,
            Some(READONLY) => !self.imports(),
            Some(IMPORT) => !self.imports() && growing.contains(&at),
            _ => false,
        };
        let at = self.written().into_iter().find(refuses)?;
        let (name, mode) = (&self.goal.subjects[at].target, self.setups[at].mode_in_force()?);
        Some(format!(
            "on the target, {name} has the mode {mode}, which refuses these writes; set READWRITE"
        ))
    }

    /// Marks what would be written to a subject that is also being read.
    pub(super) fn protect_source(&mut self) {
        let sources: BTreeSet<_> = self.goal.subjects.iter().map(|it| &it.source).collect();
        for (item, step) in self.goal.items.iter().zip(&mut self.steps) {
            let target = &self.goal.subjects[item.subject].target;
            if sources.contains(target) && step.action.writes() {
                step.action = Action::Conflict(format!("{target} is a subject of the source"));
            }
        }
        let names = self.written().into_iter().map(|at| &self.goal.subjects[at].target);
        let set = names.filter(|name| sources.contains(name));
        self.goal.conflicts.extend(set.map(|name| {
            format!("{name} is a subject of the source, so its settings cannot change")
        }));
    }

    pub(super) fn place_of(&self, index: usize) -> Option<Placed> {
        self.steps[self.goal.bearer(index)].placed
    }

    /// The file's map with the IDs that it lacks of the versions in place, and those IDs.
    pub(super) fn id_map(&self) -> (IdMap, Vec<SchemaId>) {
        let mut map = self.id_file.as_ref().map(|file| file.map.clone()).unwrap_or_default();
        let added = id_file::extend(&mut map, &self.goal, |index| self.place_of(index));
        (map, added)
    }
}

/// Outside IMPORT mode, Confluent gives a version that has no metadata or rule set those of the
/// version before. An empty one prevents that.
fn forestall_inheritance(goal: &mut Goal, holdings: &[Holding]) {
    let annexes = |version: &Version| [version.metadata.is_some(), version.rule_set.is_some()];
    for items in goal.items.chunk_by_mut(|a, b| a.subject == b.subject) {
        let latest = holdings[items[0].subject].versions.iter().rfind(|version| !version.deleted);
        let mut inherits = latest.map(annexes).unwrap_or_default();
        for Item { wanted, .. } in items {
            for (annex, inherits) in
                [&mut wanted.metadata, &mut wanted.rule_set].into_iter().zip(&mut inherits)
            {
                *annex = annex.take().or(inherits.then(|| json!({})));
                *inherits = annex.is_some();
            }
        }
    }
}
