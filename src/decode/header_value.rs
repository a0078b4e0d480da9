//! What a header's bytes stand for. Frameworks say in headers where a dead letter came from and
//! why it failed, each in its own encoding.

use crate::detect::as_text;
use crate::records::Header;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeaderValue<'a> {
    Null,
    Text(&'a str),
    Bytes(&'a [u8]),
    Number(i64),
    /// Milliseconds since the epoch.
    Time(i64),
    StackTrace(&'a str),
}

impl<'a> HeaderValue<'a> {
    /// A known name with bytes that its framework would not write is like any other header.
    pub fn of(header: &'a Header) -> Self {
        let Some(bytes) = header.value.as_deref() else { return Self::Null };
        let text = as_text(bytes);
        let known = || match header.key.as_str() {
            "__connect.errors.partition" | "__connect.errors.offset" | "__connect.errors.task.id" => {
                text?.parse().ok().map(Self::Number)
            }
            // Spring Kafka's dead letters and retry topics, and Spring Cloud Stream's dead letters.
            "kafka_dlt-original-partition"
            | "kafka_original-partition"
            | "x-original-partition"
            | "kafka_deliveryAttempt" => big_endian(bytes, &[4]).map(Self::Number),
            "kafka_dlt-original-offset" | "kafka_original-offset" | "x-original-offset" => {
                big_endian(bytes, &[8]).map(Self::Number)
            }
            "kafka_dlt-original-timestamp" | "kafka_original-timestamp" | "x-original-timestamp" => {
                big_endian(bytes, &[8]).map(Self::Time)
            }
            // Java's BigInteger, which takes no more bytes than it needs. Newer counts are ints.
            "retry_topic-attempts" => big_endian(bytes, &[1, 4]).map(Self::Number),
            "retry_topic-original-timestamp" | "retry_topic-backoff-timestamp" => {
                big_endian(bytes, &[6]).map(Self::Time)
            }
            "__connect.errors.exception.stacktrace"
            | "kafka_dlt-exception-stacktrace"
            | "kafka_dlt-key-exception-stacktrace"
            | "kafka_exception-stacktrace"
            | "kafka_key-exception-stacktrace"
            // The message in it may quote a payload's bytes.
            | "x-exception-stacktrace" => str::from_utf8(bytes).ok().map(Self::StackTrace),
            _ => None,
        };
        known().or(text.map(Self::Text)).unwrap_or(Self::Bytes(bytes))
    }
}

/// A signed number of one of these sizes. What looks like digits was written by someone else.
fn big_endian(bytes: &[u8], sizes: &[usize]) -> Option<i64> {
    if !sizes.contains(&bytes.len()) || bytes.iter().all(u8::is_ascii_digit) {
        return None;
    }
    let (&first, rest) = bytes.split_first()?;
    Some(rest.iter().fold(first.cast_signed().into(), |n: i64, &byte| n << 8 | i64::from(byte)))
}
