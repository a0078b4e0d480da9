//! What both views of an annotation offer.

use std::io;

use crate::decode::{Annotation, Heading};
use crate::detect::Hint;
use crate::wire::Trace;

/// A report is written in parts, so that a container file of any size takes little memory.
pub trait View {
    /// `place` tells the payload from others in the same input.
    fn open(&mut self, heading: &Heading, place: Option<&str>) -> io::Result<()>;

    /// The next bytes of the input, which start at `base`.
    fn part(&mut self, base: u64, trace: &Trace) -> io::Result<()>;

    fn close(&mut self, hints: &[Hint]) -> io::Result<()>;

    fn whole(&mut self, annotation: &Annotation, place: Option<&str>) -> io::Result<()> {
        self.open(&annotation.heading, place)?;
        self.part(0, &annotation.trace)?;
        self.close(&annotation.hints)
    }
}
