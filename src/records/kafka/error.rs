//! Why a topic cannot be read or written. No message holds a property's value.

use std::error::Error;
use std::fmt::{self, Display};
use std::ops::Range;

use crate::wire::count;

#[derive(Debug, thiserror::Error)]
pub enum KafkaError {
    #[error(
        "a topic is written kafka://HOST:PORT/TOPIC or @PROFILE/TOPIC, its name in letters, digits, \
         ., _ and -; one record is …/TOPIC/PARTITION@OFFSET. Write ./ before a file's name that \
         starts with @"
    )]
    Address,
    #[error(
        "a topic's address takes no credentials; \
         put sasl.username and sasl.password in a file, and pass it with -F"
    )]
    Credentials,
    #[error("{address}: {cause}")]
    At { address: String, cause: Box<Cause> },
}

impl KafkaError {
    pub fn cause(&self) -> Option<&Cause> {
        if let Self::At { cause, .. } = self { Some(cause) } else { None }
    }

    /// Whether the same may work a little later.
    pub fn may_pass(&self) -> bool {
        matches!(
            self.cause(),
            Some(
                Cause::Unreachable { .. }
                    | Cause::Offline { .. }
                    | Cause::Silent { .. }
                    | Cause::Setback { .. }
                    | Cause::NotAcknowledged { advice: None, .. }
            )
        )
    }
}

/// A `why` is librdkafka's own text, without secrets.
#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[cfg(not(feature = "kafka"))]
    #[error("{}, or pipe kcat -J into --read kcat", crate::system::feature::MissingFeature::KAFKA)]
    NotBuilt,
    #[error(transparent)]
    Settings(Box<dyn Error + Send + Sync>),
    #[error("cannot set up the client: {why}")]
    Setup { why: String },
    #[error("cannot reach a broker: {why}\n{advice}")]
    Unreachable { why: String, advice: String },
    #[error("cannot {doing}: {why}")]
    Failed { doing: &'static str, why: String },
    #[error("cannot {doing}: {why}")]
    Setback { doing: &'static str, why: String },
    #[error("{partition} has no leader; start a broker that has a replica of it")]
    Offline { partition: String },
    #[error("cannot use the group {group}: {why}")]
    NoGroup { group: String, why: String },
    #[error(
        "this user may not describe every group that matches {stem}*, so a glob could miss some; \
         name each group, or grant the Describe ACL for that prefix"
    )]
    HiddenGroups { stem: String },
    #[error("the group {group} is active; stop its consumers, and run again")]
    ActiveGroup { group: String },
    #[error(
        "this cluster advertises {broker}, where another cluster answers; \
         correct its advertised.listeners"
    )]
    ForeignBroker { broker: String },
    #[error("there is no such topic; check its name, or create it first")]
    NoTopic,
    #[error("there is no such topic: no name matches this glob")]
    NoMatch,
    #[error(
        "the group {group} has committed no offset here; check its name, \
         as with kafka-consumer-groups --list"
    )]
    NoCommits { group: String },
    #[error("this user may not {action} the topic; check its name and its ACLs")]
    Forbidden { action: &'static str },
    #[error("there is no partition {missing}; the topic has {}, from 0", count(*has, "partition"))]
    NoPartition { missing: i32, has: i32 },
    #[error("there is no offset {offset}: {}", list(holdings))]
    NoOffset { offset: i64, holdings: Vec<Holding> },
    #[error(
        "there is no record at offset {offset}: compaction has removed it, or it belongs to an \
         aborted transaction, or it is a transaction's marker; \
         --from-offset {offset} --count 1 reads the next one"
    )]
    NoRecord { offset: i64 },
    #[error("the address and the flags both choose a partition or offset; use one or the other")]
    PositionAndFlags,
    #[error("an output cannot have a partition or offset; remove them from this address")]
    PositionInTarget,
    #[error(
        "offset {next} is to be read next, but {holding}; the topic was truncated or recreated, \
         so start again"
    )]
    Truncated { next: i64, holding: Holding },
    #[error(
        "no record for {seconds} s before the end was reached: {why}\n\
         -X socket.timeout.ms=N sets how long to wait."
    )]
    Silent { seconds: u64, why: String },
    #[error(
        "the topic was deleted and recreated while it was being read; read it again from its \
         start, or copy it to an empty topic"
    )]
    Recreated,
    #[error(
        "this is the source topic itself; write to another, \
         or if the clusters should differ, check their advertised.listeners"
    )]
    SameTopic,
    #[error(
        "this may be the source topic itself: both have the cluster ID {id}, and their offsets \
         match; write to another topic, or give each cluster its own ID"
    )]
    SameClusterId { id: String },
    #[error(
        "this cluster and the source's both advertise the broker {broker}, so a client reaches \
         only one of them; correct their advertised.listeners, \
         or within one cluster, give both sides the same brokers"
    )]
    SameBroker { broker: String },
    #[error(
        "the topic has {} and the source {needs}; records keep their partition, so add partitions",
        count(*has, "partition")
    )]
    FewerPartitions { has: i32, needs: i32 },
    #[error("{place} is from partition {partition}, but the topic has {}", count(*has, "partition"))]
    ForeignPartition { place: String, partition: i32, has: i32 },
    #[error("{record}: {why}")]
    Unwelcome { record: String, why: Unwelcome },
    #[error(
        "{record} was not acknowledged: {why}\n{}",
        advice.unwrap_or("Records before and after it may have been written.")
    )]
    NotAcknowledged { record: String, why: String, advice: Option<&'static str> },
}

