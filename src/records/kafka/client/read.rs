//! Reading a topic, alone or as a member of a copy's consumer group.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rdkafka::Offset;
use rdkafka::consumer::Consumer as _;
use rdkafka::error::{KafkaError as ClientError, RDKafkaErrorCode as Code};
use rdkafka::message::{BorrowedMessage, Message as _};

use super::blocked::Blocked;
use super::cursors::Cursors;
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

/// A group's batch waits for its acknowledgements and its commit, so it pays to make it large.
const GROUP_BATCH_BYTES: usize = 4 << 20;
const GROUP_BATCH_RECORDS: usize = 16 << 10;

pub struct TopicReader {
    consumer: Arc<Member>,
    topic: Topic,
    watcher: Arc<dyn Watcher>,
    topic_name: Arc<str>,
    cursors: Cursors,
    blocked: Blocked,
    /// Not yet reported.
    gaps: Vec<Gap>,
    /// The consumer has to be told anew where each partition goes on.
    must_assign: bool,
    rebalances: u64,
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
            topic_name: address.topic.as_str().into(),
            cursors: Cursors::new(selection, plan.ranges, plan.held.clone()),
            blocked,
            gaps: Vec::new(),
            must_assign: false,
            rebalances: 0,
            last_heard: Instant::now(),
            patience: patience.map_or(Duration::MAX, Duration::from_millis),
            has_warned: false,
            has_had_gap: false,
        };
        if !reader.is_in_group() {
            reader.assign(&plan.held)?;
        } else if !reader.cursors.ranges.is_empty() {
            let joined = reader.consumer.subscribe(&[&address.topic]);
            joined.map_err(|error| topic.link.failed("join the group", &error))?;
        }
        Ok((reader, topic))
    }

    fn refuse(&self, cause: Cause) -> KafkaError {
        self.topic.address.error(cause)
    }

    const fn is_in_group(&self) -> bool {
        self.cursors.selection.group.is_some()
    }

    /// Has the consumer go on in each partition of `held` where its range starts, or else behind
    /// what was deleted. Whatever it had fetched ahead is dropped.
    fn assign(&mut self, held: &Ranges) -> Result<(), KafkaError> {
        let starts = self.cursors.skip_deleted(held, &mut self.gaps);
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
        let partitions: Vec<_> =
            partitions.filter(|at| !self.cursors.finished.contains(at)).collect();
        if partitions.is_empty() {
            return Ok(());
        }
        let held = self.topic.held(&partitions)?;
        if self.is_in_group() {
            group::rewind(&self.consumer, &held, &mut self.cursors).map_err(failed)?;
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
                self.cursors.finished.clear();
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
                    if !self.cursors.selection.follow && !self.blocked.contains(partition) {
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
            batch.is_full() || self.cursors.has_read_all()
        }
    }

    /// Adds a message to the batch, if it is wanted.
    fn take(&mut self, message: &BorrowedMessage<'_>, batch: &mut Batch) -> bool {
        let step = self.cursors.step(message.partition(), message.offset(), message.timestamp());
        if step.ends_partition {
            self.finish(message.partition());
        }
        if step.is_wanted {
            message::push(message, &self.topic_name, batch);
        }
        step.is_wanted
    }

    fn finish(&mut self, partition: i32) {
        if self.cursors.finish(partition) {
            self.blocked.forget(partition);
            // This only saves fetching what would be thrown away.
            let _ = offsets::list(&self.topic_name, [(partition, Offset::Invalid)])
                .and_then(|list| self.consumer.pause(&list));
        }
    }

    /// Waits out what librdkafka recovers from. Anything else might mean skipped records.
    fn bear(&mut self, error: &ClientError) -> Result<(), KafkaError> {
        match error.rdkafka_error_code() {
            Some(Code::GroupAuthorizationFailed) if !self.is_in_group() => Ok(()),
            Some(Code::UnknownPartition | Code::UnknownTopicOrPartition | Code::UnknownTopic) => {
                Err(self.refuse(Cause::NoTopic))
            }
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
        self.must_assign |= self.blocked.check(&self.consumer);
        let has_end = !self.cursors.selection.follow && !self.is_in_group();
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
        if self.cursors.records == 0 && !self.is_in_group() && !self.has_had_gap {
            if let Some(offset) = self.cursors.selection.only_offset() {
                return Err(self.refuse(Cause::NoRecord { offset }));
            }
            diagnostics::warning(format_args!("{}: no record to read", self.topic.address));
        }
        Ok(())
    }

    fn is_done(&mut self) -> bool {
        match self.is_in_group() {
            true => group::is_done(&self.consumer, &mut self.cursors),
            false => self.cursors.has_read_all(),
        }
    }
}

impl Source for TopicReader {
    fn fill(&mut self, batch: &mut Batch) -> Result<(), InputError> {
        // Time spent on the last batch is not the broker's silence.
        self.last_heard = Instant::now();
        let name: Arc<str> = self.topic.address.to_string().into();
        loop {
            if interrupt::requested() {
                return if self.cursors.selection.follow {
                    Ok(())
                } else {
                    Err(InputError::Interrupted)
                };
            }
            if std::mem::take(&mut self.must_assign) && !self.cursors.has_enough() {
                self.assign_again()?;
            }
            batch.input = name.clone();
            let next =
                if self.gaps.is_empty() { self.gather(batch)? } else { self.report_gaps(batch) };
            self.watcher.progress(self.cursors.records, self.cursors.total());
            if !batch.is_empty() {
                batch.input = name;
                batch.receipt =
                    self.is_in_group().then(|| Box::new(group::receipt(&self.consumer, next)) as _);
                return Ok(());
            }
            if self.is_done() {
                return Ok(self.end()?);
            }
            self.wait()?;
        }
    }

    fn runs_in_step(&self) -> bool {
        self.is_in_group()
    }
}
