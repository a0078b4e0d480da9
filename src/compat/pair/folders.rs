//! Two folders: only what the change touches is compiled, and each file has its own verdict.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use super::moves::{Changed, Moves};
use super::run::Run;
use crate::compat::report::Comparison;
use crate::compat::scope::{Keys, Scope};
use crate::format::Diagnostic;
use crate::registry::Level;
use crate::schemas::{Folder, Uncompiled, Version, advise_excluding, untouched};

/// Lists the comparisons by path, and those of one path from the earliest baseline.
pub fn judge_folders(run: &mut Run, baselines: &[Folder], new: &Folder) {
    let nothing = [Folder::default()];
    let baselines = if baselines.is_empty() { &nothing } else { baselines };
    let (mut all, mut added) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for old in baselines {
        let mut folders = Folders { run, old, new, paths: Vec::new(), judged: Vec::new() };
        folders.judge();
        let Folders { paths, mut judged, .. } = folders;
        run.file(&mut judged);
        for (path, comparison) in paths.into_iter().zip(judged) {
            match comparison.old {
                Some(_) => all.push((path, comparison)),
                None => added.entry(path).or_default().push(comparison),
            }
        }
        if let Some((old, new)) = old.files.values().zip(new.files.values()).next() {
            run.note_shared_imports(old, new);
        }
    }
    added.retain(|_, each| each.len() == baselines.len());
    all.extend(added.into_iter().filter_map(|(path, mut each)| Some((path, each.pop()?))));
    all.sort_by_key(|(path, _)| *path);
    run.report.comparisons.extend(all.into_iter().map(|(_, comparison)| comparison));
}

struct Folders<'r, 'w, 'f> {
    run: &'r mut Run<'w>,
    old: &'f Folder,
    new: &'f Folder,
    /// The path under which each of `judged` is listed.
    paths: Vec<&'f Path>,
    judged: Vec<Comparison>,
}

impl<'f> Folders<'_, '_, 'f> {
    fn judge(&mut self) {
        let (old, new) = (self.old, self.new);
        let untouched = match self.run.report.criteria.mode {
            // All that it asks is whether the schemas can be read.
            Level::None => HashSet::new(),
            _ => untouched(old, new),
        };
        let paths: BTreeSet<_> = old.files.keys().chain(new.files.keys()).collect();
        let mut unsettled = BTreeMap::new();
        for path in paths.into_iter().map(|it| it.as_path()) {
            let entries = (old.files.get(path), new.files.get(path));
            if old.lost.contains_key(path) || new.lost.contains_key(path) {
                continue;
            }
            if let (true, (Some(old), Some(new))) = (untouched.contains(path), entries) {
                let comparison = self.run.untouched(old, new);
                self.list(path, Ok(comparison));
                continue;
            }
            match self.compile(path, entries) {
                Some(changed) if changed.may_have_moves() => drop(unsettled.insert(path, changed)),
                Some(Changed { old: Some(old), new: Some(new), .. }) => {
                    self.pair(path, (&old, &new), Scope::AllBut(&Keys::new()))
                }
                _ => {}
            }
        }
        self.follow_moves(&unsettled);
    }

    /// `None` if a side cannot be read, which settles the file's verdict.
    fn compile(
        &mut self,
        path: &'f Path,
        (old, new): (Option<&'f Uncompiled>, Option<&'f Uncompiled>),
    ) -> Option<Changed<'f>> {
        let after = match new.map(|it| self.run.compile(it)).transpose() {
            Ok(after) => after,
            Err(problem) => {
                self.list(path, Err(problem));
                return None;
            }
        };
        match old.map(|it| (it, self.compile_baseline(it, new))) {
            Some((_, Err(problem))) if problem.is_unavailable => {
                self.list(path, Err(problem));
                None
            }
            Some((old, Err(problem))) => {
                // The repair of an import is listed once, under that file.
                let is_repaired_elsewhere = new
                    .is_some_and(|it| it.source().bytes == old.source().bytes)
                    && self.lies_in_another_file(&problem, old);
                if !is_repaired_elsewhere {
                    let comparison = self.run.without_baseline(old, after.as_ref(), &problem);
                    self.list(path, Ok(Some(comparison)));
                }
                None
            }
            before => Some(Changed::new(path, before.and_then(|(_, it)| it.ok()), after)),
        }
    }

    /// A broken file of the folder gets its own finding, and must not hide a change to an importer,
    /// which therefore reads the repaired one.
    fn compile_baseline(
        &self,
        old: &'f Uncompiled,
        new: Option<&Uncompiled>,
    ) -> Result<Version<'f>, Diagnostic> {
        Run::compile_baseline(old, new).or_else(|first| {
            let (mut broken, mut problem) = (Vec::new(), first.clone());
            loop {
                let file = problem.location.file.to_string();
                if broken.contains(&file) || !self.lies_in_another_file(&problem, old) {
                    return Err(first);
                }
                broken.push(file);
                match old.compile_borrowing(new, &broken) {
                    Ok(version) => return Ok(version),
                    Err(next) => problem = next,
                }
            }
        })
    }

    fn lies_in_another_file(&self, problem: &Diagnostic, old: &Uncompiled) -> bool {
        let file = &*problem.location.file;
        file != old.name() && self.old.files.values().any(|it| it.name() == file)
    }

    fn follow_moves(&mut self, changed: &BTreeMap<&'f Path, Changed<'f>>) {
        let moves = Moves::among(changed);
        let version_at = |path| changed.get(path).and_then(|it| it.new.as_ref());
        for (&path, Changed { old, new, .. }) in changed {
            let Some(old) = old else {
                let added = new.as_ref().filter(|_| !moves.is_successor(path));
                let comparison = added.map(|it| self.run.added(it));
                self.list(path, Ok(comparison));
                continue;
            };
            let departure = moves.departure(path);
            let successor = new.as_ref().map(|_| path).or(departure.and_then(|it| it.successor));
            if let Some((to, new)) = successor.and_then(|to| Some((to, version_at(to)?))) {
                let mut judged = self.run.pair((old, new), Scope::AllBut(&moves.past(path, to)));
                if let (Ok(comparison), true) = (&mut judged, to != path) {
                    self.run.note_move(comparison, (old, new));
                }
                self.list(path, judged.map(Some));
            } else {
                let comparison = self.run.removed(old, departure.is_some_and(|it| it.is_complete));
                self.list(path, Ok(Some(comparison)));
            }
            for (&to, keys) in departure.iter().flat_map(|it| &it.new_homes) {
                version_at(to)
                    .into_iter()
                    .for_each(|new| self.pair(path, (old, new), Scope::Only(keys)));
            }
        }
    }

    fn pair(&mut self, path: &'f Path, versions: (&Version, &Version), scope: Scope) {
        let judged = self.run.pair(versions, scope);
        self.list(path, judged.map(Some));
    }

    fn list(&mut self, path: &'f Path, judged: Result<Option<Comparison>, Diagnostic>) {
        match judged {
            Ok(Some(comparison)) => {
                self.paths.push(path);
                self.judged.push(comparison);
            }
            Ok(None) => {}
            Err(problem) => self.run.report.unreadable.push(advise_excluding(path, problem)),
        }
    }
}