const CHOOSE_A_PARTITION: &str =
    "--keep-partitions takes each row's own partition, and --repartition that of Java's producer.";

/// Why a topic would refuse a record, or not hold it as it is.
#[derive(Debug, thiserror::Error)]
pub enum Unwelcome {
    #[error("it is from partition {partition}, but the topic has {}", count(*has, "partition"))]
    Partition { partition: i32, has: i32 },
    #[error("it has no key, which a compacted topic needs")]
    NoKey,
    #[error(
        "it has {size} bytes, and the topic's max.message.bytes is {limit}; raise that, or set \
         compression.type with --target-property"
    )]
    TooLarge { size: usize, limit: usize },
    #[error(
        "its timestamp, {timestamp}, is further from now than the topic's \
         message.timestamp.{side}.max.ms allows; raise that, or correct or remove the timestamp"
    )]
    Untimely { timestamp: i64, side: &'static str },
    #[error(
        "its timestamp is 0, which the Kafka client cannot write; \
         --allow-loss timestamps gives it the time of writing"
    )]
    Epoch,
    #[error(
        "the topic replaces the records' timestamps; set its message.timestamp.type to CreateTime, \
         or pass --allow-loss timestamps"
    )]
    Stamped,
    #[error(
        "the topic's newest keys lie neither where Java's producer puts them nor where \
         librdkafka's does, so the partition of this key is not known\n{CHOOSE_A_PARTITION}"
    )]
    OtherPartitioner,
    #[error(
        "Java's producer and librdkafka's put this key in different partitions, and no record that \
         this user can read among the topic's newest shows which it has\n{CHOOSE_A_PARTITION}"
    )]
    UnknownPartitioner,
}

/// Offsets that were asked for and could not be read, while the others could.
#[derive(Debug, thiserror::Error)]
pub enum Gap {
    #[error(
        "offsets {} to {} of partition {partition} were deleted before they were read; \
         check the topic's retention",
        offsets.start,
        offsets.end - 1
    )]
    Deleted { partition: i32, offsets: Range<i64> },
    #[error(
        "an open transaction holds back offsets {} to {} of partition {partition}\nRun again once \
         it has ended, or wait longer with -X socket.timeout.ms=N. Except in `copy`, \
         --uncommitted reads records that may still be aborted.",
        offsets.start,
        offsets.end - 1
    )]
    OpenTransaction { partition: i32, offsets: Range<i64> },
}

/// The offsets that a partition has.
#[derive(Debug)]
pub struct Holding {
    pub partition: i32,
    pub offsets: Range<i64>,
}

impl Display for Holding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { partition, offsets } = self;
        if offsets.is_empty() {
            return write!(f, "partition {partition} is empty");
        }
        write!(f, "partition {partition} holds offsets {} to {}", offsets.start, offsets.end - 1)
    }
}

fn list(holdings: &[Holding]) -> String {
    holdings.iter().take(8).map(Holding::to_string).collect::<Vec<_>>().join(", ")
}
