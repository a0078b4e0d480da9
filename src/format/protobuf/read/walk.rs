//! Goes through a message in wire order and accounts for every byte. Each field stands alone
//! here: whether a later one replaces it, or a required one never comes, is not asked.

use std::fmt;

use super::scalar;
use super::scan::{Raw, Scanner, Tag, WireType};
use crate::format::protobuf::model::{Field, Kind, Message, Presence, Scalar, Shortcut, WellKnown};
use crate::format::protobuf::schema::Schema;
use crate::format::{Style, TypeId};
use crate::wire::{Fault, JsonSink, Mark, Role, Sink, Span, Step, Value, seldom_fails};

pub struct Walker<'a, 'w, S> {
    pub schema: &'a Schema,
    pub scan: &'w mut Scanner<'a>,
    pub sink: &'w mut S,
}

/// What an `Any` holds.
#[derive(Clone, Copy)]
struct Held {
    url: Span,
    /// Where the content's tag is.
    content: usize,
    id: TypeId,
}

/// How many items each list of a message has so far, in order of number.
#[derive(Default)]
struct Lengths(Vec<(u32, usize)>);

impl Lengths {
    #[inline]
    fn of(&mut self, number: u32) -> &mut usize {
        let at = self.0.partition_point(|&(own, _)| own < number);
        if self.0.get(at).is_none_or(|&(own, _)| own != number) {
            self.0.insert(at, (number, 0));
        }
        &mut self.0[at].1
    }
}

