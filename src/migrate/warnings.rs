//! What stops no migration, but may surprise its user.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Map, Value};

use super::compare::substance;
use super::goal::Goal;
use super::matching::{Action, Step};
use super::plan::Plan;
use super::setup::{IMPORT, READONLY};
use super::survey::Holding;
use crate::registry::{Version, subject};

/// Of what the target has, or lacks, and will after the migration too.
pub fn of_holdings(goal: &Goal, steps: &[Step], holdings: &[Holding]) -> Vec<String> {
    let placed = goal.items.iter().zip(steps);
    let placed: BTreeSet<_> =
        placed.filter_map(|(it, step)| Some((it.subject, step.placed?.number))).collect();
    let has_more =
        |at: usize| holdings[at].versions.iter().any(|it| !placed.contains(&(at, it.number)));
    let versions = (0..holdings.len()).filter(|&at| has_more(at));
    let mut warnings =
        Vec::from_iter(of(goal, versions, "versions that the source lacks; they are left alone"));

    let (mut surplus, mut unshared) = (Vec::new(), BTreeSet::new());
    for (at, (ours, theirs)) in goal.subjects.iter().zip(holdings).enumerate() {
        let own = &ours.settings.other;
        surplus.extend(
            unmatched(&theirs.settings.other, own, &ours.inherited_others).map(|name| (at, name)),
        );
        unshared.extend(unmatched(&ours.inherited_others, own, &theirs.inherited_others));
    }
    let names = list(surplus.iter().map(|&(_, name)| name).collect());
    let what = format!("settings that the source lacks ({names}); they are left alone");
    warnings.extend(of(goal, surplus.iter().map(|&(at, _)| at).collect::<BTreeSet<_>>(), &what));
    warnings.extend((!unshared.is_empty()).then(|| {
        let names = list(unshared);
        format!("the source's global config is not carried, and the target's differs in {names}")
    }));
    warnings
}

/// Of the modes that the writes meet, and of writes that may be refused.
pub fn of_writes(plan: &Plan) -> impl Iterator<Item = String> + use<> {
    let has = |mode| move |&at: &usize| plan.setups[at].mode_in_force() == Some(mode);
    let importing = (0..plan.setups.len()).filter(has(IMPORT));
    let lifted = plan.written().into_iter().filter(has(READONLY)).filter(|_| plan.imports());
    let warnings = [
        of(&plan.goal, importing, "the mode IMPORT, in which no producer can register a schema"),
        of(&plan.goal, lifted, "the mode READONLY, which --apply lifts while it writes"),
        second_id(plan),
    ];
    warnings.into_iter().flatten()
}

/// Says that these subjects have `what`, if there are any.
fn of(goal: &Goal, subjects: impl IntoIterator<Item = usize>, what: &str) -> Option<String> {
    let mut subjects = subjects.into_iter();
    let first = &goal.subjects[subjects.next()?].target;
    Some(match subjects.count() {
        0 => format!("on the target, {first} has {what}"),
        more => format!("on the target, {first} and {more} more have {what}"),
    })
}

/// The names in `config` that `own` does not set, and for which `other` has another value.
fn unmatched<'c>(
    config: &'c Map<String, Value>,
    own: &Map<String, Value>,
    other: &Map<String, Value>,
) -> impl Iterator<Item = &'c str> {
    let differs = move |(name, value): &(&String, &Value)| {
        !own.contains_key(*name) && substance(value) != other.get(*name).and_then(substance)
    };
    config.iter().filter(differs).map(|(name, _)| name.as_str())
}

fn list(names: BTreeSet<&str>) -> String {
    Vec::from_iter(names).join(", ")
}

fn second_id(plan: &Plan) -> Option<String> {
    let Plan { goal, steps, .. } = plan;
    if !(plan.imports() && goal.target.may_refuse_second_ids) {
        return None;
    }
    let mut seen = HashMap::new();
    let mut carried = goal.items.iter().zip(steps).filter(|(_, step)| step.action != Action::Skip);
    carried.find_map(|(item, step)| {
        let Version { id, definition, metadata, rule_set, .. } = &item.wanted;
        let context = subject::context_of(&goal.subjects[item.subject].target);
        let content = (context, &definition.text, &definition.references, metadata, rule_set);
        let is_new = step.action == Action::Create;
        let (first, is_first_new) = *seen.entry(content).or_insert((id, is_new));
        (first != id && (is_new || is_first_new)).then(|| {
            format!(
                "the IDs {first} and {id} have one schema, which older Redpanda and Confluent \
                 before 7.2 refuse; there, use --ids remap"
            )
        })
    })
}
