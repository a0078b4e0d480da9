//! Reading a topic, alone or as a member of a copy's consumer group.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rdkafka::Offset;
use rdkafka::consumer::Consumer as _;
use rdkafka::error::{KafkaError as ClientError, RDKafkaErrorCode as Code};
use rdkafka::message::{BorrowedMessage, Message as _, Timestamp};

use super::blocked::Blocked;
use super::group::{self, Member};
use super::link::Link;
use super::offsets::{self, Offsets, Ranges};
use super::plan::{self, Plan};
use super::topic::Topic;
use super::{ask, message};
use crate::records::batch::Batch;
use crate::records::error::InputError;
use crate::records::kafka::address::Address;
use crate::records::kafka::error::{Cause, Gap, KafkaError};
use crate::records::kafka::selection::Selection;
use crate::records::source::{Source, Watcher};
use crate::system::{Properties, diagnostics, interrupt};

const TICK: Duration = Duration::from_millis(100);

/// For a question that the next tick can ask again.
const LOOKUP_WAIT: Duration = Duration::from_secs(10);

/// A group's batch waits for its acknowledgements and its commit, so it pays to make it large.
const GROUP_BATCH_BYTES: usize = 4 << 20;
const GROUP_BATCH_RECORDS: usize = 16 << 10;

/// After this many records behind `--until`, the user may wonder why the read goes on.
const MANY_LATE: u64 = 500_000;

pub struct TopicReader {
    consumer: Arc<Member>,
    topic: Topic,
    watcher: Arc<dyn Watcher>,
    selection: Selection,
    topic_name: Arc<str>,
    /// What is to be read of each partition. Starts move up as that happens.
    ranges: Ranges,
    /// What each partition held at the start.
    held: Ranges,
    /// The partitions that this consumer has read to their end, since the last rebalance.
    finished: BTreeSet<i32>,
    blocked: Blocked,
    /// Not yet reported.
    gaps: Vec<Gap>,
    /// The consumer has to be told anew where each partition goes on.
    must_assign: bool,
    rebalances: u64,
    records: u64,
    late_records: u64,
    last_heard: Instant,
    /// How long a read that has an end waits for a silent broker or an open transaction.
    patience: Duration,
    has_warned: bool,
    has_had_gap: bool,
}

impl TopicReader {
    pub fn open(
        address: &Address,
        selection: &Selection,
        properties: &Properties,
        watcher: Arc<dyn Watcher>,
    ) -> Result<(Self, Topic), KafkaError> {
        let selection = selection.at(address.position).map_err(|cause| address.error(cause))?;
        let topic = Topic::find(Link::new(address, properties)?)?;
        let consumer = plan::consumer(&topic.link, &selection)?;
        let plan = Plan::new(&topic, &consumer, &selection)?;
        let blocked = Blocked::find(&consumer, &plan.written_ends())?;
        let patience = topic.link.get("socket.timeout.ms").and_then(|ms| ms.parse().ok());
        let mut reader = Self {
            consumer: consumer.into(),
            topic: topic.clone(),
            watcher,
            selection,
            topic_name: address.topic.as_str().into(),
            ranges: plan.ranges,
            held: plan.held.clone(),
            finished: BTreeSet::new(),
            blocked,
            gaps: Vec::new(),
            must_assign: false,
            rebalances: 0,
            records: 0,
            late_records: 0,
            last_heard: Instant::now(),
            patience: patience.map_or(Duration::MAX, Duration::from_millis),
            has_warned: false,
            has_had_gap: false,
        };
        if !reader.is_in_group() {
            reader.assign(&plan.held)?;
        } else if !reader.ranges.is_empty() {
            let joined = reader.consumer.subscribe(&[&address.topic]);
            joined.map_err(|error| topic.link.failed("join the group", &error))?;
        }
        Ok((reader, topic))
    }

    fn refuse(&self, cause: Cause) -> KafkaError {
        self.topic.address.error(cause)
    }

