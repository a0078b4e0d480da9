//! Base64: written in the standard alphabet with padding, read in either alphabet and without.

use std::sync::LazyLock;

use base64::engine::Simd;
use base64::engine::general_purpose::PAD_INDIFFERENT;
use base64::{DecodeError, Engine as _};

use super::lines::{self, first_character, unquoted};
use crate::records::batch::Batch;
use crate::records::record::Spot;

static FAST: LazyLock<Simd> = LazyLock::new(|| Simd::standard(PAD_INDIFFERENT));

pub fn read_line(line: &[u8], spot: Spot, batch: &mut Batch) -> Result<(), String> {
    lines::read_payload(line, decode, spot, batch)
}

/// Appends the bytes that `text` spells.
pub fn decode(text: &[u8], out: &mut Vec<u8>) -> Result<(), String> {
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
            format!("expected base64, found {found} as character {}; is --read right?", at + 1)
        }
        _ => "the base64 ends in the middle of a byte; see whether the text was cut".to_owned(),
    })
}

pub fn encode(bytes: &[u8], out: &mut Vec<u8>) {
    let start = out.len();
    out.resize(start + bytes.len().div_ceil(3) * 4, 0);
    let written = FAST.encode_slice(bytes, &mut out[start..]);
    debug_assert_eq!(written, Ok(out.len() - start));
}
