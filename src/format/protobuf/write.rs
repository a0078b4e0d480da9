//! JSON to bytes. The value is checked here, where its path is known; prost-reflect encodes it.

use prost::Message as _;
use prost_reflect::{DescriptorPool, DynamicMessage, Value as Proto};
use serde_json::{Map, Number, Value};

use super::layout::Layouts;
use super::model::{EnumId, Field, Kind, NOT_TEXT, Presence, Scalar, Utf8, WellKnown};
use super::schema::Schema;
use crate::format::{EncodeError, Style, TypeId, fit};
use crate::wire::Limit;
use crate::wire::temporal::check_seconds;

/// Appends `value` as a message: fields in order of number, map entries in the order given.
pub fn write(
    schema: &Schema,
    root: TypeId,
    style: Style,
    value: &Value,
    out: &mut Vec<u8>,
) -> Result<(), EncodeError> {
    let build = || Layouts::new(&schema.messages().collect::<Vec<_>>());
    let layouts = schema.layouts.get_or_init(build).as_ref().map_err(EncodeError::new)?;
    let message = Writer { schema, layouts, style, depth: 0 }.message(root, value)?;
    message.encode(out).map_err(EncodeError::new)
}

#[derive(Clone, Copy)]
struct Writer<'a> {
    schema: &'a Schema,
    layouts: &'a Layouts,
    style: Style,
    depth: u64,
}

