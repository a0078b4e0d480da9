//! The fast path: members are written as their fields go by, for as long as the numbers ascend.

use super::reader::{Flow, Reader, shape};
use super::scalar;
use super::scan::{Raw, Tag, WireType};
use super::tape::{Tape, unsettled};
use crate::format::Style;
use crate::format::protobuf::model::{Field, Kind, Message, Presence, Scalar, Shortcut};
use crate::wire::{Identity, KeyWatch, Shape, Sink, Span, Step, seldom_fails};

impl<'a, S: Sink> Reader<'a, '_, S> {
    #[inline(always)]
    pub fn stream(&mut self, message: &Message, body: Span) -> Flow {
        match self.style {
            Style::Plain => self.stream_as::<false>(message, body),
            Style::Spec => self.stream_as::<true>(message, body),
        }
    }

    /// The style is a parameter so that plain JSON pays nothing for leaving out zeros.
    #[inline(never)]
    fn stream_as<const SPEC: bool>(&mut self, message: &Message, body: Span) -> Flow {
        let mut tape = Tape::new(&self.scan.cursor, body)?;
        self.sink.begin(Shape::Object);
        // No number up to this one may come any more.
        let mut passed = 0;
        // Oneofs that share a bit are replayed needlessly, which is safe.
        let mut set_oneofs = 0_u64;
        for field in &message.fields {
            if tape.tag.number() < field.number {
                tape = self.unknowns(tape, passed, field.number)?;
            }
            passed = field.number;
            if !tape.is_at(field.number) {
                seldom_fails(self.absent(field, body.end))?;
            } else if field.is_repeated() {
                tape = seldom_fails(self.collection(field, tape))?;
            } else {
                if let Some(oneof) = field.oneof {
                    if set_oneofs & 1 << (oneof % 64) != 0 {
                        return unsettled();
                    }
                    set_oneofs |= 1 << (oneof % 64);
                }
                self.singular::<SPEC>(field, &mut tape)?;
            }
        }
        if !tape.is_done() && !self.unknowns(tape, passed, Tag::END.number())?.is_done() {
            return unsettled();
        }
        self.sink.end(Shape::Object);
        Ok(())
    }

    /// Writes a `Timestamp` that is as writers make it, and says if it was.
    #[inline]
    pub fn stream_instant(&mut self, body: Span) -> Flow<bool> {
        let mut tape = Tape::new(&self.scan.cursor, body)?;
        let seconds = tape.take_if(Tag::new(1, WireType::Varint))?.bits;
        let nanos = tape.take_if(Tag::new(2, WireType::Varint))?.bits;
        Ok(tape.is_done() && self.instant(seconds as i64, nanos as i32, body)?)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn singular<const SPEC: bool>(&mut self, field: &Field, tape: &mut Tape<'a>) -> Flow {
        let checkpoint = self.sink.checkpoint();
        self.sink.enter(Step::Field(if SPEC { &field.json_name } else { &field.name }));
        let is_zero = self.next_value(field, tape)?;
        self.sink.leave();
        if SPEC && field.presence == Presence::Implicit && is_zero {
            self.sink.rewind(checkpoint);
        }
        Ok(())
    }

    /// Passes and writes one value of the field. Says whether it was a scalar's zero.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_value(&mut self, field: &Field, tape: &mut Tape<'a>) -> Flow<bool> {
        match field.shortcut {
            Shortcut::Text => {
                let (span, bytes) = tape.at(field.number, WireType::Length)?.take_counted()?;
                self.sink.text(span, self.scan.cursor.text(span))?;
                Ok(bytes.is_empty())
            }
            Shortcut::Message(id) => {
                let (body, _) = tape.at(field.number, WireType::Length)?.take_counted()?;
                seldom_fails(self.message(id, body)).map(|()| false)
            }
            // With the commonest types named, all choices by type fold away.
            Shortcut::Int32 => self.next_number(field, Scalar::Int32, tape),
            Shortcut::Int64 => self.next_number(field, Scalar::Int64, tape),
            Shortcut::Bool => self.next_number(field, Scalar::Bool, tape),
            Shortcut::Double => self.next_number(field, Scalar::Double, tape),
            Shortcut::None => {
                let wire = scalar::wire_type(field);
                let raw = tape.at(field.number, wire)?.take_as(wire)?;
                seldom_fails(self.other_value(field, raw))
            }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_number(&mut self, field: &Field, number: Scalar, tape: &mut Tape<'a>) -> Flow<bool> {
        let wire = scalar::wire_type_of(number);
        let raw = tape.at(field.number, wire)?.take_as(wire)?;
        let value = scalar::value(number, raw.bits, &[], self.style);
        self.sink.value(raw.body(), scalar::coding(field), value);
        Ok(scalar::significant(Kind::Scalar(number), raw.bits) == 0)
    }

    #[inline(never)]
    fn other_value(&mut self, field: &Field, raw: Raw) -> Flow<bool> {
        if scalar::is_stray(self.schema, field, raw) {
            return unsettled();
        }
        self.checked_value(field, raw)?;
        Ok(scalar::is_zero(field, raw))
    }

    #[inline(never)]
    fn collection(&mut self, field: &Field, mut tape: Tape<'a>) -> Flow<Tape<'a>> {
        self.sink.enter(Step::Field(field.member(self.style)));
        self.sink.begin(shape(field));
        if let Some(sides) = self.sides(field) {
            self.stream_entries(field, sides, &mut tape)?;
        } else if field.kind.is_packable() {
            self.stream_numbers(field, &mut tape)?;
        } else {
            let mut index = 0;
            while tape.is_at(field.number) {
                self.sink.enter(Step::Index(index));
                self.next_value(field, &mut tape)?;
                self.sink.leave();
                index += 1;
            }
        }
        self.sink.end(shape(field));
        self.sink.leave();
        Ok(tape)
    }

    #[inline]
    fn stream_numbers(&mut self, field: &Field, tape: &mut Tape<'a>) -> Flow {
        let (top, mut length) = (self.scan.index.len(), 0);
        let [single, packed] =
            [scalar::wire_type(field), WireType::Length].map(|wire| Tag::new(field.number, wire));
        while tape.tag == single || tape.tag == packed {
            self.items(field, tape.take_as(tape.tag.wire())?, &mut length)?;
        }
        let has_strays = self.scan.index.len() > top;
        if length == 0 || has_strays { unsettled() } else { Ok(()) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn stream_entries(
        &mut self,
        map: &Field,
        (key, value): (&Field, &Field),
        tape: &mut Tape<'a>,
    ) -> Flow {
        let key_tag = Tag::new(key.number, scalar::wire_type(key));
        let mut keys = KeyWatch::default();
        while tape.tag == Tag::new(map.number, WireType::Length) {
            let mut entry = Tape::new(&self.scan.cursor, tape.take_counted()?.0)?;
            if entry.tag == key_tag && key_tag.wire() == WireType::Length {
                let (span, bytes) = entry.take_counted()?;
                self.sink.enter_text(span, self.scan.cursor.text(span))?;
                keys.add(Identity::Bytes(bytes));
            } else {
                let raw = entry.take_if(key_tag)?;
                self.enter_key(key, raw)?;
                keys.add(match key.kind.is_packable() {
                    true => Identity::Number(scalar::significant(key.kind, raw.bits)),
                    false => Identity::Bytes(&[]),
                });
            }
            if entry.is_done() {
                seldom_fails(self.merged(value, 0..0, Span::at(entry.end)))?;
            } else {
                self.next_value(value, &mut entry)?;
            }
            if !entry.is_done() {
                return unsettled();
            }
            self.sink.leave();
        }
        if keys.may_repeat() { unsettled() } else { Ok(()) }
    }

    /// The next fields whose numbers lie between `passed` and `limit`, and so are not declared.
    #[cold]
    fn unknowns(&mut self, mut tape: Tape<'a>, mut passed: u32, limit: u32) -> Flow<Tape<'a>> {
        while tape.tag.number() < limit {
            if tape.tag.number() <= passed {
                return unsettled();
            }
            passed = tape.tag.number();
            let (top, resume) = (self.scan.index.len(), self.scan.cursor.ahead());
            self.scan.cursor.revisit(Span::new(tape.start, tape.end));
            while tape.tag.number() == passed
                && let Some(raw) = self.scan.next()?
            {
                self.scan.index.push(raw);
                tape = Tape::new(&self.scan.cursor, self.scan.cursor.ahead())?;
            }
            self.strays(top)?;
            self.scan.cursor.revisit(resume);
        }
        Ok(tape)
    }
}
