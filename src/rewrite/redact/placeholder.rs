//! What stands in for hidden bytes. A placeholder is made from its size and kind alone. Each kind
//! has several choices, for where the first would be a fault, or would not be one.

use std::ops::Range;

use super::misread;
use crate::wire::Coding;

pub const FILLER: u8 = b'x';

/// `serial` tells the keys of one map apart.
#[derive(Clone, Debug)]
pub enum Placeholder {
    /// A padded one has more bytes than its value needs.
    Varint {
        is_padded: bool,
        serial: usize,
    },
    /// A number of a fixed size.
    Fixed {
        serial: usize,
    },
    /// Text, or bytes behind a length.
    Run {
        serial: Option<usize>,
    },
    JsonString {
        serial: Option<usize>,
    },
    JsonNumber {
        is_whole: bool,
    },
    JsonBoolean,
    /// What the reader was at when it met the fault at `faulty`, and all behind that.
    Broken {
        faulty: Range<usize>,
    },
    BrokenJson {
        faulty: Range<usize>,
    },
}

/// The bytes of a fault: all but the last, and the last. Between them they are a bad length, tag,
/// boolean or character, a varint that never ends or is too wide, and an end that comes too soon.
const FAULTY: [(u8, u8); 6] =
    [(FILLER, FILLER), (0xff, 0xff), (0xff, 0x7f), (0xff, 0x01), (0, 0), (0x0c, 0x0c)];
/// What follows a fault may decide which of two readings is shown.
const UNREAD: [u8; 3] = [FILLER, 0, 0xff];
/// A map key's length is only reported with its key, so it lies before a fault that it causes.
const OVERRUNS: [Coding; 3] = [Coding::Varint, Coding::Zigzag, Coding::Bytes];

/// The value that a JSON fault interrupts: its first byte, those in the middle, and its last.
const INTERRUPTED_JSON: [&[u8; 3]; 5] = [b"\"xx", b"   ", b"11.", b"-00", b"000"];
const FAULTY_JSON: [&[u8]; 8] =
    [b"x", b"\xff", b"\x01", b"\\q", b"\\ux", b"\\udc00", b"1", b"false"];

impl Placeholder {
    /// The same for what is left of a fault behind its first `head` bytes.
    pub fn behind(&self, head: usize) -> Self {
        match self {
            Self::Broken { faulty } => {
                Self::Broken { faulty: faulty.start.saturating_sub(head)..faulty.end - head }
            }
            other => other.clone(),
        }
    }

    /// Fills `out`, which is not empty. False, and `out` is junk, if there is no such `choice`.
    pub fn write(&self, choice: usize, out: &mut [u8]) -> bool {
        match *self {
            // An enum's first value may be any.
            Self::Varint { .. } if choice >= 0x80 => return false,
            Self::Varint { is_padded, serial } => varint(serial + choice, is_padded, out),
            Self::Fixed { serial } => {
                let Some(number) = [serial, 0, 1].get(choice).copied() else { return false };
                let digits = number.to_le_bytes().into_iter().chain(std::iter::repeat(0));
                out.iter_mut().rev().zip(digits).for_each(|(byte, digit)| *byte = digit);
            }
            Self::Run { serial } => match choice {
                0 => text(FILLER, serial, out),
                1 => out.fill(0),
                // Avro's big-decimal: a length, that many digits, and a scale.
                2 => {
                    out.fill(0);
                    out[0] = (out.len().saturating_sub(2) << 1) as u8;
                }
                _ => return false,
            },
            Self::JsonString { serial } => {
                let [open, content @ .., close] = out else { return false };
                (*open, *close) = (b'"', b'"');
                return json_text(choice, serial, content);
            }
            Self::JsonNumber { is_whole } => return json_number(choice, is_whole, out),
            Self::JsonBoolean => {
                let word: &[u8] = match (choice, out.len()) {
                    (0, _) => b"true",
                    (1, 5..) => b"false",
                    _ => return false,
                };
                out.fill(b' ');
                out.iter_mut().zip(word).for_each(|(byte, &own)| *byte = own);
            }
            Self::Broken { ref faulty }
                if let Some(choice) = choice.checked_sub(FAULTY.len() * UNREAD.len()) =>
            {
                let Some(&coding) = OVERRUNS.get(choice) else { return false };
                out.fill(FILLER);
                let (length, rest) = out.split_at_mut(faulty.start);
                misread::overrun(coding, rest.len(), 0, false, length);
            }
            Self::Broken { ref faulty } => {
                let (fill, last) = FAULTY[choice % FAULTY.len()];
                out.fill(FILLER);
                out[faulty.end..].fill(UNREAD[choice / FAULTY.len()]);
                shape(
                    [if faulty.len() == 1 { last } else { fill }, fill, last],
                    &mut out[faulty.clone()],
                );
            }
            Self::BrokenJson { ref faulty } => {
                let Some(&&value) = INTERRUPTED_JSON.get(choice / FAULTY_JSON.len()) else {
                    return false;
                };
                let (before, rest) = out.split_at_mut(faulty.start);
                shape(value, before);
                rest.fill(FILLER);
                let fault = FAULTY_JSON[choice % FAULTY_JSON.len()];
                rest.iter_mut().zip(fault).for_each(|(byte, &own)| *byte = own);
            }
        }
        true
    }
}

