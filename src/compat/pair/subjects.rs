//! A folder's schemas against the subjects that they are registered under.

use super::error::GateError;
use super::run::Run;
use crate::compat::report::Comparison;
use crate::compat::scope::Scope;
use crate::format::Diagnostic;
use crate::registry::{Level, Registry};
use crate::schemas::{Subject, Subjects, Uncompiled};

/// Without a `mode`, each is judged at its own level.
pub fn judge_subjects(
    run: &mut Run,
    subjects: &Subjects,
    registry: &dyn Registry,
    mode: Option<Level>,
) -> Result<(), GateError> {
    let unassigned = subjects.unassigned.iter();
    run.report.notes.extend(unassigned.map(|it| format!("Left out {it}, which has no subject.")));
    let mut judged = Vec::new();
    for subject in &subjects.in_order {
        let mut history = registry.history(&subject.name)?.unwrap_or_default();
        if !history.is_empty() {
            run.report.criteria.mode = mode.map_or_else(|| registry.level(&subject.name), Ok)?;
        }
        if !run.report.criteria.mode.is_transitive() {
            history.drain(..history.len().saturating_sub(1));
        }
        let history: Vec<_> = history.into_iter().map(Uncompiled::Registered).collect();
        match judge_subject(run, subject, &history) {
            Ok(comparisons) => judged.extend(comparisons),
            Err(problem) => run.report.unreadable.push(problem),
        }
    }
    run.file(&mut judged);
    run.report.comparisons = judged;
    Ok(())
}

fn judge_subject(
    run: &mut Run,
    Subject { name, schema, .. }: &Subject,
    history: &[Uncompiled],
) -> Result<Vec<Comparison>, Diagnostic> {
    let new = run.compile(schema)?;
    if history.is_empty() {
        run.report.notes.push(format!("No baseline: {name} is a new subject."));
        return Ok(vec![run.added(&new)]);
    }
    let judge = |old: &Uncompiled| {
        let comparison = run.pair((&old.compile()?, &new), Scope::Whole)?;
        if comparison.mode == Level::Disabled && !comparison.changes.is_empty() {
            return Err(Diagnostic::in_file(schema.name(), GateError::Closed(name.clone())));
        }
        Ok(comparison)
    };
    history.iter().map(judge).collect()
}
