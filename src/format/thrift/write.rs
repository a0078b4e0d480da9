//! Writes plain JSON as Thrift, through Apache's own protocol implementations.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::io;
use std::iter::empty;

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
use crate::format::json::{Form, Given, Passed, Pull};
use crate::format::{EncodeError, TypeId, fit};

type Written = Result<(), EncodeError>;

/// Appends the value in `text` as a value of `root`, or for a service as an unframed message.
pub fn write(
    schema: &Schema,
    root: TypeId,
    protocol: Protocol,
    text: &[u8],
    out: &mut Vec<u8>,
) -> Written {
    // The JSON is read within our own limits, which are wider than the library's.
    let unlimited = TConfiguration::no_limits;
    Pull::write(text, out, |json, out| {
        let bytes = Bytes(&RefCell::new(out));
        match protocol {
            Protocol::Binary => {
                let out = &mut TBinaryOutputProtocol::with_config(bytes, true, unlimited());
                Writer { schema, out, bytes }.value(root, json)
            }
            Protocol::Compact => {
                let out = &mut TCompactOutputProtocol::with_config(bytes, unlimited());
                Writer { schema, out, bytes }.value(root, json)
            }
        }
    })
}

impl From<thrift::Error> for EncodeError {
    #[cold]
    fn from(error: thrift::Error) -> Self {
        Self::new(error)
    }
}

/// What the protocol writes to, shared with the writer, which moves each header before its items.
#[derive(Clone, Copy)]
struct Bytes<'a, 'b>(&'a RefCell<&'b mut Vec<u8>>);

impl Bytes<'_, '_> {
    #[inline]
    fn len(self) -> usize {
        self.0.borrow().len()
    }
}

impl io::Write for Bytes<'_, '_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline(always)]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        // Most are headers and lengths of one byte, which are not worth a call to copy.
        match *bytes {
            [byte] => self.0.borrow_mut().push(byte),
            _ => self.0.borrow_mut().extend_from_slice(bytes),
        }
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Writer<'a, 'b, P> {
    schema: &'a Schema,
    out: &'a mut P,
    bytes: Bytes<'a, 'b>,
}

