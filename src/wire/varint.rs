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
#[inline(always)]
pub fn read(bytes: &[u8]) -> Result<(u64, usize), Malformed> {
    let word = bytes.first_chunk().map_or(u64::MAX, |&word| u64::from_le_bytes(word));
    let last_bytes = !word & 0x8080_8080_8080_8080;
    if last_bytes == 0 {
        return read_bytewise(bytes);
    }
    // A loop would end at a place that the processor cannot foresee. This has no branch: it drops
    // what lies behind the varint, and closes the gaps between groups of 7, 14 and 28 bits.
    let n = word & (last_bytes ^ (last_bytes - 1));
    let n = (n & 0x007f_007f_007f_007f) | (n & 0x7f00_7f00_7f00_7f00) >> 1;
    let n = (n & 0x0000_3fff_0000_3fff) | (n & 0x3fff_0000_3fff_0000) >> 2;
    let n = (n & 0x0fff_ffff) | (n >> 32) << 28;
    Ok((n, last_bytes.trailing_zeros() as usize / 8 + 1))
}

#[inline(never)]
fn read_bytewise(bytes: &[u8]) -> Result<(u64, usize), Malformed> {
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

/// Writes `value` in place of the byte at `at`, which was set aside before it was known.
#[inline]
pub fn fill_in(value: u64, at: usize, out: &mut Vec<u8>) {
    if value < 0x80 {
        return out[at] = value as u8;
    }
    let end = out.len();
    write(value, out);
    // Its last byte takes the place, and the others move in before that.
    out[at] = out.pop().unwrap_or_default();
    let longer_by = out.len() - end;
    out[at..].rotate_right(longer_by);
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
    fn every_width_reads_back_whatever_follows() {
        let values = (0..64).flat_map(|shift| [u64::MAX >> shift, 0x9e37_79b9_7f4a_7c15 >> shift]);
        for (value, behind) in values.flat_map(|n| [(n, &[][..]), (n, &[0x55; 9]), (n, &[0xff; 9])])
        {
            let mut bytes = Vec::new();
            write(value, &mut bytes);
            assert_eq!(read(&[&bytes, behind].concat()), Ok((value, bytes.len())));
        }
    }

    #[test]
    fn a_varint_is_filled_in_before_what_follows_it() {
        for value in [0, 127, 128, 300, 1 << 14, 1 << 21, u64::MAX] {
            let (mut filled, mut expected) = (vec![9, 0, 1, 2], vec![9]);
            fill_in(value, 1, &mut filled);
            write(value, &mut expected);
            assert_eq!(filled, [expected, vec![1, 2]].concat(), "{value}");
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
