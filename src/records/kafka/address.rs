//! `kafka://HOST:PORT/TOPIC` or `@PROFILE/TOPIC`, which may go on as a record's position does:
//! `/PARTITION@OFFSET`.

use std::fmt::{self, Display};

use super::error::{Cause, KafkaError};
use crate::system::profiles;

const SCHEME: &str = "kafka://";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    /// Parted by commas, or `@PROFILE`. If empty, `bootstrap.servers` names them.
    pub brokers: String,
    pub topic: String,
    pub position: Option<Position>,
}

/// A partition, or one record of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub partition: i32,
    pub offset: Option<i64>,
}

impl Address {
    /// `None` if `text` is not meant as a topic. Errors do not repeat it: it may hold a password.
    /// The topic may be a glob.
    pub fn parse(text: &str) -> Option<Result<Self, KafkaError>> {
        let has_topic =
            |it: Self| if it.topic.is_empty() { Err(KafkaError::Address) } else { Ok(it) };
        Some(Self::parse_cluster(text)?.and_then(has_topic))
    }

    /// Like [`Self::parse`], but the topic may be left out.
    pub fn parse_cluster(text: &str) -> Option<Result<Self, KafkaError>> {
        Some(split(text)?.and_then(|(brokers, path)| match path.trim_end_matches('/') {
            path if path.is_empty() || is_glob(path) && !path.contains(['@', '/']) => {
                Ok(Self { brokers: brokers.to_owned(), topic: path.to_owned(), position: None })
            }
            path => Self::new(brokers, path),
        }))
    }

    /// `path` is `TOPIC`, `TOPIC/PARTITION` or `TOPIC/PARTITION@OFFSET`.
    pub fn new(brokers: &str, path: &str) -> Result<Self, KafkaError> {
        let path = path.trim_end_matches('/');
        let (topic, position) = match path.split_once('/') {
            Some((topic, rest)) => (topic, Some(Position::parse(rest).ok_or(KafkaError::Address)?)),
            None => (path, None),
        };
        let is_legal = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
        if topic.is_empty() || !topic.chars().all(is_legal) {
            return Err(KafkaError::Address);
        }
        Ok(Self { brokers: brokers.to_owned(), topic: topic.to_owned(), position })
    }

    /// `None` if it names a cluster, or topics by a glob.
    pub fn only_topic(&self) -> Option<&str> {
        Some(&*self.topic).filter(|topic| !topic.is_empty() && !is_glob(topic))
    }

    /// Another topic of its cluster.
    pub fn of(&self, topic: &str) -> Self {
        Self { brokers: self.brokers.clone(), topic: topic.to_owned(), position: None }
    }

    pub(super) fn error(&self, cause: Cause) -> KafkaError {
        KafkaError::At { address: self.to_string(), cause: cause.into() }
    }
}

pub fn is_glob(text: &str) -> bool {
    text.contains(['*', '?', '[', '{'])
}

/// The brokers and the path.
fn split(text: &str) -> Option<Result<(&str, &str), KafkaError>> {
    if profiles::name_in(text).is_some() {
        return Some(Ok(text.split_once('/').unwrap_or((text, ""))));
    }
    let (scheme, rest) = text.split_at_checked(SCHEME.len())?;
    let (brokers, path) = rest.split_once('/').unwrap_or((rest, ""));
    let parts =
        if brokers.contains('@') { Err(KafkaError::Credentials) } else { Ok((brokers, path)) };
    scheme.eq_ignore_ascii_case(SCHEME).then_some(parts)
}

impl Position {
    fn parse(text: &str) -> Option<Self> {
        let (partition, offset) = match text.split_once('@') {
            Some((partition, offset)) => {
                (partition, Some(offset.parse().ok().filter(|&n| n >= 0)?))
            }
            None => (text, None),
        };
        Some(Self { partition: partition.parse().ok().filter(|&n| n >= 0)?, offset })
    }
}

/// The topic, without a position in it.
impl Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let slash = if self.topic.is_empty() { "" } else { "/" };
        let scheme = if profiles::name_in(&self.brokers).is_some() { "" } else { SCHEME };
        write!(f, "{scheme}{}{slash}{}", self.brokers, self.topic)
    }
}
