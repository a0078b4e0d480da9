//! `kafka://HOST:PORT/TOPIC`, and what a cluster says of the topic there.

use std::fmt::{self, Display};

use super::error::KafkaError;

const SCHEME: &str = "kafka://";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    /// Parted by commas. If empty, `bootstrap.servers` names them.
    pub brokers: String,
    pub topic: String,
}

impl Address {
    /// `None` if `text` is not meant as a topic. Errors do not repeat it: it may hold a password.
    pub fn parse(text: &str) -> Option<Result<Self, KafkaError>> {
        let (scheme, rest) = text.split_at_checked(SCHEME.len())?;
        scheme.eq_ignore_ascii_case(SCHEME).then(|| Self::behind_scheme(rest))
    }

    pub(super) fn error(&self, cause: impl Display) -> KafkaError {
        KafkaError::At { address: self.to_string(), cause: cause.to_string() }
    }

    fn behind_scheme(text: &str) -> Result<Self, KafkaError> {
        if text.contains('@') {
            return Err(KafkaError::Credentials);
        }
        let (brokers, topic) = text.split_once('/').ok_or(KafkaError::Address)?;
        let topic = topic.trim_end_matches('/');
        let is_legal = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
        if topic.is_empty() || !topic.chars().all(is_legal) {
            return Err(KafkaError::Address);
        }
        Ok(Self { brokers: brokers.to_owned(), topic: topic.to_owned() })
    }
}

impl Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{SCHEME}{}/{}", self.brokers, self.topic)
    }
}

/// A topic that was found.
#[derive(Clone, Debug)]
pub struct Topic {
    pub address: Address,
    pub partitions: i32,
    pub cluster_id: Option<String>,
    /// As they advertise themselves, whatever name led to them.
    pub brokers: Vec<String>,
}

impl Topic {
    pub fn is_same_as(&self, other: &Self) -> bool {
        let same_cluster = match (&self.cluster_id, &other.cluster_id) {
            (Some(one), Some(another)) => one == another,
            _ => self.brokers.iter().any(|broker| other.brokers.contains(broker)),
        };
        same_cluster && self.address.topic == other.address.topic
    }
}
