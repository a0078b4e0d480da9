//! A message's bytes as streaming goes through them: small enough to stay in registers.
//!
//! It only tells that something is amiss. The replay that follows says what.

use std::hint::cold_path;

use super::reader::{Flow, Stop};
use super::scan::{Raw, Tag, WireType};
use crate::wire::{Cursor, Span, varint};

#[derive(Clone, Copy)]
pub struct Tape<'a> {
    /// From the next field's value on.
    rest: &'a [u8],
    /// The next field's, or [`Tag::END`].
    pub tag: Tag,
    /// The offset of that tag.
    pub start: usize,
    pub end: usize,
}

impl<'a> Tape<'a> {
    #[inline(always)]
    pub fn new(cursor: &Cursor<'a>, body: Span) -> Flow<Self> {
        let Span { start, end } = body;
        let mut tape = Self { rest: cursor.bytes(body), tag: Tag::END, start, end };
        tape.advance().map(|()| tape)
    }

    #[inline(always)]
    pub fn is_done(&self) -> bool {
        self.tag == Tag::END
    }

    #[inline(always)]
    pub fn is_at(&self, number: u32) -> bool {
        self.tag.number() == number && !self.is_done()
    }

    /// Itself, if the next field has this number and wire type.
    #[inline(always)]
    pub fn at(&mut self, number: u32, wire: WireType) -> Flow<&mut Self> {
        if self.tag == Tag::new(number, wire) { Ok(self) } else { unsettled() }
    }

    /// Passes the next field, which has this wire type and must not be a group.
    #[inline(always)]
    pub fn take_as(&mut self, wire: WireType) -> Flow<Raw> {
        let (tag, start, value) = (self.tag, self.start, self.offset());
        let bits = match wire {
            WireType::Length => return Ok(Raw::new(tag, start, self.take_counted()?.0, 0)),
            WireType::Varint => self.varint()?,
            WireType::Fixed64 => u64::from_le_bytes(self.array()?),
            WireType::Fixed32 => u32::from_le_bytes(self.array()?).into(),
            WireType::Group | WireType::EndGroup => return unsettled(),
        };
        let raw = Raw::new(tag, start, Span::new(value, self.offset()), bits);
        self.advance().map(|()| raw)
    }

    /// Passes the next field if it has this tag. Otherwise it stands for an absent one.
    #[inline(always)]
    pub fn take_if(&mut self, tag: Tag) -> Flow<Raw> {
        if self.tag == tag { self.take_as(tag.wire()) } else { Ok(Raw::default()) }
    }

    /// Passes the next field, which is known to have a length.
    #[inline(always)]
    pub fn take_counted(&mut self) -> Flow<(Span, &'a [u8])> {
        let length = usize::try_from(self.varint()?).unwrap_or(usize::MAX);
        let Some(bytes) = self.rest.split_off(..length) else { return unsettled() };
        let span = Span::new(self.offset() - length, self.offset());
        self.advance().map(|()| (span, bytes))
    }

    #[inline(always)]
    fn advance(&mut self) -> Flow {
        self.start = self.offset();
        self.tag = match *self.rest {
            [] => Tag::END,
            [byte @ 0..0x80, ref rest @ ..] => {
                self.rest = rest;
                Tag::unchecked(byte.into())
            }
            // A number or a wire type that does not exist fits no field, and is noticed then.
            _ => match u32::try_from(self.varint()?).map(Tag::unchecked) {
                Ok(tag) if tag != Tag::END => tag,
                _ => return unsettled(),
            },
        };
        Ok(())
    }

    #[inline(always)]
    fn offset(&self) -> usize {
        self.end - self.rest.len()
    }

    #[inline(always)]
    fn varint(&mut self) -> Flow<u64> {
        if let [byte @ 0..0x80, ref rest @ ..] = *self.rest {
            self.rest = rest;
            return Ok(byte.into());
        }
        let (value, length) = varint::read(self.rest).or_else(|_| unsettled())?;
        self.rest = &self.rest[length..];
        Ok(value)
    }

    #[inline(always)]
    fn array<const N: usize>(&mut self) -> Flow<[u8; N]> {
        let Some((&bytes, rest)) = self.rest.split_first_chunk() else { return unsettled() };
        self.rest = rest;
        Ok(bytes)
    }
}

#[inline(always)]
pub fn unsettled<T>() -> Flow<T> {
    cold_path();
    Err(Stop::Unsettled)
}
