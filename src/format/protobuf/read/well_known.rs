//! The messages that JSON holds in a form of their own.

use std::fmt::Write as _;
use std::ops::Range;

use super::reader::{Flow, Reader, shape};
use super::scalar;
use super::scan::{Raw, Run, WireType};
use crate::format::Style;
use crate::format::protobuf::model::{Field, Message, WellKnown};
use crate::wire::temporal::{Iso, Temporal, Unit};
use crate::wire::{Coding, Mark, RawText, Shape, Sink, Span, Step, Value, decimal, utf8};

/// Ten thousand years, the most that a `Duration` may be.
const MAX_SECONDS: u64 = 315_576_000_000;
const YEARS_1_TO_9999: Range<i64> = -62_135_596_800..253_402_300_800;
const NANOS_A_SECOND: u32 = 1_000_000_000;

impl<S: Sink> Reader<'_, '_, S> {
    /// Writes a message, from its sorted fields, in its own form. Returns false, having written
    /// nothing, if that form cannot say all that is there: it is then an object like any other.
    pub fn well_known(&mut self, message: &Message, all: Run, body: Span) -> Flow<bool> {
        let numbers = self.scan.index[all.clone()].iter().map(|raw| raw.number());
        let (lowest, highest) = (numbers.clone().next(), numbers.clone().next_back());
        if highest.is_some_and(|number| message.field(number).is_none()) {
            return Ok(false);
        }
        match (message.well_known, &message.fields[..]) {
            (Some(WellKnown::Timestamp | WellKnown::Duration), [seconds, nanos]) => {
                let is_instant = message.well_known == Some(WellKnown::Timestamp);
                return self.time([seconds, nanos], is_instant, all, body);
            }
            (Some(WellKnown::Decimal), _) if self.style == Style::Plain => {
                return self.decimal(message, all, body);
            }
            (Some(WellKnown::FieldMask), _) => return Ok(self.field_mask(all, body)),
            (Some(WellKnown::Any), [url, content]) => self.any([url, content], all, body)?,
            (Some(WellKnown::Wrapper), [field]) => {
                let raw = self.last(field, all)?.unwrap_or_default();
                scalar::emit(self.schema, field, Style::Spec, (raw, &self.scan.cursor), self.sink)?;
            }
            (Some(WellKnown::Struct | WellKnown::ListValue), [field]) => {
                let top = self.scan.index.len();
                self.sink.begin(shape(field));
                self.contents(field, all)?;
                if shape(field) == Shape::Object {
                    self.strays(top)?;
                }
                self.sink.end(shape(field));
            }
            (Some(WellKnown::Value), _) if lowest == highest => {
                match lowest.and_then(|number| message.field(number)) {
                    Some(field) => self.merged(field, all, body)?,
                    None => self.sink.value(body, Coding::Bytes, Value::Null),
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    #[inline]
    fn time(
        &mut self,
        fields: [&Field; 2],
        is_instant: bool,
        mut all: Run,
        body: Span,
    ) -> Flow<bool> {
        let runs = fields.map(|field| self.scan.split_off(&mut all, field.number));
        let last = |run: &Run| self.scan.index[run.clone()].last().map_or(0, |raw| raw.bits);
        let (seconds, nanos) = (last(&runs[0]) as i64, last(&runs[1]) as i32);
        if is_instant {
            if !self.instant(seconds, nanos, body)? {
                return Ok(false);
            }
        } else {
            let Some(text) = duration(seconds, nanos, &mut self.scratch.text) else {
                return Ok(false);
            };
            show(text.as_bytes(), body, self.sink)?;
        }
        for (field, run) in fields.into_iter().zip(runs) {
            self.last(field, run)?;
        }
        Ok(true)
    }

    /// Not for one without digits, or with more than its precision, which Java would round off.
    fn decimal(&mut self, message: &Message, all: Run, body: Span) -> Flow<bool> {
        let occurrences = &self.scan.index[all];
        let is_as_written = occurrences.is_sorted_by(|a, b| a.number() < b.number())
            && occurrences.iter().all(|raw| {
                message
                    .field(raw.number())
                    .is_some_and(|it| scalar::wire_type(it) == raw.tag.wire())
            });
        let [unscaled, precision, scale] = ["value", "precision", "scale"].map(|name| {
            let field = message.fields.iter().find(|field| field.name.as_str() == name);
            let is_it = |raw: &&Raw| field.is_some_and(|field| field.number == raw.number());
            occurrences.iter().find(is_it).copied().unwrap_or_default()
        });
        let (unscaled, scale) = (self.scan.cursor.bytes(unscaled.body()), scale.bits as i32);
        if !is_as_written || decimal::value(body, unscaled, scale).is_err() {
            return Ok(false);
        }
        let mut text = Vec::new();
        decimal::write(unscaled, 0, &mut text);
        let digits = text.iter().filter(|byte| byte.is_ascii_digit()).count();
        if (1..digits as u64).contains(&precision.bits) {
            return Ok(false);
        }
        text.clear();
        decimal::write(unscaled, scale, &mut text);
        show(&text, body, self.sink).map(|()| true)
    }

    /// Writes a `Timestamp`, and says if it was in range.
    #[inline]
    pub fn instant(&mut self, seconds: i64, nanos: i32, body: Span) -> Flow<bool> {
        let fraction = u32::try_from(nanos).ok().and_then(fraction);
        // Streaming marks nothing, and so can leave the usual ones for the sink to spell.
        if let Some((ticks, Some(unit @ (Unit::Millis | Unit::Micros)))) = fraction
            && self.streams
            && YEARS_1_TO_9999.contains(&seconds)
        {
            let ticks = seconds * unit.per_second() + i64::from(ticks);
            self.sink.value(body, Coding::Bytes, Value::Temporal(Temporal::Timestamp(unit), ticks));
            return Ok(true);
        }
        match &fraction.and_then(|(fraction, unit)| Iso::instant(seconds, fraction, unit, true)) {
            Some(text) => show(text.as_bytes(), body, self.sink).map(|()| true),
            None => Ok(false),
        }
    }

    /// Paths are written in camel case, if each would come back from that as it is.
    fn field_mask(&mut self, all: Run, body: Span) -> bool {
        let text = &mut self.scratch.text;
        text.clear();
        for raw in &self.scan.index[all] {
            let path = self.scan.cursor.bytes(raw.body());
            if raw.tag.wire() != WireType::Length || path.is_empty() {
                return false;
            }
            text.extend(Some(',').filter(|_| !text.is_empty()));
            let mut bytes = path.iter().copied();
            while let Some(byte) = bytes.next() {
                let letter = match byte {
                    b'a'..=b'z' | b'0'..=b'9' | b'.' => Some(byte),
                    b'_' => bytes
                        .next()
                        .filter(u8::is_ascii_lowercase)
                        .map(|it| it.to_ascii_uppercase()),
                    _ => None,
                };
                let Some(letter) = letter else { return false };
                text.push(letter.into());
            }
        }
        self.sink.value(body, Coding::Bytes, Value::Text(text));
        true
    }

    fn any(&mut self, fields: [&Field; 2], mut all: Run, body: Span) -> Flow {
        let [urls, contents] = fields.map(|field| self.scan.split_off(&mut all, field.number));
        let url = self.last(fields[0], urls)?.unwrap_or_default();
        let content = self.last(fields[1], contents)?.map_or(Span::at(body.end), Raw::body);
        let name = utf8(url.body(), self.scan.cursor.bytes(url.body()))?;
        self.sink.begin(Shape::Object);
        if !name.is_empty() || !content.is_empty() {
            self.sink.enter(Step::Key(Value::Text("@type")));
            self.sink.value(url.body(), Coding::Bytes, Value::Text(name));
            self.sink.leave();
            match self.schema.type_of_url(name) {
                Some(held) if self.schema[held].is_object_in_any() => {
                    self.scan.cursor.descend()?;
                    let all = self.scan.gather(content)?;
                    let live = self.arrange(&self.schema[held], all)?;
                    self.members(&self.schema[held], live, content)?;
                    self.scan.cursor.ascend();
                }
                held => {
                    self.sink.enter(Step::Field(&fields[1].name));
                    match held {
                        Some(held) => self.message(held, content)?,
                        None => self.unknown_content(url, content),
                    }
                    self.sink.leave();
                }
            }
        }
        self.sink.end(Shape::Object);
        Ok(())
    }

    fn unknown_content(&mut self, url: Raw, content: Span) {
        if !url.body().is_empty() {
            self.sink.mark(url.body().start, Mark::Unknown, format_args!("not in the schema"));
        }
        self.sink.value(content, Coding::Bytes, Value::Bytes(self.scan.cursor.bytes(content)));
    }
}

/// The text that stands for the message in `body`.
#[inline]
fn show(text: &[u8], body: Span, sink: &mut impl Sink) -> Flow {
    sink.mark(body.start.saturating_sub(1), Mark::Note, format_args!("{}", text.escape_ascii()));
    Ok(sink.text(body, RawText::new(text))?)
}

/// Nanoseconds in the coarsest unit that holds them; no unit if there are none.
#[inline]
fn fraction(nanos: u32) -> Option<(u32, Option<Unit>)> {
    match nanos {
        0 => Some((0, None)),
        NANOS_A_SECOND.. => None,
        _ if nanos.is_multiple_of(1_000_000) => Some((nanos / 1_000_000, Some(Unit::Millis))),
        _ if nanos.is_multiple_of(1_000) => Some((nanos / 1_000, Some(Unit::Micros))),
        _ => Some((nanos, Some(Unit::Nanos))),
    }
}

/// Such as `-1.500s`. `None` if it is out of range, or its two parts differ in sign.
fn duration(seconds: i64, nanos: i32, text: &mut String) -> Option<&str> {
    let (fraction, unit) = fraction(nanos.unsigned_abs())?;
    if seconds.unsigned_abs() > MAX_SECONDS || seconds.signum() * i64::from(nanos) < 0 {
        return None;
    }
    text.clear();
    let sign = if seconds < 0 || nanos < 0 { "-" } else { "" };
    write!(text, "{sign}{}", seconds.unsigned_abs()).ok()?;
    if let Some(unit) = unit {
        write!(text, ".{fraction:0digits$}", digits = unit.per_second().ilog10() as usize).ok()?;
    }
    text.push('s');
    Some(text)
}