impl Writer<'_> {
    fn message(mut self, id: TypeId, value: &Value) -> Result<DynamicMessage, EncodeError> {
        self.depth += 1;
        Limit::Nesting.check(self.depth).map_err(EncodeError::new)?;
        let message = &self.schema[id];
        let sole = match (message.well_known, value) {
            (Some(WellKnown::Any), _) => return self.any(id, fit::object(value)?),
            (Some(WellKnown::Timestamp), Value::String(text)) => {
                check_seconds(text).map_err(EncodeError::new)?;
                return self.parsed(id, value, "a timestamp such as \"2024-01-02T03:04:05.678Z\"");
            }
            (Some(WellKnown::Duration), Value::String(text)) => {
                check_seconds(text).map_err(EncodeError::new)?;
                return self.parsed(id, value, "a duration such as \"1.500s\"");
            }
            (Some(WellKnown::FieldMask), Value::String(_)) => {
                return self.parsed(id, value, "paths such as \"user.displayName,photo\"");
            }
            (Some(WellKnown::Decimal), Value::String(_) | Value::Number(_))
                if self.style == Style::Plain =>
            {
                return self.decimal(id, value);
            }
            (Some(WellKnown::Value), Value::Number(_)) => 1,
            (Some(WellKnown::Value), Value::String(_)) => 2,
            (Some(WellKnown::Value), Value::Bool(_)) => 3,
            (Some(WellKnown::Value), Value::Object(_)) => 4,
            (Some(WellKnown::Value), Value::Array(_)) => 5,
            (Some(WellKnown::Value), Value::Null) => 0,
            (Some(WellKnown::Struct | WellKnown::ListValue | WellKnown::Wrapper), _) => 0,
            (Some(_), Value::Object(members)) => return self.object(id, members.iter()),
            (Some(_), _) => return Err(EncodeError::expected("a string", value)),
            (None, _) => return self.object(id, fit::object(value)?.iter()),
        };
        let mut built = self.empty(id);
        self.set(&mut built, &message.fields[sole], value)?;
        Ok(built)
    }

    fn empty(self, id: TypeId) -> DynamicMessage {
        DynamicMessage::new(self.layouts[id].descriptor.clone())
    }

    fn object<'v>(
        self,
        id: TypeId,
        members: impl Iterator<Item = (&'v String, &'v Value)>,
    ) -> Result<DynamicMessage, EncodeError> {
        let message = &self.schema[id];
        let mut built = self.empty(id);
        // The member that has set each field, and each oneof.
        let mut fields = vec![None; message.fields.len()];
        let mut oneofs = vec![None; message.oneofs.len()];
        for (member, value) in members {
            let Some(place) = self.layouts[id].place(member, self.style) else {
                let names = message.fields.iter().map(|field| field.member(self.style).as_str());
                return Err(EncodeError::unknown_member(member, &message.full_name, names));
            };
            let field = &message.fields[place];
            if value.is_null() && !self.holds_null(field) {
                continue;
            }
            let misfit = |message: String| EncodeError::new(message).in_member(member);
            if let Some(other) = fields[place].replace(member) {
                return Err(misfit(format!("{other:?} names the same field")));
            }
            if let Some(oneof) = field.oneof
                && let Some(other) = oneofs[oneof].replace(member)
            {
                let name = &message.oneofs[oneof].name;
                return Err(misfit(format!(
                    "{other:?} is set too, and oneof {name} holds only one"
                )));
            }
            self.set(&mut built, field, value).map_err(|misfit| misfit.in_member(member))?;
        }
        let mut unset = message.fields.iter().zip(fields).filter(|(_, member)| member.is_none());
        match unset.find(|(field, _)| field.presence == Presence::Required) {
            Some((field, _)) => {
                let misfit =
                    EncodeError::new(format_args!("{} requires this field", message.full_name));
                Err(misfit.in_member(field.member(self.style).as_str()))
            }
            None => Ok(built),
        }
    }

    /// Whether `null` is a value of the field, and not its absence.
    fn holds_null(self, field: &Field) -> bool {
        !field.is_repeated()
            && match field.kind {
                Kind::Message(id) => self.schema[id].well_known == Some(WellKnown::Value),
                Kind::Enum(id) => self.schema[id].is_null,
                Kind::Scalar(_) => false,
            }
    }

    fn set(
        self,
        message: &mut DynamicMessage,
        field: &Field,
        value: &Value,
    ) -> Result<(), EncodeError> {
        let value = match (field.presence, field.kind) {
            (Presence::Map, Kind::Message(entry)) => {
                let entries = fit::object(value)?.iter().map(|(key, value)| {
                    self.entry(entry, key, value).map_err(|misfit| misfit.in_member(key))
                });
                Proto::List(entries.collect::<Result<_, _>>()?)
            }
            (Presence::Repeated, _) => {
                let items = fit::list(value)?.iter().enumerate().map(|(index, item)| {
                    self.single(field, item).map_err(|misfit| misfit.in_item(index))
                });
                Proto::List(items.collect::<Result<_, _>>()?)
            }
            _ => self.single(field, value)?,
        };
        put(message, field, value)
    }

    fn entry(self, id: TypeId, key: &str, value: &Value) -> Result<Proto, EncodeError> {
        let mut entry = self.empty(id);
        if let Some((key_field, value_field)) = self.schema[id].key_and_value() {
            let key = match (key_field.kind, key.parse()) {
                (Kind::Scalar(Scalar::Bool), Ok(flag)) => Value::Bool(flag),
                (Kind::Scalar(Scalar::String | Scalar::Bool), _) => Value::from(key),
                // Or "1" and "1.0" would be one key, and a reader would drop an entry.
                _ if key.parse::<i128>().is_ok_and(|n| n.to_string() == key) => Value::from(key),
                _ => return Err(EncodeError::expected("a whole number as the key", &key.into())),
            };
            self.set(&mut entry, key_field, &key)?;
            self.set(&mut entry, value_field, value)?;
        }
        Ok(Proto::Message(entry))
    }

    fn single(self, field: &Field, value: &Value) -> Result<Proto, EncodeError> {
        match field.kind {
            Kind::Message(id) => self.message(id, value).map(Proto::Message),
            Kind::Enum(id) => self.enum_number(id, value).map(Proto::I32),
            Kind::Scalar(Scalar::String) if field.utf8 == Utf8::Waived => {
                match value.as_object().filter(|it| it.len() == 1).and_then(|it| it.get(NOT_TEXT)) {
                    Some(bytes) => scalar(Scalar::Bytes, bytes),
                    None => scalar(Scalar::String, value),
                }
            }
            Kind::Scalar(kind) => scalar(kind, value),
        }
    }

    fn enum_number(self, id: EnumId, value: &Value) -> Result<i32, EncodeError> {
        let declared = &self.schema[id];
        let number = match value {
            Value::Null if declared.is_null => Some(0),
            Value::String(name) => {
                declared.values.iter().find(|it| it.name.as_str() == name).map(|it| it.number)
            }
            _ => fit::integer(value).ok().filter(|&number| declared.holds(number)),
        };
        number.ok_or_else(|| {
            let names: Vec<_> = declared.values.iter().map(|it| it.name.as_str()).collect();
            let kind = if declared.closed { "the closed enum" } else { "the enum" };
            let what = format_args!("a value of {kind} {} ({})", declared.name(), names.join(", "));
            EncodeError::expected(what, value)
        })
    }

    /// As Confluent's `DecimalUtils` writes it: the precision is the number of digits.
    fn decimal(self, id: TypeId, value: &Value) -> Result<DynamicMessage, EncodeError> {
        let (number, mut built) = (fit::decimal(value)?, self.empty(id));
        for field in &self.schema[id].fields {
            let part = match field.name.as_str() {
                "value" => Proto::Bytes(number.unscaled.to_signed_bytes_be().into()),
                "scale" => Proto::I32(number.scale),
                _ => Proto::U32(number.unscaled.magnitude().to_string().len() as u32),
            };
            put(&mut built, field, part)?;
        }
        Ok(built)
    }

    /// A well-known type that ProtoJSON spells as a string.
    fn parsed(self, id: TypeId, text: &Value, what: &str) -> Result<DynamicMessage, EncodeError> {
        let standard = DescriptorPool::global().get_message_by_name(self.schema.type_name(id));
        let parsed = standard.and_then(|it| DynamicMessage::deserialize(it, text).ok());
        let bytes = parsed.ok_or_else(|| EncodeError::expected(what, text))?.encode_to_vec();
        DynamicMessage::decode(self.layouts[id].descriptor.clone(), &bytes[..])
            .map_err(EncodeError::new)
    }

    fn any(self, id: TypeId, members: &Map<String, Value>) -> Result<DynamicMessage, EncodeError> {
        let Some(url) = members.get("@type") else {
            return self.object(id, members.iter());
        };
        let url = fit::text(url).map_err(|misfit| misfit.in_member("@type"))?;
        let sole = members.get("value").filter(|_| members.len() == 2);
        let in_value = |misfit: EncodeError| misfit.in_member("value");
        let content = match (self.schema.type_of_url(url), sole) {
            (Some(held), Some(value))
                if !self.schema[held].is_object_in_any() || self.schema[held].fields.is_empty() =>
            {
                self.message(held, value).map_err(in_value)?.encode_to_vec()
            }
            (Some(held), _) if self.schema[held].is_object_in_any() => {
                let inner = Self { depth: self.depth + 1, ..self };
                inner
                    .object(held, members.iter().filter(|(name, _)| *name != "@type"))?
                    .encode_to_vec()
            }
            (Some(_), _) => return Err(EncodeError::new("expected only \"@type\" and \"value\"")),
            (None, Some(value @ Value::String(_))) => fit::bytes(value).map_err(in_value)?,
            (None, _) => {
                let why = "the schema has no such type; import it, or give \"value\" in base64";
                return Err(EncodeError::new(why).in_member("@type"));
            }
        };
        let mut built = self.empty(id);
        for (field, bytes) in self.schema[id].fields.iter().zip([url.into(), content]) {
            put(&mut built, field, Proto::Bytes(Vec::into(bytes)))?;
        }
        Ok(built)
    }
}

