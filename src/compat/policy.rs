//! `wirelens.toml`: what a repository asks of its schemas.
//!
//! Anyone who can open a pull request can edit it, so it names no address, credentials or command.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Component, Path, PathBuf};
use std::str::FromStr;

use globset::Glob;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use super::criteria::Severities;
use super::rule::{Rule, RuleSet};
use crate::format::{Diagnostic, Location, Source};
use crate::registry::Level;

/// Once it is loaded, all its paths lead from the working folder.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    pub diff: DiffPolicy,
    /// The file of each subject's schema.
    pub subjects: BTreeMap<String, PathBuf>,
}

/// The defaults of the flags of these names.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct DiffPolicy {
    /// The new side: by default the policy's own folder.
    pub path: PathBuf,
    #[serde(deserialize_with = "each")]
    pub against: Vec<Revision>,
    #[serde(deserialize_with = "each")]
    pub include: Vec<PathBuf>,
    #[serde(deserialize_with = "each")]
    pub exclude: Vec<Glob>,
    #[serde(deserialize_with = "one")]
    pub mode: Option<Level>,
    #[serde(deserialize_with = "each")]
    pub rules: Vec<RuleSet>,
    #[serde(deserialize_with = "each")]
    allow: Vec<Rule>,
    #[serde(deserialize_with = "each")]
    deny: Vec<Rule>,
    #[serde(skip)]
    pub severities: Severities,
    pub strict: bool,
    pub lenient: bool,
    pub allow_new: bool,
    pub waivers: Option<PathBuf>,
}

/// `git:REV`, a baseline that has yet to get its path; or `git:REV:PATH`, where that was another.
#[derive(Clone, Debug)]
pub struct Revision(String);

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a revision; write git:REV, such as git:origin/main...HEAD")]
pub struct NoRevision(String);

impl Policy {
    pub const FILE: &str = "wirelens.toml";

    /// The nearest one, in the working folder or above it.
    pub fn find() -> Result<Option<Self>, Diagnostic> {
        let here = std::env::current_dir().map_err(|error| Diagnostic::in_file(".", error))?;
        // A broken link is a policy that cannot be read, and not the lack of one.
        let has_it = |folder: &Path| folder.join(Self::FILE).symlink_metadata().is_ok();
        let levels = here.ancestors().position(has_it);
        let folder = |levels| std::iter::repeat_n(Component::ParentDir, levels).collect();
        levels.map(folder).map(|folder: PathBuf| Self::load(&folder)).transpose()
    }

    pub fn load(folder: &Path) -> Result<Self, Diagnostic> {
        let source = Source::read(&folder.join(Self::FILE))?;
        let text = source.text()?;
        let mut policy: Self = toml::from_str(text).map_err(|error| {
            // The line is not quoted, as what does not belong in this file may be a password.
            let line = error.span().map_or(0, |span| text[..span.start].split('\n').count());
            let location = Location { file: source.name.as_str().into(), line: line as u32 };
            Diagnostic::new(location, error.message())
        })?;
        let diff = &mut policy.diff;
        let weighed = diff.severities.set(&diff.allow, &diff.deny);
        weighed.map_err(|error| Diagnostic::in_file(&source.name, error))?;
        let paths = diff.include.iter_mut().chain(&mut diff.waivers).chain([&mut diff.path]);
        for path in paths.chain(policy.subjects.values_mut()) {
            let whole = folder.join(&*path);
            *path = if whole.as_os_str().is_empty() { ".".into() } else { whole };
        }
        Ok(policy)
    }
}

impl Revision {
    /// The side that is `path`, a path from the working folder, at this revision.
    pub fn side(&self, path: &Path) -> String {
        if self.0.contains(':') {
            return format!("git:{}", self.0);
        }
        let is_anchored = path.starts_with(".") || path.starts_with("..");
        format!("git:{}:{}{}", self.0, if is_anchored { "" } else { "./" }, path.display())
    }
}

impl FromStr for Revision {
    type Err = NoRevision;

    fn from_str(text: &str) -> Result<Self, NoRevision> {
        // Git would take a leading dash for an option.
        let revision =
            text.strip_prefix("git:").filter(|it| !it.is_empty() && !it.starts_with('-'));
        revision.map(|it| Self(it.to_owned())).ok_or_else(|| NoRevision(text.to_owned()))
    }
}

/// A text, read as its flag reads it.
fn one<'de, D, T>(deserializer: D) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: FromStr<Err: Display>,
{
    let text = String::deserialize(deserializer)?;
    text.parse().map(Some).map_err(|error| D::Error::custom(format_args!("{text:?}: {error}")))
}

/// A text or a list of them.
fn each<'de, D, T>(deserializer: D) -> Result<Vec<T>, D::Error>
where
    D: Deserializer<'de>,
    T: FromStr<Err: Display>,
{
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a string in quotes, or a list of them")]
    enum Texts {
        One(String),
        Several(Vec<String>),
    }

    let texts = match Texts::deserialize(deserializer)? {
        Texts::One(text) => vec![text],
        Texts::Several(texts) => texts,
    };
    texts.iter().map(|text| text.parse().map_err(D::Error::custom)).collect()
}
