//! What one integer type makes of the bits that another wrote.

use std::ops::RangeInclusive;

/// Between them these show every difference of width, sign and coding; the plainest come first.
const TELLING_VALUES: [i128; 6] = [1, 2, -1, 1 << 32, 1 << 31, 1 << 63];

/// A bool is an unsigned integer of one bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Integer {
    pub bits: u32,
    pub signed: bool,
    pub zigzag: bool,
}

impl Integer {
    pub const BOOL: Self = Self::unsigned(1);
    pub const ENUM: Self = Self::signed(32);

    pub const fn signed(bits: u32) -> Self {
        Self { bits, signed: true, zigzag: false }
    }

    pub const fn unsigned(bits: u32) -> Self {
        Self { bits, signed: false, zigzag: false }
    }

    pub const fn zigzag(bits: u32) -> Self {
        Self { bits, signed: true, zigzag: true }
    }

    pub fn range(self) -> RangeInclusive<i128> {
        match self.signed {
            true => -(1 << (self.bits - 1))..=(1 << (self.bits - 1)) - 1,
            false => 0..=(1 << self.bits) - 1,
        }
    }

    pub fn telling_values(self) -> impl Iterator<Item = i128> {
        TELLING_VALUES.into_iter().filter(move |value| self.range().contains(value))
    }

    /// What `reader` gets when this type writes `value`.
    pub fn read_as(self, reader: Self, value: i128) -> i128 {
        let raw = if self.zigzag { (value << 1) ^ (value >> 127) } else { value };
        let kept = raw & ((1 << reader.bits) - 1);
        match reader {
            Self::BOOL => (raw != 0).into(),
            Self { zigzag: true, .. } => (kept >> 1) ^ -(kept & 1),
            _ if reader.range().contains(&kept) => kept,
            _ => kept - (1 << reader.bits),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The results are those of Python's protobuf library.
    #[test]
    fn bits_are_reinterpreted_as_protobuf_does() {
        for (writer, value, reader, read) in [
            (Integer::signed(64), 1 << 32, Integer::signed(32), 0),
            (Integer::signed(32), -1, Integer::unsigned(64), u64::MAX.into()),
            (Integer::unsigned(32), 1 << 31, Integer::signed(32), i32::MIN.into()),
            (Integer::signed(32), 1, Integer::zigzag(32), -1),
            (Integer::zigzag(32), -1, Integer::zigzag(64), -1),
            (Integer::signed(64), 1 << 32, Integer::BOOL, 1),
        ] {
            assert_eq!(writer.read_as(reader, value), read);
        }
    }
}
