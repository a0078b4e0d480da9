//! Making the reading consumer, and settling which offsets it is to read.

use std::collections::BTreeSet;
use std::ops::Range;

use super::cluster::Cluster;
use super::group::Group;
use super::id_log;
use super::link::{Consumer, Link};
use super::offsets::{Offsets, Partition, Ranges};
use crate::records::kafka::error::{Cause, Holding, KafkaError};
use crate::records::kafka::selection::{Lag, Selection};
use crate::system::diagnostics::{self, warn_once};

const DEFAULTS: [(&str, &str); 4] = [
    ("check.crcs", "true"),
    ("queued.max.messages.kbytes", "8192"),
    ("queued.min.messages", "20000"),
    ("fetch.wait.max.ms", "100"),
];

/// An answer is unpacked whole, into some ten times its size. A larger batch still comes.
const FETCH_BYTES: &str = "2097152";

/// For a read that runs beside another, or beside a writer: it fetches less ahead.
pub fn frugal(link: Link) -> Link {
    let link = link.with_default("queued.max.messages.kbytes", "2048");
    match link.get("message.max.bytes") {
        None => link.with_default("fetch.max.bytes", "1048576"),
        Some(_) => link,
    }
}

pub fn consumer(
    link: &Link,
    selection: &Selection,
    partitions: usize,
) -> Result<Consumer<()>, KafkaError> {
    let Selection { uncommitted, follow, .. } = *selection;
    if !uncommitted && link.differs("isolation.level", &["read_committed"]) {
        warn_once!(
            "isolation.level is ignored; only --uncommitted reads aborted and open transactions"
        );
    }
    let level = if uncommitted { "read_uncommitted" } else { "read_committed" };
    let mut link = link.clone().with("isolation.level", level);
    // While its queue is full, librdkafka walks through all partitions after each such pause.
    link = link.with_default("fetch.queue.backoff.ms", (partitions / 100).clamp(5, 50).to_string());
    if follow {
        link = link.overhearing(id_log::CONTEXT);
    }
    // librdkafka refuses a fetch.max.bytes below this.
    if link.get("message.max.bytes").is_none() {
        link = link.with_default("fetch.max.bytes", FETCH_BYTES);
    }
    DEFAULTS.iter().fold(link, |link, &(key, value)| link.with_default(key, value)).create(())
}

pub struct Plan {
    /// The offsets to read.
    pub ranges: Ranges,
    /// What each partition held at the start.
    pub held: Ranges,
    /// If it starts at a group's offsets.
    pub lags: Vec<Lag>,
}

impl Plan {
    pub fn of(cluster: &Cluster, selection: &Selection) -> Result<Self, KafkaError> {
        let mut partitions = partitions(cluster, selection)?;
        // Before the ends, which then lie behind any commit.
        let commits =
            selection.group.as_ref().map(|it| cluster.starts_of(&it.name, &mut partitions));
        let (commits, held) = (commits.transpose()?, cluster.held(&partitions)?);
        check_offset(selection, &held).map_err(|cause| cluster.address().error(cause))?;
        let by_time =
            selection.since.map(|time| cluster.first_since(&partitions, time)).transpose()?;
        let committed = |partition: &Partition| commits.as_ref()?.get(partition).copied();
        let range = |(partition, held): (&Partition, &Range<i64>)| {
            let since =
                by_time.as_ref().map(|found| found.get(partition).copied().unwrap_or(held.end));
            (partition.clone(), selection.within(held, since.max(committed(partition))))
        };
        let lag = |(at, held): (&Partition, &Range<i64>)| {
            let (topic, committed) = (at.topic.clone(), committed(at));
            let lag = at.lag(committed.unwrap_or(held.start), held.end);
            Lag { topic, partition: at.number, committed, lag }
        };
        let lags = held.iter().filter(|_| commits.is_some()).map(lag).collect();
        Ok(Self { ranges: held.iter().map(range).collect(), lags, held })
    }
}

impl Partition {
    /// As `kafka-consumer-groups` counts it. An offset beyond the end has none, and gets a warning.
    pub(super) fn lag(&self, committed: i64, end: i64) -> Option<i64> {
        if committed > end {
            diagnostics::warning(format_args!(
                "{self}: the committed offset is past the end offset, {end}; the topic was \
                 truncated or recreated, and its consumers follow their auto.offset.reset"
            ));
        }
        (committed <= end).then(|| end - committed)
    }
}

impl Cluster {
    /// The offsets that a group has committed. `partitions` loses the topics that it has none in.
    pub fn starts_of(
        &self,
        group: &str,
        partitions: &mut Vec<Partition>,
    ) -> Result<Offsets, KafkaError> {
        let topics: BTreeSet<_> = partitions.iter().map(|at| &at.topic).collect();
        let whole = |topic| Partition::all(topic, self.partitions(topic).unwrap_or_default());
        let all: Vec<_> = topics.into_iter().flat_map(whole).collect();
        let commits = Group::open(self, group)?.committed(&all)?;
        let read: BTreeSet<_> = commits.keys().map(|at| &at.topic).collect();
        partitions.retain(|at| read.contains(&at.topic));
        if partitions.is_empty() {
            return Err(self.address().error(Cause::NoCommits { group: group.to_owned() }));
        }
        let mut unread = partitions.iter().filter(|at| !commits.contains_key(at));
        if let Some(first) = unread.next() {
            let others = Some(unread.count()).filter(|&n| n > 0).map(|n| format!(" and {n} more"));
            diagnostics::note(format_args!(
                "{group} has committed nothing in {first}{}, so reading starts at the earliest \
                 offset",
                others.unwrap_or_default()
            ));
        }
        Ok(commits.into_iter().map(|(at, commit)| (at, commit.offset)).collect())
    }
}

fn partitions(cluster: &Cluster, selection: &Selection) -> Result<Vec<Partition>, KafkaError> {
    let (chosen, mut partitions) = (&selection.partitions, Vec::new());
    for (topic, has) in cluster.chosen_topics()? {
        if let Some(&missing) = chosen.iter().find(|partition| !(0..has).contains(partition)) {
            return Err(cluster.error(&topic, Cause::NoPartition { missing, has }));
        }
        let all = Partition::all(&topic, has);
        partitions.extend(all.filter(|it| chosen.is_empty() || chosen.contains(&it.number)));
    }
    Ok(partitions)
}

/// An offset that was asked for by number and is not there should not look like an empty topic.
fn check_offset(selection: &Selection, held: &Ranges) -> Result<(), Cause> {
    let Some(offset) = selection.from_offset else { return Ok(()) };
    let has_any = |held: &Range<i64>| {
        let wanted = selection.within(held, None);
        offset <= held.end && wanted.start.max(held.start) < wanted.end
    };
    let is_caught_up = |held: &Range<i64>| selection.to_offset.is_none() && held.end == offset;
    if held.values().any(|held| has_any(held) || is_caught_up(held)) {
        return Ok(());
    }
    let holdings =
        held.iter().map(|(at, it)| Holding { partition: at.number, offsets: it.clone() });
    Err(Cause::NoOffset { offset, holdings: holdings.collect() })
}
