//! The versions on the target that stand for none of the source's.
//!
//! Nothing tells one that was withdrawn from the source from one that was registered on the
//! target, so a user says which it is.

use std::collections::HashSet;

use super::goal::{Goal, Item};
use super::loss::{Finding, Loss};
use super::matching::{Action, Placed, Step};
use super::survey::Holding;
use crate::registry::Version;

#[derive(Default)]
pub struct Surplus {
    /// The live ones that are to be soft-deleted, each with the index of its subject.
    pub withdrawn: Vec<(usize, Placed)>,
    /// For each subject, the numbers of the live ones that stay: the target's own.
    pub own: Vec<Vec<i64>>,
    /// The soft-deleted ones, by subject and number.
    pub deleted: HashSet<(String, i64)>,
    pub losses: Vec<(Loss, Finding)>,
}

impl Surplus {
    pub fn of(goal: &Goal, steps: &[Step], holdings: &[Holding]) -> Self {
        let mut by_subject = vec![Vec::new(); holdings.len()];
        goal.items.iter().zip(steps).for_each(|pair| by_subject[pair.0.subject].push(pair));
        let mut surplus = Self { own: vec![Vec::new(); holdings.len()], ..Self::default() };
        for (at, (ours, holding)) in by_subject.iter().zip(holdings).enumerate() {
            let number = |(_, step): &(_, &Step)| match step.action {
                Action::Revive(number) if goal.terms.keeps_ids => Some(number),
                _ => step.placed.map(|it| it.number),
            };
            let shared: HashSet<_> = ours.iter().filter_map(number).collect();
            let first_shared = shared.iter().copied().min();
            // What a version in conflict stands for is not known.
            let is_judged = !goal.terms.publishes
                && !ours.is_empty()
                && !ours.iter().any(|(_, step)| matches!(step.action, Action::Conflict(_)));
            for version in holding.versions.iter().filter(|it| !shared.contains(&it.number)) {
                let is_amid = first_shared.is_some_and(|first| first < version.number);
                if version.deleted {
                    surplus.add_deleted(goal, at, ours, version);
                } else if is_judged && (goal.terms.keeps_ids || is_amid) {
                    surplus.add_live(goal, at, version, first_shared.is_some());
                } else {
                    surplus.own[at].push(version.number);
                }
            }
        }
        // A version can be deleted only after those that refer to it, which are younger.
        surplus.withdrawn.sort_by_key(|(_, placed)| std::cmp::Reverse(placed.id));
        surplus
    }

    fn add_live(&mut self, goal: &Goal, at: usize, version: &Version, shares_history: bool) {
        let finding = |how: &str| {
            let why = format!(
                "the target's version {} is live, and the source lacks it; {how}",
                version.number
            );
            Finding::new(&goal.subjects[at].source, None, why)
        };
        let is_left = goal.terms.allow(Loss::Order) && !goal.terms.allow(Loss::Surplus);
        if is_left || !goal.target.soft_deletes {
            self.own[at].push(version.number);
            self.losses.push((Loss::Order, finding("it stays")));
            return;
        }
        self.withdrawn.push((at, version.into()));
        // Nobody registers in a backup.
        if goal.target.enforces_rules || !shares_history {
            let how = "it is soft-deleted, unless --allow-loss order leaves it";
            self.losses.push((Loss::Surplus, finding(how)));
        }
    }

    fn add_deleted(&mut self, goal: &Goal, at: usize, ours: &[(&Item, &Step)], version: &Version) {
        let subject = &goal.subjects[at];
        self.deleted.insert((subject.target.clone(), version.number));
        let purges = |(item, step): &&(&Item, &Step)| {
            if goal.terms.keeps_ids {
                step.action.registers() && item.wanted.purges(version)
            } else {
                step.action == Action::Revive(version.number)
            }
        };
        if let Some((item, _)) =
            ours.iter().find(purges).filter(|_| goal.target.purges_deleted_twins)
        {
            let why = format!(
                "adding it hard-deletes the target's soft-deleted version {}, whose ID passes to \
                 the new version",
                version.number
            );
            let finding = Finding::new(&subject.source, Some(item.wanted.number), why);
            self.losses.push((Loss::Surplus, finding));
        }
    }
}
