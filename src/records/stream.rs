//! Cutting a stream of bytes into batches, without waiting for more than one record needs.

use std::fmt::Display;
use std::io::{self, Read};
use std::sync::Arc;

use super::batch::{Batch, FULL_BYTES, Piece};
use super::error::InputError;
use super::frame::{Frame, Payload, Traced};
use super::record::Spot;
use crate::wire::{Fault, FaultKind, Limit, Span};

/// The bytes that have been read but not yet cut.
#[derive(Clone, Copy)]
pub struct Ahead<'a> {
    pub bytes: &'a [u8],
    /// Where they start in the input.
    pub offset: u64,
    /// No more will come.
    pub is_all: bool,
    /// Where they will start in the batch.
    index: usize,
}

/// What a form made of the bytes ahead.
pub enum Cut {
    /// It is done with this many.
    Took(usize),
    /// It cannot go on until at least this many are there.
    Needs(usize),
    /// It has no use for the rest of this input.
    Ends,
}

impl Ahead<'_> {
    /// Some of these bytes, as the batch will know them.
    #[inline]
    pub(super) fn piece(&self, start: usize, end: usize) -> Piece {
        Piece::Read(Span::new(self.index + start, self.index + end))
    }

    #[inline]
    pub(super) fn spot(&self) -> Spot {
        Spot::Byte(self.offset)
    }

    /// Asks for the `size` bytes of `what`, unless that is over the limit or the input has ended.
    /// `advice` is the next step if so.
    #[cold]
    pub fn wait_for(&self, size: u64, what: &str, advice: &str, batch: &mut Batch) -> Cut {
        let cause = match (Limit::RecordSize.check(size), usize::try_from(size)) {
            (Ok(()), Ok(size)) if !self.is_all => return Cut::Needs(size),
            (Err(over), _) if !self.is_all => format!("{what} needs {over}\n{advice}"),
            (over, _) => {
                let (left, over) = (self.bytes.len(), over.err().map(|over| format!(", {over}")));
                let over = over.unwrap_or_default();
                format!("the input ends {left} bytes into {what} that needs {size}{over}\n{advice}")
            }
        };
        self.give_up(cause, batch)
    }

    /// For a record whose size shows only by reading it: how much to have before trying again.
    /// Large ones grow by half each time, which keeps the retries linear.
    pub fn enough_to_retry(&self, missing: u64) -> u64 {
        let have = self.bytes.len() as u64;
        let least = have.saturating_add(missing.max(1));
        let ample = if have > 1 << 20 && !self.is_all { have + have / 2 } else { 0 };
        least.max(ample.min(Limit::RecordSize.max()))
    }

    /// How many bytes to wait for, if more of them could mend `fault`.
    pub fn retry_after(&self, fault: Fault) -> Result<usize, Fault> {
        let (FaultKind::Truncated { missing }, false) = (fault.kind(), self.is_all) else {
            return Err(fault);
        };
        let size = self.enough_to_retry(missing);
        Limit::RecordSize.check(size).map_err(|over| Fault::over_limit(fault.span(), over))?;
        usize::try_from(size).or(Err(fault))
    }

    /// Reports damage behind which no record can be found.
    #[cold]
    pub fn give_up(&self, cause: impl Display, batch: &mut Batch) -> Cut {
        batch.push_damage(self.spot(), cause, self.bytes).hides_rest = !self.is_all;
        Cut::Ends
    }
}

/// How a form finds its records.
pub trait Framing: Send {
    /// Pushes what the start of `ahead` holds, which is never empty.
    fn cut_one(&mut self, ahead: Ahead<'_>, batch: &mut Batch) -> Cut;

    /// What an input of no bytes holds.
    fn cut_nothing(&mut self, _: &mut Batch) {}

    /// Called on each batch before it leaves.
    fn seal(&mut self, _: &mut Batch) {}

    /// Like [`Self::cut_one`], for the forms whose framing `annotate` shows.
    fn trace_one(&mut self, ahead: Ahead<'_>, _: &mut Payload<'_>) -> Traced {
        Traced::unread(ahead.bytes)
    }

    /// Cuts as much as there is. Returns how many bytes that took, and why it stopped.
    fn cut(&mut self, ahead: Ahead<'_>, batch: &mut Batch) -> (usize, Cut) {
        let Ahead { mut bytes, mut offset, is_all, mut index } = ahead;
        while !bytes.is_empty() && !batch.is_full() {
            let taken = match self.cut_one(Ahead { bytes, offset, is_all, index }, batch) {
                Cut::Took(taken) => taken,
                Cut::Ends => return (index + bytes.len(), Cut::Ends),
                needs @ Cut::Needs(_) => return (index, needs),
            };
            (bytes, offset, index) = (&bytes[taken..], offset + taken as u64, index + taken);
        }
        (index, Cut::Needs(1))
    }
}

/// One input, and the part of it that is in memory.
pub struct Stream {
    pub name: Arc<str>,
    reader: Box<dyn Read + Send>,
    pub is_live: bool,
    /// Initialised throughout; `pending` is the part that counts.
    buffer: Vec<u8>,
    pending: Span,
    offset: u64,
    needed: usize,
    reader_ended: bool,
    finished: bool,
}

impl Stream {
    pub fn new(name: Arc<str>, reader: Box<dyn Read + Send>, is_live: bool) -> Self {
        let (buffer, pending) = Default::default();
        let (reader_ended, finished) = (false, false);
        Self {
            name,
            reader,
            is_live,
            buffer,
            pending,
            offset: 0,
            needed: 1,
            reader_ended,
            finished,
        }
    }

