//! The gate: what is asked, and which sides are compared with which.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::error::GateError;
use super::folders::judge_folders;
use super::one_type::judge_one_type;
use super::run::Run;
use super::subjects::judge_subjects;
use super::versions::judge_versions;
use crate::compat::criteria::{Criteria, Severities};
use crate::compat::report::Report;
use crate::compat::rule::RuleSet;
use crate::compat::waiver::Waivers;
use crate::registry::Level;
use crate::schemas::{Folder, Includes, Side, Sides, Subjects};
use crate::wire::count;

type Result<T> = std::result::Result<T, GateError>;

pub struct Gate<'a> {
    pub sides: Sides<'a>,
    /// By default the level of the old subject, or else backward.
    pub mode: Option<Level>,
    /// By default `data`, with `registry` if an old side is a subject.
    pub rules: Vec<RuleSet>,
    pub lenient: bool,
    pub strict: bool,
    /// An old side that does not exist is no error.
    pub allow_new: bool,
    /// The one type that payloads have.
    pub root: Option<&'a str>,
    pub severities: Severities,
    pub is_sampled: bool,
    pub waivers: &'a mut Waivers,
}

impl<'a> Gate<'a> {
    /// `old` has the earliest version first.
    pub fn check(self, old: &[String], new: &str) -> Result<Report> {
        let includes =
            Includes::new(self.sides.include, old.iter().map(String::as_str).chain([new]));
        let (mut baselines, mut notes) = (Vec::new(), Vec::new());
        for spec in old {
            match self.sides.open(spec, true, &includes)? {
                Side::Missing(what) if self.allow_new => {
                    notes.push(format!("No baseline: {what}."))
                }
                Side::Missing(what) => return Err(GateError::NoBaseline(what)),
                side => baselines.push(side),
            }
        }
        let subject = baselines.iter().rev().find_map(subject_of);
        let mode = match (self.mode, subject.zip(self.sides.registry)) {
            (Some(mode), _) => mode,
            (None, Some((name, registry))) => match registry.level(name)? {
                Level::Disabled => return Err(GateError::Closed(name.to_owned())),
                level => level,
            },
            (None, None) => Level::Backward,
        };
        let criteria = self.criteria(mode, subject.is_some());
        if !mode.is_transitive() && baselines.len() > 1 {
            let ignored = count(baselines.drain(..baselines.len() - 1).len(), "earlier side");
            notes.push(format!(
                "Left out {ignored}: only a transitive mode checks more than the last."
            ));
        }
        let new = self.sides.open(new, false, &includes)?;
        let uses_registry = baselines.iter().chain([&new]).any(|it| subject_of(it).is_some());
        let root = self.root;
        let mut run = self.start(criteria, uses_registry);
        run.report.notes = notes;
        match new {
            Side::Folder(mut new) => {
                let old = comparable(&mut run, baselines, &mut new)?;
                match root {
                    Some(name) => judge_one_type(&mut run, &old, &new, name)?,
                    None => judge_folders(&mut run, &old, &new),
                }
            }
            new => judge_versions(&mut run, baselines, &new.into_single()?, root)?,
        }
        run.finish()
    }

    /// Checks each schema of a folder against its subject, at that subject's level. `table` gives
    /// each subject's file.
    pub fn check_subjects(self, folder: &str, table: &BTreeMap<String, PathBuf>) -> Result<Report> {
        let registry = self.sides.registry.ok_or(GateError::NoRegistry)?;
        if self.root.is_some() {
            return Err(GateError::TypeForSubjects);
        }
        let folder = self.sides.folder(folder)?;
        let subjects = Subjects::of(&folder, table, registry)?;
        if subjects.in_order.is_empty() {
            return Err(GateError::NoSubjects(folder.name));
        }
        let (mode, allow_new) = (self.mode, self.allow_new);
        let criteria = self.criteria(mode.unwrap_or(Level::Backward), true);
        let mut run = self.start(criteria, true);
        note_what_is_left_out(&mut run, &[], &folder)?;
        judge_subjects(&mut run, &subjects, registry, mode)?;
        let comparisons = &run.report.comparisons;
        if !allow_new && !comparisons.is_empty() && comparisons.iter().all(|it| it.old.is_none()) {
            return Err(GateError::AllSubjectsNew(registry.address().to_owned()));
        }
        run.finish()
    }

    fn criteria(&self, mode: Level, is_subject: bool) -> Criteria {
        let rules = match is_subject {
            _ if !self.rules.is_empty() => self.rules.clone(),
            true => vec![RuleSet::Data, RuleSet::Registry],
            false => vec![RuleSet::Data],
        };
        Criteria {
            mode,
            rules,
            lenient: self.lenient,
            severities: self.severities.clone(),
            is_sampled: self.is_sampled,
        }
    }

    fn start(self, criteria: Criteria, uses_registry: bool) -> Run<'a> {
        let registry = self.sides.registry.filter(|_| uses_registry);
        let report = Report {
            criteria,
            strict: self.strict,
            comparisons: Vec::new(),
            compared: Vec::new(),
            unreadable: Vec::new(),
            stale: Vec::new(),
            notes: Vec::new(),
            doubts: Vec::new(),
            registry: registry.map(|it| it.address().to_owned()),
        };
        Run::new(report, self.waivers)
    }
}

fn subject_of(side: &Side) -> Option<&str> {
    if let Side::Subject { name, .. } = side { Some(name) } else { None }
}

/// The old sides as folders, which agree with the new one on what is a schema.
fn comparable(run: &mut Run, baselines: Vec<Side>, new: &mut Folder) -> Result<Vec<Folder>> {
    let mut folders = Vec::new();
    for side in baselines {
        let Side::Folder(mut old) = side else {
            return Err(GateError::FolderAgainstFile(new.name.clone()));
        };
        old.agree_with(new);
        new.agree_with(&old);
        folders.push(old);
    }
    note_what_is_left_out(run, &folders, new)?;
    Ok(folders)
}

/// Fails where another side has schemas in what is left out, which would pass for added or removed.
fn note_what_is_left_out(run: &mut Run, old: &[Folder], new: &Folder) -> Result<()> {
    let Report { notes, unreadable, .. } = &mut run.report;
    let look_alikes = new.look_alikes.values();
    notes.extend(look_alikes.map(|(it, what)| format!("Left out {}, which {what}.", it.name())));
    let all = || old.iter().chain([new]);
    for folder in all() {
        unreadable.extend(folder.lost.values().cloned());
        for &(ref path, what) in &folder.unentered {
            let name = format!("{} in {}", path.display(), folder.name);
            let is_needed = all().flat_map(|it| it.files.keys()).any(|it| it.starts_with(path));
            if is_needed || all().all(|it| it.files.is_empty()) {
                return Err(GateError::Unentered(name, what));
            }
            notes.push(format!("Left out {name}, which is {what}."));
        }
    }
    Ok(())
}
