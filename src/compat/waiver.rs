//! The waiver file: findings that a team has looked at and accepts, each with its reason.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::change::Site;
use super::rule::Rule;
use crate::format::{Diagnostic, Location, Source};

const VERSION: u64 = 1;

/// Accepts one rule at one path.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Waiver {
    pub rule: String,
    pub path: String,
    /// The end of the schema file's path, where several files have types of the same name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    pub reason: String,
    /// The name of the waiver file.
    #[serde(skip)]
    pub origin: String,
}

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    #[serde(rename = "version")]
    _version: u64,
    waivers: Vec<Waiver>,
}

/// The entries of a file, and whether each has matched a finding.
#[derive(Default)]
pub struct Waivers(Vec<(Waiver, bool)>);

impl Waivers {
    pub fn load(path: &Path) -> Result<Self, Diagnostic> {
        let source = Source::read(path)?;
        let malformed = |error: serde_json::Error| {
            let location =
                Location { file: source.name.as_str().into(), line: error.line() as u32 };
            let form = r#"{"version": 1, "waivers": [{"rule": "…", "path": "…", "reason": "…"}]}"#;
            Diagnostic::new(location, format_args!("{error}; a waiver file has the form {form}"))
        };
        let Versioned { version } = serde_json::from_str(source.text()?).map_err(malformed)?;
        if version != VERSION {
            let message = format_args!(
                "this waiver file has version {version}, and this wirelens reads only {VERSION}; upgrade wirelens"
            );
            return Err(Diagnostic::in_file(&source.name, message));
        }
        let stored: Stored = serde_json::from_str(source.text()?).map_err(malformed)?;
        for (waiver, number) in stored.waivers.iter().zip(1..) {
            waiver.check().map_err(|problem| {
                Diagnostic::in_file(&source.name, format_args!("waiver {number} {problem}"))
            })?;
        }
        let unused = |waiver| (Waiver { origin: source.name.clone(), ..waiver }, false);
        Ok(Self(stored.waivers.into_iter().map(unused).collect()))
    }

    /// The reason for which this finding is accepted, if it is.
    pub fn reason(&mut self, rule: Rule, site: &Site) -> Option<String> {
        let (waiver, used) = self.0.iter_mut().find(|(waiver, _)| waiver.covers(rule, site))?;
        *used = true;
        Some(waiver.reason.clone())
    }

    /// The entries that matched nothing.
    pub fn into_stale(self) -> Vec<Waiver> {
        self.0.into_iter().filter(|(_, used)| !used).map(|(waiver, _)| waiver).collect()
    }
}

impl Waiver {
    fn check(&self) -> Result<(), String> {
        if !Rule::ALL.iter().any(|rule| rule.id() == self.rule) {
            return Err(format!(
                "names {:?}, which is no rule; copy the id from the report",
                self.rule
            ));
        }
        if self.reason.trim().is_empty() {
            return Err("has an empty reason; say why the change is acceptable".to_owned());
        }
        Ok(())
    }

    fn covers(&self, rule: Rule, site: &Site) -> bool {
        let in_file = |file: &String| {
            site.new.iter().chain(&site.old).any(|place| Path::new(&*place.file).ends_with(file))
        };
        self.rule == rule.id() && self.path == site.path && self.file.as_ref().is_none_or(in_file)
    }
}
