//! One run of the gate: of what each comparison finds, the part that counts.

use std::collections::HashSet;

use crate::compat::change::{Change, Effect, Site};
use crate::compat::judge::{Judgement, Pair, judge};
use crate::compat::mode::Direction;
use crate::compat::report::{Comparison, RegistryVerdict, Report};
use crate::compat::rule::{Rule, RuleSet};
use crate::compat::scope::Scope;
use crate::compat::waiver::Waivers;
use crate::format::{Diagnostic, Location};
use crate::schemas::{SideError, Version};

type Result<T> = std::result::Result<T, SideError>;

/// The path of a finding about a file as a whole.
const FILE: &str = "(file)";

pub struct Run<'w> {
    pub report: Report,
    waivers: &'w mut Waivers,
    /// The rule sets asked for that some pair had rules in, and those that a language had none in.
    answered: HashSet<RuleSet>,
    unanswered: Vec<(RuleSet, &'static str)>,
}

/// The changes listed so far, with what each does. One change in a file that many import is
/// listed once, and again only for a file that it harms in another way.
pub type Reported = HashSet<(Site, Vec<(Rule, Direction)>)>;

impl<'w> Run<'w> {
    pub fn new(report: Report, waivers: &'w mut Waivers) -> Self {
        Self { report, waivers, answered: HashSet::new(), unanswered: Vec::new() }
    }

    pub fn added(&mut self, new: &Version) {
        self.lone(new, Rule::Added, Vec::new());
    }

    /// With `is_emptied`, all that the file declared has moved to others.
    pub fn removed(&mut self, old: &Version, is_emptied: bool) {
        let consequence = "Nothing checks the records that were written with it.";
        let directions = self.report.criteria.mode.directions.iter().filter(|_| !is_emptied);
        let effects =
            directions.map(|&it| Effect::new(Rule::DefinitionRemoved, it, consequence)).collect();
        self.lone(old, Rule::Removed, effects);
    }

    fn lone(&mut self, version: &Version, kind: Rule, effects: Vec<Effect>) {
        let [old, new] =
            [Rule::Removed, Rule::Added].map(|it| (kind == it).then(|| version.file.clone()));
        let name = |place: &Option<Location>| place.as_ref().map(ToString::to_string);
        let site =
            Site::new(kind, FILE, format_args!("file {kind}"), (&version.file, &version.file));
        let change = self.weigh(Site { old: old.clone(), new: new.clone(), ..site }, effects);
        self.report.comparisons.push(Comparison {
            old: name(&old),
            new: name(&new),
            includes: Default::default(),
            language: version.schema.title(),
            is_compatible: !self.report.fails_at(change.severity()),
            changes: vec![change],
            registry: RegistryVerdict::NotAsked,
        });
    }

    /// Lists, under the last comparison, that its file has another path.
    pub fn note_move(&mut self, old: &Version, new: &Version) {
        let summary = format_args!("moved to {}", new.file);
        let site = Site::new(Rule::Changed, FILE, summary, (&old.file, &new.file));
        let change = self.weigh(site, Vec::new());
        if let Some(comparison) = self.report.comparisons.last_mut() {
            comparison.changes.push(change);
        }
    }

    pub fn pair(
        &mut self,
        (old, new): (&Version, &Version),
        scope: Scope,
        reported: &mut Reported,
    ) -> Result<()> {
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
        let language = new.schema.title();
        for &set in &self.report.criteria.rules {
            if applicable.contains(&set) {
                self.answered.insert(set);
            } else if !self.unanswered.contains(&(set, language)) {
                self.unanswered.push((set, language));
            }
        }
        if self.report.criteria.rules.contains(&RuleSet::Registry) {
            refusals.iter().for_each(|refusal| changes.join(&refusal.site, refusal.effect()));
        }
        let mut changes: Vec<_> = changes
            .into_vec()
            .into_iter()
            .map(|(site, effects)| self.weigh(site, effects))
            .collect();
        let is_compatible = !changes.iter().any(|it| self.report.fails_at(it.severity()));
        changes.retain(|Change { site, effects, .. }| {
            let harms = effects.iter().map(|effect| (effect.rule, effect.direction));
            reported.insert((site.clone(), harms.collect()))
        });
        changes.sort_by_key(Change::severity);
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
        self.report.comparisons.push(Comparison {
            old: Some(old.entry.name().to_owned()),
            new: Some(new.entry.name().to_owned()),
            includes: (old.entry.include().to_vec(), new.entry.include().to_vec()),
            language,
            is_compatible,
            changes,
            registry,
        });
        Ok(())
    }

    fn weigh(&mut self, site: Site, effects: Vec<Effect>) -> Change {
        self.report.criteria.weigh(site, effects, self.waivers)
    }

    pub fn finish(mut self) -> Result<Report> {
        let lacking = self.unanswered.iter().map(|(set, language)| match set {
            RuleSet::Registry => format!("Confluent's registry has no rules for {language}"),
            _ => format!("The {} rules are for Protobuf, and not for {language}", set.name()),
        });
        let lacking: Vec<_> = lacking.collect();
        if self.answered.is_empty() && !lacking.is_empty() {
            let advice = "nothing was checked; use --rules data";
            return Err(SideError::Unusable(format!("{}, so {advice}", lacking.join(". "))));
        }
        self.report.notes.extend(lacking.into_iter().map(|note| note + "."));
        let mut said = HashSet::new();
        self.report.doubts.retain(|doubt| said.insert(doubt.to_string()));
        Ok(Report { stale: self.waivers.stale()?, ..self.report })
    }
}
