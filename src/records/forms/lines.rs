//! What the forms with one record a line share.

use std::fmt::Display;

use crate::records::batch::{Batch, Piece};
use crate::records::record::Spot;
use crate::records::stream::{Ahead, Cut, Framing};
use crate::wire::{Limit, Span};

pub const BOM: &[u8] = "\u{feff}".as_bytes();

/// Pushes the record that a line holds, or says why it holds none.
pub type ReadLine<E> = fn(&[u8], Spot, &mut Batch) -> Result<(), E>;

/// Finds the lines, which end in LF, CRLF or CR. Reading them is left to the workers.
pub struct Lines<E> {
    read: ReadLine<E>,
    number: u64,
    /// How much of an unfinished line is known to hold no end.
    searched: usize,
    after_cr: bool,
}

impl<E> Lines<E> {
    pub const fn new(read: ReadLine<E>) -> Self {
        Self { read, number: 1, searched: 0, after_cr: false }
    }

    /// Makes one record of the `payload` that so many whole `lines` spell.
    pub fn push_joined(&mut self, payload: &[u8], lines: usize, batch: &mut Batch) {
        let value = batch.keep(Some(payload));
        batch.push(Spot::Line(self.number), value);
        *self = Self { number: self.number + lines as u64, ..Self::new(self.read) };
    }
}

impl<E: Display + 'static> Framing for Lines<E> {
    fn cut_one(&mut self, ahead: Ahead<'_>, batch: &mut Batch) -> Cut {
        let bytes = ahead.bytes;
        if std::mem::take(&mut self.after_cr) && bytes.starts_with(b"\n") {
            return Cut::Took(1);
        }
        if ahead.offset == 0
            && let Err(cause) = refuse_utf16(bytes)
        {
            return ahead.give_up(cause, batch);
        }
        let searched = std::mem::take(&mut self.searched);
        let found = memchr::memchr2(b'\n', b'\r', &bytes[searched..]).map(|at| searched + at);
        let end = found.unwrap_or(bytes.len());
        if let Err(over) = Limit::RecordSize.check(end as u64) {
            return ahead.give_up(format_args!("line {} has {over}", self.number), batch);
        }
        if found.is_none() && !ahead.is_all {
            self.searched = end;
            return Cut::Needs(end + 1);
        }
        // Files that were joined with `cat` have marks further down too.
        let start = if bytes.starts_with(BOM) { BOM.len() } else { 0 };
        // A spreadsheet saves an empty row as its separators.
        if !bytes[start..end].iter().all(|byte| b" \t\x0c,;".contains(byte)) {
            batch.push(Spot::Line(self.number), ahead.piece(start, end));
        }
        self.number += 1;
        self.after_cr = bytes.get(end) == Some(&b'\r');
        Cut::Took(bytes.len().min(end + 1))
    }

    fn seal(&mut self, batch: &mut Batch) {
        let read = self.read;
        batch.unpack = Some(Box::new(move |batch| {
            batch.expand(|batch, spot, _, line| {
                if let Err(cause) = read(line.trim_ascii(), spot, batch) {
                    batch.push_damage(spot, cause, line);
                }
            });
        }));
    }
}

/// Windows PowerShell's `>` writes it.
#[derive(Debug, thiserror::Error)]
#[error("this is UTF-16 text; save it as UTF-8")]
pub struct Utf16;

pub fn refuse_utf16(text: &[u8]) -> Result<(), Utf16> {
    match text {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Err(Utf16),
        _ => Ok(()),
    }
}

/// Reads a line that spells a payload and nothing else.
pub fn read_payload<E>(
    line: &[u8],
    decode: impl Fn(&[u8], &mut Vec<u8>) -> Result<(), E>,
    spot: Spot,
    batch: &mut Batch,
) -> Result<(), E> {
    if unquoted(line) == b"-" {
        batch.push(spot, Piece::Null);
        return Ok(());
    }
    let start = batch.made.len();
    decode(line, &mut batch.made)?;
    batch.push(spot, Piece::Made(Span::new(start, batch.made.len())));
    Ok(())
}

/// Without the quotes that `jq` and spreadsheets put around text.
pub fn unquoted(text: &[u8]) -> &[u8] {
    match text {
        [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => inner,
        _ => text,
    }
}

/// The character that `text` starts with, for a message.
pub fn first_character(text: &[u8]) -> String {
    let valid = text.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    match (valid, text.first()) {
        (Some(character), _) => format!("{character:?}"),
        (None, Some(byte)) => format!("the byte {byte:02x}"),
        (None, None) => "the end of the line".to_owned(),
    }
}

#[inline]
pub fn write(value: Option<&[u8]>, encode: impl Fn(&[u8], &mut Vec<u8>), out: &mut Vec<u8>) {
    match value {
        None => out.push(b'-'),
        Some([]) => out.extend_from_slice(b"\"\""),
        Some(bytes) => encode(bytes, out),
    }
    out.push(b'\n');
}
