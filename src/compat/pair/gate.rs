//! The gate: what is asked, and which schemas are compared with which.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::moves::Moves;
use super::run::{Reported, Run};
use crate::compat::criteria::{Criteria, Severities};
use crate::compat::mode::Mode;
use crate::compat::report::Report;
use crate::compat::rule::RuleSet;
use crate::compat::scope::Scope;
use crate::compat::waiver::Waivers;
use crate::format::ChoiceError;
use crate::schemas::{Folder, Includes, Side, SideError, Sides, Uncompiled, Version};
use crate::wire::count;

type Result<T> = std::result::Result<T, SideError>;

pub struct Gate<'a> {
    pub sides: Sides<'a>,
    /// By default the level of the old subject, or else backward.
    pub mode: Option<Mode>,
    /// By default `data`, with `registry` if an old side is a subject.
    pub rules: Vec<RuleSet>,
    pub lenient: bool,
    pub strict: bool,
    /// An old side that does not exist is no error.
    pub allow_new: bool,
    /// The one type that payloads have.
    pub root: Option<&'a str>,
    pub severities: Severities,
    pub waivers: &'a mut Waivers,
}

impl Gate<'_> {
    /// `old` has the earliest version first.
    pub fn check(self, old: &[String], new: &str) -> Result<Report> {
        let includes =
            Includes::new(self.sides.include, old.iter().map(String::as_str).chain([new]));
        let mut notes = Vec::new();
        let mut baselines = Vec::new();
        for spec in old {
            match self.sides.open(spec, true, &includes)? {
                Side::Missing(what) if self.allow_new => {
                    notes.push(format!("No baseline: {what}."))
                }
                Side::Missing(what) => {
                    let advice = "if the schema is new and has no baseline, pass --allow-new";
                    return Err(SideError::Unusable(format!("{what}; {advice}")));
                }
                side => baselines.push(side),
            }
        }
        let criteria = self.criteria(&baselines)?;
        if !criteria.mode.transitive && baselines.len() > 1 {
            let ignored = count(baselines.drain(..baselines.len() - 1).len(), "earlier side");
            notes.push(format!(
                "Left out {ignored}: only a transitive mode checks more than the last."
            ));
        }
        let new = self.sides.open(new, false, &includes)?;
        let uses_registry =
            baselines.iter().chain([&new]).any(|it| matches!(it, Side::Subject(..)));
        let registry = self.sides.registry.filter(|_| uses_registry);
        let report = Report {
            criteria,
            strict: self.strict,
            comparisons: Vec::new(),
            stale: Vec::new(),
            notes,
            doubts: Vec::new(),
            registry: registry.map(|it| it.address().to_owned()),
        };
        let mut run = Run::new(report, self.waivers);
        match new {
            Side::Folder(new) => {
                let old = comparable(&mut run, &baselines, &new)?;
                match self.root {
                    Some(name) => one_type(&mut run, &old, &new, name)?,
                    None => folders(&mut run, &old, &new)?,
                }
            }
            new => versions(&mut run, baselines, &new.into_single()?, self.root)?,
        }
        run.finish()
    }

    fn criteria(&self, baselines: &[Side]) -> Result<Criteria> {
        let subject = baselines.iter().rev().find_map(|side| match side {
            Side::Subject(name, _) => Some(name),
            _ => None,
        });
        let mode = match (self.mode, subject.zip(self.sides.registry)) {
            (Some(mode), _) => mode,
            (None, Some((name, registry))) => {
                registry.level(name)?.name().parse().map_err(|_| {
                    let problem = "takes no further version; to compare anyway, choose a --mode";
                    SideError::Unusable(format!("{name} {problem}"))
                })?
            }
            (None, None) => Mode::BACKWARD,
        };
        let rules = match subject {
            _ if !self.rules.is_empty() => self.rules.clone(),
            Some(_) => vec![RuleSet::Data, RuleSet::Registry],
            None => vec![RuleSet::Data],
        };
        Ok(Criteria { mode, rules, lenient: self.lenient, severities: self.severities.clone() })
    }
}

fn versions(
    run: &mut Run,
    baselines: Vec<Side>,
    new: &Uncompiled,
    root: Option<&str>,
) -> Result<()> {
    let mut entries = Vec::new();
    for side in baselines {
        match side {
            Side::Subject(_, all) if run.report.criteria.mode.transitive => entries.extend(all),
            side => entries.push(side.into_single()?),
        }
    }
    let compile =
        |entry| root.into_iter().try_fold(Uncompiled::compile(entry)?, Version::with_type);
    let new = compile(new)?;
    run.report.doubts.extend_from_slice(new.schema.warnings());
    if entries.is_empty() {
        run.added(&new);
    }
    let scope = if root.is_some() { Scope::Roots } else { Scope::Whole };
    entries.iter().try_for_each(|old| run.pair((&compile(old)?, &new), scope, &mut Reported::new()))
}

