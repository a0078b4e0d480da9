//! Messages on standard error.

use std::fmt::Display;
use std::io::Write as _;

use anstyle::Style;

use super::palette::{BAD, DOUBT, STRONG};
use super::text::printable;

pub fn error(text: impl Display) {
    say("error", BAD, text);
}

pub fn warning(text: impl Display) {
    say("warning", DOUBT.bold(), text);
}

pub fn note(text: impl Display) {
    say("note", STRONG, text);
}

/// Later lines are indented, so that no text from a payload can pose as a message of its own.
pub(super) fn say(label: &str, style: Style, text: impl Display) {
    let text = text.to_string();
    let lines: Vec<_> = text.lines().map(printable).collect();
    let message = format!("{style}{label}:{style:#} {}\n", lines.join("\n  "));
    // With standard error gone there is nowhere left to complain.
    let _ = anstream::stderr().write_all(message.as_bytes());
}
