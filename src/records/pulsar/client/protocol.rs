//! The commands of a reader, with the field numbers of `PulsarApi.proto`.

use prost::{Message, Oneof};

use crate::records::message_id::EntryId;
use crate::records::pulsar::error::Cause;

/// The first that has `force_topic_creation`, keep-alive and batches.
pub const VERSION: i32 = 17;

#[derive(Clone, PartialEq, Message)]
pub struct BaseCommand {
    #[prost(int32, required, tag = 1)]
    pub kind: i32,
    #[prost(
        oneof = "Command",
        tags = "2, 3, 4, 9, 11, 13, 14, 16, 18, 19, 21, 22, 23, 24, 28, 29, 30"
    )]
    pub command: Option<Command>,
}

#[derive(Clone, PartialEq, Oneof)]
pub enum Command {
    #[prost(message, tag = 2)]
    Connect(Connect),
    #[prost(message, tag = 3)]
    Connected(()),
    #[prost(message, tag = 4)]
    Subscribe(Subscribe),
    #[prost(message, tag = 9)]
    Delivery(Delivery),
    #[prost(message, tag = 11)]
    Flow(Flow),
    #[prost(message, tag = 13)]
    Success(()),
    #[prost(message, tag = 14)]
    Error(Error),
    #[prost(message, tag = 16)]
    CloseConsumer(()),
    #[prost(message, tag = 18)]
    Ping(()),
    #[prost(message, tag = 19)]
    Pong(()),
    #[prost(message, tag = 21)]
    CountPartitions(CountPartitions),
    #[prost(message, tag = 22)]
    Partitions(Partitions),
    #[prost(message, tag = 23)]
    Lookup(Lookup),
    #[prost(message, tag = 24)]
    Owner(Owner),
    #[prost(message, tag = 28)]
    Seek(Seek),
    #[prost(message, tag = 29)]
    GetLast(GetLast),
    #[prost(message, tag = 30)]
    Last(Last),
}

impl From<Command> for BaseCommand {
    /// A command's type is the number of its field.
    fn from(command: Command) -> Self {
        let mut field = Vec::new();
        command.encode(&mut field);
        let kind = prost::encoding::decode_key(&mut &field[..]).map_or(0, |(number, _)| number);
        Self { kind: kind.cast_signed(), command: Some(command) }
    }
}

#[derive(Clone, PartialEq, Message)]
pub struct Connect {
    #[prost(string, required, tag = 1)]
    pub client_version: String,
    #[prost(bytes, optional, tag = 3)]
    pub auth_data: Option<Vec<u8>>,
    #[prost(int32, required, tag = 4)]
    pub protocol_version: i32,
    #[prost(string, optional, tag = 5)]
    pub auth_method_name: Option<String>,
    #[prost(string, optional, tag = 6)]
    pub proxy_to_broker_url: Option<String>,
}

/// A connection has one consumer and one request at a time, so both IDs stay 0.
#[derive(Clone, PartialEq, Message)]
pub struct Subscribe {
    #[prost(string, required, tag = 1)]
    pub topic: String,
    #[prost(string, required, tag = 2)]
    pub subscription: String,
    /// 0 is exclusive.
    #[prost(int32, required, tag = 3)]
    pub subscription_type: i32,
    #[prost(uint64, required, tag = 4)]
    pub consumer_id: u64,
    #[prost(uint64, required, tag = 5)]
    pub request_id: u64,
    #[prost(bool, required, tag = 8)]
    pub durable: bool,
    #[prost(message, required, tag = 9)]
    pub start: Position,
    #[prost(bool, tag = 11)]
    pub read_compacted: bool,
    #[prost(bool, required, tag = 15)]
    pub force_topic_creation: bool,
}

#[derive(Clone, Copy, PartialEq, Message)]
pub struct Position {
    #[prost(int64, required, tag = 1)]
    pub ledger: i64,
    #[prost(int64, required, tag = 2)]
    pub entry: i64,
    #[prost(int32, optional, tag = 4)]
    pub batch_index: Option<i32>,
}

