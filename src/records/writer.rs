//! Writing records in a form.

use std::io::Write as _;
use std::path::PathBuf;

use super::byte_output::ByteOutput;
use super::error::{OutputError, Unwritable};
use super::form::{Form, Writing};
use super::forms::container::{Codec, ContainerWriter};
use super::record::Record;

pub struct OutputOptions {
    /// Standard output without one.
    pub path: Option<PathBuf>,
    pub form: Form,
    /// For a container: Avro JSON that refers to no other file.
    pub schema: Option<String>,
    pub codec: Codec,
}

pub struct FormWriter {
    pub form: Form,
    pub(super) out: ByteOutput,
    state: State,
}

enum State {
    Each(fn(&Record<'_>, &mut Vec<u8>) -> Result<(), Unwritable>),
    /// The record waits here, so that nothing is written if a second one comes.
    Only(Option<Vec<u8>>),
    Container(Box<ContainerWriter>),
}

impl FormWriter {
    pub fn create(options: OutputOptions) -> Result<Self, OutputError> {
        let OutputOptions { path, form, schema, codec } = options;
        Self::onto(ByteOutput::create(path.as_deref())?, form, schema.map(|it| (it, codec)))
    }

    /// `container` is the schema and the codec for that form.
    pub(super) fn onto(
        mut out: ByteOutput,
        form: Form,
        container: Option<(String, Codec)>,
    ) -> Result<Self, OutputError> {
        let read_only = || OutputError::ReadOnly(form.into(), form.default_output().into());
        let writing = form.writing().ok_or_else(read_only)?;
        if out.is_terminal() && !form.has_lines() {
            return Err(OutputError::Terminal(form.into()));
        }
        let state = match writing {
            Writing::Each(write) => State::Each(write),
            Writing::Only => State::Only(None),
            Writing::Container => {
                let (schema, codec) = container.ok_or(OutputError::NoSchema)?;
                State::Container(ContainerWriter::start(&schema, codec, &mut out.buffer)?.into())
            }
        };
        Ok(Self { form, out, state })
    }

    #[inline]
    pub fn write(&mut self, record: &Record<'_>) -> Result<(), OutputError> {
        self.append(record).map_err(|why| OutputError::Unwritable {
            place: record.place.to_string(),
            form: self.form.into(),
            why,
        })?;
        Ok(self.out.drain_if_full()?)
    }

    #[inline]
    fn append(&mut self, record: &Record<'_>) -> Result<(), Unwritable> {
        let (out, value) = (&mut self.out.buffer, || record.value.ok_or(Unwritable::Tombstone));
        match &mut self.state {
            State::Each(write) => write(record, out)?,
            State::Only(Some(_)) => return Err(Unwritable::Second),
            State::Only(only) => *only = Some(value()?.to_vec()),
            State::Container(container) => {
                container.add(value()?).map_err(Unwritable::OtherSchema)?;
                if container.is_full() {
                    container.end_block(out)?;
                }
            }
        }
        Ok(())
    }

    pub fn flush(&mut self) -> Result<(), OutputError> {
        if let State::Container(container) = &mut self.state {
            container.end_block(&mut self.out.buffer)?;
        }
        Ok(self.out.flush()?)
    }

    pub fn finish(mut self) -> Result<(), OutputError> {
        self.flush()?;
        if let State::Only(Some(only)) = &self.state {
            self.out.write_all(only)?;
        }
        Ok(self.out.finish()?)
    }
}
