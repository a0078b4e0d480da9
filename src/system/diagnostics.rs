//! The one way to tell the user something beside a command's output. Any layer reports here, and
//! only the printer that the command line installs knows how that looks.

use std::fmt::Display;
use std::sync::OnceLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// Prints each text as a message of its own.
type Printer = fn(Severity, &[&dyn Display]);

static PRINTER: OnceLock<Printer> = OnceLock::new();

/// Until this is called, as in unit tests and fuzzing, diagnostics go nowhere.
pub fn print_with(printer: Printer) {
    PRINTER.get_or_init(|| printer);
}

pub fn error(text: impl Display) {
    report(Severity::Error, &[&text]);
}

/// All in one write, since each record of a dump may have one.
pub fn errors(texts: &[impl Display]) {
    report(Severity::Error, &texts.iter().map(|text| text as _).collect::<Vec<_>>());
}

pub fn warning(text: impl Display) {
    report(Severity::Warning, &[&text]);
}

pub fn note(text: impl Display) {
    report(Severity::Note, &[&text]);
}

/// A warning that any number of records may call for: it is formatted and printed for the first.
macro_rules! warn_once {
    ($($text:tt)+) => {{
        static SAID: std::sync::Once = std::sync::Once::new();
        SAID.call_once(|| $crate::system::diagnostics::warning(format_args!($($text)+)));
    }};
}

pub(crate) use warn_once;

fn report(severity: Severity, texts: &[&dyn Display]) {
    if let Some(print) = PRINTER.get().filter(|_| !texts.is_empty()) {
        print(severity, texts);
    }
}
