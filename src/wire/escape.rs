//! JSON strings. DEL and the C1 controls are escaped too, since JSON often lands on a terminal.

use super::page::Page;
use super::text::{LANE, Lane, all_pass};

const ONES: u64 = u64::MAX / 255;

/// Zero for each byte but printable ASCII that needs no escape.
#[inline(always)]
fn plainness(byte: u8) -> u8 {
    let is_printable = byte.saturating_sub(0x1f).min(0x7f_u8.saturating_sub(byte));
    is_printable.min(byte ^ b'"').min(byte ^ b'\\')
}

/// Appends the first `length` bytes in quotes, and then `behind`, if they are plain. Says if so.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn quote_lane((lane, length): (&Lane, usize), behind: u8, out: &mut Page) -> bool {
    let is_plain = all_pass(lane, length, plainness);
    if is_plain {
        out.fill(
            LANE + 3,
            #[inline(always)]
            |room| {
                room[1..][..LANE].copy_from_slice(lane);
                enclose(length, behind, room)
            },
        );
    }
    is_plain
}

/// Like [`quote_lane`], for any length.
#[inline]
pub fn quote_if_plain(bytes: &[u8], behind: u8, out: &mut Page) -> bool {
    let Some(last) = bytes.last_chunk() else {
        let mut lane = [0; LANE];
        lane[..bytes.len()].copy_from_slice(bytes);
        return quote_lane((&lane, bytes.len()), behind, out);
    };
    let mut is_plain = all_pass(last, LANE, plainness);
    out.fill(bytes.len() + 3, |room| {
        let inside = &mut room[1..][..bytes.len()];
        for (copy, lane) in inside.as_chunks_mut().0.iter_mut().zip(bytes.as_chunks().0) {
            if !all_pass(lane, LANE, plainness) {
                is_plain = false;
                break;
            }
            *copy = *lane;
        }
        inside[bytes.len() - LANE..].copy_from_slice(last);
        if is_plain { enclose(bytes.len(), behind, room) } else { 0 }
    });
    is_plain
}

/// Puts quotes around the `length` bytes that follow the first of `room`. Gives the size of it all.
#[inline(always)]
pub fn enclose(length: usize, behind: u8, room: &mut [u8]) -> usize {
    room[0] = b'"';
    room[length + 1..][..2].copy_from_slice(&[b'"', behind]);
    length + 3
}

/// Appends `text` as a JSON string, eight bytes at a time, and then `behind`.
pub fn quote(text: &str, behind: u8, out: &mut Page) {
    out.extend(b"\"");
    let (bytes, mut at) = (text.as_bytes(), 0);
    while at < bytes.len() {
        let word = word_at(bytes, at);
        let clean = suspects(word).trailing_zeros() as usize / 8;
        out.extend_by_part(&word.to_le_bytes(), clean);
        if clean == 8 {
            at += 8;
            continue;
        }
        at += clean + 1;
        match bytes[at - 1..] {
            [] => {}
            // In UTF-8, a C1 control is c2 followed by its own code.
            [0xc2, code @ 0x80..=0x9f, ..] => {
                escape(code, out);
                at += 1;
            }
            [0xc2, ..] => out.extend(&[0xc2]),
            [code, ..] => escape(code, out),
        }
    }
    out.extend(&[b'"', behind]);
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
fn escape(code: u8, out: &mut Page) {
    match code {
        b'"' | b'\\' => out.extend(&[b'\\', code]),
        b'\n' => out.extend(b"\\n"),
        b'\r' => out.extend(b"\\r"),
        b'\t' => out.extend(b"\\t"),
        _ => {
            let digit = |nibble: u8| b"0123456789abcdef"[usize::from(nibble)];
            out.extend(&[b'\\', b'u', b'0', b'0', digit(code >> 4), digit(code & 15)]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(write: impl FnOnce(&mut Page) -> bool) -> (bool, Vec<u8>) {
        let mut out = b"[".to_vec();
        let is_written = write(&mut Page::new(&mut out, 0));
        (is_written, out)
    }

    fn quoted(text: &str) -> Vec<u8> {
        let mut out = b"[".to_vec();
        quote(text, b']', &mut Page::new(&mut out, 0));
        out
    }

    #[test]
    fn the_shortcuts_refuse_or_agree_for_every_length_and_place() {
        for length in 1..70 {
            for place in 0..length {
                for odd in ['\x1f', ' ', '"', '\\', '~', '\x7f', '\u{80}'] {
                    let mut text: String = ('0'..='Z').cycle().take(length - 1).collect();
                    text.insert(place, odd);
                    let is_plain = matches!(odd, ' ' | '~');
                    let wanted = (is_plain, if is_plain { quoted(&text) } else { b"[".to_vec() });
                    assert_eq!(written(|out| quote_if_plain(text.as_bytes(), b']', out)), wanted);
                    if text.len() <= LANE {
                        let followed = [text.as_bytes(), &[b'"'; LANE]].concat();
                        let lane = (followed.first_chunk().unwrap(), text.len());
                        assert_eq!(written(|out| quote_lane(lane, b']', out)), wanted);
                    }
                }
            }
        }
    }

    #[test]
    fn quoted_text_reads_back_and_holds_no_control_character() {
        let all: Vec<char> = ('\0'..='\u{2ff}').chain("東京🎂".chars()).collect();
        for text in (1..20).flat_map(|length| all.windows(length)).map(String::from_iter) {
            let out = quoted(&text);
            assert_eq!(serde_json::from_slice::<[String; 1]>(&out).unwrap(), [text]);
            assert!(!String::from_utf8(out).unwrap().contains(char::is_control));
        }
    }
}
