//! Writes plain JSON as Thrift, through Apache's own protocol implementations.

use std::collections::HashSet;

use serde_json::{Map, Value};
use thrift::TConfiguration;
use thrift::protocol::{
    TBinaryOutputProtocol, TCompactOutputProtocol, TFieldIdentifier, TListIdentifier,
    TMapIdentifier, TMessageIdentifier, TMessageType, TOutputProtocol, TSetIdentifier,
    TStructIdentifier, TType,
};

use super::message::{self, METHOD, MessageType, SEQUENCE, TYPE};
use super::protocol::Protocol;
use super::schema::{Enum, Field, Schema, Struct, StructKind, Type};
use super::wire_type::WireType;
use crate::format::{EncodeError, TypeId, fit};

type Written = Result<(), EncodeError>;

/// Appends `value` as a value of `root`, or for a service as an unframed message.
pub fn write(
    schema: &Schema,
    root: TypeId,
    protocol: Protocol,
    value: &Value,
    out: &mut Vec<u8>,
) -> Written {
    // The JSON was parsed within our own limits, which are wider than the library's.
    let unlimited = TConfiguration::no_limits();
    let out: &mut dyn TOutputProtocol = match protocol {
        Protocol::Binary => &mut TBinaryOutputProtocol::with_config(out, true, unlimited),
        Protocol::Compact => &mut TCompactOutputProtocol::with_config(out, unlimited),
    };
    Writer { schema, out }.value(root, value)
}

impl From<thrift::Error> for EncodeError {
    fn from(error: thrift::Error) -> Self {
        Self::new(error)
    }
}

struct Writer<'a> {
    schema: &'a Schema,
    out: &'a mut dyn TOutputProtocol,
}

impl Writer<'_> {
    fn value(&mut self, id: TypeId, value: &Value) -> Written {
        let name = self.schema.type_name(id);
        let written = match self.schema.get(id) {
            Type::Bool => self.out.write_bool(fit::boolean(value)?),
            Type::I8 => self.out.write_i8(fit::integer(value)?),
            Type::I16 => self.out.write_i16(fit::integer(value)?),
            Type::I32 => self.out.write_i32(fit::integer(value)?),
            Type::I64 => self.out.write_i64(fit::integer(value)?),
            Type::Double => self.out.write_double(fit::float(value)?),
            Type::String => self.out.write_string(fit::text(value)?),
            Type::Binary => self.out.write_bytes(&fit::bytes(value)?),
            Type::Uuid => self.out.write_uuid(&uuid(value)?),
            Type::Enum(values) => self.out.write_i32(enum_number(name, values, value)?),
            &Type::List(item) => {
                let items = fit::list(value)?;
                let header = TListIdentifier::new(self.code(item), size(items.len())?);
                self.out.write_list_begin(&header)?;
                self.items(item, items)?;
                self.out.write_list_end()
            }
            &Type::Set(item) => {
                let items = fit::list(value)?;
                self.out
                    .write_set_begin(&TSetIdentifier::new(self.code(item), size(items.len())?))?;
                self.items(item, items)?;
                self.out.write_set_end()
            }
            &Type::Map(key, item) => return self.map(key, item, value),
            Type::Struct(body) => return self.structure(name, body, fit::object(value)?),
            &Type::Typedef(target) => return self.value(target, value),
            Type::Service(_) => return self.message(id, fit::object(value)?),
        };
        Ok(written?)
    }

    fn items(&mut self, id: TypeId, items: &[Value]) -> Written {
        let mut indexed = items.iter().enumerate();
        indexed.try_for_each(|(index, item)| self.value(id, item).map_err(|it| it.in_item(index)))
    }

    fn map(&mut self, key_type: TypeId, value_type: TypeId, map: &Value) -> Written {
        let (key_code, value_code) = (self.code(key_type), self.code(value_type));
        let header =
            |count| size(count).map(|count| TMapIdentifier::new(key_code, value_code, count));
        let key_kind = self.schema.get(key_type);
        if key_kind.is_scalar() {
            let entries = fit::object(map)?;
            self.out.write_map_begin(&header(entries.len())?)?;
            let mut seen = HashSet::new();
            for (text, value) in entries {
                let key = key_value(key_kind, text);
                let written = self.note_key(key_type, &key, &mut seen);
                written
                    .and_then(|()| self.value(key_type, &key))
                    .and_then(|()| self.value(value_type, value))
                    .map_err(|it| it.in_member(text))?;
            }
        } else {
            let pairs = fit::list(map)?;
            self.out.write_map_begin(&header(pairs.len())?)?;
            for (index, pair) in pairs.iter().enumerate() {
                self.pair(key_type, value_type, pair).map_err(|it| it.in_item(index))?;
            }
        }
        Ok(self.out.write_map_end()?)
    }

    /// `"1"` and `"1.0"` are two members in JSON, but a reader would keep only one of them.
    fn note_key(&self, id: TypeId, key: &Value, seen: &mut HashSet<Vec<u8>>) -> Written {
        let mut bytes = Vec::new();
        write(self.schema, id, Protocol::Binary, key, &mut bytes)?;
        let repeated = || EncodeError::new("the map has this key already, in another spelling");
        seen.insert(bytes).then_some(()).ok_or_else(repeated)
    }

    fn pair(&mut self, key_type: TypeId, value_type: TypeId, pair: &Value) -> Written {
        let Ok([key, value]) = fit::list(pair) else {
            return Err(EncodeError::expected("a pair, [key, value]", pair));
        };
        self.value(key_type, key).map_err(|it| it.in_item(0))?;
        self.value(value_type, value).map_err(|it| it.in_item(1))
    }

    fn structure(&mut self, name: &str, body: &Struct, members: &Map<String, Value>) -> Written {
        let given: Vec<_> = body.fields.iter().map(|it| members.get(it.name.as_str())).collect();
        if given.iter().flatten().count() < members.len()
            && let Some(unknown) = members.keys().find(|member| body.by_name(member).is_none())
        {
            let fields = body.fields.iter().map(|field| field.name.as_str());
            return Err(EncodeError::unknown_member(unknown, name, fields));
        }
        let set = members.values().filter(|value| !value.is_null()).count();
        if body.kind == StructKind::Union && set > 1 {
            return Err(EncodeError::new(format_args!(
                "the union {name} holds one member, found {set}"
            )));
        }
        self.out.write_struct_begin(&TStructIdentifier::new(""))?;
        for (field, value) in body.fields.iter().zip(given) {
            self.field(field, value).map_err(|it| it.in_member(field.name.as_str()))?;
        }
        self.out.write_field_stop()?;
        Ok(self.out.write_struct_end()?)
    }

    fn field(&mut self, field: &Field, given: Option<&Value>) -> Written {
        let value = match given {
            None | Some(Value::Null) if !field.is_required() => return Ok(()),
            Some(value) => value,
            None => field
                .default
                .as_ref()
                .ok_or_else(|| EncodeError::new("this required field is missing"))?,
        };
        let field_type = self.code(field.type_id);
        self.out.write_field_begin(&TFieldIdentifier {
            name: None,
            field_type,
            id: Some(field.id),
        })?;
        self.value(field.type_id, value)?;
        Ok(self.out.write_field_end()?)
    }

    fn message(&mut self, service: TypeId, members: &Map<String, Value>) -> Written {
        let kind = member(members, TYPE, |value| {
            let kind = value.as_str().and_then(|name| name.parse::<MessageType>().ok());
            kind.ok_or_else(|| EncodeError::expected("call, reply, exception or oneway", value))
        })?;
        let known = [METHOD, TYPE, SEQUENCE, kind.body()];
        if let Some(unknown) = members.keys().find(|member| !known.contains(&member.as_str())) {
            return Err(EncodeError::unknown_member(unknown, "this message", known.into_iter()));
        }
        let method = member(members, METHOD, fit::text)?;
        let (schema, body) = match message::application_exception() {
            Some(exception) if kind == MessageType::Exception => exception,
            _ => match message::functions(self.schema, Some(service), method).first() {
                Some(function) => (self.schema, kind.body_type(function)),
                None => {
                    let service = self.schema.type_name(service);
                    let message = format_args!("{service} has no function {method:?}");
                    return Err(EncodeError::new(message).in_member(METHOD));
                }
            },
        };
        let (code, sequence) =
            (TMessageType::try_from(kind as u8)?, member(members, SEQUENCE, fit::integer)?);
        self.out.write_message_begin(&TMessageIdentifier::new(method, code, sequence))?;
        member(members, kind.body(), |value| Writer { schema, out: self.out }.value(body, value))?;
        Ok(self.out.write_message_end()?)
    }

    fn code(&self, id: TypeId) -> TType {
        match WireType::of(self.schema.get(id)) {
            WireType::Bool => TType::Bool,
            WireType::I8 => TType::I08,
            WireType::I16 => TType::I16,
            WireType::I32 => TType::I32,
            WireType::I64 => TType::I64,
            WireType::Double => TType::Double,
            WireType::String => TType::String,
            WireType::Uuid => TType::Uuid,
            WireType::List => TType::List,
            WireType::Set => TType::Set,
            WireType::Map => TType::Map,
            WireType::Struct => TType::Struct,
        }
    }
}

