//! Small values of a type, in plain JSON, from which witnesses are built.

use std::cell::Cell;

use serde_json::{Map, Value, json};

use super::integer::Integer;
use super::model::{Id, JsonForm, Model, Record, Shape};
use crate::compat::witness::evidence::SAMPLE_SIZE;
use crate::compat::witness::walk::Walked;
use crate::format::{Style, TypeId};

/// One step from a container to what it holds.
#[derive(Clone, Copy)]
pub enum Within {
    Item,
    /// With the types of the key and of the value.
    Key(Id, Id),
    Value(Id),
}

/// Every method gives `None` where the value would be endless or huge.
pub struct Sampler<'a> {
    model: &'a Model,
    allowance: Cell<usize>,
}

impl Walked for Model {
    type Id = Id;
    type Within = Within;
    type Sampler<'a> = Sampler<'a>;

    const STYLE: Style = Style::Plain;

    fn sampler(&self) -> Sampler<'_> {
        Sampler { model: self, allowance: Cell::new(SAMPLE_SIZE) }
    }

    fn wrap(sampler: &Sampler, steps: &[Within], value: Value) -> Option<Value> {
        sampler.wrap(steps, value)
    }

    fn holding(sampler: &Sampler, record: Id, member: (&str, Value)) -> Option<Value> {
        sampler.record(sampler.model.record(record)?, vec![member])
    }

    fn payload_type(&self, id: Id) -> Option<TypeId> {
        self.record(id)?.type_id
    }
}

impl Sampler<'_> {
    /// The least that a value of the type can be.
    pub fn blank(&self, id: Id) -> Option<Value> {
        self.allowance.set(self.allowance.get().checked_sub(1)?);
        Some(match &self.model[id].shape {
            Shape::Integer(_) | Shape::Float { .. } => self.number(id, 0),
            Shape::Text(_) | Shape::Bytes => json!(""),
            Shape::Uuid => json!("00000000-0000-0000-0000-000000000000"),
            Shape::Enum(it) => it.values.first().map_or(json!(0), |value| json!(value.name)),
            Shape::Record(record) => self.record(record, Vec::new())?,
            Shape::Map(key, _) if self.is_scalar(*key) => json!({}),
            Shape::List(_) | Shape::Map(..) => json!([]),
        })
    }

    /// A value that cannot be mistaken for an unset field.
    pub fn striking(&self, id: Id) -> Option<Value> {
        self.allowance.set(self.allowance.get().checked_sub(1)?);
        Some(match &self.model[id].shape {
            Shape::Integer(_) => self.number(id, 1),
            Shape::Float { .. } => json!(1.5),
            Shape::Text(_) => json!("text"),
            Shape::Bytes => json!("/w=="),
            Shape::Uuid => json!("00000000-0000-0000-0000-000000000001"),
            Shape::Enum(it) => match it.values.iter().skip(1).rfind(|value| value.number != 0) {
                Some(value) => json!(value.name),
                None => self.blank(id)?,
            },
            Shape::Record(record) => {
                let mut members = Vec::new();
                if let Some(field) = record.fields.iter().find(|field| self.is_scalar(field.ty)) {
                    members.push((field.name(), self.striking(field.ty)?));
                }
                self.record(record, members)?
            }
            &Shape::List(item) => json!([self.striking(item)?]),
            &Shape::Map(key, value) => self.map(key, [(self.key(key)?, self.striking(value)?)]),
        })
    }

    /// A list or a map of two different entries.
    pub fn two_entries(&self, id: Id) -> Option<Value> {
        match self.model[id].shape {
            Shape::List(item) => Some(json!([self.striking(item)?, self.blank(item)?])),
            Shape::Map(key, value) => {
                let first = (self.key(key)?, self.striking(value)?);
                Some(self.map(key, [first, (self.blank(key)?, self.blank(value)?)]))
            }
            _ => None,
        }
    }

    /// A number as a value of an integer, bool or enum type.
    pub fn number(&self, id: Id, number: i128) -> Value {
        match self.model[id].shape {
            Shape::Integer(Integer::BOOL) => json!(number != 0),
            _ => json!(number),
        }
    }

    /// A record that has these members, and whatever else it cannot do without.
    pub fn record(&self, record: &Record, members: Vec<(&str, Value)>) -> Option<Value> {
        let mut object: Map<_, _> = members.into_iter().map(|(k, v)| (k.to_owned(), v)).collect();
        let needed: Vec<_> = match &record.json {
            JsonForm::Special(example) => return Some(example.clone()),
            JsonForm::Wrapped => {
                let given = object.into_values().next();
                return given.or_else(|| self.blank(record.fields.first()?.ty));
            }
            JsonForm::Object if record.is_union && object.is_empty() => {
                let nests = |id| self.model.record(id).is_some();
                record.fields.iter().min_by_key(|field| nests(field.ty)).into_iter().collect()
            }
            JsonForm::Object => record.fields.iter().filter(|field| field.is_required()).collect(),
        };
        for field in needed {
            if !object.contains_key(field.name()) {
                object.insert(field.name().to_owned(), self.blank(field.ty)?);
            }
        }
        Some(object.into())
    }

    /// `value` inside containers, outermost first, that hold nothing else.
    pub fn wrap(&self, steps: &[Within], value: Value) -> Option<Value> {
        steps.iter().rev().try_fold(value, |inner, step| match *step {
            Within::Item => Some(json!([inner])),
            Within::Key(key, value) => Some(self.map(key, [(inner, self.blank(value)?)])),
            Within::Value(key) => Some(self.map(key, [(self.key(key)?, inner)])),
        })
    }

    /// A text key has a space in it, so that it is never taken for the name of a field.
    fn key(&self, id: Id) -> Option<Value> {
        match self.model[id].shape {
            Shape::Text(_) => Some(json!("a key")),
            _ => self.striking(id),
        }
    }

    fn map(&self, key: Id, entries: impl IntoIterator<Item = (Value, Value)>) -> Value {
        let entries = entries.into_iter();
        let text = |key: Value| key.as_str().map_or_else(|| key.to_string(), str::to_owned);
        match self.is_scalar(key) {
            true => entries.map(|(key, value)| (text(key), value)).collect(),
            false => entries.map(|(key, value)| json!([key, value])).collect(),
        }
    }

    fn is_scalar(&self, id: Id) -> bool {
        !matches!(self.model[id].shape, Shape::Record(_) | Shape::List(_) | Shape::Map(..))
    }
}
