//! Reading a topic, alone or as a member of a copy's consumer group.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rdkafka::Offset;
use rdkafka::consumer::Consumer as _;
use rdkafka::error::{KafkaError as ClientError, RDKafkaErrorCode as Code};
use rdkafka::message::{BorrowedMessage, Message as _};

use super::connect::{Consumer, Link};
use super::offsets::{self, Offsets, Ranges};
use super::{message, plan};
use crate::records::batch::Batch;
use crate::records::error::InputError;
use crate::records::kafka::address::{Address, Topic};
use crate::records::kafka::error::KafkaError;
use crate::records::kafka::selection::Selection;
use crate::records::source::{Source, Watcher};
use crate::system::{Properties, interrupt};

const TICK: Duration = Duration::from_millis(100);

/// A group's batch waits for its acknowledgements and its commit, so it pays to make it large.
const GROUP_BATCH_BYTES: usize = 4 << 20;
const GROUP_BATCH_RECORDS: usize = 16 << 10;

pub struct TopicReader {
    consumer: Arc<Consumer>,
    watcher: Arc<dyn Watcher>,
    selection: Selection,
    name: Arc<str>,
    topic: Arc<str>,
    /// What is to be read of each partition. Starts move up as that happens.
    ranges: Ranges,
    /// The partitions that this consumer has read to their end, since the last rebalance.
    finished: BTreeSet<i32>,
    rebalances: u64,
    records: u64,
    last_heard: Instant,
    /// How long a read that has an end waits for a silent broker.
    patience: Duration,
    has_warned: bool,
}

impl TopicReader {
    pub fn open(
        address: &Address,
        selection: &Selection,
        properties: &Properties,
        watcher: Arc<dyn Watcher>,
    ) -> Result<(Self, Topic), KafkaError> {
        let (consumer, topic) = plan::connect(address, selection, properties, watcher.clone())?;
        let ranges = plan::ranges(&consumer, &topic, selection, &*watcher)?;
        let link = &consumer.context().link;
        let starts =
            ranges.iter().map(|(&partition, range)| (partition, Offset::Offset(range.start)));
        match selection.group {
            _ if ranges.is_empty() => Ok(()),
            Some(_) => consumer.subscribe(&[&address.topic]),
            None => offsets::list(&consumer, starts).and_then(|list| consumer.assign(&list)),
        }
        .map_err(|error| link.failed("start reading", &error))?;
        let patience = link.settings.config.get("socket.timeout.ms").and_then(|ms| ms.parse().ok());
        let reader = Self {
            consumer: consumer.into(),
            watcher,
            selection: selection.clone(),
            name: address.to_string().into(),
            topic: address.topic.as_str().into(),
            ranges,
            finished: BTreeSet::new(),
            rebalances: 0,
            records: 0,
            last_heard: Instant::now(),
            patience: patience.map_or(Duration::MAX, Duration::from_millis),
            has_warned: false,
        };
        Ok((reader, topic))
    }

    fn link(&self) -> &Link {
        &self.consumer.context().link
    }

    const fn is_in_group(&self) -> bool {
        self.selection.group.is_some()
    }

