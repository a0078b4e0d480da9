//! What versions lose by the place that they get on the target.

use super::goal::Goal;
use super::loss::{Finding, Loss};
use super::matching::{Action, Step};
use super::survey::Holding;
use crate::prefix::SchemaId;

/// What each version loses to the one that stands for it: the target's own, or else its twin.
pub fn shortfalls(goal: &Goal, steps: &[Step], holdings: &[Holding]) -> Vec<(Loss, Finding)> {
    let mut losses = Vec::new();
    for (index, item) in goal.items.iter().enumerate() {
        let bearer = goal.bearer(index);
        let held = steps[bearer].placed.and_then(|it| holdings[item.subject].version(it.number));
        if let Some(found) = held.or((bearer != index).then(|| &goal.items[bearer].wanted)) {
            let lost = goal.expected(item, &item.wanted).losses(found);
            losses.extend(lost.into_iter().map(|(loss, how)| (loss, goal.finding(index, how))));
        }
    }
    losses
}

/// The versions that end up before an older one, because the target had them first.
pub fn disorder<'g>(goal: &'g Goal, steps: &'g [Step]) -> impl Iterator<Item = Finding> + 'g {
    let mut highest = (usize::MAX, i64::MIN);
    goal.items.iter().zip(steps).enumerate().filter_map(move |(index, (item, step))| {
        let number = match step.action {
            Action::Create | Action::Revive(_) => i64::MAX,
            _ => step.placed?.number,
        };
        if goal.terms.keeps_ids || item.wanted.deleted {
            return None;
        }
        let is_early = highest.0 == item.subject && number < highest.1;
        if !is_early {
            highest = (item.subject, number);
        }
        is_early.then(|| goal.finding(index, "on the target, it comes before an older version"))
    })
}

/// A record may carry a GUID in place of an ID, so it must stay too, unless a map leads to the new.
pub fn lost_guids<'g>(goal: &'g Goal, steps: &'g [Step]) -> impl Iterator<Item = Finding> + 'g {
    goal.ids.iter().filter_map(|&(id, index)| {
        let SchemaId::Guid(guid) = id else { return None };
        let why = match steps[index].placed {
            _ if !goal.target.guids => "the target has no GUIDs",
            Some(placed) if placed.guid != Some(guid) => "the target has another GUID for it",
            _ => return None,
        };
        Some(goal.finding(index, format_args!("{why}; --id-map FILE maps them instead")))
    })
}
