//! Picks placeholders under which a payload reads as it did: sound, or with the same fault.

use std::collections::{HashMap, HashSet};

use super::stencil::{Blank, Stencil, field_of};
use crate::decode::gist;
use crate::detect::{Reading, RunError};
use crate::format::Format;
use crate::wire::FaultKind;

/// Each reads the whole payload.
const MOST_TRIES: usize = 400;

/// A fault, as far as it does not depend on values.
#[derive(Clone, Debug)]
pub struct Symptom {
    pub offset: usize,
    kind: FaultKind,
    /// Its path without indexes and keys. In JSON any name may be a key, and the offset says all.
    field: String,
    gist: String,
    /// With the keys of the payload that it was found in.
    pub path: String,
}

impl Symptom {
    pub fn of(reading: &Reading<'_>) -> Option<Self> {
        let trace = reading.trace(false);
        let (within, found) = trace.first_fault()?;
        let is_json = reading.plan.as_ref().is_ok_and(|it| it.format() == Some(Format::Json));
        Some(Self {
            offset: found.fault.offset(),
            kind: found.fault.kind(),
            field: if is_json { String::new() } else { field_of(within, found.entry) },
            // Neither may a boolean's value steer the search.
            gist: gist(&found.fault.message().replace("false", "true")),
            path: trace.fault_path(),
        })
    }

    pub fn at(&self, offset: usize) -> Self {
        Self { offset, ..self.clone() }
    }

    fn is_like(&self, other: &Self, likeness: Likeness) -> bool {
        (self.offset, &self.field) == (other.offset, &other.field)
            && std::mem::discriminant(&self.kind) == std::mem::discriminant(&other.kind)
            && (likeness == Likeness::Place || self.gist == other.gist)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Likeness {
    PlaceAndCause,
    Place,
}

/// The stencil with its blanks so filled that `read` finds in it what is `wanted`.
pub fn fill(
    stencil: &Stencil,
    wanted: Option<&Symptom>,
    read: impl Fn(&[u8]) -> Result<Option<Symptom>, RunError>,
) -> Result<Option<Vec<u8>>, RunError> {
    let passes = [Likeness::PlaceAndCause, Likeness::Place];
    for likeness in passes.into_iter().take(if wanted.is_some() { 2 } else { 1 }) {
        let mut search = Search::new(stencil, likeness);
        for _ in 0..MOST_TRIES {
            let bytes = search.draft();
            let found = read(&bytes)?;
            match (&found, wanted) {
                (None, None) => return Ok(Some(bytes)),
                (Some(found), Some(wanted)) if found.is_like(wanted, likeness) => {
                    return Ok(Some(bytes));
                }
                _ if search.advance(found.iter().chain(wanted)) => {}
                _ => break,
            }
        }
    }
    Ok(None)
}

pub fn first_draft(stencil: &Stencil) -> Vec<u8> {
    Search::new(stencil, Likeness::PlaceAndCause).draft()
}

struct Search<'s> {
    stencil: &'s Stencil,
    /// By field, so that the items of a long list take no more tries than one.
    choices: HashMap<&'s Option<String>, usize>,
    spent: HashSet<&'s Option<String>>,
    /// How many of the fault's first bytes are the original's, and how many may be.
    head: usize,
    longest_head: usize,
}

impl<'s> Search<'s> {
    /// The cause of a fault is not worth a byte of the original. Its place is.
    fn new(stencil: &'s Stencil, likeness: Likeness) -> Self {
        let longest_head =
            if likeness == Likeness::Place { stencil.head_of_fault.len() } else { 0 };
        Self { stencil, choices: HashMap::new(), spent: HashSet::new(), head: 0, longest_head }
    }

    fn draft(&self) -> Vec<u8> {
        let mut bytes = self.stencil.bytes.clone();
        for Blank { span, field, placeholder } in &self.stencil.blanks {
            let kept = if field.is_none() { self.head } else { 0 };
            let (head, out) = bytes[span.range()].split_at_mut(kept);
            head.copy_from_slice(&self.stencil.head_of_fault[..kept]);
            let placeholder = placeholder.behind(kept);
            if !placeholder.write(self.choices.get(field).copied().unwrap_or(0), out) {
                placeholder.write(0, out);
            }
        }
        bytes
    }

    /// Changes the blank that is likeliest to be behind these symptoms. False if none is left.
    fn advance<'y>(&mut self, symptoms: impl Iterator<Item = &'y Symptom>) -> bool {
        let blanks = &self.stencil.blanks;
        let blamed = symptoms.flat_map(|symptom| {
            let at_its_place = blanks.iter().find(|it| it.span.range().contains(&symptom.offset));
            // Protobuf takes a value that a closed enum lacks for a missing field.
            let of_its_field = blanks.iter().find(|it| it.field.as_ref() == Some(&symptom.field));
            at_its_place.into_iter().chain(of_its_field)
        });
        // The fault's own bytes, or else the first, which may have come to look like a prefix.
        let others =
            blanks.last().filter(|it| it.field.is_none()).into_iter().chain(blanks.first());
        blamed.chain(others).any(|blank| self.change(blank))
    }

    fn change(&mut self, blank: &'s Blank) -> bool {
        if self.spent.contains(&blank.field) {
            return false;
        }
        if blank.field.is_some() {
            // So a byte of the fault is only let through if, with all else the same, none does.
            self.head = 0;
            self.choices.remove(&None);
            self.spent.remove(&None);
        }
        let choice = self.choices.entry(&blank.field).or_default();
        *choice += 1;
        if blank.placeholder.write(*choice, &mut vec![0; blank.span.len()]) {
            return true;
        }
        *choice = 0;
        let has_longer_head = blank.field.is_none() && self.head < self.longest_head;
        self.head = if has_longer_head { self.head + 1 } else { 0 };
        has_longer_head || !self.spent.insert(&blank.field)
    }
}
