//! Payloads of Pulsar's JSON schemas: JSON as Jackson writes a class, described by an Avro schema.

use serde_json::{Map, Value};

use crate::format::avro::{Field, Kind, Node, Schema};
use crate::format::json::{Form, Given};
use crate::format::{EncodeError, TypeId, fit, json};
use crate::wire::{Cursor, Fault, Sink};

/// Reads one value as it stands, and fails at the first part of it that contradicts the schema.
pub fn read<S: Sink>(
    schema: &Schema,
    root: TypeId,
    cursor: &mut Cursor,
    sink: &mut S,
) -> Result<(), Fault> {
    let objection = |value: &Value| {
        check(schema, root, value).err().map(|misfit| (misfit.pointer(), misfit.message))
    };
    json::read_checked(objection, cursor, sink)
}

pub fn write(
    schema: &Schema,
    root: TypeId,
    value: &Value,
    out: &mut Vec<u8>,
) -> Result<(), EncodeError> {
    check(schema, root, value)?;
    json::write(None, value, out)
}

fn check(schema: &Schema, id: TypeId, value: &Value) -> Result<(), EncodeError> {
    let node = &schema[id];
    // Java's collections may hold a null, whatever the schema that is made of them says.
    let item = |id, item: &Value| if item.is_null() { Ok(()) } else { check(schema, id, item) };
    match &node.kind {
        _ if is_left_to_jackson(schema, node) => Ok(()),
        Kind::Null if value.is_null() => Ok(()),
        Kind::Null => Err(EncodeError::expected("null", value)),
        Kind::Boolean => fit::boolean(value).map(drop),
        Kind::Int => fit::integer::<i32>(value).map(drop),
        Kind::Long => fit::integer::<i64>(value).map(drop),
        Kind::Float | Kind::Double => fit::float::<f64>(value).map(drop),
        Kind::String | Kind::Bytes | Kind::Fixed(_) => fit::text(value).map(drop),
        Kind::Enum(symbols) => {
            let known = value.as_str().and_then(|symbol| symbols.position(symbol));
            let what = format_args!("a symbol of {}", node.short_name());
            known.map(drop).ok_or_else(|| EncodeError::expected(what, value))
        }
        Kind::Array(items) => (fit::list(value)?.iter().enumerate())
            .try_for_each(|(index, it)| item(*items, it).map_err(|misfit| misfit.in_item(index))),
        Kind::Map(values) => (fit::object(value)?.iter())
            .try_for_each(|(key, it)| item(*values, it).map_err(|misfit| misfit.in_member(key))),
        Kind::Record(fields) => record(schema, fields, fit::object(value)?),
        Kind::Union(_) if value.is_null() && schema.is_nullable(id) => Ok(()),
        Kind::Union(_) => {
            let mut branches = schema.branches(&id).to_vec();
            branches.retain(|&branch| !matches!(schema[branch].kind, Kind::Null));
            // Jackson has no tags, so nothing says which of several branches a value is meant for.
            let may_take = |&branch: &TypeId| {
                is_left_to_jackson(schema, &schema[branch])
                    || Form::usual(&schema[branch]) == Given::from(value).form()
            };
            match branches[..] {
                [only] => check(schema, only, value),
                _ if branches.iter().any(may_take) => Ok(()),
                _ => Err(EncodeError::expected("a value of one of the union's types", value)),
            }
        }
    }
}

fn record(
    schema: &Schema,
    fields: &[Field],
    members: &Map<String, Value>,
) -> Result<(), EncodeError> {
    // Jackson names a member after its getter or annotation, so a stranger may be the missing one.
    let known = fields.iter().filter(|field| members.contains_key(field.name.as_str())).count();
    let has_strangers = known < members.len();
    fields.iter().try_for_each(|field| {
        let may_lack = has_strangers || field.default.is_some() || schema.is_nullable(field.ty);
        match members.get(field.name.as_str()) {
            Some(value) => check(schema, field.ty, value),
            None if may_lack => Ok(()),
            None => Err(EncodeError::new("this field is missing, and is not optional")),
        }
        .map_err(|misfit| misfit.in_member(field.name.as_str()))
    })
}

/// Dates, decimals, characters and Java's own classes are written as Jackson sees fit, and so are
/// maps whose keys are not strings.
fn is_left_to_jackson(schema: &Schema, node: &Node) -> bool {
    let is_of_pairs = matches!(node.kind, Kind::Array(items)
        if schema.type_name(items).contains("org.apache.avro.reflect.Pair"));
    let is_collection = matches!(node.kind, Kind::Array(_) | Kind::Map(_));
    is_of_pairs
        || node.name.as_str().starts_with("java.")
        || node.attributes.contains_key("logicalType")
        || node.attributes.contains_key("java-class") && !is_collection
}