    const fn is_in_group(&self) -> bool {
        self.selection.group.is_some()
    }

    /// Has the consumer go on in each partition of `held` where its range starts, or else behind
    /// what was deleted. Whatever it had fetched ahead is dropped.
    fn assign(&mut self, held: &Ranges) -> Result<(), KafkaError> {
        let mut starts = Offsets::new();
        for (&partition, held) in held {
            let Some(range) = self.ranges.get_mut(&partition) else { continue };
            let deleted = range.start..held.start.min(range.end);
            if !deleted.is_empty() {
                range.start = deleted.end;
                self.gaps.push(Gap::Deleted { partition, offsets: deleted });
            }
            if range.is_empty() {
                self.finish(partition);
            } else {
                starts.insert(partition, range.start);
            }
        }
        plan::check_not_truncated(&starts, held).map_err(|cause| self.refuse(cause))?;
        let starts =
            starts.into_iter().map(|(partition, start)| (partition, Offset::Offset(start)));
        offsets::list(&self.topic_name, starts)
            .and_then(|starts| self.consumer.assign(&starts))
            .map_err(|error| self.topic.link.failed("start reading", &error))
    }

    /// Only between batches, when a group has committed all that this member has read.
    fn assign_again(&mut self) -> Result<(), KafkaError> {
        let failed = |error| self.topic.link.failed("go on reading", &error);
        let assigned = self.consumer.assignment().map_err(failed)?;
        let partitions = assigned.elements().into_iter().map(|element| element.partition());
        let partitions: Vec<_> = partitions.filter(|at| !self.finished.contains(at)).collect();
        let held = self.topic.held(&partitions)?;
        if self.is_in_group() && !partitions.is_empty() {
            let committed =
                group::committed(&self.consumer, &partitions, LOOKUP_WAIT).map_err(failed)?;
            for (partition, held) in &held {
                if self.selection.follow {
                    self.ranges.entry(*partition).or_insert(0..i64::MAX);
                }
                let start = committed.get(partition).copied().unwrap_or(held.start);
                self.ranges.entry(*partition).and_modify(|range| range.start = start);
            }
        }
        self.assign(&held)
    }

    /// Polls until the batch is full or the broker has no more for now. Returns the offsets that
    /// follow the batch's records.
    fn gather(&mut self, batch: &mut Batch) -> Result<Offsets, KafkaError> {
        let (consumer, first_number) = (self.consumer.clone(), batch.next_number);
        let mut next = Offsets::new();
        while !self.is_full(batch) && !interrupt::requested() {
            let event = consumer.poll(if batch.is_empty() { TICK } else { Duration::ZERO });
            let rebalances = consumer.context().role.count();
            if std::mem::replace(&mut self.rebalances, rebalances) != rebalances {
                // Whoever has these partitions now starts at the last commit, before this batch.
                batch.reset(first_number);
                next.clear();
                self.finished.clear();
            }
            match event {
                None => break,
                Some(Ok(message)) => {
                    if self.take(&message, batch) {
                        next.insert(message.partition(), message.offset() + 1);
                    }
                }
                // Markers and compaction can leave the last offsets without a record.
                Some(Err(ClientError::PartitionEOF(partition))) => {
                    if !self.selection.follow && !self.blocked.contains(partition) {
                        self.finish(partition);
                    }
                }
                Some(Err(ClientError::MessageConsumption(Code::AutoOffsetReset))) => {
                    self.must_assign = true;
                    continue;
                }
                Some(Err(error)) => {
                    self.bear(&error)?;
                    break;
                }
            }
            (self.last_heard, self.has_warned) = (Instant::now(), false);
        }
        Ok(next)
    }

    fn is_full(&self, batch: &Batch) -> bool {
        if self.is_in_group() {
            batch.made.len() >= GROUP_BATCH_BYTES || batch.slots.len() >= GROUP_BATCH_RECORDS
        } else {
            batch.is_full() || self.has_read_all()
        }
    }

