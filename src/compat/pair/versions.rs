//! One schema against its earlier versions.

use std::path::Path;

use super::error::GateError;
use super::run::Run;
use crate::compat::scope::Scope;
use crate::schemas::{Side, Uncompiled, Version, path_in_repository};

pub fn judge_versions(
    run: &mut Run,
    baselines: Vec<Side>,
    new: &Uncompiled,
    root: Option<&str>,
) -> Result<(), GateError> {
    let mut entries = Vec::new();
    for side in baselines {
        match side {
            Side::Subject { earlier, last, .. } if run.report.criteria.mode.is_transitive() => {
                entries.extend(earlier.into_iter().chain([last]))
            }
            side => entries.push(side.into_single()?),
        }
    }
    let rooted = |version| root.into_iter().try_fold(version, Version::with_type);
    let latest = rooted(run.compile(new)?)?;
    if entries.is_empty() {
        let added = run.added(&latest);
        run.report.comparisons.push(added);
    }
    let scope = if root.is_some() { Scope::Roots } else { Scope::Whole };
    for old in &entries {
        let comparison = match Run::compile_baseline(old, Some(new)) {
            Ok(before) => run.pair((&rooted(before)?, &latest), scope)?,
            Err(problem) if is_one_file(old, new) && !problem.is_unavailable => {
                run.without_baseline(old, Some(&latest), &problem)
            }
            Err(problem) => return Err(problem.into()),
        };
        run.report.comparisons.push(comparison);
        run.note_shared_imports(old, new);
    }
    Ok(())
}

/// Only then is it a repair. Any other file that cannot be read may be the wrong one.
fn is_one_file(old: &Uncompiled, new: &Uncompiled) -> bool {
    let [old, new] = [old, new].map(|it| path_in_repository(it.name()));
    Path::new(&old).file_name() == Path::new(&new).file_name()
}
