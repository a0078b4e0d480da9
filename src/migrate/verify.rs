//! The verdict on a migration: whatever a fresh plan still finds to do is a difference.

use super::global::{self, GlobalChange};
use super::loss::{Finding, Loss};
use super::matching::Action;
use super::plan::Plan;
use super::sample::Sample;
use crate::prefix::SchemaId;

pub struct Verification {
    /// How many were compared.
    pub subjects: usize,
    pub versions: usize,
    pub ids: usize,
    pub differences: Vec<Finding>,
    /// What the target cannot hold, and the user has agreed to lose.
    pub allowed_losses: Vec<(Loss, Finding)>,
    /// What is wrong with the migration as a whole.
    pub faults: Vec<String>,
    pub sample: Option<Sample>,
}

impl Verification {
    pub fn of(plan: &Plan, sample: Option<Sample>) -> Self {
        let mut differences = Vec::new();
        for (index, step) in plan.steps.iter().enumerate() {
            let message = match &step.action {
                // It only makes way for a version that the target lacks.
                Action::Revive(_) if plan.goal.items[index].wanted.deleted => continue,
                Action::Create => "the target lacks it",
                Action::Revive(_) => "it is soft-deleted on the target, and live in the source",
                Action::Delete => "it is soft-deleted in the source, and live on the target",
                Action::Conflict(why) => why,
                Action::Same | Action::Merge(_) | Action::Skip => continue,
            };
            differences.push(plan.goal.finding(index, message));
        }
        differences.extend(settings(plan));
        differences.extend(plan.surplus.withdrawn.iter().map(|(at, placed)| {
            let message =
                format!("the target's version {} is live, and the source lacks it", placed.number);
            Finding::new(&plan.goal.subjects[*at].source, None, message)
        }));
        // The surplus is lost by writes, which are among the differences already.
        let losses = plan.losses.iter().filter(|(loss, _)| *loss != Loss::Surplus);
        let (allowed_losses, refused): (Vec<_>, Vec<_>) =
            losses.cloned().partition(|&(loss, _)| plan.terms().allow(loss));
        for (loss, finding) in refused {
            differences
                .push(Finding { message: format!("{loss}: {}", finding.message), ..finding });
        }
        differences.sort_by(|a, b| (&a.subject, a.version).cmp(&(&b.subject, b.version)));
        Self {
            subjects: plan.goal.subjects.len(),
            versions: plan.steps.iter().filter(|step| step.action != Action::Skip).count(),
            ids: plan.goal.ids.iter().filter(|(id, _)| !matches!(id, SchemaId::Guid(_))).count(),
            differences,
            allowed_losses,
            faults: plan.id_obstacle().into_iter().chain(unmapped(plan)).collect(),
            sample,
        }
    }

    pub fn is_sound(&self) -> bool {
        self.differences.is_empty()
            && self.faults.is_empty()
            && self.sample.as_ref().is_none_or(Sample::is_sound)
    }
}

/// The target can hold these, so no consent to a loss excuses them.
fn settings(plan: &Plan) -> impl Iterator<Item = Finding> {
    let globals = plan.globals.iter().map(|GlobalChange { context, before, after, .. }| {
        let message = format!("the target's level is {before}, not {after}");
        Finding::new(&global::label(context), None, message)
    });
    let of_subjects = plan.goal.subjects.iter().zip(&plan.setups).flat_map(|(subject, setup)| {
        setup.changes().into_iter().map(|(name, found, wanted)| {
            let message = format!("the target's {name} is {found}, not {wanted}");
            Finding::new(&subject.source, None, message)
        })
    });
    of_subjects.chain(globals)
}

fn unmapped(plan: &Plan) -> Option<String> {
    let (path, (_, lacking)) = (plan.id_file.as_ref()?.path.display(), plan.id_map());
    let (first, count) = (lacking.first()?, lacking.len());
    Some(format!("{path} lacks {count} of the IDs, such as {first}; --apply adds them"))
}
