//! The window that Kafka Streams writes behind a key.

use std::ops::Range;

use crate::wire::temporal::{Temporal, Unit};
use crate::wire::{Annotator, Coding, Name, Sink as _, Span, Step, Value};

/// Milliseconds up to the year 2248.
const POSSIBLE: Range<i64> = 0..1 << 43;
/// September 2001, before any topic.
const RECENT: i64 = 1_000_000_000_000;

/// Times are milliseconds since the epoch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Window {
    /// In a topic.
    Time { start: i64 },
    /// In a window store's changelog.
    Stored { start: i64, sequence: i32 },
    /// The end is written first.
    Session { end: i64, start: i64 },
}

impl Window {
    /// The keys that `payload` may hold before a window, each with that window's bytes.
    pub fn splits(payload: &[u8]) -> impl Iterator<Item = (&[u8], &[u8], Self)> {
        [8, 12, 16].into_iter().filter_map(|size| {
            let (key, bytes) = payload.split_at(payload.len().checked_sub(size)?);
            Some((key, bytes, Self::read(bytes).filter(|_| !key.is_empty())?))
        })
    }

    /// The window that is all of `bytes`.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let time = |bytes| Some(i64::from_be_bytes(bytes)).filter(|time| POSSIBLE.contains(time));
        let (&first, rest) = bytes.split_first_chunk()?;
        let first = time(first)?;
        match *rest {
            [] => Some(Self::Time { start: first }),
            [a @ 0..0x80, b, c, d] => {
                Some(Self::Stored { start: first, sequence: i32::from_be_bytes([a, b, c, d]) })
            }
            _ => {
                let start = time(rest.try_into().ok()?).filter(|&start| start <= first)?;
                Some(Self::Session { end: first, start })
            }
        }
    }

    /// The bytes of the earliest window of this size that [`Self::is_recent`].
    pub fn earliest(size: usize) -> impl Iterator<Item = u8> {
        RECENT.to_be_bytes().into_iter().cycle().take(size)
    }

    /// Whether its time is one that other bytes seldom spell.
    pub const fn is_recent(self) -> bool {
        let (Self::Time { start } | Self::Stored { start, .. } | Self::Session { start, .. }) =
            self;
        start >= RECENT
    }

    /// Each member in wire order, with its size.
    fn members(self) -> Vec<(&'static str, usize, Value<'static>)> {
        let time = |name, ms| (name, 8, Value::Temporal(Temporal::Timestamp(Unit::Millis), ms));
        match self {
            Self::Time { start } => vec![time("start", start)],
            Self::Stored { start, sequence } => {
                vec![time("start", start), ("sequence", 4, Value::Int(sequence.into()))]
            }
            Self::Session { end, start } => vec![time("end", end), time("start", start)],
        }
    }

    /// Milliseconds, as the record's own timestamp has them.
    pub fn to_json(self) -> serde_json::Value {
        match self {
            Self::Time { start } => serde_json::json!({"start": start}),
            Self::Stored { start, sequence } => {
                serde_json::json!({"start": start, "sequence": sequence})
            }
            Self::Session { end, start } => serde_json::json!({"start": start, "end": end}),
        }
    }

    pub fn annotate(self, mut offset: usize, sink: &mut Annotator) {
        sink.enter(Step::Field(&Name::new("window")));
        for (name, size, value) in self.members() {
            sink.enter(Step::Field(&Name::new(name)));
            sink.value(Span::new(offset, offset + size), Coding::Bytes, value);
            sink.leave();
            offset += size;
        }
        sink.leave();
    }
}
