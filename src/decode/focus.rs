//! A part of a large payload. The rest is folded into spans of its own, so offsets stay as they are.

use crate::wire::{Bearing, Coding, PathPattern, Role, Span, Token, Trace, count};

/// A faulty payload with more tokens than this would fill several screens.
const MANY_TOKENS: usize = 150;
/// How many tokens are shown before a fault, and behind it.
const CONTEXT: (usize, usize) = (7, 4);

/// The default shows everything.
#[derive(Default)]
pub struct Focus {
    pub path: Option<PathPattern>,
    /// How many steps to show, below `path` if there is one.
    pub depth: Option<usize>,
    pub around_fault: AroundFault,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum AroundFault {
    #[default]
    Never,
    IfLarge,
    Always,
}

impl Focus {
    /// Folds what is out of focus. False if there is a path, and `trace` has nothing by that name.
    pub fn fold(&self, trace: &mut Trace) -> bool {
        let is_around_fault = match self.around_fault {
            AroundFault::Never => false,
            AroundFault::IfLarge => trace.fault.is_some() && trace.tokens.len() > MANY_TOKENS,
            AroundFault::Always => true,
        };
        let (mut open, mut has_path) = self.open_entries(trace);
        let mut shown: Vec<_> = trace.tokens.iter().map(|token| open[token.entry]).collect();
        if is_around_fault {
            (open, shown) = around_fault(trace);
        }
        let at_fault = at_fault(trace);
        for (index, (token, shown)) in trace.tokens.iter_mut().zip(&mut shown).enumerate() {
            if let Some(content) = &mut token.inflated {
                let is_within = self.fold(content) && self.path.is_some();
                has_path |= is_within;
                *shown |= is_within || content.first_fault().is_some();
            }
            *shown |= at_fault == Some(index)
                || matches!(token.role, Role::Prefix | Role::Fault | Role::Unread);
        }
        if shown.contains(&false) {
            fold_hidden(trace, &open, &shown);
        }
        has_path
    }

    /// Which entries show their own bytes, and whether the path names any.
    fn open_entries(&self, trace: &Trace) -> (Vec<bool>, bool) {
        let whole = || vec![Bearing::Within; trace.entries.len()];
        let bearings = self.path.as_ref().map_or_else(whole, |path| path.bearings(trace, 0));
        let mut depths = vec![0; bearings.len()];
        for (index, entry) in trace.entries.iter().enumerate().skip(1) {
            if bearings[entry.parent] == Bearing::Within {
                depths[index] = depths[entry.parent] + 1;
            }
        }
        let is_open = |(bearing, depth): (&Bearing, usize)| {
            *bearing != Bearing::Apart && self.depth.is_none_or(|deepest| depth <= deepest)
        };
        (bearings.iter().zip(depths).map(is_open).collect(), bearings.contains(&Bearing::Within))
    }
}

/// The index of the token that the fault points at, or follows.
fn at_fault(trace: &Trace) -> Option<usize> {
    let offset = trace.fault.as_ref()?.fault.offset();
    trace.tokens.partition_point(|token| token.span.start <= offset).checked_sub(1)
}

/// The entries on the way to the tokens beside the fault, and those tokens with what leads to them.
fn around_fault(trace: &Trace) -> (Vec<bool>, Vec<bool>) {
    let near = at_fault(trace).map_or(0..0, |at| at.saturating_sub(CONTEXT.0)..at + CONTEXT.1 + 1);
    let mut open = vec![false; trace.entries.len()];
    open[0] = true;
    for token in trace.tokens.iter().take(near.end).skip(near.start) {
        let mut entry = token.entry;
        while !std::mem::replace(&mut open[entry], true) {
            entry = trace.entries[entry].parent;
        }
    }
    let is_shown = |(index, token): (usize, &Token)| {
        near.contains(&index) || (index < near.start && open[token.entry])
    };
    let shown = trace.tokens.iter().enumerate().map(is_shown).collect();
    (open, shown)
}

/// Makes one token of those in a row that are not `shown` and lie in the same `open` entry.
fn fold_hidden(trace: &mut Trace, open: &[bool], shown: &[bool]) {
    let entries = &trace.entries;
    // The nearest open entry at or above each, and the member of that which holds it.
    let mut homes = vec![(0, None); entries.len()];
    for (index, entry) in entries.iter().enumerate().skip(1) {
        let (holder, member) = homes[entry.parent];
        homes[index] = if open[index] { (index, None) } else { (holder, member.or(Some(index))) };
    }
    let mut tokens = std::mem::take(&mut trace.tokens).into_iter().zip(shown).peekable();
    while let Some((first, &is_shown)) = tokens.next() {
        if is_shown {
            trace.tokens.push(first);
            continue;
        }
        let ((entry, member), mut end) = (homes[first.entry], first.span.end);
        let mut members = Vec::from_iter(member);
        while let Some((next, _)) = tokens.next_if(|(it, is)| !**is && homes[it.entry].0 == entry) {
            members.extend(homes[next.entry].1.filter(|it| members.last() != Some(it)));
            end = next.span.end;
        }
        let label = |&member: &usize| &entries[member].label;
        let text = match &members[..] {
            [] => String::new(),
            [only] => label(only).clone(),
            [first, last] => format!("{} and {}", label(first), label(last)),
            [first, .., last] => {
                let noun = if label(first).starts_with('[') { "item" } else { "field" };
                format!("{}, {} to {}", count(members.len(), noun), label(first), label(last))
            }
        };
        let span = Span::new(first.span.start, end);
        trace.tokens.push(Token::new(span, Role::Folded, Coding::Bytes, entry, text));
    }
}
