//! Diagnostics on standard error.

use std::io::Write as _;

use super::palette::{BAD, DOUBT, STRONG};
use super::progress;
use super::text::printable;
use crate::system::diagnostics::Severity;

/// Later lines are indented, so that no text from a payload can pose as a message of its own.
pub fn print(severity: Severity, text: &str) {
    let (label, style) = match severity {
        Severity::Error => ("error", BAD),
        Severity::Warning => ("warning", DOUBT.bold()),
        Severity::Note => ("note", STRONG),
    };
    let lines: Vec<_> = text.lines().map(printable).collect();
    let message = format!("{style}{label}:{style:#} {}\n", lines.join("\n  "));
    // With standard error gone there is nowhere left to complain.
    let _ = progress::suspend(|| anstream::stderr().write_all(message.as_bytes()));
}
