//! `kafka://HOST:PORT/TOPIC`, which may go on as a record's position does: `/PARTITION@OFFSET`.

use std::fmt::{self, Display};

use super::error::{Cause, KafkaError};

const SCHEME: &str = "kafka://";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    /// Parted by commas. If empty, `bootstrap.servers` names them.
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
    pub fn parse(text: &str) -> Option<Result<Self, KafkaError>> {
        let (scheme, rest) = text.split_at_checked(SCHEME.len())?;
        scheme.eq_ignore_ascii_case(SCHEME).then(|| {
            let (brokers, path) = rest.split_once('/').unwrap_or((rest, ""));
            if brokers.contains('@') {
                return Err(KafkaError::Credentials);
            }
            Self::new(brokers, path)
        })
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

    pub(super) fn error(&self, cause: Cause) -> KafkaError {
        KafkaError::At { address: self.to_string(), cause: cause.into() }
    }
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
        write!(f, "{SCHEME}{}/{}", self.brokers, self.topic)
    }
}
