//! Sources and sinks of records: every `--read` and `--write` form, and topics.

mod batch;
mod byte_output;
mod error;
mod files;
mod form;
mod forms;
mod frame;
mod input;
mod kafka;
mod message_id;
mod opening;
mod origin;
mod output;
mod parallel;
mod position;
mod pulsar;
mod record;
mod rejects;
mod rewind;
mod source;
mod stream;
mod topic_address;
mod unwrap;
mod wrapper;
mod writer;

pub use batch::Batch;
pub use byte_output::ByteOutput;
pub use error::{InputError, OutputError};
pub use files::FileOptions;
pub use form::Form;
pub use forms::concat::{Measure, Measured};
pub use forms::container::{Codec, ContainerValue};
pub use frame::Frame;
pub use input::Input;
pub use kafka::Intake;
pub use kafka::address::Address;
pub use kafka::selection::{GroupStart, Lag, Selection, parse_time};
#[cfg(feature = "kafka")]
pub use kafka::{
    Batching, Cluster, Commit, Commits, Group, Member, NewTopic, Offsets, Partition,
    PartitionState, Ranges, Reach, Share, Topic, TopicConfig, TopicIds, TopicReader, TopicState,
    TopicWriter, Transactions, address::is_glob, error::Cause, error::KafkaError,
    partitioner::partition_of_key,
};
pub use opening::Clues;
pub use origin::Origin;
pub use output::Output;
pub use parallel::{edit_in_order, map_in_order};
pub use position::Position;
pub use record::{BrokenInput, Header, Meta, Place, Record};
pub use rejects::{Keeping, Rejects};
pub use source::Watcher;
pub use topic_address::TopicAddress;
pub use wrapper::Wrapper;
pub use writer::OutputOptions;
#[cfg(all(any(test, fuzzing), feature = "pulsar"))]
pub use {
    message_id::MessageId,
    pulsar::client::entry::{Entries, Wanted as WantedMessages},
};
