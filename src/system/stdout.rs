//! Standard output, whose reader may leave early, as `head` does.
//!
//! That is no error, or it would hide what the run has found. Later bytes go nowhere, and the
//! record loop ends, so that the command finishes as it does at the end of its input.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anstream::AutoStream;

use super::pager::Pager;

static IS_CLOSED: AtomicBool = AtomicBool::new(false);

pub struct Stdout<W>(W);

/// For records, which must arrive byte for byte.
pub fn bytes() -> Stdout<io::Stdout> {
    Stdout(io::stdout())
}

/// For reports, whose colours are dropped where they cannot be shown.
pub fn styled() -> Stdout<anstream::Stdout> {
    Stdout(anstream::stdout())
}

/// Like [`styled`], but on a terminal what outgrows the screen between two flushes opens a pager.
pub fn paged() -> Box<dyn Write> {
    let Some(pager) = Pager::for_stdout() else { return Box::new(styled()) };
    let pager: Box<dyn Write> = Box::new(pager);
    Box::new(Stdout(AutoStream::new(pager, AutoStream::choice(&io::stdout()))))
}

pub fn is_closed() -> bool {
    IS_CLOSED.load(Relaxed)
}

fn unless_closed(outcome: io::Result<()>) -> io::Result<()> {
    match outcome {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            IS_CLOSED.store(true, Relaxed);
            Ok(())
        }
        outcome => outcome,
    }
}

impl<W: Write> Write for Stdout<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.0.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush())
    }
}
