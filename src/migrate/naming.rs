//! Which subjects move, and what they are called on the target.

use globset::{GlobBuilder, GlobMatcher};

use super::error::{MigrateError, Result};
use crate::registry::subject::{self, DEFAULT_CONTEXT};

pub struct Selection {
    /// `None` for all of them.
    context: Option<String>,
    include: Vec<Pattern>,
    exclude: Vec<Pattern>,
}

struct Pattern {
    text: String,
    /// `None` for a plain name.
    glob: Option<GlobMatcher>,
}

impl Pattern {
    fn new(text: &str) -> Result<Self> {
        let compile = || GlobBuilder::new(text).backslash_escape(true).build();
        let glob = text.contains(['*', '?', '[', '{', '\\']).then(compile).transpose();
        Ok(Self { text: text.to_owned(), glob: glob?.map(|glob| glob.compile_matcher()) })
    }

    /// With the subject's context or without it.
    fn matches(&self, subject: &str) -> bool {
        let (context, bare) = subject::split(subject);
        subject::resolve(context, &self.text) == subject
            || self.glob.as_ref().is_some_and(|glob| glob.is_match(subject) || glob.is_match(bare))
    }
}

impl Selection {
    pub fn new(context: Option<String>, include: &[String], exclude: &[String]) -> Result<Self> {
        let compile =
            |texts: &[String]| texts.iter().map(|text| Pattern::new(text)).collect::<Result<_>>();
        Ok(Self { context, include: compile(include)?, exclude: compile(exclude)? })
    }

    pub(super) fn context(&self) -> Option<&str> {
        self.context.as_deref()
    }

    /// The subjects that are given by name. No list shows one that has only a config.
    pub(super) fn names(&self) -> Vec<String> {
        let context = self.context().unwrap_or(DEFAULT_CONTEXT);
        let plain = self.include.iter().filter(|it| it.glob.is_none());
        plain.map(|it| subject::resolve(context, &it.text)).collect()
    }

    /// Whether it takes all that is not excluded.
    pub(super) fn is_whole(&self) -> bool {
        self.include.is_empty()
    }

    /// Whether it takes only what is given by name.
    pub(super) fn is_by_name(&self) -> bool {
        !self.include.is_empty() && self.include.iter().all(|it| it.glob.is_none())
    }

    /// Whether a name is meant for whichever contexts have it.
    pub(super) fn spans_contexts(&self) -> bool {
        let is_bare = |it: &Pattern| subject::split(&it.text).1 == it.text;
        self.context.is_none() && self.include.iter().any(is_bare)
    }

    pub(super) fn takes(&self, subject: &str) -> bool {
        let any = |patterns: &[Pattern]| patterns.iter().any(|pattern| pattern.matches(subject));
        self.context().is_none_or(|context| context == subject::context_of(subject))
            && (self.include.is_empty() || any(&self.include))
            && !any(&self.exclude)
    }

    /// Fails for a filter that matches none of `subjects`, since that is most likely a slip.
    pub(super) fn check(&self, subjects: &[&str]) -> Result<()> {
        let is_idle = |pattern: &&Pattern| !subjects.iter().any(|name| pattern.matches(name));
        Err(match (self.include.iter().find(is_idle), &self.context) {
            (Some(pattern), _) if self.exclude.is_empty() => {
                MigrateError::NoMatch(pattern.text.clone())
            }
            (Some(pattern), _) => MigrateError::NoMatchLeft(pattern.text.clone()),
            (None, Some(context)) if subjects.is_empty() => {
                MigrateError::EmptyContext(context.clone())
            }
            _ => return Ok(()),
        })
    }
}

#[derive(Default)]
pub struct Renaming {
    /// Old and new names, which win over `format`.
    pub pairs: Vec<(String, String)>,
    /// See [`parse_format`].
    pub format: Option<String>,
    /// `None` leaves each subject in its own.
    pub context: Option<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("expected a name with {{subject}} or {{topic}} in it, and maybe {{context}}")]
pub struct BadFormat;

/// A name in which `{subject}`, `{topic}` and `{context}` are replaced; each may have a `$` before it.
pub fn parse_format(text: &str) -> std::result::Result<String, BadFormat> {
    let format = text.replace("${", "{");
    let fixed = format.replace("{subject}", "").replace("{topic}", "");
    if fixed == format || fixed.replace("{context}", "").contains(['{', '}']) {
        return Err(BadFormat);
    }
    Ok(format)
}

impl Renaming {
    /// Fails for a pair that would rename none of `subjects`, since that is most likely a slip.
    pub(super) fn check(&self, subjects: &[&str]) -> Result<()> {
        for (at, (old, new)) in self.pairs.iter().enumerate() {
            if self.pairs[..at].iter().any(|earlier| earlier.0 == *old && earlier.1 != *new) {
                return Err(MigrateError::RenamedTwice(old.clone()));
            }
            if !subjects.iter().any(|subject| is_called(subject, old)) {
                return Err(MigrateError::IdleRename(old.clone()));
            }
        }
        Ok(())
    }

    pub(super) fn apply(&self, subject: &str) -> String {
        let (own_context, name) = subject::split(subject);
        let context = self.context.as_deref().unwrap_or(own_context);
        if let Some((_, new)) = self.pairs.iter().find(|(old, _)| is_called(subject, old)) {
            return subject::resolve(context, new);
        }
        let pieces = self.format.as_deref().unwrap_or("{subject}").split(['{', '}']);
        let fill = |(at, piece)| match (at % 2, piece) {
            (0, fixed) => fixed,
            (_, "subject") => name,
            (_, "topic") => name.strip_suffix("-value").unwrap_or(name),
            _ => own_context.trim_start_matches('.'),
        };
        subject::join(context, &pieces.enumerate().map(fill).collect::<String>())
    }
}

/// With its context or without it.
fn is_called(subject: &str, name: &str) -> bool {
    name == subject || name == subject::split(subject).1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_filled_in_once() {
        let format = parse_format("{context}.${topic}+{subject}").ok();
        let renaming = Renaming { format, context: Some(".".to_owned()), ..Renaming::default() };
        assert_eq!(renaming.apply(":.eu:{topic}-value"), "eu.{topic}+{topic}-value");
        assert!(parse_format("fixed").is_err() && parse_format("{subject}{name}").is_err());
    }

    #[test]
    fn a_star_crosses_slashes_and_contexts() {
        let selection = Selection::new(None, &["g*".to_owned()], &["*-key".to_owned()]).unwrap();
        let taken = ["google/type/date.proto", ":.eu:g-value", "g-key", "orders"]
            .map(|it| selection.takes(it));
        assert_eq!(taken, [true, true, false, false]);
    }
}
