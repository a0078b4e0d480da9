//! A subject's settings on the target: what they are, and what they should become.

use super::error::Result;
use super::goal::Subject;
use super::loss::Loss;
use super::survey::Holding;
use crate::registry::{Abilities, Level, LevelFault, Registry, Settings};

pub const IMPORT: &str = "IMPORT";
pub const READONLY: &str = "READONLY";
/// Read-only, whatever a subject's own mode.
pub const OVERRIDE: &str = "READONLY_OVERRIDE";

pub struct Setup {
    pub before: Settings,
    pub after: Settings,
    pub inherited_level: Option<Level>,
    /// Its own mode before the migration, and after it.
    pub mode: Option<String>,
    pub inherited_mode: Option<String>,
}

impl Setup {
    /// Also says what the target cannot hold. `has_versions` is about the end of the migration.
    pub fn new(
        subject: &Subject,
        holding: Holding,
        has_versions: bool,
        target: &Abilities,
    ) -> (Self, Vec<(Loss, String)>) {
        let Holding {
            settings: before, inherited_level, mode, inherited_mode, level_fault, ..
        } = holding;
        let (mut after, mut losses) = (before.clone(), Vec::new());
        let Settings { level: own, other } = &subject.settings;
        let takes_config = subject.name_fault.is_none() && target.other_settings;
        let mut level = own.or(subject.inherited_level.filter(|_| has_versions));
        if level == Some(Level::Disabled) && !target.disabled_level {
            level = Some(Level::FullTransitive);
            losses.push((
                Loss::Level,
                "the target has no DISABLED, so it gets FULL_TRANSITIVE".to_owned(),
            ));
        }
        // An inherited level stays inherited where the target's is the same.
        let is_settable = !matches!(level_fault, Some(LevelFault::Unsettable(_)));
        let is_needed = (own.is_some() && is_settable) || level != before.level.or(inherited_level);
        let mut lose =
            |level: Level, why: &str| losses.push((Loss::Level, format!("{level}, as {why}")));
        match (level.filter(|_| is_needed), level_fault) {
            (Some(level), Some(LevelFault::Unsettable(why))) => lose(level, why),
            (Some(level), _) if has_versions || takes_config => after.level = Some(level),
            (Some(level), _) => lose(level, "no version arrives"),
            (None, _) => {}
        }
        if let (Some(level), Some(LevelFault::StartsAt(first))) = (level, level_fault) {
            lose(level, &format!("the target checks against no version before its {first}"));
        }
        if takes_config {
            after.other.extend(other.clone());
        } else {
            let lost = |name| (Loss::Settings, format!("the target has no setting {name}"));
            losses.extend(other.keys().map(lost));
        }
        (Self { before, after, inherited_level, mode, inherited_mode }, losses)
    }

    pub fn mode_in_force(&self) -> Option<&str> {
        let inherited = self.inherited_mode.as_deref();
        inherited.filter(|&mode| mode == OVERRIDE).or(self.mode.as_deref()).or(inherited)
    }

    /// What is to change: its name, and its value before and after.
    pub fn changes(&self) -> Vec<(&str, String, String)> {
        let level = |settings: &Settings| match (settings.level, self.inherited_level) {
            (Some(own), _) => own.to_string(),
            (None, Some(inherited)) => format!("{inherited} (inherited)"),
            (None, None) => "none".to_owned(),
        };
        let mut changes = vec![("level", level(&self.before), level(&self.after))];
        for (name, value) in &self.after.other {
            let old = self.before.other.get(name).map_or("none".to_owned(), ToString::to_string);
            changes.push((name, old, value.to_string()));
        }
        changes.retain(|(_, old, new)| old != new);
        changes
    }
}

/// Takes a subject from its `current` settings to the `wanted` ones.
pub fn settle(
    target: &dyn Registry,
    subject: &str,
    current: &Settings,
    wanted: &Settings,
) -> Result<()> {
    if current == wanted {
        return Ok(());
    }
    // Settings are merged into those that are there, so taking one away means starting afresh.
    if current.level.is_some() && wanted.level.is_none() && !wanted.other.is_empty() {
        target.configure(subject, &Settings::default())?;
    }
    Ok(target.configure(subject, wanted)?)
}
