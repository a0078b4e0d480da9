//! What the gate found, in the terms that every report shares.

use std::path::PathBuf;

use super::change::{Change, Effect, Inputs, Site};
use super::criteria::Criteria;
use super::hits::{Hits, Uncounted};
use super::mode::Direction;
use super::rule::{Rule, Severity};
use super::sample::Compared;
use super::waiver::Waiver;
use crate::format::{Diagnostic, Location};
use crate::registry::Level;

pub struct Report {
    pub criteria: Criteria,
    /// Warnings fail too.
    pub strict: bool,
    pub comparisons: Vec<Comparison>,
    /// For a sample, the schemas of those that found anything.
    pub compared: Vec<Compared>,
    /// Why files that the change touches have no verdict.
    pub unreadable: Vec<Diagnostic>,
    /// The waivers that matched nothing.
    pub stale: Vec<Waiver>,
    /// What was left unchecked, and why.
    pub notes: Vec<String>,
    /// What is doubtful in the schemas themselves.
    pub doubts: Vec<Diagnostic>,
    /// The address of the registry, if a side is a subject.
    pub registry: Option<String>,
}

/// One old schema against one new. A file that was added or removed has only one side.
pub struct Comparison {
    pub old: Option<String>,
    pub new: Option<String>,
    /// For the old and the new file, the `-I` folders by which its imports are found.
    pub includes: (Vec<PathBuf>, Vec<PathBuf>),
    pub language: &'static str,
    /// Subjects may each have their own.
    pub mode: Level,
    /// The file itself differs, and not only what it imports.
    pub is_edited: bool,
    /// This also counts the changes to its imports, which are listed under those.
    pub is_compatible: bool,
    /// Worst first.
    pub changes: Vec<Change>,
    pub registry: RegistryVerdict,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RegistryVerdict {
    Accepts,
    /// With the registry's own name and the path of each reason.
    Refuses(Vec<(String, String)>),
    /// The registry does not know the language.
    NoRules,
    /// There are not two schemas to compare.
    NotAsked,
}

/// One effect of a change, or a change that has none.
#[derive(Clone, Copy)]
pub struct Finding<'a> {
    pub comparison: &'a Comparison,
    pub change: &'a Change,
    pub effect: Option<&'a Effect>,
    /// The effect is the same whoever reads, and both directions were asked for.
    pub both_ways: bool,
}

impl Report {
    pub fn findings(&self) -> impl Iterator<Item = Finding<'_>> {
        self.comparisons.iter().flat_map(Comparison::findings)
    }

    /// `counted` has what a sample of this many records showed of the findings that they can meet.
    pub fn set_hits(
        &mut self,
        records: u64,
        counted: impl Fn(&Site, Rule) -> Option<Result<Hits, Uncounted>>,
    ) {
        for Change { site, effects, .. } in
            self.comparisons.iter_mut().flat_map(|it| &mut it.changes)
        {
            for effect in effects {
                let hits =
                    match effect.uncountable().map(Err).or_else(|| counted(site, effect.rule)) {
                        Some(Ok(Hits { count: 0, unchecked: 1.., .. })) => Err(Uncounted::Hidden),
                        Some(hits) => hits.map(|hits| Hits { records, ..hits }),
                        None => Err(Uncounted::Elsewhere),
                    };
                effect.hits = Some(Box::new(hits));
            }
        }
    }

    pub fn fails_at(&self, severity: Severity) -> bool {
        severity < if self.strict { Severity::Safe } else { Severity::Warning }
    }

    pub fn fails_on(&self, finding: &Finding) -> bool {
        finding.waiver().is_none() && self.fails_at(finding.severity())
    }

    pub fn has_breaks(&self) -> bool {
        self.comparisons.iter().any(|comparison| !comparison.is_compatible)
    }

    pub fn is_compatible(&self) -> bool {
        self.unreadable.is_empty() && !self.has_breaks()
    }

    /// `None` if subjects were judged at different levels.
    pub fn mode(&self) -> Option<Level> {
        let mut modes = self.comparisons.iter().filter(|it| it.old.is_some()).map(|it| it.mode);
        let first = modes.next().unwrap_or(self.criteria.mode);
        modes.all(|it| it == first).then_some(first)
    }
}

impl Comparison {
    /// `None` unless it has two sides.
    pub fn inputs(&self) -> Option<Inputs> {
        let (old, new) = self.includes.clone();
        Some([(self.old.clone()?, old), (self.new.clone()?, new)])
    }

    pub fn findings(&self) -> impl Iterator<Item = Finding<'_>> {
        self.changes.iter().flat_map(|change| self.findings_of(change))
    }

    pub fn findings_of<'a>(&'a self, change: &'a Change) -> Vec<Finding<'a>> {
        let safe = Finding { comparison: self, change, effect: None, both_ways: false };
        let mut findings: Vec<Finding> = Vec::new();
        for effect in &change.effects {
            let is_twin =
                |it: &Effect| (it.rule, &it.consequence) == (effect.rule, &effect.consequence);
            match findings.iter_mut().find(|known| known.effect.is_some_and(is_twin)) {
                Some(twin) => twin.both_ways = true,
                None => findings.push(Finding { effect: Some(effect), ..safe }),
            }
        }
        if findings.is_empty() { vec![safe] } else { findings }
    }
}

impl<'a> Finding<'a> {
    fn rule(&self) -> Rule {
        self.effect.map_or(self.change.site.kind, |effect| effect.rule)
    }

    pub fn rule_id(&self) -> &'static str {
        self.rule().id()
    }

    pub fn severity(&self) -> Severity {
        self.effect.map_or(Severity::Safe, |effect| effect.severity)
    }

    /// The reason for which it is accepted.
    pub fn waiver(&self) -> Option<&'a str> {
        self.effect?.waiver.as_deref()
    }

    /// `None` if it concerns all the directions that were checked.
    pub fn direction(&self) -> Option<Direction> {
        self.effect.filter(|_| !self.both_ways).map(|effect| effect.direction)
    }

    /// The change, and what it does.
    pub fn message(&self) -> String {
        let summary = &self.change.site.summary;
        self.effect.map_or(format!("{summary}."), |it| format!("{summary}. {}", it.consequence))
    }

    pub fn place(&self) -> Option<&'a Location> {
        self.change.site.place()
    }
}
