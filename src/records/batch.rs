//! Records that travel together: two buffers, and ranges into them.

use std::fmt::Display;
use std::sync::Arc;

use super::record::{BrokenInput, Meta, Place, Record, Spot};
use super::wrapper::Wrapper;
use crate::format::{Draft, DraftId, Drafts, avro};
use crate::wire::Span;

/// A batch is closed at either bound, so that a few of them in flight take little memory.
pub(super) const FULL_BYTES: usize = 256 << 10;
pub(super) const FULL_RECORDS: usize = 4096;

/// Work that a form leaves to whichever core takes the batch, such as decompression.
pub(super) type Unpack = Box<dyn FnOnce(&mut Batch) + Send + Sync>;

/// Consecutive records of one input.
#[derive(Default)]
pub struct Batch {
    pub(super) input: Arc<str>,
    /// The number that the next record gets.
    pub(super) next_number: u64,
    /// Bytes as they were read. Behind them lies whatever the buffer held before.
    pub(super) read: Vec<u8>,
    /// Bytes that a form decoded, unescaped or decompressed.
    pub(super) made: Vec<u8>,
    pub(super) slots: Vec<Slot>,
    pub(super) unpack: Option<Unpack>,
    /// What to take off each value, outermost first.
    pub(super) wrappers: Arc<[Wrapper]>,
    /// `None` unless the JSON of every value is wanted.
    pub(super) drafts: Option<Drafts>,
    /// Set by a form that wants no more in this batch.
    pub(super) is_closed: bool,
    pub(super) container_schema: Option<Arc<avro::Schema>>,
    pub(super) details: Vec<Details>,
    pub(super) damage: Vec<BrokenInput>,
}

/// Where a key's or a value's bytes lie.
#[derive(Clone, Copy)]
pub(super) enum Piece {
    Null,
    Read(Span),
    Made(Span),
}

#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub number: u64,
    pub spot: Spot,
    pub content: Stored,
}

#[derive(Clone, Copy)]
pub(super) enum Stored {
    Value(Piece),
    Drafted(Piece, DraftId),
    /// An index into `details`.
    Detailed(usize),
    /// An index into `damage`.
    Damaged(usize),
}

/// A record of a form that keeps metadata.
pub(super) struct Details {
    pub meta: Meta,
    pub key: Piece,
    pub value: Piece,
}

/// Not a `map`, whose `next` stays a call: a record would come back through memory, and stall.
struct Records<'b> {
    batch: &'b Batch,
    slots: std::slice::Iter<'b, Slot>,
}

impl<'b> Iterator for Records<'b> {
    type Item = Result<Record<'b>, &'b BrokenInput>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let (batch, &Slot { number, spot, content }) = (self.batch, self.slots.next()?);
        let (meta, key, value) = match content {
            Stored::Value(value) | Stored::Drafted(value, _) => {
                (Meta::NONE, None, batch.bytes(value))
            }
            Stored::Detailed(index) => {
                let Details { meta, key, value } = &batch.details[index];
                (meta, batch.bytes(*key), batch.bytes(*value))
            }
            Stored::Damaged(index) => return Some(Err(&batch.damage[index])),
        };
        let place = Place { input: &batch.input, number, spot, meta };
        Some(Ok(Record { place, meta, key, value }))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.slots.size_hint()
    }
}

impl ExactSizeIterator for Records<'_> {}

