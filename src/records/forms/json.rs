//! `json`: JSON values one after another, as JSON Lines or spread over several lines.

use super::lines::{BOM, refuse_utf16};
use crate::format::json;
use crate::records::batch::Batch;
use crate::records::record::Spot;
use crate::records::stream::{Ahead, Cut, Framing};
use crate::wire::{Cursor, FaultKind, Skim};

const ADVICE: &str = "Expected JSON values, one after another.";

#[derive(Default)]
pub struct Json {
    lines_before: u64,
}

impl Framing for Json {
    fn cut_one(&mut self, ahead: Ahead<'_>, batch: &mut Batch) -> Cut {
        if let Some(end) = json::end_of_line_value(ahead.bytes) {
            batch.push(Spot::Line(self.lines_before + 1), ahead.piece(0, end));
            let ends_line = ahead.bytes[end] == b'\n';
            self.lines_before += u64::from(ends_line);
            return Cut::Took(end + usize::from(ends_line));
        }
        let text = ahead.bytes.strip_prefix(BOM).unwrap_or(ahead.bytes).trim_ascii_start();
        let mut size = ahead.bytes.len() - text.len();
        if size == 0 {
            if let Err(cause) = refuse_utf16(text) {
                return ahead.give_up(cause, batch);
            }
            let Some(end) = end_of_value(text).or(ahead.is_all.then_some(text.len())) else {
                return ahead.wait_for(ahead.enough_to_retry(1), "a JSON value", ADVICE, batch);
            };
            size = text[..end].trim_ascii_end().len();
            batch.push(Spot::Line(self.lines_before + 1), ahead.piece(0, size));
        }
        self.lines_before += memchr::memchr_iter(b'\n', &ahead.bytes[..size]).count() as u64;
        Cut::Took(size)
    }
}

/// `None` if the end has yet to come. Broken text is a record too, for its reader to explain.
fn end_of_value(text: &[u8]) -> Option<usize> {
    let mut cursor = Cursor::new(text);
    match json::read(&mut cursor, &mut Skim).map_err(|fault| fault.kind()) {
        Ok(()) if !text[cursor.offset() - 1].is_ascii_alphanumeric() => Some(cursor.offset()),
        Err(FaultKind::Truncated { .. }) => None,
        // A number or a word that runs on, such as `012`, is not two values.
        _ => start_of_next(text),
    }
}

/// The next line that could start a value: neither indented nor a closing bracket.
fn start_of_next(text: &[u8]) -> Option<usize> {
    let starts = |at: &usize| text.get(*at).is_some_and(|byte| !b" \t\r\n}]".contains(byte));
    memchr::memchr_iter(b'\n', text).map(|at| at + 1).find(starts)
}
