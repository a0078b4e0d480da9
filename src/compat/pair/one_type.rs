//! Two folders, of which only one type is compared.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use super::error::GateError;
use super::run::Run;
use crate::compat::scope::Scope;
use crate::format::{ChoiceError, Diagnostic};
use crate::schemas::{Folder, Version, advise_excluding, untouched};

/// Compares the files that have the type. Where the new file of that path has lost it, the first
/// that has it stands in.
pub fn judge_one_type(
    run: &mut Run,
    baselines: &[Folder],
    new: &Folder,
    name: &str,
) -> Result<(), GateError> {
    let untouched: Vec<HashSet<_>> = baselines.iter().map(|old| untouched(old, new)).collect();
    let mut holders = BTreeMap::<&Path, _>::new();
    for (path, entry) in &new.files {
        match entry.compile() {
            Ok(version) => holders.extend(with_type(version, name)?.map(|it| (&**path, it))),
            Err(problem) if untouched.last().is_some_and(|it| it.contains(&**path)) => {
                run.note_untouched(entry, &problem)
            }
            Err(problem) => run.report.unreadable.push(advise_excluding(path, problem)),
        }
    }
    let Some(first) = holders.values().next() else {
        let absent = GateError::NoSuchType { folder: new.name.clone(), name: name.to_owned() };
        return Err(run.report.unreadable.pop().map_or(absent, Into::into));
    };
    run.report.doubts.extend(holders.values().flat_map(|it| it.schema.warnings()).cloned());
    for (folder, untouched) in baselines.iter().zip(&untouched) {
        let mut judged = Vec::new();
        for (path, old) in &folder.files {
            let holder = holders.get(&**path);
            match Run::compile_baseline(old, new.files.get(path)) {
                Ok(version) => {
                    let Some(old) = with_type(version, name)? else { continue };
                    judged.push(run.pair((&old, holder.unwrap_or(first)), Scope::Roots)?);
                }
                Err(_) if untouched.contains(&**path) => {}
                Err(problem) => judged.push(run.without_baseline(old, holder, &problem)),
            }
        }
        run.file(&mut judged);
        run.report.comparisons.extend(judged);
    }
    if run.report.comparisons.is_empty() {
        run.report.notes.push(format!("No baseline: no old schema has a type {name:?}."));
        let added = run.added(first);
        run.report.comparisons.push(added);
    }
    Ok(())
}

fn with_type<'e>(version: Version<'e>, name: &str) -> Result<Option<Version<'e>>, Diagnostic> {
    // A schema that names no types would answer to any name, even a mistyped one.
    let lacks_it = version.schema.types().is_empty()
        || matches!(version.schema.clone().with_type(name), Err(ChoiceError::NoSuchType(..)));
    (!lacks_it).then(|| version.with_type(name)).transpose()
}
