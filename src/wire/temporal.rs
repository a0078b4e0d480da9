//! Dates, times and timestamps, between counts of ticks and ISO 8601 text.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time, date};
use jiff::fmt::temporal::Pieces;

use super::number;

const EPOCH: Date = date(1970, 1, 1);
/// Enough for any text, with the spare bytes that writing it takes.
const ROOM: usize = 32;
const SECONDS_A_DAY: i64 = 86_400;
const NANOS_A_SECOND: i64 = 1_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    Millis,
    Micros,
    Nanos,
}

impl Unit {
    #[inline]
    const fn digits(self) -> u32 {
        match self {
            Self::Millis => 3,
            Self::Micros => 6,
            Self::Nanos => 9,
        }
    }

    #[inline]
    const fn nanos(self) -> u32 {
        match self {
            Self::Millis => 1_000_000,
            Self::Micros => 1_000,
            Self::Nanos => 1,
        }
    }

    #[inline]
    pub const fn per_second(self) -> i64 {
        match self {
            Self::Millis => 1_000,
            Self::Micros => 1_000_000,
            Self::Nanos => NANOS_A_SECOND,
        }
    }

    /// Seconds and the ticks beyond them. Each arm divides by a constant, which is far quicker.
    #[inline]
    const fn split(self, ticks: i64) -> (i64, u32) {
        let seconds = match self {
            Self::Millis => ticks.div_euclid(Self::Millis.per_second()),
            Self::Micros => ticks.div_euclid(Self::Micros.per_second()),
            Self::Nanos => ticks.div_euclid(Self::Nanos.per_second()),
        };
        (seconds, ticks.wrapping_sub(seconds.wrapping_mul(self.per_second())) as u32)
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum TimeError {
    #[error("expected {0}, found {1:?}")]
    Syntax(&'static str, String),
    #[error("{0:?} has more than {1} digits of a second")]
    TooFine(String, u32),
    #[error("{0:?} is too far from 1970 for 64 bits of its unit")]
    TooFar(String),
    #[error("{0:?} is a leap second, which a timestamp cannot hold")]
    LeapSecond(String),
}

/// What an integer counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Temporal {
    /// Days since 1970-01-01.
    Date,
    /// Ticks since midnight.
    Time(Unit),
    /// Ticks since the epoch, in UTC.
    Timestamp(Unit),
    /// Ticks since the epoch on a wall clock, in no zone.
    LocalTimestamp(Unit),
}

/// ISO 8601 text, on the stack.
pub struct Iso {
    bytes: [u8; ROOM],
    len: usize,
}

impl Iso {
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(self.as_bytes()).unwrap_or_default()
    }

    /// Seconds since the epoch and a fraction in `unit`, if any. `None` outside years 1 to 9999.
    pub fn instant(seconds: i64, fraction: u32, unit: Option<Unit>, utc: bool) -> Option<Self> {
        let mut bytes = [0; ROOM];
        let mut pen = Pen { bytes: &mut bytes, len: 0 };
        pen.instant(seconds, fraction, unit, utc)?;
        Some(Self { len: pen.len, bytes })
    }
}

/// Writes where the text is to stay. Copying what was just written in pieces stalls the processor.
struct Pen<'a> {
    bytes: &'a mut [u8; ROOM],
    len: usize,
}

impl Pen<'_> {
    #[inline(always)]
    fn push<const N: usize>(&mut self, bytes: [u8; N]) {
        self.bytes[self.len..][..N].copy_from_slice(&bytes);
        self.len += N;
    }

    #[inline(always)]
    fn date(&mut self, days: i64) -> Option<()> {
        let (year, month, day) = civil(days)?;
        let [c0, c1, y0, y1, m0, m1, d0, d1] = number::padded(year * 10_000 + month * 100 + day);
        self.push([c0, c1, y0, y1, b'-', m0, m1, b'-', d0, d1]);
        Some(())
    }

    #[inline(always)]
    fn time(&mut self, seconds: u32, fraction: u32, unit: Option<Unit>) {
        let clock = seconds / 3600 * 10_000 + seconds / 60 % 60 * 100 + seconds % 60;
        let [.., h0, h1, m0, m1, s0, s1] = number::padded(clock);
        self.push([h0, h1, b':', m0, m1, b':', s0, s1]);
        if let Some(unit) = unit {
            let nanos = fraction * unit.nanos();
            self.push([b'.', b'0' + (nanos / 100_000_000) as u8]);
            self.push(number::padded(nanos % 100_000_000));
            self.len -= 9 - unit.digits() as usize;
        }
    }

    #[inline(always)]
    fn instant(
        &mut self,
        seconds: i64,
        fraction: u32,
        unit: Option<Unit>,
        utc: bool,
    ) -> Option<()> {
        self.date(seconds.div_euclid(SECONDS_A_DAY))?;
        self.push(*b"T");
        self.time(seconds.rem_euclid(SECONDS_A_DAY) as u32, fraction, unit);
        if utc {
            self.push(*b"Z");
        }
        Some(())
    }
}