/// Sets a field, unless it has no presence and the value is its zero.
fn put(message: &mut DynamicMessage, field: &Field, value: Proto) -> Result<(), EncodeError> {
    let is_zero = match &value {
        Proto::F32(x) => x.to_bits() == 0,
        Proto::F64(x) => x.to_bits() == 0,
        Proto::Bytes(bytes) => bytes.is_empty(),
        Proto::Bool(false) | Proto::I32(0) | Proto::I64(0) | Proto::U32(0) | Proto::U64(0) => true,
        _ => false,
    };
    if is_zero && field.presence == Presence::Implicit {
        return Ok(());
    }
    message.try_set_field_by_number(field.number, value).map_err(EncodeError::new)
}

fn scalar(kind: Scalar, value: &Value) -> Result<Proto, EncodeError> {
    // ProtoJSON lets any number stand in quotes, and a map's key always does.
    let quoted = value.as_str().filter(|_| !matches!(kind, Scalar::String | Scalar::Bytes));
    let unquoted = quoted.and_then(|text| text.parse::<Number>().ok()).map(Value::Number);
    let number = unquoted.as_ref().unwrap_or(value);
    Ok(match kind {
        Scalar::Double => Proto::F64(fit::float(number)?),
        Scalar::Float => Proto::F32(fit::float(number)?),
        Scalar::Int32 | Scalar::Sint32 | Scalar::Sfixed32 => Proto::I32(fit::integer(number)?),
        Scalar::Int64 | Scalar::Sint64 | Scalar::Sfixed64 => Proto::I64(fit::integer(number)?),
        Scalar::Uint32 | Scalar::Fixed32 => Proto::U32(fit::integer(number)?),
        Scalar::Uint64 | Scalar::Fixed64 => Proto::U64(fit::integer(number)?),
        Scalar::Bool => Proto::Bool(fit::boolean(value)?),
        Scalar::String => Proto::Bytes(fit::text(value)?.to_owned().into()),
        Scalar::Bytes => Proto::Bytes(fit::bytes(value)?.into()),
    })
}
