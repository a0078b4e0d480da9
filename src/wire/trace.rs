//! The sink that keeps every token, in flat lists that survive a fault.

use std::fmt::Arguments;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::fault::{Fault, FaultKind};
use super::label::{self, Label, describe};
use super::limit::{Limit, OverLimit};
use super::sink::{Coding, Mark, Role, Sink, Step};
use super::span::Span;
use super::value::Value;

/// One visit to a member or an item. Entry 0 is the payload itself.
#[derive(Clone, Debug, Default)]
pub struct Visit {
    pub parent: usize,
    /// `name`, `#12`, `[0]` or `["key"]`.
    pub label: String,
}

/// A run of bytes and its meaning.
#[derive(Clone, Debug)]
pub struct Token {
    pub span: Span,
    pub role: Role,
    pub coding: Coding,
    pub entry: usize,
    pub text: String,
    pub marks: Vec<(Mark, String)>,
    /// See [`Sink::selects`].
    pub selects: bool,
    /// The content of compressed bytes.
    pub inflated: Option<Box<Trace>>,
}

impl Token {
    pub const fn new(span: Span, role: Role, coding: Coding, entry: usize, text: String) -> Self {
        Self { span, role, coding, entry, text, marks: Vec::new(), selects: false, inflated: None }
    }
}

#[derive(Clone, Debug)]
pub struct TracedFault {
    pub fault: Fault,
    pub entry: usize,
}

/// Bytes, and tokens that cover each of them once, in order.
#[derive(Clone, Debug)]
pub struct Trace {
    pub bytes: Vec<u8>,
    pub entries: Vec<Visit>,
    pub tokens: Vec<Token>,
    pub fault: Option<TracedFault>,
}

impl Trace {
    /// Runs a reader over `bytes`, and accounts for whatever its fault left unread.
    pub fn of(bytes: &[u8], read: impl FnOnce(&mut Annotator) -> Result<(), Fault>) -> Self {
        let (bytes, entries) = (bytes.to_vec(), vec![Visit::default()]);
        let trace = Self { bytes, entries, tokens: Vec::new(), fault: None };
        let mut annotator = Annotator { trace, open: 0 };
        let outcome = read(&mut annotator);
        if annotator.is_full() {
            let end = Span::at(annotator.covered());
            annotator.stop_at(Fault::over_limit(end, OverLimit(Limit::Spans)));
        } else if let Err(fault) = outcome {
            annotator.stop_at(fault);
        }
        annotator.trace
    }

    /// Those of the entries from the payload's own member down to `entry`.
    pub fn labels(&self, entry: usize) -> impl Iterator<Item = &str> {
        let parents = std::iter::successors(Some(entry), |&at| Some(self.entries[at].parent));
        let chain: Vec<_> = parents.take_while(|&at| at != 0).collect();
        chain.into_iter().rev().map(|at| &*self.entries[at].label)
    }

    /// Such as `items[0].sku`; empty for the payload itself.
    pub fn path(&self, entry: usize) -> String {
        label::path(self.labels(entry))
    }

    /// The path of the first fault, for a message.
    pub fn fault_path(&self) -> String {
        let path = self.first_fault().map(|(within, found)| within.path(found.entry));
        label::abridged(path.unwrap_or_default())
    }

    /// The first fault, here or in compressed content, with the trace that it lies in.
    pub fn first_fault(&self) -> Option<(&Self, &TracedFault)> {
        let mut contents = self.tokens.iter().filter_map(|token| token.inflated.as_deref());
        contents.find_map(Self::first_fault).or(self.fault.as_ref().map(|fault| (self, fault)))
    }

    /// Whether the tokens cover every byte exactly once: the promise of every reader.
    #[cfg(any(test, fuzzing))]
    pub fn tiles(&self) -> bool {
        let mut spans = self.tokens.iter().map(|token| token.span);
        let end = spans.try_fold(0, |end, span| (span.start == end).then_some(span.end));
        let mut contents = self.tokens.iter().filter_map(|token| token.inflated.as_deref());
        end == Some(self.bytes.len()) && contents.all(Self::tiles)
    }
}

/// Builds a [`Trace`].
pub struct Annotator {
    trace: Trace,
    open: usize,
}

impl Annotator {
    /// Reports compressed bytes, with the trace of what they hold.
    pub fn compressed(&mut self, span: Span, codec: &str, content: Trace) {
        let text = format!("{codec}, {} to {} bytes", span.len(), content.bytes.len());
        if !self.is_full() {
            self.push(span, Role::Compressed, Coding::Bytes, text).inflated =
                Some(Box::new(content));
        }
    }

