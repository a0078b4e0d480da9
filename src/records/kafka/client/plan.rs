//! Making the reading consumer, and settling which offsets it is to read.

use std::ops::Range;

use super::cluster::Topic;
use super::link::{Consumer, Link};
use super::offsets::{Partition, Ranges};
use crate::records::kafka::error::{Cause, Holding, KafkaError};
use crate::records::kafka::selection::Selection;
use crate::system::diagnostics::warn_once;

const DEFAULTS: [(&str, &str); 5] = [
    ("check.crcs", "true"),
    ("queued.max.messages.kbytes", "8192"),
    ("queued.min.messages", "20000"),
    ("fetch.queue.backoff.ms", "5"),
    ("fetch.wait.max.ms", "100"),
];

/// An answer is unpacked whole, into some ten times its size. A larger batch still comes.
const FETCH_BYTES: &str = "2097152";

pub fn consumer(link: &Link, uncommitted: bool) -> Result<Consumer<()>, KafkaError> {
    if !uncommitted && link.differs("isolation.level", &["read_committed"]) {
        warn_once!(
            "isolation.level is ignored; only --uncommitted reads aborted and open transactions"
        );
    }
    let level = if uncommitted { "read_uncommitted" } else { "read_committed" };
    let mut link = link.clone().with("isolation.level", level);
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
}

impl Plan {
    pub fn of(topic: &Topic) -> Result<Self, KafkaError> {
        let Topic { cluster, name, selection } = topic;
        let refuse = |cause| cluster.error(name, cause);
        let partitions = partitions(topic, cluster.partitions(name)?).map_err(refuse)?;
        let held = cluster.held(&partitions)?;
        check_offset(selection, &held).map_err(refuse)?;
        let by_time =
            selection.since.map(|time| cluster.first_since(&partitions, time)).transpose()?;
        let range = |(partition, held): (&Partition, &Range<i64>)| {
            let since =
                by_time.as_ref().map(|found| found.get(partition).copied().unwrap_or(held.end));
            (partition.clone(), selection.within(held, since))
        };
        Ok(Self { ranges: held.iter().map(range).collect(), held })
    }
}

fn partitions(topic: &Topic, has: i32) -> Result<Vec<Partition>, Cause> {
    let chosen = &topic.selection.partitions;
    if let Some(&missing) = chosen.iter().find(|partition| !(0..has).contains(partition)) {
        return Err(Cause::NoPartition { missing, has });
    }
    let all = Partition::all(&topic.name, has);
    Ok(all.filter(|partition| chosen.is_empty() || chosen.contains(&partition.number)).collect())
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