/// The old sides as folders. Notes what is left out, unless another side has schemas there, which
/// would then pass for added or removed.
fn comparable<'f>(run: &mut Run, baselines: &'f [Side], new: &Folder) -> Result<Vec<&'f Folder>> {
    let folder = |side: &'f Side| match side {
        Side::Folder(folder) => Ok(folder),
        _ => Err(SideError::Unusable(format!(
            "{} is a folder, so each old side must be one too",
            new.name
        ))),
    };
    let old = baselines.iter().map(folder).collect::<Result<Vec<_>>>()?;
    let notes = &mut run.report.notes;
    notes.extend(new.skipped.iter().map(|name| format!("Left out {name}, which is no schema.")));
    let all = || old.iter().copied().chain([new]);
    for folder in all() {
        for (path, what) in &folder.unentered {
            let name = format!("{} in {}", path.display(), folder.name);
            let is_needed = all().flat_map(|it| it.files.keys()).any(|it| it.starts_with(path));
            if is_needed || all().all(|it| it.files.is_empty()) {
                let advice = "compare it on its own, and leave it out here with --exclude";
                return Err(SideError::Unusable(format!("{name} is {what}; {advice}")));
            }
            notes.push(format!("Left out {name}, which is {what}."));
        }
    }
    Ok(old)
}

fn folders(run: &mut Run, baselines: &[&Folder], new: &Folder) -> Result<()> {
    let mut olds = Vec::new();
    for &old in baselines {
        olds.push((old, Moves::between(old, new)?, Reported::new()));
    }
    let all = baselines.iter().copied().chain([new]);
    for path in all.flat_map(|folder| folder.files.keys()).collect::<BTreeSet<_>>() {
        let latest = new.compile(path)?;
        run.report.doubts.extend(latest.iter().flat_map(|it| it.schema.warnings()).cloned());
        for (folder, moves, reported) in &mut olds {
            let Some(old) = folder.compile(path)? else { continue };
            let departure = moves.departure(path);
            if let Some(latest) = &latest {
                run.pair((&old, latest), Scope::AllBut(&moves.past(path, path)), reported)?;
            } else if let Some(to) = departure.and_then(|it| it.successor)
                && let Some(successor) = new.compile(to)?
            {
                run.pair((&old, &successor), Scope::AllBut(&moves.past(path, to)), reported)?;
                run.note_move(&old, &successor);
            } else {
                run.removed(&old, departure.is_some_and(|it| it.is_complete));
            }
            for (to, keys) in departure.iter().flat_map(|it| &it.new_homes) {
                let Some(new_home) = new.compile(to)? else { continue };
                run.pair((&old, &new_home), Scope::Only(keys), reported)?;
            }
        }
        let is_known = olds
            .iter()
            .any(|(old, moves, _)| old.files.contains_key(path) || moves.is_successor(path));
        latest.iter().filter(|_| !is_known).for_each(|latest| run.added(latest));
    }
    Ok(())
}

/// Compares only the files that have the type. Where the new file of that path has lost it, the
/// first that has it stands in.
fn one_type(run: &mut Run, baselines: &[&Folder], new: &Folder, name: &str) -> Result<()> {
    let holders = with_type(new, name)?;
    let Some(first) = holders.values().next() else {
        let problem = format!(
            "no schema in {} has a type {name:?}; check the name that --type gives",
            new.name
        );
        return Err(SideError::Unusable(problem));
    };
    run.report.doubts.extend(holders.values().flat_map(|it| it.schema.warnings()).cloned());
    for folder in baselines {
        let mut reported = Reported::new();
        for (path, old) in with_type(folder, name)? {
            run.pair((&old, holders.get(path).unwrap_or(first)), Scope::Roots, &mut reported)?;
        }
    }
    if run.report.comparisons.is_empty() {
        run.report.notes.push(format!("No baseline: no old schema has a type {name:?}."));
        run.added(first);
    }
    Ok(())
}

fn with_type<'f>(folder: &'f Folder, name: &str) -> Result<BTreeMap<&'f PathBuf, Version<'f>>> {
    let mut holders = BTreeMap::new();
    for path in folder.files.keys() {
        let Some(version) = folder.compile(path)? else { continue };
        // A schema that names no types would answer to any name, even a mistyped one.
        let lacks_it = version.schema.types().is_empty()
            || matches!(version.schema.clone().with_type(name), Err(ChoiceError::NoSuchType(..)));
        if !lacks_it {
            holders.insert(path, version.with_type(name)?);
        }
    }
    Ok(holders)
}