impl<P: TOutputProtocol> Writer<'_, '_, P> {
    /// Inlined into the loops of structs and maps, so that a string costs no call of ours.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value(&mut self, id: TypeId, json: &mut Pull<'_>) -> Written {
        match self.schema.get(id) {
            Type::String => Ok(self.out.write_string(fit::text(json.scalar()?)?)?),
            _ => self.other(id, json),
        }
    }

    #[inline(never)]
    fn other(&mut self, id: TypeId, json: &mut Pull<'_>) -> Written {
        let start = self.bytes.len();
        match self.schema.get(id) {
            &Type::List(item) => {
                let count = size(json.items(|json| self.value(item, json))?)?;
                let header = TListIdentifier::new(self.code(item), count);
                self.put_before(start, |out| out.write_list_begin(&header))
            }
            &Type::Set(item) => {
                let count = size(json.items(|json| self.value(item, json))?)?;
                let header = TSetIdentifier::new(self.code(item), count);
                self.put_before(start, |out| out.write_set_begin(&header))
            }
            &Type::Map(key, item) => {
                let count = size(self.entries(key, item, json)?)?;
                let header = TMapIdentifier::new(self.code(key), self.code(item), count);
                self.put_before(start, |out| out.write_map_begin(&header))
            }
            Type::Struct(body) => self.structure(self.schema.type_name(id), body, json),
            &Type::Typedef(target) => self.value(target, json),
            Type::Service(_) => self.message(id, json),
            _ => self.scalar(id, json.scalar()?),
        }
    }

    #[inline]
    fn scalar(&mut self, id: TypeId, value: Given<'_>) -> Written {
        Ok(match self.schema.get(id) {
            Type::Bool => self.out.write_bool(fit::boolean(value)?),
            Type::I8 => self.out.write_i8(fit::integer(value)?),
            Type::I16 => self.out.write_i16(fit::integer(value)?),
            Type::I32 => self.out.write_i32(fit::integer(value)?),
            Type::I64 => self.out.write_i64(fit::integer(value)?),
            Type::Double => self.out.write_double(fit::float(value)?),
            Type::String => self.out.write_string(fit::text(value)?),
            Type::Binary => self.out.write_bytes(&fit::bytes(value)?),
            Type::Uuid => self.out.write_uuid(&fit::uuid(value)?),
            Type::Enum(values) => {
                self.out.write_i32(enum_number(self.schema.type_name(id), values, value)?)
            }
            _ => return Err(EncodeError::expected(self.schema.type_name(id), value)),
        }?)
    }

    /// A header holds the count of the items from `start` on, so it is written last.
    fn put_before(
        &mut self,
        start: usize,
        header: impl FnOnce(&mut P) -> thrift::Result<()>,
    ) -> Written {
        let end = self.bytes.len();
        header(self.out)?;
        let length = self.bytes.len() - end;
        self.bytes.0.borrow_mut()[start..].rotate_right(length);
        Ok(())
    }

    #[inline(never)]
    fn entries(
        &mut self,
        key_type: TypeId,
        value_type: TypeId,
        json: &mut Pull<'_>,
    ) -> Result<usize, EncodeError> {
        let kind = self.schema.get(key_type);
        if !kind.is_scalar() {
            return json.items(|json| self.pair([key_type, value_type], json));
        }
        let mut seen = BTreeSet::new();
        json.entries(|json, key| {
            let start = self.bytes.len();
            self.scalar(key_type, key_value(kind, key))?;
            // `"1"` and `"1.0"` are two members in JSON, but a reader would keep only one of them.
            if !matches!(kind, Type::String)
                && !seen.insert(self.bytes.0.borrow()[start..].to_vec())
            {
                return Err(EncodeError::new("the map has this key already, in another spelling"));
            }
            self.value(value_type, json)
        })
    }

    fn pair(&mut self, types: [TypeId; 2], json: &mut Pull<'_>) -> Written {
        const PAIR: &str = "a pair, [key, value]";
        if json.form() != Form::List {
            return Err(json.expected(PAIR));
        }
        let (mut types, mut is_too_long) = (types.into_iter(), false);
        let no_pair = || EncodeError::expected(PAIR, Given::List);
        let count = json.items(|json| {
            let id = types.next();
            is_too_long = id.is_none();
            self.value(id.ok_or_else(no_pair)?, json)
        });
        if !is_too_long && count? == 2 { Ok(()) } else { Err(no_pair()) }
    }

    #[inline(never)]
    fn structure(&mut self, name: &str, body: &Struct, json: &mut Pull<'_>) -> Written {
        let fields = &body.fields[..];
        let mut given = json.fields(name, fields.iter().map(|it| &it.name), empty())?;
        let (mut due, mut set) = (0, 0);
        self.out.write_struct_begin(&TStructIdentifier { name: String::new() })?;
        while let Some(place) = given.next(json)? {
            for field in &fields[due..place] {
                self.absent(field)?;
            }
            due = place + 1;
            if fields[place].is_required() || !json.null()? {
                self.field(&fields[place], json).map_err(|it| it.in_member(given.name()))?;
                set += 1;
            }
        }
        fields[due..].iter().try_for_each(|field| self.absent(field))?;
        if body.kind == StructKind::Union && set > 1 {
            return Err(EncodeError::new(format_args!(
                "the union {name} holds one member, found {set}"
            )));
        }
        self.out.write_field_stop()?;
        Ok(self.out.write_struct_end()?)
    }

    #[inline(never)]
    fn absent(&mut self, field: &Field) -> Written {
        let written = match &field.default {
            _ if !field.is_required() => return Ok(()),
            Some(default) => Pull::of_value(default, |json| self.field(field, json)),
            None => Err(EncodeError::new("this required field is missing")),
        };
        written.map_err(|misfit| misfit.in_member(field.name.as_str()))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field(&mut self, field: &Field, json: &mut Pull<'_>) -> Written {
        let (field_type, id) = (self.code(field.type_id), Some(field.id));
        self.out.write_field_begin(&TFieldIdentifier { name: None, field_type, id })?;
        self.value(field.type_id, json)?;
        Ok(self.out.write_field_end()?)
    }

    #[inline(never)]
    fn message(&mut self, service: TypeId, json: &mut Pull<'_>) -> Written {
        let members = &json.members()?;
        let kind = member(json, members, TYPE, |json| {
            let value = json.scalar()?;
            let kind = value.text().and_then(|name| name.parse::<MessageType>().ok());
            kind.ok_or_else(|| EncodeError::expected("call, reply, exception or oneway", value))
        })?;
        let known = [METHOD, TYPE, SEQUENCE, kind.body()];
        if let Some(unknown) = members.names().find(|member| !known.contains(member)) {
            return Err(EncodeError::unknown_member(unknown, "this message", known.into_iter()));
        }
        let method = member(json, members, METHOD, |it| Ok(fit::text(it.scalar()?)?.to_owned()))?;
        let (schema, body) = match message::application_exception() {
            Some(exception) if kind == MessageType::Exception => exception,
            _ => match message::functions(self.schema, Some(service), &method).first() {
                Some(function) => (self.schema, kind.body_type(function)),
                None => {
                    let service = self.schema.type_name(service);
                    let message = format_args!("{service} has no function {method:?}");
                    return Err(EncodeError::new(message).in_member(METHOD));
                }
            },
        };
        let code = TMessageType::try_from(kind as u8)?;
        let sequence = member(json, members, SEQUENCE, |json| fit::integer(json.scalar()?))?;
        self.out.write_message_begin(&TMessageIdentifier::new(method, code, sequence))?;
        let mut writer = Writer { schema, out: self.out, bytes: self.bytes };
        member(json, members, kind.body(), |json| writer.value(body, json))?;
        Ok(self.out.write_message_end()?)
    }

    #[inline]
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

/// What `fit` makes of one of the `members` that have just been passed.
fn member<T>(
    json: &mut Pull<'_>,
    members: &Passed<'_>,
    name: &str,
    fit: impl FnOnce(&mut Pull<'_>) -> Result<T, EncodeError>,
) -> Result<T, EncodeError> {
    let value = members.get(name).ok_or_else(|| EncodeError::new("a message needs this member"));
    let fitted = value.and_then(|position| fit(json.seek(position)));
    json.seek(members.end);
    fitted.map_err(|misfit| misfit.in_member(name))
}

fn size(count: usize) -> Result<i32, EncodeError> {
    count.try_into().map_err(|_| EncodeError::new("a container holds fewer than 2^31 items"))
}

/// The value that the name of a JSON member stands for, as a key of this type.
fn key_value<'k>(kind: &Type, key: &'k str) -> Given<'k> {
    match kind {
        Type::String | Type::Binary | Type::Uuid => Given::Text(key),
        Type::Bool if let Ok(flag) = key.parse() => Given::Boolean(flag),
        _ => Given::unquoted(key),
    }
}

fn enum_number(name: &str, values: &Enum, value: Given<'_>) -> Result<i32, EncodeError> {
    if value.form() == Form::Number {
        return fit::integer(value);
    }
    let known = value.text().and_then(|symbol| values.by_name(symbol));
    known.map(|known| known.number).ok_or_else(|| {
        let symbols: Vec<_> = values.values.iter().map(|value| value.name.as_str()).collect();
        EncodeError::expected(format_args!("a value of {name} ({})", symbols.join(", ")), value)
    })
}
