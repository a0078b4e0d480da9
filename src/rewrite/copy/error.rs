//! Why a copy cannot be planned, made or verified.

use std::sync::Arc;

use crate::detect::RunError;
use crate::prefix::SchemaId;
use crate::records::{BrokenInput, InputError, KafkaError, OutputError, Partition};

pub type Result<T, E = CopyError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum CopyError {
    #[error(transparent)]
    Kafka(#[from] KafkaError),
    #[error(transparent)]
    Run(#[from] RunError),
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Output(#[from] OutputError),
    #[error(transparent)]
    Damage(#[from] Box<BrokenInput>),
    #[error(transparent)]
    Glob(#[from] globset::Error),
    #[error("{0} has no such topic; name one, or several by a glob such as 'shop.*'")]
    NoTopics(String),
    #[error(
        "{0} may hold several topics, which keep their names; leave the topic out of the target"
    )]
    SeveralIntoOne(String),
    #[error("some records of {0} name no topic; add /TOPIC to the target")]
    Nameless(String),
    #[error(
        "the group {0} on the target has offsets that are not this copy's progress; \
         name another with --group"
    )]
    ForeignGroup(String),
    #[error("{0}: its key gets new bytes; pass --keep-partitions or --repartition")]
    KeyChanges(String),
    #[error(transparent)]
    MergedKeys(#[from] MergedKeys),
    #[error("{0} has gained partitions; run the same command again")]
    Grown(String),
    #[error("the source has a new topic, {0}, that the glob matches; run the same command again")]
    NewTopic(String),
    #[error(
        "the target's {0} has lost records that were copied: it was truncated or recreated; copy \
         again under a new --group"
    )]
    ReplacedTarget(Partition),
    #[error("the target refused to create {topic}: {why}")]
    NotCreated { topic: String, why: String },
    /// At a record that cannot be copied, which has been reported.
    #[error("stopped")]
    Stopped,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "the keys of {topic} have the IDs {} and {}, which the map makes one, so compaction may take two \
     keys for one; give each an ID of its own, or pass --allow-loss keys",
    ids[0],
    ids[1]
)]
pub struct MergedKeys {
    pub topic: Arc<str>,
    pub ids: [SchemaId; 2],
}

impl From<&BrokenInput> for CopyError {
    fn from(damage: &BrokenInput) -> Self {
        Self::Damage(damage.clone().into())
    }
}
