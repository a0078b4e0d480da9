//! Moving a consumer group past one record, and past no other.

use std::sync::Arc;

use crate::records::{
    Address, Cluster, Commit, Commits, Group, Input, InputError, KafkaError, Partition, Selection,
    TopicAddress, Watcher,
};
use crate::system::Properties;

/// The plan. Making it has only read.
pub struct Skip {
    pub group: String,
    pub partition: Partition,
    /// Of the record.
    pub offset: i64,
    pub committed: Option<i64>,
    pub obstacles: Vec<SkipObstacle>,
    /// What the group's own consumer keeps with its commit, as Kafka Streams does its time.
    metadata: String,
    client: Group,
}

#[derive(Debug, thiserror::Error)]
pub enum SkipObstacle {
    #[error("the group is active; stop its consumers, and run again")]
    Active,
    #[error(
        "the group has yet to read {partition}@{next}, and would lose every record from there on; \
         let it commit up to the record, or skip those before it one by one"
    )]
    Behind { partition: Partition, next: i64 },
    #[error(transparent)]
    ReadOnly(KafkaError),
}

#[derive(Debug, thiserror::Error)]
pub enum SkipError {
    #[error(transparent)]
    Kafka(#[from] KafkaError),
    #[error(transparent)]
    Input(#[from] InputError),
    #[error("name the record by its position, as in {0}/2@7879")]
    NoPosition(Address),
    #[error("{0}: the group {1} has no offsets in this topic; check its name")]
    NoGroup(Address, String),
    #[error(
        "{0}: there is no record at that offset; `wirelens scan --at-group` names the next one"
    )]
    NoRecord(Address),
    #[error("the group has moved since the plan, and was left where it is; run again")]
    Moved,
}

impl Skip {
    pub fn plan(
        address: &Address,
        group: &str,
        properties: &Properties,
        watcher: Arc<dyn Watcher>,
    ) -> Result<Self, SkipError> {
        let position = address.position.and_then(|at| Some((at.partition, at.offset?)));
        let (number, offset) = position.ok_or_else(|| SkipError::NoPosition(address.clone()))?;
        let first_in = |from_offset| {
            let (partitions, to_offset, count) = (vec![number], Some(offset), Some(1));
            let wanted =
                Selection { partitions, from_offset, to_offset, count, ..Selection::default() };
            let topic = TopicAddress::Kafka(address.of(&address.topic));
            let batch = Input::topic(&topic, &wanted, properties, watcher.clone())?.next_batch()?;
            Ok::<_, InputError>(batch.and_then(|it| it.iter().flatten().next()?.meta.offset))
        };
        first_in(Some(offset))?.ok_or_else(|| SkipError::NoRecord(address.clone()))?;

        let (cluster, topic) =
            (Cluster::connect(address, properties)?, Arc::<str>::from(&*address.topic));
        let all: Vec<_> = Partition::all(&topic, cluster.partitions(&topic)?).collect();
        let (client, partition) = (Group::open(&cluster, group)?, Partition::new(&topic, number));
        let mut commits = client.committed(&all)?;
        // Not every user may list groups. The broker refuses a commit for an active one anyway.
        let has_members = cluster.groups().ok().and_then(|groups| groups.get(group).copied());
        if commits.is_empty() && has_members.is_none() {
            return Err(SkipError::NoGroup(address.clone(), group.to_owned()));
        }
        let (committed, metadata) =
            commits.remove(&partition).map(|it| (it.offset, it.metadata)).unzip();
        let (group, metadata) = (group.to_owned(), metadata.unwrap_or_default());
        let mut skip =
            Self { group, partition, offset, committed, obstacles: Vec::new(), metadata, client };
        if skip.is_past() {
            return Ok(skip);
        }
        skip.obstacles.extend(cluster.permit_write().err().map(SkipObstacle::ReadOnly));
        skip.obstacles.extend((has_members == Some(true)).then_some(SkipObstacle::Active));
        // Between a commit and its next record may lie a transaction's marker, or a compacted gap.
        if committed != Some(offset) {
            let start = cluster.held(std::slice::from_ref(&skip.partition))?[&skip.partition].start;
            if let Some(next) = first_in(Some(committed.unwrap_or(start).max(start)))?
                && next < offset
            {
                skip.obstacles
                    .push(SkipObstacle::Behind { partition: skip.partition.clone(), next });
            }
        }
        Ok(skip)
    }

    /// Whether there is nothing to do.
    pub fn is_past(&self) -> bool {
        self.committed.is_some_and(|committed| committed > self.offset)
    }

    /// The plan must have no obstacles.
    pub fn apply(&self) -> Result<(), SkipError> {
        let now = self.client.committed(std::slice::from_ref(&self.partition))?;
        if now.get(&self.partition).map(|commit| commit.offset) != self.committed {
            return Err(SkipError::Moved);
        }
        let commit = Commit { offset: self.offset + 1, metadata: self.metadata.clone() };
        Ok(self.client.commit(&Commits::from([(self.partition.clone(), commit)]))?)
    }
}
