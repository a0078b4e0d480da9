//! The sink that keeps only the way to a fault, and whether all looked right up to there.

use std::fmt::Arguments;

use super::fault::Fault;
use super::label::{self, Label};
use super::sink::{Check, Coding, Mark, Role, Sink, Step, utf8};
use super::span::Span;
use super::text::RawText;
use super::trace::{Trace, is_overlong};
use super::value::Value;

/// So many strings do not read as words by chance.
const TELLING_TEXTS: u8 = 4;

/// It is quick, and takes no memory that grows with the payload.
pub struct Trail<'a> {
    bytes: &'a [u8],
    open: Vec<Label>,
    /// How many strings of the schema held words, up to [`TELLING_TEXTS`].
    texts: u8,
    /// Whether a field or a value is unknown, or a varint overlong, as in bytes that are misread.
    pub has_oddities: bool,
    /// The first in wire order.
    pub fault: Option<Fault>,
}

impl<'a> Trail<'a> {
    /// Runs a reader over `bytes`.
    pub fn of(bytes: &'a [u8], read: impl FnOnce(&mut Self) -> Result<(), Fault>) -> Self {
        let open = Vec::with_capacity(8);
        let mut trail = Self { bytes, open, texts: 0, has_oddities: false, fault: None };
        trail.fault = read(&mut trail).err();
        trail
    }

    /// Whether so much was read that the format is surely right, and so is where the body starts.
    pub const fn began_well(&self) -> bool {
        self.texts == TELLING_TEXTS && !self.has_oddities
    }

    /// The path of the fault, for a message.
    pub fn path(&self) -> String {
        label::abridged(label::path(self.open.iter().map(Label::as_str)))
    }

    /// A trace that has the fault and its path, and describes no other bytes.
    pub fn to_trace(&self) -> Trace {
        Trace::of(self.bytes, |sink| {
            self.open.iter().for_each(|label| sink.enter_label(label));
            self.fault.clone().map_or(Ok(()), Err)
        })
    }

    #[inline(always)]
    fn pass(&mut self, span: Span, coding: Coding) {
        self.has_oddities |= is_overlong(self.bytes, span, coding);
    }
}

impl Sink for Trail<'_> {
    const ANNOTATES: bool = true;
    const REWINDS: bool = true;

    #[inline(always)]
    fn enter(&mut self, step: Step<'_>) {
        self.open.push(Label::of(step));
    }

    #[inline]
    fn enter_text(&mut self, span: Span, text: RawText<'_>) -> Result<(), Fault> {
        self.open.push(match Label::of_plain_key(text.bytes()) {
            Some(label) => label,
            None => Label::of(Step::Key(Value::Text(utf8(span, text.bytes())?))),
        });
        Ok(())
    }

    #[inline(always)]
    fn leave(&mut self) {
        self.open.pop();
    }

    #[inline(always)]
    fn value(&mut self, span: Span, coding: Coding, _: Value<'_>) {
        self.pass(span, coding);
    }

    #[inline(always)]
    fn text(&mut self, span: Span, text: RawText<'_>) -> Result<(), Fault> {
        Check.text(span, text)?;
        self.texts += u8::from(self.texts < TELLING_TEXTS && is_words(text.bytes()));
        Ok(())
    }

    #[inline(always)]
    fn token(&mut self, span: Span, _: Role, coding: Coding, _: Arguments<'_>) {
        self.pass(span, coding);
    }

    #[inline(always)]
    fn mark(&mut self, _: usize, mark: Mark, _: Arguments<'_>) {
        self.has_oddities |= matches!(mark, Mark::Unknown | Mark::Overlong);
    }

    /// The bytes of the number hold all that there is to restore.
    fn checkpoint(&self) -> usize {
        self.open.len() << 16 | usize::from(self.texts) << 8 | usize::from(self.has_oddities)
    }

    fn rewind(&mut self, checkpoint: usize) {
        self.open.truncate(checkpoint >> 16);
        (self.texts, self.has_oddities) = ((checkpoint >> 8) as u8, checkpoint & 1 == 1);
    }
}

#[inline(never)]
fn is_words(bytes: &[u8]) -> bool {
    bytes.len() > 1 && bytes.iter().copied().min() >= Some(b' ')
}
