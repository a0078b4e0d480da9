//! A topic as a source of records: a reader on each partition, and one queue for them all.

use std::ops::ControlFlow;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::cluster::Cluster;
use super::entry::{Entries, Item, Wanted};
use super::login::Login;
use super::partition::{Partition, Start};
use crate::records::batch::{Batch, Details};
use crate::records::error::InputError;
use crate::records::kafka::selection::Selection;
use crate::records::pulsar::address::PulsarAddress;
use crate::records::pulsar::error::{Cause, PulsarError};
use crate::records::record::Spot;
use crate::records::source::{Source, Watcher};
use crate::system::{Properties, diagnostics, interrupt};

/// How many partitions are read at once, unless each must be followed.
const READERS: usize = 8;
/// Entries that may wait to be taken. Each may hold some megabytes.
const QUEUE: usize = 16;
/// How soon Ctrl-C is noticed.
const TICK: Duration = Duration::from_millis(100);

type Delivered = Result<Vec<Item>, Cause>;

pub struct TopicReader {
    address: PulsarAddress,
    name: Arc<str>,
    queue: Receiver<Delivered>,
    /// What ended the reading, behind the records that came before it.
    failure: Option<Cause>,
    records: u64,
    count: Option<u64>,
    watcher: Arc<dyn Watcher>,
}

impl TopicReader {
    pub fn open(
        address: &PulsarAddress,
        selection: &Selection,
        properties: &Properties,
        watcher: Arc<dyn Watcher>,
    ) -> Result<Self, PulsarError> {
        let endpoint = properties.cluster(&address.brokers.join(","));
        let login = Login::new(&endpoint, address.uses_tls).map_err(Cause::from);
        let cluster = login.map(|login| Cluster { address: address.clone(), login });
        let queue = cluster.and_then(|cluster| start(cluster, selection)).map_err(|cause| {
            endpoint.withheld().iter().for_each(diagnostics::note);
            PulsarError::At { address: address.to_string(), cause }
        })?;
        let (address, name, count) = (address.clone(), address.to_string().into(), selection.count);
        Ok(Self { address, name, queue, failure: None, records: 0, count, watcher })
    }

    fn push(&mut self, item: Item, batch: &mut Batch) {
        self.records += 1;
        match item {
            Item::Message { meta, key, value } => {
                let (key, value) = (batch.keep(key.as_deref()), batch.keep(value.as_deref()));
                batch.push_detailed(Spot::Topic, Details { meta, key, value });
            }
            Item::Broken { id, cause, bytes } => {
                batch.push_damage(Spot::Counted, format_args!("message {id}: {cause}"), &bytes);
            }
        }
    }

    fn has_enough(&self) -> bool {
        self.count.is_some_and(|count| self.records >= count)
    }

    fn end(&mut self) -> Result<(), PulsarError> {
        self.watcher.end();
        let missing = self.address.message.filter(|_| self.records == 0).map(Cause::NoMessage);
        if let Some(cause) = self.failure.take().or(missing) {
            return Err(PulsarError::At { address: self.address.to_string(), cause });
        }
        if self.records == 0 {
            diagnostics::warning(format_args!("{}: no record to read", self.address));
        }
        Ok(())
    }
}

impl Source for TopicReader {
    fn fill(&mut self, batch: &mut Batch) -> Result<(), InputError> {
        batch.input = self.name.clone();
        while !(batch.is_full()
            || self.has_enough()
            || self.failure.is_some()
            || interrupt::requested())
        {
            match self.queue.recv_timeout(if batch.is_empty() { TICK } else { Duration::ZERO }) {
                Ok(Ok(items)) => {
                    let room = self.count.map_or(u64::MAX, |count| count - self.records);
                    items.into_iter().zip(0..room).for_each(|(item, _)| self.push(item, batch));
                }
                Ok(Err(cause)) => self.failure = Some(cause),
                Err(RecvTimeoutError::Timeout) if batch.is_empty() => {}
                Err(_) => break,
            }
        }
        self.watcher.progress(self.records, self.count);
        if batch.is_empty() { Ok(self.end()?) } else { Ok(()) }
    }
}

/// The queue ends when every reader has.
fn start(cluster: Cluster, selection: &Selection) -> Result<Receiver<Delivered>, Cause> {
    let partitions = partitions(&cluster, &selection.partitions)?;
    let Selection { since, until, follow, .. } = *selection;
    let wanted = Wanted { since, until, message: cluster.address.message };
    let readers = if follow { partitions.len() } else { partitions.len().min(READERS) };
    let shared = Arc::new((cluster, Mutex::new(partitions.into_iter())));
    let (sender, queue) = sync_channel(QUEUE);
    for (shared, sender) in std::iter::repeat_n((shared, sender), readers) {
        let reader = std::thread::Builder::new().spawn(move || {
            let (cluster, waiting) = &*shared;
            let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
            for index in std::iter::from_fn(next) {
                if sender.send(read(cluster, index, wanted, follow, &sender)).is_err() {
                    break;
                }
            }
        });
        reader.map_err(Cause::Thread)?;
    }
    Ok(queue)
}

/// `None` stands for a topic without partitions, which may be asked for as partition 0.
fn partitions(cluster: &Cluster, chosen: &[i32]) -> Result<Vec<Option<i32>>, Cause> {
    let count = cluster.partitions(&cluster.address.topic())?;
    let mut chosen = match cluster.address.message {
        Some(id) if count > 0 => vec![id.partition.ok_or(Cause::WhichPartition)?],
        _ => chosen.to_vec(),
    };
    let all = 0..count.cast_signed().max(1);
    if let Some(&wanted) = chosen.iter().find(|index| !all.contains(index)) {
        return Err(Cause::NoPartition { wanted, partitions: count });
    }
    if chosen.is_empty() {
        chosen.extend(all);
    }
    chosen.sort_unstable();
    chosen.dedup();
    Ok(chosen.into_iter().map(|index| (count > 0).then_some(index)).collect())
}

/// Sends a partition's messages on, and returns those that its end leaves incomplete.
fn read(
    cluster: &Cluster,
    index: Option<i32>,
    wanted: Wanted,
    follows: bool,
    sender: &SyncSender<Delivered>,
) -> Delivered {
    let start = match (wanted.message, wanted.since) {
        (Some(id), _) => Start::Entry(id.entry),
        (None, since) => since.map_or(Start::Earliest, Start::Time),
    };
    let mut entries = Entries::new(cluster.address.topic().into(), wanted);
    Partition::new(cluster, index, start, follows).read(&mut |id, frame| {
        let mut items = Vec::new();
        let messages = entries.open(id, frame, &mut items);
        match sender.send(Ok(items)) {
            Ok(()) if !entries.is_done() => ControlFlow::Continue(messages),
            _ => ControlFlow::Break(()),
        }
    })?;
    Ok(entries.finish())
}
