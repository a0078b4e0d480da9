//! Fields that no schema describes.
//!
//! Bytes behind a length are taken for text if they are printable, else for a message if whole
//! fields fill them, else for bytes. Only their top level is looked at, so nothing is ever undone.

use std::fmt::{self, Display};

use super::scan::{Raw, Run, Scanner, Tag, WireType};
use crate::wire::varint::{self, unzigzag};
use crate::wire::{Coding, Fault, Mark, Shape, Sink, Span, Step, Value};

/// How many numbers of a packed reading are shown.
const PACKED_SHOWN: usize = 8;

#[derive(Clone, Copy)]
enum Reading<'a> {
    Text { text: &'a str, or_message: bool },
    Message,
    Bytes,
}

impl<'a> Scanner<'a> {
    /// Annotates a message's fields, in wire order.
    pub fn show_fields(&mut self, group: Option<u32>, sink: &mut impl Sink) -> Result<(), Fault> {
        self.cursor.descend()?;
        while let Some((tag, span)) = self.tag_in(group, sink)? {
            sink.enter(Step::Number(tag.number().into()));
            tag.report(span, sink);
            self.show_value(tag, sink)?;
            sink.leave();
        }
        self.cursor.ascend();
        Ok(())
    }

    /// Annotates what is behind a tag.
    pub fn show_value(&mut self, tag: Tag, sink: &mut impl Sink) -> Result<(), Fault> {
        match tag.wire() {
            WireType::Group => self.show_fields(Some(tag.number()), sink),
            WireType::Length => self.show_counted(sink),
            wire => {
                let start = self.cursor.offset();
                let bits = self.bits(wire, "a value")?;
                let coding = if wire == WireType::Varint { Coding::Varint } else { Coding::Bytes };
                sink.value(self.cursor.since(start), coding, Value::Uint(bits));
                sink.mark(start, Mark::Guess, format_args!("{}", other_numbers(wire, bits)));
                Ok(())
            }
        }
    }

    fn show_counted(&mut self, sink: &mut impl Sink) -> Result<(), Fault> {
        let start = self.cursor.offset();
        let body = self.counted("a value", sink)?;
        let bytes = self.cursor.bytes(body);
        match self.reading(body) {
            Reading::Text { text, or_message } => {
                sink.value(body, Coding::Bytes, Value::Text(text));
                let others = if or_message { "bytes or a message" } else { "bytes" };
                sink.mark(body.start, Mark::Guess, format_args!("or {others}"));
            }
            Reading::Message => {
                sink.mark(start, Mark::Guess, format_args!("a message, or bytes"));
                let resume = self.enter(body);
                self.show_fields(None, sink)?;
                self.cursor.revisit(resume);
            }
            Reading::Bytes => {
                sink.value(body, Coding::Bytes, Value::Bytes(bytes));
                sink.mark(body.start, Mark::Guess, format_args!("{}", packed(bytes)));
            }
        }
        Ok(())
    }

    /// The message in `body` as an object, with a member for each number.
    pub fn guess_object(&mut self, body: Span, sink: &mut impl Sink) -> Result<(), Fault> {
        self.cursor.descend()?;
        let mut rest = self.gather(body)?;
        let first = rest.start;
        self.sort(rest.clone());
        sink.begin(Shape::Object);
        while !rest.is_empty() {
            let number = self.index[rest.start].number();
            let run = self.split_off(&mut rest, number);
            self.guess_member(run, sink)?;
        }
        sink.end(Shape::Object);
        self.index.truncate(first);
        self.cursor.ascend();
        Ok(())
    }

    /// The occurrences of one number as a member, `"#12"`: a list if there are several.
    pub fn guess_member(&mut self, run: Run, sink: &mut impl Sink) -> Result<(), Fault> {
        let Some(&first) = self.index[run.clone()].first() else { return Ok(()) };
        sink.enter(Step::Number(first.number().into()));
        if run.len() == 1 {
            self.guess_value(first, sink)?;
        } else {
            sink.begin(Shape::List);
            for (position, at) in run.enumerate() {
                sink.enter(Step::Index(position));
                self.guess_value(self.index[at], sink)?;
                sink.leave();
            }
            sink.end(Shape::List);
        }
        sink.leave();
        Ok(())
    }

