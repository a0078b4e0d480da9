//! The gate: which schemas to compare, and which of the findings count.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use super::change::{Change, Effect, Rollout, Site};
use super::folder::Folder;
use super::judge::{Judgement, Pair, Questions, judge};
use super::mode::{Direction, Mode};
use super::report::{Comparison, RegistryVerdict, Report};
use super::rule::{Rule, RuleSet, Severity};
use super::side::{Entry, Side, SideError, Sides};
use super::waiver::Waivers;
use crate::format::{Diagnostic, Location, Schema};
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
    pub waivers: Waivers,
}

impl Gate<'_> {
    /// `old` has the earliest version first.
    pub fn check(self, old: &[String], new: &str) -> Result<Report> {
        let mut notes = Vec::new();
        let mut baselines = Vec::new();
        for spec in old {
            match self.sides.open(spec, true)? {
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
        let questions = self.questions(&baselines)?;
        if !questions.mode.transitive && baselines.len() > 1 {
            let ignored = count(baselines.drain(..baselines.len() - 1).len(), "earlier side");
            notes.push(format!(
                "Left out {ignored}: only a transitive mode checks more than the last."
            ));
        }
        let new = self.sides.open(new, false)?;
        let uses_registry =
            baselines.iter().chain([&new]).any(|it| matches!(it, Side::Subject(..)));
        let registry = self.sides.registry.filter(|_| uses_registry);
        let report = Report {
            questions,
            strict: self.strict,
            comparisons: Vec::new(),
            stale: Vec::new(),
            notes,
            doubts: Vec::new(),
            registry: registry.map(|it| it.address().to_owned()),
        };
        let (waivers, root) = (self.waivers, self.root);
        let mut run = Run { report, waivers, root, answered: HashSet::new(), unanswered: vec![] };
        match new {
            Side::Folder(new) => run.folders(&baselines, &new, self.sides.include)?,
            new => run.versions(baselines, &new.into_single()?)?,
        }
        run.finish()
    }

    fn questions(&self, baselines: &[Side]) -> Result<Questions> {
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
        Ok(Questions { mode, rules, lenient: self.lenient })
    }
}

struct Run<'a> {
    report: Report,
    waivers: Waivers,
    root: Option<&'a str>,
    /// The rule sets asked for that some pair had rules in, and those that a language had none in.
    answered: HashSet<RuleSet>,
    unanswered: Vec<(RuleSet, &'static str)>,
}

struct Version<'e> {
    entry: &'e Entry,
    schema: Schema,
    file: Location,
}

/// The changes listed so far, with what each does. One change in a file that many import is
/// listed once, and again only for a file that it harms in another way.
type Reported = HashSet<(Site, Vec<(Rule, Direction)>)>;

