//! A topic to read, in Kafka or in Pulsar.

use super::error::InputError;
use super::kafka::address::Address;
use super::pulsar::PulsarAddress;

pub enum TopicAddress {
    Kafka(Address),
    Pulsar(PulsarAddress),
}

impl TopicAddress {
    /// `None` if `text` is not meant as a topic.
    pub fn parse(text: &str) -> Option<Result<Self, InputError>> {
        let kafka = Address::parse(text).map(|address| Ok(Self::Kafka(address?)));
        kafka.or_else(|| PulsarAddress::parse(text).map(|address| Ok(Self::Pulsar(address?))))
    }
}