impl<'a, S: Sink> Walker<'a, '_, S> {
    /// Reads to the end of the window, or of the open `group`.
    pub fn message(&mut self, id: TypeId, group: Option<u32>) -> Result<(), Fault> {
        self.scan.cursor.descend()?;
        self.fields(&self.schema[id], group)?;
        self.scan.cursor.ascend();
        Ok(())
    }

    fn fields(&mut self, message: &'a Message, group: Option<u32>) -> Result<(), Fault> {
        let held = self.held_by_any(message);
        let mut lengths = Lengths::default();
        // The items of a list share one step for as long as they follow each other.
        let mut open_list = None;
        loop {
            if open_list.is_some_and(|number| self.next_number() != Some(number)) {
                open_list = None;
                self.sink.leave();
            }
            let Some((tag, span)) = self.scan.tag_in(group, self.sink)? else { return Ok(()) };
            let Some(field) = message.field(tag.number()) else {
                self.unknown(tag, span)?;
                continue;
            };
            if S::FORGIVES
                && !scalar::is_packed(field, tag)
                && let Err(fault) = scalar::check_wire_type(self.schema, field, tag, span)
            {
                if open_list.take().is_some() {
                    self.sink.leave();
                }
                self.skip(field, tag, span, &fault)?;
                continue;
            }
            if open_list.is_none() {
                self.sink.enter(Step::Field(&field.name));
            }
            if field.is_repeated() {
                open_list = Some(field.number);
                self.items(field, tag, span, lengths.of(field.number))?;
                continue;
            }
            match held.filter(|held| held.content == span.start) {
                Some(held) => {
                    let (kind, shortcut) = (Kind::Message(held.id), Shortcut::Message(held.id));
                    let content = Field { kind, shortcut, ..field.clone() };
                    self.single(&content, tag, span)?;
                }
                None => self.single(field, tag, span)?,
            }
            if let Some(held) = held.filter(|held| held.url.end == self.scan.cursor.offset()) {
                self.sink.selects(held.url.start);
            }
            self.sink.leave();
        }
    }

    /// The one occurrence of `field` that is at the cursor.
    pub fn occurrence(&mut self, field: &Field) -> Result<(), Fault> {
        let start = self.scan.cursor.offset();
        let tag = self.scan.tag()?;
        self.items(field, tag, self.scan.cursor.since(start), &mut 0)
    }

    #[inline]
    fn next_number(&mut self) -> Option<u32> {
        let ahead = self.scan.cursor.ahead();
        let tag = if ahead.is_empty() { None } else { self.scan.tag().ok() };
        self.scan.cursor.revisit(ahead);
        tag.filter(|tag| tag.wire() != WireType::EndGroup).map(Tag::number)
    }

    fn unknown(&mut self, tag: Tag, span: Span) -> Result<(), Fault> {
        self.sink.enter(Step::Number(tag.number().into()));
        tag.report(span, self.sink);
        self.sink.mark(span.start, Mark::Unknown, format_args!("not in the schema"));
        self.scan.show_value(tag, self.sink)?;
        self.sink.leave();
        Ok(())
    }

    fn skip(&mut self, field: &Field, tag: Tag, span: Span, why: &Fault) -> Result<(), Fault> {
        self.sink.enter(Step::Field(&field.name));
        tag.report(span, self.sink);
        self.sink.mark(span.start, Mark::Skipped, format_args!("{}", why.message()));
        self.scan.show_value(tag, self.sink)?;
        self.sink.leave();
        Ok(())
    }

    /// One occurrence of a list or a map that has `length` items so far.
    fn items(
        &mut self,
        field: &Field,
        tag: Tag,
        span: Span,
        length: &mut usize,
    ) -> Result<(), Fault> {
        let mut next_index = || Step::Index(std::mem::replace(length, *length + 1));
        if scalar::is_packed(field, tag) {
            tag.report(span, self.sink);
            let body = self.scan.counted("a packed list", self.sink)?;
            let resume = self.scan.enter(body);
            while !self.scan.cursor.is_at_end() {
                self.sink.enter(next_index());
                self.scalar(field)?;
                self.sink.leave();
            }
            self.scan.cursor.revisit(resume);
        } else if let (Presence::Map, Kind::Message(entry), WireType::Length) =
            (field.presence, field.kind, tag.wire())
        {
            self.entry(&self.schema[entry], tag, span, next_index())?;
        } else {
            self.sink.enter(next_index());
            self.single(field, tag, span)?;
            self.sink.leave();
        }
        Ok(())
    }

    /// Inlined, so that the commonest value costs no call.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn single(&mut self, field: &Field, tag: Tag, span: Span) -> Result<(), Fault> {
        match (field.shortcut, tag.wire()) {
            (Shortcut::Text, WireType::Length) => {
                tag.report(span, self.sink);
                let body = self.scan.counted("a string", self.sink)?;
                self.sink.text(body, self.scan.cursor.text(body))
            }
            _ => seldom_fails(self.any_single(field, tag, span)),
        }
    }

    fn any_single(&mut self, field: &Field, tag: Tag, span: Span) -> Result<(), Fault> {
        scalar::check_wire_type(self.schema, field, tag, span)?;
        tag.report(span, self.sink);
        match field.kind {
            Kind::Message(id) if field.delimited => self.message(id, Some(field.number)),
            Kind::Message(id) => {
                let body = self.scan.counted("a message", self.sink)?;
                let resume = self.scan.enter(body);
                self.message(id, None)?;
                self.scan.cursor.revisit(resume);
                Ok(())
            }
            _ => self.scalar(field),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn scalar(&mut self, field: &Field) -> Result<(), Fault> {
        let raw = self.untagged(field)?;
        let at = raw.body().start;
        scalar::emit(self.schema, field, Style::Plain, (raw, &self.scan.cursor), self.sink)?;
        if let Kind::Enum(id) = field.kind
            && let declared = &self.schema[id]
            && declared.value(raw.bits as i32).is_none()
        {
            let effect =
                if declared.closed { ", which is closed: the field is not set" } else { "" };
            self.sink.mark(at, Mark::Unknown, format_args!("not in {}{effect}", declared.name()));
        }
        let is_negative = i32::try_from(raw.bits as i64).is_ok()
            && matches!(field.kind, Kind::Enum(_) | Kind::Scalar(Scalar::Int32));
        if scalar::significant(field.kind, raw.bits) != raw.bits && !is_negative {
            let kind = self.schema.kind_name(field.kind);
            let text = format_args!("written as {}, which {kind} cannot hold", raw.bits as i64);
            self.sink.mark(at, Mark::Note, text);
        }
        Ok(())
    }

    /// Passes one value that is not a message, and reports its length if it has one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn untagged(&mut self, field: &Field) -> Result<Raw, Fault> {
        let start = self.scan.cursor.offset();
        let wire = scalar::wire_type(field);
        let (body, bits) = match field.kind {
            Kind::Scalar(Scalar::String) => (self.scan.counted("a string", self.sink)?, 0),
            Kind::Scalar(Scalar::Bytes) => (self.scan.counted("a value", self.sink)?, 0),
            _ => {
                let bits = self.scan.bits(wire, "a number")?;
                (self.scan.cursor.since(start), bits)
            }
        };
        Ok(Raw::new(Tag::new(field.number, wire), start, body, bits))
    }

    /// A map's entry: under its key if it is just a key and a value, or else like any message.
    fn entry(
        &mut self,
        entry: &'a Message,
        tag: Tag,
        span: Span,
        index: Step<'_>,
    ) -> Result<(), Fault> {
        let key = self.key_ahead(entry);
        self.sink.enter(key.map_or(index, Step::Key));
        tag.report(span, self.sink);
        let body = self.scan.counted("a map entry", self.sink)?;
        let resume = self.scan.enter(body);
        match key.zip(entry.key_and_value()) {
            Some((key, (key_field, value_field))) => {
                while let Some((tag, span)) = self.scan.tag_in(None, self.sink)? {
                    match tag.number() {
                        1 => self.key(key_field, key, tag, span)?,
                        _ => self.single(value_field, tag, span)?,
                    }
                }
            }
            None => self.fields(entry, None)?,
        }
        self.scan.cursor.revisit(resume);
        self.sink.leave();
        Ok(())
    }

    fn key(&mut self, field: &Field, key: Value<'_>, tag: Tag, span: Span) -> Result<(), Fault> {
        scalar::check_wire_type(self.schema, field, tag, span)?;
        tag.report(span, self.sink);
        let body = self.untagged(field)?.body();
        let text = fmt::from_fn(|f| {
            let mut json = Vec::new();
            JsonSink::append(key, &mut json);
            f.write_str(&String::from_utf8_lossy(&json))
        });
        self.sink.token(body, Role::Key, scalar::coding(field), format_args!("{text}"));
        Ok(())
    }

    /// The key of the entry whose length is at the cursor, unless there is anything odd about it.
    fn key_ahead(&mut self, entry: &Message) -> Option<Value<'a>> {
        let (field, _) = entry.key_and_value()?;
        let ahead = self.scan.cursor.ahead();
        let body = self.scan.behind(Tag::new(1, WireType::Length), ahead.start).map(Raw::body);
        self.scan.cursor.revisit(ahead);
        let (mut key, mut is_odd) = (None, false);
        let is_whole = self.scan.peek(body.ok()?, |raw| match raw.number() {
            1 => is_odd |= key.replace(raw).is_some() || raw.tag.wire() != scalar::wire_type(field),
            number => is_odd |= number != 2,
        });
        let key = Some(key.unwrap_or_default()).filter(|_| is_whole && !is_odd)?;
        scalar::key(field, key, self.scan.cursor.bytes(key.body())).ok()
    }

    /// `None` unless the message ahead is an `Any` of a known type.
    #[inline]
    fn held_by_any(&mut self, message: &Message) -> Option<Held> {
        message.well_known.filter(|&known| known == WellKnown::Any)?;
        let (mut url, mut content, mut has_more) = (None, None, false);
        self.scan.peek(self.scan.cursor.ahead(), |raw| match raw.number() {
            1 => url = Some(raw.body()),
            2 => content = Some(raw.start()),
            _ => has_more = true,
        });
        let (url, content) = url.zip(content).filter(|_| !has_more)?;
        let id = self.schema.type_of_url(str::from_utf8(self.scan.cursor.bytes(url)).ok()?)?;
        Some(Held { url, content, id })
    }
}
