//! JSON strings. DEL and the C1 controls are escaped too, since JSON often lands on a terminal.

const ONES: u64 = u64::MAX / 255;

/// Appends `bytes` in quotes if they are printable ASCII that needs no escape, and says if so.
#[inline(always)]
pub fn quote_if_plain(bytes: &[u8], out: &mut Vec<u8>) -> bool {
    let length = bytes.len();
    match length {
        4..=16 => {
            let inner = length / 8 * 4;
            quote_pieces::<4, 4>([0, inner, length - 4 - inner, length - 4], bytes, out)
        }
        1..4 => quote_pieces::<1, 3>([0, length / 2, length - 1], bytes, out),
        _ => quote_long(bytes, out),
    }
}

/// Covers a short text with pieces of `N` bytes that may overlap. Those are checked and copied
/// with no loop, whose end the processor could not foresee, and no call.
#[inline(always)]
fn quote_pieces<const N: usize, const PIECES: usize>(
    starts: [usize; PIECES],
    bytes: &[u8],
    out: &mut Vec<u8>,
) -> bool {
    let (start, mut words) = (out.len(), [ONES * u64::from(b' '); 2]);
    out.extend_from_slice(&[b'"'; 18]);
    let inside = &mut out[start + 1..][..bytes.len()];
    for (index, at) in starts.into_iter().enumerate() {
        let mut piece = [0; 8];
        piece[..N].copy_from_slice(&bytes[at..][..N]);
        inside[at..][..N].copy_from_slice(&piece[..N]);
        words[index * N / 8] = words[index * N / 8] << (8 * N) | u64::from_le_bytes(piece);
    }
    let is_plain = not_plain(words[0]) | not_plain(words[1]) == 0;
    out.truncate(if is_plain { start + bytes.len() + 2 } else { start });
    is_plain
}

#[inline(never)]
fn quote_long(bytes: &[u8], out: &mut Vec<u8>) -> bool {
    let words = bytes.as_chunks().0.iter().chain(bytes.last_chunk());
    let found = words.fold(0, |found, &word| found | not_plain(u64::from_le_bytes(word)));
    (found == 0).then(|| quote_plain(bytes, out)).is_some()
}

/// Nonzero if any of eight bytes is not plain: each term sets the top bit of such a byte.
#[inline(always)]
fn not_plain(word: u64) -> u64 {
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

/// Appends `text` as a JSON string, eight bytes at a time.
pub fn quote(text: &str, out: &mut Vec<u8>) {
    out.push(b'"');
    let (bytes, mut at) = (text.as_bytes(), 0);
    while at < bytes.len() {
        let word = word_at(bytes, at);
        let (end, clean) = (out.len(), suspects(word).trailing_zeros() as usize / 8);
        out.extend_from_slice(&word.to_le_bytes());
        if clean == 8 {
            at += 8;
            continue;
        }
        out.truncate(end + clean);
        at += clean + 1;
        match bytes[at - 1..] {
            [] => {}
            // In UTF-8, a C1 control is c2 followed by its own code.
            [0xc2, code @ 0x80..=0x9f, ..] => {
                escape(code, out);
                at += 1;
            }
            [0xc2, ..] => out.push(0xc2),
            [code, ..] => escape(code, out),
        }
    }
    out.push(b'"');
}

/// The eight bytes from `at` on, with zeros behind the end.
#[inline(always)]
fn word_at(bytes: &[u8], at: usize) -> u64 {
    let rest = &bytes[at..];
    match (rest.first_chunk(), bytes.last_chunk()) {
        (Some(&word), _) => u64::from_le_bytes(word),
        (_, Some(&last)) => u64::from_le_bytes(last) >> (64 - 8 * rest.len()),
        _ => rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

/// Its lowest set bit lies in the first byte that may need an escape.
#[inline(always)]
fn suspects(word: u64) -> u64 {
    let below = |word: u64, limit: u64| word.wrapping_sub(ONES * limit) & !word;
    let equal = |byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
    (below(word, 0x20) | equal(b'"') | equal(b'\\') | equal(0x7f) | equal(0xc2)) & (ONES * 0x80)
}

#[inline(always)]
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
    fn the_shortcut_refuses_or_agrees_for_every_length_and_place() {
        for length in 1..70 {
            for place in 0..length {
                for odd in ['\x1f', ' ', '"', '\\', '~', '\x7f', '\u{80}'] {
                    let mut text: String = ('0'..='Z').cycle().take(length - 1).collect();
                    text.insert(place, odd);
                    let (mut quick, mut general) = (b"[".to_vec(), b"[".to_vec());
                    quote(if matches!(odd, ' ' | '~') { &text } else { "" }, &mut general);
                    if !quote_if_plain(text.as_bytes(), &mut quick) {
                        quote("", &mut quick);
                    }
                    assert_eq!(quick, general, "{text:?}");
                }
            }
        }
    }

    #[test]
    fn quoted_text_reads_back_and_holds_no_control_character() {
        let all: Vec<char> = ('\0'..='\u{2ff}').chain("東京🎂".chars()).collect();
        for text in (1..20).flat_map(|length| all.windows(length)).map(String::from_iter) {
            let mut out = Vec::new();
            quote(&text, &mut out);
            assert_eq!(serde_json::from_slice::<String>(&out).unwrap(), text);
            assert!(!String::from_utf8(out).unwrap().contains(char::is_control));
        }
    }
}
