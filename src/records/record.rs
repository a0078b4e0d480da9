//! A record, where it came from, and what stands in for input that is no record.

use std::fmt::{self, Display};
use std::sync::Arc;

use super::message_id::MessageId;
use crate::wire::write_all;

/// A key and a value, each of which may be null. A null value is a tombstone.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub place: Place<'a>,
    pub meta: &'a Meta,
    pub key: Option<&'a [u8]>,
    pub value: Option<&'a [u8]>,
}

/// What a broker keeps beside a record, as far as the form has it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Meta {
    pub topic: Option<Arc<str>>,
    pub partition: Option<i32>,
    pub offset: Option<i64>,
    /// Milliseconds since the epoch.
    pub timestamp: Option<i64>,
    /// In order; a key may come more than once. Pulsar's properties are headers too.
    pub headers: Vec<Header>,
    /// Pulsar's stand-in for a prefix.
    pub schema_version: Option<i64>,
    /// Pulsar's stand-in for an offset.
    pub message_id: Option<MessageId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    pub key: String,
    pub value: Option<Vec<u8>>,
}

impl Meta {
    /// For the forms that keep none.
    pub const NONE: &'static Self = &Self {
        topic: None,
        partition: None,
        offset: None,
        timestamp: None,
        headers: Vec::new(),
        schema_version: None,
        message_id: None,
    };
}

/// Where a record stands: `dump.hex, record 3 (line 4)` or `orders/0@17`.
#[derive(Clone, Copy, Debug)]
pub struct Place<'a> {
    pub input: &'a str,
    /// From 1, across all inputs.
    pub number: u64,
    pub(super) spot: Spot,
    pub(super) meta: &'a Meta,
}

/// Where in its input a record starts.
#[derive(Clone, Copy, Debug)]
pub(super) enum Spot {
    /// The input is this one record.
    Whole,
    Line(u64),
    Byte(u64),
    /// Partition and offset say it all.
    Topic,
    /// Only its number tells.
    Counted,
}

impl<'a> Place<'a> {
    /// The place of a record that was made rather than read.
    pub const fn new(input: &'a str, number: u64) -> Self {
        Self { input, number, spot: Spot::Counted, meta: Meta::NONE }
    }
}

impl Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { input, number, spot, meta } = *self;
        let position = match (&meta.topic, meta.partition, meta.offset) {
            (Some(topic), Some(partition), Some(offset)) => {
                Some(format!("{topic}/{partition}@{offset}"))
            }
            (Some(topic), ..) if let Some(id) = meta.message_id => Some(format!("{topic}@{id}")),
            (_, _, offset) => offset.map(|offset| format!("offset {offset}")),
        };
        let (unit, at) = match (spot, &position) {
            (Spot::Whole, _) => return f.write_str(input),
            (Spot::Topic, Some(position)) => return f.write_str(position),
            (Spot::Counted, Some(position)) => {
                return write!(f, "{input}, record {number} ({position})");
            }
            (Spot::Topic | Spot::Counted, None) => return write!(f, "{input}, record {number}"),
            (Spot::Line(line), _) => (" (line ", line),
            (Spot::Byte(byte), _) => (" (byte ", byte),
        };
        let [first, second] = &mut [itoa::Buffer::new(); 2];
        write_all(f, [input, ", record ", first.format(number), unit, second.format(at)])?;
        position.iter().try_for_each(|position| write_all(f, [", ", position]))?;
        f.write_str(")")
    }
}

/// Input that could not be made a record: a bad line, a failed checksum, a torn tail.
#[derive(Clone, Debug)]
pub struct BrokenInput {
    pub(super) input: Arc<str>,
    pub(super) number: u64,
    pub(super) spot: Spot,
    /// What is wrong and what to do about it, without the place.
    pub cause: String,
    /// The input as it stood, for `--rejects`.
    pub bytes: Vec<u8>,
    /// The form has no way to find the next record, so the rest of this input was not read, and
    /// is not in `bytes` either. A copy that went on would lose it.
    pub hides_rest: bool,
}

impl BrokenInput {
    pub fn place(&self) -> Place<'_> {
        Place { spot: self.spot, ..Place::new(&self.input, self.number) }
    }

    /// All that is to be said of it but its place.
    pub fn message(&self) -> impl Display {
        let rest = if self.hides_rest { "\nNothing after this point was read." } else { "" };
        fmt::from_fn(move |f| write!(f, "{}{rest}", self.cause))
    }
}

impl Display for BrokenInput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place(), self.message())
    }
}

impl std::error::Error for BrokenInput {}
