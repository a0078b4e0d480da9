//! Base64: written in the standard alphabet with padding, read in either alphabet and without.

use std::sync::LazyLock;

use base64::engine::Simd;
use base64::engine::general_purpose::PAD_INDIFFERENT;
use base64::{DecodeError, Engine as _};

use super::lines::{self, Lines, first_character, unquoted};
use super::wrapped::{IsSound, Wrapped};
use crate::records::error::Unwritable;
use crate::records::record::Record;

#[derive(Debug, thiserror::Error)]
pub enum Base64Error {
    #[error("expected base64, found {found} as character {column}; is --read right?")]
    Character { found: String, column: usize },
    #[error("the base64 ends in the middle of a byte; check whether the text was cut")]
    Cut,
}

static FAST: LazyLock<Simd> = LazyLock::new(|| Simd::standard(PAD_INDIFFERENT));

/// MIME's, which GNU base64 follows, and OpenSSL's.
const WIDTHS: &[usize] = &[76, 64];

pub fn reader(is_sound: Option<IsSound>) -> Wrapped<Base64Error> {
    let lines = Lines::new(|line, spot, batch| lines::read_payload(line, decode, spot, batch));
    Wrapped::new(lines, decode, WIDTHS, is_sound)
}

pub fn write(record: &Record<'_>, out: &mut Vec<u8>) -> Result<(), Unwritable> {
    lines::write(record.value, encode, out);
    Ok(())
}

/// Appends the bytes that `text` spells.
pub fn decode(text: &[u8], out: &mut Vec<u8>) -> Result<(), Base64Error> {
    let start = out.len();
    if FAST.decode_vec(text, out).is_ok() {
        return Ok(());
    }
    out.truncate(start);
    let standard = |byte: &u8| match byte {
        b'\n' | b'\r' => None,
        b'-' => Some(b'+'),
        b'_' => Some(b'/'),
        _ => Some(*byte),
    };
    let text: Vec<_> = unquoted(text).iter().filter_map(standard).collect();
    FAST.decode_vec(&text, out).map_err(|error| match error {
        DecodeError::InvalidByte(at, _) => {
            let found = first_character(text.get(at..).unwrap_or_default());
            Base64Error::Character { found, column: at + 1 }
        }
        _ => Base64Error::Cut,
    })
}

pub fn encode(bytes: &[u8], out: &mut Vec<u8>) {
    let start = out.len();
    out.resize(start + bytes.len().div_ceil(3) * 4, 0);
    let written = FAST.encode_slice(bytes, &mut out[start..]);
    debug_assert_eq!(written, Ok(out.len() - start));
}
