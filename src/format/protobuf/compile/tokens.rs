//! Just enough of a lexer to look over `.proto` text before protox parses it.

use std::ops::Range;

use crate::wire::{Limit, OverLimit};

/// A word, a number, a string with its quotes, or one other character.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub offset: usize,
    pub text: &'a str,
}

impl Token<'_> {
    pub fn range(self) -> Range<usize> {
        self.offset..self.offset + self.text.len()
    }

    pub fn is_name(self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
    }
}

/// Leaves out comments and white space. What is malformed is left for the parser to report.
pub fn split(text: &str) -> Vec<Token<'_>> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let (length, is_comment) = match first {
            _ if rest.starts_with("//") => (rest.find('\n'), true),
            _ if rest.starts_with("/*") => (rest[2..].find("*/").map(|at| at + 4), true),
            '"' | '\'' => (string_length(rest, first), false),
            _ if is_word(first) => (rest.find(|c| !is_word(c)), false),
            _ => (Some(first.len_utf8()), false),
        };
        let (token, after) = rest.split_at(length.unwrap_or(rest.len()));
        if !is_comment {
            tokens.push(Token { offset: text.len() - rest.len(), text: token });
        }
        rest = after.trim_start();
    }
    tokens
}

fn string_length(text: &str, quote: char) -> Option<usize> {
    let mut chars = text.char_indices().skip(1);
    while let Some((at, c)) = chars.next() {
        if c == quote || c == '\n' {
            return Some(at + 1);
        }
        if c == '\\' {
            chars.next();
        }
    }
    None
}

/// Brackets nest, and so do the parts of a dotted name. The error has the offset.
pub fn check_nesting(tokens: &[Token<'_>]) -> Result<(), (usize, OverLimit)> {
    let (mut brackets, mut dots) = (0_u64, 0);
    for token in tokens {
        match token.text {
            "{" | "[" | "<" => brackets += 1,
            "}" | "]" | ">" => brackets = brackets.saturating_sub(1),
            "." => dots += 1,
            ";" | "=" | "," | ":" => dots = 0,
            _ => {}
        }
        Limit::SchemaNesting.check(brackets.max(dots)).map_err(|over| (token.offset, over))?;
    }
    Ok(())
}

/// Whether an option such as `(validate.rules)` is set anywhere.
pub fn has_custom_option(tokens: &[Token<'_>]) -> bool {
    tokens.array_windows().any(|[a, b]| matches!(a.text, "option" | "[" | ",") && b.text == "(")
}