fn member<'v, T>(
    members: &'v Map<String, Value>,
    name: &str,
    fit: impl FnOnce(&'v Value) -> Result<T, EncodeError>,
) -> Result<T, EncodeError> {
    let value = members.get(name).ok_or_else(|| EncodeError::new("a message needs this member"));
    value.and_then(fit).map_err(|misfit| misfit.in_member(name))
}

fn size(count: usize) -> Result<i32, EncodeError> {
    count.try_into().map_err(|_| EncodeError::new("a container holds fewer than 2^31 items"))
}

/// The value that the name of a JSON member stands for, as a key of this type.
fn key_value(kind: &Type, key: &str) -> Value {
    let is_text = matches!(kind, Type::String | Type::Binary | Type::Uuid);
    match key.parse() {
        Ok(number) if !is_text => Value::Number(number),
        _ if matches!(kind, Type::Bool) => {
            key.parse::<bool>().map_or_else(|_| key.into(), Value::Bool)
        }
        _ => key.into(),
    }
}

fn uuid(value: &Value) -> Result<uuid::Uuid, EncodeError> {
    let parsed = value.as_str().and_then(|text| uuid::Uuid::try_parse(text).ok());
    parsed.ok_or_else(|| EncodeError::expected("a UUID", value))
}

fn enum_number(name: &str, values: &Enum, value: &Value) -> Result<i32, EncodeError> {
    if value.is_number() {
        return fit::integer(value);
    }
    let known = value.as_str().and_then(|symbol| values.by_name(symbol));
    known.map(|known| known.number).ok_or_else(|| {
        let symbols: Vec<_> = values.values.iter().map(|value| value.name.as_str()).collect();
        EncodeError::expected(format_args!("a value of {name} ({})", symbols.join(", ")), value)
    })
}
