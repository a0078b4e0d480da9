//! The output of `xxd`, `hexdump -C` and `od -Ax -tx1`.
//!
//! Offsets and xxd's text column are checked against the bytes, since a pasted dump easily loses a
//! line, and some dumps that look alike show the bytes in another order.

use super::hex::{self, HexError};
use super::lines::{BOM, Utf16, refuse_utf16};
use crate::wire::{Limit, OverLimit};

const SWAPPED: &str = "this dump shows little-endian words, not bytes in their order; \
                       make it with plain xxd or with hexdump -C";

#[derive(Debug, thiserror::Error)]
pub enum DumpError {
    #[error(transparent)]
    Utf16(#[from] Utf16),
    #[error(transparent)]
    Hex(#[from] HexError),
    #[error("line {0}: {1}")]
    Row(usize, RowError),
    #[error("the dump ends in *, so its length is unknown; add its last line")]
    EndsInStar,
    #[error(
        "cannot tell how many lines a * stands for, since the offsets may be hex, octal or \
         decimal; make it with od -v, or with xxd"
    )]
    UnknownBase,
}

#[derive(Debug, thiserror::Error)]
pub enum RowError {
    #[error(
        "expected an offset and bytes, as xxd and hexdump -C print them; \
         hex without offsets is read with --read hex"
    )]
    NoOffset,
    #[error("{SWAPPED}")]
    Swapped,
    #[error("the text column is longer than the bytes before it. Perhaps {SWAPPED}")]
    LongText,
    #[error("expected pairs of hex digits, found {0:.20}")]
    Digits(String),
    #[error(
        "offset {0} does not follow from the lines before; check whether a line is missing or cut"
    )]
    Misplaced(String),
    #[error(transparent)]
    Limit(OverLimit),
}

const OD_OFFSET_DIGITS: usize = 7;

/// One line that starts with an offset.
struct Row<'a> {
    line: usize,
    offset: &'a str,
    bytes: Vec<u8>,
    /// A `*` came before: the previous row repeats up to this one.
    after_star: bool,
}

pub fn read(text: &[u8]) -> Result<Vec<u8>, DumpError> {
    refuse_utf16(text)?;
    let text = String::from_utf8_lossy(text.strip_prefix(BOM).unwrap_or(text));
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
    if let Some(payload) = without_offsets(&text) {
        return Ok(payload?);
    }
    let (mut rows, mut after_star) = (Vec::new(), false);
    for (content, line) in text.lines().map(str::trim).zip(1..) {
        match content {
            "" => {}
            "*" if !rows.is_empty() => after_star = true,
            // The command that made the dump is often pasted with it.
            _ if rows.is_empty() && content.starts_with(['$', '#', '%']) => {}
            _ => {
                let (offset, bytes) = row(content).map_err(|why| DumpError::Row(line, why))?;
                rows.push(Row { line, offset, bytes, after_star: std::mem::take(&mut after_star) });
            }
        }
    }
    if after_star {
        return Err(DumpError::EndsInStar);
    }
    // `xxd -d` counts in decimal. Only `od` counts in octal, which in any other dump would make up
    // for a lost line.
    let is_ods = rows.first().is_some_and(|row| row.offset.len() == OD_OFFSET_DIGITS);
    let radixes = [16, 10].into_iter().chain(is_ods.then_some(8));
    let mut readings = radixes.filter_map(|radix| join(&rows, radix).ok());
    let Some(payload) = readings.next() else { return join(&rows, 16) };
    if is_ods && readings.any(|other| other.len() != payload.len()) {
        return Err(DumpError::UnknownBase);
    }
    Ok(payload)
}

/// The payload, if the text is that of `xxd -p` or `xxd -i`.
fn without_offsets(text: &str) -> Option<Result<Vec<u8>, HexError>> {
    let text = text.trim();
    let digits = match text.split_once("[] = {") {
        Some((_, array)) => array.split_once('}')?.0,
        None if text.starts_with("0x") && !text.contains(':') => text,
        None if !text.contains([' ', '\t', ':']) => text,
        None => return None,
    };
    let mut payload = Vec::new();
    Some(hex::decode(digits.as_bytes(), &mut payload).map(|()| payload))
}

fn row(line: &str) -> Result<(&str, Vec<u8>), RowError> {
    let (offset, rest) = line.split_once([':', ' ', '\t']).unwrap_or((line, ""));
    if u64::from_str_radix(offset, 16).is_err() {
        return Err(RowError::NoOffset);
    }
    let bytes = if line[offset.len()..].starts_with(':') {
        xxd_row(rest.trim_start())?
    } else {
        let groups = rest.split(['|', '>']).next().unwrap_or_default();
        if groups.split_whitespace().any(|group| group.len() > 2) {
            return Err(RowError::Swapped);
        }
        groups_of(groups, false)?.concat()
    };
    Ok((offset, bytes))
}

/// Two spaces part the bytes from their text.
fn xxd_row(row: &str) -> Result<Vec<u8>, RowError> {
    let (digits, text) = row.split_once("  ").unwrap_or((row, ""));
    let text = text.trim();
    let shown = |bytes: &[u8]| {
        let show = |&byte: &u8| if matches!(byte, b' '..=b'~') { char::from(byte) } else { '.' };
        bytes.iter().map(show).collect::<String>().trim() == text
    };
    let is_bits = |group: &str| group.len() == 8 && group.bytes().all(|bit| b"01".contains(&bit));
    if digits.split_whitespace().all(is_bits) {
        let bytes = groups_of(digits, true)?.concat();
        if shown(&bytes) {
            return Ok(bytes);
        }
    }
    let groups = groups_of(digits, false)?;
    let bytes = groups.concat();
    let swapped: Vec<_> = groups.iter().flat_map(|group| group.iter().rev().copied()).collect();
    // Text that merely differs is let through: people edit the bytes and leave the text.
    if text.chars().count() > bytes.len() {
        Err(RowError::LongText)
    } else if !shown(&bytes) && shown(&swapped) {
        Err(RowError::Swapped)
    } else {
        Ok(bytes)
    }
}

fn groups_of(digits: &str, are_bits: bool) -> Result<Vec<Vec<u8>>, RowError> {
    let read = |group: &str| {
        let bytes = match are_bits {
            true => u8::from_str_radix(group, 2).ok().map(|byte| vec![byte]),
            false => ::hex::decode(group).ok(),
        };
        bytes.ok_or_else(|| RowError::Digits(group.to_owned()))
    };
    digits.split_whitespace().map(read).collect()
}

fn join(rows: &[Row<'_>], radix: u32) -> Result<Vec<u8>, DumpError> {
    let (mut payload, mut base, mut previous) = (Vec::new(), None, &[][..]);
    for Row { line, offset, bytes, after_star } in rows {
        let misplaced = || DumpError::Row(*line, RowError::Misplaced((*offset).to_owned()));
        let offset = u64::from_str_radix(offset, radix).map_err(|_| misplaced())?;
        let start = offset.checked_sub(*base.get_or_insert(offset)).ok_or_else(misplaced)?;
        Limit::RecordSize
            .check(start)
            .map_err(|over| DumpError::Row(*line, RowError::Limit(over)))?;
        while *after_star && !previous.is_empty() && (payload.len() as u64) < start {
            payload.extend_from_slice(previous);
        }
        if payload.len() as u64 != start {
            return Err(misplaced());
        }
        payload.extend_from_slice(bytes);
        previous = bytes;
    }
    Ok(payload)
}