/// The year, month and day that lie `days` after the epoch, within the years 1 to 9999.
///
/// Years are counted from March, so that a leap day is the last of its year. Centuries, years and
/// months are then each of one length but for the last, and a division finds them.
#[inline(always)]
fn civil(days: i64) -> Option<(u32, u32, u32)> {
    const MARCH_OF_YEAR_0: i64 = -719_468;
    (-719_162..=2_932_896).contains(&days).then_some(())?;
    let quarter_days = 4 * (days - MARCH_OF_YEAR_0) as u32 + 3;
    let (century, quarter_days) = (quarter_days / 146_097, (quarter_days % 146_097) | 3);
    let (year, day) = (100 * century + quarter_days / 1461, quarter_days % 1461 / 4);
    let (month, day) = ((5 * day + 2) / 153, (5 * day + 2) % 153 / 5 + 1);
    Some(if month < 10 { (year, month + 3, day) } else { (year + 1, month - 9, day) })
}

impl Temporal {
    /// `None` outside the years 1 to 9999, or for a time outside the day.
    pub fn format(self, ticks: i64) -> Option<Iso> {
        let mut bytes = [0; ROOM];
        self.write(ticks, &mut bytes).map(|len| Iso { bytes, len })
    }

    /// The same text at the start of `room`, and its length.
    #[inline]
    pub(super) fn write(self, ticks: i64, room: &mut [u8; ROOM]) -> Option<usize> {
        let mut text = Pen { bytes: room, len: 0 };
        match self {
            Self::Date => text.date(ticks)?,
            Self::Time(unit) => {
                let (seconds, fraction) = unit.split(ticks);
                (0..SECONDS_A_DAY).contains(&seconds).then_some(())?;
                text.time(seconds as u32, fraction, Some(unit));
            }
            Self::Timestamp(unit) | Self::LocalTimestamp(unit) => {
                let (seconds, fraction) = unit.split(ticks);
                let utc = matches!(self, Self::Timestamp(_));
                text.instant(seconds, fraction, Some(unit), utc)?;
            }
        }
        Some(text.len)
    }

    /// The ticks that `text` stands for. Nothing is rounded.
    pub fn parse(self, text: &str) -> Result<i64, TimeError> {
        let since_zero = self.since_zero(text)?;
        let unit = match self {
            Self::Date => return Ok(since_zero.as_secs() / SECONDS_A_DAY),
            Self::Time(unit) | Self::Timestamp(unit) | Self::LocalTimestamp(unit) => unit,
        };
        let (nanos, nanos_a_tick) = (since_zero.subsec_nanos(), i64::from(unit.nanos()));
        if i64::from(nanos) % nanos_a_tick != 0 {
            return Err(TimeError::TooFine(text.to_owned(), unit.digits()));
        }
        let whole = since_zero.as_secs().checked_mul(unit.per_second());
        let ticks = whole.and_then(|whole| whole.checked_add(i64::from(nanos) / nanos_a_tick));
        ticks.ok_or_else(|| TimeError::TooFar(text.to_owned()))
    }