    /// Polls until the batch is full or the broker has no more for now. Returns the offsets that
    /// follow the batch's records.
    fn gather(&mut self, batch: &mut Batch) -> Result<Offsets, KafkaError> {
        let (consumer, first_number) = (self.consumer.clone(), batch.next_number);
        let mut next = Offsets::new();
        while !self.is_full(batch) && !interrupt::requested() {
            let event = consumer.poll(if batch.is_empty() { TICK } else { Duration::ZERO });
            let rebalances = consumer.context().rebalances();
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
                Some(Err(ClientError::PartitionEOF(partition))) if !self.selection.follow => {
                    self.finish(partition);
                }
                Some(Err(ClientError::PartitionEOF(_))) => {}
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
        self.finished.len() >= self.ranges.len() || Some(self.records) == self.selection.count
    }

    /// Adds a message to the batch, unless it lies behind the end.
    fn take(&mut self, message: &BorrowedMessage<'_>, batch: &mut Batch) -> bool {
        let (partition, offset) = (message.partition(), message.offset());
        let timestamp = message.timestamp().to_millis();
        let is_late = self.selection.until.is_some_and(|until| timestamp >= Some(until));
        let unbounded = self.selection.follow && self.is_in_group();
        let end = self
            .ranges
            .get(&partition)
            .map_or(if unbounded { i64::MAX } else { 0 }, |range| range.end);
        let is_wanted = offset < end && !is_late && !self.finished.contains(&partition);
        if !is_wanted || offset + 1 == end {
            self.finish(partition);
        }
        if !is_wanted {
            return false;
        }
        self.ranges.entry(partition).and_modify(|range| range.start = offset + 1);
        self.records += 1;
        message::push(message, &self.topic, batch);
        true
    }

    fn finish(&mut self, partition: i32) {
        if self.finished.insert(partition) {
            self.ranges.entry(partition).and_modify(|range| range.start = range.end);
            // This only saves fetching what would be thrown away.
            let _ = offsets::list(&self.consumer, [(partition, Offset::Invalid)])
                .and_then(|list| self.consumer.pause(&list));
        }
    }

    /// Waits out what librdkafka recovers from. Anything else might mean skipped records.
    fn bear(&mut self, error: &ClientError) -> Result<(), KafkaError> {
        match error {
            ClientError::MessageConsumption(Code::GroupAuthorizationFailed)
                if !self.is_in_group() => {}
            ClientError::MessageConsumption(
                Code::BrokerTransportFailure
                | Code::AllBrokersDown
                | Code::Resolve
                | Code::SSL
                | Code::Authentication
                | Code::OperationTimedOut
                | Code::RequestTimedOut
                | Code::NetworkException
                | Code::NotCoordinator
                | Code::CoordinatorNotAvailable
                | Code::CoordinatorLoadInProgress
                | Code::PollExceeded,
            ) => {
                if !std::mem::replace(&mut self.has_warned, true) {
                    self.watcher.warn(&format!(
                        "{}: {}; retrying",
                        self.name,
                        self.link().trouble()
                    ));
                }
            }
            _ => return Err(self.link().failed("read", error)),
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
        let Ok(committed) = offsets::committed(&self.consumer, &partitions) else { return false };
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
        let (consumer, watcher) = (Arc::downgrade(&self.consumer), self.watcher.clone());
        move || {
            if let Some(consumer) = consumer.upgrade()
                && let Err(error) = offsets::commit(&consumer, &next)
            {
                let why = consumer.context().link.describe(&error);
                watcher.warn(&format!("cannot commit, so some records may be copied twice: {why}"));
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
        loop {
            if interrupt::requested() {
                return if self.selection.follow { Ok(()) } else { Err(InputError::Interrupted) };
            }
            let next = self.gather(batch)?;
            self.report_progress();
            if !batch.is_empty() {
                batch.input = self.name.clone();
                batch.receipt = self.is_in_group().then(|| Box::new(self.receipt(next)) as _);
                return Ok(());
            }
            if if self.is_in_group() { self.is_group_done() } else { self.has_read_all() } {
                break;
            }
            let has_end = !self.selection.follow && !self.is_in_group();
            if has_end && self.last_heard.elapsed() > self.patience {
                let (waited, why) = (self.patience.as_secs(), self.link().trouble());
                let cause = format_args!(
                    "no record for {waited} s before the end was reached: {why}\n\
                     -X socket.timeout.ms=N sets how long to wait."
                );
                return Err(self.link().address.error(cause).into());
            }
        }
        if self.records == 0 && !self.is_in_group() {
            self.watcher.warn(&format!("{}: no record to read", self.name));
        }
        self.watcher.end();
        Ok(())
    }

    fn runs_in_step(&self) -> bool {
        self.is_in_group()
    }
}
