//! A report on standard output, whose verdict stands whether or not anyone reads it to its end.

use std::io::{self, Write};

use crate::system::stdout;

/// A reader that has left, such as `head`, must neither stop the work nor hide its exit code.
pub fn print(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> io::Result<()> {
    let mut text = Vec::new();
    write(&mut text)?;
    stdout::styled().write_all(&text)
}
