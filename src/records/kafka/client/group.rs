//! Consumer groups: their committed offsets, and a membership that only shares out partitions.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rdkafka::consumer::{CommitMode, Consumer as _, ConsumerContext, ConsumerGroupMetadata};
use rdkafka::error::{KafkaError as ClientError, KafkaResult, RDKafkaErrorCode as Code};
use rdkafka::types::RDKafkaRespErr;
use rdkafka::{Offset, TopicPartitionList};

use super::ask::{self, OFFSETS};
use super::cluster::Cluster;
use super::link::{Consumer, Context, Orders, Role, lock};
use super::offsets::{self, Partition};
use crate::records::kafka::error::{Cause, KafkaError};

const MEMBER_DEFAULTS: [(&str, &str); 3] = [
    // How long a killed member keeps its partitions.
    ("session.timeout.ms", "10000"),
    ("heartbeat.interval.ms", "1000"),
    // A member may read much before it polls again.
    ("max.poll.interval.ms", "1800000"),
];

/// Longer than a killed member's session, or its open transaction, lasts.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Commit {
    pub offset: i64,
    pub metadata: String,
}

pub type Commits = BTreeMap<Partition, Commit>;

/// A group as seen from outside. This never joins it.
pub struct Group {
    name: String,
    consumer: Consumer<()>,
}

/// A member of a group. It fetches no record.
pub struct Member(Consumer<Assignment>);

/// What a group gave a member, in one generation.
pub struct Share {
    pub partitions: Vec<Partition>,
    rebalances: u64,
    /// With this, the broker refuses a transaction that a later generation has overtaken.
    pub(super) generation: Arc<ConsumerGroupMetadata>,
}

/// How many rebalances there were, and what the last one gave.
#[derive(Default)]
struct Assignment(Mutex<(u64, Option<Vec<Partition>>)>);

impl Group {
    pub fn open(cluster: &Cluster, name: &str) -> Result<Self, KafkaError> {
        // Otherwise the broker holds back its answer while a transaction is committing offsets.
        let link = cluster.link.clone().with("isolation.level", "read_uncommitted");
        Ok(Self { name: name.to_owned(), consumer: link.with("group.id", name).create(())? })
    }

    pub fn committed(&self, partitions: &[Partition]) -> Result<Commits, KafkaError> {
        let answer = OFFSETS.ask(&self.consumer, |wait| {
            // librdkafka reports this on the side, and lets the question wait.
            if let Some(code @ Code::GroupAuthorizationFailed) =
                self.consumer.context().trouble_code()
            {
                return Ok(Err(ClientError::OffsetFetch(code)));
            }
            match committed(&self.consumer, partitions, wait) {
                Err(error) if is_refusal(&error) => Ok(Err(error)),
                answer => answer.map(Ok),
            }
        })?;
        let link = &self.consumer.context().link;
        answer.map_err(|error| {
            let (group, why) = (self.name.clone(), link.describe(&error));
            link.address.error(Cause::NoGroup { group, why })
        })
    }

    /// The broker refuses this while the group has members.
    pub fn commit(&self, commits: &Commits) -> Result<(), KafkaError> {
        let link = &self.consumer.context().link;
        let consumer: Consumer<Orders> = link.create(Orders)?;
        // This finds the group's coordinator, with the patience that a commit lacks.
        let partitions: Vec<_> = commits.keys().cloned().collect();
        OFFSETS.ask(&consumer, |wait| committed(&consumer, &partitions, wait))?;
        commit(&consumer, commits).map_err(|error| match error.rdkafka_error_code() {
            Some(
                Code::UnknownMemberId
                | Code::IllegalGeneration
                | Code::RebalanceInProgress
                | Code::StaleMemberEpoch,
            ) => link.address.error(Cause::ActiveGroup { group: self.name.clone() }),
            _ => link.failed("commit a group's offsets", &error),
        })
    }
}

impl Member {
    pub fn join(cluster: &Cluster, group: &str, topics: &[&str]) -> Result<Self, KafkaError> {
        let link = (cluster.link.clone().with("group.id", group))
            .with("isolation.level", "read_committed");
        let link =
            MEMBER_DEFAULTS.iter().fold(link, |it, &(key, value)| it.with_default(key, value));
        let consumer: Consumer<Assignment> = link.create(Assignment::default())?;
        consumer.subscribe(topics).map_err(|error| link.failed("join the group", &error))?;
        Ok(Self(consumer))
    }

