//! Grouping what is wrong with records, so that a group has one cause and a report stays short.

use crate::detect::{BadRecord, Cause};

/// One kind of thing that is wrong, at one path.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Flaw {
    /// A hint's cause, or `invalid`.
    pub cause: &'static str,
    /// What its messages have in common.
    pub gist: String,
    /// Empty where the cause says it all.
    pub path: String,
}

impl Flaw {
    pub fn of(problem: &BadRecord) -> Self {
        let Some(hint) = problem.hints.first() else {
            return Self::at(&problem.path, &problem.message);
        };
        // A cut is one cause, however much is missing.
        let gist = if hint.cause == Cause::Truncated { "" } else { &hint.message };
        Self { cause: hint.cause.name(), gist: gist.to_owned(), path: String::new() }
    }

    /// A flaw of no known cause.
    pub fn at(path: &str, message: &str) -> Self {
        Self { cause: "invalid", gist: gist(message), path: without_indexes(path) }
    }
}

/// A message without what it quotes of one record: numbers, quoted text and what was found.
pub fn gist(message: &str) -> String {
    let expected = message.split(", found ").next().unwrap_or_default();
    let (mut gist, mut quote, mut chars) = (String::new(), None, expected.chars());
    while let Some(c) = chars.next() {
        match (quote, c) {
            (Some(_), '\\') => _ = chars.next(),
            (Some(open), _) if c == open => quote = None,
            (Some(_), _) => {}
            (None, '"' | '\'') if !gist.ends_with(char::is_alphanumeric) => quote = Some(c),
            (None, _) => gist.push(c),
        }
    }
    let words = gist.split_whitespace().filter(|word| !word.contains(|c: char| c.is_ascii_digit()));
    // "1 byte" and "2 bytes" are alike.
    words.map(|word| word.trim_end_matches('s')).collect::<Vec<_>>().join(" ")
}

/// `items[3].sku` as `items[].sku`.
fn without_indexes(path: &str) -> String {
    let parts = path.split('[').map(|part| part.rfind(']').map_or(part, |end| &part[end..]));
    parts.collect::<Vec<_>>().join("[")
}

/// What two paths share, with `*` for each member in which they differ.
pub fn common_path(one: &str, other: &str) -> String {
    let (one, other): (Vec<_>, Vec<_>) = (one.split('.').collect(), other.split('.').collect());
    let step = |at| one.get(at).filter(|&step| other.get(at) == Some(step)).copied();
    let length = one.len().max(other.len()).min(one.len().min(other.len()) + 1);
    (0..length).map(|at| step(at).unwrap_or("*")).collect::<Vec<_>>().join(".")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_about_other_values_have_one_gist() {
        assert_eq!(gist(r#""a \" b" is not of type 1"#), gist(r#""c" is not of type 22"#));
        assert_eq!(gist("it lacks 1 byte, found ff"), gist("it lacks 2 bytes, found fe"));
        assert_ne!(gist("the reader's enum lacks it"), gist("the reader's union lacks it"));
    }

    #[test]
    fn paths_keep_what_they_share() {
        assert_eq!(common_path("stock.a.count", "stock.b.count"), "stock.*.count");
        assert_eq!(common_path("stock.*", "stock.a.b.c"), "stock.*.*");
    }
}
