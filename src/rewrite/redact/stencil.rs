//! The structure of a payload, with a blank for each value. This is the only place where bytes of
//! a body are let through, and [`Cutter::pass`] the only way.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::ops::Range;

use super::keep::{KeepList, Kept};
use super::misread;
use super::placeholder::{FILLER, Placeholder};
use crate::detect::Reading;
use crate::format::{MemberNames, Plan, Schema, Style};
use crate::prefix::Part;
use crate::wire::{Coding, Mark, Role, Sink as _, Span, Token, Trace};

/// No tag and no length is longer.
const LONGEST_HEAD: usize = 5;
/// So many tags and counts in a row, each inside the last and each a character, are text.
const SHORTEST_TEXT: usize = 3;
/// In Thrift's compact field header, the type that stands for `false`.
const COMPACT_FALSE: u8 = 2;

pub struct Stencil {
    /// Filler, but for the structure and what the user keeps.
    pub bytes: Vec<u8>,
    /// In order.
    pub blanks: Vec<Blank>,
    /// The first bytes of what the fault interrupted, which is the last blank. A reader reports
    /// some tags and lengths only once it has accepted what follows them, so these may be either.
    pub head_of_fault: Vec<u8>,
}

#[derive(Clone)]
pub struct Blank {
    pub span: Span,
    /// Without indexes and keys, so that the items of a list share it. `None` for the fault.
    pub field: Option<String>,
    pub placeholder: Placeholder,
}

impl Stencil {
    /// Of the reading's content, which is its decompressed body if it has one.
    pub fn cut(reading: &Reading<'_>, part: Part, keep: &KeepList) -> Self {
        let plan = reading.plan.as_ref().ok().copied();
        let trace = layout(reading);
        let envelope = plan.and_then(|plan| MemberNames::of_envelope(plan, reading.body().rest()));
        let member = |name: &str| {
            let mut entries = trace.entries.iter();
            envelope
                .as_ref()
                .and_then(|_| entries.position(|it| it.parent == 0 && it.label == name))
        };
        let (schema, root) = (member("schema"), member("payload").unwrap_or(0));
        let mut cutter = Cutter {
            plan,
            kept: keep.entries(part, &trace, root),
            last_below: last_below(&trace),
            unknown: unknown_fields(&trace),
            in_order_until: 0,
            serials: HashMap::new(),
            trace: &trace,
            out: Self {
                bytes: vec![FILLER; trace.bytes.len()],
                blanks: Vec::new(),
                head_of_fault: Vec::new(),
            },
        };
        if let Some(schema) = schema {
            cutter.kept[schema..=cutter.last_below[schema]].fill(Kept::All);
            cutter.kept[root] = cutter.kept[root].max(Kept::Name);
        }
        let declared = LazyCell::new(|| reading.schema.map(Schema::member_names));
        let is_name = |name: &str| {
            keep.names || envelope.iter().chain(&*declared).any(|names| names.contains(name))
        };
        let mut next = 0;
        while next < trace.tokens.len() {
            next = cutter.take(next, &is_name);
        }
        cutter.out
    }
}

/// Raw values, with no logical type to object to them.
fn layout(reading: &Reading<'_>) -> Trace {
    let (content, mut start) = reading.content();
    let mut reading = reading.clone();
    if let Ok(plan) = &mut reading.plan {
        *plan = plan.for_layout();
        start = reading.body().offset();
    }
    Trace::of(content, |sink| {
        sink.token(Span::new(0, start), Role::Prefix, Coding::Bytes, format_args!(""));
        reading.read(Style::Spec, sink)
    })
}

/// Entries are numbered as they are met, so those below one are the ones from it up to this.
fn last_below(trace: &Trace) -> Vec<usize> {
    let mut last: Vec<_> = (0..trace.entries.len()).collect();
    for (index, entry) in trace.entries.iter().enumerate().rev() {
        last[entry.parent] = last[entry.parent].max(last[index]);
    }
    last
}

