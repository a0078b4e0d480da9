//! Base-128 varints and zigzag, as Avro, Protobuf, Thrift and Kafka share them.

/// The most bytes that a 64-bit varint takes.
pub const MAX_LEN: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Malformed {
    /// The bytes end while the top bit still says "more".
    Unfinished,
    /// The value does not fit in 64 bits.
    Overflow,
}

/// The varint at the start of `bytes`, and its length.
#[inline]
pub fn read(bytes: &[u8]) -> Result<(u64, usize), Malformed> {
    let mut value = 0;
    for (index, &byte) in bytes.iter().take(MAX_LEN).enumerate() {
        value |= u64::from(byte & 0x7f) << (7 * index);
        if index == MAX_LEN - 1 && byte > 1 {
            return Err(Malformed::Overflow);
        }
        if byte < 0x80 {
            return Ok((value, index + 1));
        }
    }
    Err(Malformed::Unfinished)
}

#[inline]
pub fn write(mut value: u64, out: &mut Vec<u8>) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

#[inline]
pub fn write_zigzag(value: i64, out: &mut Vec<u8>) {
    write(((value << 1) ^ (value >> 63)) as u64, out);
}

#[inline]
pub const fn unzigzag(value: u64) -> i64 {
    (value >> 1) as i64 ^ -((value & 1) as i64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_the_table_in_the_avro_specification() {
        let table: [(i64, &[u8]); 5] =
            [(0, &[0]), (-1, &[1]), (1, &[2]), (-64, &[0x7f]), (64, &[0x80, 1])];
        for (value, bytes) in table {
            let mut out = Vec::new();
            write_zigzag(value, &mut out);
            assert_eq!(out, bytes);
            assert_eq!(read(bytes).map(|(raw, _)| unzigzag(raw)), Ok(value));
        }
    }

    #[test]
    fn a_tenth_byte_holds_one_bit() {
        let mut bytes = [0xff; 10];
        assert_eq!(read(&bytes), Err(Malformed::Overflow));
        assert_eq!(read(&bytes[..9]), Err(Malformed::Unfinished));
        bytes[9] = 1;
        assert_eq!(read(&bytes), Ok((u64::MAX, 10)));
    }
}
