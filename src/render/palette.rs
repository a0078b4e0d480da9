//! Colours by meaning. Most are the terminal's own, so they follow its light or dark theme.
//! Renderers always write them; `anstream` strips them where colour is off.

use anstyle::{Ansi256Color, AnsiColor, Style};

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

pub const GOOD: Style = AnsiColor::Green.on_default();
/// Amber, since yellow cannot be read on white.
pub const DOUBT: Style = Ansi256Color(172).on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

pub const FRAME: Style = AnsiColor::BrightBlue.on_default();
pub const TAG: Style = AnsiColor::Magenta.on_default();
pub const LENGTH: Style = AnsiColor::Cyan.on_default();
pub const VALUE: Style = AnsiColor::Green.on_default();

/// Whether standard output takes colour, for text that reaches it by another way than `anstream`.
pub fn is_shown() -> bool {
    anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never
}
