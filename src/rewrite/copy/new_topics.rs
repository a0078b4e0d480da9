//! Making the topics that the target lacks.

use std::thread;
use std::time::{Duration, Instant};

use super::error::{CopyError, Result};
use super::route::Route;
use crate::records::{Cluster, NewTopic, TopicConfig};

/// These decide what a topic can hold, so they come along even where the source inherits them.
const ALWAYS: [&str; 4] =
    ["cleanup.policy", "max.message.bytes", "retention.bytes", "retention.ms"];

/// Beginnings of the keys that are about the source's brokers, or would turn away old timestamps.
const NEVER: [&str; 10] = [
    "confluent.",
    "follower.replication.",
    "leader.replication.",
    "local.retention.",
    "message.format.version",
    "message.timestamp.before.",
    "message.timestamp.difference.",
    "message.timestamp.type",
    "min.insync.replicas",
    "remote.",
];

/// A broker takes its time over thousands of partitions.
const PATIENCE: Duration = Duration::from_secs(180);

/// What a new topic gets. Without a `source` to go by, it keeps its records for ever.
pub fn config(source: Option<&TopicConfig>, chosen: &[(String, String)]) -> TopicConfig {
    let safe = [("message.timestamp.type", "CreateTime"), ("retention.ms", "-1")];
    let mut config = TopicConfig::default();
    config.values.extend(safe.map(|(key, value)| (key.to_owned(), value.to_owned())));
    if let Some(TopicConfig { values, own }) = source {
        let is_carried = |key: &String| {
            (own.contains(key) || ALWAYS.contains(&key.as_str()))
                && !NEVER.iter().any(|start| key.starts_with(start))
        };
        config.values.extend(values.clone().into_iter().filter(|(key, _)| is_carried(key)));
    }
    config.values.extend(chosen.iter().cloned());
    config
}

/// What the source's topic sets, and a new one will not have so.
pub fn left_behind(route: &Route) -> Vec<&str> {
    let Some((source, new)) = route.source_config.as_ref().zip(route.target_config.as_ref()) else {
        return Vec::new();
    };
    let differs = |key: &&String| source.values.get(*key) != new.values.get(*key);
    source.own.iter().filter(differs).map(String::as_str).collect()
}

pub fn missing<'a>(routes: impl Iterator<Item = &'a Route>) -> Vec<NewTopic<'a>> {
    let new = |route: &'a Route| {
        let config = &route.target_config.as_ref()?.values;
        Some(NewTopic { name: &route.target, partitions: route.target_partitions, config })
    };
    routes.filter(|route| !route.is_there).filter_map(new).collect()
}

/// Returns the cluster once every new partition has a leader that answers.
pub fn create(target: &Cluster, topics: &[NewTopic<'_>]) -> Result<Cluster> {
    if let Some((topic, why)) = target.create_topics(topics, false)?.pop() {
        return Err(CopyError::NotCreated { topic, why });
    }
    let (began, wanted) = (Instant::now(), topics.iter().map(|it| it.partitions as usize).sum());
    loop {
        let target = target.refreshed()?;
        let online: Vec<_> = topics.iter().flat_map(|it| target.online(&it.name.into())).collect();
        if online.len() >= wanted && target.held(&online).is_ok() {
            return Ok(target);
        }
        if began.elapsed() > PATIENCE {
            let why = "its partitions have no leaders yet; run again".to_owned();
            return Err(CopyError::NotCreated { topic: topics[0].name.to_owned(), why });
        }
        thread::sleep(Duration::from_millis(250));
    }
}
