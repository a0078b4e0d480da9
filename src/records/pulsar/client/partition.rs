//! Reads one partition's entries in order, with a reader: a subscription that is not durable,
//! which the broker forgets when the connection ends.

use std::io::ErrorKind;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::cluster::Cluster;
use super::connection::Connection;
use super::protocol::{Command, Flow, GetLast, Last, Position, Seek, Subscribe};
use crate::records::message_id::{EntryId, MessageId};
use crate::records::pulsar::error::Cause;
use crate::system::diagnostics;

/// How many messages the broker may send ahead.
const PERMITS: u32 = 1000;
/// How long a topic may take to come up on another broker, and a transaction to end.
const PATIENCE: Duration = Duration::from_secs(30);
const PAUSE: Duration = Duration::from_millis(250);
const AT_END: ControlFlow<()> = ControlFlow::Continue(());

#[derive(Clone, Copy)]
pub enum Start {
    Earliest,
    Time(i64),
    Entry(EntryId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum View {
    Log,
    Since(i64),
    /// Each key's latest message up to the last compaction, and the log from there.
    Compacted,
}

/// Takes an entry's frame, and says how many messages it holds or that it wants no more.
pub type Deliver<'d> = dyn FnMut(MessageId, &[u8]) -> ControlFlow<(), u32> + 'd;

pub struct Partition<'c> {
    cluster: &'c Cluster,
    index: Option<i32>,
    start: Start,
    follows: bool,
    /// The last entry that was stored at the start.
    tail: Option<EntryId>,
    /// The last entry up to there that a consumer can see.
    end: Option<EntryId>,
    /// The last of those that only compaction has kept, and the last from the log.
    salvaged: Option<EntryId>,
    delivered: Option<EntryId>,
    failing_since: Option<Instant>,
}

impl<'c> Partition<'c> {
    pub const fn new(
        cluster: &'c Cluster,
        index: Option<i32>,
        start: Start,
        follows: bool,
    ) -> Self {
        Self {
            cluster,
            index,
            start,
            follows,
            tail: None,
            end: None,
            salvaged: None,
            delivered: None,
            failing_since: None,
        }
    }

    /// Pulsar moves topics between brokers as a matter of course, so the reading goes on there.
    pub fn read(&mut self, deliver: &mut Deliver<'_>) -> Result<(), Cause> {
        loop {
            let Err(cause) = self.read_while_connected(deliver) else { return Ok(()) };
            let failing_for = self.failing_since.get_or_insert_with(Instant::now).elapsed();
            if !cause.may_pass() || (failing_for > PATIENCE && !self.follows) {
                return Err(cause);
            }
            std::thread::sleep(PAUSE);
        }
    }

    fn read_while_connected(&mut self, deliver: &mut Deliver<'_>) -> Result<(), Cause> {
        if self.tail.is_none() && !self.follows && !matches!(self.start, Start::Entry(_)) {
            let before_the_next =
                last(&mut self.subscribe(Position::LATEST, View::Log)?)?.mark_delete;
            self.tail = before_the_next.map(Position::entry_id);
        }
        if self.delivered.is_none() && self.salvage(deliver)?.is_break() {
            return Ok(());
        }
        while self.read_to_end(deliver)?.is_continue() && self.awaits_more()? {
            self.end = None;
        }
        Ok(())
    }

    /// Reads what compaction has kept from before the log's start. Unless a topic has retention,
    /// that is nearly all of a compacted one. Breaks if no more is wanted.
    fn salvage(&mut self, deliver: &mut Deliver<'_>) -> Result<ControlFlow<()>, Cause> {
        let start = match self.start {
            Start::Entry(entry) => Position::including(entry),
            Start::Earliest | Start::Time(_) => Position::EARLIEST,
        };
        let before_the_log = last(&mut self.subscribe(Position::EARLIEST, View::Log)?)?.mark_delete;
        let mut connection = self.subscribe(start, View::Compacted)?;
        let latest = last(&mut connection)?.position.entry_id();
        let Some(end) = before_the_log.map(|it| it.entry_id().min(latest)) else {
            return Ok(AT_END);
        };
        if latest.entry < 0 || start.entry_id() > end {
            return Ok(AT_END);
        }
        // At first one will do, as most topics have nothing here.
        let mut permits = 1;
        loop {
            connection.send(Command::Flow(Flow { consumer_id: 0, permits }))?;
            let (entry, frame) = next_entry(&mut connection, false)?;
            if entry > end {
                return Ok(AT_END);
            }
            permits = PERMITS;
            if Some(entry) > self.salvaged {
                let ControlFlow::Continue(messages) = deliver(self.id(entry), &frame) else {
                    return Ok(ControlFlow::Break(()));
                };
                // The first permits go on as a lead.
                permits = messages.max(1).saturating_add(self.salvaged.map_or(PERMITS, |_| 0));
                (self.salvaged, self.failing_since) = (Some(entry), None);
            }
            if entry == end {
                return Ok(AT_END);
            }
        }
    }

