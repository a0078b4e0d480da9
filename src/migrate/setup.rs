//! A subject's settings on the target: what they are, and what they should become.

use super::error::Result;
use super::goal::Subject;
use super::loss::Loss;
use super::survey::Holding;
use crate::registry::{Abilities, Level, Registry, Settings};

pub const IMPORT: &str = "IMPORT";

pub struct Setup {
    pub before: Settings,
    pub after: Settings,
    pub inherited_level: Option<Level>,
    /// Its own mode before the migration, and after it.
    pub mode: Option<String>,
}

impl Setup {
    /// Also says what the target cannot hold. `has_versions` is about the end of the migration.
    pub fn new(
        subject: &Subject,
        holding: Holding,
        has_versions: bool,
        target: &Abilities,
    ) -> (Self, Vec<(Loss, String)>) {
        let Holding { settings: before, inherited_level, mode, .. } = holding;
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
        let is_needed =
            (own.is_some() && target.own_levels) || level != before.level.or(inherited_level);
        match level.filter(|_| is_needed) {
            Some(level) if !target.own_levels => {
                losses.push((
                    Loss::Level,
                    format!("{level}, as the target's topic policies are off"),
                ));
            }
            Some(level) if has_versions || takes_config => after.level = Some(level),
            Some(level) => losses.push((Loss::Level, format!("{level}, as no version arrives"))),
            None => {}
        }
        if takes_config {
            after.other.extend(other.clone());
        } else {
            let lost = |name| (Loss::Settings, format!("the target has no setting {name}"));
            losses.extend(other.keys().map(lost));
        }
        (Self { before, after, inherited_level, mode }, losses)
    }

    /// What is to change: its kind, its name, and its value before and after.
    pub fn changes(&self) -> Vec<(Loss, &str, String, String)> {
        let level = |settings: &Settings| match (settings.level, self.inherited_level) {
            (Some(own), _) => own.to_string(),
            (None, Some(inherited)) => format!("{inherited} (inherited)"),
            (None, None) => "none".to_owned(),
        };
        let mut changes = vec![(Loss::Level, "level", level(&self.before), level(&self.after))];
        for (name, value) in &self.after.other {
            let old = self.before.other.get(name).map_or("none".to_owned(), ToString::to_string);
            changes.push((Loss::Settings, name, old, value.to_string()));
        }
        changes.retain(|(_, _, old, new)| old != new);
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
