//! What the brokers have said of the records that were sent.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use rdkafka::error::RDKafkaErrorCode as Code;
use rdkafka::message::{BorrowedMessage, Message as _, Timestamp};
use rdkafka::producer::{DeliveryResult, ProducerContext};

use super::link::{Context, Role, lock};
use super::offsets::{Partition, Ranges};

/// A time of appending that is further from ours is from no clock: a mock broker gives a constant.
const CLOCK_SKEW_MS: u64 = 86_400_000;

/// Reports come only while the writer's thread polls, so nothing here is ever contended.
#[derive(Default)]
pub struct Ledger {
    /// The weight of all records that have had their report.
    settled: AtomicU64,
    has_failed: AtomicBool,
    book: Mutex<Book>,
}

#[derive(Default)]
struct Book {
    acknowledged: u64,
    written: Ranges,
    /// Reports come batch by batch, so this range is not yet among the others.
    newest: Option<(Partition, Range<i64>)>,
    /// Of the first record that did not arrive as it was.
    refusal: Option<Refusal>,
}

/// Travels with a record.
#[derive(Clone, Copy)]
pub struct Sent {
    pub number: u64,
    pub source_offset: Option<i64>,
    pub weight: u64,
    pub must_keep_timestamp: bool,
}

#[derive(Clone)]
pub struct Refusal {
    pub sent: Sent,
    /// Its number is negative if none was chosen.
    pub partition: Partition,
    /// `None` if it arrived, but got the broker's timestamp.
    pub code: Option<Code>,
}

impl Refusal {
    /// Whether the record only went down with another.
    pub const fn is_echo(&self) -> bool {
        matches!(
            self.code,
            Some(Code::PurgeQueue | Code::PurgeInflight | Code::Fatal | Code::State)
        )
    }
}

impl Ledger {
    #[inline]
    pub fn settled(&self) -> u64 {
        self.settled.load(Relaxed)
    }

    #[inline]
    pub fn has_failed(&self) -> bool {
        self.has_failed.load(Relaxed)
    }

    pub fn acknowledged(&self) -> u64 {
        lock(&self.book).acknowledged
    }

    pub fn refusal(&self) -> Option<Refusal> {
        lock(&self.book).refusal.clone()
    }

    /// The offsets of the records that were acknowledged since the last call.
    pub fn take_written(&self) -> Ranges {
        let mut book = lock(&self.book);
        book.turn_to(None);
        std::mem::take(&mut book.written)
    }

    #[cold]
    pub fn refuse(&self, refusal: Refusal) {
        let first = &mut lock(&self.book).refusal;
        if first.as_ref().is_none_or(|first| first.is_echo() && !refusal.is_echo()) {
            *first = Some(refusal);
        }
        self.has_failed.store(true, Relaxed);
    }

    fn acknowledge(&self, message: &BorrowedMessage<'_>) {
        let (mut book, offset) = (lock(&self.book), message.offset());
        book.acknowledged += 1;
        match &mut book.newest {
            // The broker does not say where it has a batch that was sent twice.
            _ if offset < 0 => {}
            Some((at, range))
                if at.number == message.partition() && *at.topic == *message.topic() =>
            {
                widen(range, offset..offset + 1);
            }
            _ => book.turn_to(Some((partition_of(message), offset..offset + 1))),
        }
    }
}

impl Book {
    fn turn_to(&mut self, next: Option<(Partition, Range<i64>)>) {
        if let Some((partition, range)) = std::mem::replace(&mut self.newest, next) {
            widen(self.written.entry(partition).or_insert(range.clone()), range);
        }
    }
}

fn widen(range: &mut Range<i64>, by: Range<i64>) {
    *range = range.start.min(by.start)..range.end.max(by.end);
}

fn partition_of(message: &BorrowedMessage<'_>) -> Partition {
    Partition { topic: message.topic().into(), number: message.partition() }
}

fn is_stamped(message: &BorrowedMessage<'_>) -> bool {
    let Timestamp::LogAppendTime(time) = message.timestamp() else { return false };
    Timestamp::now().to_millis().is_some_and(|now| now.abs_diff(time) < CLOCK_SKEW_MS)
}

impl Role for Ledger {
    const WRITES: bool = true;
}

impl ProducerContext for Context<Ledger> {
    type DeliveryOpaque = Box<Sent>;

    fn delivery(&self, result: &DeliveryResult<'_>, sent: Box<Sent>) {
        let ledger = &self.role;
        ledger.settled.store(ledger.settled() + sent.weight, Relaxed);
        let (message, code) = match result {
            Ok(message) => {
                ledger.acknowledge(message);
                if !(sent.must_keep_timestamp && is_stamped(message)) {
                    return;
                }
                (message, None)
            }
            Err((error, message)) => {
                (message, Some(error.rdkafka_error_code().unwrap_or(Code::Fail)))
            }
        };
        ledger.refuse(Refusal { sent: *sent, partition: partition_of(message), code });
    }
}
