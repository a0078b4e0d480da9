//! Numbers as JSON text. Digits are worked out eight at a time in a register, since copying them
//! out of a library's buffer costs more than finding them.

const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);
const NINE_DIGITS: u64 = 100_000_000;

#[inline]
pub fn signed(n: i64, out: &mut Vec<u8>) {
    if n < 0 {
        out.push(b'-');
    }
    unsigned(n.unsigned_abs(), out);
}

#[inline]
pub fn unsigned(n: u64, out: &mut Vec<u8>) {
    if n >= NINE_DIGITS {
        return long(n, out);
    }
    let digits = eight_digits(n);
    let leading_zeros = (digits | 1 << 56).trailing_zeros() / 8;
    append(digits >> (8 * leading_zeros), 8 - leading_zeros, out);
}

#[inline(never)]
fn long(n: u64, out: &mut Vec<u8>) {
    unsigned(n / NINE_DIGITS, out);
    append(eight_digits(n % NINE_DIGITS), 8, out);
}

/// `n` × 10^-`places`, with all of its one to eight places.
#[inline]
pub fn fixed_point(n: i64, places: u32, out: &mut Vec<u8>) {
    if n < 0 {
        out.push(b'-');
    }
    let (n, one) = (n.unsigned_abs(), 10_u64.pow(places));
    unsigned(n / one, out);
    out.push(b'.');
    append(eight_digits(n % one) >> (64 - 8 * places), places, out);
}

/// The shortest text that reads back as `x`.
pub fn double(x: f64, out: &mut Vec<u8>) {
    // Prices and measurements have few places. No two decimals of up to 15 digits share a double,
    // so one of them that reads back is the shortest.
    let scaled = (x * 1e4 + 0.5) as i64;
    if !(1..10_i64.pow(15)).contains(&scaled) || scaled as f64 / 1e4 != x {
        return float(x, out);
    }
    unsigned(scaled as u64 / 10_000, out);
    out.push(b'.');
    let places = eight_digits(scaled as u64 % 10_000) >> 32;
    append(places, 8 - (places | 1).leading_zeros() / 8, out);
}

#[inline(never)]
pub fn float(x: impl zmij::Float + Into<f64>, out: &mut Vec<u8>) {
    let mut digits = zmij::Buffer::new();
    let text = match x.into() {
        wide if wide.is_finite() => digits.format_finite(x),
        f64::INFINITY => "\"Infinity\"",
        f64::NEG_INFINITY => "\"-Infinity\"",
        _ => "\"NaN\"",
    };
    out.extend_from_slice(text.as_bytes());
}

/// The digits of a number below 10^8 in ASCII, with leading zeros.
#[inline]
pub fn padded(n: u32) -> [u8; 8] {
    (eight_digits(n.into()) | ZEROS).to_le_bytes()
}

/// One digit in each byte, the first in the lowest. Each step halves all lanes at once, dividing
/// by 100 and by 10 through multiplication.
#[inline(always)]
fn eight_digits(n: u64) -> u64 {
    let fours = (n / 10_000) | (n % 10_000) << 32;
    let high = ((fours * 10_486) >> 20) & 0x7f_0000_007f;
    let twos = high | (fours - 100 * high) << 16;
    let high = ((twos * 103) >> 10) & 0x000f_000f_000f_000f;
    high | (twos - 10 * high) << 8
}

#[inline(always)]
fn append(digits: u64, count: u32, out: &mut Vec<u8>) {
    let end = out.len() + count as usize;
    out.extend_from_slice(&(digits | ZEROS).to_le_bytes());
    out.truncate(end);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text<T>(write: fn(T, &mut Vec<u8>), value: T) -> String {
        let mut out = Vec::new();
        write(value, &mut out);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn integers_are_those_of_the_standard_library() {
        let around_powers = (0..20).flat_map(|power| [10_u64.pow(power) - 1, 10_u64.pow(power)]);
        let in_both_lanes = (0..10_000).map(|n| n * 10_001);
        for n in around_powers.chain(in_both_lanes).chain([1 << 63, u64::MAX]) {
            assert_eq!(text(unsigned, n), n.to_string());
            assert_eq!(text(signed, n as i64), (n as i64).to_string());
        }
    }

    #[test]
    fn the_shortcut_for_few_places_gives_the_general_text() {
        let mut random = fastrand::Rng::with_seed(14);
        for _ in 0..20_000 {
            let digits = random.u32(0..18);
            let x = random.u64(..10_u64.pow(digits)) as f64 / 10_f64.powi(random.i32(0..7));
            for x in [x, -x, x.next_up(), x.next_down()] {
                assert_eq!(text(double, x), text(float, x));
            }
        }
    }
}