    fn has_read_all(&self) -> bool {
        self.finished.len() >= self.ranges.len() || self.has_enough()
    }

    fn has_enough(&self) -> bool {
        Some(self.records) == self.selection.count
    }

    /// Adds a message to the batch, if it is wanted.
    fn take(&mut self, message: &BorrowedMessage<'_>, batch: &mut Batch) -> bool {
        let (partition, offset) = (message.partition(), message.offset());
        let timestamp = message.timestamp().to_millis();
        let unbounded = self.selection.follow && self.is_in_group();
        let end = self
            .ranges
            .get(&partition)
            .map_or(if unbounded { i64::MAX } else { 0 }, |range| range.end);
        if offset >= end || self.finished.contains(&partition) {
            self.finish(partition);
            return false;
        }
        self.ranges.entry(partition).and_modify(|range| range.start = offset + 1);
        if offset + 1 == end || self.selection.is_late(timestamp) && self.is_time_up(message) {
            self.finish(partition);
        }
        let is_wanted = self.selection.wants(offset, timestamp);
        if is_wanted {
            self.records += 1;
            message::push(message, &self.topic_name, batch);
        }
        is_wanted
    }

    /// Whether this record from after `--until` ends its partition. A broker's timestamps rise.
    /// A producer's need not, so all that was there at the start is looked at.
    fn is_time_up(&mut self, late: &BorrowedMessage<'_>) -> bool {
        self.late_records += 1;
        if self.late_records == MANY_LATE {
            diagnostics::note(
                "reading on to the end, since records from before --until may follow later ones; \
                 --to-offset ends sooner",
            );
        }
        let is_new =
            self.held.get(&late.partition()).is_none_or(|held| late.offset() + 1 >= held.end);
        matches!(late.timestamp(), Timestamp::LogAppendTime(_))
            || is_new && self.selection.is_late(Timestamp::now().to_millis())
    }

    fn finish(&mut self, partition: i32) {
        if self.finished.insert(partition) {
            self.blocked.forget(partition);
            self.ranges.entry(partition).and_modify(|range| range.start = range.end);
            // This only saves fetching what would be thrown away.
            let _ = offsets::list(&self.topic_name, [(partition, Offset::Invalid)])
                .and_then(|list| self.consumer.pause(&list));
        }
    }

    /// Waits out what librdkafka recovers from. Anything else might mean skipped records.
    fn bear(&mut self, error: &ClientError) -> Result<(), KafkaError> {
        match error.rdkafka_error_code() {
            Some(Code::GroupAuthorizationFailed) if !self.is_in_group() => Ok(()),
            Some(Code::TopicAuthorizationFailed) => {
                Err(self.refuse(Cause::Forbidden { action: "read" }))
            }
            _ if ask::is_passing(error) => {
                if !std::mem::replace(&mut self.has_warned, true) {
                    let (address, why) = (&self.topic.address, self.consumer.context().trouble());
                    diagnostics::warning(format_args!("{address}: {why}; retrying"));
                }
                Ok(())
            }
            _ => Err(self.topic.link.failed("read", error)),
        }
    }

    /// Adds the gaps to the batch. Returns the offsets that follow deleted ones.
    fn report_gaps(&mut self, batch: &mut Batch) -> Offsets {
        let mut next = Offsets::new();
        self.has_had_gap = true;
        for gap in std::mem::take(&mut self.gaps) {
            message::push_gap(&gap, batch);
            match gap {
                Gap::Deleted { partition, offsets } => next.extend([(partition, offsets.end)]),
                Gap::OpenTransaction { partition, .. } => self.finish(partition),
            }
        }
        next
    }