impl Run<'_> {
    fn versions(&mut self, baselines: Vec<Side>, new: &Entry) -> Result<()> {
        let mut entries = Vec::new();
        for side in baselines {
            match side {
                Side::Subject(_, all) if self.report.questions.mode.transitive => {
                    entries.extend(all)
                }
                side => entries.push(side.into_single()?),
            }
        }
        let new = self.compile(new)?;
        self.report.doubts.extend_from_slice(new.schema.warnings());
        if entries.is_empty() {
            self.lone(&new, Rule::Added);
        }
        for entry in &entries {
            self.pair(&self.compile(entry)?, &new, &mut HashSet::new())?;
        }
        Ok(())
    }

    fn folders(&mut self, baselines: &[Side], new: &Folder, include: &[PathBuf]) -> Result<()> {
        let mut folders = Vec::new();
        for side in baselines {
            let Side::Folder(folder) = side else {
                let message = format!("{} is a folder, so each old side must be one too", new.name);
                return Err(SideError::Unusable(message));
            };
            folders.push((folder, HashSet::new()));
        }
        let skipped =
            new.skipped.iter().map(|name| format!("Left out {name}, which is no schema."));
        self.report.notes.extend(skipped);
        let all = folders.iter().map(|(folder, _)| *folder).chain([new]);
        for path in all.flat_map(|folder| folder.files.keys()).collect::<BTreeSet<_>>() {
            let entry = |folder: &Folder| {
                let (source, imports) = folder.files.get(path)?.clone();
                let is_implied = include.is_empty() && path.iter().count() == 1;
                let root = (!is_implied).then(|| folder.root.clone());
                Some(Entry::File(source, imports, root.iter().chain(include).cloned().collect()))
            };
            let latest = entry(new);
            let new = latest.as_ref().map(|entry| self.compile(entry)).transpose()?;
            self.report.doubts.extend(new.iter().flat_map(|new| new.schema.warnings()).cloned());
            let mut is_new = true;
            for (folder, reported) in &mut folders {
                let Some(old) = entry(folder) else { continue };
                is_new = false;
                match (self.compile(&old)?, &new) {
                    (old, Some(new)) => self.pair(&old, new, reported)?,
                    (old, None) => self.lone(&old, Rule::Removed),
                }
            }
            new.iter().filter(|_| is_new).for_each(|new| self.lone(new, Rule::Added));
        }
        Ok(())
    }

    fn compile<'e>(&self, entry: &'e Entry) -> Result<Version<'e>> {
        let mut schema = entry.compile()?;
        if let Some(name) = self.root {
            schema =
                schema.with_type(name).map_err(|why| Diagnostic::in_file(entry.name(), why))?;
        }
        Ok(Version { entry, schema, file: Location { file: entry.name().into(), line: 0 } })
    }

    /// A file on one side only. `kind` is [`Rule::Added`] or [`Rule::Removed`].
    fn lone(&mut self, version: &Version, kind: Rule) {
        let [old, new] =
            [Rule::Removed, Rule::Added].map(|it| (kind == it).then(|| version.file.clone()));
        let name = |place: &Option<Location>| place.as_ref().map(ToString::to_string);
        let (path, summary) = ("(file)".to_owned(), format!("file {}", kind.id()));
        let consequence = "Nothing checks the records that were written with it.";
        let directions = self.report.questions.mode.directions.iter().filter(|_| new.is_none());
        let effects =
            directions.map(|&it| Effect::new(Rule::DefinitionRemoved, it, consequence)).collect();
        let change =
            self.weigh(Site { path, summary, kind, old: old.clone(), new: new.clone() }, effects);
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

    fn pair(&mut self, old: &Version, new: &Version, reported: &mut Reported) -> Result<()> {
        let pair = Pair {
            old: &old.schema,
            new: &new.schema,
            files: (&old.file, &new.file),
            roots_only: self.root.is_some()
                || old.entry.names_its_root()
                || new.entry.names_its_root(),
        };
        let Judgement { mut changes, refusals, applicable } = judge(&pair, &self.report.questions)
            .map_err(|over| Diagnostic::in_file(new.entry.name(), over))?;
        let language = new.schema.title();
        for &set in &self.report.questions.rules {
            if applicable.contains(&set) {
                self.answered.insert(set);
            } else if !self.unanswered.contains(&(set, language)) {
                self.unanswered.push((set, language));
            }
        }
        if self.report.questions.rules.contains(&RuleSet::Registry) {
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

    /// Keeps the effects that were asked about, and marks those that are waived.
    fn weigh(&mut self, site: Site, mut effects: Vec<Effect>) -> Change {
        let Questions { mode, rules, .. } = &self.report.questions;
        let is_refusal = |effect: &Effect| effect.rule == Rule::RegistryRefusal;
        // The registry's verdict says nothing of deployment.
        let practical = if rules.contains(&RuleSet::Json) { rules } else { &[RuleSet::Data][..] };
        let rollout =
            Rollout::after(effects.iter().filter(|it| it.rule.is_in(practical) && !is_refusal(it)));
        effects.retain(|effect| effect.rule.is_in(rules) && mode.checks(effect.direction));
        for effect in &mut effects {
            effect.waiver = self.waivers.reason(effect.rule, &site);
        }
        // One change is one finding: where it fails anyway, the registry's refusal adds nothing.
        let fails = |it: &&Effect| it.rule.severity() == Severity::Breaking && it.waiver.is_none();
        let failing = effects.iter().filter(fails).filter(|it| !is_refusal(it));
        let failing: Vec<_> = failing.map(|effect| effect.direction).collect();
        effects.retain(|effect| !(is_refusal(effect) && failing.contains(&effect.direction)));
        effects.sort_by_key(|effect| (effect.rule.severity(), effect.direction));
        Change { site, effects, rollout }
    }

    fn finish(mut self) -> Result<Report> {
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
        Ok(Report { stale: self.waivers.into_stale(), ..self.report })
    }
}
