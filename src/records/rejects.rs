//! The file that keeps what a copy drops.

use std::io::Write as _;
use std::path::Path;

use super::byte_output::ByteOutput;
use super::error::OutputError;
use super::form::Form;
use super::record::{BrokenInput, Meta, Record};
use super::writer::FormWriter;

/// Records in the input's own form where that holds several, so that the same command reads them.
pub struct Rejects {
    writer: FormWriter,
    has_lines: bool,
}

impl Rejects {
    /// A copy that `resumes` adds to the file. Any other makes it appear whole or not at all.
    pub fn create(path: &Path, input: Form, resumes: bool) -> Result<Self, OutputError> {
        let has_content = path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0);
        let mut out = match resumes {
            true => ByteOutput::append(path)?,
            false if has_content => {
                return Err(OutputError::RejectsExist(path.display().to_string()));
            }
            false => ByteOutput::create(Some(path))?,
        };
        if has_content {
            // A run that was killed may have left half a line.
            out.write_all(b"\n")?;
        }
        let form = match input.default_output() {
            Form::Raw | Form::Container => Form::Hex,
            form => form,
        };
        let has_lines = matches!(input, Form::Hex | Form::Base64 | Form::Records | Form::Kcat);
        Ok(Self { writer: FormWriter::onto(out, form), has_lines })
    }

    pub fn keep(&mut self, record: &Record<'_>) -> Result<(), OutputError> {
        self.writer.write(record)
    }

    /// A bad line stays as it stood. Other damage becomes the value of a record.
    pub fn keep_damage(&mut self, damage: &BrokenInput) -> Result<(), OutputError> {
        if self.has_lines {
            return Ok(self.writer.out.write_all(&[&damage.bytes[..], b"\n"].concat())?);
        }
        let (place, value) = (damage.place(), Some(&damage.bytes[..]));
        self.keep(&Record { place, meta: Meta::NONE, key: None, value })
    }

    /// Returns once all that was kept is on the disk.
    pub fn sync(&mut self) -> Result<(), OutputError> {
        Ok(self.writer.out.sync()?)
    }

    pub fn finish(mut self) -> Result<(), OutputError> {
        self.sync()?;
        self.writer.finish()
    }
}
