//! JSON to bytes, straight from the text.

use std::collections::BTreeMap;

use prost::Message as _;
use prost_reflect::{DescriptorPool, DynamicMessage};

use super::model::{EnumId, Field, Kind, Message, NOT_TEXT, Presence, Scalar, Utf8, WellKnown};
use super::read::{WireType, wire_type};
use super::schema::Schema;
use crate::format::json::{Fields, Form, Given, Pull};
use crate::format::{EncodeError, Style, TypeId, fit};
use crate::wire::temporal::{Temporal, Unit, check_seconds};
use crate::wire::{Limit, Name, varint};

type Written = Result<(), EncodeError>;

/// The years 1 to 9999.
const TIMESTAMP_SECONDS: std::ops::Range<i64> = -62_135_596_800..253_402_300_800;

/// Appends the value in `text` as a message: fields in order of number, map entries as given.
pub fn write(
    schema: &Schema,
    root: TypeId,
    style: Style,
    text: &[u8],
    out: &mut Vec<u8>,
) -> Written {
    Pull::write(text, out, |json, out| Writer { schema, style, out, depth: 0 }.message(root, json))
}

struct Writer<'a> {
    schema: &'a Schema,
    style: Style,
    out: &'a mut Vec<u8>,
    depth: u64,
}

impl Writer<'_> {
    fn message(&mut self, id: TypeId, json: &mut Pull<'_>) -> Written {
        self.depth += 1;
        Limit::Nesting.check(self.depth).map_err(EncodeError::new)?;
        let message = &self.schema[id];
        let written = match (message.well_known, json.form()) {
            (Some(WellKnown::Any), _) => self.any(message, json),
            (Some(WellKnown::Timestamp), Form::Text) => self.timestamp(message, json.scalar()?),
            (Some(WellKnown::Duration), Form::Text) => {
                let value = json.scalar()?;
                check_seconds(fit::text(value)?).map_err(EncodeError::new)?;
                self.parsed(message, value, "a duration such as \"1.500s\"")
            }
            (Some(WellKnown::FieldMask), Form::Text) => {
                self.parsed(message, json.scalar()?, "paths such as \"user.displayName,photo\"")
            }
            (Some(WellKnown::Decimal), Form::Text | Form::Number) if self.style == Style::Plain => {
                self.decimal(message, json.scalar()?)
            }
            (Some(WellKnown::Value), form) => {
                let place = match form {
                    Form::Null => 0,
                    Form::Number => 1,
                    Form::Text => 2,
                    Form::Boolean => 3,
                    Form::Object => 4,
                    Form::List => 5,
                };
                self.field(&message.fields[place], json)
            }
            (Some(WellKnown::Struct | WellKnown::ListValue | WellKnown::Wrapper), _) => {
                self.field(&message.fields[0], json)
            }
            (Some(_), Form::Object) | (None, _) => {
                let (names, aliases) = self.names(message);
                let given = json.fields(&message.full_name, names, aliases)?;
                self.fields(message, given, json)
            }
            (Some(_), _) => Err(json.expected("a string")),
        };
        self.depth -= 1;
        written
    }

    /// Either name of a field will do; the style's own wins.
    fn names<'m>(&self, message: &'m Message) -> (Names<'m>, Names<'m>) {
        let other = if self.style == Style::Plain { Style::Spec } else { Style::Plain };
        (Names(message.fields.iter(), self.style), Names(message.fields.iter(), other))
    }

    fn fields<'j>(
        &mut self,
        message: &Message,
        mut given: Fields<'j, Names<'_>>,
        json: &mut Pull<'j>,
    ) -> Written {
        // The member that has set each oneof.
        let (mut oneofs, mut due) = (BTreeMap::new(), 0);
        while let Some(place) = given.next(json)? {
            let field = &message.fields[place];
            if json.form() == Form::Null && !self.holds_null(field) && json.null()? {
                continue;
            }
            self.refuse_required(message, &message.fields[due..place])?;
            due = place + 1;
            if let Some(oneof) = field.oneof
                && let Some(other) = oneofs.insert(oneof, given.name().to_owned())
            {
                let name = &message.oneofs[oneof].name;
                let why = format_args!("{other:?} is set too, and oneof {name} holds only one");
                return Err(EncodeError::new(why).in_member(given.name()));
            }
            self.field(field, json).map_err(|misfit| misfit.in_member(given.name()))?;
        }
        self.refuse_required(message, &message.fields[due..])
    }

    #[inline(always)]
    fn refuse_required(&self, message: &Message, unset: &[Field]) -> Written {
        unset.iter().find(|field| field.presence == Presence::Required).map_or(Ok(()), |field| {
            let misfit =
                EncodeError::new(format_args!("{} requires this field", message.full_name));
            Err(misfit.in_member(field.member(self.style).as_str()))
        })
    }

    /// Whether `null` is a value of the field, and not its absence.
    fn holds_null(&self, field: &Field) -> bool {
        !field.is_repeated()
            && match field.kind {
                Kind::Message(id) => self.schema[id].well_known == Some(WellKnown::Value),
                Kind::Enum(id) => self.schema[id].is_null,
                Kind::Scalar(_) => false,
            }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field(&mut self, field: &Field, json: &mut Pull<'_>) -> Written {
        if field.is_repeated() { self.collection(field, json) } else { self.single(field, json) }
    }

    #[inline(never)]
    fn collection(&mut self, field: &Field, json: &mut Pull<'_>) -> Written {
        match (field.presence, field.kind) {
            (Presence::Map, Kind::Message(entry)) => {
                let entry = &self.schema[entry];
                json.entries(|json, key| self.embed(field, |w| w.entry(entry, key, json))).map(drop)
            }
            (Presence::Repeated, _) if field.packed => {
                let (start, mut count) = (self.out.len(), 0);
                self.embed(field, |w| {
                    json.items(|json| w.scalar(field, json.scalar()?)).map(|items| count = items)
                })?;
                if count == 0 {
                    self.out.truncate(start);
                }
                Ok(())
            }
            _ => json.items(|json| self.single(field, json)).map(drop),
        }
    }

    fn entry(&mut self, entry: &Message, key: &str, json: &mut Pull<'_>) -> Written {
        let misfit = || EncodeError::new("a map's entry needs a key and a value");
        let (key_field, value_field) = entry.key_and_value().ok_or_else(misfit)?;
        let key = match (key_field.kind, key.parse()) {
            (Kind::Scalar(Scalar::String), _) => {
                self.put_bytes(key_field, key.as_bytes())?;
                return self.single(value_field, json);
            }
            (Kind::Scalar(Scalar::Bool), Ok(flag)) => Given::Boolean(flag),
            (Kind::Scalar(Scalar::Bool), _) => Given::Text(key),
            // Or "1" and "1.0" would be one key, and a reader would drop an entry.
            _ if key.parse::<i128>().is_ok_and(|n| n.to_string() == key) => Given::Number(key),
            _ => return Err(EncodeError::expected("a whole number as the key", Given::Text(key))),
        };
        self.put(key_field, |w| w.scalar(key_field, key))?;
        self.single(value_field, json)
    }

    /// Inlined into the loops of messages and maps, so that a string costs no call.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn single(&mut self, field: &Field, json: &mut Pull<'_>) -> Written {
        if field.kind != Kind::Scalar(Scalar::String) || field.utf8 == Utf8::Waived {
            return self.other_single(field, json);
        }
        self.put_bytes(field, fit::text(json.scalar()?)?.as_bytes())
    }

    #[inline(never)]
    fn other_single(&mut self, field: &Field, json: &mut Pull<'_>) -> Written {
        match field.kind {
            Kind::Message(id) => self.embed(field, |w| w.message(id, json)),
            Kind::Scalar(Scalar::String)
                if field.utf8 == Utf8::Waived
                    && json.tagged(
                        |tag| (tag == NOT_TEXT).then_some(()),
                        |json, ()| self.put_bytes(field, &fit::base64(json.scalar()?)?),
                    )? =>
            {
                Ok(())
            }
            Kind::Scalar(_) | Kind::Enum(_) => self.put(field, |w| w.scalar(field, json.scalar()?)),
        }
    }

    /// A field whose content `write` gives: behind its length, or between group tags.
    #[inline]
    fn embed(&mut self, field: &Field, write: impl FnOnce(&mut Self) -> Written) -> Written {
        if field.delimited {
            self.tag(field, WireType::Group);
            write(self)?;
            self.tag(field, WireType::EndGroup);
        } else {
            self.tag(field, WireType::Length);
            self.out.push(0);
            let start = self.out.len();
            write(self)?;
            varint::fill_in((self.out.len() - start) as u64, start - 1, self.out);
        }
        Ok(())
    }

    /// A field whose scalar `write` gives, unless it has no presence and that is its zero.
    #[inline]
    fn put(&mut self, field: &Field, write: impl FnOnce(&mut Self) -> Written) -> Written {
        let start = self.out.len();
        self.tag(field, wire_type(field));
        let value = self.out.len();
        write(self)?;
        if field.presence == Presence::Implicit && self.out[value..].iter().all(|&byte| byte == 0) {
            self.out.truncate(start);
        }
        Ok(())
    }

    #[inline(always)]
    fn put_bytes(&mut self, field: &Field, bytes: &[u8]) -> Written {
        if field.presence != Presence::Implicit || !bytes.is_empty() {
            self.tag(field, WireType::Length);
            self.sized(bytes);
        }
        Ok(())
    }

    fn put_integer(&mut self, field: &Field, n: i64) -> Written {
        self.put(field, |w| {
            varint::write(n as u64, w.out);
            Ok(())
        })
    }

    #[inline(always)]
    fn tag(&mut self, field: &Field, wire_type: WireType) {
        varint::write(u64::from(field.number) << 3 | wire_type as u64, self.out);
    }

    #[inline(always)]
    fn sized(&mut self, bytes: &[u8]) {
        varint::write(bytes.len() as u64, self.out);
        self.out.extend_from_slice(bytes);
    }

    /// A value without its tag.
    #[inline]
    fn scalar(&mut self, field: &Field, value: Given<'_>) -> Written {
        // ProtoJSON lets any number stand in quotes.
        let number = || value.text().map_or(value, Given::unquoted);
        let out = &mut *self.out;
        match field.kind {
            Kind::Scalar(scalar) => match scalar {
                Scalar::Double => out.extend(fit::float::<f64>(number())?.to_le_bytes()),
                Scalar::Float => out.extend(fit::float::<f32>(number())?.to_le_bytes()),
                Scalar::Int32 => varint::write(fit::integer::<i32>(number())? as u64, out),
                Scalar::Int64 => varint::write(fit::integer::<i64>(number())? as u64, out),
                Scalar::Uint32 => varint::write(fit::integer::<u32>(number())?.into(), out),
                Scalar::Uint64 => varint::write(fit::integer(number())?, out),
                Scalar::Sint32 => varint::write_zigzag(fit::integer::<i32>(number())?.into(), out),
                Scalar::Sint64 => varint::write_zigzag(fit::integer(number())?, out),
                Scalar::Fixed32 => out.extend(fit::integer::<u32>(number())?.to_le_bytes()),
                Scalar::Fixed64 => out.extend(fit::integer::<u64>(number())?.to_le_bytes()),
                Scalar::Sfixed32 => out.extend(fit::integer::<i32>(number())?.to_le_bytes()),
                Scalar::Sfixed64 => out.extend(fit::integer::<i64>(number())?.to_le_bytes()),
                Scalar::Bool => out.push(fit::boolean(value)?.into()),
                Scalar::String => self.sized(fit::text(value)?.as_bytes()),
                Scalar::Bytes => self.sized(&fit::bytes(value)?),
            },
            Kind::Enum(id) => varint::write(enum_number(self.schema, id, value)? as u64, out),
            Kind::Message(_) => return Err(EncodeError::expected("an object", value)),
        }
        Ok(())
    }

    /// As Confluent's `DecimalUtils` writes it: the precision is the number of digits.
    #[inline(never)]
    fn decimal(&mut self, message: &Message, value: Given<'_>) -> Written {
        let number = fit::decimal(value)?;
        message.fields.iter().try_for_each(|field| match field.name.as_str() {
            "value" => self.put_bytes(field, &number.unscaled.to_signed_bytes_be()),
            "scale" => self.put_integer(field, number.scale.into()),
            _ => self.put_integer(field, number.unscaled.magnitude().to_string().len() as i64),
        })
    }

    fn timestamp(&mut self, message: &Message, value: Given<'_>) -> Written {
        let since_epoch = Temporal::Timestamp(Unit::Nanos).since_zero(fit::text(value)?);
        let since_epoch = since_epoch.map_err(EncodeError::new)?;
        // Its nanoseconds count forward, also before the epoch.
        let nanos = i64::from(since_epoch.subsec_nanos());
        let parts = [since_epoch.as_secs() - i64::from(nanos < 0), nanos.rem_euclid(1_000_000_000)];
        if !TIMESTAMP_SECONDS.contains(&parts[0]) {
            return Err(EncodeError::expected("a timestamp in the years 1 to 9999", value));
        }
        message.fields.iter().zip(parts).try_for_each(|(field, n)| self.put_integer(field, n))
    }

    /// A well-known type whose text prost-reflect reads.
    #[inline(never)]
    fn parsed(&mut self, message: &Message, value: Given<'_>, what: &str) -> Written {
        let text = serde_json::Value::from(fit::text(value)?);
        let standard = DescriptorPool::global().get_message_by_name(&message.full_name);
        let parsed = standard.and_then(|it| DynamicMessage::deserialize(it, text).ok());
        let parsed = parsed.ok_or_else(|| EncodeError::expected(what, value))?;
        parsed.encode(self.out).map_err(EncodeError::new)
    }

    #[inline(never)]
    fn any(&mut self, any: &Message, json: &mut Pull<'_>) -> Written {
        let mut members = json.members()?;
        let (schema, end) = (self.schema, members.end);
        let Some(url) = members.get("@type") else {
            let (names, aliases) = self.names(any);
            return self.fields(any, members.into_fields(&any.full_name, names, aliases)?, json);
        };
        let url = fit::text(json.seek(url).scalar()?).map_err(|it| it.in_member("@type"))?;
        let (held, content) = (schema.type_of_url(url), &any.fields[1]);
        self.put_bytes(&any.fields[0], url.as_bytes())?;
        members.retain(|name| name != "@type");
        let sole = members.get("value").filter(|_| members.names().len() == 1);
        let mut bytes = Vec::new();
        let mut inner = Writer { out: &mut bytes, ..*self };
        let in_value = |misfit: EncodeError| misfit.in_member("value");
        match (held, sole) {
            (Some(id), Some(value))
                if !schema[id].is_object_in_any() || schema[id].fields.is_empty() =>
            {
                inner.message(id, json.seek(value)).map_err(in_value)?
            }
            (Some(id), _) if schema[id].is_object_in_any() => {
                let (names, aliases) = inner.names(&schema[id]);
                inner.depth += 1;
                let given = members.into_fields(&schema[id].full_name, names, aliases)?;
                inner.fields(&schema[id], given, json)?
            }
            (Some(_), _) => return Err(EncodeError::new("expected only \"@type\" and \"value\"")),
            (None, Some(value)) if json.seek(value).form() == Form::Text => {
                bytes = fit::bytes(json.scalar()?).map_err(in_value)?
            }
            (None, _) => {
                let why = "the schema has no such type; import it, or give \"value\" in base64";
                return Err(EncodeError::new(why).in_member("@type"));
            }
        }
        json.seek(end);
        self.put_bytes(content, &bytes)
    }
}

/// The members that stand for a message's fields in one style.
#[derive(Clone)]
struct Names<'m>(std::slice::Iter<'m, Field>, Style);

impl<'m> Iterator for Names<'m> {
    type Item = &'m Name;

    #[inline]
    fn next(&mut self) -> Option<&'m Name> {
        self.0.next().map(|field| field.member(self.1))
    }
}

fn enum_number(schema: &Schema, id: EnumId, value: Given<'_>) -> Result<i32, EncodeError> {
    let declared = &schema[id];
    let number = match value {
        Given::Null if declared.is_null => Some(0),
        Given::Text(name) => {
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