    /// How long after the epoch `text` is, or for a time of day, after midnight.
    pub fn since_zero(self, text: &str) -> Result<SignedDuration, TimeError> {
        let unlike = || TimeError::Syntax(self.example(), text.to_owned());
        check_seconds(text)?;
        match self {
            Self::Date => {
                let pieces = Pieces::parse(text).ok().filter(|pieces| pieces.time().is_none());
                Ok(pieces.ok_or_else(unlike)?.date().duration_since(EPOCH))
            }
            Self::Time(_) => {
                let bare = text.bytes().all(|byte| byte.is_ascii_digit() || b":.".contains(&byte));
                let time = text.parse::<Time>().ok().filter(|_| bare && text.contains(':'));
                Ok(time.ok_or_else(unlike)?.duration_since(Time::midnight()))
            }
            Self::Timestamp(_) | Self::LocalTimestamp(_) => {
                let pieces = Pieces::parse(text).map_err(|_| unlike())?;
                let offset = match (self, pieces.to_numeric_offset()) {
                    (Self::Timestamp(_), Some(offset)) => offset.seconds(),
                    (Self::LocalTimestamp(_), None) => 0,
                    _ => return Err(unlike()),
                };
                let clock = DateTime::from_parts(pieces.date(), pieces.time().ok_or_else(unlike)?);
                Ok(clock.duration_since(EPOCH.into()) - SignedDuration::from_secs(offset.into()))
            }
        }
    }

    const fn example(self) -> &'static str {
        match self {
            Self::Date => "a date such as \"2024-01-02\"",
            Self::Time(_) => "a time such as \"03:04:05.678\"",
            Self::Timestamp(_) => "a timestamp with a zone, such as \"2024-01-02T03:04:05.678Z\"",
            Self::LocalTimestamp(_) => {
                "a timestamp without a zone, such as \"2024-01-02T03:04:05.678\""
            }
        }
    }
}

/// Refuses what parsers of times and durations would round: a leap second, and a tenth digit.
pub fn check_seconds(text: &str) -> Result<(), TimeError> {
    let after = |mark: u8, count| text.as_bytes().split(move |&byte| byte == mark).nth(count);
    if after(b':', 2).is_some_and(|seconds| seconds.starts_with(b"60")) {
        return Err(TimeError::LeapSecond(text.to_owned()));
    }
    match after(b'.', 1).into_iter().flatten().take_while(|byte| byte.is_ascii_digit()).count() {
        0..=9 => Ok(()),
        _ => Err(TimeError::TooFine(text.to_owned(), 9)),
    }
}

#[cfg(test)]
mod tests {
    use super::Temporal::*;
    use super::Unit::*;

    /// The counts are from Python's `datetime`.
    #[test]
    fn ticks_and_text_convert_both_ways() {
        for (kind, ticks, text) in [
            (Date, 19_724, "2024-01-02"),
            (Date, -719_162, "0001-01-01"),
            (Time(Millis), 11_045_678, "03:04:05.678"),
            (Timestamp(Millis), -1, "1969-12-31T23:59:59.999Z"),
            (Timestamp(Micros), 253_402_300_799_999_999, "9999-12-31T23:59:59.999999Z"),
            (LocalTimestamp(Nanos), 1_704_164_645_000_000_001, "2024-01-02T03:04:05.000000001"),
        ] {
            assert_eq!(kind.format(ticks).unwrap().as_str(), text);
            assert_eq!(kind.parse(text), Ok(ticks));
        }
    }

    #[test]
    fn the_calendar_is_jiffs_through_a_whole_cycle_of_leap_years() {
        let mut date = super::EPOCH;
        for days in 0..146_097 {
            let wanted = (date.year() as u32, date.month() as u32, date.day() as u32);
            assert_eq!(super::civil(days), Some(wanted));
            date = date.tomorrow().unwrap();
        }
    }

    #[test]
    fn counts_out_of_range_have_no_text() {
        for (kind, ticks) in [
            (Date, -719_163),
            (Date, 2_932_897),
            (Date, i64::MAX),
            (Time(Millis), 86_400_000),
            (Time(Micros), -1),
            (Timestamp(Millis), 9_223_372_036_825_200_000),
        ] {
            assert!(kind.format(ticks).is_none(), "{kind:?} {ticks}");
        }
    }

    #[test]
    fn text_that_would_lose_something_is_refused() {
        for (kind, text) in [
            (Timestamp(Millis), "2024-01-02T03:04:05.6789Z"),
            (Timestamp(Millis), "2024-01-02T03:04:05"),
            (LocalTimestamp(Millis), "2024-01-02T03:04:05Z"),
            (Timestamp(Nanos), "9999-01-02T03:04:05Z"),
            (Time(Millis), "03:04:05+02:00"),
            (Date, "2024-01-02T03:04:05"),
        ] {
            assert!(kind.parse(text).is_err(), "{text}");
        }
    }
}
