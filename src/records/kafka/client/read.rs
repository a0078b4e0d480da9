//! Reading ranges of offsets, in any number of topics. It joins no group.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rdkafka::Offset;
use rdkafka::consumer::Consumer as _;
use rdkafka::error::{KafkaError as ClientError, RDKafkaErrorCode as Code};
use rdkafka::message::{BorrowedMessage, Message as _};

use super::blocked::Blocked;
use super::cluster::{Cluster, Topic};
use super::cursors::Cursors;
use super::id_log::TopicIds;
use super::link::Consumer;
use super::offsets::{self, Offsets, Partition, Ranges};
use super::plan::{self, Plan};
use super::{ask, message};
use crate::records::batch::Batch;
use crate::records::error::InputError;
use crate::records::kafka::address::Address;
use crate::records::kafka::error::{Cause, Gap, Holding, KafkaError};
use crate::records::kafka::selection::Selection;
use crate::records::source::{Source, Watcher};
use crate::system::{Properties, diagnostics, interrupt};

const TICK: Duration = Duration::from_millis(100);

/// How far a read of ranges goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// To their ends, for which it waits behind an open transaction.
    End,
    /// To their ends, or to an open transaction.
    Stable,
    /// On past their ends.
    Follow,
}

pub struct TopicReader {
    consumer: Arc<Consumer<()>>,
    cluster: Cluster,
    watcher: Option<Arc<dyn Watcher>>,
    /// Of the last message, or else the first that is assigned. `None` before the first poll.
    latest: Option<Partition>,
    /// The highest that is assigned.
    last_assigned: Option<Partition>,
    /// What each topic's ID must be. Others are added as they are learnt.
    topic_ids: TopicIds,
    cursors: Cursors,
    blocked: Blocked,
    paused: BTreeSet<Partition>,
    /// Not yet reported.
    gaps: Vec<(Partition, Gap)>,
    /// How many offsets the damage in the last batch stands for.
    losses: Vec<(Partition, u64)>,
    /// The consumer has to be told anew where each partition goes on.
    must_assign: bool,
    /// How long the polls since the last answer have waited.
    silence: Duration,
    /// How long a read that has an end waits for a silent broker or an open transaction.
    pub patience: Duration,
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
        let cluster = Cluster::connect(address, properties)?;
        let Plan { ranges, held, lags } = Plan::of(&cluster, &selection)?;
        let topic = Topic { cluster, name: address.topic.as_str().into(), selection, lags };
        let cursors = Cursors::new(topic.selection.clone(), ranges, held);
        let reader = Self::new(&topic.cluster, cursors, Reach::End)?;
        Ok((Self { watcher: Some(watcher), ..reader }, topic))
    }

    pub fn over(
        cluster: &Cluster,
        mut ranges: Ranges,
        reach: Reach,
        uncommitted: bool,
    ) -> Result<Self, KafkaError> {
        let follow = reach == Reach::Follow;
        if follow {
            ranges.values_mut().for_each(|range| range.end = i64::MAX);
        }
        let held = cluster.held(&ranges.keys().cloned().collect::<Vec<_>>())?;
        let selection = Selection { follow, uncommitted, ..Selection::default() };
        let mut cluster = cluster.clone();
        cluster.link = plan::frugal(cluster.link);
        Self::new(&cluster, Cursors::new(selection, ranges, held), reach)
    }

    fn new(cluster: &Cluster, cursors: Cursors, reach: Reach) -> Result<Self, KafkaError> {
        let consumer = plan::consumer(&cluster.link, &cursors.selection, cursors.ranges.len())?;
        let ends = if reach == Reach::Stable { Offsets::new() } else { cursors.written_ends() };
        let patience = cluster.link.get("socket.timeout.ms").and_then(|ms| ms.parse().ok());
        Ok(Self {
            blocked: Blocked::find(&consumer, &ends)?,
            consumer: consumer.into(),
            cluster: cluster.clone(),
            watcher: None,
            latest: None,
            last_assigned: None,
            topic_ids: TopicIds::new(),
            cursors,
            paused: BTreeSet::new(),
            gaps: Vec::new(),
            losses: Vec::new(),
            must_assign: false,
            silence: Duration::ZERO,
            patience: patience.map_or(Duration::MAX, Duration::from_millis),
            has_warned: false,
            has_had_gap: false,
        })
    }

    /// Has it fail for a topic that turns out to have another ID.
    pub fn expect(&mut self, ids: TopicIds) {
        self.topic_ids.extend(ids);
    }

    /// Puts what the brokers have for now into `batch`, in place of its own. False at the end.
    pub fn poll(&mut self, batch: &mut Batch) -> Result<bool, KafkaError> {
        batch.reset(batch.next_number.max(1));
        self.advance(batch)
    }

    /// Where each partition goes on, behind all that was polled.
    pub fn positions(&self) -> Offsets {
        let ranges = self.cursors.ranges.iter();
        let mut positions: Offsets = ranges.map(|(at, left)| (at.clone(), left.start)).collect();
        if self.cursors.selection.follow && !self.must_assign {
            // The consumer has also passed transactions' markers, which it does not show.
            let passed = self.consumer.position().and_then(|list| offsets::from_list(&list));
            for (partition, passed) in passed.unwrap_or_default() {
                positions.entry(partition).and_modify(|next| *next = passed.max(*next));
            }
        }
        positions
    }

    /// How many offsets the damage of the last poll stands for, and where.
    pub fn losses(&self) -> &[(Partition, u64)] {
        &self.losses
    }

    pub fn has_finished(&self, partition: &Partition) -> bool {
        !self.cursors.unfinished.contains(partition)
    }

    /// Reads no more of `partition`.
    pub fn finish(&mut self, partition: &Partition) {
        if self.cursors.finish(partition) {
            self.blocked.forget(partition);
        }
    }

    /// Saves fetching what would be thrown away. librdkafka then walks through all partitions, so
    /// this is only for a finished one of which more has come.
    #[cold]
    fn pause(&mut self, partition: &Partition) {
        if self.paused.insert(partition.clone()) {
            let _ = offsets::list([(partition, Offset::Invalid)])
                .and_then(|list| self.consumer.pause(&list));
        }
    }

    fn advance(&mut self, batch: &mut Batch) -> Result<bool, KafkaError> {
        self.losses.clear();
        if self.gaps.is_empty() && self.cursors.has_read_all() {
            return Ok(false);
        }
        if std::mem::take(&mut self.must_assign) {
            self.assign(&self.cluster.held(&self.cursors.due())?)?;
        } else if self.has_read_all_assigned() {
            let held =
                |at: Partition| Some((at.clone(), self.cursors.held_at_start.get(&at)?.clone()));
            let held: Ranges = self.cursors.due().into_iter().filter_map(held).collect();
            self.assign(&held)?;
        }
        if self.gaps.is_empty() {
            self.gather(batch)?;
            self.check_topic_ids()?;
        } else {
            self.report_gaps(batch);
        }
        if batch.is_empty() && !self.cursors.has_read_all() {
            self.wait()?;
        }
        Ok(true)
    }

    fn has_read_all_assigned(&self) -> bool {
        let Cursors { selection, unfinished, .. } = &self.cursors;
        let is_read = |last| !selection.follow && unfinished.first().is_none_or(|next| next > last);
        self.last_assigned.as_ref().is_none_or(is_read)
    }

    /// librdkafka goes on in a recreated topic at the old one's offsets. It logs the new ID before
    /// it fetches by that.
    fn check_topic_ids(&mut self) -> Result<(), KafkaError> {
        for (topic, id) in self.consumer.context().take_topic_ids() {
            if *self.topic_ids.entry(topic.clone()).or_insert_with(|| id.clone()) != id {
                return Err(self.cluster.error(&topic, Cause::Recreated));
            }
        }
        Ok(())
    }

    fn topic(&self) -> Option<&Arc<str>> {
        self.latest.as_ref().map(|latest| &latest.topic)
    }

    fn address(&self) -> Address {
        let (address, topic) = (self.cluster.address(), self.topic());
        let topic = topic.filter(|_| !self.cursors.selection.follow);
        topic.map_or_else(|| address.clone(), |topic| address.of(topic))
    }

    /// Has the consumer go on in each partition of `held` where its range starts, or else behind
    /// what was deleted. Whatever it had fetched ahead is dropped.
    fn assign(&mut self, held: &Ranges) -> Result<(), KafkaError> {
        self.latest = held.keys().next().cloned();
        self.last_assigned = held.keys().next_back().cloned();
        let starts = self.cursors.skip_deleted(held, &mut self.gaps);
        if let Some((at, &next)) = starts.iter().find(|&(at, &next)| next > held[at].end) {
            let holding = Holding { partition: at.number, offsets: held[at].clone() };
            return Err(self.cluster.error(&at.topic, Cause::Truncated { next, holding }));
        }
        offsets::list(starts.iter().map(|(partition, &start)| (partition, Offset::Offset(start))))
            .and_then(|starts| self.consumer.assign(&starts))
            .map_err(|error| self.cluster.link.failed("start reading", &error))
    }

    /// Polls until the batch is full or the broker has no more for now.
    fn gather(&mut self, batch: &mut Batch) -> Result<(), KafkaError> {
        let (consumer, began) = (self.consumer.clone(), Instant::now());
        batch.input = self.address().to_string().into();
        while !batch.is_full() && !self.cursors.has_read_all() {
            let goes_on = match consumer.poll(if batch.is_empty() { TICK } else { Duration::ZERO })
            {
                Some(Ok(message)) => self.take(&message, batch),
                // Markers and compaction can leave the last offsets without a record.
                Some(Err(ClientError::PartitionEOF(number))) => self.reach_end(number),
                Some(Err(ClientError::MessageConsumption(Code::AutoOffsetReset))) => {
                    self.must_assign = true;
                    false
                }
                event => {
                    if batch.is_empty() {
                        self.silence += began.elapsed();
                    }
                    return event.and_then(Result::err).map_or(Ok(()), |error| self.bear(&error));
                }
            };
            (self.silence, self.has_warned) = (Duration::ZERO, false);
            if !goes_on {
                break;
            }
        }
        Ok(())
    }

    /// Adds a message to the batch, if it is wanted. Returns whether more is to come of what is
    /// assigned.
    fn take(&mut self, message: &BorrowedMessage<'_>, batch: &mut Batch) -> bool {
        let (name, number) = (message.topic(), message.partition());
        let topic = self.latest.take().map(|latest| latest.topic).filter(|last| **last == *name);
        let partition = Partition { topic: topic.unwrap_or_else(|| name.into()), number };
        let step = self.cursors.step(&partition, message.offset(), message.timestamp());
        if step.ends_partition {
            self.finish(&partition);
            if !step.is_wanted {
                self.pause(&partition);
            }
        }
        if step.is_wanted && !message::push(message, &partition.topic, batch) {
            self.losses.push((partition.clone(), 1));
        }
        self.latest = Some(partition);
        !step.ends_partition || !self.has_read_all_assigned()
    }

    /// Returns whether more is to come of what is assigned.
    fn reach_end(&mut self, number: i32) -> bool {
        let partition = self.topic().map(|topic| Partition::new(topic, number));
        if let Some(partition) = partition
            && !self.cursors.selection.follow
            && !self.blocked.contains(&partition)
        {
            self.finish(&partition);
        }
        !self.has_read_all_assigned()
    }

    /// Waits out what librdkafka recovers from. Anything else might mean skipped records.
    fn bear(&mut self, error: &ClientError) -> Result<(), KafkaError> {
        match error.rdkafka_error_code() {
            Some(Code::GroupAuthorizationFailed) => Ok(()),
            Some(Code::UnknownPartition | Code::UnknownTopicOrPartition | Code::UnknownTopic) => {
                Err(self.address().error(Cause::NoTopic))
            }
            Some(Code::TopicAuthorizationFailed) => {
                Err(self.address().error(Cause::Forbidden { action: "read" }))
            }
            _ if ask::is_passing(error) => {
                if !std::mem::replace(&mut self.has_warned, true) {
                    let (address, why) = (self.address(), self.consumer.context().trouble());
                    diagnostics::warning(format_args!("{address}: {why}; retrying"));
                }
                Ok(())
            }
            _ => Err(self.cluster.link.failed("read", error)),
        }
    }

    fn report_gaps(&mut self, batch: &mut Batch) {
        self.has_had_gap = true;
        for (partition, gap) in std::mem::take(&mut self.gaps) {
            batch.input = self.cluster.address().of(&partition.topic).to_string().into();
            message::push_gap(&gap, batch);
            match gap {
                Gap::OpenTransaction { .. } => self.finish(&partition),
                Gap::Deleted { offsets, .. } => {
                    self.losses.push((partition, offsets.end.abs_diff(offsets.start)));
                }
            }
        }
    }

    /// For when the broker has nothing for now, and the end is not reached.
    fn wait(&mut self) -> Result<(), KafkaError> {
        // An end of partition that was fetched before must not pass for the real one.
        self.must_assign |= self.blocked.check(&self.consumer);
        if !self.cursors.selection.follow && !self.must_assign && self.silence > self.patience {
            self.gaps = self.blocked.give_up();
            if self.gaps.is_empty() {
                let (seconds, why) = (self.patience.as_secs(), self.consumer.context().trouble());
                return Err(self.address().error(Cause::Silent { seconds, why }));
            }
        }
        Ok(())
    }

    fn end(&self) -> Result<(), KafkaError> {
        self.watcher.iter().for_each(|watcher| watcher.end());
        if self.cursors.records == 0 && !self.has_had_gap {
            if let Some(offset) = self.cursors.selection.only_offset() {
                return Err(self.address().error(Cause::NoRecord { offset }));
            }
            diagnostics::warning(format_args!("{}: no record to read", self.address()));
        }
        Ok(())
    }
}

impl Source for TopicReader {
    fn fill(&mut self, batch: &mut Batch) -> Result<(), InputError> {
        while batch.is_empty() {
            if interrupt::requested() {
                let is_its_end = self.cursors.selection.follow;
                return if is_its_end { Ok(()) } else { Err(InputError::Interrupted) };
            }
            if !self.advance(batch)? {
                return Ok(self.end()?);
            }
            if let Some(watcher) = &self.watcher {
                watcher.progress(self.cursors.records, self.cursors.total());
            }
        }
        Ok(())
    }
}