impl Batch {
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Result<Record<'_>, &BrokenInput>> {
        Records { batch: self, slots: self.slots.iter() }
    }

    /// The draft of each item of [`Self::iter`] that has one.
    #[inline]
    pub fn drafts(&self) -> impl Iterator<Item = Option<Draft<'_>>> {
        self.slots.iter().map(|slot| match slot.content {
            Stored::Drafted(_, id) => self.drafts.as_ref().map(|drafts| drafts.get(id)),
            Stored::Value(_) | Stored::Detailed(_) | Stored::Damaged(_) => None,
        })
    }

    /// Keeps what stands at these places of [`Self::iter`].
    pub fn retain(&mut self, is_kept: impl Fn(usize) -> bool) {
        let mut places = 0..;
        self.slots.retain(|_| places.next().is_some_and(&is_kept));
    }

    /// The writer's schema, if these records are from a container.
    pub const fn container_schema(&self) -> Option<&Arc<avro::Schema>> {
        self.container_schema.as_ref()
    }

    #[inline]
    pub(super) fn bytes(&self, piece: Piece) -> Option<&[u8]> {
        match piece {
            Piece::Null => None,
            Piece::Read(span) => Some(&self.read[span.range()]),
            Piece::Made(span) => Some(&self.made[span.range()]),
        }
    }

    /// Empties the batch for another use, keeping its buffers and what is wanted of it.
    pub(super) fn reset(&mut self, next_number: u64) {
        if self.read.capacity() + self.made.capacity() > 8 * FULL_BYTES {
            (self.read, self.made) = Default::default();
        }
        let Self { read, mut made, mut slots, wrappers, mut drafts, .. } = std::mem::take(self);
        made.clear();
        slots.clear();
        drafts.iter_mut().for_each(Drafts::clear);
        *self = Self { next_number, read, made, slots, wrappers, drafts, ..Self::default() };
    }

    pub(super) fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    #[inline]
    pub(super) fn is_full(&self) -> bool {
        self.slots.len() >= FULL_RECORDS || self.made.len() >= FULL_BYTES || self.is_closed
    }

    /// Does what the form left for later. Nobody outside this module sees a batch before that.
    pub(super) fn finish_unpacking(&mut self) {
        if let Some(unpack) = self.unpack.take() {
            unpack(self);
        }
        let wrappers = std::mem::take(&mut self.wrappers);
        for &wrapper in wrappers.iter() {
            (0..self.slots.len()).for_each(|slot| self.unwrap_value(slot, wrapper));
        }
    }

    /// Copies bytes that are not in the input as they stand.
    pub(super) fn keep(&mut self, bytes: Option<&[u8]>) -> Piece {
        let Some(bytes) = bytes else { return Piece::Null };
        let start = self.made.len();
        self.made.extend_from_slice(bytes);
        Piece::Made(Span::new(start, self.made.len()))
    }

    #[inline]
    pub(super) fn push(&mut self, spot: Spot, value: Piece) {
        self.push_slot(spot, Stored::Value(value));
    }

    #[inline]
    pub(super) fn push_drafted(&mut self, spot: Spot, value: Piece, draft: Option<DraftId>) {
        self.push_slot(spot, draft.map_or(Stored::Value(value), |id| Stored::Drafted(value, id)));
    }

    pub(super) fn push_detailed(&mut self, spot: Spot, details: Details) {
        self.details.push(details);
        self.push_slot(spot, Stored::Detailed(self.details.len() - 1));
    }

    #[cold]
    pub(super) fn push_damage(
        &mut self,
        spot: Spot,
        cause: impl Display,
        bytes: &[u8],
    ) -> &mut BrokenInput {
        let (input, number) = (self.input.clone(), self.next_number);
        let (cause, bytes) = (cause.to_string(), bytes.to_vec());
        self.push_slot(spot, Stored::Damaged(self.damage.len()));
        self.damage.push_mut(BrokenInput { input, number, spot, cause, bytes, hides_rest: false })
    }

    #[inline]
    fn push_slot(&mut self, spot: Spot, content: Stored) {
        self.slots.push(Slot { number: self.next_number, spot, content });
        self.next_number = self.next_number.saturating_add(1);
    }

    /// Replaces each value that still lies in the input by what `unpack` pushes for its bytes, which
    /// come with their place in `read`.
    pub(super) fn expand(&mut self, mut unpack: impl FnMut(&mut Self, Spot, usize, &[u8])) {
        let read = std::mem::take(&mut self.read);
        let room = Vec::with_capacity(self.slots.len());
        for slot in std::mem::replace(&mut self.slots, room) {
            if let Stored::Value(Piece::Read(span)) = slot.content {
                self.next_number = slot.number;
                unpack(self, slot.spot, span.start, &read[span.range()]);
            } else {
                self.slots.push(slot);
            }
        }
        self.read = read;
    }
}
