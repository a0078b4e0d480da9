//! Passing over values that lie back to back.

use super::kind::Style;
use super::plan::Plan;
use super::thrift;
use crate::wire::{Cursor, Fault, Skim, Span};

/// What the first value shows of the others. In Thrift a zero is an empty struct, but also the start
/// of a frame or an old message, and nothing in the bytes behind it is proof of either.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sequence {
    Unknown,
    /// Thrift's RPC messages.
    Messages,
    Values,
}

impl Sequence {
    pub fn opened_by(bytes: &[u8]) -> Self {
        if thrift::protocol_by_magic(bytes).is_some() { Self::Messages } else { Self::Values }
    }

    /// Whether more bytes could show that these start a message.
    #[inline]
    pub fn is_too_soon(self, bytes: &[u8]) -> bool {
        let is_empty_struct = self == Self::Values && bytes.first() == Some(&0);
        thrift::may_be_cut_header(bytes)
            && !is_empty_struct
            && Self::opened_by(bytes) != Self::Messages
    }

    /// Leaves the cursor behind the next value. Unless the cursor `has_all`, more bytes may come.
    #[inline]
    pub fn pass(self, plan: Plan<'_>, cursor: &mut Cursor<'_>, has_all: bool) -> Result<(), Fault> {
        let ahead = cursor.rest();
        if let Plan::Thrift(..) = plan {
            let is_message = || self != Self::Values && Self::opened_by(ahead) == Self::Messages;
            if self.is_too_soon(ahead) && (!has_all || self == Self::Messages) {
                return Err(cursor.short(ahead.len() as u64 + 1, "a message's header"));
            }
            if ahead.first() == Some(&0) && !is_message() {
                return self.pass_empty_struct(cursor);
            }
        }
        plan.read_value(Style::Spec, cursor, &mut Skim)
    }

    fn pass_empty_struct(self, cursor: &mut Cursor<'_>) -> Result<(), Fault> {
        if self == Self::Messages {
            let why = "expected an RPC message, like those before it";
            return Err(Fault::invalid(Span::at(cursor.offset()), why));
        }
        cursor.byte("").map(drop)
    }
}
