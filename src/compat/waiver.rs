//! The waiver file: findings that a team has looked at and accepts, each with its reason.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::change::{Effect, Site};
use super::rule::{Rule, Severity};
use crate::format::{Diagnostic, Location, Source};
use crate::schemas::path_in_repository;
use crate::system::WholeFile;

const VERSION: u64 = 2;
const FORM: &str =
    r#"{"version": 2, "waivers": [{"rule": "…", "path": "…", "change": "…", "reason": "…"}]}"#;

/// Accepts one change of one type, under one rule.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Waiver {
    pub rule: Rule,
    /// With the type's package or namespace.
    pub path: String,
    /// From the top of the repository. It tells apart the types that have no package.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Null in an entry from version 1. That accepts any change, and the ends of a path and a file.
    #[serde(deserialize_with = "Option::deserialize")]
    pub change: Option<String>,
    pub reason: String,
    /// The name of the waiver file.
    #[serde(skip)]
    pub origin: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WaiverV1 {
    rule: Rule,
    path: String,
    file: Option<String>,
    reason: String,
}

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Stored<W> {
    version: u64,
    waivers: Vec<W>,
}

#[derive(Default)]
pub struct Waivers {
    entries: Vec<Entry>,
    by_path: HashMap<String, Vec<usize>>,
    recording: Option<Recording>,
}

struct Entry {
    waiver: Waiver,
    /// For each finding that it matched, the waiver of just that one.
    matches: Vec<Waiver>,
}

/// Where each finding that would fail gets a waiver.
struct Recording {
    file: PathBuf,
    reason: String,
    /// The least that fails.
    severity: Severity,
    added: usize,
}

impl Waivers {
    /// Adds the entries of a file of any version.
    pub fn load(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let source = Source::read(path)?;
        let waivers = match parse::<Versioned>(&source)?.version {
            1 => parse::<Stored<WaiverV1>>(&source)?.waivers.into_iter().map(Into::into).collect(),
            VERSION => parse::<Stored<Waiver>>(&source)?.waivers,
            version => {
                let message = format_args!(
                    "this waiver file has version {version}, and this wirelens reads up to {VERSION}; upgrade wirelens"
                );
                return Err(Diagnostic::in_file(&source.name, message));
            }
        };
        for (waiver, number) in waivers.into_iter().zip(1..) {
            if waiver.reason.trim().is_empty() {
                let message = format_args!(
                    "waiver {number} has an empty reason; say why the change is acceptable"
                );
                return Err(Diagnostic::in_file(&source.name, message));
            }
            self.push(Waiver { origin: source.name.clone(), ..waiver });
        }
        Ok(())
    }

    /// From now on, accepts each finding of at least this severity, for [`Self::save`] to add to
    /// what `file` holds.
    pub fn record(
        &mut self,
        file: &Path,
        reason: &str,
        severity: Severity,
    ) -> Result<(), Diagnostic> {
        if file.exists() {
            self.load(file)?;
        }
        let (file, reason) = (file.to_owned(), reason.to_owned());
        self.recording = Some(Recording { file, reason, severity, added: 0 });
        Ok(())
    }

    fn push(&mut self, waiver: Waiver) -> usize {
        let index = self.entries.len();
        self.by_path.entry(waiver.path.clone()).or_default().push(index);
        self.entries.push(Entry { waiver, matches: Vec::new() });
        index
    }

    /// The reason for which this finding is accepted, if it is.
    pub fn reason(&mut self, effect: &Effect, site: &Site) -> Option<String> {
        if self.entries.is_empty() && self.recording.is_none() {
            return None;
        }
        let exact = Waiver::of(effect.rule, site);
        let candidates =
            [&exact.path, &site.path].into_iter().filter_map(|it| self.by_path.get(it));
        let covers = |&index: &usize| self.entries[index].waiver.covers(&exact, site);
        let exactness = |&index: &usize| {
            let waiver = &self.entries[index].waiver;
            (waiver.change.is_none(), waiver.file.is_none())
        };
        let index = match candidates.flatten().copied().filter(covers).min_by_key(exactness) {
            Some(index) => index,
            None => {
                let recording =
                    self.recording.as_mut().filter(|it| effect.severity <= it.severity)?;
                recording.added += 1;
                let (reason, origin) = (recording.reason.clone(), recording.origin());
                self.push(Waiver { reason, origin, ..exact.clone() })
            }
        };
        let Entry { waiver, matches } = &mut self.entries[index];
        let exact = Waiver { reason: waiver.reason.clone(), ..exact };
        if !matches.contains(&exact) {
            matches.push(exact);
        }
        Some(waiver.reason.clone())
    }

