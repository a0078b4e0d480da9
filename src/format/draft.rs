//! The JSON of values that had to be read to find their end, kept so that they are read only once.
//!
//! A draft decides nothing. Its record is judged like any other, and the draft stands in for the
//! reading that would have written the same.

use super::schema::Format;
use crate::wire::{JsonSink, Span};

/// A draft holds JSON a second time, which is not worth the memory for a large value or block.
const MAX_BYTES: usize = 4 << 20;

/// Plain JSON, of a value with no prefix, by the schema that found its end.
#[derive(Clone, Copy)]
pub struct Draft<'a> {
    pub format: Format,
    pub json: &'a [u8],
}

/// Those of one batch.
#[derive(Default)]
pub struct Drafts {
    json: Vec<u8>,
    all: Vec<(Format, Span)>,
}

#[derive(Clone, Copy)]
pub struct DraftId(usize);

impl Drafts {
    /// Keeps what `read` writes for the value that `ahead` starts with, if it says that it is whole.
    #[inline]
    pub fn make(
        &mut self,
        format: Format,
        ahead: &[u8],
        read: impl FnOnce(&mut JsonSink<'_>) -> bool,
    ) -> Option<DraftId> {
        let start = self.json.len();
        if start.max(ahead.len()) > MAX_BYTES || !read(&mut JsonSink::new(&mut self.json)) {
            self.json.truncate(start);
            return None;
        }
        self.all.push((format, Span::new(start, self.json.len())));
        Some(DraftId(self.all.len() - 1))
    }

    #[inline]
    pub fn get(&self, DraftId(index): DraftId) -> Draft<'_> {
        let (format, span) = self.all[index];
        Draft { format, json: &self.json[span.range()] }
    }

    pub fn clear(&mut self) {
        self.json.clear();
        self.json.shrink_to(MAX_BYTES);
        self.all.clear();
    }
}
