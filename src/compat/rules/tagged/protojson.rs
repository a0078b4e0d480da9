//! The `json` rules: in ProtoJSON, names and the forms of values matter, and numbers do not.

use serde_json::Value;

use super::integer::Integer;
use super::members::Walk;
use super::model::{Definition, Field, Id, JsonForm, Member, Model, Shape};
use super::sample::{Sampler, Within};
use crate::compat::change::Effect;
use crate::compat::mode::Direction;
use crate::compat::rule::Rule;

/// A parser takes a field's JSON name or its own. A printer uses the first unless told otherwise.
pub fn renamed_field(walk: &Walk, old: &Field, new: &Field) -> Option<Effect> {
    let (written, read) = walk.direction.orient(old, new);
    let accepted = |name: &str| name == read.json_name || name == read.name();
    let effect = if !accepted(&written.json_name) {
        let predicate = format_args!("do not know the JSON name {}", written.json_name);
        let fix = format_args!("Set `[json_name = \"{}\"]` on the field.", old.json_name);
        walk.effect(Rule::JsonNameChanged, predicate).fixed_by(fix)
    } else if !accepted(written.name()) {
        let predicate = format_args!("do not know {}, as some printers write it", written.name());
        walk.effect(Rule::JsonNameUnknown, predicate).fixed_by("Have writers use JSON names.")
    } else {
        return None;
    };
    walk.new.is_protobuf.then_some(effect)
}

pub fn renamed_value(walk: &Walk, old: &Member, new: &Member) -> Option<Effect> {
    let predicate = format_args!("do not know the name {}", walk.direction.pick(old, new).name);
    let fix = format_args!("Keep the name {}.", old.name);
    walk.new.is_protobuf.then_some(walk.effect(Rule::JsonNameChanged, predicate).fixed_by(fix))
}

/// A field or enum value that `reader` lacks. Parsers refuse it unless told otherwise, which a
/// team that adds fields or reserves names must have seen to.
pub fn unknown_name(walk: &Walk, name: &str, reader: &Definition) -> Option<Effect> {
    let expected =
        walk.direction == Direction::Forward || reader.reserved_names.iter().any(|it| it == name);
    let rule = if expected { Rule::JsonNameUnknown } else { Rule::JsonNameRemoved };
    let predicate = format_args!("refuse JSON with {name} in it, unless they ignore unknown names");
    walk.new.is_protobuf.then_some(walk.effect(rule, predicate))
}

/// The effect, and how to make a value of the field that shows it.
pub fn retyped_field<'a>(
    walk: &Walk<'a, '_>,
    written: &Field,
    read: &Field,
) -> Option<(Effect, impl FnOnce(&Sampler) -> Option<Value> + use<'a>)> {
    let (writer, reader) = (walk.writer, walk.reader);
    let parts = match (&writer[written.ty].shape, &reader[read.ty].shape) {
        _ if !writer.is_protobuf => return None,
        (&Shape::List(from), &Shape::List(to)) => vec![(Some(Within::Item), from, to)],
        (&Shape::Map(key, value), &Shape::Map(to_key, to_value)) => {
            let mut parts = vec![(Some(Within::Value(key)), value, to_value)];
            // Every key is text in JSON.
            if !matches!(reader[to_key].shape, Shape::Text(_)) {
                parts.push((Some(Within::Key(key, value)), key, to_key));
            }
            parts
        }
        _ => vec![(None, written.ty, read.ty)],
    };
    let (within, from, to) =
        parts.into_iter().find(|&(_, from, to)| !fits((writer, from), (reader, to)))?;
    let (before, after) = (writer.describe(written.ty), reader.describe(read.ty));
    let predicate = format_args!("cannot take the JSON of {before} for {after}");
    let sample = move |sampler: &Sampler| {
        let value = match (&writer[from].shape, &reader[to].shape) {
            (Shape::Integer(wide), Shape::Integer(narrow)) => {
                let outside = wide.telling_values().find(|value| !narrow.range().contains(value));
                sampler.number(from, outside.unwrap_or(1))
            }
            _ => sampler.striking(from)?,
        };
        sampler.wrap(within.as_slice(), value)
    };
    Some((walk.effect(Rule::JsonFormChanged, predicate), sample))
}

fn fits((writer, from): (&Model, Id), (reader, to): (&Model, Id)) -> bool {
    let holds = |wide: Integer, narrow: Integer| {
        let (wide_range, range) = (wide.range(), narrow.range());
        (wide == Integer::BOOL) == (narrow == Integer::BOOL)
            && wide_range.contains(range.start())
            && wide_range.contains(range.end())
    };
    match (&writer[from].shape, &reader[to].shape) {
        (&Shape::Integer(from), &Shape::Integer(to)) => holds(to, from),
        (&Shape::Integer(from), Shape::Enum(it)) => !it.closed && holds(Integer::ENUM, from),
        // ProtoJSON writes a 64-bit integer as a string.
        (Shape::Integer(from), Shape::Text(_)) => *from.range().end() > u32::MAX.into(),
        (Shape::Float { bits: from }, Shape::Float { bits: to }) => from <= to,
        (Shape::Record(from), Shape::Record(to)) => {
            matches!((&from.json, &to.json), (JsonForm::Object, JsonForm::Object))
                || from.definition.full_name == to.definition.full_name
        }
        (Shape::Enum(_), Shape::Enum(_)) | (Shape::Bytes, Shape::Bytes) => true,
        (from, to) => matches!((from, to), (Shape::Text(_), Shape::Text(_))),
    }
}
