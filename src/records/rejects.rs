//! The file that keeps what a copy drops.

use std::io::Write as _;
use std::path::Path;

use super::byte_output::ByteOutput;
use super::error::OutputError;
use super::form::{Form, Writing};
use super::record::{BrokenInput, Meta, Record};
use super::writer::FormWriter;

/// Records in the input's own form where that holds several, so that the same command reads them.
pub struct Rejects {
    writer: FormWriter,
    has_lines: bool,
    keeping: Keeping,
}

/// A record is in the rejects by the time that anyone sees the output go on without it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keeping {
    /// Beside a file that appears whole or not at all, so does this.
    Whole,
    /// Beside a pipe or a topic, which cannot take back what they got.
    AsItGoes,
    /// Beside a copy that commits offsets. The file may hold the rejects of earlier runs.
    AcrossRuns,
}

impl Rejects {
    pub fn create(path: &Path, input: Form, keeping: Keeping) -> Result<Self, OutputError> {
        let has_content = path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0);
        if has_content && keeping != Keeping::AcrossRuns {
            return Err(OutputError::RejectsExist(path.display().to_string()));
        }
        let mut out = match keeping {
            Keeping::Whole => ByteOutput::create(Some(path))?,
            Keeping::AsItGoes | Keeping::AcrossRuns => ByteOutput::append(path)?,
        };
        if has_content {
            // A run that was killed may have left half a line.
            out.write_all(b"\n")?;
        }
        let form = Some(input.default_output());
        let form = form.filter(|form| matches!(form.writing(), Some(Writing::Each(_))));
        let writer = FormWriter::onto(out, form.unwrap_or(Form::Hex), None)?;
        Ok(Self { writer, has_lines: input.has_lines(), keeping })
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

    /// Call after a batch that had rejects, before its output is settled.
    pub fn settle(&mut self) -> Result<(), OutputError> {
        match self.keeping {
            Keeping::Whole | Keeping::AsItGoes => self.writer.flush(),
            Keeping::AcrossRuns => Ok(self.writer.out.sync()?),
        }
    }

    pub fn finish(mut self) -> Result<(), OutputError> {
        self.writer.out.sync()?;
        self.writer.finish()
    }
}
