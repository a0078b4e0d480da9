//! The reading consumer, which for a copy with `--group` is a member of that group.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::Duration;

use rdkafka::Offset;
use rdkafka::consumer::{CommitMode, Consumer as _, ConsumerContext, Rebalance};
use rdkafka::error::KafkaResult;

use super::cursors::Cursors;
use super::link::{Consumer, Context, Role};
use super::offsets::{self, Offsets, Ranges};
use crate::system::diagnostics;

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

/// What commits `next`. A commit that fails loses nothing, and a later one makes up for it.
pub fn receipt(member: &Arc<Member>, next: Offsets) -> impl Fn() + Send + Sync + use<> {
    let member = Arc::downgrade(member);
    move || {
        let Some(member) = member.upgrade() else { return };
        let link = &member.context().link;
        let next = next.iter().map(|(&partition, &offset)| (partition, Offset::Offset(offset)));
        let list = offsets::list(&link.address.topic, next);
        if let Err(error) = list.and_then(|list| member.commit(&list, CommitMode::Sync)) {
            let why = link.describe(&error);
            diagnostics::warning(format_args!(
                "cannot commit, so some records may be copied twice: {why}"
            ));
        }
    }
}

/// Moves each partition of `held` to the group's offset, or to its start if there is none.
pub fn rewind(member: &Member, held: &Ranges, cursors: &mut Cursors) -> KafkaResult<()> {
    let partitions: Vec<_> = held.keys().copied().collect();
    let committed = committed(member, &partitions, offsets::WAIT)?;
    for (&partition, held) in held {
        if cursors.selection.follow {
            cursors.ranges.entry(partition).or_insert(0..i64::MAX);
        }
        let start = committed.get(&partition).copied().unwrap_or(held.start);
        cursors.ranges.entry(partition).and_modify(|range| range.start = start);
    }
    Ok(())
}

/// Whether the whole group has committed the end of every partition. It is asked between
/// batches, when all that this member has read is settled.
pub fn is_done(member: &Arc<Member>, cursors: &mut Cursors) -> bool {
    if cursors.selection.follow || cursors.ranges.is_empty() {
        return cursors.ranges.is_empty();
    }
    let partitions: Vec<_> = cursors.ranges.keys().copied().collect();
    // Without an answer, the next tick asks again.
    let Ok(committed) = committed(member, &partitions, offsets::WAIT) else { return false };
    let mut unfinished = Offsets::new();
    for (&partition, range) in &mut cursors.ranges {
        let next = committed.get(&partition).copied().unwrap_or(0);
        range.start = range.start.max(next);
        unfinished.extend((next < range.end).then_some((partition, range.end)));
    }
    let is_done = unfinished.is_empty();
    // What a failed commit, or offsets without a record, have left open.
    unfinished.retain(|partition, _| cursors.finished.contains(partition));
    if !unfinished.is_empty() {
        receipt(member, unfinished)();
    }
    is_done
}
