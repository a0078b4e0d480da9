//! A record that could not be read, in words.

use std::fmt::{self, Display};

use super::hint::Hint;
use super::reading::Reading;
use crate::format::Format;
use crate::prefix::Part;
use crate::records::{BrokenInput, Place};
use crate::wire::Fault;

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
        (reading, fault): (&Reading<'_>, &Fault),
        path: String,
        hints: Vec<Hint>,
    ) -> Self {
        let part = if part == Part::Key { "key, " } else { "" };
        let within = if reading.inflated.is_some() { " once decompressed" } else { "" };
        let place = format!("{place}: {part}offset {}{within}", fault.offset());
        let message = match reading.guessed_format().map(Format::title) {
            Some(guess) => format!(
                "{} ({guess} is a guess; if it is Avro, pass its schema with -s)",
                fault.message()
            ),
            None => fault.message().to_owned(),
        };
        Self { place, path, message, hints }
    }
}

impl From<&BrokenInput> for BadRecord {
    fn from(damage: &BrokenInput) -> Self {
        let (place, message) = (damage.place().to_string(), damage.message().to_string());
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
