//! Turns a scalar into a map's key, so that keys need no reader of their own.

use std::fmt::Arguments;

use crate::wire::{Coding, Fault, Mark, RawText, Role, Sink, Span, Step, Value};

/// Receives one scalar, and enters it as a step of the sink within.
pub struct KeySink<'s, S> {
    sink: &'s mut S,
    /// A string's length belongs to the entry, which cannot be entered before the string is read.
    length: Option<(Span, Coding)>,
}

impl<'s, S: Sink> KeySink<'s, S> {
    #[inline]
    pub fn new(sink: &'s mut S) -> Self {
        Self { sink, length: None }
    }

    /// Accounts for the bytes of the key that has been entered.
    #[inline(always)]
    fn report(&mut self, span: Span, coding: Coding) {
        if let Some((length, coding)) = self.length {
            self.sink.token(length, Role::Length, coding, format_args!("length {}", span.len()));
        }
        self.sink.token(span, Role::Key, coding, format_args!("key"));
    }
}

impl<S: Sink> Sink for KeySink<'_, S> {
    const ANNOTATES: bool = S::ANNOTATES;

    #[inline(always)]
    fn value(&mut self, span: Span, coding: Coding, value: Value<'_>) {
        self.sink.enter(Step::Key(value));
        self.report(span, coding);
    }

    #[inline(always)]
    fn text(&mut self, span: Span, text: RawText<'_>) -> Result<(), Fault> {
        self.sink.enter_text(span, text).map(|()| self.report(span, Coding::Bytes))
    }

    #[inline]
    fn token(&mut self, span: Span, _: Role, coding: Coding, _: Arguments<'_>) {
        self.length = Some((span, coding));
    }

    #[inline]
    fn mark(&mut self, offset: usize, mark: Mark, text: Arguments<'_>) {
        self.sink.mark(offset, mark, text);
    }
}
