//! Styled text that knows its width, and flows into lines of a given width.

use std::fmt::{self, Display, Write as _};

use anstyle::Style;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::render::text::printable;

/// One line, with its escape codes.
#[derive(Default)]
pub struct Line {
    text: String,
    pub width: usize,
}

impl Line {
    /// `text` must be printable.
    pub fn push(&mut self, style: Style, text: &str) {
        if !text.is_empty() {
            let _ = write!(self.text, "{style}{text}{style:#}");
            self.width += text.width();
        }
    }

    pub fn append(&mut self, other: &Self) {
        self.text.push_str(&other.text);
        self.width += other.width;
    }

    pub fn pad_to(&mut self, width: usize) {
        self.text.extend(std::iter::repeat_n(' ', width.saturating_sub(self.width)));
        self.width = self.width.max(width);
    }
}

impl Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text.trim_end_matches(' '))
    }
}

/// Lines that are filled one after another.
pub struct Flow {
    done: Vec<Line>,
    line: Line,
    width: usize,
    /// Where the text starts on lines after the first.
    indent: usize,
}

impl Flow {
    pub fn new(first: Line, indent: usize, width: usize) -> Self {
        Self { done: Vec::new(), line: first, width, indent }
    }

    fn room(&self) -> usize {
        self.width.saturating_sub(self.line.width)
    }

    fn break_line(&mut self) {
        self.done.push(std::mem::take(&mut self.line));
        self.line.pad_to(self.indent);
    }

    /// Moves on by `gap`, or to a new line if `text` does not fit on this one.
    fn make_way(&mut self, gap: usize, text: &str) {
        let start = if self.line.width > self.indent { self.line.width + gap } else { self.indent };
        if start > self.indent && start + text.width() > self.width {
            self.break_line();
        } else {
            self.line.pad_to(start);
        }
    }

    /// Adds a value, which may break at any character. Returns whether `max_lines` cut it short.
    pub fn value(&mut self, gap: usize, style: Style, text: &str, max_lines: usize) -> bool {
        let text = printable(text);
        let mut rest = &*text;
        self.make_way(gap, rest);
        for lines in 1.. {
            let (head, tail) = split_at_width(rest, self.room());
            if !tail.is_empty() && lines >= max_lines {
                self.line.push(style, split_at_width(head, self.room().saturating_sub(1)).0);
                self.line.push(style, "…");
                return true;
            }
            self.line.push(style, head);
            if tail.is_empty() {
                break;
            }
            self.break_line();
            rest = tail;
        }
        false
    }

    /// Adds a phrase: on one line if it can be, else broken between words.
    pub fn phrase(&mut self, gap: usize, style: Style, text: &str) {
        let text = printable(text);
        if self.indent + text.width() <= self.width {
            self.value(gap, style, &text, usize::MAX);
            return;
        }
        for (index, word) in text.split(' ').enumerate() {
            self.value(if index == 0 { gap } else { 1 }, style, word, usize::MAX);
        }
    }

    pub fn finish(mut self) -> Vec<Line> {
        self.done.push(self.line);
        self.done
    }
}

/// The longest head that fits `width`, but at least one character.
fn split_at_width(text: &str, width: usize) -> (&str, &str) {
    let mut used = 0;
    let overflow = text.char_indices().find(|&(index, c)| {
        // This selector makes the character before it wide.
        used += if c == '\u{fe0f}' { 1 } else { c.width().unwrap_or(0) };
        used > width && index > 0
    });
    text.split_at(overflow.map_or(text.len(), |(index, _)| index))
}
