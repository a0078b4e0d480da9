//! A record that could not be read, in words.

use std::fmt::{self, Display};

use super::hint::Hint;
use super::search::Found;
use crate::prefix::Part;
use crate::records::{BrokenInput, Place};

#[derive(Clone, Debug)]
pub struct BadRecord {
    /// The record's place, then the fault's.
    pub place: String,
    pub path: String,
    pub message: String,
    pub hints: Vec<Hint>,
}

impl BadRecord {
    pub fn new(
        place: Place<'_>,
        part: Part,
        found: &Found<'_>,
        path: String,
        hints: Vec<Hint>,
    ) -> Self {
        let (offset, message) =
            found.fault.as_ref().map_or((0, ""), |fault| (fault.offset(), fault.message()));
        let part = if part == Part::Key { "key, " } else { "" };
        let within = if found.reading.inflated.is_some() { " once decompressed" } else { "" };
        let place = format!("{place}: {part}offset {offset}{within}");
        Self { place, path, message: message.to_owned(), hints }
    }
}

impl From<&BrokenInput> for BadRecord {
    fn from(damage: &BrokenInput) -> Self {
        let (place, whole) = (damage.place().to_string(), damage.to_string());
        let message = whole[place.len()..].trim_start_matches(": ").to_owned();
        Self { place, path: String::new(), message, hints: Vec::new() }
    }
}

impl Display for BadRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = if self.path.is_empty() { "" } else { ", " };
        write!(f, "{}{comma}{}: {}", self.place, self.path, self.message)?;
        let mut hints = self.hints.iter();
        hints.try_for_each(|hint| write!(f, "\nhint ({}): {}", hint.cause.name(), hint.message))
    }
}
