//! Why a plan cannot be carried out. Each names its way on.

use std::sync::Arc;

use super::error::{CopyError, MergedKeys};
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
        "cannot read the source's configs of {0}, so a new topic might lose its records; create \
         the topic yourself, or log in as a user with the DescribeConfigs ACL. MSK's IAM and \
         tokens from a command or a file cannot read configs"
    )]
    UnknownConfig(Arc<str>),
    #[error(
        "the target's {topic} has {} and the source {needs}; records keep their partition, so add \
         partitions, or pass `copy` --repartition",
        count(*has, "partition")
    )]
    FewerPartitions { topic: Arc<str>, has: i32, needs: i32 },
    #[error(
        "the target holds records from elsewhere in {}, such as {first}; --append adds the copy \
         after them",
        count(*partitions, "partition")
    )]
    Foreign { partitions: usize, first: String },
    #[error(
        "the source's {0} is not what earlier runs copied from: it was truncated or recreated, or \
         is in another cluster with the same ID; copy to an empty target, or under a new --group"
    )]
    ReplacedSource(Partition),
    #[error(
        "the source's {topic} was deleted and recreated since it was copied from: its ID was {was}, \
         and is {is}; copy to an empty target, or with --append under a new --group"
    )]
    RemadeSource { topic: Arc<str>, was: String, is: String },
    #[error(
        "the source's {0} no longer has the last records that were copied, and no topic ID tells \
         whether it was recreated; if it was not, pass --allow-loss continuity"
    )]
    UnknownSource(Arc<str>),
    #[error(
        "no progress is stored for {0}, and the source has deleted its oldest records, so a new \
         record could pass for a copied one that it equals, timestamp too; if your producers write \
         no such twins, pass --allow-loss continuity"
    )]
    OnlyLikeness(Partition),
    #[error(
        "{0} is not what an earlier run copied: that run had another ID map or other flags, or the \
         source was recreated; resume as that run did, or copy to an empty target"
    )]
    OtherEdits(String),
    #[error(
        "an earlier run copied {0} with another new ID for some old one; resume with that run's \
         ID map, or copy to an empty target"
    )]
    OtherIds(Arc<str>),
    #[error(
        "the copy of {0} began with another --id-map, --part, --drop-header or conversion; resume \
         with the same. If that made no difference to what is copied, pass --allow-loss continuity"
    )]
    OtherFlags(Arc<str>),
    #[error("{}", CopyError::ReplacedTarget(.0.clone()))]
    ReplacedTarget(Partition),
    #[error(
        "the copy to {0} began with a different --repartition or number of partitions; resume \
         with the same, or copy to an empty topic"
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
         Choose:\n--keep-partitions keeps each partition's order, and groups can move. But \
         producers send new records of such a key to another partition, so order and compaction \
         no longer hold for it.\n--repartition puts each key where Java's producer does, so order \
         and compaction hold for each key. The order between keys is lost, and a group can move \
         only once it has no lag.",
        count(*records, "record")
    )]
    Keys { topic: Arc<str>, records: u64, moved: u64 },
    #[error(transparent)]
    MergedKeys(MergedKeys),
    #[error("{0}\n--on-error drop skips them.")]
    Damage(String),
    #[error("the group {0} is active on the target; stop its consumers there")]
    ActiveGroup(String),
    #[error("the group {0} has no offsets in these topics on the source; check its name")]
    NoGroup(String),
    #[error(
        "the group {group} has yet to read {partition}, and its offset cannot be translated, \
         because those records are repartitioned; let it read to the end first"
    )]
    ScatteredGroup { group: String, partition: Partition },
    #[error("the group {group} is at offset {offset} of {partition}, which {why}")]
    LostGroup { group: String, partition: Partition, offset: i64, why: &'static str },
    #[error(
        "the group {group} would skip the target's {partition}@{offset}, which the source does not \
         have; let it read that first, or to skip it, set its offset there to {place} with \
         kafka-consumer-groups --reset-offsets"
    )]
    SkippingGroup { group: String, partition: Partition, offset: i64, place: i64 },
}

impl Obstacle {
    /// Whether the stored progress says nothing of what is left to copy.
    pub const fn voids_lag(&self) -> bool {
        matches!(
            self,
            Self::FewerPartitions { .. }
                | Self::ReplacedSource(_)
                | Self::RemadeSource { .. }
                | Self::UnknownSource(_)
                | Self::ReplacedTarget(_)
                | Self::OtherSpread(_)
        )
    }

    /// Whether a comparison would be of the wrong things, or of too few.
    pub const fn voids_proof(&self) -> bool {
        matches!(
            self,
            Self::FewerPartitions { .. }
                | Self::Foreign { .. }
                | Self::ReplacedSource(_)
                | Self::RemadeSource { .. }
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
    Epoch,
    Expired,
    Present,
    SplitKey,
    MaybeLong,
    MaybeLongKey,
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
                "Complete the ID map, name the prefix with --prefix, leave keys alone with --part \
                 value, or pass --on-error keep or drop.",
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
            Self::Epoch => (
                "would lose the timestamp 0, which the Kafka client cannot write",
                "--allow-loss timestamps gives them the time of writing.",
            ),
            Self::Expired => (
                "would be deleted at once by retention",
                "Raise the target's retention.ms, or pass --allow-loss retention.",
            ),
            Self::Present => (
                "would be on the target twice",
                "Copy to an empty topic, or pass --allow-loss duplicates.",
            ),
            Self::SplitKey => (
                "would lose the order of a key that is also in another partition",
                "Leave out --repartition, or pass --allow-loss order. After compaction, such a key \
                 may keep its older value.",
            ),
            Self::MaybeLong => (
                "may be Kafka longs that only start like a schema ID",
                "All its values have eight bytes. If they have IDs, pass -r or --prefix; if not, \
                 copy this topic without --id-map, or with --part key.",
            ),
            Self::MaybeLongKey => (
                "may have a Kafka long for a key, which only starts like a schema ID",
                "Other keys there have eight bytes and no ID. If all are longs, pass --part value; \
                 if not, pass --prefix.",
            ),
        }
    }
}
