//! Which transactions did not commit. Only a later marker tells, so this takes a pass of its own.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{self, BufReader, Read as _};

use super::layout::{self, BatchHeader, HEADER};
use crate::wire::Cursor;

/// More than any marker takes.
const LARGEST_MARKER: u64 = 4096;

/// An input's index and a byte in it.
pub type Position = (usize, u64);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Committed,
    Aborted,
    /// The marker is not in the input.
    Unknown,
}

/// The transactions that did not commit, by producer and start, with their ends.
#[derive(Default)]
pub struct Transactions {
    uncommitted: BTreeMap<(i64, Position), (Position, Fate)>,
    pub aborted_records: u64,
}

impl Transactions {
    pub(super) fn fate(&self, producer: i64, at: Position) -> Fate {
        match self.uncommitted.range(..=(producer, at)).next_back() {
            Some((&(owner, _), &(end, fate))) if owner == producer && at <= end => fate,
            _ => Fate::Committed,
        }
    }
}

#[derive(Default)]
pub struct Survey {
    found: Transactions,
    /// By producer: where its transaction started, and how many records it has.
    open: HashMap<i64, (Position, u64)>,
    at: Position,
    last_offset: i64,
}

impl Survey {
    /// Reads the batch headers of the next input.
    pub fn add(&mut self, file: &File) -> io::Result<()> {
        let mut reader = BufReader::new(file);
        let mut bytes = Vec::new();
        loop {
            bytes.clear();
            reader.by_ref().take(HEADER as u64).read_to_end(&mut bytes)?;
            let Some(Ok(size)) = bytes.first_chunk().map(layout::size) else { break };
            match BatchHeader::of(&bytes) {
                Ok(header) if size >= HEADER as u64 => {
                    if header.is_control() && size <= LARGEST_MARKER {
                        reader.by_ref().take(size - HEADER as u64).read_to_end(&mut bytes)?;
                    }
                    self.note(header, &bytes);
                }
                // It may have been anyone's marker.
                _ => self.leave_open_ones_unknown(),
            }
            reader.seek_relative(size as i64 - bytes.len() as i64)?;
            self.at.1 += size;
        }
        self.at = (self.at.0 + 1, 0);
        Ok(())
    }

    pub fn finish(mut self) -> Transactions {
        self.leave_open_ones_unknown();
        self.found
    }

    fn note(&mut self, header: BatchHeader, batch: &[u8]) {
        // Behind a missing segment, or in another partition, a marker ends another transaction.
        if self.at.1 == 0 && self.last_offset.checked_add(1) != Some(header.base_offset()) {
            self.leave_open_ones_unknown();
        }
        self.last_offset = header.last_offset();
        if header.is_control() {
            match marker(header, batch) {
                Some(fate) if header.is_transactional() => self.end(header.producer(), fate),
                Some(_) => {}
                None => self.leave_open_ones_unknown(),
            }
        } else if header.is_transactional() {
            self.open.entry(header.producer()).or_insert((self.at, 0)).1 +=
                u64::from(header.records());
        }
    }

    fn end(&mut self, producer: i64, fate: Fate) {
        let Some((start, records)) = self.open.remove(&producer) else { return };
        if fate != Fate::Committed {
            self.found.uncommitted.insert((producer, start), (self.at, fate));
        }
        if fate == Fate::Aborted {
            self.found.aborted_records += records;
        }
    }

    fn leave_open_ones_unknown(&mut self) {
        for (producer, (start, _)) in std::mem::take(&mut self.open) {
            self.found.uncommitted.insert((producer, start), (self.at, Fate::Unknown));
        }
    }
}

/// What a control batch says, or `None` if it is damaged.
fn marker(header: BatchHeader, batch: &[u8]) -> Option<Fate> {
    header.verify(batch).ok()?;
    let content = header.content(batch).ok()?;
    // Compaction may leave a marker's batch empty.
    let key = header.record(&mut Cursor::new(&content)).ok().and_then(|record| record.key);
    Some(match key {
        Some([_, _, 0, 0, ..]) => Fate::Aborted,
        Some([_, _, 0, 1, ..]) => Fate::Committed,
        _ => Fate::Unknown,
    })
}