    fn guess_value(&mut self, raw: Raw, sink: &mut impl Sink) -> Result<(), Fault> {
        let body = raw.body();
        let value = match raw.tag.wire() {
            WireType::Group => return self.guess_object(body, sink),
            WireType::Length => match self.reading(body) {
                Reading::Message => return self.guess_object(body, sink),
                Reading::Text { text, .. } => Value::Text(text),
                Reading::Bytes => Value::Bytes(self.cursor.bytes(body)),
            },
            _ => Value::Uint(raw.bits),
        };
        sink.value(body, Coding::Bytes, value);
        Ok(())
    }

    fn reading(&mut self, body: Span) -> Reading<'a> {
        let or_message = self.peek(body, |_| {});
        match self.printable(body) {
            // The tags of field 1 are a tab, a line feed and a carriage return.
            Some(text) if or_message && text.starts_with(['\t', '\n', '\r']) => Reading::Message,
            Some(text) => Reading::Text { text, or_message },
            None if or_message => Reading::Message,
            None => Reading::Bytes,
        }
    }

    /// Stops at the first byte that is not text and remembers it, so that the levels of a deep
    /// message do not each search for it again.
    fn printable(&mut self, body: Span) -> Option<&'a str> {
        if self.not_text.is_some_and(|offset| body.range().contains(&offset)) {
            return None;
        }
        let bytes = self.cursor.bytes(body);
        let is_control = |c: char| c.is_control() && !matches!(c, '\t' | '\n' | '\r');
        let mut at = 0;
        while let Some(&first) = bytes.get(at) {
            let width = first.leading_ones().max(1) as usize;
            let character = || str::from_utf8(bytes.get(at..at + width)?).ok();
            if !matches!(first, b' '..=b'~') && character().is_none_or(|it| it.contains(is_control))
            {
                self.not_text = Some(body.start + at);
                return None;
            }
            at += width;
        }
        str::from_utf8(bytes).ok()
    }
}

fn other_numbers(wire: WireType, bits: u64) -> impl Display {
    fmt::from_fn(move |f| {
        let signed = if wire == WireType::Fixed32 { (bits as i32).into() } else { bits as i64 };
        f.write_str("or ")?;
        if signed < 0 {
            write!(f, "signed {signed}, ")?;
        }
        match (wire, bits) {
            (WireType::Fixed32, _) => write!(f, "float {:?}", f32::from_bits(bits as u32)),
            (WireType::Fixed64, _) => write!(f, "double {:?}", f64::from_bits(bits)),
            (_, 0 | 1) => write!(f, "{}, zigzag {}", bits == 1, unzigzag(bits)),
            _ => write!(f, "zigzag {}", unzigzag(bits)),
        }
    })
}

/// Bytes as a packed list: of varints if they are that, or else of fixed-width numbers.
fn packed(bytes: &[u8]) -> impl Display {
    fmt::from_fn(move |f| {
        let varints = bytes.split_inclusive(|&byte| byte < 0x80).map(varint::read);
        let numbers: Box<dyn Iterator<Item = String>> = match bytes.len() {
            _ if varints.clone().all(|it| it.is_ok()) && !is_padded(bytes) => {
                f.write_str("or packed")?;
                Box::new(varints.flatten().map(|(bits, _)| (bits as i64).to_string()))
            }
            length if length.is_multiple_of(8) => {
                f.write_str("or packed doubles")?;
                Box::new(
                    bytes.as_chunks().0.iter().map(|&it| format!("{:?}", f64::from_le_bytes(it))),
                )
            }
            length if length.is_multiple_of(4) => {
                f.write_str("or packed floats")?;
                Box::new(
                    bytes.as_chunks().0.iter().map(|&it| format!("{:?}", f32::from_le_bytes(it))),
                )
            }
            _ => return f.write_str("not text or a message"),
        };
        let mut shown: Vec<_> = numbers.take(PACKED_SHOWN + 1).collect();
        if let Some(beyond) = shown.get_mut(PACKED_SHOWN) {
            *beyond = "…".to_owned();
        }
        write!(f, " [{}]", shown.join(", "))
    })
}

/// Whether a varint in `bytes` ends in a needless zero, as no writer's does.
fn is_padded(bytes: &[u8]) -> bool {
    bytes.array_windows().any(|&[first, second]| first >= 0x80 && second == 0)
}
