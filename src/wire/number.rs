//! Numbers as JSON text. Digits are worked out eight at a time in a register, since copying them
//! out of a library's buffer costs more than finding them.
//!
//! Each function writes to the start of a `room`, and says how many of its bytes count.

/// Enough for any number, with quotes and a comma.
pub const ROOM: usize = 40;

const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);
const NINE_DIGITS: u64 = 100_000_000;

#[inline(always)]
pub fn signed(n: i64, room: &mut [u8]) -> usize {
    if n < 0 { negative(n, room) } else { unsigned(n as u64, room) }
}

#[inline(never)]
fn negative(n: i64, room: &mut [u8]) -> usize {
    room[0] = b'-';
    1 + unsigned(n.unsigned_abs(), &mut room[1..])
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn unsigned(n: u64, room: &mut [u8]) -> usize {
    if n >= NINE_DIGITS { long(n, room) } else { trimmed(eight_digits(n), 8, room) }
}

#[inline(never)]
fn long(n: u64, room: &mut [u8]) -> usize {
    let high = unsigned(n / NINE_DIGITS, room);
    put(eight_digits(n % NINE_DIGITS), &mut room[high..]);
    high + 8
}

/// `n` × 10^-`places`, with all of its one to eight places.
#[inline]
pub fn fixed_point(n: i64, places: u32, room: &mut [u8]) -> usize {
    room[0] = b'-';
    let (sign, n, one) = (usize::from(n < 0), n.unsigned_abs(), 10_u64.pow(places));
    let point = sign + unsigned(n / one, &mut room[sign..]);
    room[point] = b'.';
    put(eight_digits(n % one) >> (64 - 8 * places), &mut room[point + 1..]);
    point + 1 + places as usize
}

/// The shortest text that reads back as `x`.
#[inline]
pub fn double(x: f64, room: &mut [u8]) -> usize {
    // Prices and measurements have few places. No two decimals of up to 15 digits share a double,
    // so one of them that reads back is the shortest.
    let scaled = (x * 1e4 + 0.5) as i64;
    if !(1..10_i64.pow(15)).contains(&scaled) || scaled as f64 / 1e4 != x {
        return float(x, room);
    }
    let (point, digits) = match scaled as u64 {
        small @ ..NINE_DIGITS => (trimmed(eight_digits(small), 4, room), eight_digits(small)),
        large => (unsigned(large / 10_000, room), eight_digits(large % 10_000)),
    };
    let places = digits >> 32;
    room[point] = b'.';
    put(places, &mut room[point + 1..]);
    point + 9 - (places | 1).leading_zeros() as usize / 8
}

#[inline(never)]
pub fn float(x: impl zmij::Float + Into<f64>, room: &mut [u8]) -> usize {
    let mut digits = zmij::Buffer::new();
    let text = match x.into() {
        wide if wide.is_finite() => digits.format_finite(x),
        f64::INFINITY => "\"Infinity\"",
        f64::NEG_INFINITY => "\"-Infinity\"",
        _ => "\"NaN\"",
    };
    room[..text.len()].copy_from_slice(text.as_bytes());
    text.len()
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

/// The first `count` digits, without leading zeros.
#[inline(always)]
fn trimmed(digits: u64, count: u32, room: &mut [u8]) -> usize {
    let zeros = (digits | 1 << (8 * (count - 1))).trailing_zeros() / 8;
    put(digits >> (8 * zeros), room);
    (count - zeros) as usize
}

#[inline(always)]
fn put(digits: u64, room: &mut [u8]) {
    room[..8].copy_from_slice(&(digits | ZEROS).to_le_bytes());
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text<T>(write: fn(T, &mut [u8]) -> usize, value: T) -> String {
        let mut room = [0; ROOM - 3];
        let length = write(value, &mut room);
        str::from_utf8(&room[..length]).unwrap().to_owned()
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
