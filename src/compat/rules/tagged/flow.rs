//! What becomes of a value that one type writes and another reads.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::integer::Integer;
use super::model::{Field, Id, JsonForm, Model, Record, Shape};
use super::sample::{Sampler, Within};
use crate::compat::rule::Rule;
use crate::compat::witness::walk::Reached;
use crate::format::protobuf::Utf8;
use crate::wire::Limit;

/// Something that goes wrong with a field's value.
pub struct Harm {
    pub rule: Rule,
    /// Completes "readers …".
    pub predicate: String,
    pub within: Vec<Within>,
    pub sample: Sample,
}

/// Which value of which type shows a harm. It is built only if a witness is wanted.
#[derive(Clone, Copy)]
pub enum Sample {
    Striking(Id),
    Number(Id, i128),
    NotText,
    TwoEntries(Id),
    /// Two records of this type, with different values under one key.
    RepeatedKey(Id),
}

impl Sample {
    pub fn build(self, model: &Model, sampler: &Sampler) -> Option<Value> {
        match self {
            Self::Striking(id) => sampler.striking(id),
            Self::Number(id, number) => Some(sampler.number(id, number)),
            Self::NotText => Some(json!({"base64": "/w=="})),
            Self::TwoEntries(id) => sampler.two_entries(id),
            Self::RepeatedKey(id) => {
                let record = model.record(id)?;
                let Some(value) = numbered(record, 2) else { return sampler.two_entries(id) };
                let first =
                    sampler.record(record, vec![(value.name(), sampler.striking(value.ty)?)]);
                Some(json!([first?, sampler.blank(id)?]))
            }
        }
    }
}

/// Follows one field's value down through its containers.
pub struct Flow<'a> {
    writer: &'a Model,
    reader: &'a Model,
    /// The reader cannot do without the field.
    is_required: bool,
    within: Vec<Within>,
    /// Typedefs can share a container many times over.
    seen: HashSet<(Id, Id)>,
    pub harms: Vec<Harm>,
    /// The pairs of records and of enums that the value reaches, which are judged on their own.
    pub reached: Vec<Reached<Model>>,
}

impl<'a> Flow<'a> {
    pub fn of((writer, written): (&'a Model, &Field), (reader, read): (&'a Model, &Field)) -> Self {
        let (within, harms, reached) = (Vec::new(), Vec::new(), Vec::new());
        let (is_required, seen) = (read.is_required(), HashSet::new());
        let mut flow = Self { writer, reader, is_required, within, seen, harms, reached };
        if written.delimited != read.delimited {
            let predicate = format!("{}, as a group has a wire type of its own", flow.skipping());
            flow.harm(Rule::TypeMismatch, predicate, Sample::Striking(written.ty));
        } else if writer.is_protobuf {
            flow.repetition(written.ty, read.ty);
        } else {
            flow.value(written.ty, read.ty);
        }
        flow
    }

    fn harm(&mut self, rule: Rule, predicate: impl Into<String>, sample: Sample) {
        let within = self.within.clone();
        self.harms.push(Harm { rule, predicate: predicate.into(), within, sample });
    }

    fn reach(&mut self, written: Id, read: Id) {
        self.reached.push(Reached { written, read, within: self.within.clone(), found: true });
    }

