//! Setting one row in columns: offset, bytes, label, value, notes.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::bits;
use super::lines::{Flow, Line};
use super::rows::Row;
use crate::render::palette::{BAD, DOUBT, FAINT, FRAME, LENGTH, PLAIN, STRONG, TAG, VALUE};
use crate::render::text::printable;
use crate::wire::{Coding, Mark, Role, Span, Token, Trace, count, varint};

const BYTES_A_LINE: usize = 8;
const BYTES_WIDTH: usize = BYTES_A_LINE * 3 - 1;
const GAP: usize = 2;
/// A row with more lines of bytes than this is folded, and so is the text of its value.
const UNFOLDED_LINES: usize = 4;
/// Deeper rows show their depth as a number.
const MAX_INDENT: usize = 6;
/// Labels give way so that values keep this much room.
const MIN_VALUE_WIDTH: usize = 27;

#[derive(Clone, Copy, Debug)]
pub struct TextOptions {
    /// A row for each token, with its bits.
    pub bits: bool,
    /// Long values in full.
    pub unfolded: bool,
}

fn label(row: &Row) -> String {
    match (row.label.is_empty(), row.depth) {
        (true, _) => String::new(),
        (_, depth @ ..=MAX_INDENT) => "  ".repeat(depth) + &printable(&row.label),
        (_, depth) => format!("{depth:>0$}› {1}", 2 * MAX_INDENT, printable(&row.label)),
    }
}

fn colour(role: Role) -> Style {
    match role {
        Role::Prefix | Role::Frame | Role::Compressed => FRAME,
        Role::Tag | Role::End => TAG,
        Role::Length => LENGTH,
        Role::Key | Role::Value => VALUE,
        Role::Syntax | Role::Unread | Role::Folded => FAINT,
        Role::Fault => PLAIN,
    }
}

/// The columns of one trace.
pub struct Page<'t> {
    trace: &'t Trace,
    base: u64,
    offset_width: usize,
    label_width: usize,
    meaning_width: usize,
    width: usize,
    options: TextOptions,
}

/// What stands left of the meaning on one line.
#[derive(Clone, Copy)]
enum Left {
    Bytes(Span),
    Folded(usize),
    /// The whole row.
    OutOfFocus,
}

impl<'t> Page<'t> {
    pub fn new(
        trace: &'t Trace,
        rows: &[Row],
        base: u64,
        width: usize,
        options: TextOptions,
    ) -> Self {
        let offset_width = format!("{:02x}", base + trace.bytes.len() as u64).len();
        let meaning_width = width.saturating_sub(offset_width + BYTES_WIDTH + 2 * GAP);
        let widest_label = rows.iter().map(|row| label(row).width()).max().unwrap_or(0);
        let label_width = (widest_label + GAP).min(meaning_width.saturating_sub(MIN_VALUE_WIDTH));
        Self { trace, base, offset_width, label_width, meaning_width, width, options }
    }

    pub fn row(&self, row: &Row) -> Vec<Line> {
        let tokens = &self.trace.tokens[row.tokens.clone()];
        let fault = self.trace.fault.as_ref().filter(|_| row.has_fault).map(|found| &found.fault);
        let coding =
            tokens.first().filter(|_| self.options.bits).map_or(Coding::Bytes, |t| t.coding);
        let step = if matches!(coding, Coding::Bytes | Coding::Json) { BYTES_A_LINE } else { 1 };
        let last_line = row.span.len().saturating_sub(1) / step;
        let line_of = |offset: usize| (offset.saturating_sub(row.span.start) / step).min(last_line);
        let pointed_line = fault.map(|fault| line_of(fault.offset()));
        let lefts = match tokens {
            [Token { role: Role::Folded, .. }] => vec![Left::OutOfFocus],
            _ => self.fold(row.span, step, pointed_line),
        };
        let mut meanings = self.meaning(row, tokens).into_iter();
        let mut lines = Vec::new();
        let beside = |mut line: Line, meaning: Option<Line>, lines: &mut Vec<Line>| {
            if let Some(meaning) = meaning {
                line.pad_to(self.width - self.meaning_width);
                line.append(&meaning);
            }
            lines.push(line);
        };
        for left in lefts {
            let line = match left {
                Left::Bytes(span) => self.bytes(span, row, coding),
                Left::Folded(bytes) => self.indented(FAINT, &format!("… {bytes} more (--full)")),
                Left::OutOfFocus => {
                    let mut line = self.offset(row.span.start);
                    line.pad_to(self.offset_width + GAP);
                    line.push(FAINT, &format!("… {}", count(row.span.len(), "byte")));
                    line
                }
            };
            beside(line, meanings.next(), &mut lines);
            if let (Left::Bytes(span), Some(fault)) = (left, fault)
                && Some(line_of(span.start)) == pointed_line
            {
                lines.extend(self.pointer(span, fault.span(), fault.message()));
            }
        }
        meanings.for_each(|meaning| beside(Line::default(), Some(meaning), &mut lines));
        lines
    }

