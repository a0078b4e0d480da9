//! The wire format without a schema: tags, and the extent of each field.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::wire::{Check, Coding, Cursor, Fault, Role, Sink, Span};

/// A group shorter than this is quicker to scan again than to remember.
const GROUP_WORTH_REMEMBERING: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WireType {
    Varint = 0,
    Fixed64 = 1,
    Length = 2,
    Group = 3,
    EndGroup = 4,
    Fixed32 = 5,
}

impl WireType {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Varint => "varint",
            Self::Fixed64 => "8 bytes",
            Self::Length => "length and bytes",
            Self::Group => "group",
            Self::EndGroup => "end of group",
            Self::Fixed32 => "4 bytes",
        }
    }
}

/// A field's number, which is not 0, and a wire type that exists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tag(u32);

impl Tag {
    /// Stands behind the last field, and is no real tag: there is no wire type 7.
    pub const END: Self = Self(u32::MAX);

    /// For those who only compare it with real ones.
    #[inline]
    pub const fn unchecked(bits: u32) -> Self {
        Self(bits)
    }

    #[inline]
    pub fn new(number: u32, wire: WireType) -> Self {
        Self(number << 3 | wire as u32)
    }

    #[inline]
    pub fn number(self) -> u32 {
        self.0 >> 3
    }

    #[inline]
    pub fn wire(self) -> WireType {
        match self.0 & 7 {
            0 => WireType::Varint,
            1 => WireType::Fixed64,
            2 => WireType::Length,
            3 => WireType::Group,
            4 => WireType::EndGroup,
            _ => WireType::Fixed32,
        }
    }

    #[inline]
    pub fn report(self, span: Span, sink: &mut impl Sink) {
        let text = format_args!("field {}, wire type {}", self.number(), self.wire() as u8);
        sink.token(span, Role::Tag, Coding::ProtobufTag, text);
    }
}

/// One occurrence of a field. The default stands for an absent one: zero, or no bytes.
///
/// Offsets take 32 bits, since an index holds one of these for as little as two bytes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Raw {
    pub tag: Tag,
    start: u32,
    body: [u32; 2],
    /// The number, where the wire type has one.
    pub bits: u64,
}

impl Raw {
    #[inline]
    pub fn new(tag: Tag, start: usize, body: Span, bits: u64) -> Self {
        Self { tag, start: start as u32, body: [body.start as u32, body.end as u32], bits }
    }

    #[inline]
    pub fn number(self) -> u32 {
        self.tag.number()
    }

    /// The offset of the tag.
    #[inline]
    pub fn start(self) -> usize {
        self.start as usize
    }

    /// Without tag, length or the end of a group.
    #[inline]
    pub fn body(self) -> Span {
        Span::new(self.body[0] as usize, self.body[1] as usize)
    }
}

/// Some occurrences in [`Scanner::index`].
pub type Run = Range<usize>;

pub struct Scanner<'a> {
    pub cursor: Cursor<'a>,
    /// A stack: each open message keeps its occurrences above those of the message around it.
    pub index: Vec<Raw>,
    /// An offset that was found to hold no printable text.
    pub not_text: Option<usize>,
    /// Where groups inside groups end, by the start of their bodies. A group has no length, so
    /// without this each level would scan all the levels below it again.
    group_ends: BTreeMap<usize, usize>,
}

impl<'a> Scanner<'a> {
    #[inline]
    pub fn new(cursor: Cursor<'a>, index: Vec<Raw>) -> Self {
        Self { cursor, index, not_text: None, group_ends: BTreeMap::new() }
    }

    #[inline(always)]
    pub fn tag(&mut self) -> Result<Tag, Fault> {
        let start = self.cursor.offset();
        let bits = self.cursor.varint("a tag")?;
        match u32::try_from(bits) {
            Ok(tag) if tag >= 8 && tag & 7 < 6 => Ok(Tag(tag)),
            _ => Err(bad_tag(self.cursor.since(start), bits)),
        }
    }

