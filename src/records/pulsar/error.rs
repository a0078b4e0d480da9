//! Why a Pulsar topic cannot be read.

use std::io;

use crate::login::LoginError;
use crate::records::message_id::MessageId;

#[derive(Debug, thiserror::Error)]
pub enum PulsarError {
    #[error("a Pulsar topic is pulsar://HOST:PORT/TENANT/NAMESPACE/TOPIC, or pulsar+ssl://…")]
    Address,
    #[error("expected a message ID after @, as LEDGER:ENTRY:PARTITION[:BATCH_INDEX]")]
    MessageId,
    #[error("a pulsar:// address takes no credentials; pass -F client.conf, or --token-command")]
    Credentials,
    #[cfg(not(feature = "pulsar"))]
    #[error("{}", crate::system::feature::MissingFeature::PULSAR)]
    Absent,
    #[error("{address}: {cause}")]
    At { address: String, cause: Cause },
}

#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error(transparent)]
    Login(#[from] LoginError),
    #[error("cannot reach {broker}: {error}")]
    Unreachable { broker: String, error: io::Error },
    #[error(
        "the connection to {broker} failed: {error}\nCheck that this is the broker's service \
         port, and use pulsar+ssl:// if it has TLS."
    )]
    Broken { broker: String, error: io::Error },
    #[error("cannot start a reader for each partition: {0}; choose some with --partition")]
    Thread(io::Error),
    #[error("the broker is not ready: {0}")]
    NotReady(String),
    #[error(
        "the broker refused the login: {0}\nPass a token with -F client.conf or --token-command."
    )]
    NotLoggedIn(String),
    #[error("this login may not read the topic: {0}")]
    Forbidden(String),
    #[error("there is no such topic: {0}")]
    NoTopic(String),
    #[error("the broker refused: {0}")]
    Refused(String),
    #[error("the broker that owns the topic has no {0} address")]
    NoListener(&'static str),
    #[error("there is no partition {wanted}; the topic has {partitions}")]
    NoPartition { wanted: i32, partitions: u32 },
    #[error("the topic has partitions, so the message ID needs its third number, the partition")]
    WhichPartition,
    #[error("there is no message {0}; it may have been deleted")]
    NoMessage(MessageId),
    #[error(
        "while the topic was unavailable, the broker deleted {0}: messages after that one may be \
         gone unread"
    )]
    Gap(MessageId),
    #[error(
        "an open transaction holds back the messages up to {0}; read again once it has ended, or \
         wait for it with --follow"
    )]
    OpenTransaction(MessageId),
}

impl Cause {
    /// A topic that moves to another broker fails in these ways for a moment.
    pub const fn may_pass(&self) -> bool {
        matches!(self, Self::Unreachable { .. } | Self::Broken { .. } | Self::NotReady(_))
    }
}
