//! The hexdump view: a heading, the rows, and what is wrong.

use std::io::{self, Write};

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::heading::{Paragraph, paragraphs};
use super::lines::{Flow, Line};
use super::page::{Page, TextOptions};
use super::rows;
use super::view::View;
use crate::decode::{Annotation, Heading};
use crate::detect::Hint;
use crate::render::palette::{BAD, DOUBT, FAINT, PLAIN, STRONG};
use crate::render::text::width;
use crate::wire::{Role, Trace};

/// With more rows and lines of heading than this, a fault may not be on the first screen.
const SCREEN: usize = 18;

pub struct TextView<W> {
    out: W,
    options: TextOptions,
    width: usize,
    has_output: bool,
    is_guess: bool,
}

impl<W: Write> TextView<W> {
    pub fn new(out: W, options: TextOptions) -> Self {
        Self { out, options, width: width(), has_output: false, is_guess: false }
    }

    fn paragraph(&mut self, label: &str, style: Style, text: &str) -> io::Result<()> {
        let mut first = Line::default();
        first.push(style, label);
        let indent = if label.is_empty() { 0 } else { first.width + 1 };
        let mut flow = Flow::new(first, indent, self.width);
        flow.phrase(0, if label.is_empty() { style } else { PLAIN }, text);
        flow.finish().iter().try_for_each(|line| writeln!(self.out, "{line}"))
    }

    /// Sets a report apart from the one before, and says where its payload stands.
    fn begin(&mut self, place: Option<&str>) -> io::Result<()> {
        if std::mem::replace(&mut self.has_output, true) {
            writeln!(self.out)?;
        }
        place.map_or(Ok(()), |place| self.paragraph("", FAINT, place))
    }

    fn heading(&mut self, heading: &Heading) -> io::Result<()> {
        self.is_guess = heading.is_guess;
        for Paragraph { label, style, text } in paragraphs(heading, self.options.unfolded) {
            self.paragraph(label, style, &text)?;
        }
        if heading.size == Some(0) || heading.is_tombstone { Ok(()) } else { writeln!(self.out) }
    }

    /// `margin` sets the content of compressed data apart.
    fn trace(&mut self, margin: &str, base: u64, trace: &Trace) -> io::Result<()> {
        let rows = rows::gather(trace, self.options.bits);
        let page = Page::new(trace, &rows, base, self.width - margin.width(), self.options);
        for row in &rows {
            for line in page.row(row) {
                writeln!(self.out, "{FAINT}{margin}{FAINT:#}{line}")?;
            }
            for token in &trace.tokens[row.tokens.clone()] {
                if let Some(content) = &token.inflated {
                    self.trace(&format!("{margin}│ "), 0, content)?;
                }
            }
        }
        Ok(())
    }
}

impl<W: Write> View for TextView<W> {
    fn open(&mut self, heading: &Heading, place: Option<&str>) -> io::Result<()> {
        self.begin(place)?;
        self.heading(heading)
    }

    /// A long report names its fault at the top as well.
    fn whole(&mut self, annotation: &Annotation, place: Option<&str>) -> io::Result<()> {
        let Annotation { heading, trace, hints } = annotation;
        self.begin(place)?;
        if let Some(((within, found), place)) = trace.first_fault().zip(fault_place(0, trace))
            && (within.tokens.iter().any(|token| token.role == Role::Folded)
                || rows::gather(within, self.options.bits).len()
                    + paragraphs(heading, self.options.unfolded).len()
                    > SCREEN)
        {
            self.paragraph("fault:", BAD, &format!("{place}: {}", found.fault.message()))?;
        }
        self.heading(heading)?;
        self.part(0, trace)?;
        self.close(hints)
    }

    fn part(&mut self, base: u64, trace: &Trace) -> io::Result<()> {
        self.trace("", base, trace)?;
        let Some(text) = fault_place(base, trace) else { return Ok(()) };
        writeln!(self.out)?;
        self.paragraph("fault:", BAD, &text)?;
        if self.is_guess {
            self.paragraph(
                "note: ",
                STRONG,
                "If it is Avro, a schema is needed: pass the writer's schema with -s.",
            )?;
        }
        Ok(())
    }

    fn close(&mut self, hints: &[Hint]) -> io::Result<()> {
        for hint in hints {
            self.paragraph("hint: ", DOUBT.bold(), &hint.message)?;
        }
        self.out.flush()
    }
}

fn fault_place(base: u64, trace: &Trace) -> Option<String> {
    let (within, found) = trace.first_fault()?;
    let is_inflated = !std::ptr::eq(within, trace);
    let offset = found.fault.offset() as u64 + if is_inflated { 0 } else { base };
    let mut text = format!("at offset {offset} ({offset:#04x})");
    if is_inflated {
        text.push_str(" of the decompressed data");
    }
    if found.entry != 0 {
        text = format!("{text}, in {}", trace.fault_path());
    }
    Some(text)
}
