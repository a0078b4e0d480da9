//! Reads a payload by its schema: a sink that stands between the JSON reader and the real one.

use std::fmt::{Arguments, Display};

use super::roster::Attendance;
use super::scalar::{by_meaning, noun, owned};
use super::schema::Schema;
use crate::format::avro::{Field, Kind};
use crate::format::{EncodeError, TypeId, fit, json};
use crate::wire::{Coding, Cursor, Fault, Mark, Role, Shape, Sink, Span, Step, Value, decimal};

const NOT_A_PAIR: &str = "expected a map's entry, as [key, value]";
const NOT_A_DECIMAL: &str = "expected a variable-scale decimal, with just `scale` and `value`";

pub fn read<S: Sink>(schema: &Schema, cursor: &mut Cursor, sink: &mut S) -> Result<(), Fault> {
    let (next, open, last) = (Some(schema.root), Vec::new(), Span::at(cursor.offset()));
    let mut typed = Typed { schema, sink, next, open, last, may_be_null: false, fault: None };
    let read = json::read(cursor, &mut typed);
    typed.fault.map_or(read, Err)
}

struct Typed<'a, S> {
    schema: &'a Schema,
    sink: &'a mut S,
    /// The type of the next value, if the schema knows it.
    next: Option<TypeId>,
    /// Whether the next value has a default, for which Connect takes a null to stand.
    may_be_null: bool,
    open: Vec<Container<'a>>,
    last: Span,
    /// From the first fault on nothing is passed along, so the steps left open are its path.
    fault: Option<Fault>,
}

enum Container<'a> {
    Unknown,
    /// An array, or a map with string keys.
    Of(TypeId),
    Struct(Attendance<'a>),
    /// A map with other keys. Where plain JSON makes an object of it, its lists are hidden.
    Pairs {
        entry: &'a [Field; 2],
        is_object: bool,
    },
    Pair {
        entry: &'a [Field; 2],
        is_hidden: bool,
        items: usize,
    },
    /// A variable-scale decimal, which plain JSON shows as one value.
    Decimal {
        fields: &'a [Field],
        scale: Option<i32>,
        digits: Option<(Span, Vec<u8>)>,
    },
}

impl<'a, S: Sink> Typed<'a, S> {
    fn attempt(&mut self, event: impl FnOnce(&mut Self) -> Result<(), Fault>) {
        if self.fault.is_none() {
            self.fault = event(self).err();
        }
    }

    fn refuse(&self, message: impl Display) -> Fault {
        Fault::invalid(self.last, message)
    }

    /// Whether the innermost container's own brackets and steps are kept from the sink.
    fn is_hidden(&self) -> bool {
        match self.open.last() {
            Some(Container::Pair { is_hidden, .. }) => *is_hidden,
            Some(Container::Decimal { .. }) => !S::ANNOTATES,
            _ => false,
        }
    }

