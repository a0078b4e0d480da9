//! Which records of a topic to read.

use std::ops::Range;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp, civil, tz::TimeZone};

use super::address::Position;
use super::error::Cause;

/// The default is all committed records, up to the end as it stands at the start.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    /// All of them if empty.
    pub partitions: Vec<i32>,
    pub from_offset: Option<i64>,
    /// Inclusive.
    pub to_offset: Option<i64>,
    /// Only records of this time or later.
    pub since: Option<i64>,
    /// Only records before this time.
    pub until: Option<i64>,
    /// How many offsets at the end of each partition.
    pub last: Option<i64>,
    /// How many records in all.
    pub count: Option<u64>,
    pub group: Option<GroupStart>,
    pub follow: bool,
    pub uncommitted: bool,
}

/// Each partition starts at the offset that this consumer group has committed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GroupStart {
    pub name: String,
    /// And ends with the first record there.
    pub takes_one: bool,
}

/// Where that group stands in one partition.
#[derive(Clone, Debug)]
pub struct Lag {
    pub topic: Arc<str>,
    pub partition: i32,
    pub committed: Option<i64>,
    /// In offsets. Without a commit, all that the partition holds. `None` beyond the end.
    pub lag: Option<i64>,
}

impl Selection {
    /// Narrowed to the position at the end of an address.
    pub fn at(&self, position: Option<Position>) -> Result<Self, Cause> {
        let Some(Position { partition, offset }) = position else { return Ok(self.clone()) };
        let bounds = [self.from_offset, self.to_offset, self.since, self.until, self.last];
        let has_bounds = bounds.iter().any(Option::is_some) || self.group.is_some();
        if !self.partitions.is_empty() || offset.is_some() && has_bounds {
            return Err(Cause::PositionAndFlags);
        }
        let (from_offset, to_offset) = (offset.or(self.from_offset), offset.or(self.to_offset));
        Ok(Self { partitions: vec![partition], from_offset, to_offset, ..self.clone() })
    }

    /// Whether it leaves out no record.
    pub fn is_whole(&self) -> bool {
        *self == Self { follow: self.follow, uncommitted: self.uncommitted, ..Self::default() }
    }

    /// The offset, if just one is asked for.
    pub fn only_offset(&self) -> Option<i64> {
        self.from_offset.filter(|_| self.from_offset == self.to_offset)
    }

    /// The offsets to fetch of a partition that holds `held`. `looked_up` is the offset of `since`
    /// or of `group`. They start before `held` if offsets that were asked for are deleted.
    pub fn within(&self, held: &Range<i64>, looked_up: Option<i64>) -> Range<i64> {
        let from_end = self.last.map(|last| held.end.saturating_sub(last).max(held.start));
        let start = [self.from_offset, looked_up, from_end].into_iter().flatten().max();
        let end = if self.follow { i64::MAX } else { held.end };
        let end = self.to_offset.map_or(end, |last| end.min(last.saturating_add(1)));
        start.unwrap_or(held.start).min(held.end)..end
    }

    /// Producers set timestamps, which need not rise, so each record is judged by its own.
    pub fn wants(&self, offset: i64, timestamp: Option<i64>) -> bool {
        let is_early = timestamp.zip(self.since).is_some_and(|(time, since)| time < since);
        Some(offset) >= self.from_offset && !is_early && !self.is_late(timestamp)
    }

    pub fn is_late(&self, timestamp: Option<i64>) -> bool {
        timestamp.zip(self.until).is_some_and(|(time, until)| time >= until)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum TimeError {
    #[error("a plain number means milliseconds since 1970, and this does not look like that")]
    Unit,
    #[error("expected a time such as 2024-01-02T03:04:05Z or 2024-01-02, or an age such as 15m")]
    Syntax,
}

/// Milliseconds since the epoch, from an instant, a UTC date or time, an age, or such a number.
pub fn parse_time(text: &str) -> Result<i64, TimeError> {
    // As seconds this is the year 5138, and as milliseconds 1973.
    const LEAST_MILLISECONDS: i64 = 100_000_000_000;

    if let Ok(number) = text.parse::<i64>() {
        return Some(number).filter(|&n| n >= LEAST_MILLISECONDS).ok_or(TimeError::Unit);
    }
    let utc = || TimeZone::UTC.to_timestamp(text.parse::<civil::DateTime>().ok()?).ok();
    let ago = || {
        let days = jiff::SpanRelativeTo::days_are_24_hours();
        let age: SignedDuration = text.parse::<jiff::Span>().ok()?.to_duration(days).ok()?;
        Timestamp::now().checked_sub(age.abs()).ok()
    };
    let instant = text.parse().ok().or_else(utc).or_else(ago);
    // Kafka gives negative times meanings of their own.
    instant.map(|instant| instant.as_millisecond().max(0)).ok_or(TimeError::Syntax)
}