/// For each entry, the nearest field at or above it that no schema names, and that field's number.
fn unknown_fields(trace: &Trace) -> Vec<Option<(usize, i64)>> {
    let mut fields = vec![None; trace.entries.len()];
    for (index, entry) in trace.entries.iter().enumerate() {
        fields[index] = number_in(&entry.label).map(|it| (index, it)).or(fields[entry.parent]);
    }
    fields
}

fn number_in(label: &str) -> Option<i64> {
    label.strip_prefix('#')?.parse().ok()
}

struct Cutter<'a> {
    plan: Option<Plan<'a>>,
    trace: &'a Trace,
    kept: Vec<Kept>,
    last_below: Vec<usize>,
    unknown: Vec<Option<(usize, i64)>>,
    /// The tokens before this one have been found to be fields, and no text.
    in_order_until: usize,
    /// How many keys of each map have been hidden.
    serials: HashMap<usize, usize>,
    out: Stencil,
}

impl Cutter<'_> {
    /// Deals with the token at `index`, and perhaps with more. Returns the index of the next.
    fn take(&mut self, index: usize, is_name: &dyn Fn(&str) -> bool) -> usize {
        let token = &self.trace.tokens[index];
        let kept = self.kept[token.entry];
        match token.role {
            Role::Fault | Role::Unread | Role::Compressed | Role::Folded => {
                self.hide_the_rest(token.span.start);
                return self.trace.tokens.len();
            }
            _ if kept == Kept::All || token.selects => self.pass(token.span),
            Role::Tag if let Some(next) = self.hide_misread_text(index) => return next,
            Role::Tag | Role::Length if let Some(next) = self.hide_nested_text(index) => {
                return next;
            }
            // What no schema describes may only look like a message, and its tags be data.
            Role::Length if self.opens_a_guess(token) => {
                self.pass_tamed(token);
                return self.end_of_entry(index);
            }
            Role::Tag | Role::Length | Role::End => self.pass_tamed(token),
            Role::Prefix | Role::Frame | Role::Syntax => self.pass(token.span),
            Role::Key if kept == Kept::Name => self.pass(token.span),
            Role::Key if self.member_name(token).is_some_and(|name| is_name(&name)) => {
                self.pass(token.span);
            }
            Role::Key => {
                let count = self.serials.entry(self.trace.entries[token.entry].parent).or_default();
                let serial = std::mem::replace(count, *count + 1);
                self.hide(index, Some(serial));
            }
            Role::Value => self.hide(index, None),
        }
        index + 1
    }

    fn pass(&mut self, span: Span) {
        self.out.bytes[span.range()].copy_from_slice(&self.trace.bytes[span.range()]);
    }

    /// Passes structure, but for a number in it that may be data.
    fn pass_tamed(&mut self, token: &Token) {
        self.pass(token.span);
        let left = self.trace.bytes.len() - token.span.end;
        let out = &mut self.out.bytes[token.span.range()];
        match token.role {
            Role::Length if self.trace.fault.is_some() => {
                misread::tame_size(token.coding, left, out);
            }
            Role::Tag | Role::End if self.unknown[token.entry].is_some() => {
                misread::tame_tag(token.coding, out);
            }
            _ => {}
        }
    }

    fn member_name(&self, key: &Token) -> Option<String> {
        let text = Some(&self.trace.bytes[key.span.range()]).filter(|_| key.coding == Coding::Json);
        serde_json::from_slice(text?).ok()
    }

    fn hide(&mut self, index: usize, serial: Option<usize>) {
        let token = &self.trace.tokens[index];
        let mut before = self.trace.tokens[..index].iter().rev();
        let is_own = |other: &&Token| other.entry == token.entry;
        let placeholder = match (token.coding, &self.trace.bytes[token.span.range()]) {
            // Thrift's compact protocol has a boolean field's value in its header.
            (_, []) => {
                let header = before.take_while(is_own).find(|it| it.coding == Coding::Nibbles);
                if let Some(header) = header.filter(|_| token.text == "true") {
                    let byte = &mut self.out.bytes[header.span.start];
                    *byte = *byte & 0xf0 | COMPACT_FALSE;
                }
                return;
            }
            (Coding::Json, [b'"', ..]) => Placeholder::JsonString { serial },
            (Coding::Json, [b'n', ..]) => return self.pass(token.span),
            (Coding::Json, [b't' | b'f', ..]) => Placeholder::JsonBoolean,
            (Coding::Json, digits) => {
                Placeholder::JsonNumber { is_whole: !digits.iter().any(|it| b".eE".contains(it)) }
            }
            (Coding::Varint | Coding::Zigzag | Coding::ProtobufTag, bytes) => Placeholder::Varint {
                is_padded: matches!(bytes, [_, .., 0]),
                serial: serial.unwrap_or(0),
            },
            (Coding::Bytes | Coding::Nibbles, _) => {
                let has_length =
                    before.next().filter(is_own).is_some_and(|it| it.role == Role::Length);
                match has_length || (token.entry == 0 && token.text.starts_with('"')) {
                    true => Placeholder::Run { serial },
                    false => Placeholder::Fixed { serial: serial.unwrap_or(0) },
                }
            }
        };
        let field = Some(field_of(self.trace, token.entry));
        self.out.blanks.push(Blank { span: token.span, field, placeholder });
    }

    fn hide_the_rest(&mut self, start: usize) {
        let span = Span::new(start, self.trace.bytes.len());
        let within = |offset: usize| offset.clamp(span.start, span.end) - start;
        let fault = self.trace.fault.as_ref().map_or(Span::at(start), |found| found.fault.span());
        let faulty = within(fault.start)..within(fault.end);
        let placeholder = if matches!(self.plan.map(Plan::for_layout), Some(Plan::Json(_))) {
            Placeholder::BrokenJson { faulty }
        } else {
            let head = &self.trace.bytes[start..][..faulty.end.min(LONGEST_HEAD)];
            self.out.head_of_fault = head.to_vec();
            Placeholder::Broken { faulty }
        };
        self.out.blanks.push(Blank { span, field: None, placeholder });
    }

    /// A reader that has lost its way in a string takes characters for the tags of unknown fields.
    /// So several such fields in a row become one: before a fault, or if they are out of order.
    fn hide_misread_text(&mut self, index: usize) -> Option<usize> {
        let Trace { entries, tokens, fault, .. } = self.trace;
        let parent =
            entries[tokens.get(index).filter(|_| index >= self.in_order_until)?.entry].parent;
        let (mut next, mut numbers) = (index, Vec::new());
        while let Some(&Token { entry, role: Role::Tag, .. }) = tokens.get(next)
            && let Some(number) = self.number_of(entry)
            && (entries[entry].parent, self.kept[entry]) == (parent, Kept::Nothing)
            && tokens[..next].last().is_some_and(|before| before.entry < entry)
            && !self.holds_the_fault(entry)
            && let end = self.end_of_entry(next)
            && tokens[next..end].iter().take(2).all(|token| self.may_be_text(token))
        {
            next = end;
            numbers.push(number);
        }
        let [_, .., last] = numbers[..] else { return None };
        if fault.is_none() && numbers.is_sorted() {
            self.in_order_until = next;
            return None;
        }
        self.pad(index..next, last)
    }

    /// Characters also open structs, lists and groups, one in the other. The unknown field that
    /// they are in becomes a plain one, and if the fault lies in it, all that follows goes.
    fn hide_nested_text(&mut self, index: usize) -> Option<usize> {
        let tokens = &self.trace.tokens;
        let (field, number) = self.trace.fault.as_ref().and(self.unknown[tokens[index].entry])?;
        // A length that has its string is borne out, and hides far more than it shows.
        let is_character = |&at: &usize| match tokens[at].role {
            Role::Length => tokens.get(at + 1).is_none_or(|it| {
                it.entry != tokens[at].entry || matches!(it.role, Role::Tag | Role::Length)
            }),
            role => matches!(role, Role::Tag | Role::End),
        };
        let goes_on = |&at: &usize| {
            let token = &tokens[at];
            self.is_within(tokens[index].entry, token)
                && self.may_be_text(token)
                && !(token.role == Role::Length && self.opens_a_guess(token))
        };
        let run = (Some(index).filter(is_character)?..tokens.len()).take_while(goes_on);
        run.filter(is_character).nth(SHORTEST_TEXT - 1)?;
        let is_within = |token: &&Token| self.is_within(field, token);
        let first = index - tokens[..index].iter().rev().take_while(is_within).count();
        let end = index + tokens[index..].iter().take_while(is_within).count();
        if self.holds_the_fault(field) || self.pad(first..end, number).is_none() {
            self.hide_the_rest(tokens[index].span.start);
            self.out.head_of_fault.clear();
            return Some(tokens.len());
        }
        Some(end)
    }

    /// Puts one unknown field in place of these tokens. Returns the index of the next.
    fn pad(&mut self, indexes: Range<usize>, number: i64) -> Option<usize> {
        let tokens = &self.trace.tokens[indexes.clone()];
        let span = Span::new(tokens.first()?.span.start, tokens.last()?.span.end);
        let head = self.plan?.padding(misread::tame(number), span.len())?;
        let Stencil { bytes, blanks, .. } = &mut self.out;
        blanks.truncate(blanks.partition_point(|blank| blank.span.start < span.start));
        bytes[span.range()].fill(FILLER);
        bytes[span.start..][..head.len()].copy_from_slice(&head);
        Some(indexes.end)
    }

    /// Values are not looked at, so that the output does not depend on them.
    fn may_be_text(&self, token: &Token) -> bool {
        // Thrift's compact headers also take the bytes of a varint, and of text beyond ASCII.
        let characters = b' '..=if token.coding == Coding::Nibbles { u8::MAX } else { b'~' };
        matches!(token.role, Role::Key | Role::Value)
            || self.trace.bytes[token.span.range()].iter().all(|byte| characters.contains(byte))
    }

    fn holds_the_fault(&self, entry: usize) -> bool {
        let within = entry..=self.last_below[entry];
        self.trace.fault.as_ref().is_some_and(|fault| within.contains(&fault.entry))
    }

    /// Whether `token` is a sound one of `entry`, or below it.
    fn is_within(&self, entry: usize, token: &Token) -> bool {
        (entry..=self.last_below[entry]).contains(&token.entry) && token.role != Role::Fault
    }

    fn opens_a_guess(&self, length: &Token) -> bool {
        self.number_of(length.entry).is_some()
            && length.marks.iter().any(|(mark, _)| *mark == Mark::Guess)
    }

    /// The number of a field that no schema names.
    fn number_of(&self, entry: usize) -> Option<i64> {
        number_in(&self.trace.entries[entry].label)
    }

    /// The index behind the last sound token in the entry of the one at `index`.
    fn end_of_entry(&self, index: usize) -> usize {
        let entry = self.trace.tokens[index].entry;
        let is_within = |token: &&Token| self.is_within(entry, token);
        index + self.trace.tokens[index..].iter().take_while(is_within).count()
    }
}

/// The path of `entry` without its indexes, keys and wild field numbers.
pub fn field_of(trace: &Trace, entry: usize) -> String {
    let without_data = |label| match number_in(label) {
        Some(number) if misread::is_wild(number) => "#",
        None if label.starts_with('[') => "[]",
        _ => label,
    };
    trace.labels(entry).map(without_data).collect()
}
