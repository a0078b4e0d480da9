//! A cluster that was reached, and what it says of its topics.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use globset::Glob;
use rdkafka::Offset;
use rdkafka::consumer::Consumer as _;
use rdkafka::error::{KafkaError as ClientError, RDKafkaErrorCode as Code};
use rdkafka::metadata::MetadataTopic;

use super::ask::{METADATA, OFFSETS};
use super::link::{Consumer, Link};
use super::offsets::{self, Offsets, Partition, Ranges};
use crate::records::kafka::address::Address;
use crate::records::kafka::error::{Cause, KafkaError};
use crate::records::kafka::selection::{Lag, Selection};
use crate::system::Properties;

const GLANCE: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Cluster {
    pub(super) link: Link,
    pub(super) id: Option<String>,
    /// As they advertise themselves, whatever name led to them.
    pub(super) brokers: Vec<String>,
    /// One of them, by its number.
    pub(super) some_broker: Option<i32>,
    /// The topic that the address names, or else all of them.
    topics: Arc<BTreeMap<Arc<str>, Shape>>,
    /// Its own client, since only a `read_uncommitted` one is told where a partition really ends.
    pub(super) client: Arc<Consumer<()>>,
}

struct Shape {
    partitions: i32,
    /// Those that had a leader. To ask about another would fail the whole question.
    online: Vec<i32>,
}

/// A topic that is being read, or those of a glob.
pub struct Topic {
    pub cluster: Cluster,
    pub name: Arc<str>,
    pub selection: Selection,
    pub(super) lags: Vec<Lag>,
}

impl Topic {
    pub fn lags(&self) -> &[Lag] {
        &self.lags
    }
}

impl Cluster {
    pub fn connect(address: &Address, properties: &Properties) -> Result<Self, KafkaError> {
        Self::reach(Link::new(address, properties)?)
    }

    pub(super) fn reach(link: Link) -> Result<Self, KafkaError> {
        let asking = (link.clone().without("group.id"))
            .with("isolation.level", "read_uncommitted")
            // librdkafka says only this often that all brokers are down.
            .with("reconnect.backoff.max.ms", "500")
            .without("reconnect.backoff.ms");
        Self::survey(link, Arc::new(asking.create(())?))
    }

    /// With its topics as they are now.
    pub fn refreshed(&self) -> Result<Self, KafkaError> {
        Self::survey(self.link.clone(), self.client.clone())
    }

    fn survey(link: Link, client: Arc<Consumer<()>>) -> Result<Self, KafkaError> {
        let named = link.address.only_topic();
        let code = |topic: &MetadataTopic| topic.error().map(Code::from);
        let metadata = METADATA.ask(&client, |wait| {
            let metadata = client.fetch_metadata(named, wait)?;
            match metadata.topics().iter().find_map(code) {
                None
                | Some(
                    Code::UnknownTopicOrPartition
                    | Code::UnknownTopic
                    | Code::TopicAuthorizationFailed,
                ) => Ok(metadata),
                Some(code) => Err(ClientError::MetadataFetch(code)),
            }
        })?;
        let brokers = metadata.brokers().iter().map(|at| format!("{}:{}", at.host(), at.port()));
        let brokers: Vec<_> = brokers.collect();
        // Hears what librdkafka has logged.
        client.poll(Duration::from_millis(2));
        if client.context().has_met_two_clusters() {
            return Err(link.address.error(Cause::ForeignBroker { broker: brokers.join(", ") }));
        }
        let is_forbidden = |topic| code(topic) == Some(Code::TopicAuthorizationFailed);
        if metadata.topics().iter().any(is_forbidden) {
            return Err(link.address.error(Cause::Forbidden { action: "see" }));
        }
        let topics = metadata.topics().iter().filter(|topic| !topic.partitions().is_empty());
        let topics = Arc::new(topics.map(|it| (it.name().into(), Shape::of(it))).collect());
        let id = client.client().fetch_cluster_id(Duration::ZERO);
        let some_broker = metadata.brokers().first().map(|broker| broker.id());
        let link = Link { advertised: brokers.clone(), ..link };
        Ok(Self { link, id, brokers, some_broker, topics, client })
    }

    pub const fn address(&self) -> &Address {
        &self.link.address
    }