    /// The tag of a message's next field, with its span, or `None` behind the last.
    /// The message is the rest of the window, or else the rest of the open `group`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn tag_in(
        &mut self,
        group: Option<u32>,
        sink: &mut impl Sink,
    ) -> Result<Option<(Tag, Span)>, Fault> {
        let start = self.cursor.offset();
        match group {
            None if self.cursor.is_at_end() => return Ok(None),
            Some(number) if self.cursor.is_at_end() => {
                return Err(open_group(&self.cursor, number));
            }
            _ => {}
        }
        let tag = self.tag()?;
        let span = self.cursor.since(start);
        match tag.wire() {
            WireType::EndGroup if group == Some(tag.number()) => {
                sink.token(span, Role::End, Coding::ProtobufTag, format_args!("end of group"));
                Ok(None)
            }
            WireType::EndGroup => Err(stray_end(span, tag, group)),
            _ => Ok(Some((tag, span))),
        }
    }

    /// A value of one of the three wire types that hold a number.
    #[inline(always)]
    pub fn bits(&mut self, wire: WireType, what: &str) -> Result<u64, Fault> {
        match wire {
            WireType::Fixed64 => self.cursor.array(what).map(u64::from_le_bytes),
            WireType::Fixed32 => self.cursor.array(what).map(|it| u32::from_le_bytes(it).into()),
            _ => self.cursor.varint(what),
        }
    }

    /// Reports a length, and passes the bytes that it counts.
    #[inline(always)]
    pub fn counted(&mut self, what: &str, sink: &mut impl Sink) -> Result<Span, Fault> {
        let start = self.cursor.offset();
        let length = self.cursor.varint("a length")?;
        let counter = self.cursor.since(start);
        sink.token(counter, Role::Length, Coding::Varint, format_args!("length {length}"));
        self.cursor.take(length, what)?;
        Ok(self.cursor.since(counter.end))
    }

    /// Passes the next field of the window.
    #[inline(always)]
    pub fn next(&mut self) -> Result<Option<Raw>, Fault> {
        if self.cursor.is_at_end() {
            return Ok(None);
        }
        let start = self.cursor.offset();
        let tag = self.tag()?;
        self.behind(tag, start).map(Some)
    }

    /// Passes the value of a field whose tag, at `start`, has been read.
    #[inline(always)]
    pub fn behind(&mut self, tag: Tag, start: usize) -> Result<Raw, Fault> {
        let value = self.cursor.offset();
        let (body, bits) = match tag.wire() {
            WireType::Length => (self.counted("a value", &mut Check)?, 0),
            WireType::Group => (self.group(tag.number())?, 0),
            WireType::EndGroup => return Err(stray_end(self.cursor.since(start), tag, None)),
            wire => {
                let bits = self.bits(wire, "a value")?;
                (self.cursor.since(value), bits)
            }
        };
        Ok(Raw::new(tag, start, body, bits))
    }

    #[inline(never)]
    fn group(&mut self, number: u32) -> Result<Span, Fault> {
        let ahead = self.cursor.ahead();
        if let Some(&end) = self.group_ends.get(&ahead.start) {
            self.cursor.revisit(Span::new(end, ahead.end));
            self.tag()?;
            return Ok(Span::new(ahead.start, end));
        }
        self.cursor.descend()?;
        let mut end = ahead.start;
        while let Some((tag, span)) = self.tag_in(Some(number), &mut Check)? {
            let body = self.behind(tag, span.start)?.body();
            if tag.wire() == WireType::Group && body.len() >= GROUP_WORTH_REMEMBERING {
                self.group_ends.insert(body.start, body.end);
            }
            end = self.cursor.offset();
        }
        self.cursor.ascend();
        Ok(Span::new(ahead.start, end))
    }

    /// Makes `body` the window, and returns what to [`Cursor::revisit`] to come back.
    #[inline]
    pub fn enter(&mut self, body: Span) -> Span {
        let resume = self.cursor.ahead();
        self.cursor.revisit(body);
        resume
    }

    /// Shows `visit` the fields in `body`, and says whether they fill it. The cursor stays.
    #[inline]
    pub fn peek(&mut self, body: Span, mut visit: impl FnMut(Raw)) -> bool {
        let saved = self.cursor.clone();
        self.cursor.revisit(body);
        let is_whole = loop {
            match self.next() {
                Ok(Some(raw)) => visit(raw),
                end => break end.is_ok(),
            }
        };
        self.cursor = saved;
        is_whole
    }

    /// Puts the fields in `body` on the index, in wire order.
    #[inline]
    pub fn gather(&mut self, body: Span) -> Result<Run, Fault> {
        let first = self.index.len();
        let resume = self.enter(body);
        while let Some(raw) = self.next()? {
            self.index.push(raw);
        }
        self.cursor.revisit(resume);
        Ok(first..self.index.len())
    }

    /// By number, and in wire order within a number.
    #[inline]
    pub fn sort(&mut self, run: Run) {
        let place = |it: &Raw| u64::from(it.number()) << 32 | u64::from(it.start);
        if !self.index[run.clone()].is_sorted_by_key(place) {
            self.index[run].sort_unstable_by_key(place);
        }
    }

    /// Takes the occurrences of `number` off the front of a sorted run.
    #[inline]
    pub fn split_off(&self, run: &mut Run, number: u32) -> Run {
        let first = run.start;
        run.start += self.index[run.clone()].iter().take_while(|it| it.number() == number).count();
        first..run.start
    }
}

#[cold]
fn bad_tag(span: Span, bits: u64) -> Fault {
    let (number, wire) = (bits >> 3, bits & 7);
    match wire {
        6 | 7 => Fault::invalid(
            span,
            format_args!("expected a tag, found wire type {wire}, but there are only 0 to 5"),
        ),
        _ => Fault::invalid(
            span,
            format_args!(
                "expected a tag, found field number {number}, but they run from 1 to {}",
                u32::MAX >> 3
            ),
        ),
    }
}

#[cold]
fn open_group(cursor: &Cursor<'_>, number: u32) -> Fault {
    cursor.short(1, &format!("the end of group {number}"))
}

#[cold]
fn stray_end(span: Span, tag: Tag, group: Option<u32>) -> Fault {
    let open = group.map_or("no group".to_owned(), |number| format!("group {number}"));
    let number = tag.number();
    Fault::invalid(
        span,
        format_args!(
            "expected a field, found the end of group {number} (wire type 4), but {open} is open"
        ),
    )
}
