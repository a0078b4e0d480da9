//! Rewrites an editions file as proto2, on the same lines. Its features stay, as options.

use super::edits::Edits;
use super::tokens::Token;

/// Each edition that is understood, with its number in descriptors.
pub const EDITIONS: [(&str, i32); 2] = [("2023", 1000), ("2024", 1001)];

/// An offset in the text, and what is wrong there.
type Refusal = (usize, EditionError);

#[derive(Debug, thiserror::Error)]
pub enum EditionError {
    #[error(
        "edition {0} is not supported; wirelens reads editions {known}, proto2 and proto3",
        known = EDITIONS.map(|(name, _)| name).join(" and ")
    )]
    Unknown(String),
    #[error("editions have no `{0}` label; use features.field_presence")]
    Label(String),
}

/// The edits that make proto2 of a file, or `None` if it does not open with `edition =`.
pub fn as_proto2(tokens: &[Token<'_>]) -> Result<Option<Edits>, Refusal> {
    let [keyword @ Token { text: "edition", .. }, Token { text: "=", .. }, edition, body @ ..] =
        tokens
    else {
        return Ok(None);
    };
    let name = edition.text.trim_matches(['"', '\'']);
    if !EDITIONS.iter().any(|&(known, _)| known == name) {
        return Err((edition.offset, EditionError::Unknown(edition.text.to_owned())));
    }
    let mut edits = Edits::default();
    edits.replace(*keyword, "syntax");
    edits.replace(*edition, "\"proto2\"");

    // For each open block, whether proto2 wants labels on the fields in it.
    let mut blocks = Vec::new();
    let mut rest = body;
    while let Some((statement, end, after)) = next_statement(rest) {
        let statement = without_visibility(statement, &mut edits);
        match (statement, end.text) {
            ([first, ..], "{") => blocks.push(matches!(first.text, "message" | "extend")),
            (_, "}") => drop(blocks.pop()),
            _ => rewrite(statement, blocks.last() == Some(&true), &mut edits)?,
        }
        rest = after;
    }
    Ok(Some(edits))
}

/// The tokens before the next `;`, `{` or `}` outside an option's value; that token; the rest.
fn next_statement<'a>(
    tokens: &'a [Token<'a>],
) -> Option<(&'a [Token<'a>], Token<'a>, &'a [Token<'a>])> {
    let (mut depth, mut previous) = (0, "");
    for (at, &token) in tokens.iter().enumerate() {
        match token.text {
            "{" if depth > 0 || previous == "=" => depth += 1,
            "}" if depth > 0 => depth -= 1,
            ";" | "{" | "}" if depth == 0 => {
                return Some((&tokens[..at], token, &tokens[at + 1..]));
            }
            _ => {}
        }
        previous = token.text;
    }
    None
}

/// `export` and `local` say who may import a type, which no payload depends on.
fn without_visibility<'a>(statement: &'a [Token<'a>], edits: &mut Edits) -> &'a [Token<'a>] {
    match statement {
        [
            word @ Token { text: "export" | "local", .. },
            Token { text: "message" | "enum", .. },
            _,
        ] => {
            edits.replace(*word, "");
            &statement[1..]
        }
        _ => statement,
    }
}

fn rewrite(statement: &[Token<'_>], wants_label: bool, edits: &mut Edits) -> Result<(), Refusal> {
    let [first, second, ..] = statement else {
        return Ok(());
    };
    match (first.text, second.text) {
        ("import", "option") => statement.iter().for_each(|&token| edits.replace(token, "")),
        ("reserved", _) if second.is_name() => {
            for name in statement[1..].iter().filter(|token| token.is_name()) {
                edits.insert(name.offset, "\"");
                edits.insert(name.range().end, "\"");
            }
        }
        (label @ ("optional" | "required"), _) if wants_label => {
            return Err((first.offset, EditionError::Label(label.to_owned())));
        }
        ("option" | "reserved" | "extensions" | "repeated", _) | ("map", "<") => {}
        _ if wants_label => edits.insert(first.offset, "optional "),
        _ => {}
    }
    Ok(())
}
