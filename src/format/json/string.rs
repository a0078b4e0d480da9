//! JSON strings and their escapes.

use std::borrow::Cow;

use crate::wire::{Cursor, Fault, Span, utf8};

/// Reads the string whose opening quote is next. Only one with escapes is copied.
#[inline]
pub fn read<'a>(cursor: &mut Cursor<'a>) -> Result<Cow<'a, str>, Fault> {
    cursor.byte("a string")?;
    let mut text = Cow::Borrowed(unescaped_run(cursor)?);
    loop {
        let start = cursor.offset();
        match cursor.byte("the closing quote")? {
            b'"' => return Ok(text),
            b'\\' => text.to_mut().push(escape(start, cursor)?),
            control => {
                let message = format_args!(
                    "expected text or the closing quote, found the control character {control:02x}"
                );
                return Err(Fault::invalid(cursor.since(start), message));
            }
        }
        text.to_mut().push_str(unescaped_run(cursor)?);
    }
}

#[inline]
fn unescaped_run<'a>(cursor: &mut Cursor<'a>) -> Result<&'a str, Fault> {
    let (start, rest) = (cursor.offset(), cursor.rest());
    // A cut may fall inside a character, and is the better explanation.
    let Some(length) = unescaped_length(rest) else {
        cursor.take_rest();
        return Err(cursor.short(1, "the closing quote"));
    };
    let bytes = cursor.take(length as u64, "text")?;
    utf8(cursor.since(start), bytes)
}

/// Where the first quote, backslash or control character is.
#[inline(always)]
pub fn unescaped_length(bytes: &[u8]) -> Option<usize> {
    const ONES: u64 = u64::MAX / 255;
    let (words, tail) = bytes.as_chunks();
    for (index, &word) in words.iter().enumerate() {
        // A borrow can mark a byte wrongly only behind one that is marked rightly.
        let word = u64::from_le_bytes(word);
        let equal = |byte: u8| (word ^ (ONES * u64::from(byte))).wrapping_sub(ONES);
        let below_space = word.wrapping_sub(ONES * 0x20);
        let marks = (equal(b'"') | equal(b'\\') | below_space) & !word & (ONES * 0x80);
        if marks != 0 {
            return Some(index * 8 + marks.trailing_zeros() as usize / 8);
        }
    }
    let in_tail = tail.iter().position(|&byte| matches!(byte, b'"' | b'\\' | 0..0x20))?;
    Some(words.len() * 8 + in_tail)
}

/// The character of the escape whose backslash, at `start`, has been read.
fn escape(start: usize, cursor: &mut Cursor) -> Result<char, Fault> {
    Ok(match cursor.byte("an escape")? {
        byte @ (b'"' | b'\\' | b'/') => byte.into(),
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        b'u' => return unicode(start, cursor),
        other => {
            let message =
                format_args!("expected an escape such as \\n, found \\{}", other.escape_ascii());
            return Err(Fault::invalid(cursor.since(start), message));
        }
    })
}

fn unicode(start: usize, cursor: &mut Cursor) -> Result<char, Fault> {
    let first = code_unit(cursor)?;
    let mut second = None;
    if (0xd800..0xdc00).contains(&first) && cursor.array("a second escape")? == *b"\\u" {
        second = Some(code_unit(cursor)?);
    }
    let decoded = char::decode_utf16(std::iter::once(first).chain(second)).next();
    decoded.and_then(Result::ok).ok_or_else(|| {
        let message = format_args!("expected a character, found \\u{first:04x}, half of a pair");
        Fault::invalid(Span::new(start, start + r"\u0000".len()), message)
    })
}

fn code_unit(cursor: &mut Cursor) -> Result<u16, Fault> {
    let (start, mut unit) = (cursor.offset(), [0; 2]);
    let digits = cursor.array::<4>("a hex number")?;
    hex::decode_to_slice(digits, &mut unit).map_err(|_| {
        let message = format_args!("expected four hex digits, found `{}`", digits.escape_ascii());
        Fault::invalid(cursor.since(start), message)
    })?;
    Ok(u16::from_be_bytes(unit))
}
