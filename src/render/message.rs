//! Diagnostics on standard error.

use std::io::{self, Write as _};
use std::sync::LazyLock;

use anstream::{AutoStream, ColorChoice};

use super::palette::{BAD, DOUBT, STRONG};
use super::progress;
use super::text::printable;
use crate::system::diagnostics::Severity;

/// Asked once, since each record of a dump may get a message.
static IS_COLOURED: LazyLock<bool> =
    LazyLock::new(|| AutoStream::choice(&io::stderr()) != ColorChoice::Never);

/// Later lines are indented, so that no text from a payload can pose as a message of its own.
pub fn print(severity: Severity, text: &str) {
    let (label, style) = match severity {
        Severity::Error => ("error:", BAD),
        Severity::Warning => ("warning:", DOUBT.bold()),
        Severity::Note => ("note:", STRONG),
    };
    let mut message = String::with_capacity(text.len() + 64);
    match *IS_COLOURED {
        true => message += &format!("{style}{label}{style:#}"),
        false => message += label,
    }
    for (index, line) in text.lines().enumerate() {
        message.extend([if index == 0 { " " } else { "\n  " }, &printable(line)]);
    }
    message.push('\n');
    // With standard error gone there is nowhere left to complain.
    let _ = progress::suspend(|| io::stderr().write_all(message.as_bytes()));
}
