//! Why records cannot be read or written at all. One bad record is `BrokenInput` instead.

use std::io;

use super::kafka::error::KafkaError;
use super::pulsar::PulsarError;
use crate::format::Diagnostic;
use crate::wire::Fault;

#[derive(Debug, thiserror::Error)]
pub enum InputError {
    #[error("cannot read {name}: {cause}")]
    Unreadable { name: String, cause: io::Error },
    #[error("no input: name a file or a topic, pipe a payload in, or pass it with --hex")]
    Terminal,
    #[error("{flag}: {cause}")]
    Inline { flag: String, cause: Box<dyn std::error::Error + Send + Sync> },
    #[error(
        "--read concat needs a schema or a format that shows where a value ends: \
         pass an Avro schema with -s, or -f thrift-binary or -f thrift-compact"
    )]
    NoMeasure,
    #[error(transparent)]
    Pulsar(#[from] PulsarError),
    #[error(transparent)]
    Schema(#[from] Diagnostic),
    #[error(
        "{input} has the codec {codec}; Avro's are null, deflate, snappy, bzip2, xz and zstandard"
    )]
    Codec { input: String, codec: String },
    #[error("{0} is not a container like the input before it; annotate it by itself")]
    NotContainer(String),
    #[error(transparent)]
    Kafka(#[from] KafkaError),
    #[error("interrupted; run the same command to resume from the last commit")]
    Interrupted,
    #[error("cannot start a thread: {0}")]
    Thread(io::Error),
}

#[derive(Debug, thiserror::Error)]
pub enum OutputError {
    /// From a [`ByteOutput`](super::ByteOutput), which has put its name in the message.
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Kafka(#[from] KafkaError),
    #[error(
        "{0} already has records, which may be their only copy; give --rejects another file, or \
         delete this one"
    )]
    RejectsExist(String),
    #[error("{0} can only be read; use --write {1}")]
    ReadOnly(&'static str, &'static str),
    #[error(
        "{0} is binary, and standard output is a terminal; \
         use --write hex, name a file with -o, or pipe it"
    )]
    Terminal(&'static str),
    #[error("{place}: {form} {why}")]
    Unwritable { place: String, form: &'static str, why: Unwritable },
    #[error(
        "--write container needs an Avro schema; pass an Avro schema with -s, or use another \
         --write"
    )]
    NoSchema,
    #[error(transparent)]
    Pulsar(#[from] PulsarError),
    #[error(transparent)]
    Schema(#[from] Diagnostic),
}

/// Why a form cannot hold a record. Each message follows the form's name.
#[derive(Debug, thiserror::Error)]
pub enum Unwritable {
    #[error(
        "holds one record, and this is a second; \
         use --write hex, base64, len32, delimited, grpc, concat, container or records"
    )]
    Second,
    #[error("has no way to write a tombstone; use --write hex, base64, len32 or records")]
    Tombstone,
    #[error("has no lengths, so an empty payload would vanish; use --write len32 or delimited")]
    Vanishes,
    #[error("cannot hold a payload this long; use --write delimited")]
    TooLong,
    #[error(
        "has one schema and no prefixes, and this payload does not match the container's schema \
         ({0}); use --write len32"
    )]
    OtherSchema(Fault),
    #[error("cannot be written: {0}")]
    Io(#[from] io::Error),
}
