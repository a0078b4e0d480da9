//! Bytes as Python and Rust print them: `b'\x08\x01\x12\x042024'`, text with escapes.

use super::lines::first_character;

#[derive(Debug, thiserror::Error)]
pub enum EscapeError {
    #[error("in b'…', expected an escape such as \\x0a or \\n, found {0} after a backslash")]
    Unknown(String),
    #[error("in b'…', expected ASCII, found {0}; text that was decoded has lost its bytes")]
    NotAscii(String),
    #[error(
        "these digits in b'…' could be hex, as from hexlify, or text; \
         for hex leave out the b, and for text write its first byte as \\x{0:02x}"
    )]
    DigitsOnly(u8),
}

/// What stands between the quotes, if `text` is such a literal.
pub fn literal(text: &[u8]) -> Option<&[u8]> {
    let wrapped = text.strip_prefix(b"bytearray(").and_then(|rest| rest.strip_suffix(b")"));
    match wrapped.unwrap_or(text) {
        [b'b', b'\'', inner @ .., b'\''] | [b'b', b'"', inner @ .., b'"'] => Some(inner),
        _ => None,
    }
}

/// Appends the bytes of a [`literal`].
pub fn decode(mut text: &[u8], out: &mut Vec<u8>) -> Result<(), EscapeError> {
    if let [first, ..] = text
        && text.len().is_multiple_of(2)
        && text.iter().all(u8::is_ascii_hexdigit)
    {
        return Err(EscapeError::DigitsOnly(*first));
    }
    loop {
        let byte;
        (byte, text) = match text {
            [] => return Ok(()),
            [b'\\', b'x', high, low, rest @ ..] if let Ok(pair) = hex::decode([*high, *low]) => {
                (pair[0], rest)
            }
            [b'\\', b'n', rest @ ..] => (b'\n', rest),
            [b'\\', b'r', rest @ ..] => (b'\r', rest),
            [b'\\', b't', rest @ ..] => (b'\t', rest),
            [b'\\', same @ (b'\\' | b'\'' | b'"'), rest @ ..] => (*same, rest),
            [b'\\', rest @ ..] => return Err(EscapeError::Unknown(first_character(rest))),
            [plain @ b' '..=b'~', rest @ ..] => (*plain, rest),
            _ => return Err(EscapeError::NotAscii(first_character(text))),
        };
        out.push(byte);
    }
}

/// Whether `text` has escapes, and something beside them that in a literal would be bytes too.
///
/// Hex is `\x` before each byte, with a separator between all of them or none, or `\x` once at the
/// start, as PostgreSQL prints it.
pub fn may_hold_text(text: &[u8]) -> bool {
    let mut pieces = text.split(|&byte| byte == b'\\');
    let lead = pieces.next().unwrap_or_default();
    let is_separator = |byte: &u8| byte.is_ascii_whitespace() || b",:".contains(byte);
    let escapes: Vec<_> = pieces.collect();
    let gaps = escapes.iter().map(|escape| match escape {
        [b'x' | b'X', _, _, gap @ ..] if gap.iter().all(is_separator) => Some(gap),
        _ => None,
    });
    match (&escapes[..], gaps.collect::<Option<Vec<_>>>()) {
        ([], _) => false,
        _ if !lead.is_empty() => true,
        ([only], _) => !only.iter().skip(1).all(u8::is_ascii_hexdigit),
        (_, None) => true,
        (_, Some(gaps)) => {
            let is_line_end = |gap: &[u8]| gap.contains(&b'\n');
            let between = gaps[..gaps.len() - 1].iter().filter(|gap| !is_line_end(gap));
            gaps.iter().any(|gap| !gap.is_empty() && !is_line_end(gap))
                && between.into_iter().any(|gap| gap.is_empty())
        }
    }
}