    /// For a plan to tell beforehand what a write would be told.
    pub fn permit_write(&self) -> Result<(), KafkaError> {
        self.link.permit_write()
    }

    /// What tells it from other clusters, by whichever broker it is reached.
    pub fn identity(&self) -> String {
        self.id.clone().or(self.brokers.iter().min().cloned()).unwrap_or_default()
    }

    /// Each with its number of partitions.
    pub fn topics(&self) -> BTreeMap<Arc<str>, i32> {
        self.topics.iter().map(|(name, shape)| (name.clone(), shape.partitions)).collect()
    }

    /// The topic that its address names, or those that match there. There is at least one.
    pub fn chosen_topics(&self) -> Result<BTreeMap<Arc<str>, i32>, KafkaError> {
        let address = self.address();
        if let Some(name) = address.only_topic() {
            return Ok([(name.into(), self.partitions(name)?)].into());
        }
        let glob =
            Glob::new(&address.topic).map_err(|why| address.error(Cause::Settings(why.into())));
        let (glob, mut topics) = (glob?.compile_matcher(), self.topics());
        // Such as __consumer_offsets and _schemas, which belong to their cluster.
        let is_hidden = |name: &str| name.starts_with('_') && !address.topic.starts_with('_');
        topics.retain(|name, _| glob.is_match(&**name) && !is_hidden(name));
        if topics.is_empty() { Err(address.error(Cause::NoMatch)) } else { Ok(topics) }
    }

    pub fn partitions(&self, topic: &str) -> Result<i32, KafkaError> {
        let found = self.topics.get(topic).map(|shape| shape.partitions);
        found.ok_or_else(|| self.error(topic, Cause::NoTopic))
    }

    /// The partitions of `topic` that had a leader.
    pub fn online(&self, topic: &Arc<str>) -> Vec<Partition> {
        let numbers = self.topics.get(topic).into_iter().flat_map(|shape| &shape.online);
        numbers.map(|&number| Partition::new(topic, number)).collect()
    }

    /// The offsets that each partition holds now, those of open transactions too.
    pub fn held(&self, partitions: &[Partition]) -> Result<Ranges, KafkaError> {
        let starts = self.look_up(partitions, Offset::Beginning)?;
        let ends = self.ends(partitions)?.into_values();
        Ok(starts.into_iter().zip(ends).map(|((at, start), end)| (at, start..end)).collect())
    }

    pub(super) fn ends(&self, partitions: &[Partition]) -> Result<Offsets, KafkaError> {
        self.look_up(partitions, Offset::End)
    }

    /// The first record of this time or later, in the partitions that have one.
    pub(super) fn first_since(
        &self,
        partitions: &[Partition],
        time: i64,
    ) -> Result<Offsets, KafkaError> {
        self.look_up(partitions, Offset::Offset(time))
    }

    fn look_up(&self, partitions: &[Partition], what: Offset) -> Result<Offsets, KafkaError> {
        let ask = |wait| offsets::look_up(&self.client, partitions, what, wait);
        OFFSETS.ask(&self.client, ask).map_err(|error| match self.offline(partitions) {
            Some(at) => self.error(&at.topic, Cause::Offline { partition: at.to_string() }),
            None => error,
        })
    }

    /// The first that has no leader now, if the cluster says so at once.
    fn offline<'p>(&self, partitions: &'p [Partition]) -> Option<&'p Partition> {
        let metadata = self.client.fetch_metadata(self.address().only_topic(), GLANCE).ok()?;
        let is_offline = |at: &&Partition| {
            let topic = metadata.topics().iter().filter(|topic| topic.name() == &*at.topic);
            topic
                .flat_map(MetadataTopic::partitions)
                .any(|it| it.id() == at.number && it.leader() < 0)
        };
        partitions.iter().find(is_offline)
    }

    pub(super) fn error(&self, topic: &str, cause: Cause) -> KafkaError {
        self.link.address.of(topic).error(cause)
    }
}

impl Shape {
    fn of(topic: &MetadataTopic) -> Self {
        let online = topic.partitions().iter().filter(|at| at.leader() >= 0).map(|at| at.id());
        Self { partitions: topic.partitions().len() as i32, online: online.collect() }
    }
}
