//! Where a command's records go: a file, standard output or a topic.

use super::byte_output::ByteOutput;
use super::error::OutputError;
use super::form::Form;
use super::kafka::address::Address;
use super::kafka::{Topic, TopicWriter};
use super::record::Record;
use super::writer::{FormWriter, OutputOptions};
use crate::system::Properties;

/// Dropped without [`Self::finish`], a file stays as it was.
pub struct Output(Writer);

enum Writer {
    Bytes(Box<FormWriter>),
    Topic(Box<TopicWriter>),
}

impl Output {
    pub fn create(options: OutputOptions) -> Result<Self, OutputError> {
        Ok(Self(Writer::Bytes(FormWriter::create(options)?.into())))
    }

    /// Refuses what a file would, and writes nothing.
    pub fn discarding(options: OutputOptions) -> Result<Self, OutputError> {
        let container = options.schema.map(|schema| (schema, options.codec));
        Ok(Self(Writer::Bytes(
            FormWriter::onto(ByteOutput::nowhere(), options.form, container)?.into(),
        )))
    }

    /// `source` is the topic that the records come from, if they do.
    pub fn topic(
        address: &Address,
        source: Option<&Topic>,
        properties: &Properties,
        may_restamp: bool,
    ) -> Result<Self, OutputError> {
        Ok(Self(Writer::Topic(TopicWriter::open(address, source, properties, may_restamp)?.into())))
    }

    /// A topic counts as `Records`.
    pub fn form(&self) -> Form {
        match &self.0 {
            Writer::Bytes(writer) => writer.form,
            Writer::Topic(_) => Form::Records,
        }
    }

    /// Whether a run that stops leaves nothing behind.
    pub fn is_draft(&self) -> bool {
        matches!(&self.0, Writer::Bytes(writer) if writer.out.is_draft())
    }

    #[inline]
    pub fn write(&mut self, record: &Record<'_>) -> Result<(), OutputError> {
        match &mut self.0 {
            Writer::Bytes(writer) => writer.write(record),
            Writer::Topic(writer) => Ok(writer.write(record)?),
        }
    }

    /// Call after each batch, so that live input is not held back.
    pub fn flush(&mut self) -> Result<(), OutputError> {
        match &mut self.0 {
            Writer::Bytes(writer) => writer.flush(),
            Writer::Topic(writer) => Ok(writer.check()?),
        }
    }

    /// Whether it is a topic that holds records already.
    pub fn finds_records(&self) -> Result<bool, OutputError> {
        match &self.0 {
            Writer::Bytes(_) => Ok(false),
            Writer::Topic(writer) => Ok(writer.finds_records()?),
        }
    }

    /// Leaves a file as it was. What was sent to a pipe or a topic arrives.
    pub fn abandon(self) -> Result<(), OutputError> {
        match self.0 {
            Writer::Bytes(mut writer) => writer.flush(),
            Writer::Topic(writer) => Ok(writer.wait_for_all()?),
        }
    }

    /// Like [`Self::finish`], with how many records a topic has acknowledged.
    pub fn settle(self) -> (u64, Result<(), OutputError>) {
        match self.0 {
            Writer::Bytes(writer) => (0, writer.finish()),
            Writer::Topic(writer) => {
                let settled = writer.wait_for_all().map_err(Into::into);
                (writer.acknowledged(), settled)
            }
        }
    }

    /// Makes the file appear, or waits until the brokers have acknowledged every record.
    pub fn finish(self) -> Result<(), OutputError> {
        match self.0 {
            Writer::Bytes(writer) => writer.finish(),
            Writer::Topic(writer) => Ok(writer.wait_for_all()?),
        }
    }
}
