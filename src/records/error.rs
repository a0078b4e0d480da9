//! Why records cannot be read or written at all. One bad record is `BrokenInput` instead.

use std::io;

use super::form::Form;
use super::kafka::error::KafkaError;
use crate::format::Diagnostic;
use crate::wire::Fault;

#[derive(Debug, thiserror::Error)]
pub enum InputError {
    #[error("cannot read {name}: {cause}")]
    Unreadable { name: String, cause: io::Error },
    #[error("no input: name a file or a topic, pipe a payload in, or pass it with --hex")]
    Terminal,
    #[error("{flag}: {cause}")]
    Inline { flag: String, cause: String },
    #[error(
        "--read concat needs a schema or a format that shows where a value ends: \
         pass an Avro schema with -s, or -f thrift-binary or -f thrift-compact"
    )]
    NoMeasure,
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
    #[error("interrupted; the same command goes on from the last commit")]
    Interrupted,
    #[error("cannot start a thread: {0}")]
    Thread(io::Error),
}

#[derive(Debug, thiserror::Error)]
pub enum OutputError {
    /// From a [`ByteOutput`](super::Destination), which has put its name in the message.
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Kafka(#[from] KafkaError),
    #[error(
        "{0} holds records already, which may be their only copy; \
         give --rejects another file, or delete this one"
    )]
    RejectsExist(String),
    #[error("{0} can only be read; use --write {instead}", instead = .0.default_output())]
    ReadOnly(Form),
    #[error(
        "{0} is binary, and standard output is a terminal; \
         use --write hex, name a file with -o, or pipe it"
    )]
    Terminal(Form),
    #[error(
        "{0}: raw holds one record, and this is a second; \
         use --write hex, base64, len32, delimited, grpc, concat, container or records"
    )]
    SecondRaw(String),
    #[error(
        "{place}: {form} has no way to write a tombstone; \
         use --write hex, base64, len32 or records"
    )]
    Tombstone { place: String, form: Form },
    #[error("{0}: an empty payload would vanish in concat; use --write len32 or delimited")]
    Vanishes(String),
    #[error("{place}: the payload is too long for {form}; use --write delimited")]
    TooLong { place: String, form: Form },
    #[error(
        "a container holds Avro, and its schema; pass an Avro schema with -s, or use another --write"
    )]
    NoSchema,
    #[error(transparent)]
    Schema(#[from] Diagnostic),
    #[error(
        "{place} is not a bare value of the container's schema ({fault}); \
         a container has one schema and no prefixes, so use --write len32"
    )]
    EncodeError { place: String, fault: Fault },
}
