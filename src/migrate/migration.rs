//! A migration's two registries, and the steps that a command takes with them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::apply::{self, Applied};
use super::error::{FileError, Result};
use super::global::GlobalLevels;
use super::id_file::IdFile;
use super::journal::Journal;
use super::latest;
use super::loss::Terms;
use super::naming::{Renaming, Selection};
use super::plan::Plan;
use super::planner::Planner;
use super::pool::Pool;
use super::sample::Sample;
use super::strays;
use super::survey::{self, Chosen, Snapshot};
use crate::records::Input;
use crate::registry::{Registry, subject};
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
        let (source, target, pool) = (&*self.source, &*self.target, self.pool);
        let id_file = self.id_map.as_deref().map(|path| IdFile::open(path, source, target));
        let id_file = id_file.transpose()?;
        let Chosen { names, gaps, warning } = survey::choose(source, &self.selection)?;
        let mut snapshot = survey::source(source, names, &self.selection, pool)?;
        latest::pin(&mut snapshot);
        let unlisted = gaps.iter().map(|(_, gap)| &gap.subject);
        let names: Vec<_> = snapshot.keys().chain(unlisted).map(String::as_str).collect();
        self.selection.check(&names)?;
        self.renaming.check(&names)?;
        let planner = Planner {
            source: &snapshot,
            levels: self.global_levels(&snapshot)?,
            renaming: &self.renaming,
            terms: &self.terms,
            target,
            is_within_target: source.identity() == target.identity(),
            id_file,
            pool,
        };
        let mut plan = planner.plan()?;
        if !self.selection.is_by_name() && source.identity() != target.identity() {
            strays::name(&mut plan, [source, target], |name| self.may_have_brought(name), pool)?;
        }
        plan.losses.extend(gaps);
        plan.warnings.extend(warning);
        plan.warnings.extend(plan.goal.subjects.is_empty().then(|| {
            "the source lists no subject to move; its credentials may not be allowed to see any"
                .to_owned()
        }));
        let journal = self.journal();
        plan.warnings.extend(journal.exists().then(|| {
            format!(
                "the journal {} shows an unfinished run; --apply finishes it",
                journal.display()
            )
        }));
        Ok(plan)
    }

    /// Whether a run with these flags can have given the target a subject of this name.
    fn may_have_brought(&self, name: &str) -> bool {
        let Renaming { format, context, .. } = &self.renaming;
        let (there, bare) = subject::split(name);
        let here = context.as_ref().and(self.selection.context()).unwrap_or(there);
        context.as_ref().is_none_or(|context| context == there)
            && (format.is_some() || self.selection.takes(&subject::join(here, bare)))
    }

    /// Of contexts that become one, the first gives the level.
    fn global_levels(&self, snapshot: &Snapshot) -> Result<GlobalLevels> {
        let chosen = snapshot.iter().filter(|(_, holding)| !holding.is_pulled_in);
        let contexts: BTreeSet<_> = chosen.map(|(name, _)| subject::context_of(name)).collect();
        let mut wanted = BTreeMap::new();
        for context in contexts.into_iter().rev() {
            let there = self.renaming.context.as_deref().unwrap_or(context);
            wanted
                .extend(self.source.global_level(context)?.map(|level| (there.to_owned(), level)));
        }
        Ok(GlobalLevels { wanted, is_whole: self.selection.is_whole() })
    }

    /// Keeps other runs from the journal and the ID map. A run that writes takes these first.
    pub fn lock(&self) -> Result<Vec<Lock>> {
        let mut locks = vec![Journal::lock(&self.journal())?];
        if let Some(path) = &self.id_map {
            locks.push(Lock::beside(path).ok_or_else(|| FileError::MapBusy.at(path))?);
        }
        Ok(locks)
    }

    /// Puts back the modes and levels that a killed run left, and says whether there was one.
    pub fn recover(&self) -> Result<bool> {
        Journal::recover(&self.journal(), &*self.target, self.pool)
    }

    /// The plan must have no obstacles.
    pub fn apply(&self, plan: &Plan) -> Result<Applied> {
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
