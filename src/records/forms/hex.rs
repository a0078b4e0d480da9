//! Hex, as people paste it.

use super::escapes::{self, EscapeError};
use super::lines::{self, Lines, first_character, unquoted};
use super::wrapped::{IsSound, Wrapped};
use crate::records::error::Unwritable;
use crate::records::record::Record;

#[derive(Debug, thiserror::Error)]
pub enum HexError {
    #[error(
        "expected hex, found {found} in column {column}\n\
         Other text is read with --read base64 or --read hexdump, binary with --read raw."
    )]
    Character { found: String, column: usize },
    #[error(
        "an odd number of hex digits ({count}) from column {column}; a byte takes two, so check \
         whether the text was cut"
    )]
    Odd { count: usize, column: usize },
    #[error(
        "this is not plain hex: the characters between its escapes may be text\nIf Python or \
         another language printed it so, put it in b'…'; else leave out each \\x."
    )]
    TextAmongEscapes,
    #[error(transparent)]
    Escape(#[from] EscapeError),
}

/// That of `xxd -p`.
const WIDTHS: &[usize] = &[60];

pub fn reader(is_sound: Option<IsSound>) -> Wrapped<HexError> {
    let lines = Lines::new(|line, spot, batch| lines::read_payload(line, decode, spot, batch));
    Wrapped::new(lines, decode, WIDTHS, is_sound)
}

pub fn write(record: &Record<'_>, out: &mut Vec<u8>) -> Result<(), Unwritable> {
    lines::write(record.value, encode, out);
    Ok(())
}

/// Appends the bytes that `text` spells.
pub fn decode(text: &[u8], out: &mut Vec<u8>) -> Result<(), HexError> {
    if decode_bare(text, out) {
        return Ok(());
    }
    if let Some(literal) = escapes::literal(unquoted(text)) {
        return Ok(escapes::decode(literal, out)?);
    }
    let (mut rest, margin) = match unquoted(text) {
        [b'[', inner @ .., b']'] | [b'{', inner @ .., b'}'] if is_marked(inner.trim_ascii()) => {
            (inner, (text.len() - inner.len()) / 2)
        }
        inner => (inner, (text.len() - inner.len()) / 2),
    };
    if escapes::may_hold_text(rest.trim_ascii_start()) {
        return Err(HexError::TextAmongEscapes);
    }
    let column = |rest: &[u8]| text.len() - margin - rest.len() + 1;
    while let Some((first, after)) = rest.split_first() {
        if first.is_ascii_whitespace() || b",:".contains(first) {
            rest = after;
            continue;
        }
        let marked = is_marked(rest);
        let group = if marked { &rest[2..] } else { rest };
        let ends = |at: &usize| !group[*at].is_ascii_hexdigit() || is_marked(&group[*at..]);
        let (digits, after) = group.split_at((0..group.len()).find(ends).unwrap_or(group.len()));
        let is_parted = after.first().is_none_or(|b| b.is_ascii_whitespace() || b",:".contains(b));
        if !is_parted && !is_marked(after) {
            return Err(HexError::Character {
                found: first_character(after),
                column: column(after),
            });
        }
        match digits {
            // As C prints a small byte: 0x7.
            [digit] if marked => out.push(nibble(*digit)),
            _ if decode_bare(digits, out) => {}
            _ => return Err(HexError::Odd { count: digits.len(), column: column(group) }),
        }
        rest = after;
    }
    Ok(())
}

fn is_marked(text: &[u8]) -> bool {
    matches!(text, [b'0' | b'\\', b'x' | b'X', ..])
}

/// Takes pairs of digits and nothing else. Neither loop branches, so both are vectorised.
pub fn decode_bare(text: &[u8], out: &mut Vec<u8>) -> bool {
    let is_digit = |c: u8| (c.wrapping_sub(b'0') < 10) | ((c | 0x20).wrapping_sub(b'a') < 6);
    let (pairs, []) = text.as_chunks::<2>() else { return false };
    if !text.iter().fold(true, |all, &c| all & is_digit(c)) {
        return false;
    }
    out.extend(pairs.iter().map(|&pair| {
        let digits = u16::from_le_bytes(pair);
        let nibbles = (digits & 0x0f0f) + 9 * (digits >> 6 & 0x0101);
        (nibbles << 4 | nibbles >> 8) as u8
    }));
    true
}

const fn nibble(digit: u8) -> u8 {
    (digit & 15) + 9 * (digit >> 6)
}

/// Appends lower-case digits, several times faster than the `hex` crate does.
pub fn encode(bytes: &[u8], out: &mut Vec<u8>) {
    let digit = |nibble: u8| nibble + if nibble < 10 { b'0' } else { b'a' - 10 };
    out.extend(bytes.iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]));
}
