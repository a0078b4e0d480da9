//! A migration's two registries, and the steps that a command takes with them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::apply::{self, Applied};
use super::error::{MigrateError, Result};
use super::goal::Goal;
use super::id_file::IdFile;
use super::journal::Journal;
use super::loss::Terms;
use super::naming::{Renaming, Selection};
use super::plan::Plan;
use super::pool::Pool;
use super::sample::Sample;
use super::survey::{self, Holding};
use crate::records::Input;
use crate::registry::Registry;
use crate::schemas::Catalog;
use crate::system::Lock;

pub struct Migration {
    pub source: Box<dyn Registry>,
    pub target: Box<dyn Registry>,
    pub selection: Selection,
    pub renaming: Renaming,
    pub terms: Terms,
    pub id_map: Option<PathBuf>,
    /// `None` for the usual place.
    pub journal: Option<PathBuf>,
    pub pool: Pool,
}

impl Migration {
    /// Reads both registries, and writes to neither.
    pub fn plan(&self) -> Result<Plan> {
        let (target, pool) = (&*self.target, self.pool);
        let id_file = self.id_map.as_deref().map(IdFile::open).transpose()?;
        let abilities = target.abilities()?;
        let (chosen, warning) = survey::choose(&*self.source, &self.selection)?;
        let source = survey::source(&*self.source, chosen, &self.selection, pool)?;
        let goal = Goal::new(&source, &self.renaming, abilities, self.terms.clone());
        let idle = self.renaming.idle(&source.into_keys().collect::<Vec<_>>());

        let holdings = pool.map("reading the target", &goal.subjects, |subject| {
            if subject.name_fault.is_some() {
                return Ok(Holding::default());
            }
            let level = subject.settings.level.or(subject.inherited_level);
            survey::target(target, &subject.target, level, abilities.import_mode)
        })?;
        let mut plan = Plan::new(goal, holdings, id_file);
        if self.source.identity() == target.identity() {
            plan.protect_source();
        }
        let claims = plan.claims();
        let faults = pool.map("checking IDs", &claims, |claim| {
            Ok(plan.judge(claim, target.by_id(claim.id, plan.subject_of(claim))?.as_ref()))
        })?;
        for (claim, why) in claims.iter().zip(faults).filter_map(|(claim, why)| Some((claim, why?)))
        {
            plan.refuse(claim, why);
        }
        plan.warnings.extend(warning);
        plan.warnings
            .extend(idle.iter().map(|old| format!("--rename {old} names no subject that moves")));
        plan.warnings.extend(plan.goal.subjects.is_empty().then(|| {
            "the source lists no subject to move; its credentials may not be allowed to see any"
                .to_owned()
        }));
        let journal = self.journal();
        plan.warnings.extend(journal.exists().then(|| {
            format!("{} tells of a run that has not ended; --apply finishes it", journal.display())
        }));
        Ok(plan)
    }

    /// Keeps other runs from the journal and the ID map. A run that writes takes these first.
    pub fn lock(&self) -> Result<Vec<Lock>> {
        let lock = |path: &Path, other: &str| {
            let why = || format!("another migration {other} is running; wait for it to end");
            Lock::beside(path).ok_or_else(|| MigrateError::in_file(path, why()))
        };
        let mut locks = vec![lock(&self.journal(), "to this target")?];
        locks.extend(self.id_map.as_deref().map(|it| lock(it, "with this ID map")).transpose()?);
        Ok(locks)
    }

    /// Puts back the modes and levels that a killed run left, and says whether there was one.
    pub fn recover(&self) -> Result<bool> {
        let Some(journal) = Journal::find(&self.journal(), &*self.target)? else {
            return Ok(false);
        };
        journal.put_back(&*self.target, |_| true, self.pool).map(|()| true)
    }

    /// The plan must have no obstacles.
    pub fn apply(&self, plan: &Plan) -> Result<Applied> {
        let _lock = self.target.reserve()?;
        apply::apply(plan, &*self.target, &self.journal(), self.pool)
    }

    pub fn sample(self, input: &mut Input, plan: &Plan) -> Result<Sample> {
        let old = self.selection.context();
        let new = self.renaming.context.as_deref().or(old);
        let catalogs = [(self.source, old), (self.target, new)]
            .map(|(registry, context)| Arc::new(Catalog::in_context(registry, context)));
        Sample::take(input, plan, catalogs)
    }

    pub fn journal(&self) -> PathBuf {
        self.journal.clone().unwrap_or_else(|| Journal::default_path(&*self.target))
    }
}
