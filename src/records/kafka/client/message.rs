//! From librdkafka's message to a record.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use rdkafka::message::{BorrowedMessage, Headers as _, Message as _};

use crate::records::batch::{Batch, Details};
use crate::records::forms::records;
use crate::records::kafka::error::Gap;
use crate::records::record::{Header, Meta, Place, Record, Spot};

/// Returns whether it made a record, and not damage.
pub fn push(message: &BorrowedMessage<'_>, topic: &Arc<str>, batch: &mut Batch) -> bool {
    let (key, value) = (message.key(), message.payload());
    let meta = Meta {
        topic: Some(topic.clone()),
        partition: Some(message.partition()),
        offset: Some(message.offset()),
        timestamp: message.timestamp().to_millis(),
        ..Meta::default()
    };
    if let Some(headers) = headers(message) {
        let (key, value) = (batch.keep(key), batch.keep(value));
        batch.push_detailed(Spot::Topic, Details { meta: Meta { headers, ..meta }, key, value });
        return true;
    }
    // The rejects get all of it that can be had, as a line. Writing to memory does not fail.
    let (place, mut line) =
        (Place { input: topic, number: 0, spot: Spot::Topic, meta: &meta }, Vec::new());
    let _ = records::write(&Record { place, meta: &meta, key, value }, &mut line);
    let cause = format_args!(
        "{place} has a header whose name is not UTF-8, which Kafka requires; \
         --rejects keeps it without its headers"
    );
    batch.push_damage(Spot::Counted, cause, line.trim_ascii_end());
    false
}

/// Like damage in a file, a gap is reported in its place, and the records behind it still come.
pub fn push_gap(gap: &Gap, batch: &mut Batch) {
    batch.push_damage(Spot::Whole, gap, &[]).hides_rest = match gap {
        Gap::Deleted { .. } => false,
        Gap::OpenTransaction { .. } => true,
    };
}

/// `None` if a name is not UTF-8, on which rdkafka panics and for which it has no other way.
fn headers(message: &BorrowedMessage<'_>) -> Option<Vec<Header>> {
    let Some(headers) = message.headers() else { return Some(Vec::new()) };
    let copy = |header: rdkafka::message::Header<'_, &[u8]>| Header {
        key: header.key.to_owned(),
        value: header.value.map(<[u8]>::to_vec),
    };
    panic::catch_unwind(AssertUnwindSafe(|| headers.iter().map(copy).collect())).ok()
}
