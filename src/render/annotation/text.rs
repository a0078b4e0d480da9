//! The hexdump view: a heading, the rows, and what is wrong.

use std::io::{self, Write};

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::lines::{Flow, Line};
use super::page::{Page, TextOptions};
use super::rows;
use super::view::View;
use crate::decode::Heading;
use crate::detect::Hint;
use crate::format::Format;
use crate::render::palette::{BAD, DOUBT, FAINT, FRAME, PLAIN, STRONG};
use crate::render::text::width;
use crate::wire::{Trace, count};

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
        if std::mem::replace(&mut self.has_output, true) {
            writeln!(self.out)?;
        }
        self.is_guess = heading.is_guess;
        if let Some(place) = place {
            self.paragraph("", FAINT, place)?;
        }
        self.paragraph("", STRONG, &title(heading))?;
        for (name, value) in &heading.headers {
            self.paragraph("header", FRAME, &format!("{name}: {value}"))?;
        }
        if let Some(prefix) = heading.prefix
            && let Some(header) = prefix.header
        {
            self.paragraph("schema", FRAME, &format!("{prefix}, from the header {header}"))?;
        }
        if let Some((_, doubt)) = &heading.doubt {
            self.paragraph("doubt:", DOUBT.bold(), doubt)?;
        }
        for other in &heading.alternatives {
            let text = format!("it also reads as {}: pass -f {}", other.title(), other.name());
            self.paragraph("", DOUBT, &text)?;
        }
        if heading.size == Some(0) || heading.is_tombstone { Ok(()) } else { writeln!(self.out) }
    }

    fn part(&mut self, base: u64, trace: &Trace) -> io::Result<()> {
        self.trace("", base, trace)?;
        let Some((within, found)) = trace.first_fault() else {
            return Ok(());
        };
        let is_inflated = !std::ptr::eq(within, trace);
        let offset = found.fault.offset() as u64 + if is_inflated { 0 } else { base };
        let mut text = format!("at offset {offset} ({offset:#04x})");
        if is_inflated {
            text.push_str(" of the decompressed data");
        }
        if found.entry != 0 {
            text = format!("{text}, in {}", trace.fault_path());
        }
        writeln!(self.out)?;
        self.paragraph("fault:", BAD, &text)?;
        if self.is_guess {
            self.paragraph(
                "note: ",
                STRONG,
                "If it is Avro, a schema is needed: pass the writer's with -s.",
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

fn title(heading: &Heading) -> String {
    if heading.is_tombstone {
        return "Tombstone: null, not even empty".to_owned();
    }
    let format = heading.framing.or(heading.format.map(Format::title));
    let plain = heading.plain.map(|plain| format!("Plain {plain}"));
    let format = format.or(plain.as_deref()).unwrap_or("Unknown format");
    let guess = heading.is_guess.then(|| "no schema, so values are guesses".to_owned());
    let size = heading.size.map(|size| count(size, "byte").to_string());
    let parts = [Some(format.to_owned()), heading.type_name.clone(), guess, size];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}
