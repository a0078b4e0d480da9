//! `annotate --report json`: one object a payload, on one line.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::view::View;
use crate::decode::{Heading, Loss};
use crate::detect::Hint;
use crate::format::{Format, json};
use crate::wire::{Token, Trace};

pub struct JsonView<W> {
    out: W,
    /// The members that the content of compressed data repeats.
    format_and_type: Value,
    has_spans: bool,
    fault: Value,
}

impl<W: Write> JsonView<W> {
    pub fn new(out: W) -> Self {
        Self { out, format_and_type: Value::Null, has_spans: false, fault: Value::Null }
    }

    fn span(&self, base: u64, trace: &Trace, token: &Token) -> Value {
        let mut span = json!({
            "offset": base + token.span.start as u64,
            "length": token.span.len(),
            "role": token.role.name(),
            "path": trace.path(token.entry),
            "text": token.text,
        });
        if !token.marks.is_empty() {
            let marks = token.marks.iter();
            span["marks"] =
                marks.map(|(m, text)| json!({"kind": m.name(), "text": text})).collect();
        }
        if let Some(content) = &token.inflated {
            let mut report = self.format_and_type.clone();
            report["prefix"] = Value::Null;
            report["spans"] = content.tokens.iter().map(|t| self.span(0, content, t)).collect();
            report["fault"] = fault(0, content);
            report["hints"] = json!([]);
            span["inflated"] = report;
        }
        span
    }
}

impl<W: Write> View for JsonView<W> {
    fn open(&mut self, heading: &Heading, place: Option<&str>) -> io::Result<()> {
        (self.has_spans, self.fault) = (false, Value::Null);
        let format = heading.format.map(Format::name).or(heading.plain);
        self.format_and_type = json!({"format": format, "type": heading.type_name});
        let mut head = self.format_and_type.clone();
        head["prefix"] = heading.prefix.map_or(Value::Null, |prefix| {
            json!({"kind": prefix.kind.name(), "id": prefix.id.to_json(), "header": prefix.header})
        });
        head["guessed"] = heading.is_guess.into();
        let doubt = |(kind, message): &(_, _)| json!({"kind": kind, "message": message});
        head["doubt"] = heading.doubt.as_ref().map_or(Value::Null, doubt);
        head["alternatives"] = heading.alternatives.iter().map(|format| format.name()).collect();
        head["tombstone"] = heading.is_tombstone.into();
        head["place"] = place.into();
        for (name, value) in &heading.record {
            head[name] = value.clone();
        }
        if let Some(losses) = &heading.losses {
            let loss = |it: &Loss| json!({"harm": <&str>::from(it.harm), "path": it.path, "message": it.message});
            head["losses"] = losses.iter().map(loss).collect();
        }
        let head = json::print(&head);
        write!(self.out, "{},\"spans\":[", head.strip_suffix('}').unwrap_or(&head))
    }

    fn part(&mut self, base: u64, trace: &Trace) -> io::Result<()> {
        for token in &trace.tokens {
            let comma = if std::mem::replace(&mut self.has_spans, true) { "," } else { "" };
            let span = json::print(&self.span(base, trace, token));
            write!(self.out, "{comma}{span}")?;
        }
        if self.fault.is_null() {
            self.fault = fault(base, trace);
        }
        Ok(())
    }

    fn close(&mut self, hints: &[Hint]) -> io::Result<()> {
        let hint = |hint: &Hint| json!({"cause": hint.cause.name(), "message": hint.message});
        let (fault, hints) =
            (json::print(&self.fault), json::print(&hints.iter().map(hint).collect()));
        writeln!(self.out, "],\"fault\":{fault},\"hints\":{hints}}}")?;
        self.out.flush()
    }
}

/// A fault in compressed data has no offset of its own out here, so it gets that of the data.
fn fault(base: u64, trace: &Trace) -> Value {
    let Some((within, found)) = trace.first_fault() else {
        return Value::Null;
    };
    let is_faulty =
        |token: &&Token| token.inflated.as_ref().is_some_and(|t| t.first_fault().is_some());
    let (offset, message) = match trace.tokens.iter().find(is_faulty) {
        Some(compressed) => (compressed.span.start, format!("once decompressed, {}", found.fault)),
        None => (found.fault.offset(), found.fault.message().to_owned()),
    };
    json!({"offset": base + offset as u64, "path": within.path(found.entry), "message": message})
}
