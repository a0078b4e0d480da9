//! A topic that was found, and what its cluster says of it.

use std::sync::Arc;
use std::time::Duration;

use rdkafka::Offset;
use rdkafka::consumer::Consumer as _;
use rdkafka::error::{KafkaError as ClientError, RDKafkaErrorCode as Code};

use super::ask::{METADATA, OFFSETS};
use super::link::{Consumer, Link};
use super::offsets::{self, Offsets, Ranges};
use crate::records::kafka::address::Address;
use crate::records::kafka::error::{Cause, KafkaError};

#[derive(Clone)]
pub struct Topic {
    pub address: Address,
    pub(super) link: Link,
    pub(super) partitions: i32,
    /// Those that had a leader. To ask about another would fail the whole question.
    pub(super) online: Vec<i32>,
    pub(super) cluster_id: Option<String>,
    /// As they advertise themselves, whatever name led to them.
    pub(super) brokers: Vec<String>,
    /// Its own client, since only a `read_uncommitted` one is told where a partition really ends.
    client: Arc<Consumer<()>>,
}

impl Topic {
    pub(super) fn find(link: Link) -> Result<Self, KafkaError> {
        let asking = (link.clone().without("group.id"))
            .with("isolation.level", "read_uncommitted")
            // librdkafka says only this often that all brokers are down.
            .with("reconnect.backoff.max.ms", "500")
            .without("reconnect.backoff.ms");
        let (client, address): (Consumer<()>, _) = (asking.create(())?, link.address.clone());
        let metadata = METADATA.ask(&client, |wait| {
            let metadata = client.fetch_metadata(Some(&address.topic), wait)?;
            match metadata.topics().first().and_then(|topic| topic.error()).map(Code::from) {
                None
                | Some(
                    Code::UnknownTopicOrPartition
                    | Code::UnknownTopic
                    | Code::TopicAuthorizationFailed,
                ) => Ok(metadata),
                Some(code) => Err(ClientError::MetadataFetch(code)),
            }
        })?;
        let topic = metadata.topics().first();
        if topic.and_then(|topic| topic.error()).map(Code::from)
            == Some(Code::TopicAuthorizationFailed)
        {
            return Err(address.error(Cause::Forbidden { action: "see" }));
        }
        let partitions = topic.map_or(&[][..], |topic| topic.partitions());
        if partitions.is_empty() {
            return Err(address.error(Cause::NoTopic));
        }
        let brokers = metadata.brokers().iter().map(|at| format!("{}:{}", at.host(), at.port()));
        Ok(Self {
            address,
            link,
            partitions: partitions.len() as i32,
            online: partitions.iter().filter(|at| at.leader() >= 0).map(|at| at.id()).collect(),
            cluster_id: client.client().fetch_cluster_id(Duration::ZERO),
            brokers: brokers.collect(),
            client: client.into(),
        })
    }

    /// The offsets that each partition holds now, those of open transactions too.
    pub(super) fn held(&self, partitions: &[i32]) -> Result<Ranges, KafkaError> {
        let starts = self.look_up(partitions, Offset::Beginning)?;
        let ends = self.ends(partitions)?.into_values();
        Ok(starts.into_iter().zip(ends).map(|((at, start), end)| (at, start..end)).collect())
    }

    pub(super) fn ends(&self, partitions: &[i32]) -> Result<Offsets, KafkaError> {
        self.look_up(partitions, Offset::End)
    }

    /// The first record of this time or later, in the partitions that have one.
    pub(super) fn first_since(&self, partitions: &[i32], time: i64) -> Result<Offsets, KafkaError> {
        self.look_up(partitions, Offset::Offset(time))
    }

    fn look_up(&self, partitions: &[i32], what: Offset) -> Result<Offsets, KafkaError> {
        OFFSETS.ask(&self.client, |wait| offsets::look_up(&self.client, partitions, what, wait))
    }
}
