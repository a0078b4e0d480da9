//! Where bytes come from: a file, standard input, or the text of a flag.

use std::error::Error;
use std::fs::File;
use std::io::{self, Read, Seek as _};
use std::path::{Path, PathBuf};

use super::error::InputError;
use super::forms::wrapped::Decode;
use super::forms::{base64, hex};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Stdin,
    File(PathBuf),
    Hex(String),
    Base64(String),
    /// A pipe that gives these pieces, one a read.
    #[cfg(any(all(test, unix), fuzzing))]
    Pieces(Vec<Vec<u8>>),
}

impl Origin {
    pub(super) fn name(&self) -> String {
        match self {
            Self::Stdin => "standard input".to_owned(),
            Self::File(path) => path.display().to_string(),
            Self::Hex(_) => "--hex".to_owned(),
            Self::Base64(_) => "--base64".to_owned(),
            #[cfg(any(all(test, unix), fuzzing))]
            Self::Pieces(_) => "a pipe".to_owned(),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    /// Whether a read may have to wait for a writer.
    pub(super) fn is_live(&self) -> bool {
        match self {
            Self::File(path) => !path.is_file(),
            Self::Hex(_) | Self::Base64(_) => false,
            _ => true,
        }
    }

    pub(super) fn unreadable(&self, cause: io::Error) -> InputError {
        InputError::Unreadable { name: self.name(), cause }
    }

    pub(super) fn open(&self) -> Result<Box<dyn Read + Send>, InputError> {
        Ok(match self {
            Self::Stdin => Box::new(io::stdin()),
            Self::File(path) => Box::new(File::open(path).map_err(|why| self.unreadable(why))?),
            Self::Hex(text) => self.inline(text, hex::decode)?,
            Self::Base64(text) => self.inline(text, base64::decode)?,
            #[cfg(any(all(test, unix), fuzzing))]
            Self::Pieces(pieces) => pieces.iter().rfold(Box::new(io::empty()), |rest, piece| {
                Box::new(io::Cursor::new(piece.clone()).chain(rest))
            }),
        })
    }

    fn inline<E: Error + Send + Sync + 'static>(
        &self,
        text: &str,
        decode: Decode<E>,
    ) -> Result<Box<dyn Read + Send>, InputError> {
        let mut bytes = Vec::new();
        decode(text.trim().as_bytes(), &mut bytes)
            .map_err(|cause| InputError::Inline { flag: self.name(), cause: cause.into() })?;
        Ok(Box::new(io::Cursor::new(bytes)))
    }

    /// Lets `look` read the input ahead of its turn. What can be read only once is copied to a
    /// temporary file, which is returned to stand in for it.
    pub(super) fn preview(
        &self,
        look: impl FnOnce(&File) -> io::Result<()>,
    ) -> Result<Option<File>, InputError> {
        let previewed = match self.path().filter(|path| path.is_file()) {
            Some(path) => File::open(path).and_then(|file| look(&file)).map(|()| None),
            None => {
                let mut reader = self.open()?;
                tempfile::tempfile().and_then(|mut copy| {
                    io::copy(&mut reader, &mut copy)?;
                    copy.rewind()?;
                    look(&copy)?;
                    copy.rewind().map(|()| Some(copy))
                })
            }
        };
        previewed.map_err(|cause| self.unreadable(cause))
    }
}