    fn container(&self, shape: Shape) -> Result<Container<'a>, Fault> {
        let found = if shape == Shape::List { "a list" } else { "an object" };
        if let Some(&Container::Pairs { entry, is_object }) = self.open.last() {
            let pair = Container::Pair { entry, is_hidden: is_object, items: 0 };
            return (shape == Shape::List).then_some(pair).ok_or_else(|| self.refuse(NOT_A_PAIR));
        }
        let Some(id) = self.next.map(|id| self.schema.required_id(id)) else {
            return Ok(Container::Unknown);
        };
        let node = &self.schema.avro[id];
        Ok(match (&node.kind, shape) {
            (Kind::Record(fields), Shape::Object) if node.logical.is_some() => {
                Container::Decimal { fields, scale: None, digits: None }
            }
            (Kind::Record(fields), Shape::Object)
                if let Some(roster) = self.schema.rosters.get(&id) =>
            {
                Container::Struct(roster.open(fields))
            }
            (Kind::Array(_), Shape::List) if let Some(entry) = self.schema.entry(node) => {
                let is_object = !S::ANNOTATES && self.schema.is_scalar_key(&entry[0]);
                Container::Pairs { entry, is_object }
            }
            (Kind::Array(inner), Shape::List) | (Kind::Map(inner), Shape::Object) => {
                Container::Of(*inner)
            }
            _ => return Err(self.refuse(format_args!("expected {}, found {found}", noun(node)))),
        })
    }

    fn shown(&self, shape: Shape) -> Option<Shape> {
        match self.open.last() {
            Some(Container::Pairs { is_object: true, .. }) => Some(Shape::Object),
            _ => (!self.is_hidden()).then_some(shape),
        }
    }

    fn step(&mut self, step: Step<'_>) -> Result<(), Fault> {
        let name = match step {
            Step::Field(name) => name.as_str(),
            Step::Key(Value::Text(name)) => name,
            _ => "",
        };
        let is_shown = self.shown(Shape::List) == Some(Shape::List);
        let (last, mut field) = (self.last, None);
        self.next = None;
        match self.open.last_mut() {
            Some(Container::Of(ty)) => self.next = Some(*ty),
            Some(Container::Struct(members)) => field = members.admit(name),
            Some(Container::Pair { entry, items, .. }) => {
                field = Some(entry.get(*items).ok_or_else(|| Fault::invalid(last, NOT_A_PAIR))?);
                *items += 1;
            }
            Some(Container::Decimal { fields, .. }) => {
                let known = fields.iter().find(|field| field.name.as_str() == name);
                field = Some(known.ok_or_else(|| Fault::invalid(last, NOT_A_DECIMAL))?);
            }
            _ => {}
        }
        self.next = self.next.or(field.map(|field| field.ty));
        self.may_be_null = field.is_some_and(|field| field.default.is_some());
        if is_shown {
            self.sink.enter(step);
        }
        Ok(())
    }

    fn close(&mut self, shape: Shape) -> Result<(), Fault> {
        let shown = self.shown(shape);
        match self.open.pop() {
            Some(Container::Struct(members)) if let Some(field) = members.first_missing() => {
                self.sink.enter(Step::Field(&field.name));
                return Err(self.refuse("this field is missing, and is not optional"));
            }
            Some(Container::Pair { items: 0 | 1, .. }) => return Err(self.refuse(NOT_A_PAIR)),
            Some(Container::Decimal {
                scale: Some(scale), digits: Some((span, digits)), ..
            }) => {
                let number = decimal::value(span, &digits, scale)?;
                if S::ANNOTATES {
                    let mut text = Vec::new();
                    decimal::write(&digits, scale, &mut text);
                    self.sink.mark(
                        span.start,
                        Mark::Note,
                        format_args!("decimal {}", text.escape_ascii()),
                    );
                } else {
                    self.sink.value(span, Coding::Bytes, number);
                }
            }
            Some(Container::Decimal { .. }) => return Err(self.refuse(NOT_A_DECIMAL)),
            _ => {}
        }
        shown.into_iter().for_each(|shape| self.sink.end(shape));
        Ok(())
    }

    fn scalar(&mut self, span: Span, value: Value<'_>) -> Result<(), Fault> {
        self.last = span;
        let misfit = |misfit: EncodeError| Fault::invalid(span, misfit.message);
        let takes_null = |id| self.may_be_null || self.schema.avro.is_nullable(id);
        let typed = self.next.filter(|&id| value != Value::Null || !takes_null(id));
        match (typed.map(|id| self.schema.required(id)), self.open.last_mut()) {
            (_, Some(Container::Pairs { .. })) => return Err(Fault::invalid(span, NOT_A_PAIR)),
            (Some(node), Some(Container::Decimal { scale, digits, .. })) => {
                match node.kind {
                    Kind::Int => *scale = Some(fit::integer(&owned(value)).map_err(misfit)?),
                    _ => *digits = Some((span, fit::base64(&owned(value)).map_err(misfit)?)),
                }
                if S::ANNOTATES {
                    self.sink.value(span, Coding::Bytes, value);
                }
            }
            (Some(node), Some(Container::Pair { is_hidden: true, items: 1, .. })) => {
                by_meaning(node, span, value, &mut AsKey(self.sink))?;
            }
            (None, Some(Container::Pair { is_hidden: true, items: 1, .. })) => {
                return Err(Fault::invalid(span, "expected a key, found null"));
            }
            (None, Some(Container::Decimal { .. })) => return Err(self.refuse(NOT_A_DECIMAL)),
            (Some(node), _) => by_meaning(node, span, value, self.sink)?,
            (None, _) => self.sink.value(span, Coding::Bytes, value),
        }
        Ok(())
    }
}

impl<S: Sink> Sink for Typed<'_, S> {
    const ANNOTATES: bool = S::ANNOTATES;

    fn begin(&mut self, shape: Shape) {
        self.attempt(|this| {
            this.open.push(this.container(shape)?);
            this.shown(shape).into_iter().for_each(|shape| this.sink.begin(shape));
            Ok(())
        });
    }

    fn end(&mut self, shape: Shape) {
        self.attempt(|this| this.close(shape));
    }

    fn enter(&mut self, step: Step<'_>) {
        self.attempt(|this| this.step(step));
    }

    fn leave(&mut self) {
        if self.fault.is_none() && !self.is_hidden() {
            self.sink.leave();
        }
    }

    fn value(&mut self, span: Span, _: Coding, value: Value<'_>) {
        self.attempt(|this| this.scalar(span, value));
    }

    fn token(&mut self, span: Span, role: Role, coding: Coding, text: Arguments<'_>) {
        if self.fault.is_some() {
            return;
        }
        self.last = if role == Role::Syntax { Span::at(span.end) } else { span };
        self.sink.token(span, role, coding, text);
        if let (Role::Key, None, Some(Container::Struct(_))) = (role, self.next, self.open.last()) {
            self.sink.mark(span.start, Mark::Unknown, format_args!("not in the schema"));
        }
    }

    fn mark(&mut self, offset: usize, mark: Mark, text: Arguments<'_>) {
        self.sink.mark(offset, mark, text);
    }
}

/// Makes a map's key of the one value that it is given.
struct AsKey<'a, S>(&'a mut S);

impl<S: Sink> Sink for AsKey<'_, S> {
    fn value(&mut self, _: Span, _: Coding, value: Value<'_>) {
        self.0.enter(Step::Key(value));
    }
}
