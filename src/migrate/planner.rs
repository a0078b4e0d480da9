//! Reads the target and asks it what it would take, for a plan. Nothing here writes.

use std::collections::{BTreeMap, HashMap};

use super::error::Result;
use super::global::{GlobalLevels, Globals};
use super::goal::Goal;
use super::id_file::IdFile;
use super::loss::{Loss, Terms};
use super::matching::Action;
use super::naming::Renaming;
use super::plan::Plan;
use super::pool::Pool;
use super::survey::{self, Holding, Snapshot};
use super::{claims, warnings};
use crate::registry::{Admission, Level, Registry};

pub struct Planner<'a> {
    pub source: &'a Snapshot,
    pub levels: GlobalLevels,
    pub renaming: &'a Renaming,
    pub terms: &'a Terms,
    pub target: &'a dyn Registry,
    /// The source is the same registry.
    pub is_within_target: bool,
    pub id_file: Option<IdFile>,
    pub pool: Pool,
}

impl Planner<'_> {
    pub fn plan(&self) -> Result<Plan> {
        let abilities = self.target.abilities()?;
        let goal = |invalid: &BTreeMap<usize, String>| {
            Goal::new(self.source, self.renaming, abilities, self.terms.clone(), invalid)
        };
        let (mut invalid, mut answers) = (BTreeMap::new(), HashMap::new());
        let first = goal(&invalid);
        let mut holdings = self.holdings(&first)?;
        let globals = Globals::compare(&self.levels, &first, self.target)?;
        globals.foresee(&first, &mut holdings);

        let mut plan = self.draft(first, &holdings);
        // A schema that the target refuses takes its referrers with it, and a twin takes its place.
        loop {
            let (known, mut unasked) = (invalid.len(), plan.registrations());
            unasked.retain(|index| !answers.contains_key(index));
            let ask = |&index: &usize| self.ask(&plan, &holdings, index);
            let fresh = self.pool.map("asking the target", &unasked, ask)?;
            for (index, answer) in unasked.into_iter().zip(fresh) {
                if let (Admission::Invalid(why), false) = (&answer, plan.imports()) {
                    invalid.insert(index, why.clone());
                }
                answers.insert(index, answer);
            }
            if invalid.len() == known {
                break;
            }
            plan = self.draft(goal(&invalid), &holdings);
        }
        heed(&mut plan, &answers);
        claims::check(&mut plan, self.target, self.pool)?;

        let Globals { changes, losses, warnings: of_globals } = globals;
        plan.globals = changes;
        plan.losses.extend(losses);
        plan.losses.sort_by(|(_, a), (_, b)| (&a.subject, a.version).cmp(&(&b.subject, b.version)));
        if !self.terms.publishes {
            plan.warnings.extend(warnings::of_source(self.source));
            plan.warnings.extend(warnings::of_holdings(&plan, &holdings));
        }
        plan.warnings.extend(warnings::of_writes(&plan, &answers).chain(of_globals));
        Ok(plan)
    }

    fn holdings(&self, goal: &Goal) -> Result<Vec<Holding>> {
        self.pool.map("reading the target", &goal.subjects, |subject| {
            if subject.name_fault.is_some() {
                return Ok(Holding::default());
            }
            let (name, level) =
                (&subject.target, subject.settings.level.or(subject.inherited_level));
            let mut holding = survey::target(self.target, name, level, goal.target.import_mode)?;
            if !subject.attachments.is_empty() {
                holding.attachments =
                    self.target.attachments(name, &self.source[&subject.source].versions)?;
            }
            Ok(holding)
        })
    }

    fn draft(&self, goal: Goal, holdings: &[Holding]) -> Plan {
        let mut plan = Plan::new(goal, holdings, self.id_file.clone());
        if self.is_within_target {
            plan.protect_source();
        }
        plan
    }

    /// Only the versions that the target has of its own bear on the answer: for the source's own
    /// history the level is lifted.
    fn ask(&self, plan: &Plan, holdings: &[Holding], index: usize) -> Result<Admission> {
        let item = &plan.goal.items[index];
        let is_placed = |&need: &usize| plan.place_of(need).is_some();
        let wanted = plan.goal.numbered(item, |need| Some(plan.place_of(need)?.number));
        let Some(wanted) = wanted.filter(|_| item.needs.iter().all(is_placed)) else {
            return Ok(Admission::Unknown);
        };
        let ask =
            |after| self.target.admission(&plan.goal.subjects[item.subject].target, &wanted, after);
        let Holding { settings, inherited_level, .. } = &holdings[item.subject];
        let is_transitive = settings.level.or(*inherited_level).is_some_and(Level::is_transitive);
        let own = &plan.surplus.own[item.subject];
        if own.is_empty() {
            let answer = ask(None)?;
            return Ok(if answer == Admission::Incompatible { Admission::Taken } else { answer });
        }
        for &number in own.iter().rev().take(if is_transitive { own.len() } else { 1 }) {
            match ask(Some(number))? {
                Admission::Taken => {}
                answer => return Ok(answer),
            }
        }
        Ok(Admission::Taken)
    }
}

/// A version that the target's level refuses arrives only with consent, and is never published.
fn heed(plan: &mut Plan, answers: &HashMap<usize, Admission>) {
    for index in plan.registrations() {
        if answers.get(&index) != Some(&Admission::Incompatible) {
            continue;
        }
        if plan.terms().publishes {
            let why = "the subject's compatibility level refuses it; `wirelens diff -r` shows why";
            plan.steps[index].action = Action::Conflict(why.to_owned());
        } else {
            let why = "it is incompatible with the target's own versions of this subject; move it \
                       to another subject with --rename";
            plan.losses.push((Loss::TargetLevel, plan.goal.finding(index, why)));
        }
    }
}
