//! Changes to `.proto` text, on the same lines, that make it fit for protox's parser.

use std::ops::Range;

use super::tokens::Token;

/// Replacements in a text, in order.
#[derive(Clone, Debug, Default)]
pub struct Edits(Vec<(Range<usize>, &'static str)>);

impl Edits {
    pub fn apply(&self, text: &str) -> String {
        let mut edited = String::with_capacity(text.len());
        let mut copied = 0;
        for (range, replacement) in &self.0 {
            edited.extend([text.get(copied..range.start).unwrap_or_default(), replacement]);
            copied = range.end;
        }
        edited + &text[copied..]
    }

    /// The place in the user's text that an offset in the edited one stands for.
    pub fn original_offset(&self, edited: usize) -> usize {
        let mut offset = edited;
        for (range, replacement) in &self.0 {
            if offset < range.start + replacement.len() {
                return offset.min(range.start);
            }
            offset = offset - replacement.len() + range.len();
        }
        offset
    }

    pub fn insert(&mut self, offset: usize, text: &'static str) {
        self.0.push((offset..offset, text));
    }

    pub fn replace(&mut self, token: Token<'_>, text: &'static str) {
        self.0.push((token.range(), text));
    }

    /// Adds the edits for what protoc or a registry takes and protox does not. None bears on a payload.
    pub fn mend(&mut self, tokens: &[Token<'_>]) {
        for (at, token) in tokens.iter().enumerate() {
            match &tokens[at..] {
                [Token { text: "extensions", .. }, rest @ ..] => {
                    range_options(rest).iter().for_each(|&token| self.replace(token, ""));
                }
                [Token { text: "reserved", .. }, rest @ ..] => {
                    mixing_commas(rest).for_each(|comma| self.replace(comma, "; reserved "));
                }
                [_, Token { text: "=", .. }, minus @ Token { text: "-", .. }, value, ..]
                    if token.text != "default" =>
                {
                    match value.text {
                        "inf" | "infinity" => self.replace(*value, "1e999"),
                        "nan" => self.replace(*minus, ""),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        self.0.sort_by_key(|(range, _)| (range.start, range.end));
        self.0.dedup_by(|(later, _), (earlier, _)| later == earlier && later.start < later.end);
    }
}

/// The commas between numbers and names in the list with which `tokens` start. Karapace prints a
/// message's `reserved` statements as one.
fn mixing_commas<'a>(tokens: &'a [Token<'a>]) -> impl Iterator<Item = Token<'a>> {
    let is_text = |token: &Token<'_>| token.text.starts_with(['"', '\'']);
    let is_listed = |token: &&Token<'_>| {
        is_text(token)
            || token.text.starts_with(|c: char| c.is_ascii_digit())
            || matches!(token.text, "to" | "max" | "," | "-")
    };
    let list = &tokens[..tokens.iter().take_while(is_listed).count()];
    list.array_windows()
        .filter(move |[before, comma, after]| {
            comma.text == "," && is_text(before) != is_text(after)
        })
        .map(|[_, comma, _]| *comma)
}

/// The options, in their brackets, behind the extension ranges with which `tokens` start.
fn range_options<'a>(tokens: &'a [Token<'a>]) -> &'a [Token<'a>] {
    let is_number = |token: &Token<'_>| token.text.starts_with(|c: char| c.is_ascii_digit());
    let is_in_range =
        |token: &&Token<'_>| is_number(token) || matches!(token.text, "to" | "max" | ",");
    let rest = &tokens[tokens.iter().take_while(is_in_range).count()..];
    if !tokens.first().is_some_and(is_number) || rest.first().is_none_or(|token| token.text != "[")
    {
        return &[];
    }
    let mut depth = 0;
    let end = rest.iter().position(|token| {
        depth += i32::from(token.text == "[") - i32::from(token.text == "]");
        depth == 0
    });
    end.map_or(&[], |end| &rest[..=end])
}