    /// Breaks if no more is wanted.
    fn read_to_end(&mut self, deliver: &mut Deliver<'_>) -> Result<ControlFlow<()>, Cause> {
        let mut connection = match self.delivered.map_or(self.start, Start::Entry) {
            Start::Entry(entry) => self.subscribe(Position::including(entry), View::Log),
            Start::Earliest => self.subscribe(Position::EARLIEST, View::Log),
            Start::Time(time) => self.subscribe(Position::EARLIEST, View::Since(time)),
        }?;
        if !self.follows && !self.has_more(&mut connection)? {
            return self.delivered.map_or(Ok(AT_END), |last| Err(Cause::Gap(self.id(last))));
        }
        // After a reconnection the last entry comes again, unless the broker has deleted it.
        let mut repeat = self.delivered;
        let mut spent = PERMITS;
        loop {
            if spent >= PERMITS / 2 {
                connection.send(Command::Flow(Flow { consumer_id: 0, permits: spent }))?;
                spent = 0;
            }
            let (entry, frame) = next_entry(&mut connection, self.follows)?;
            if let Some(last) = repeat.take().filter(|&last| entry > last) {
                return Err(Cause::Gap(self.id(last)));
            }
            if self.end.is_some_and(|end| entry > end) {
                return Ok(AT_END);
            }
            if Some(entry) <= self.delivered {
                // Its size is not known here, and too many permits do no harm.
                spent = PERMITS;
                continue;
            }
            let ControlFlow::Continue(messages) = deliver(self.id(entry), &frame) else {
                return Ok(ControlFlow::Break(()));
            };
            (self.delivered, self.failing_since) = (Some(entry), None);
            spent = spent.saturating_add(messages);
            if self.end == Some(entry) {
                return Ok(AT_END);
            }
        }
    }

    /// Whether more has come to light between the end and the tail. A reader passes over markers
    /// and aborted messages there, and stands still before an open transaction.
    fn awaits_more(&self) -> Result<bool, Cause> {
        let Some((end, tail)) = self.end.zip(self.tail).filter(|(end, tail)| end < tail) else {
            return Ok(false);
        };
        let next = EntryId { entry: end.entry.saturating_add(1), ..end };
        let start = if end.entry < 0 { Position::EARLIEST } else { Position::including(next) };
        let mut connection = self.subscribe(start, View::Log)?;
        connection.send(Command::Flow(Flow { consumer_id: 0, permits: PERMITS }))?;
        let (began, mut has_said) = (Instant::now(), false);
        while began.elapsed() < PATIENCE {
            let Last { position, mark_delete } = last(&mut connection)?;
            if position.entry >= 0 && position.entry_id() > end {
                return Ok(true);
            }
            if mark_delete.is_none_or(|passed| passed.entry_id() >= tail) {
                return Ok(false);
            }
            if began.elapsed() > 4 * PAUSE && !std::mem::replace(&mut has_said, true) {
                diagnostics::note(format_args!(
                    "{}: waiting for an open transaction",
                    self.topic()
                ));
            }
            std::thread::sleep(began.elapsed().min(PAUSE));
        }
        Err(Cause::OpenTransaction(self.id(tail)))
    }

    fn topic(&self) -> String {
        let mut topic = self.cluster.address.topic();
        topic.extend(self.index.map(|index| format!("-partition-{index}")));
        topic
    }

    fn subscribe(&self, start: Position, view: View) -> Result<Connection, Cause> {
        let topic = self.topic();
        let request = Command::Subscribe(Subscribe {
            topic: topic.clone(),
            subscription: format!("wirelens-{:016x}", fastrand::u64(..)),
            start,
            durable: false,
            read_compacted: view == View::Compacted,
            force_topic_creation: false,
            ..Subscribe::default()
        });
        let success = |it| (it == Command::Success(())).then_some(());
        let mut connection = self.cluster.owner_of(&topic)?;
        connection.ask(request.clone(), success)?;
        if let View::Since(publish_time) = view {
            // A seek closes the consumer, and keeps its place for the next one of that name.
            connection.ask(Command::Seek(Seek { publish_time, ..Seek::default() }), success)?;
            connection.ask(request, success)?;
        }
        Ok(connection)
    }

    /// The broker also names a last entry that it has deleted, so its own cursor tells.
    fn has_more(&mut self, connection: &mut Connection) -> Result<bool, Cause> {
        let Last { position, mark_delete } = last(connection)?;
        let visible = position.entry_id();
        let end = *self.end.get_or_insert(self.tail.map_or(visible, |tail| tail.min(visible)));
        Ok(end.entry >= 0 && mark_delete.is_none_or(|before| before.entry_id() < end))
    }

    const fn id(&self, entry: EntryId) -> MessageId {
        MessageId { entry, partition: self.index, batch_index: None }
    }
}

fn next_entry(connection: &mut Connection, may_idle: bool) -> Result<(EntryId, Vec<u8>), Cause> {
    loop {
        match connection.receive()? {
            (Command::Delivery(delivery), frame) => {
                return Ok((delivery.position.entry_id(), frame));
            }
            (Command::CloseConsumer(()), _) => {
                return Err(Cause::NotReady("it has unloaded the topic".to_owned()));
            }
            (Command::Ping(()), _) if !may_idle => {
                return Err(connection.broken(ErrorKind::TimedOut.into()));
            }
            _ => {}
        }
    }
}

fn last(connection: &mut Connection) -> Result<Last, Cause> {
    connection.ask(Command::GetLast(GetLast::default()), |it| match it {
        Command::Last(last) => Some(last),
        _ => None,
    })
}