    /// `None` if the wait ends because `gives_up` says so.
    pub fn await_share(&self, gives_up: impl Fn() -> bool) -> Result<Option<Share>, KafkaError> {
        let (context, began) = (self.0.context(), Instant::now());
        let mut wait = Duration::from_millis(1);
        while !gives_up() {
            self.poll(std::mem::replace(&mut wait, Duration::from_millis(100)))?;
            let (rebalances, partitions) = lock(&context.role.0).clone();
            // A member that was thrown out has no generation, and the broker would check none.
            if let Some((partitions, generation)) = partitions.zip(self.0.group_metadata())
                && !self.0.assignment_lost()
            {
                return Ok(Some(Share { partitions, rebalances, generation: generation.into() }));
            }
            if began.elapsed() > PATIENCE {
                let (doing, why) = ("join the group", context.trouble());
                return Err(context.link.address.error(Cause::Setback { doing, why }));
            }
        }
        Ok(None)
    }

    /// Lets a rebalance happen, for as long as `wait`. Returns whether none has.
    pub fn keeps(&self, share: &Share, wait: Duration) -> Result<bool, KafkaError> {
        self.poll(wait)?;
        Ok(lock(&self.0.context().role.0).0 == share.rebalances)
    }

    /// Waits for any transaction that is committing these offsets.
    pub fn committed(&self, partitions: &[Partition]) -> Result<Commits, KafkaError> {
        let link = &self.0.context().link;
        committed(&self.0, partitions, PATIENCE)
            .map_err(|why| link.setback("read the progress", &why))
    }

    pub fn commit(&self, commits: &Commits) -> Result<(), KafkaError> {
        let link = &self.0.context().link;
        commit(&self.0, commits).map_err(|why| link.setback("commit the progress", &why))
    }

    fn poll(&self, wait: Duration) -> Result<(), KafkaError> {
        let end = Instant::now() + wait;
        while let Some(Err(error)) = self.0.poll(end.saturating_duration_since(Instant::now())) {
            // Not every broker knows of a new topic at once.
            let is_early = error.rdkafka_error_code() == Some(Code::UnknownTopicOrPartition);
            if !is_early && !ask::is_passing(&error) {
                return Err(self.0.context().link.failed("join the group", &error));
            }
        }
        Ok(())
    }
}

impl Role for Assignment {
    const WRITES: bool = true;
}

impl ConsumerContext for Context<Assignment> {
    /// Notes the partitions, and has the consumer take none.
    fn rebalance(
        &self,
        consumer: &Consumer<Assignment>,
        event: RDKafkaRespErr,
        list: &mut TopicPartitionList,
    ) {
        let is_given = event == RDKafkaRespErr::RD_KAFKA_RESP_ERR__ASSIGN_PARTITIONS;
        // These fail only for a consumer that is closing.
        let _ = if is_given {
            consumer.assign(&TopicPartitionList::new())
        } else {
            consumer.unassign()
        };
        let mut state = lock(&self.role.0);
        *state =
            (state.0 + 1, is_given.then(|| list.elements().iter().map(Partition::of).collect()));
    }
}

fn is_refusal(error: &ClientError) -> bool {
    matches!(
        error.rdkafka_error_code(),
        Some(Code::UnsupportedFeature | Code::UnsupportedVersion | Code::GroupAuthorizationFailed)
    )
}

fn committed<R>(
    consumer: &Consumer<R>,
    partitions: &[Partition],
    wait: Duration,
) -> KafkaResult<Commits>
where
    Context<R>: ConsumerContext,
{
    let mut commits = Commits::new();
    for partitions in partitions.chunks(offsets::PER_REQUEST) {
        let question =
            offsets::list(partitions.iter().map(|partition| (partition, Offset::Invalid)))?;
        let answer = consumer.committed_offsets(question, wait)?;
        for element in answer.elements() {
            element.error()?;
            if let Offset::Offset(offset) = element.offset() {
                let metadata = element.metadata().to_owned();
                commits.insert(Partition::of(&element), Commit { offset, metadata });
            }
        }
    }
    Ok(commits)
}

fn commit<R: Role>(consumer: &Consumer<R>, commits: &Commits) -> KafkaResult<()>
where
    Context<R>: ConsumerContext,
{
    const { assert!(R::WRITES) };
    consumer.commit(&list(commits)?, CommitMode::Sync)
}

pub fn list(commits: &Commits) -> KafkaResult<TopicPartitionList> {
    let mut list = TopicPartitionList::new();
    for (partition, Commit { offset, metadata }) in commits {
        let mut element = list.add_partition(&partition.topic, partition.number);
        element.set_offset(Offset::Offset(*offset))?;
        if !metadata.is_empty() {
            element.set_metadata(metadata);
        }
    }
    Ok(list)
}
