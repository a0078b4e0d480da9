//! The level that a registry gives new subjects. The source's is carried where that tightens the
//! target's and touches no subject of the target's own.

use std::collections::{BTreeMap, HashSet};

use super::error::Result;
use super::goal::Goal;
use super::journal::SavedSubject;
use super::loss::{Finding, Loss};
use super::setup::{OVERRIDE, READONLY};
use super::survey::Holding;
use crate::registry::subject::{self, DEFAULT_CONTEXT};
use crate::registry::{Level, Registry, RegistryError};

/// The source's levels.
#[derive(Default)]
pub struct GlobalLevels {
    /// By the context on the target.
    pub wanted: BTreeMap<String, Level>,
    /// The registry moves, and not just some subjects of it.
    pub is_whole: bool,
}

#[derive(Default)]
pub struct Globals {
    pub changes: Vec<GlobalChange>,
    pub losses: Vec<(Loss, Finding)>,
    pub warnings: Vec<String>,
}

pub struct GlobalChange {
    pub context: String,
    pub before: Level,
    pub after: Level,
    /// The context as it is, if it is read-only and so goes into IMPORT mode for the write.
    pub read_only: Option<SavedSubject>,
}

/// What a context is called where a subject's name is expected.
pub fn label(context: &str) -> String {
    if context == DEFAULT_CONTEXT { "(global)".to_owned() } else { subject::join(context, "") }
}

impl Globals {
    pub fn compare(levels: &GlobalLevels, goal: &Goal, target: &dyn Registry) -> Result<Self> {
        let mut globals = Self::default();
        let exists = |context: &String| goal.target.contexts || context == DEFAULT_CONTEXT;
        for (context, &after) in levels.wanted.iter().filter(|(context, _)| exists(context)) {
            let before = target.global_level(context)?.unwrap_or(Level::Backward);
            let change = GlobalChange { context: context.clone(), before, after, read_only: None };
            if before == after {
                continue;
            }
            if !goal.target.enforces_rules {
                globals.changes.push(change);
            } else if !levels.is_whole {
                let scope = label(context);
                globals.warnings.push(format!(
                    "new subjects get {after} in the source, and {before} on the target, whose \
                     {scope} level stays"
                ));
            } else {
                globals.carry(change, goal, target)?;
            }
        }
        Ok(globals)
    }

    fn carry(
        &mut self,
        mut change: GlobalChange,
        goal: &Goal,
        target: &dyn Registry,
    ) -> Result<()> {
        let GlobalChange { before, after, .. } = change;
        let name = subject::join(&change.context, "");
        let mode = if goal.target.import_mode { target.inherited_mode(&name)? } else { None };
        let is_read_only = mode.as_deref() == Some(READONLY);
        let mut levels = goal.subjects.iter().map(|it| it.settings.level.or(it.inherited_level));
        let obstacle = if !goal.target.sets_global_level || after == Level::Disabled {
            "wirelens cannot set it there"
        } else if !after.covers(before) {
            "setting it would weaken the target's checks"
        } else if goal.target.none_inherits && levels.any(|level| level == Some(Level::None)) {
            "there it would also apply to the subjects that have NONE"
        } else if mode.as_deref() == Some(OVERRIDE) || (is_read_only && !goal.terms.keeps_ids) {
            "the target is read-only"
        } else if has_other_subjects(&change.context, goal, target)? {
            "it would also apply to the target's other subjects"
        } else {
            if is_read_only {
                let (mode, settings) = (target.mode(&name)?, target.settings(&name)?);
                change.read_only = Some(SavedSubject { name, mode, settings });
            }
            self.changes.push(change);
            return Ok(());
        };
        let why = format!(
            "new subjects get {before}, not the source's {after}, as {obstacle}; set it by hand"
        );
        self.losses.push((Loss::Global, Finding::new(&label(&change.context), None, why)));
        Ok(())
    }

    /// Makes the target's subjects inherit what they will once the changes are made.
    pub fn foresee(&self, goal: &Goal, holdings: &mut [Holding]) {
        if !goal.target.enforces_rules {
            return;
        }
        let change_of = |context: &str| self.changes.iter().find(|it| it.context == context);
        for (subject, holding) in goal.subjects.iter().zip(holdings) {
            match change_of(subject::context_of(&subject.target)) {
                Some(change) => holding.inherited_level = Some(change.after),
                // Whether the default context's level reaches the others depends on the server.
                None if change_of(DEFAULT_CONTEXT).is_some() => holding.inherited_level = None,
                None => {}
            }
        }
    }
}

/// Or may have: what cannot be listed counts too.
fn has_other_subjects(context: &str, goal: &Goal, target: &dyn Registry) -> Result<bool> {
    let listing = match target.listing(true) {
        Err(RegistryError::Refused { status: 401 | 403, .. }) => return Ok(true),
        listing => listing?,
    };
    let ours: HashSet<_> = goal.subjects.iter().map(|it| &it.target).collect();
    let is_reached =
        |name: &String| [DEFAULT_CONTEXT, subject::context_of(name)].contains(&context);
    Ok(!listing.gaps.is_empty()
        || listing.names.iter().any(|name| is_reached(name) && !ours.contains(name)))
}
