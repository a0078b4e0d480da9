//! A position in a payload. Every read is checked, and fails with a [`Fault`] that points at it.

use super::fault::{Fault, FaultKind, count, seldom_fails};
use super::limit::Limit;
use super::span::Span;
use super::text::RawText;
use super::varint::{self, Malformed};

/// Offsets count from the start of the payload, also inside a narrowed window.
///
/// Each `what` names the thing being read for the fault's message: "a string", "a tag".
#[derive(Clone, Debug)]
pub struct Cursor<'a> {
    /// The payload, up to the end of the window.
    window: &'a [u8],
    payload: &'a [u8],
    offset: usize,
    depth: u64,
    empty_items: u64,
}

impl<'a> Cursor<'a> {
    #[inline]
    pub fn new(payload: &'a [u8]) -> Self {
        Self { window: payload, payload, offset: 0, depth: 0, empty_items: 0 }
    }

    /// A cursor that starts at `offset`, such as behind a prefix.
    #[inline]
    pub fn at(payload: &'a [u8], offset: usize) -> Self {
        Self { offset: offset.min(payload.len()), ..Self::new(payload) }
    }

    #[inline]
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// What is left of the window.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.window.get(self.offset..).unwrap_or_default()
    }

    #[inline]
    pub fn is_at_end(&self) -> bool {
        self.offset >= self.window.len()
    }

    /// From `start` to here.
    #[inline]
    pub fn since(&self, start: usize) -> Span {
        Span::new(start, self.offset)
    }

    /// The bytes of a span that this cursor has passed.
    #[inline]
    pub fn bytes(&self, span: Span) -> &'a [u8] {
        self.payload.get(span.range()).unwrap_or_default()
    }

    /// The same, for a sink to check.
    #[inline(always)]
    pub fn text(&self, span: Span) -> RawText<'a> {
        RawText::within(self.payload, span)
    }

    /// Makes `span` the window and goes to its start, to read those bytes again.
    #[inline]
    pub fn revisit(&mut self, span: Span) {
        self.window = self.payload.get(..span.end).unwrap_or(self.payload);
        self.offset = span.start.min(self.window.len());
    }

    /// From here to the end of the window.
    #[inline]
    pub fn ahead(&self) -> Span {
        Span::new(self.offset, self.window.len())
    }

    #[inline(always)]
    pub fn byte(&mut self, what: &str) -> Result<u8, Fault> {
        let byte = *self.window.get(self.offset).ok_or_else(|| self.short(1, what))?;
        self.offset += 1;
        Ok(byte)
    }

    #[inline(always)]
    pub fn array<const N: usize>(&mut self, what: &str) -> Result<[u8; N], Fault> {
        let mut array = [0; N];
        array.copy_from_slice(self.take(N as u64, what)?);
        Ok(array)
    }

    #[inline(always)]
    pub fn take(&mut self, length: u64, what: &str) -> Result<&'a [u8], Fault> {
        // An end that wraps round lies before the start, and no slice has that.
        let end = self.offset.wrapping_add(length.try_into().unwrap_or(usize::MAX));
        let bytes = self.window.get(self.offset..end).ok_or_else(|| self.short(length, what))?;
        self.offset = end;
        Ok(bytes)
    }

    /// Takes the next bytes if there are as many, and they are wanted.
    #[inline(always)]
    pub fn take_if<const N: usize>(
        &mut self,
        is_wanted: impl FnOnce([u8; N]) -> bool,
    ) -> Option<(Span, [u8; N])> {
        let span = Span::new(self.offset, self.offset.wrapping_add(N));
        let bytes = *self.window.get(span.range())?.first_chunk()?;
        is_wanted(bytes).then(|| {
            self.offset = span.end;
            (span, bytes)
        })
    }

    #[inline]
    pub fn take_rest(&mut self) -> &'a [u8] {
        let rest = self.rest();
        self.offset += rest.len();
        rest
    }

    #[inline(always)]
    pub fn varint(&mut self, what: &str) -> Result<u64, Fault> {
        match self.window.get(self.offset) {
            Some(&byte) if byte < 0x80 => {
                self.offset += 1;
                Ok(byte.into())
            }
            _ => seldom_fails(self.long_varint(what)),
        }
    }

    #[inline(always)]
    pub fn zigzag(&mut self, what: &str) -> Result<i64, Fault> {
        self.varint(what).map(varint::unzigzag)
    }

    /// For a number that often takes several bytes.
    #[inline(always)]
    pub fn wide_zigzag(&mut self, what: &str) -> Result<i64, Fault> {
        self.wide_varint(what).map(varint::unzigzag)
    }

    #[inline(never)]
    fn long_varint(&mut self, what: &str) -> Result<u64, Fault> {
        self.wide_varint(what)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn wide_varint(&mut self, what: &str) -> Result<u64, Fault> {
        let (value, length) =
            varint::read(self.rest()).map_err(|why| self.bad_varint(why, what))?;
        self.offset += length;
        Ok(value)
    }

    /// Ends the window `length` bytes from here. Returns the old end, for [`Self::widen`].
    #[inline]
    pub fn narrow(&mut self, length: u64, what: &str) -> Result<usize, Fault> {
        let (start, outer_end) = (self.offset, self.window.len());
        self.take(length, what)?;
        self.revisit(self.since(start));
        Ok(outer_end)
    }

    #[inline]
    pub fn widen(&mut self, outer_end: usize) {
        self.revisit(Span::new(self.offset, outer_end));
    }

    /// Counts one more level of nesting. Every recursion of a reader goes through here.
    #[inline(always)]
    pub fn descend(&mut self) -> Result<(), Fault> {
        self.depth += 1;
        self.within(Limit::Nesting, self.depth)
    }

    #[inline]
    pub fn ascend(&mut self) {
        self.depth = self.depth.saturating_sub(1);
    }

    /// Counts values that take no bytes, which the payload's size therefore does not bound.
    #[inline]
    pub fn count_empty_items(&mut self, items: u64) -> Result<(), Fault> {
        self.empty_items = self.empty_items.saturating_add(items);
        self.within(Limit::EmptyItems, self.empty_items)
    }

    /// Fails if bytes are left in the window.
    #[inline]
    pub fn finish(&self) -> Result<(), Fault> {
        if self.is_at_end() {
            return Ok(());
        }
        let left = count(self.rest().len(), "byte");
        let message = format_args!("expected the end of the payload, found {left} left over");
        Err(Fault::new(self.ahead(), FaultKind::Leftover, message))
    }

    #[inline(always)]
    fn within(&self, limit: Limit, amount: u64) -> Result<(), Fault> {
        limit.check(amount).map_err(|over| Fault::over_limit(Span::at(self.offset), over))
    }

    /// The fault for needing `wanted` bytes where fewer are left.
    #[cold]
    pub fn short(&self, wanted: u64, what: &str) -> Fault {
        let left = self.rest().len() as u64;
        let (kind, whole) = self.ending(wanted.saturating_sub(left));
        let message = std::fmt::from_fn(|f| match (wanted, left) {
            (1, _) => write!(f, "expected {what}, but {whole} ends here"),
            (_, 0) => write!(f, "expected {what} of {wanted} bytes, but {whole} ends here"),
            _ => write!(f, "expected {what} of {wanted} bytes, but {whole} ends after {left}"),
        });
        Fault::new(self.ahead(), kind, message)
    }

    #[cold]
    fn bad_varint(&self, why: Malformed, what: &str) -> Fault {
        match why {
            Malformed::Unfinished if self.is_at_end() => self.short(1, what),
            Malformed::Unfinished => {
                let (kind, whole) = self.ending(1);
                let message = format_args!("expected {what}, but {whole} ends inside its varint");
                Fault::new(self.ahead(), kind, message)
            }
            Malformed::Overflow => Fault::invalid(
                Span::new(self.offset, self.offset + varint::MAX_LEN),
                format_args!("expected {what}, found a varint of more than 64 bits"),
            ),
        }
    }

    /// Running off a narrowed window is a wrong length, not a cut payload.
    fn ending(&self, missing: u64) -> (FaultKind, &'static str) {
        if self.window.len() == self.payload.len() {
            (FaultKind::Truncated { missing }, "the payload")
        } else {
            (FaultKind::Invalid, "the enclosing value")
        }
    }
}