    /// The bytes ahead, which are at least `size` unless the input ends before.
    pub fn peek(&mut self, size: usize) -> Result<Ahead<'_>, InputError> {
        while self.pending.len() < size && !self.reader_ended {
            self.read_more()
                .map_err(|cause| InputError::Unreadable { name: self.name.to_string(), cause })?;
        }
        let bytes = &self.buffer[self.pending.range()];
        Ok(Ahead { bytes, offset: self.offset, is_all: self.reader_ended, index: 0 })
    }

    fn skip(&mut self, size: usize) {
        self.pending.start += size;
        self.offset += size as u64;
    }

    /// Fills an empty batch. It stays empty only at the end of the input.
    pub fn fill(&mut self, framing: &mut dyn Framing, batch: &mut Batch) -> Result<(), InputError> {
        batch.input = self.name.clone();
        while !self.finished && batch.is_empty() {
            let ahead = self.peek(self.needed)?;
            if ahead.bytes.is_empty() {
                if ahead.offset == 0 {
                    framing.cut_nothing(batch);
                }
                self.finished = true;
                break;
            }
            let (taken, stop) = framing.cut(ahead, batch);
            match stop {
                Cut::Needs(size) => self.needed = size,
                _ => self.finished = true,
            }
            if batch.is_empty() { self.skip(taken) } else { self.hand_over(taken, batch) }
        }
        framing.seal(batch);
        Ok(())
    }

    /// The next frame, whose first record has this `number`.
    pub fn next_frame(
        &mut self,
        framing: &mut dyn Framing,
        number: u64,
        payload: &mut Payload<'_>,
    ) -> Result<Option<Frame>, InputError> {
        let (mut needed, was_lost) = (1, self.finished);
        let (trace, records) = loop {
            let ahead = self.peek(needed)?;
            if ahead.bytes.is_empty() {
                return Ok(None);
            }
            match if was_lost {
                Traced::unread(ahead.bytes)
            } else {
                framing.trace_one(ahead, payload)
            } {
                Traced::Needs(size) => needed = size,
                Traced::Frame { trace, records } => break (trace, records),
                Traced::Last(trace) => {
                    self.finished = true;
                    break (trace, u64::from(!was_lost));
                }
            }
        };
        let (input, offset) = (self.name.clone(), self.offset);
        self.skip(trace.bytes.len());
        Ok(Some(Frame { input, offset, records: number..number.saturating_add(records), trace }))
    }

    /// Gives the batch the first `taken` pending bytes, by copying the shorter side.
    fn hand_over(&mut self, taken: usize, batch: &mut Batch) {
        let (records, rest) = self.buffer[self.pending.range()].split_at(taken);
        let swaps = self.pending.start == 0 && rest.len() < records.len();
        let copied = if swaps { rest } else { records };
        if batch.read.len() < copied.len() {
            batch.read.resize(copied.len(), 0);
        }
        batch.read[..copied.len()].copy_from_slice(copied);
        if swaps {
            self.pending = Span::new(0, rest.len());
            self.offset += taken as u64;
            std::mem::swap(&mut self.buffer, &mut batch.read);
        } else {
            self.skip(taken);
        }
    }

    /// Returns as soon as live input has anything, and else with a full buffer or the whole rest.
    /// The buffer grows with what has come, never with what a length claims.
    fn read_more(&mut self) -> io::Result<()> {
        if self.pending.start > 0 {
            self.buffer.copy_within(self.pending.range(), 0);
            self.pending = Span::new(0, self.pending.len());
        }
        let have = self.pending.end;
        let end = if have < FULL_BYTES / 2 { FULL_BYTES } else { have + FULL_BYTES };
        if self.buffer.is_empty() {
            // Fresh zeroed pages cost nothing until they are used, which a small input never does.
            self.buffer = vec![0; end];
        } else if self.buffer.len() < end {
            self.buffer.resize(end, 0);
        }
        let enough = if self.is_live { have + 1 } else { end };
        while self.pending.end < enough && !self.reader_ended {
            match self.reader.read(&mut self.buffer[self.pending.end..end]) {
                Ok(0) => self.reader_ended = true,
                Ok(size) => self.pending.end += size,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}
