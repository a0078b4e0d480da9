//! The reading consumer, which for a copy with `--group` is a member of that group.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::Duration;

use rdkafka::Offset;
use rdkafka::consumer::{CommitMode, Consumer as _, ConsumerContext, Rebalance};
use rdkafka::error::KafkaResult;

use super::link::{Consumer, Context, Role};
use super::offsets::{self, Offsets};

pub type Member = Consumer<Rebalances>;

/// Grows whenever the group gives or takes partitions.
#[derive(Default)]
pub struct Rebalances(AtomicU64);

impl Rebalances {
    pub fn count(&self) -> u64 {
        self.0.load(SeqCst)
    }
}

impl Role for Rebalances {}

impl ConsumerContext for Context<Rebalances> {
    fn post_rebalance(&self, consumer: &Member, rebalance: &Rebalance<'_>) {
        // A pause outlives the assignment. Resuming fails only for a partition that is gone.
        if let Rebalance::Assign(partitions) = rebalance {
            let _ = consumer.resume(partitions);
        }
        self.role.0.fetch_add(1, SeqCst);
    }
}

pub fn committed(member: &Member, partitions: &[i32], wait: Duration) -> KafkaResult<Offsets> {
    let question = partitions.iter().map(|&partition| (partition, Offset::Invalid));
    let question = offsets::list(&member.context().link.address.topic, question)?;
    offsets::from_list(&member.committed_offsets(question, wait)?)
}

pub fn commit(member: &Member, next: &Offsets) -> KafkaResult<()> {
    let next = next.iter().map(|(&partition, &offset)| (partition, Offset::Offset(offset)));
    member.commit(&offsets::list(&member.context().link.address.topic, next)?, CommitMode::Sync)
}