    /// A row's lines of bytes. Folding keeps the first lines, and the one with the fault.
    fn fold(&self, span: Span, step: usize, pointed_line: Option<usize>) -> Vec<Left> {
        let total = span.len().div_ceil(step).max(1);
        let start_of = |line: usize| (span.start + line * step).min(span.end);
        let bytes = |line: usize| Left::Bytes(Span::new(start_of(line), start_of(line + 1)));
        if self.options.unfolded || step == 1 || total <= UNFOLDED_LINES {
            return (0..total).map(bytes).collect();
        }
        let mut lefts: Vec<_> = (0..UNFOLDED_LINES - 1).map(bytes).collect();
        let mut next = lefts.len();
        for line in pointed_line.filter(|&line| line >= next).into_iter().chain([total]) {
            if line > next {
                lefts.push(Left::Folded(start_of(line) - start_of(next)));
            }
            lefts.extend((line < total).then(|| bytes(line)));
            next = line + 1;
        }
        lefts
    }

    fn indented(&self, style: Style, text: &str) -> Line {
        let mut line = Line::default();
        line.pad_to(self.offset_width + GAP);
        line.push(style, text);
        line
    }

    fn offset(&self, offset: usize) -> Line {
        let mut line = Line::default();
        line.push(FAINT, &format!("{:01$x}", self.base + offset as u64, self.offset_width));
        line
    }

    fn bytes(&self, span: Span, row: &Row, coding: Coding) -> Line {
        if span.is_empty() && !row.has_fault {
            return Line::default();
        }
        let mut line = self.offset(span.start);
        let tokens = &self.trace.tokens[row.tokens.clone()];
        let faulty = self.trace.fault.as_ref().map_or(0..0, |found| found.fault.span().range());
        for (column, offset) in span.range().enumerate() {
            let byte = self.trace.bytes[offset];
            let owner = tokens.get(tokens.partition_point(|token| token.span.end <= offset));
            let role = owner.map_or(Role::Unread, |token| token.role);
            let style = if faulty.contains(&offset) { BAD } else { colour(role) };
            line.pad_to(self.offset_width + GAP + 3 * column);
            line.push(style, &format!("{byte:02x}"));
            if let Some(bits) = bits::split(coding, offset - row.span.start, byte) {
                line.pad_to(line.width + GAP);
                line.push(style, &bits);
            }
        }
        line
    }

    /// Carets under those bytes of `shown` that are at fault, and the fault's message.
    fn pointer(&self, shown: Span, faulty: Span, message: &str) -> Vec<Line> {
        let column = faulty.start.clamp(shown.start, shown.end) - shown.start;
        let bytes = faulty.end.min(shown.end).saturating_sub(faulty.start).max(1);
        let carets = "   ".repeat(column) + "^^ ".repeat(bytes).trim_end();
        let line = self.indented(BAD, &carets);
        let indent = line.width + 1;
        let mut flow = Flow::new(line, indent, self.width);
        flow.phrase(0, BAD, message);
        flow.finish()
    }

    /// The label, the value, and then what the other tokens say.
    fn meaning(&self, row: &Row, tokens: &[Token]) -> Vec<Line> {
        let mut label_flow = Flow::new(Line::default(), 0, self.meaning_width);
        label_flow.value(0, STRONG, &label(row), self.max_lines());
        let mut lines = label_flow.finish();
        let mut first = lines.pop().unwrap_or_default();
        // A label as wide as its column still needs a gap before the value.
        first.pad_to(if first.width + GAP > self.label_width { self.label_width + 1 } else { 0 });
        let is_unread = tokens.first().is_some_and(|token| token.role == Role::Unread);
        let indent = if is_unread { 0 } else { self.label_width };
        let mut flow = Flow::new(first, indent, self.meaning_width);
        let mut gap = GAP;
        for value in tokens.iter().filter(|token| token.role == Role::Value) {
            flow.value(gap, VALUE, &value.text, self.max_lines());
        }
        let notes = self.notes(tokens);
        for (index, (style, note)) in notes.iter().enumerate() {
            let comma = if index + 1 < notes.len() { "," } else { "" };
            flow.phrase(gap, *style, &format!("{note}{comma}"));
            gap = 1;
        }
        lines.extend(flow.finish());
        lines
    }

    fn max_lines(&self) -> usize {
        if self.options.unfolded { usize::MAX } else { UNFOLDED_LINES }
    }

    fn notes(&self, tokens: &[Token]) -> Vec<(Style, String)> {
        let mut notes = Vec::new();
        for token in tokens {
            let is_shown_elsewhere = matches!(token.role, Role::Value | Role::Fault | Role::Syntax)
                || (token.role == Role::Key && !self.options.bits);
            if !is_shown_elsewhere && !token.text.is_empty() {
                notes.push((colour(token.role), token.text.clone()));
            }
            if token.coding == Coding::Zigzag
                && (self.options.bits || token.role == Role::Value)
                && let Ok((raw @ 1.., _)) = varint::read(&self.trace.bytes[token.span.range()])
            {
                notes.push((FAINT, format!("zigzag {raw}")));
            }
        }
        let marks = tokens.iter().flat_map(|token| &token.marks);
        let style = |mark| if mark == Mark::Note { PLAIN } else { DOUBT };
        notes.extend(marks.map(|(mark, text)| (style(*mark), text.clone())));
        notes
    }
}