/// The least number that takes all of `out`, plus `offset`.
fn varint(mut offset: usize, is_padded: bool, out: &mut [u8]) {
    for byte in out.iter_mut() {
        (*byte, offset) = (offset as u8 | 0x80, offset >> 7);
    }
    match out {
        [] => {}
        [only] => *only &= 0x7f,
        [.., last] => *last = u8::from(!is_padded),
    }
}

/// Ends in the digits of `serial`, as far as there is room for them.
pub fn text(filler: u8, serial: Option<usize>, out: &mut [u8]) {
    const DIGITS: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    out.fill(filler);
    let shorten = |n: &usize| Some(n / DIGITS.len()).filter(|&rest| rest > 0);
    let digits = std::iter::successors(serial, shorten).map(|n| DIGITS[n % DIGITS.len()]);
    out.iter_mut().rev().zip(digits).for_each(|(byte, digit)| *byte = digit);
}

/// Later choices pass for base64, a number, a UUID, a date or a time, and an email address.
fn json_text(choice: usize, serial: Option<usize>, out: &mut [u8]) -> bool {
    const UUID: &[u8] = b"00000000-0000-0000-0000-000000000000";
    const TIME: &[u8] = b"1970-01-01T00:00:00.";
    const EMAIL: &[u8] = b"x@x";
    let choices: [(&[u8], u8); 6] =
        [(b"", FILLER), (b"", b'A'), (b"", b'0'), (UUID, b'0'), (TIME, b'0'), (EMAIL, FILLER)];
    let Some(&(start, filler)) = choices.get(choice) else { return false };
    text(filler, serial, out);
    out.iter_mut().zip(start).for_each(|(byte, &own)| *byte = own);
    if let Some([.., last]) = out.get_mut(TIME.len() - 1..).filter(|_| start == TIME) {
        *last = b'Z';
    }
    true
}

/// Small, large, and below zero.
fn json_number(choice: usize, is_whole: bool, out: &mut [u8]) -> bool {
    let least = if out.len() == 1 { *b"000" } else { *b"-11" };
    let Some(&digits) = [*b"100", *b"999", least].get(choice) else { return false };
    shape(digits, out);
    match out {
        _ if is_whole => {}
        [b'-', _, _] => out.copy_from_slice(b"0.1"),
        [.., dot, last] => (*dot, *last) = (b'.', b'5'),
        _ => {}
    }
    true
}

/// A lone byte is the first.
fn shape([first, middle, last]: [u8; 3], out: &mut [u8]) {
    out.fill(middle);
    out.last_mut().into_iter().for_each(|byte| *byte = last);
    out.first_mut().into_iter().for_each(|byte| *byte = first);
}