    /// For when the broker has nothing for now, and the end is not reached.
    fn wait(&mut self) -> Result<(), KafkaError> {
        // An end of partition that was fetched before must not pass for the real one.
        self.must_assign |= self.blocked.check(&self.consumer, LOOKUP_WAIT);
        let has_end = !self.selection.follow && !self.is_in_group();
        if has_end && !self.must_assign && self.last_heard.elapsed() > self.patience {
            self.gaps = self.blocked.give_up();
            if self.gaps.is_empty() {
                let (seconds, why) = (self.patience.as_secs(), self.consumer.context().trouble());
                return Err(self.refuse(Cause::Silent { seconds, why }));
            }
        }
        Ok(())
    }

    fn end(&self) -> Result<(), KafkaError> {
        self.watcher.end();
        if self.records == 0 && !self.is_in_group() && !self.has_had_gap {
            if let Some(offset) = self.selection.only_offset() {
                return Err(self.refuse(Cause::NoRecord { offset }));
            }
            diagnostics::warning(format_args!("{}: no record to read", self.topic.address));
        }
        Ok(())
    }

    /// Whether the whole group has committed the end of every partition. It is asked between
    /// batches, when all that this member has read is settled.
    fn is_group_done(&mut self) -> bool {
        if self.selection.follow || self.ranges.is_empty() {
            return self.ranges.is_empty();
        }
        let partitions: Vec<_> = self.ranges.keys().copied().collect();
        // Without an answer, the next tick asks again.
        let Ok(committed) = group::committed(&self.consumer, &partitions, LOOKUP_WAIT) else {
            return false;
        };
        let mut unfinished = Offsets::new();
        for (&partition, range) in &mut self.ranges {
            let next = committed.get(&partition).copied().unwrap_or(0);
            range.start = range.start.max(next);
            unfinished.extend((next < range.end).then_some((partition, range.end)));
        }
        let is_done = unfinished.is_empty();
        // What a failed commit, or offsets without a record, have left open.
        unfinished.retain(|partition, _| self.finished.contains(partition));
        if !unfinished.is_empty() {
            self.receipt(unfinished)();
        }
        is_done
    }

    /// What commits `next`. A commit that fails loses nothing, and a later one makes up for it.
    fn receipt(&self, next: Offsets) -> impl Fn() + Send + Sync + use<> {
        let consumer = Arc::downgrade(&self.consumer);
        move || {
            if let Some(consumer) = consumer.upgrade()
                && let Err(error) = group::commit(&consumer, &next)
            {
                let why = consumer.context().link.describe(&error);
                diagnostics::warning(format_args!(
                    "cannot commit, so some records may be copied twice: {why}"
                ));
            }
        }
    }

    fn report_progress(&self) {
        let left = self.ranges.values().map(|range| (range.end - range.start).max(0) as u64);
        let total = (!self.selection.follow).then(|| left.fold(self.records, u64::saturating_add));
        self.watcher.progress(self.records, total.into_iter().chain(self.selection.count).min());
    }
}

impl Source for TopicReader {
    fn fill(&mut self, batch: &mut Batch) -> Result<(), InputError> {
        // Time spent on the last batch is not the broker's silence.
        self.last_heard = Instant::now();
        let name: Arc<str> = self.topic.address.to_string().into();
        loop {
            if interrupt::requested() {
                return if self.selection.follow { Ok(()) } else { Err(InputError::Interrupted) };
            }
            if std::mem::take(&mut self.must_assign) && !self.has_enough() {
                self.assign_again()?;
            }
            batch.input = name.clone();
            let next =
                if self.gaps.is_empty() { self.gather(batch)? } else { self.report_gaps(batch) };
            self.report_progress();
            if !batch.is_empty() {
                batch.input = name;
                batch.receipt = self.is_in_group().then(|| Box::new(self.receipt(next)) as _);
                return Ok(());
            }
            if if self.is_in_group() { self.is_group_done() } else { self.has_read_all() } {
                return Ok(self.end()?);
            }
            self.wait()?;
        }
    }

    fn runs_in_step(&self) -> bool {
        self.is_in_group()
    }
}