    /// From then on it ignores the reader, which has no way to be told to stop.
    #[inline]
    fn is_full(&self) -> bool {
        let Trace { tokens, entries, .. } = &self.trace;
        Limit::Spans.check(tokens.len().max(entries.len()) as u64).is_err()
    }

    fn covered(&self) -> usize {
        self.trace.tokens.last().map_or(0, |token| token.span.end)
    }

    pub(super) fn enter_label(&mut self, label: &Label) {
        if !self.is_full() {
            let parent = std::mem::replace(&mut self.open, self.trace.entries.len());
            self.trace.entries.push(Visit { parent, label: label.as_str().to_owned() });
        }
    }

    fn push(&mut self, span: Span, role: Role, coding: Coding, text: String) -> &mut Token {
        let mut marks = Vec::new();
        if is_overlong(&self.trace.bytes, span, coding) {
            marks.push((Mark::Overlong, "overlong varint".to_owned()));
        }
        // The likelier story by far: a byte of 0x80 or more stood here, and a text decoder met it.
        if is_replaced(varint(&self.trace.bytes, span, coding)) {
            marks.push((Mark::Guess, "ef bf bd: damaged by a text decoder?".to_owned()));
        }
        self.trace
            .tokens
            .push_mut(Token { marks, ..Token::new(span, role, coding, self.open, text) })
    }

    /// The last token that starts at or before `offset`.
    fn token_at(&mut self, offset: usize) -> Option<&mut Token> {
        let started = self.trace.tokens.partition_point(|token| token.span.start <= offset);
        let is_full = self.is_full();
        self.trace.tokens[..started].last_mut().filter(|_| !is_full)
    }

    fn stop_at(&mut self, fault: Fault) {
        let entry = self.open;
        let mut covered = self.covered();
        let fault_end = fault.span().end.min(self.trace.bytes.len());
        if fault.kind() != FaultKind::Leftover && covered < fault_end {
            let text = fault.message().to_owned();
            self.push(Span::new(covered, fault_end), Role::Fault, Coding::Bytes, text);
            covered = fault_end;
        }
        self.open = 0;
        if covered < self.trace.bytes.len() {
            let rest = Span::new(covered, self.trace.bytes.len());
            self.push(rest, Role::Unread, Coding::Bytes, "not read".to_owned());
        }
        self.trace.fault = Some(TracedFault { fault, entry });
    }
}

impl Sink for Annotator {
    const ANNOTATES: bool = true;

    fn enter(&mut self, step: Step<'_>) {
        self.enter_label(&Label::of(step));
    }

    #[inline]
    fn leave(&mut self) {
        if self.is_full() {
            return;
        }
        self.open = self.trace.entries[self.open].parent;
    }

    #[inline]
    fn value(&mut self, span: Span, coding: Coding, value: Value<'_>) {
        if !self.is_full() {
            self.push(span, Role::Value, coding, describe(value));
        }
    }

    #[inline]
    fn token(&mut self, span: Span, role: Role, coding: Coding, text: Arguments<'_>) {
        if !self.is_full() {
            self.push(span, role, coding, text.to_string());
        }
    }

    fn mark(&mut self, offset: usize, mark: Mark, text: Arguments<'_>) {
        if let Some(token) = self.token_at(offset) {
            token.marks.push((mark, text.to_string()));
        }
    }

    fn selects(&mut self, offset: usize) {
        if let Some(token) = self.token_at(offset) {
            token.selects = true;
        }
    }
}

/// No bytes, unless `span` of them is one.
#[inline(always)]
fn varint(bytes: &[u8], span: Span, coding: Coding) -> &[u8] {
    let is_varint = matches!(coding, Coding::Varint | Coding::Zigzag | Coding::ProtobufTag);
    bytes.get(span.range()).filter(|_| is_varint).unwrap_or_default()
}

#[inline(always)]
pub(super) fn is_overlong(bytes: &[u8], span: Span, coding: Coding) -> bool {
    span.len() > 1 && varint(bytes, span, coding).last() == Some(&0)
}

/// Whether `bytes` hold U+FFFD, which a text decoder leaves in place of what is not UTF-8.
#[inline]
pub fn is_replaced(bytes: &[u8]) -> bool {
    static REPLACEMENT: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("\u{fffd}"));
    REPLACEMENT.find(bytes).is_some()
}
