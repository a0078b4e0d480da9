//! Writes plain values back as JsonConverter would: in an envelope, with decimals in base64.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::scalar::NO_SCALE;
use super::schema::{Schema, integer};
use crate::format::avro::{Field, Kind, Logical, Node, meaning};
use crate::format::json::Form;
use crate::format::{EncodeError, TypeId, fit};

pub fn write(schema: &Schema, value: &Value, out: &mut Vec<u8>) -> Result<(), EncodeError> {
    let payload = physical(schema, schema.root, value)?;
    out.extend(format!("{{\"schema\":{},\"payload\":{payload}}}", schema.json).bytes());
    Ok(())
}

/// A Connect schema cannot refer to itself, so its own nesting bounds this recursion.
fn physical(schema: &Schema, id: TypeId, value: &Value) -> Result<Value, EncodeError> {
    if value.is_null() && schema.avro.is_nullable(id) {
        return Ok(Value::Null);
    }
    let node = schema.required(id);
    Ok(match (&node.kind, node.logical) {
        (Kind::Boolean, _) => fit::boolean(value)?.into(),
        (_, Some(Logical::Temporal(kind))) => {
            integer(node, &fit::temporal(kind, value)?.into())?.into()
        }
        (Kind::Int | Kind::Long, _) => integer(node, value)?.into(),
        (Kind::Float, _) => fit::float::<f32>(value).map(|_| value.clone())?,
        (Kind::Double, _) => fit::float::<f64>(value).map(|_| value.clone())?,
        (Kind::Bytes, Some(logical)) => {
            STANDARD.encode(meaning::to_bytes(logical, None, value.into())?).into()
        }
        (Kind::Bytes, None) if node.lacks_scale() => return Err(EncodeError::new(NO_SCALE)),
        (Kind::Bytes, None) => STANDARD.encode(fit::bytes(value)?).into(),
        (Kind::Record(_), Some(_)) if !value.is_object() => {
            let number = fit::decimal(value)?;
            let digits = STANDARD.encode(number.unscaled.to_signed_bytes_be());
            json!({"scale": number.scale, "value": digits})
        }
        (Kind::Record(fields), _) => structure(schema, node, fields, value)?,
        (Kind::Array(_), _) if let Some(entry) = schema.entry(node) => pairs(schema, entry, value)?,
        (Kind::Array(items), _) => each_item(value, |item| physical(schema, *items, item))?,
        (Kind::Map(values), _) => {
            let entry = |(key, value): (&String, _)| {
                Ok((key.clone(), physical(schema, *values, value).map_err(|m| m.in_member(key))?))
            };
            fit::object(value)?.iter().map(entry).collect::<Result<_, EncodeError>>()?
        }
        _ => fit::text(value)?.into(),
    })
}

fn each_item(
    list: &Value,
    convert: impl Fn(&Value) -> Result<Value, EncodeError>,
) -> Result<Value, EncodeError> {
    let item = |(index, item)| convert(item).map_err(|misfit| misfit.in_item(index));
    fit::list(list)?.iter().enumerate().map(item).collect()
}

fn structure(
    schema: &Schema,
    node: &Node,
    fields: &[Field],
    value: &Value,
) -> Result<Value, EncodeError> {
    let members = fit::object(value)?;
    let names = || fields.iter().map(|field| field.name.as_str());
    if names().filter(|&name| members.contains_key(name)).count() < members.len()
        && let Some(unknown) = members.keys().find(|&member| names().all(|name| name != member))
    {
        return Err(EncodeError::unknown_member(unknown, node.name.as_str(), names()));
    }
    let member = |field: &Field| {
        let name = field.name.as_str();
        let written = match (members.get(name), &field.default) {
            (Some(Value::Null), Some(_)) => Ok(Value::Null),
            (Some(value), _) => physical(schema, field.ty, value),
            (None, Some(_)) => Ok(field.attributes.get("connect.default").cloned().into()),
            (None, None) => Err(EncodeError::new("this field is missing, and has no default")),
        };
        Ok((name.to_owned(), written.map_err(|misfit| misfit.in_member(name))?))
    };
    fields.iter().map(member).collect()
}

/// A map whose keys are not plain strings, from an object or from a list of pairs.
fn pairs(schema: &Schema, [keys, values]: &[Field; 2], map: &Value) -> Result<Value, EncodeError> {
    let pair = |key: &Value, value: &Value| {
        Ok(json!([physical(schema, keys.ty, key)?, physical(schema, values.ty, value)?]))
    };
    let Value::Object(entries) = map else {
        return each_item(map, |item| match fit::list(item)? {
            [key, value] => pair(key, value),
            _ => Err(EncodeError::expected("[key, value]", item)),
        });
    };
    // A member's name is text, whatever the key was.
    let node = schema.required(keys.ty);
    let is_text = Form::usual(node) == Form::Text && !matches!(node.kind, Kind::Int | Kind::Long);
    let entry = |(name, value): (&String, _)| {
        let key = name.parse().ok().filter(|_| !is_text).unwrap_or_else(|| Value::from(&**name));
        pair(&key, value).map_err(|misfit| misfit.in_member(name))
    };
    entries.iter().map(entry).collect()
}
