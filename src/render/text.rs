//! Users' text on a terminal.

use std::borrow::Cow;

/// `text` on one line, with all escaped that could steer a terminal, reorder the line or not be seen.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c| steers(c) || is_invisible(c);
    // Without a branch for each byte, the usual text is checked many bytes at a time.
    let is_plain = text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~'));
    if is_plain || !text.contains(is_unsafe) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if is_unsafe(c) {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe.into()
}

/// Control characters, line and paragraph separators, and the marks that change direction.
fn steers(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(c, '\u{2066}'..='\u{2069}')
}

/// What has no width, or looks like a plain space. Two texts that differ in it look the same.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{a0}' | '\u{ad}' | '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{180e}')
        || matches!(c, '\u{2000}'..='\u{200d}' | '\u{202f}' | '\u{205f}'..='\u{206f}')
        || matches!(c, '\u{2800}' | '\u{3164}' | '\u{fe00}'..='\u{fe0e}' | '\u{feff}' | '\u{ffa0}')
        || matches!(c, '\u{fff9}'..='\u{fffb}' | '\u{e0000}'..='\u{e01ef}')
}

/// The columns to fill: 80, or more where standard output is a wider terminal.
pub fn width() -> usize {
    let terminal = terminal_size::terminal_size_of(std::io::stdout());
    terminal.map_or(0, |(width, _)| usize::from(width.0)).clamp(80, 120)
}
