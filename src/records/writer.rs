//! Writing records in a form.

use std::io::Write as _;
use std::path::PathBuf;

use super::byte_output::ByteOutput;
use super::error::OutputError;
use super::form::Form;
use super::forms::container::{Codec, ContainerWriter};
use super::forms::{base64, hex, lines, records};
use super::record::Record;
use crate::wire::varint;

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
    /// A raw record waits here, so that nothing is written if a second one comes.
    only: Option<Vec<u8>>,
    container: Option<ContainerWriter>,
}

impl FormWriter {
    pub fn create(options: OutputOptions) -> Result<Self, OutputError> {
        let OutputOptions { path, form, schema, codec } = options;
        if !form.is_writable() {
            return Err(OutputError::ReadOnly(form));
        }
        let mut out = ByteOutput::create(path.as_deref())?;
        if out.is_terminal() && !matches!(form, Form::Hex | Form::Base64 | Form::Records) {
            return Err(OutputError::Terminal(form));
        }
        let mut container = None;
        if form == Form::Container {
            let schema = schema.ok_or(OutputError::NoSchema)?;
            container = Some(ContainerWriter::start(&schema, codec, &mut out.buffer)?);
        }
        Ok(Self { container, ..Self::onto(out, form) })
    }

    /// For any writable form but a container.
    pub(super) const fn onto(out: ByteOutput, form: Form) -> Self {
        Self { form, out, only: None, container: None }
    }

    #[inline]
    pub fn write(&mut self, record: &Record<'_>) -> Result<(), OutputError> {
        let (form, place, out) = (self.form, || record.place.to_string(), &mut self.out.buffer);
        let too_long = |_| OutputError::TooLong { place: place(), form };
        match (form, record.value) {
            (Form::Len32, None) => out.extend_from_slice(&(-1_i32).to_be_bytes()),
            (Form::Len32, Some(value)) => {
                out.extend_from_slice(&i32::try_from(value.len()).map_err(too_long)?.to_be_bytes());
                out.extend_from_slice(value);
            }
            (Form::Hex, value) => lines::write(value, hex::encode, out),
            (Form::Base64, value) => lines::write(value, base64::encode, out),
            (Form::Records, _) => records::write(record, out)?,
            (_, None) => return Err(OutputError::Tombstone { place: place(), form }),
            (Form::Delimited, Some(value)) => {
                varint::write(value.len() as u64, out);
                out.extend_from_slice(value);
            }
            (Form::Grpc, Some(value)) => {
                out.push(0);
                out.extend_from_slice(&u32::try_from(value.len()).map_err(too_long)?.to_be_bytes());
                out.extend_from_slice(value);
            }
            (Form::Concat, Some([])) => return Err(OutputError::Vanishes(place())),
            (Form::Concat, Some(value)) => out.extend_from_slice(value),
            (_, Some(value)) if let Some(container) = &mut self.container => {
                container
                    .add(value)
                    .map_err(|fault| OutputError::EncodeError { place: place(), fault })?;
                if container.is_full() {
                    container.end_block(out)?;
                }
            }
            (_, Some(_)) if self.only.is_some() => return Err(OutputError::SecondRaw(place())),
            (_, Some(value)) => self.only = Some(value.to_vec()),
        }
        Ok(self.out.drain_if_full()?)
    }

    pub fn flush(&mut self) -> Result<(), OutputError> {
        if let Some(container) = &mut self.container {
            container.end_block(&mut self.out.buffer)?;
        }
        Ok(self.out.flush()?)
    }

    pub fn finish(mut self) -> Result<(), OutputError> {
        self.flush()?;
        self.out.write_all(&self.only.unwrap_or_default())?;
        Ok(self.out.finish()?)
    }
}
