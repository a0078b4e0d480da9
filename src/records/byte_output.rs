//! Standard output, or a file that appears whole or not at all.

use std::io::{self, IsTerminal as _, Write};
use std::path::Path;

use crate::system::{WholeFile, stdout};

const BUFFER: usize = 256 << 10;

/// A buffered place for bytes. Its errors name it, and keep their kind.
///
/// Dropped without [`Self::finish`], a file stays as it was, while a stream still gets what
/// was written so far.
pub struct ByteOutput {
    name: String,
    /// `None` is standard output.
    file: Option<WholeFile>,
    /// For a dry run.
    discards: bool,
    pub(super) buffer: Vec<u8>,
}

impl ByteOutput {
    /// Standard output if there is no `path`.
    pub fn create(path: Option<&Path>) -> io::Result<Self> {
        let name = path.map_or("standard output".to_owned(), |path| path.display().to_string());
        let file = path.map(WholeFile::create).transpose().map_err(|why| named(&name, &why))?;
        Ok(Self { name, file, discards: false, buffer: Vec::new() })
    }

    pub(super) const fn nowhere() -> Self {
        Self { name: String::new(), file: None, discards: true, buffer: Vec::new() }
    }

    /// The end of a file that grows from run to run.
    pub(super) fn append(path: &Path) -> io::Result<Self> {
        let name = path.display().to_string();
        let file = WholeFile::append(path).map_err(|why| named(&name, &why))?;
        Ok(Self { name, file: Some(file), discards: false, buffer: Vec::new() })
    }

    /// Returns once all that was written to a file is on the disk.
    pub(super) fn sync(&mut self) -> io::Result<()> {
        self.drain(self.buffer.len())?;
        self.file.as_ref().map_or(Ok(()), WholeFile::sync).map_err(|why| named(&self.name, &why))
    }

    /// Whether nobody sees what is written until [`Self::finish`].
    pub(super) fn is_draft(&self) -> bool {
        self.file.as_ref().is_some_and(WholeFile::is_draft)
    }

    pub fn is_terminal(&self) -> bool {
        self.file.is_none() && !self.discards && io::stdout().is_terminal()
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.drain(self.buffer.len())?;
        self.file.take().map_or(Ok(()), WholeFile::commit).map_err(|why| named(&self.name, &why))
    }

    /// For those who append to `buffer` themselves.
    #[inline]
    pub(super) fn drain_if_full(&mut self) -> io::Result<()> {
        if self.buffer.len() < BUFFER { Ok(()) } else { self.flush() }
    }

    fn drain(&mut self, length: usize) -> io::Result<()> {
        let mut buffer = std::mem::take(&mut self.buffer);
        let sent = self.send(&buffer[..length]);
        buffer.drain(..length);
        self.buffer = buffer;
        sent
    }

    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        let sent = match &mut self.file {
            Some(file) => file.write_all(bytes),
            None if self.discards => Ok(()),
            None => stdout::bytes().write_all(bytes).and_then(|()| stdout::bytes().flush()),
        };
        sent.map_err(|why| named(&self.name, &why))
    }
}

impl Write for ByteOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.len() >= BUFFER / 4 {
            self.drain(self.buffer.len())?;
            self.send(bytes)?;
        } else {
            self.buffer.extend_from_slice(bytes);
            self.drain_if_full()?;
        }
        Ok(bytes.len())
    }

    /// Nobody reads a draft, so it is written in whole blocks, which the kernel takes faster.
    fn flush(&mut self) -> io::Result<()> {
        let held_back = if self.is_draft() { self.buffer.len() % BUFFER } else { 0 };
        self.drain(self.buffer.len() - held_back)
    }
}

impl Drop for ByteOutput {
    fn drop(&mut self) {
        if !self.is_draft() {
            // The error that is on its way to the user matters more than this one.
            let _ = self.flush();
        }
    }
}

fn named(name: &str, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {name}: {error}"))
}
