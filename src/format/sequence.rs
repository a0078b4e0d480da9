//! Passing over values that lie back to back.

use super::kind::Style;
use super::plan::Plan;
use super::thrift;
use crate::wire::{Cursor, Fault, Skim};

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

    /// Leaves the cursor behind the next value. Unless the cursor `has_all`, more bytes may come.
    #[inline]
    pub fn pass(self, plan: Plan<'_>, cursor: &mut Cursor<'_>, has_all: bool) -> Result<(), Fault> {
        let (Plan::Thrift(..), ahead @ [0, ..]) = (plan, cursor.rest()) else {
            return plan.read_value(Style::Spec, cursor, &mut Skim);
        };
        let may_be_message = self != Self::Values;
        if may_be_message && Self::opened_by(ahead) == Self::Messages {
            plan.read_value(Style::Spec, cursor, &mut Skim)
        } else if may_be_message && !has_all && ahead.len() < thrift::LONGEST_HEADER {
            Err(cursor.short(ahead.len() as u64 + 1, "a message's header"))
        } else {
            cursor.byte("").map(drop)
        }
    }
}
