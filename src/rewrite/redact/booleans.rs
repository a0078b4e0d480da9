//! JSON's `false` is a byte longer than `true`, so its size would show it. A string takes that
//! byte, or else the first boolean takes them all, as spaces.

use super::placeholder::{FILLER, Placeholder};
use super::stencil::{Blank, Stencil};
use crate::wire::Span;

/// A schema may fix the length of a string, or demand a `false`, so this many of each are tried.
const MOST_TAKERS: usize = 8;

impl Stencil {
    /// One or more stencils of the same length, which do not tell which booleans were `false`.
    pub fn with_short_booleans(&self) -> impl Iterator<Item = Self> {
        let spare = self.blanks.iter().filter(|it| is_false(it)).count();
        let takers = if spare == 0 { vec![None] } else { self.takers().map(Some).collect() };
        takers.into_iter().map(move |taker| {
            self.resized(self.blanks.iter().map(|blank| {
                let own = if is_false(blank) { "true".len() } else { blank.span.len() };
                if taker == Some(blank.span) { own + spare } else { own }
            }))
        })
    }

    /// Where one of its offsets lies in such a stencil.
    pub fn offset_in(&self, shortened: &Self, offset: usize) -> usize {
        let before = self.blanks.iter().zip(&shortened.blanks);
        let last = before.take_while(|(own, _)| own.span.end <= offset).last();
        last.map_or(offset, |(own, moved)| moved.span.end + (offset - own.span.end))
    }

    /// What could take the spare bytes.
    fn takers(&self) -> impl Iterator<Item = Span> {
        let first = |is_wanted: fn(&Placeholder) -> bool| {
            self.blanks.iter().filter(move |it| is_wanted(&it.placeholder)).take(MOST_TAKERS)
        };
        let strings = first(|it| matches!(it, Placeholder::JsonString { serial: None }));
        strings.chain(first(|it| matches!(it, Placeholder::JsonBoolean))).map(|it| it.span)
    }

    fn resized(&self, sizes: impl Iterator<Item = usize>) -> Self {
        let (mut bytes, mut blanks, mut copied) = (Vec::new(), Vec::new(), 0);
        for (blank, size) in self.blanks.iter().zip(sizes) {
            bytes.extend_from_slice(&self.bytes[copied..blank.span.start]);
            let span = Span::new(bytes.len(), bytes.len() + size);
            bytes.resize(span.end, FILLER);
            blanks.push(Blank { span, ..blank.clone() });
            copied = blank.span.end;
        }
        bytes.extend_from_slice(&self.bytes[copied..]);
        Self { bytes, blanks, head_of_fault: self.head_of_fault.clone() }
    }
}

fn is_false(blank: &Blank) -> bool {
    matches!(blank.placeholder, Placeholder::JsonBoolean) && blank.span.len() == "false".len()
}