    /// The entries that matched nothing. It is an error if one matched several types.
    pub fn stale(&self) -> Result<Vec<Waiver>, Diagnostic> {
        for Entry { waiver, matches } in &self.entries {
            let types: BTreeSet<_> = matches.iter().map(Waiver::place).collect();
            if types.len() > 1 {
                let (Waiver { rule, path, .. }, types) = (waiver, Vec::from_iter(types));
                let message = format_args!(
                    "the waiver of {rule} at {path} fits {}; give it the full \"path\", or the \"file\", of the one that it is for",
                    types.join(" and ")
                );
                return Err(Diagnostic::in_file(&waiver.origin, message));
            }
        }
        let stale = self.entries.iter().filter(|entry| entry.matches.is_empty());
        Ok(stale.map(|entry| entry.waiver.clone()).collect())
    }

    /// Writes the file that is being recorded, and returns how many waivers it has gained. An
    /// entry from version 1 is narrowed to the changes that it matched, if there were any.
    pub fn save(&self) -> Result<usize, Diagnostic> {
        let Some(recording) = &self.recording else { return Ok(0) };
        let origin = recording.origin();
        let own = self.entries.iter().filter(|entry| entry.waiver.origin == origin);
        let waivers = own.flat_map(|Entry { waiver, matches }| match waiver.change {
            None if !matches.is_empty() => matches,
            _ => std::slice::from_ref(waiver),
        });
        let stored = Stored { version: VERSION, waivers: waivers.collect() };
        let write = || {
            let text = serde_json::to_string_pretty(&stored)? + "\n";
            WholeFile::write_durably(&recording.file, text.as_bytes())
        };
        write()
            .map_err(|it| Diagnostic::in_file(&origin, format_args!("cannot write it: {it}")))?;
        Ok(recording.added)
    }
}

impl Recording {
    fn origin(&self) -> String {
        self.file.display().to_string()
    }
}

impl Waiver {
    /// The waiver of this finding and no other, still without a reason.
    fn of(rule: Rule, site: &Site) -> Self {
        let place = site.place().filter(|_| site.namespace.is_empty());
        Self {
            rule,
            path: site.waived_path(),
            file: place.map(|place| path_in_repository(&place.file)),
            change: Some(site.change()),
            reason: String::new(),
            origin: String::new(),
        }
    }

    fn place(&self) -> String {
        self.file.as_ref().map_or(self.path.clone(), |file| format!("{} in {file}", self.path))
    }

    /// `exact` is the waiver of the finding at `site`, whose short or full path this one has.
    fn covers(&self, exact: &Self, site: &Site) -> bool {
        let is_file = |file: &String| {
            site.place().is_some_and(|place| path_in_repository(&place.file) == *file)
        };
        let ends_a_file = |file: &String| {
            site.new.iter().chain(&site.old).any(|place| Path::new(&*place.file).ends_with(file))
        };
        self.rule == exact.rule
            && match self.change {
                Some(_) => {
                    (&self.path, &self.change) == (&exact.path, &exact.change)
                        && self.file.as_ref().is_none_or(is_file)
                }
                None => self.file.as_ref().is_none_or(ends_a_file),
            }
    }
}

impl From<WaiverV1> for Waiver {
    fn from(WaiverV1 { rule, path, file, reason }: WaiverV1) -> Self {
        Self { rule, path, file, change: None, reason, origin: String::new() }
    }
}

fn parse<T: DeserializeOwned>(source: &Source) -> Result<T, Diagnostic> {
    serde_json::from_str(source.text()?).map_err(|error| {
        let location = Location { file: source.name.as_str().into(), line: error.line() as u32 };
        Diagnostic::new(location, format_args!("{error}; a waiver file has the form {FORM}"))
    })
}
