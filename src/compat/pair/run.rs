//! One run of the gate: what it says of each file, in the terms of the report.

use std::collections::HashSet;

use super::error::GateError;
use super::filing::file_findings;
use crate::compat::change::{Change, Effect, Site};
use crate::compat::judge::{Judgement, Pair, judge};
use crate::compat::report::{Comparison, RegistryVerdict, Report};
use crate::compat::rule::{Rule, RuleSet};
use crate::compat::sample::Compared;
use crate::compat::scope::Scope;
use crate::compat::waiver::Waivers;
use crate::format::{Diagnostic, Language};
use crate::schemas::{Uncompiled, Version};
use crate::wire::count;

/// The path of a finding about a file as a whole.
const FILE: &str = "(file)";

pub struct Run<'w> {
    pub report: Report,
    waivers: &'w mut Waivers,
    /// The rule sets asked for that some pair had rules in, and those that a language had none in.
    answered: HashSet<RuleSet>,
    unanswered: Vec<(RuleSet, &'static str)>,
}

impl<'w> Run<'w> {
    pub fn new(report: Report, waivers: &'w mut Waivers) -> Self {
        Self { report, waivers, answered: HashSet::new(), unanswered: Vec::new() }
    }

    /// Compiles a schema of the new side, whose doubts are worth telling.
    pub fn compile<'e>(&mut self, new: &'e Uncompiled) -> Result<Version<'e>, Diagnostic> {
        new.compile().inspect(|it| self.report.doubts.extend_from_slice(it.schema.warnings()))
    }

    /// An import that only the new side has, such as one that git ignores, is no reason to leave
    /// the file unchecked.
    pub fn compile_baseline<'e>(
        old: &'e Uncompiled,
        new: Option<&Uncompiled>,
    ) -> Result<Version<'e>, Diagnostic> {
        old.compile().or_else(|problem| old.compile_borrowing(new, &[]).map_err(|_| problem))
    }

    pub fn pair(
        &mut self,
        (old, new): (&Version, &Version),
        scope: Scope,
    ) -> Result<Comparison, Diagnostic> {
        let names_root = old.entry.names_its_root() || new.entry.names_its_root();
        let pair = Pair {
            old: &old.schema,
            new: &new.schema,
            files: (&old.file, &new.file),
            scope: if names_root { Scope::Roots } else { scope },
        };
        let Judgement { mut changes, mut refusals, applicable } =
            judge(&pair, &self.report.criteria)
                .map_err(|over| Diagnostic::in_file(new.entry.name(), over))?;
        // A registry compares whole files, and never these two.
        let is_partial = matches!(scope, Scope::Only(_));
        refusals.retain(|_| !is_partial);
        self.note_rules(&applicable, new.schema.title());
        if self.report.criteria.rules.contains(&RuleSet::Registry) {
            refusals.iter().for_each(|refusal| changes.join(&refusal.site, refusal.effect()));
        }
        let registry = match refusals.is_empty() {
            _ if is_partial => RegistryVerdict::NotAsked,
            _ if !applicable.contains(&RuleSet::Registry) => RegistryVerdict::NoRules,
            true => RegistryVerdict::Accepts,
            false => {
                let (reasons, mut seen) =
                    (refusals.into_iter().map(|it| (it.code, it.site.path)), HashSet::new());
                RegistryVerdict::Refuses(reasons.filter(|it| seen.insert(it.clone())).collect())
            }
        };
        let entries = (Some(old.entry), Some(new.entry));
        let comparison = self.comparison(entries, new.schema.title(), changes.into_vec());
        if self.report.criteria.is_sampled
            && comparison.changes.iter().any(|it| !it.effects.is_empty())
        {
            let files = (old.file.clone(), new.file.clone());
            self.report.compared.push(Compared {
                old: old.schema.clone(),
                new: new.schema.clone(),
                files,
            });
        }
        let includes = (old.include.clone(), new.include.clone());
        Ok(Comparison { includes, registry, ..comparison })
    }

    /// For a file that is the same on both sides, imports and all. One that cannot be read is noted.
    pub fn untouched(&mut self, old: &Uncompiled, new: &Uncompiled) -> Option<Comparison> {
        let language = new.skim().inspect_err(|it| self.note_untouched(new, it)).ok()?;
        let applicable = RuleSet::for_language(language);
        self.note_rules(applicable, language.title());
        let registry = match applicable.contains(&RuleSet::Registry) {
            true => RegistryVerdict::Accepts,
            false => RegistryVerdict::NoRules,
        };
        let comparison = self.comparison((Some(old), Some(new)), language.title(), Vec::new());
        Some(Comparison { registry, ..comparison })
    }

    pub fn added(&mut self, new: &Version) -> Comparison {
        let site = Site::new(Rule::Added, FILE, "file added", (&new.file, &new.file));
        let found = vec![(Site { old: None, ..site }, Vec::new())];
        self.comparison((None, Some(new.entry)), new.schema.title(), found)
    }

    /// With `is_emptied`, all that the file declared has moved to others.
    pub fn removed(&mut self, old: &Version, is_emptied: bool) -> Comparison {
        let site = Site::new(Rule::Removed, FILE, "file removed", (&old.file, &old.file));
        let consequence = "Nothing checks the records that were written with it.";
        let mut effects = self.in_each_direction(Rule::DefinitionRemoved, consequence);
        effects.retain(|_| !is_emptied);
        let found = vec![(Site { new: None, ..site }, effects)];
        self.comparison((Some(old.entry), None), old.schema.title(), found)
    }

    /// For a change that repairs or removes a file which could not be read.
    pub fn without_baseline(
        &mut self,
        old: &Uncompiled,
        new: Option<&Version>,
        Diagnostic { location, message, .. }: &Diagnostic,
    ) -> Comparison {
        let summary = if new.is_some() { "file repaired" } else { "broken file removed" };
        let site = Site::new(Rule::Changed, FILE, summary, (&old.location(), &old.location()));
        let site = Site { new: new.map(|it| it.file.clone()), ..site };
        let consequence =
            format!("Nothing was compared, as the old one fails at {location}: {message}.");
        let found = vec![(site, self.in_each_direction(Rule::BaselineUnreadable, &consequence))];
        let language = Language::of(old.source()).map_or("JSON", Language::title);
        self.comparison((Some(old), new.map(|it| it.entry)), language, found)
    }

    /// Lists that the file of a comparison has another path.
    pub fn note_move(&mut self, comparison: &mut Comparison, (old, new): (&Version, &Version)) {
        let summary = format_args!("moved to {}", new.file);
        let site = Site::new(Rule::Changed, FILE, summary, (&old.file, &new.file));
        comparison.changes.push(self.weigh(site, Vec::new()));
        comparison.is_edited = true;
    }

    pub fn note_untouched(&mut self, entry: &Uncompiled, problem: &Diagnostic) {
        let (name, Diagnostic { location, message, .. }) = (entry.name(), problem);
        self.report.notes.push(format!(
            "Left out {name}, which is unchanged and cannot be read: {location}: {message}."
        ));
    }

    /// `old` and `new` are any files of two sides that have been judged.
    pub fn note_shared_imports(&mut self, old: &Uncompiled, new: &Uncompiled) {
        let shared = old.imports_shared_with(new);
        let Some((first, rest)) = shared.split_first() else { return };
        let more = match rest.len() {
            0 => String::new(),
            n => format!(" and {}", count(n, "more import")),
        };
        self.report.notes.push(format!(
            "Both sides read one copy of {first}{more}, so a change there is not seen."
        ));
    }

    /// Lists each change that these comparisons found once, where it was made.
    pub fn file(&self, comparisons: &mut [Comparison]) {
        file_findings(comparisons, |change| self.report.fails_at(change.severity()));
    }

    pub fn finish(mut self) -> Result<Report, GateError> {
        let lacking = self.unanswered.iter().map(|(set, language)| match set {
            RuleSet::Registry => format!("Confluent's registry has no rules for {language}"),
            _ => format!("The {} rules are for Protobuf, and not for {language}", set.name()),
        });
        let lacking: Vec<_> = lacking.collect();
        if self.answered.is_empty() && !lacking.is_empty() {
            return Err(GateError::NoRules(lacking));
        }
        self.report.notes.extend(lacking.into_iter().map(|note| note + "."));
        let mut said = HashSet::new();
        self.report.notes.retain(|note| said.insert(note.clone()));
        self.report.unreadable.retain(|problem| said.insert(problem.to_string()));
        self.report.doubts.retain(|doubt| said.insert(doubt.to_string()));
        Ok(Report { stale: self.waivers.stale()?, ..self.report })
    }

    fn comparison(
        &mut self,
        (old, new): (Option<&Uncompiled>, Option<&Uncompiled>),
        language: &'static str,
        found: Vec<(Site, Vec<Effect>)>,
    ) -> Comparison {
        let mut changes: Vec<_> =
            found.into_iter().map(|(site, effects)| self.weigh(site, effects)).collect();
        changes.sort_by_key(Change::severity);
        Comparison {
            old: old.map(|it| it.name().to_owned()),
            new: new.map(|it| it.name().to_owned()),
            includes: Default::default(),
            language,
            mode: self.report.criteria.mode,
            is_edited: old.map(|it| &it.source().bytes) != new.map(|it| &it.source().bytes),
            is_compatible: !changes.iter().any(|it| self.report.fails_at(it.severity())),
            changes,
            registry: RegistryVerdict::NotAsked,
        }
    }

    fn in_each_direction(&self, rule: Rule, consequence: &str) -> Vec<Effect> {
        let directions = self.report.criteria.mode.directions().iter();
        directions.map(|&it| Effect::new(rule, it, consequence)).collect()
    }

    fn weigh(&mut self, site: Site, effects: Vec<Effect>) -> Change {
        self.report.criteria.weigh(site, effects, self.waivers)
    }

    fn note_rules(&mut self, applicable: &[RuleSet], language: &'static str) {
        for &set in &self.report.criteria.rules {
            if applicable.contains(&set) {
                self.answered.insert(set);
            } else if !self.unanswered.contains(&(set, language)) {
                self.unanswered.push((set, language));
            }
        }
    }
}
