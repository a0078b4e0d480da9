//! JSON's `false` is a byte longer than `true`, so its size would show it. A string takes that
//! byte, or else the first boolean takes them all, as spaces.

use super::placeholder::{FILLER, Placeholder};
use super::stencil::{Blank, Stencil};
use crate::wire::Span;

/// A schema may fix the length of a string, so this many are tried.
const MOST_TAKERS: usize = 8;

impl Stencil {
    /// Stencils of the same length whose booleans have the size of `true`. No byte crosses the
    /// offset of the `fault`, which therefore stays.
    pub fn with_short_booleans(&self, fault: Option<usize>) -> impl Iterator<Item = Self> {
        let before = self.blanks.partition_point(|it| fault.is_none_or(|at| it.span.start < at));
        let sides = <[_; 2]>::from(self.blanks.split_at(before));
        let takers = sides.map(takers);
        let tries = takers.iter().map(Vec::len).max().unwrap_or(0);
        (0..tries).map(move |choice| {
            let taker = |side: usize| takers[side].get(choice).or(takers[side].last()).copied();
            self.resized([0, 1].into_iter().flat_map(|side| sizes(sides[side], taker(side))))
        })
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

/// What could take the spare bytes, if there are any of those.
fn takers(blanks: &[Blank]) -> Vec<Span> {
    let is_string =
        |it: &&Blank| matches!(it.placeholder, Placeholder::JsonString { serial: None });
    if !blanks.iter().any(is_false) {
        return Vec::new();
    }
    let boolean = blanks.iter().find(|it| matches!(it.placeholder, Placeholder::JsonBoolean));
    blanks.iter().filter(is_string).take(MOST_TAKERS).chain(boolean).map(|it| it.span).collect()
}

fn sizes(blanks: &[Blank], taker: Option<Span>) -> impl Iterator<Item = usize> {
    let spare = blanks.iter().filter(|it| is_false(it)).count();
    blanks.iter().map(move |blank| {
        let own = if is_false(blank) { "true".len() } else { blank.span.len() };
        if taker == Some(blank.span) { own + spare } else { own }
    })
}

fn is_false(blank: &Blank) -> bool {
    matches!(blank.placeholder, Placeholder::JsonBoolean) && blank.span.len() == "false".len()
}
