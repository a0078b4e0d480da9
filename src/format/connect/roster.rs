//! A struct's fields, indexed so that a payload costs no more than the members that it has.

use std::collections::HashMap;

use crate::format::avro::Field;

#[derive(Debug)]
pub struct Roster {
    positions: HashMap<Box<str>, usize>,
    /// The positions of the fields that have no default, in order.
    required: Vec<usize>,
}

/// The members that one value of a struct has shown so far.
pub struct Attendance<'a> {
    roster: &'a Roster,
    fields: &'a [Field],
    /// For each required field.
    seen: Vec<bool>,
    expected: usize,
}

impl Roster {
    pub fn of(fields: &[Field]) -> Self {
        Self {
            positions: fields.iter().map(|field| field.name.as_str().into()).zip(0..).collect(),
            required: (0..fields.len()).filter(|&at| fields[at].default.is_none()).collect(),
        }
    }

    pub fn open<'a>(&'a self, fields: &'a [Field]) -> Attendance<'a> {
        Attendance { roster: self, fields, seen: vec![false; self.required.len()], expected: 0 }
    }
}

impl<'a> Attendance<'a> {
    /// Notes a member, and gives its field if it has one.
    pub fn admit(&mut self, name: &str) -> Option<&'a Field> {
        let position = match self.fields.get(self.expected) {
            // Members nearly always come in the schema's order.
            Some(field) if field.name.as_str() == name => self.expected,
            _ => *self.roster.positions.get(name)?,
        };
        self.expected = position + 1;
        if let Ok(rank) = self.roster.required.binary_search(&position) {
            self.seen[rank] = true;
        }
        self.fields.get(position)
    }

    pub fn first_missing(&self) -> Option<&'a Field> {
        self.fields.get(self.roster.required[self.seen.iter().position(|seen| !seen)?])
    }
}
