//! Diagnostics on standard error.

use std::fmt::{Display, Write as _};
use std::io::{self, Write as _};
use std::sync::LazyLock;

use anstream::{AutoStream, ColorChoice};

use super::palette::{BAD, DOUBT, STRONG};
use super::progress;
use super::text::printable;
use crate::system::diagnostics::Severity;

/// Of a bad record with a hint.
const USUAL_LENGTH: usize = 400;

static IS_COLOURED: LazyLock<bool> =
    LazyLock::new(|| AutoStream::choice(&io::stderr()) != ColorChoice::Never);

/// Later lines are indented, so that no text from a payload can pose as a message of its own.
pub fn print(severity: Severity, texts: &[&dyn Display]) {
    let (label, style) = match severity {
        Severity::Error => ("error:", BAD),
        Severity::Warning => ("warning:", DOUBT.bold()),
        Severity::Note => ("note:", STRONG),
    };
    let label = if *IS_COLOURED { &format!("{style}{label}{style:#}") } else { label };
    let (mut messages, mut words) =
        (String::with_capacity(texts.len() * USUAL_LENGTH), String::new());
    for text in texts {
        words.clear();
        // Writing to memory does not fail.
        let _ = write!(words, "{text}");
        messages += label;
        for (index, line) in lines(&words).enumerate() {
            messages += if index == 0 { " " } else { "\n  " };
            messages += &printable(line);
        }
        messages.push('\n');
    }
    // With standard error gone there is nowhere left to complain.
    let _ = progress::suspend(|| io::stderr().write_all(messages.as_bytes()));
}

/// As `str::lines`, but quicker for long ones.
fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let Some(end) = memchr::memchr(b'\n', text.as_bytes()) else {
            return Some(std::mem::take(&mut text)).filter(|last| !last.is_empty());
        };
        let line;
        (line, text) = (&text[..end], &text[end + 1..]);
        Some(line.strip_suffix('\r').unwrap_or(line))
    })
}
