//! Text, and text that spells bytes.

use crate::format::json;
use crate::records::{Form, Wrapper};

/// So many hex digits in a row are no payload by chance.
const UNMISTAKABLE_DIGITS: usize = 16;
/// Fewer letters are as likely a field or two.
const WORD: usize = 4;

/// `bytes` as text, if they are text that a person wrote: no controls but tabs and line ends.
#[inline]
pub fn as_text(bytes: &[u8]) -> Option<&str> {
    // Binary payloads show themselves within a few bytes.
    if bytes.iter().any(|&byte| byte < b' ' && !is_spacing(byte)) {
        return None;
    }
    let is_binary = |c: char| c.is_control() && !matches!(c, '\t' | '\n' | '\r');
    str::from_utf8(bytes).ok().filter(|text| !text.contains(is_binary))
}

#[cold]
const fn is_spacing(control: u8) -> bool {
    matches!(control, b'\t' | b'\n' | b'\r')
}

/// Whether a payload is a string. Tabs and line ends are also the tags of Protobuf's first field.
#[inline]
pub fn is_string(bytes: &[u8]) -> bool {
    bytes.first().is_some_and(|&first| first >= b' ')
        && !means_json(bytes)
        && as_text(bytes).is_some()
}

/// Whether a payload is text that no other evidence outweighs.
#[inline]
pub fn is_words(bytes: &[u8]) -> bool {
    bytes.len() >= WORD && bytes[0].is_ascii_alphanumeric() && as_text(bytes).is_some()
}

/// Whether text is meant as JSON, sound or not. A log line such as `[INFO] up` is not.
#[inline]
pub fn means_json(bytes: &[u8]) -> bool {
    json::opens(bytes) && !matches!(bytes, [b'[', next, ..] if next.is_ascii_alphanumeric())
}

/// A file of hex or base64, by its first line.
pub struct Spelling {
    pub form: Form,
    pub bytes: Vec<u8>,
    /// Plain text never looks so.
    pub is_unmistakable: bool,
}

/// The forms that a file of this text may have.
pub fn spellings(file: &[u8]) -> Vec<Spelling> {
    let text = str::from_utf8(file).unwrap_or_default().trim_start_matches('\u{feff}');
    let first = text.trim().lines().next().unwrap_or_default().trim().trim_matches('"');
    let digits = first.replace("0x", "").replace("\\x", "").replace([' ', ',', ':'], "");
    let is_dump = first.starts_with("00000000: ") || first.starts_with("00000000  ");
    let base64 = Wrapper::Base64.open(first.as_bytes()).map(|opened| opened.value);
    [
        (Form::Hexdump, is_dump.then(Vec::new), true),
        (Form::Hex, hex::decode(&digits).ok(), digits.len() >= UNMISTAKABLE_DIGITS),
        (Form::Base64, base64, first.len() >= 8 && first.ends_with('=')),
    ]
    .into_iter()
    .filter_map(|(form, bytes, is_unmistakable)| {
        Some(Spelling { form, bytes: bytes?, is_unmistakable })
    })
    .collect()
}
