//! The one way to tell the user something beside a command's output. Any layer reports here, and
//! only the printer that the command line installs knows how that looks.

use std::fmt::{Display, Write as _};
use std::sync::OnceLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

static PRINTER: OnceLock<fn(Severity, &str)> = OnceLock::new();

/// Until this is called, as in unit tests and fuzzing, diagnostics go nowhere.
pub fn print_with(printer: fn(Severity, &str)) {
    PRINTER.get_or_init(|| printer);
}

pub fn error(text: impl Display) {
    report(Severity::Error, &text);
}

pub fn warning(text: impl Display) {
    report(Severity::Warning, &text);
}

pub fn note(text: impl Display) {
    report(Severity::Note, &text);
}

/// A warning that any number of records may call for: it is formatted and printed for the first.
macro_rules! warn_once {
    ($($text:tt)+) => {{
        static SAID: std::sync::Once = std::sync::Once::new();
        SAID.call_once(|| $crate::system::diagnostics::warning(format_args!($($text)+)));
    }};
}

pub(crate) use warn_once;

fn report(severity: Severity, text: &dyn Display) {
    if let Some(print) = PRINTER.get() {
        let mut message = String::with_capacity(512);
        // Writing to memory does not fail.
        let _ = write!(message, "{text}");
        print(severity, &message);
    }
}
