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

/// How many messages the broker may send ahead.
const PERMITS: u32 = 1000;
/// How long a topic may take to come up on another broker.
const PATIENCE: Duration = Duration::from_secs(30);
const PAUSE: Duration = Duration::from_millis(250);

#[derive(Clone, Copy)]
pub enum Start {
    Earliest,
    Time(i64),
    Entry(EntryId),
}

/// Takes an entry's frame, and says how many messages it holds or that it wants no more.
pub type Deliver<'d> = dyn FnMut(MessageId, &[u8]) -> ControlFlow<(), u32> + 'd;

pub struct Partition<'c> {
    cluster: &'c Cluster,
    index: Option<i32>,
    start: Start,
    follows: bool,
    /// The last entry as it stood at the start.
    end: Option<EntryId>,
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
        Self { cluster, index, start, follows, end: None, delivered: None, failing_since: None }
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
        let mut connection = self.subscribe()?;
        if !self.follows && !self.has_more(&mut connection)? {
            return self.delivered.map_or(Ok(()), |last| Err(Cause::Gap(self.id(last))));
        }
        // After a reconnection the last entry comes again, unless the broker has deleted it.
        let mut repeat = self.delivered;
        let mut spent = PERMITS;
        loop {
            if spent >= PERMITS / 2 {
                connection.send(Command::Flow(Flow { consumer_id: 0, permits: spent }))?;
                spent = 0;
            }
            let (entry, frame) = match connection.receive()? {
                (Command::Delivery(delivery), frame) => (delivery.position.entry_id(), frame),
                (Command::CloseConsumer(()), _) => {
                    return Err(Cause::NotReady("it has unloaded the topic".to_owned()));
                }
                (Command::Ping(()), _) if !self.follows => {
                    return Err(connection.broken(ErrorKind::TimedOut.into()));
                }
                _ => continue,
            };
            if let Some(last) = repeat.take().filter(|&last| entry > last) {
                return Err(Cause::Gap(self.id(last)));
            }
            if self.end.is_some_and(|end| entry > end) {
                return Ok(());
            }
            if Some(entry) <= self.delivered {
                // Its size is not known here, and too many permits do no harm.
                spent = PERMITS;
                continue;
            }
            let ControlFlow::Continue(messages) = deliver(self.id(entry), &frame) else {
                return Ok(());
            };
            (self.delivered, self.failing_since) = (Some(entry), None);
            spent = spent.saturating_add(messages);
            if self.end == Some(entry) {
                return Ok(());
            }
        }
    }

    fn subscribe(&self) -> Result<Connection, Cause> {
        let mut topic = self.cluster.address.topic();
        topic.extend(self.index.map(|index| format!("-partition-{index}")));
        let start = self.delivered.map_or(self.start, Start::Entry);
        let request = Command::Subscribe(Subscribe {
            topic: topic.clone(),
            subscription: format!("wirelens-{:016x}", fastrand::u64(..)),
            start: match start {
                Start::Entry(entry) => Position::including(entry),
                Start::Earliest | Start::Time(_) => Position::EARLIEST,
            },
            durable: false,
            force_topic_creation: false,
            ..Subscribe::default()
        });
        let success = |it| (it == Command::Success(())).then_some(());
        let mut connection = self.cluster.owner_of(&topic)?;
        connection.ask(request.clone(), success)?;
        if let Start::Time(publish_time) = start {
            // A seek closes the consumer, and keeps its place for the next one of that name.
            connection.ask(Command::Seek(Seek { publish_time, ..Seek::default() }), success)?;
            connection.ask(request, success)?;
        }
        Ok(connection)
    }

    /// The broker also names a last entry that it has deleted, so its own cursor tells.
    fn has_more(&mut self, connection: &mut Connection) -> Result<bool, Cause> {
        let Last { position, mark_delete } =
            connection.ask(Command::GetLast(GetLast::default()), |it| match it {
                Command::Last(last) => Some(last),
                _ => None,
            })?;
        let end = *self.end.get_or_insert(position.entry_id());
        Ok(end.entry >= 0 && mark_delete.is_none_or(|before| before.entry_id() < end))
    }

    const fn id(&self, entry: EntryId) -> MessageId {
        MessageId { entry, partition: self.index, batch_index: None }
    }
}
