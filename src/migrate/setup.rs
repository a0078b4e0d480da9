//! A subject's settings on the target: what they are, and what they should become.

use super::error::Result;
use super::goal::{Goal, Subject};
use super::loss::Loss;
use super::survey::Holding;
use crate::registry::{AttachmentKind, Level, LevelFault, Registry, Settings};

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
    pub lift: Lift,
}

/// Whether a subject's level is NONE while its versions arrive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lift {
    Never,
    /// From the first version that the level refuses.
    IfRefused,
    /// From the start, as a refusal would leave a trace.
    Always,
}

/// What becomes of a subject's versions.
#[derive(Clone, Copy, Default)]
pub struct Traffic {
    /// One of the source's is on the target in the end.
    pub has_versions: bool,
    pub registrations: usize,
    /// The target has live ones of its own, which stay.
    pub has_own: bool,
}

impl Setup {
    /// Also says what is lost.
    pub fn new(
        subject: &Subject,
        holding: &Holding,
        traffic: Traffic,
        goal: &Goal,
    ) -> (Self, Vec<(Loss, String)>) {
        let &Holding { inherited_level, level_fault, .. } = holding;
        let (before, target, has_versions) =
            (holding.settings.clone(), &goal.target, traffic.has_versions);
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
        // Nothing tells a level that was tightened on the target from one lowered in the source.
        if let [Some(old), Some(new)] = [&before, &after].map(|it| it.level.or(inherited_level))
            && target.enforces_rules
            && (traffic.has_own || before.level.is_some())
            && !new.covers(old)
        {
            losses.push((Loss::TargetLevel, format!("the target's own {old} becomes {new}")));
        }
        losses.extend(unattached(subject, holding));
        let (mode, inherited_mode) = (holding.mode.clone(), holding.inherited_mode.clone());
        let lift = lift(holding, traffic, goal);
        (Self { before, after, inherited_level, mode, inherited_mode, lift }, losses)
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

fn lift(holding: &Holding, traffic: Traffic, Goal { terms, target, .. }: &Goal) -> Lift {
    let own = holding.settings.level;
    let is_checked = target.enforces_rules
        && own.or(holding.inherited_level) != Some(Level::None)
        && traffic.registrations > usize::from(holding.versions.is_empty());
    let is_allowed = !terms.publishes && (!traffic.has_own || terms.allow(Loss::TargetLevel));
    match (is_checked && is_allowed, target.refusals_leave_traces && own.is_some()) {
        (false, _) => Lift::Never,
        (true, false) => Lift::IfRefused,
        (true, true) => Lift::Always,
    }
}

/// No attachment is carried, so each is lost unless the target has been given it another way.
fn unattached(subject: &Subject, holding: &Holding) -> impl Iterator<Item = (Loss, String)> {
    let all = subject.attachments.iter();
    all.filter(|it| it.value.is_none() || !holding.attachments.contains(it)).map(|it| {
        let loss = match it.kind {
            AttachmentKind::Key => Loss::Keys,
            AttachmentKind::Association => Loss::Associations,
        };
        (loss, it.what.clone())
    })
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
