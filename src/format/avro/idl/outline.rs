//! A light pass over IDL text, for what the avdl crate does not tell: imports, depth and places.

use std::collections::HashMap;

use crate::format::Diagnostic;
use crate::format::avro::names::qualify;
use crate::wire::Limit;

/// A word, a string in its quotes, or one mark of punctuation.
#[derive(Clone, Copy, Default)]
pub struct Token<'a> {
    pub offset: usize,
    pub text: &'a str,
}

impl Token<'_> {
    /// Without the quotes of a string, or the backticks that escape a keyword.
    pub fn bare(self) -> String {
        serde_json::from_str(self.text).unwrap_or_else(|_| self.text.replace(['`', '"'], ""))
    }
}

/// Where a named type is declared, and where each of its fields or symbols is.
#[derive(Default)]
pub struct Site {
    pub offset: usize,
    pub members: HashMap<String, usize>,
}

#[derive(Default)]
pub struct Outline<'a> {
    /// The kind (`idl`, `protocol` or `schema`) and the path of each import.
    pub imports: Vec<(&'a str, Token<'a>)>,
    pub sites: Vec<(String, Site)>,
    /// The offset of the `schema` statement, which names the main type.
    pub main: Option<usize>,
    /// How many types hold others: no chain of types is deeper than this.
    pub containers: usize,
}

/// Fails only on nesting beyond the limit. Mistakes in the text are for the real parser to name.
pub fn outline<'a>(file: &str, text: &'a str) -> Result<Outline<'a>, Diagnostic> {
    let tokens = tokens(text);
    let at = |index: usize| tokens.get(index).copied().unwrap_or_default();
    let containers = tokens.iter().filter(|token| ["{", "<", "?"].contains(&token.text)).count();
    let mut outline = Outline { containers, ..Outline::default() };
    let (mut namespace, mut annotated) = (String::new(), None);
    // Declarations stand at depth 0, or at depth 1 inside a protocol.
    let (mut depth, mut top) = (0_u64, 0);
    for (index, token) in tokens.iter().enumerate() {
        let (previous, next) = (at(index.wrapping_sub(1)), at(index + 1));
        let starts_statement = ["", ";", "{", "}", ")"].contains(&previous.text);
        match token.text {
            "{" | "[" | "(" | "<" => depth += 1,
            "}" | "]" | ")" | ">" => depth = depth.saturating_sub(1),
            _ if depth == top + 1 && [";", "=", ",", "}"].contains(&next.text) => {
                if let Some((_, site)) = outline.sites.last_mut().filter(|_| previous.text != "=") {
                    site.members.entry(token.bare()).or_insert(token.offset);
                }
            }
            _ if depth != top => {}
            "namespace" if previous.text == "@" => annotated = Some(at(index + 2).bare()),
            name if next.text == "(" && previous.text != "@" => {
                let site = Site { offset: token.offset, ..Site::default() };
                outline.sites.push((message_key(name.trim_matches('`')), site));
            }
            _ if !starts_statement => {}
            "namespace" => namespace = next.bare(),
            "schema" => outline.main = Some(token.offset),
            "import" => outline.imports.push((next.text, at(index + 2))),
            "protocol" => {
                let name = qualify(&next.bare(), &annotated.take().unwrap_or_default());
                namespace = name.rsplit_once('.').unwrap_or_default().0.to_owned();
                top = 1;
            }
            "record" | "error" | "enum" | "fixed" => {
                let name = qualify(&next.bare(), annotated.take().as_ref().unwrap_or(&namespace));
                outline.sites.push((name, Site { offset: next.offset, ..Site::default() }));
            }
            _ => {}
        }
        let within = Limit::SchemaNesting.check(depth);
        within.map_err(|over| Diagnostic::at(file, text, token.offset, over))?;
    }
    Ok(outline)
}

/// The name of a message's site, which no type can have.
pub fn message_key(name: &str) -> String {
    format!("{name}()")
}

fn tokens(text: &str) -> Vec<Token<'_>> {
    let in_word = |c: char| c.is_alphanumeric() || "_.-`".contains(c);
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '/' if rest.starts_with("//") => rest.find(['\n', '\r']),
            '/' if rest.starts_with("/*") => rest[2..].find("*/").map(|end| end + "/**/".len()),
            '"' => string_length(rest),
            _ if in_word(first) => rest.find(|c| !in_word(c)),
            _ => Some(first.len_utf8()),
        };
        let (token, after) = rest.split_at(length.unwrap_or(rest.len()));
        if first != '/' {
            tokens.push(Token { offset: text.len() - rest.len(), text: token });
        }
        rest = after.trim_start();
    }
    tokens
}

/// A string that lacks its closing quote ends with its line.
fn string_length(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    let end = text.bytes().skip(1).position(|byte| {
        let ends = byte == b'\n' || (byte == b'"' && !is_escaped);
        is_escaped = byte == b'\\' && !is_escaped;
        ends
    });
    end.map(|end| end + 2)
}
