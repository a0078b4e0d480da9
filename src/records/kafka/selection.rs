//! Which records of a topic to read.

use std::ops::Range;

use jiff::{SignedDuration, Timestamp, civil, tz::TimeZone};

/// The default is all committed records, up to the end as it stands at the start.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    /// All of them if empty.
    pub partitions: Vec<i32>,
    pub from_offset: Option<i64>,
    /// Inclusive.
    pub to_offset: Option<i64>,
    /// Each partition starts at its first record of this time or later.
    pub since: Option<i64>,
    /// Each partition ends before its first record of this time or later.
    pub until: Option<i64>,
    /// How many offsets at the end of each partition.
    pub last: Option<i64>,
    /// How many records in all.
    pub count: Option<u64>,
    pub follow: bool,
    pub uncommitted: bool,
    /// The consumer group of a copy.
    pub group: Option<String>,
}

impl Selection {
    /// The offsets to read of a partition that holds `held`. `by_time` is the offset of `since`.
    pub fn within(&self, held: &Range<i64>, by_time: Option<i64>) -> Range<i64> {
        let from_end = self.last.map(|last| held.end.saturating_sub(last));
        let start =
            [self.from_offset, by_time, from_end].into_iter().flatten().fold(held.start, i64::max);
        let end = if self.follow { i64::MAX } else { held.end };
        start..self.to_offset.map_or(end, |last| end.min(last.saturating_add(1)))
    }
}

/// Milliseconds since the epoch, from an instant, a UTC date or time, an age, or such a number.
pub fn parse_time(text: &str) -> Result<i64, String> {
    // As seconds this is the year 5138, and as milliseconds 1973.
    const LEAST_MILLISECONDS: i64 = 100_000_000_000;

    if let Ok(number) = text.parse::<i64>() {
        let unit = "a bare number is milliseconds since 1970, and this looks like something else";
        return Some(number).filter(|&n| n >= LEAST_MILLISECONDS).ok_or_else(|| unit.to_owned());
    }
    let utc = || TimeZone::UTC.to_timestamp(text.parse::<civil::DateTime>().ok()?).ok();
    let ago = || {
        let days = jiff::SpanRelativeTo::days_are_24_hours();
        let age: SignedDuration = text.parse::<jiff::Span>().ok()?.to_duration(days).ok()?;
        Timestamp::now().checked_sub(age.abs()).ok()
    };
    let instant = text.parse().ok().or_else(utc).or_else(ago);
    let expected =
        "expected a time such as 2024-01-02T03:04:05Z or 2024-01-02, or an age such as 15m";
    // Kafka gives negative times meanings of their own.
    instant.map(|instant| instant.as_millisecond().max(0)).ok_or_else(|| expected.to_owned())
}
