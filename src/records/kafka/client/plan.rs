//! Connecting a consumer, and settling which offsets it is to read.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use rdkafka::Offset;
use rdkafka::consumer::Consumer as _;

use super::config::Settings;
use super::connect::{self, Consumer, Link, Linked as _, Listener};
use super::offsets::{self, Offsets, Ranges};
use crate::records::kafka::address::{Address, Topic};
use crate::records::kafka::error::KafkaError;
use crate::records::kafka::selection::Selection;
use crate::records::source::Watcher;
use crate::system::Properties;
use crate::wire::count;

const DEFAULTS: [(&str, &str); 6] = [
    ("check.crcs", "true"),
    ("queued.max.messages.kbytes", "8192"),
    ("queued.min.messages", "20000"),
    ("fetch.queue.backoff.ms", "5"),
    ("fetch.wait.max.ms", "100"),
    // How long a killed copier keeps its partitions.
    ("session.timeout.ms", "10000"),
];

pub fn connect(
    address: &Address,
    selection: &Selection,
    properties: &Properties,
    watcher: Arc<dyn Watcher>,
) -> Result<(Consumer, Topic), KafkaError> {
    let mut fixed = vec![
        // librdkafka wants a group's name even to assign, which joins none.
        ("group.id", selection.group.as_deref().unwrap_or("wirelens")),
        ("enable.auto.commit", "false"),
        ("enable.auto.offset.store", "false"),
        ("enable.partition.eof", "true"),
        ("auto.offset.reset", "earliest"),
        // The reader counts on a rebalance taking every partition away first.
        ("group.protocol", "classic"),
        ("partition.assignment.strategy", "range"),
    ];
    fixed.extend(selection.uncommitted.then_some(("isolation.level", "read_uncommitted")));
    let settings = Settings::new(address, properties, (&DEFAULTS, &fixed), &*watcher);
    let link = Link::new(address.clone(), settings.map_err(|why| address.error(why))?);
    let consumer: Consumer = Listener::new(link, watcher).create()?;
    // Nothing is assigned yet, so this meets only errors, which the listener keeps.
    let poll = || while consumer.poll(Duration::from_millis(10)).is_some() {};
    let topic = connect::find(consumer.client(), poll)?;
    Ok((consumer, topic))
}

/// The offsets to read, of the partitions that have any.
pub fn ranges(
    consumer: &Consumer,
    topic: &Topic,
    selection: &Selection,
    watcher: &dyn Watcher,
) -> Result<Ranges, KafkaError> {
    let failed = |error| consumer.context().link.failed("look up the offsets", &error);
    let partitions = partitions(topic, selection)?;
    // Before the ends are, so that another copier cannot have passed them.
    let committed = selection.group.as_ref().map(|_| offsets::committed(consumer, &partitions));
    let committed = committed.transpose().map_err(failed)?.unwrap_or_default();
    let held = offsets::held(consumer, &partitions).map_err(failed)?;
    check_group(&committed, &held, watcher).map_err(|why| topic.address.error(why))?;
    check_offset(selection, &held, watcher).map_err(|why| topic.address.error(why))?;
    let by_time =
        selection.since.map(|time| offsets::look_up(consumer, &partitions, Offset::Offset(time)));
    let by_time = by_time.transpose().map_err(failed)?;
    let range = |(partition, held): (i32, Range<i64>)| {
        let since =
            by_time.as_ref().map(|found| found.get(&partition).copied().unwrap_or(held.end));
        (partition, selection.within(&held, since.or(committed.get(&partition).copied())))
    };
    Ok(held.into_iter().map(range).filter(|(_, range)| !range.is_empty()).collect())
}

fn partitions(topic: &Topic, selection: &Selection) -> Result<Vec<i32>, KafkaError> {
    let all = 0..topic.partitions;
    if let Some(missing) = selection.partitions.iter().find(|chosen| !all.contains(chosen)) {
        let has = count(topic.partitions, "partition");
        let cause = format_args!("there is no partition {missing}; the topic has {has}, from 0");
        return Err(topic.address.error(cause));
    }
    Ok(all
        .filter(|at| selection.partitions.is_empty() || selection.partitions.contains(at))
        .collect())
}

fn check_group(committed: &Offsets, held: &Ranges, watcher: &dyn Watcher) -> Result<(), String> {
    for (partition, range) in held {
        match committed.get(partition) {
            Some(&next) if next > range.end => {
                return Err(format!(
                    "the group stands at offset {next} of partition {partition}, which ends at {}; \
                     if the topic was made anew, use a new --group",
                    range.end
                ));
            }
            Some(&next) if next < range.start => watcher.warn(&format!(
                "offsets {next} to {} of partition {partition} were deleted before they were copied",
                range.start - 1
            )),
            _ => {}
        }
    }
    Ok(())
}

/// An offset that was asked for by number and is not there should not look like an empty topic.
fn check_offset(selection: &Selection, held: &Ranges, watcher: &dyn Watcher) -> Result<(), String> {
    let Some(from) = selection.from_offset else { return Ok(()) };
    let holdings = |(partition, range): (&i32, &Range<i64>)| match range.is_empty() {
        true => format!("partition {partition} is empty"),
        false => {
            format!("partition {partition} holds offsets {} to {}", range.start, range.end - 1)
        }
    };
    let is_ahead = |range: &Range<i64>| from > range.end;
    let has_any =
        held.values().any(|range| !is_ahead(range) && !selection.within(range, None).is_empty());
    let is_caught_up =
        selection.to_offset.is_none() && held.values().any(|range| range.end == from);
    if !has_any && !is_caught_up {
        let holdings: Vec<_> = held.iter().take(8).map(holdings).collect();
        return Err(format!("there is no offset {from}: {}", holdings.join(", ")));
    }
    for gone in held.iter().filter(|(_, range)| from < range.start) {
        watcher.warn(&format!("offset {from} is deleted: {}", holdings(gone)));
    }
    Ok(())
}
