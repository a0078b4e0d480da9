//! What stops no migration, but may surprise its user.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Map, Value};

use super::compare::substance;
use super::goal::Goal;
use super::matching::Action;
use super::plan::Plan;
use super::setup::{IMPORT, Lift, OVERRIDE, READONLY};
use super::surplus::Surplus;
use super::survey::{Holding, Snapshot};
use crate::registry::{Admission, Version, subject};

/// A subject is frozen for good or only for the move, and nothing tells which.
pub fn of_source(source: &Snapshot) -> Option<String> {
    let is_frozen = |it: &Holding| matches!(it.mode.as_deref(), Some(READONLY | OVERRIDE));
    let frozen = source.iter().filter(|(_, it)| is_frozen(it)).map(|(name, _)| name.as_str());
    Some(format!("in the source, {} the mode READONLY, which is not migrated", have(frozen)?))
}

/// Of what the target has, or lacks, and will after the migration too.
pub fn of_holdings(plan: &Plan, holdings: &[Holding]) -> Vec<String> {
    let Plan { goal, surplus: Surplus { own, .. }, .. } = plan;
    let versions = (0..own.len()).filter(|&at| !own[at].is_empty());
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
        format!("the source's global config is not migrated, and the target's differs in {names}")
    }));
    warnings
}

/// Of the modes that the writes meet, and of writes that may be refused.
pub fn of_writes(
    plan: &Plan,
    answers: &HashMap<usize, Admission>,
) -> impl Iterator<Item = String> + use<> {
    let has = |mode| move |&at: &usize| plan.setups[at].mode_in_force() == Some(mode);
    let importing = (0..plan.setups.len()).filter(has(IMPORT));
    let lifted = plan.written().into_iter().filter(has(READONLY)).filter(|_| plan.imports());
    let (mut unasked, mut doubted) = (BTreeSet::new(), None);
    for index in plan.registrations() {
        let at = plan.goal.items[index].subject;
        let is_guarded = plan.goal.target.enforces_rules
            && plan.setups[at].lift == Lift::Never
            && !plan.surplus.own[at].is_empty();
        match answers.get(&index) {
            Some(Admission::Unknown) if is_guarded => _ = unasked.insert(at),
            Some(Admission::Invalid(why)) => _ = doubted.get_or_insert((index, why)),
            _ => {}
        }
    }
    let warnings = [
        of(&plan.goal, unasked, "a compatibility level that cannot be checked beforehand, and may \
                                 stop --apply"),
        doubted.map(|(index, why)| {
            let subject = &plan.goal.subjects[plan.goal.items[index].subject].source;
            format!(
                "the target would refuse {subject}@{} from a producer, and may in IMPORT mode too: {why}",
                plan.goal.items[index].wanted.number
            )
        }),
        of(&plan.goal, importing, "the mode IMPORT, in which no producer can register a schema"),
        of(&plan.goal, lifted, "the mode READONLY, which --apply lifts while it writes"),
        second_id(plan),
    ];
    warnings.into_iter().flatten()
}

/// Says that these subjects have `what`, if there are any.
fn of(goal: &Goal, subjects: impl IntoIterator<Item = usize>, what: &str) -> Option<String> {
    let names = subjects.into_iter().map(|at| goal.subjects[at].target.as_str());
    Some(format!("on the target, {} {what}", have(names)?))
}

pub fn have<'n>(mut names: impl Iterator<Item = &'n str>) -> Option<String> {
    let first = names.next()?;
    Some(match names.count() {
        0 => format!("{first} has"),
        more => format!("{first} and {more} more have"),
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
                "the IDs {first} and {id} have the same schema, which older Redpanda and \
                 Confluent before 7.2 refuse; there, use --ids remap"
            )
        })
    })
}
