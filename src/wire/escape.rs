//! JSON strings. DEL and the C1 controls are escaped too, since JSON often lands on a terminal.

const ONES: u64 = u64::MAX / 255;

/// Whether `bytes` is printable ASCII that can stand between quotes as it is.
#[inline]
pub fn is_plain(bytes: &[u8]) -> bool {
    let Some(last) = bytes.last_chunk() else {
        return bytes.iter().fold(true, |plain, &byte| plain & is_plain_byte(byte));
    };
    let (words, _) = bytes.as_chunks();
    words.iter().fold(suspects(last), |found, word| found | suspects(word)) == 0
}

#[inline]
fn is_plain_byte(byte: u8) -> bool {
    static PLAIN: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = b' ';
        while byte < 0x7f {
            table[byte as usize] = byte != b'"' && byte != b'\\';
            byte += 1;
        }
        table
    };
    PLAIN[usize::from(byte)]
}

/// Nonzero if any of eight bytes is not plain: each term sets the top bit of such a byte.
#[inline]
fn suspects(word: &[u8; 8]) -> u64 {
    let word = u64::from_le_bytes(*word);
    let equal = |byte: u8| (word ^ (ONES * u64::from(byte))).wrapping_sub(ONES);
    let control = word.wrapping_sub(ONES * 0x20);
    let from_delete = word | word.wrapping_add(ONES);
    (control | from_delete | equal(b'"') | equal(b'\\')) & (ONES * 0x80)
}

/// Appends bytes that are known to need no escapes, in quotes.
#[inline]
pub fn quote_plain(bytes: &[u8], out: &mut Vec<u8>) {
    out.push(b'"');
    out.extend_from_slice(bytes);
    out.push(b'"');
}

/// Appends `text` as a JSON string.
pub fn quote(text: &str, out: &mut Vec<u8>) {
    out.push(b'"');
    let bytes = text.as_bytes();
    let mut copied = 0;
    for (index, &byte) in bytes.iter().enumerate() {
        // In UTF-8, a C1 control is c2 followed by its own code.
        let (start, code) = match byte {
            _ if is_plain_byte(byte) => continue,
            0..=0x7f => (index, byte),
            0x80..=0x9f if bytes[index - 1] == 0xc2 => (index - 1, byte),
            _ => continue,
        };
        out.extend_from_slice(&bytes[copied..start]);
        copied = index + 1;
        escape(code, out);
    }
    out.extend_from_slice(&bytes[copied..]);
    out.push(b'"');
}

fn escape(code: u8, out: &mut Vec<u8>) {
    match code {
        b'"' | b'\\' => out.extend_from_slice(&[b'\\', code]),
        b'\n' => out.extend_from_slice(b"\\n"),
        b'\r' => out.extend_from_slice(b"\\r"),
        b'\t' => out.extend_from_slice(b"\\t"),
        _ => {
            let digit = |nibble: u8| b"0123456789abcdef"[usize::from(nibble)];
            out.extend_from_slice(&[b'\\', b'u', b'0', b'0', digit(code >> 4), digit(code & 15)]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_word_test_agrees_with_the_byte_test_for_every_byte_at_every_place() {
        for length in 1..20 {
            for place in 0..length {
                for byte in 0..=255 {
                    let mut text = vec![b'a'; length];
                    text[place] = byte;
                    assert_eq!(is_plain(&text), is_plain_byte(byte), "{text:?}");
                }
            }
        }
    }

    #[test]
    fn quoted_text_reads_back_and_holds_no_control_character() {
        let text: String = ('\0'..='\u{2ff}').chain("東京🎂".chars()).collect();
        let mut out = Vec::new();
        quote(&text, &mut out);
        assert_eq!(serde_json::from_slice::<String>(&out).unwrap(), text);
        assert!(!String::from_utf8(out).unwrap().contains(char::is_control));
    }
}