    /// What readers do about a field of another wire type.
    fn skipping(&self) -> &'static str {
        if self.is_required { "refuse the payload for lack of the value" } else { "drop the value" }
    }

    fn inside(&mut self, step: Within, written: Id, read: Id) {
        self.within.push(step);
        match Limit::Nesting.check(self.within.len() as u64) {
            Ok(()) => self.value(written, read),
            Err(over) => {
                let predicate = format!("may break, as this type has {over}");
                self.harm(Rule::NotJudged, predicate, Sample::Striking(written));
            }
        }
        self.within.pop();
    }

    /// Protobuf has no containers on the wire: a list is its field again and again, and a map is
    /// a list of entries.
    fn repetition(&mut self, written: Id, read: Id) {
        use Shape::{List, Map};
        let (writer, reader) = (self.writer, self.reader);
        match (&writer[written].shape, &reader[read].shape) {
            (List(_), List(_)) | (Map(..), Map(..)) => self.value(written, read),
            (&Map(key, value), &List(item)) => match reader.record(item) {
                Some(entry)
                    if entry.fields.iter().all(|f| f.member.number < 3 || !f.is_required()) =>
                {
                    let parts = [(Within::Key(key, value), key, 1), (Within::Value(key), value, 2)];
                    for (step, part, number) in parts {
                        if let Some(field) = numbered(entry, number) {
                            self.inside(step, part, field.ty);
                        }
                    }
                }
                None if matches!(reader[item].shape, Shape::Bytes) => {}
                _ => self.mismatch(written, read),
            },
            (&List(item), Map(..)) if writer.record(item).is_some() => {
                let predicate = "keep only the last of the entries that share a key";
                self.harm(Rule::MapKeysCollide, predicate, Sample::RepeatedKey(item));
            }
            (_, Map(..)) => self.mismatch(written, read),
            (List(_) | Map(..), _) => {
                let predicate = "drop a packed list whole, and keep one value of any other";
                self.harm(Rule::RepeatedToSingle, predicate, Sample::TwoEntries(written));
                if let List(item) = writer[written].shape
                    && writer.record(item).and(reader.record(read)).is_some()
                {
                    self.inside(Within::Item, item, read);
                }
            }
            (_, &List(item)) => self.value(written, item),
            _ => self.value(written, read),
        }
    }

    fn value(&mut self, written: Id, read: Id) {
        use Shape::{Bytes, Enum, Float, List, Map, Record, Text, Uuid};
        if !self.seen.insert((written, read)) {
            return;
        }
        let (from, to) = (&self.writer[written], &self.reader[read]);
        let striking = Sample::Striking(written);
        match (&from.shape, &to.shape) {
            _ if from.wire != to.wire => self.mismatch(written, read),
            (&List(written), &List(read)) => self.inside(Within::Item, written, read),
            (&Map(key, value), &Map(read_key, read_value)) => {
                self.inside(Within::Key(key, value), key, read_key);
                self.inside(Within::Value(key), value, read_value);
            }
            (Record(a), Record(b)) if mean_other_things(a, b) => {
                let predicate = format!("take a {} for a {}", from.name, to.name);
                self.harm(Rule::MeaningChanged, predicate, striking);
                self.reach(written, read);
            }
            (Record(_), Record(_)) | (Enum(_), Enum(_)) => {
                self.reach(written, read);
            }
            (Shape::Integer(_) | Enum(_), Shape::Integer(_) | Enum(_)) => {
                self.integer(written, read)
            }
            (Text(Utf8::Waived), Text(Utf8::Verified)) => {
                let predicate = "refuse the whole payload if this text is not UTF-8";
                self.harm(Rule::BytesToText, predicate, Sample::NotText);
            }
            (Text(Utf8::Assumed), Text(Utf8::Verified)) => {
                let predicate = "refuse the whole payload if this text is not UTF-8";
                self.harm(Rule::TextNowChecked, predicate, striking);
            }
            (Text(_), Text(_)) | (Float { .. }, Float { .. }) | (Uuid, Uuid) | (_, Bytes) => {}
            (Bytes, Text(_)) => {
                self.harm(Rule::BytesToText, "refuse or garble bytes that are not UTF-8", striking);
            }
            _ => {
                let predicate = format!("take the bytes of {} for {}", from.name, to.name);
                self.harm(Rule::EncodingChanged, predicate, striking);
            }
        }
    }

    fn mismatch(&mut self, written: Id, read: Id) {
        let (from, to) = (&self.writer[written], &self.reader[read]);
        let predicate = match self.writer.is_protobuf || self.within.is_empty() {
            _ if from.wire == to.wire => "misread or drop the value".to_owned(),
            true => {
                format!("{}, as its wire type is {}, not {}", self.skipping(), from.wire, to.wire)
            }
            false => format!("misread or refuse elements of type {} as {}", from.wire, to.wire),
        };
        self.harm(Rule::TypeMismatch, predicate, Sample::Striking(written));
    }

    /// At most one side is an enum.
    fn integer(&mut self, written: Id, read: Id) {
        let coding = |model: &Model, id: Id| match model[id].shape {
            Shape::Integer(integer) => integer,
            _ => Integer::ENUM,
        };
        let (from, to) = (coding(self.writer, written), coding(self.reader, read));
        let values: Vec<i128> = match self.writer.enumeration(written) {
            Some(it) => it.values.iter().map(|value| value.number.into()).collect(),
            None => from.telling_values().collect(),
        };
        let name = self.reader.describe(read);
        if let Some(&value) = values.iter().find(|&&value| from.read_as(to, value) != value) {
            let (rule, predicate) = match from.zigzag == to.zigzag {
                true => (Rule::IntegerRange, format!("alter values that do not fit in {name}")),
                false => (
                    Rule::EncodingChanged,
                    "get other numbers, as only one side uses zigzag".into(),
                ),
            };
            self.harm(rule, predicate, Sample::Number(written, value));
        } else if let Some(it) = self.reader.enumeration(read) {
            let known: HashSet<i128> = it.values.iter().map(|value| value.number.into()).collect();
            if let Some(value) = (0..=*from.range().end()).find(|value| !known.contains(value)) {
                let (rule, predicate) = match it.closed {
                    true => (Rule::EnumValueRefused, format!("drop numbers that {name} lacks")),
                    false => (Rule::EnumValueUnknown, format!("may get numbers that {name} lacks")),
                };
                self.harm(rule, predicate, Sample::Number(written, value));
            }
        }
    }
}

/// Each well-known type has a meaning of its own, but for the wrappers, which mean what they hold.
fn mean_other_things(written: &Record, read: &Record) -> bool {
    let [from, to] =
        [written, read].map(|it| it.definition.full_name.strip_prefix("google.protobuf."));
    from.zip(to).is_some_and(|(from, to)| from != to)
        && !matches!((&written.json, &read.json), (JsonForm::Wrapped, JsonForm::Wrapped))
}

fn numbered(record: &Record, number: i64) -> Option<&Field> {
    record.fields.iter().find(|field| field.member.number == number)
}
