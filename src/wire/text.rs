//! Bytes that should be UTF-8, and looking at sixteen of them at once.

use super::span::Span;

pub const LANE: usize = 16;

/// As many bytes as a vector register holds.
pub type Lane = [u8; LANE];

/// Text that is not yet checked, in the bytes around it. Those let a short one be checked and
/// copied as one lane, with no loop whose end the processor could not foresee.
#[derive(Clone, Copy)]
pub struct RawText<'a> {
    buffer: &'a [u8],
    span: Span,
}

impl<'a> RawText<'a> {
    #[inline(always)]
    pub fn new(bytes: &'a [u8]) -> Self {
        Self::within(bytes, Span::new(0, bytes.len()))
    }

    #[inline(always)]
    pub(super) fn within(buffer: &'a [u8], span: Span) -> Self {
        Self { buffer, span }
    }

    #[inline(always)]
    pub fn bytes(self) -> &'a [u8] {
        self.buffer.get(self.span.range()).unwrap_or_default()
    }

    /// The lane that starts with the whole text, and the text's length.
    #[inline(always)]
    pub(super) fn lane(self) -> Option<(&'a Lane, usize)> {
        let (start, length) = (self.span.start, self.span.len());
        let lane = self.buffer.get(start..start.wrapping_add(LANE))?.first_chunk()?;
        (length <= LANE).then_some((lane, length))
    }

    /// True only if it is short and ASCII.
    #[inline(always)]
    pub(super) fn is_short_ascii(self) -> bool {
        matches!(self.lane(), Some((lane, length)) if all_pass(lane, length, |byte| !byte & 0x80))
    }
}

/// True only if `bytes` fill a lane and are ASCII. The last lane overlaps, so no byte is left over.
#[inline(always)]
pub fn is_long_ascii(bytes: &[u8]) -> bool {
    let Some(&last) = bytes.last_chunk() else { return false };
    let join = |all: u128, &lane: &Lane| all | u128::from_le_bytes(lane);
    let all = bytes.as_chunks().0.iter().fold(u128::from_le_bytes(last), join);
    all & u128::from_le_bytes([0x80; LANE]) == 0
}

/// Whether `test` gives no zero for the first `length` bytes. In this shape, and with a `test`
/// that is arithmetic, the compiler makes one vector instruction of each step.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn all_pass(lane: &Lane, length: usize, test: impl Fn(u8) -> u8) -> bool {
    static BEHIND: [Lane; 2] = [[0; LANE], [0xff; LANE]];
    let is_behind = &BEHIND.as_flattened()[LANE - length..][..LANE];
    let mut fails = false;
    for at in 0..LANE {
        fails |= test(lane[at]) | is_behind[at] == 0;
    }
    !fails
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_beyond_ascii_is_seen_wherever_it_stands() {
        for length in LANE..70 {
            assert!(is_long_ascii(&vec![0x7f; length]));
            for place in 0..length {
                let mut text = vec![b'a'; length];
                text[place] = 0x80;
                assert!(!is_long_ascii(&text), "{place} of {length}");
            }
        }
    }
}
