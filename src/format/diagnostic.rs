//! What is wrong or doubtful in a schema, and where.

use std::fmt::{self, Display};
use std::sync::Arc;

/// How many characters of a long line are shown on each side of the place.
const EXCERPT_REACH: usize = 36;

/// Where a type or field is declared. Lines count from 1; 0 means that the source has none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Location {
    pub file: Arc<str>,
    pub line: u32,
}

impl Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => f.write_str(&self.file),
            line => write!(f, "{}:{line}", self.file),
        }
    }
}

/// An error or a warning about a schema. It prints as `file:line: message`, then the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub location: Location,
    pub message: String,
    /// The file could not be had at all, which says nothing of whether it is sound.
    pub is_unavailable: bool,
    /// The text of the line before the place, and from the place on.
    excerpt: Option<Box<(String, String)>>,
}

impl Diagnostic {
    /// About a place whose text is not at hand.
    pub fn new(location: Location, message: impl Display) -> Self {
        Self { location, message: message.to_string(), is_unavailable: false, excerpt: None }
    }

    /// About a file as a whole.
    pub fn in_file(file: &str, message: impl Display) -> Self {
        Self::new(Location { file: file.into(), line: 0 }, message)
    }

    /// About a file whose content could not be had.
    pub fn unavailable(file: &str, message: impl Display) -> Self {
        Self { is_unavailable: true, ..Self::in_file(file, message) }
    }

    /// About the byte at `offset` of `text`, which is the content of `file`.
    pub fn at(file: &str, text: &str, offset: usize, message: impl Display) -> Self {
        let (before, after) = text.split_at(text.floor_char_boundary(offset));
        let line = memchr::memchr_iter(b'\n', before.as_bytes()).count() as u32 + 1;
        let in_line = |c: &char| !matches!(c, '\n' | '\r');
        let untab = |c| if c == '\t' { ' ' } else { c };
        let lead: Vec<_> = before.chars().rev().take_while(in_line).take(EXCERPT_REACH).collect();
        let lead = lead.into_iter().rev().map(untab).skip_while(|&c| c == ' ').collect();
        let rest = after.chars().take_while(in_line).take(EXCERPT_REACH).map(untab).collect();
        let excerpt = Some(Box::new((lead, rest)));
        Self { excerpt, ..Self::new(Location { file: file.into(), line }, message) }
    }
}

impl Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.location, self.message)?;
        match self.excerpt.as_deref() {
            Some((lead, rest)) => {
                write!(f, "\n    {lead}{rest}\n    {:1$}^", "", lead.chars().count())
            }
            None => Ok(()),
        }
    }
}

impl std::error::Error for Diagnostic {}
