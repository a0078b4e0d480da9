//! Several inputs, read one after the other as one run of batches.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, IsTerminal as _, Read};
use std::path::PathBuf;

use super::batch::Batch;
use super::error::InputError;
use super::form::Form;
use super::forms::concat::{Concat, Measure};
use super::forms::lines::Lines;
use super::forms::whole::Whole;
use super::forms::{base64, hex, hexdump, records, sized};
use super::stream::{Framing, Stream};

/// Where bytes come from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Stdin,
    File(PathBuf),
    Hex(String),
    Base64(String),
}

pub struct InputOptions {
    pub origins: Vec<Origin>,
    /// Without one, an input is a container if it starts like one, and else raw.
    pub form: Option<Form>,
    pub measure: Option<Measure>,
}

pub struct Input {
    form: Form,
    reader: Option<Reader>,
}

/// The part of an [`Input`] that can move to another thread.
pub(super) struct Reader {
    options: InputOptions,
    waiting: VecDeque<Origin>,
    current: Option<(Stream, Box<dyn Framing>)>,
    next_number: u64,
}

impl Input {
    pub fn open(options: InputOptions) -> Result<Self, InputError> {
        // A mistyped name should not wait for its turn.
        for origin in &options.origins {
            if let Origin::File(path) = origin {
                path.metadata().map_err(|cause| origin.unreadable(cause))?;
            }
        }
        let waiting = options.origins.iter().cloned().collect();
        let mut reader = Reader { options, waiting, current: None, next_number: 1 };
        let form = reader.advance()?.unwrap_or(Form::Raw);
        Ok(Self { form, reader: Some(reader) })
    }

    /// The form of the first input. A topic counts as `Records`.
    pub const fn form(&self) -> Form {
        self.form
    }

    pub fn next_batch(&mut self) -> Result<Option<Batch>, InputError> {
        let (Some(reader), mut batch) = (&mut self.reader, Batch::default()) else {
            return Ok(None);
        };
        let any = reader.fill(&mut batch)?;
        batch.finish_unpacking();
        Ok(any.then_some(batch))
    }

    pub(super) fn take_reader(&mut self) -> Option<Reader> {
        self.reader.take()
    }
}

impl Reader {
    /// Puts the next records into `batch`, in place of its own. False at the end.
    pub fn fill(&mut self, batch: &mut Batch) -> Result<bool, InputError> {
        while let Some((stream, framing)) = &mut self.current {
            batch.reset(self.next_number);
            stream.fill(framing.as_mut(), batch)?;
            self.next_number = batch.next_number;
            if !batch.is_empty() {
                return Ok(true);
            }
            self.advance()?;
        }
        Ok(false)
    }

    /// Opens the next input, and returns its form.
    fn advance(&mut self) -> Result<Option<Form>, InputError> {
        self.current = None;
        let Some(origin) = self.waiting.pop_front() else { return Ok(None) };
        let form = match (&origin, self.options.form) {
            (Origin::Stdin, None) if io::stdin().is_terminal() => return Err(InputError::Terminal),
            (Origin::Hex(_), Some(Form::Hex)) | (Origin::Base64(_), Some(Form::Base64)) => {
                Some(Form::Raw)
            }
            (_, form) => form,
        };
        let stream = origin.stream()?;
        let form = form.unwrap_or(Form::Raw);
        self.current = Some((stream, self.framing(form)?));
        Ok(Some(self.options.form.unwrap_or(form)))
    }

    fn framing(&self, form: Form) -> Result<Box<dyn Framing>, InputError> {
        Ok(match form {
            Form::Hex => Box::new(Lines::new(hex::read_line)),
            Form::Base64 => Box::new(Lines::new(base64::read_line)),
            Form::Records => Box::new(Lines::new(records::read_line)),
            Form::Hexdump => Box::new(Whole::Text(hexdump::read)),
            Form::Len32 => Box::new(sized::Len32),
            Form::Delimited => Box::new(sized::Delimited),
            Form::Grpc => Box::new(sized::Grpc),
            Form::Concat => {
                Box::new(Concat(self.options.measure.clone().ok_or(InputError::NoMeasure)?))
            }
            _ => Box::new(Whole::Raw),
        })
    }
}

impl Origin {
    fn name(&self) -> String {
        match self {
            Self::Stdin => "standard input".to_owned(),
            Self::File(path) => path.display().to_string(),
            Self::Hex(_) => "--hex".to_owned(),
            Self::Base64(_) => "--base64".to_owned(),
        }
    }

    fn unreadable(&self, cause: io::Error) -> InputError {
        InputError::Unreadable { name: self.name(), cause }
    }

    fn stream(&self) -> Result<Stream, InputError> {
        let inline = |flag, text: &str, decode: fn(&[u8], &mut Vec<u8>) -> Result<(), String>| {
            let mut bytes = Vec::new();
            decode(text.trim().as_bytes(), &mut bytes)
                .map_err(|cause| InputError::Inline { flag, cause })?;
            Ok::<_, InputError>(Box::new(io::Cursor::new(bytes)))
        };
        let reader: Box<dyn Read + Send> = match self {
            Self::Stdin => Box::new(io::stdin()),
            Self::File(path) => Box::new(File::open(path).map_err(|why| self.unreadable(why))?),
            Self::Hex(text) => inline("--hex", text, hex::decode)?,
            Self::Base64(text) => inline("--base64", text, base64::decode)?,
        };
        Ok(Stream::new(self.name().into(), reader))
    }
}
