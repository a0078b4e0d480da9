//! Why a plan cannot be carried out. Each names its way on.

use std::sync::Arc;

use crate::records::{KafkaError, Partition};
use crate::wire::count;

#[derive(Debug, thiserror::Error)]
pub enum Obstacle {
    #[error(transparent)]
    ReadOnly(KafkaError),
    #[error("the target has no such topic as {0}; create it first, or pass `copy` --create-topics")]
    NoTopic(Arc<str>),
    #[error("the target would not create {topic}: {why}\n--topic-config KEY=VALUE sets a config.")]
    NotCreatable { topic: String, why: String },
    #[error(
        "the source does not tell the configs of {0}, so a new topic might lose its records; \
         create the topic yourself, or log in as a user with the DescribeConfigs ACL, \
         and neither with MSK's IAM nor with a token from a command or a file"
    )]
    UnknownConfig(Arc<str>),
    #[error(
        "the target's {topic} has {} and the source {needs}; records keep their partition, \
         so add more, or pass `copy` --repartition",
        count(*has, "partition")
    )]
    FewerPartitions { topic: Arc<str>, has: i32, needs: i32 },
    #[error(
        "the target holds records from elsewhere in {}, such as {first}; \
         --append adds the copy behind them",
        count(*partitions, "partition")
    )]
    Foreign { partitions: usize, first: String },
    #[error(
        "the source's {0} is not what was copied from: it was truncated or made anew, or is of \
         another cluster with the same ID; copy to an empty target, or under a new --group"
    )]
    ReplacedSource(Partition),
    #[error(
        "{0} was copied otherwise than this run would copy it; go on with the ID map and the \
         flags that the copy began with, or copy to an empty target"
    )]
    OtherEdits(String),
    #[error(
        "the target's {0} has lost records that were copied: it was truncated or made anew; \
         copy again under a new --group"
    )]
    ReplacedTarget(Partition),
    #[error(
        "the copy to {0} began with another choice of --repartition, or another number of \
         partitions; go on as it began, or copy to an empty topic"
    )]
    OtherSpread(Arc<str>),
    #[error(
        "the target's {0} replaces timestamps; set its message.timestamp.type to CreateTime, \
         or pass --allow-loss timestamps"
    )]
    Stamps(Arc<str>),
    #[error("{} of {topic} {}, the first being {first}\n{}", count(*records, "record"), misfit.says().0, misfit.says().1)]
    Records { topic: Arc<str>, misfit: Misfit, records: u64, first: String },
    #[error(
        "the keys of {} of {topic} get new bytes, and {moved} of those hash to another partition. \
         Choose:\n\
         --keep-partitions keeps each partition's order, and groups can move. But producers put \
         new records of such a key elsewhere, where order and compaction do not reach the old ones.\n\
         --repartition puts each key where Java's producer does, so order and compaction hold for \
         each key. The order between keys is lost, and a group can move only once it has read all.",
        count(*records, "record")
    )]
    Keys { topic: Arc<str>, records: u64, moved: u64 },
    #[error("{0}\n--on-error drop passes that.")]
    Damage(String),
    #[error("the group {0} is active on the target; stop its consumers there")]
    ActiveGroup(String),
    #[error("the group {0} has no offsets in these topics on the source; check its name")]
    NoGroup(String),
    #[error(
        "the group {group} has yet to read {partition}, whose records are spread over the target's \
         partitions, so no offsets there stand for its place; let it read to the end first"
    )]
    ScatteredGroup { group: String, partition: Partition },
    #[error(
        "the group {group} stands at offset {offset} of {partition}, which {why}; \
         so its place on the target is not known"
    )]
    LostGroup { group: String, partition: Partition, offset: i64, why: &'static str },
    #[error(
        "the group {group} would skip the target's {partition}@{offset}, which the source does not \
         have; let it read that first, or to skip it, set its offset there to {place} with \
         kafka-consumer-groups --reset-offsets"
    )]
    SkippingGroup { group: String, partition: Partition, offset: i64, place: i64 },
}

impl Obstacle {
    /// Whether a comparison would be of the wrong things, or of too few.
    pub const fn voids_proof(&self) -> bool {
        matches!(
            self,
            Self::FewerPartitions { .. }
                | Self::Foreign { .. }
                | Self::ReplacedSource(_)
                | Self::NoGroup(_)
                | Self::ScatteredGroup { .. }
        )
    }
}

/// Why a record cannot be copied as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Misfit {
    Unjudged,
    Unconvertible,
    TooLarge,
    Keyless,
    Untimely,
    Expired,
}

impl Misfit {
    /// What is wrong, and the way on.
    const fn says(self) -> (&'static str, &'static str) {
        match self {
            Self::Unjudged => (
                "cannot be judged by --where or --key",
                "Pass their schema with -r or -s, or leave them out with --on-error drop.",
            ),
            Self::Unconvertible => (
                "cannot be converted",
                "Complete the ID map, leave keys alone with --part value, \
                 or pass --on-error keep or drop.",
            ),
            Self::TooLarge => ("would be too large", "Raise the target's max.message.bytes."),
            Self::Keyless => (
                "would be refused for having no key",
                "Take compact out of the target's cleanup.policy.",
            ),
            Self::Untimely => (
                "would be refused for the timestamp",
                "Raise the target's message.timestamp.after.max.ms or \
                 message.timestamp.before.max.ms.",
            ),
            Self::Expired => (
                "would be deleted at once for age",
                "Raise the target's retention.ms, or pass --allow-loss retention.",
            ),
        }
    }
}