impl Position {
    pub const EARLIEST: Self = Self { ledger: -1, entry: -1, batch_index: None };
    pub const LATEST: Self = Self { ledger: i64::MAX, entry: i64::MAX, batch_index: None };

    /// With an index into its batch, every release of the broker starts at the entry itself.
    pub const fn including(EntryId { ledger, entry }: EntryId) -> Self {
        Self { ledger, entry, batch_index: Some(0) }
    }

    pub const fn entry_id(self) -> EntryId {
        EntryId { ledger: self.ledger, entry: self.entry }
    }
}

#[derive(Clone, PartialEq, Message)]
pub struct Delivery {
    #[prost(message, required, tag = 2)]
    pub position: Position,
}

#[derive(Clone, PartialEq, Message)]
pub struct Flow {
    #[prost(uint64, required, tag = 1)]
    pub consumer_id: u64,
    #[prost(uint32, required, tag = 2)]
    pub permits: u32,
}

#[derive(Clone, PartialEq, Message)]
pub struct Error {
    #[prost(int32, tag = 2)]
    pub code: i32,
    #[prost(string, tag = 3)]
    pub message: String,
}

impl From<Error> for Cause {
    fn from(Error { code, message }: Error) -> Self {
        match code {
            3 => Self::NotLoggedIn(message),
            4 => Self::Forbidden(message),
            5 | 6 | 13 | 14 => Self::NotReady(message),
            // After a seek, a busy broker may close the new consumer in place of the old.
            _ if message == "Consumer not found" => Self::NotReady(message),
            11 => Self::NoTopic(message),
            _ => Self::Refused(message),
        }
    }
}

#[derive(Clone, PartialEq, Message)]
pub struct CountPartitions {
    #[prost(string, required, tag = 1)]
    pub topic: String,
    #[prost(uint64, required, tag = 2)]
    pub request_id: u64,
    #[prost(bool, required, tag = 6)]
    pub metadata_auto_creation_enabled: bool,
}

#[derive(Clone, PartialEq, Message)]
pub struct Partitions {
    #[prost(uint32, tag = 1)]
    pub count: u32,
    #[prost(int32, optional, tag = 4)]
    pub error: Option<i32>,
    #[prost(string, tag = 5)]
    pub message: String,
}

#[derive(Clone, PartialEq, Message)]
pub struct Lookup {
    #[prost(string, required, tag = 1)]
    pub topic: String,
    #[prost(uint64, required, tag = 2)]
    pub request_id: u64,
    #[prost(bool, tag = 3)]
    pub authoritative: bool,
}

#[derive(Clone, PartialEq, Message)]
pub struct Owner {
    #[prost(string, tag = 1)]
    pub url: String,
    #[prost(string, tag = 2)]
    pub tls_url: String,
    /// 0 sends the client on to ask that broker.
    #[prost(int32, tag = 3)]
    pub response: i32,
    #[prost(bool, tag = 5)]
    pub authoritative: bool,
    #[prost(int32, optional, tag = 6)]
    pub error: Option<i32>,
    #[prost(string, tag = 7)]
    pub message: String,
    #[prost(bool, tag = 8)]
    pub is_behind_proxy: bool,
}

#[derive(Clone, PartialEq, Message)]
pub struct Seek {
    #[prost(uint64, required, tag = 1)]
    pub consumer_id: u64,
    #[prost(uint64, required, tag = 2)]
    pub request_id: u64,
    #[prost(int64, required, tag = 4)]
    pub publish_time: i64,
}

#[derive(Clone, PartialEq, Message)]
pub struct GetLast {
    #[prost(uint64, required, tag = 1)]
    pub consumer_id: u64,
    #[prost(uint64, required, tag = 2)]
    pub request_id: u64,
}

#[derive(Clone, PartialEq, Message)]
pub struct Last {
    #[prost(message, required, tag = 1)]
    pub position: Position,
    /// The entry just before the first that this reader will get.
    #[prost(message, optional, tag = 3)]
    pub mark_delete: Option<Position>,
}
