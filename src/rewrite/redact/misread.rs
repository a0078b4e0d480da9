//! Numbers that a reader took for structure, but that nothing bears out, so that they may be data:
//! a size of more than there is, and a field number far beyond those in use.

use crate::wire::{Coding, varint};

/// The first field number whose Protobuf tag takes three bytes.
const WILD: i64 = 2048;

pub const fn is_wild(number: i64) -> bool {
    number.unsigned_abs() >= WILD.unsigned_abs()
}

pub const fn tame(number: i64) -> i64 {
    if is_wild(number) { WILD } else { number }
}

/// Replaces a wild number in the tag of an unknown field. Its width and its type stay.
pub fn tame_tag(coding: Coding, tag: &mut [u8]) {
    let bits = varint::read(tag).map_or(0, |(bits, _)| bits);
    let is_padded = matches!(tag, [_, .., 0]);
    match (coding, tag) {
        (Coding::ProtobufTag, tag) if is_wild((bits >> 3).cast_signed()) => {
            at_least(WILD.cast_unsigned() << 3, bits & 7, is_padded, tag);
        }
        (Coding::Zigzag, id) if is_wild(varint::unzigzag(bits)) => {
            at_least(WILD.cast_unsigned() << 1, 0, is_padded, id);
        }
        // A field header of Thrift's binary protocol.
        (Coding::Bytes, [_, high, low]) => {
            [*high, *low] = (tame(i16::from_be_bytes([*high, *low]).into()) as i16).to_be_bytes();
        }
        _ => {}
    }
}

/// Replaces a length or a count of more than the `left` bytes behind it with one that still is.
pub fn tame_size(coding: Coding, left: usize, size: &mut [u8]) {
    let bits = varint::read(size).map_or(0, |(bits, _)| bits);
    let claimed = match coding {
        Coding::Varint => bits,
        Coding::Zigzag => varint::unzigzag(bits).unsigned_abs(),
        Coding::Bytes => size.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte)),
        Coding::ProtobufTag | Coding::Nibbles | Coding::Json => return,
    };
    if claimed > left as u64 {
        // An Avro count's sign says whether the block's size follows.
        let sign = if coding == Coding::Zigzag { bits & 1 } else { 0 };
        overrun(coding, left, sign, matches!(size, [_, .., 0]), size);
    }
}

/// Writes the least size of this width that is more than `left`, as far as there is one.
pub fn overrun(coding: Coding, left: usize, sign: u64, is_padded: bool, out: &mut [u8]) {
    // A fault is worded otherwise for a single byte.
    let size = (left as u64 + 1).max(2);
    match coding {
        Coding::Zigzag => at_least((size - sign) << 1, sign, is_padded, out),
        Coding::Varint => at_least(size, 0, is_padded, out),
        Coding::Bytes | Coding::ProtobufTag | Coding::Nibbles | Coding::Json => {
            let digits = size.to_le_bytes().into_iter().chain(std::iter::repeat(0));
            out.iter_mut().rev().zip(digits).for_each(|(byte, digit)| *byte = digit);
        }
    }
}

/// The least varint from `least` up that fills `out`, with these `low_bits` set.
fn at_least(least: u64, low_bits: u64, is_padded: bool, out: &mut [u8]) {
    let last = out.len().saturating_sub(1);
    let widest = if is_padded || last == 0 { 0 } else { 1 << (7 * last).min(63) };
    let mut bits = least.max(widest) | low_bits;
    for (index, byte) in out.iter_mut().enumerate() {
        (*byte, bits) = (bits as u8 & 0x7f | u8::from(index < last) << 7, bits >> 7);
    }
}
