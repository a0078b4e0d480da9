//! Why a payload cannot be read, and where.

use std::cell::Cell;
use std::fmt::{self, Display, Write as _};

use super::limit::OverLimit;
use super::span::Span;

thread_local! {
    static IS_TRIAL: Cell<bool> = const { Cell::new(false) };
}

/// The first thing wrong with a payload. It has no path: a trail or a trace supplies that.
///
/// Boxed, so that a reader's `Result` fits in registers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    span: Span,
    kind: FaultKind,
    message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// The input ends early, by at least this many bytes.
    Truncated { missing: u64 },
    /// The value is whole, yet bytes remain.
    Leftover,
    /// The bytes contradict the format or the schema.
    Invalid,
    /// A field has another wire type than its schema says. Libraries skip such a field in silence.
    Retyped,
    /// The bytes may be sound, but ask for more than a limit allows.
    Limit,
}

impl Fault {
    #[cold]
    pub fn new(span: Span, kind: FaultKind, message: impl Display) -> Self {
        let message = if IS_TRIAL.get() { String::new() } else { spelt(message) };
        Self(Box::new(Details { span, kind, message }))
    }

    /// `message` says what was found and what was expected.
    #[cold]
    pub fn invalid(span: Span, message: impl Display) -> Self {
        Self::new(span, FaultKind::Invalid, message)
    }

    #[cold]
    pub fn over_limit(span: Span, over: OverLimit) -> Self {
        Self::new(span, FaultKind::Limit, over)
    }

    /// The bytes to point at; empty where the fault is that something is missing.
    pub fn span(&self) -> Span {
        self.0.span
    }

    pub fn offset(&self) -> usize {
        self.0.span.start
    }

    pub fn kind(&self) -> FaultKind {
        self.0.kind
    }

    pub fn is_truncated(&self) -> bool {
        matches!(self.kind(), FaultKind::Truncated { .. })
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "offset {}: {}", self.offset(), self.message())
    }
}

impl std::error::Error for Fault {}

/// Runs a reader whose faults nobody will see, and which therefore get no message. A diagnosis tries
/// many readings, and most fail in less time than it takes to say why.
#[inline(always)]
pub fn on_trial<T>(read: impl FnOnce() -> T) -> T {
    let was_trial = IS_TRIAL.replace(true);
    let outcome = read();
    IS_TRIAL.set(was_trial);
    outcome
}

/// Like `to_string`, with room for a message from the start: growing costs more than writing.
pub fn spelt(text: impl Display) -> String {
    let mut words = String::with_capacity(256);
    // Writing to memory does not fail.
    let _ = write!(words, "{text}");
    words
}

/// For what is said of every record: it takes half the time of `write!`.
#[inline]
pub fn write_all<const N: usize>(f: &mut fmt::Formatter<'_>, pieces: [&str; N]) -> fmt::Result {
    pieces.iter().try_for_each(|piece| f.write_str(piece))
}

/// "1 byte", "2 bytes": for nouns whose plural adds an s.
pub fn count<N: Display + PartialEq + From<u8>>(n: N, noun: &str) -> impl Display {
    fmt::from_fn(move |f| {
        write!(f, "{n}")?;
        write_all(f, [" ", noun, if n == N::from(1) { "" } else { "s" }])
    })
}

/// The first `limit` characters, and a sign if there are more.
pub fn abridged(text: &str, limit: usize) -> impl Display {
    fmt::from_fn(move |f| match text.char_indices().nth(limit) {
        Some((end, _)) => write!(f, "{}…", &text[..end]),
        None => f.write_str(text),
    })
}

/// Without this hint the compiler takes each `?` behind a call for a likely exit, and soon deems
/// the rest of a reader's loop too cold to optimise.
#[inline(always)]
pub fn seldom_fails<T, E>(result: Result<T, E>) -> Result<T, E> {
    if result.is_err() {
        std::hint::cold_path();
    }
    result
}
