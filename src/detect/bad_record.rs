//! A record that could not be read, in words.

use std::fmt::{self, Display};

use super::hint::Hint;
use super::reading::Reading;
use crate::format::Format;
use crate::prefix::Part;
use crate::records::{BrokenInput, Place};
use crate::wire::{Fault, spelt, write_all};

#[derive(Clone, Debug)]
pub struct BadRecord {
    /// The record's place.
    pub record: String,
    /// The record's key, in words.
    key: Option<String>,
    is_in_key: bool,
    is_inflated: bool,
    pub offset: Option<usize>,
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
        let (is_in_key, is_inflated) = (part == Part::Key, reading.inflated.is_some());
        let message = match reading.guessed_format().map(Format::title) {
            Some(guess) => format!(
                "{} ({guess} is a guess; if it is Avro, pass its schema with -s)",
                fault.message()
            ),
            None => fault.message().to_owned(),
        };
        let (record, offset) = (spelt(place), Some(fault.offset()));
        Self { record, key: None, is_in_key, is_inflated, offset, path, message, hints }
    }

    /// For what is wrong at no one place in a record.
    pub fn whole(place: Place<'_>, message: impl Display) -> Self {
        let (record, message) = (place.to_string(), message.to_string());
        let (key, is_in_key, is_inflated, offset, path, hints) = Default::default();
        Self { record, key, is_in_key, is_inflated, offset, path, message, hints }
    }

    pub fn with_key(self, key: Option<impl Display>) -> Self {
        Self { key: key.map(|key| key.to_string()), ..self }
    }

    /// For a message that has named the record.
    pub fn without_place(&self) -> impl Display {
        fmt::from_fn(|f| {
            self.key.iter().try_for_each(|key| write!(f, "key {key}: "))?;
            let colon = if self.path.is_empty() { "" } else { ": " };
            write!(f, "{}{colon}{}", self.path, self.message)
        })
    }

    /// The record's place and key, then the fault's place.
    pub fn place(&self) -> impl Display {
        fmt::from_fn(|f| {
            f.write_str(&self.record)?;
            self.key.iter().try_for_each(|key| write!(f, " with key {key}"))?;
            let Some(offset) = self.offset else { return Ok(()) };
            f.write_str(if self.is_in_key { ": key, offset " } else { ": offset " })?;
            f.write_str(itoa::Buffer::new().format(offset))?;
            if self.is_inflated { f.write_str(" once decompressed") } else { Ok(()) }
        })
    }
}

impl From<&BrokenInput> for BadRecord {
    fn from(damage: &BrokenInput) -> Self {
        Self::whole(damage.place(), damage.message())
    }
}

impl Display for BadRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = if self.path.is_empty() { "" } else { ", " };
        self.place().fmt(f)?;
        write_all(f, [comma, &self.path, ": ", &self.message])?;
        let mut hints = self.hints.iter();
        hints.try_for_each(|it| write_all(f, ["\nhint (", it.cause.name(), "): ", &it.message]))
    }
}
