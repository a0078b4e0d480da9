//! A Protobuf schema in the shared model.

use std::collections::HashMap;

use serde_json::json;

use super::integer::Integer;
use super::model::{
    Definition, Enum, Field, Id, JsonForm, Member, Model, Package, Presence, Record, Shape, Type,
};
use crate::compat::rules::methods::{Exchange, Method};
use crate::compat::scope::Part;
use crate::format::protobuf::{self as proto, Kind, Scalar, Schema, Service, Utf8};
use crate::format::{Location, Origin, TypeId};

const VARINT: &str = "varint";
const LENGTH: &str = "length-delimited";

impl Model {
    pub fn of_protobuf(schema: &Schema, part: &Part, file: &Location) -> Self {
        let mut restater =
            Restater { schema, types: Vec::new(), ids: HashMap::new(), todo: vec![] };
        let root = part.root().map(|id| restater.named(Kind::Message(id)));
        let (mut kinds, mut services) = chosen(schema, part, |origin| origin != Origin::Imported);
        // Imports may be far larger than the file, so they are searched only for what has moved.
        if matches!(part, Part::Named(names) if names.len() > kinds.len() + services.len()) {
            (kinds, services) = chosen(schema, part, |_| true);
        }
        let mut declared = Vec::new();
        while let Some(&kind) = kinds.get(declared.len()) {
            declared.push(restater.named(kind));
            if let Kind::Message(id) = kind {
                let nested = schema[id].nested.iter().filter(|&&id| !schema[id].is_map_entry);
                kinds.extend(nested.copied().map(Kind::Message));
                kinds.extend(schema[id].nested_enums.iter().copied().map(Kind::Enum));
            }
        }
        let extended = extended(schema, file).map(|id| restater.named(Kind::Message(id))).collect();
        let mut methods = Vec::new();
        for service in services {
            methods.extend(service.methods.iter().map(|it| restater.method(service, it)));
        }
        while let Some((id, message)) = restater.todo.pop() {
            restater.types[id].shape = Shape::Record(restater.record(message));
        }
        let package = Some(schema.package()).filter(|name| !name.is_empty()).map(|name| Package {
            label: "package".to_owned(),
            name: name.to_owned(),
            location: schema.package_location(),
        });
        Self {
            is_protobuf: true,
            types: restater.types,
            root,
            declared,
            extended,
            packages: package.into_iter().collect(),
            methods,
            location: file.clone(),
        }
    }
}

/// The top-level types and the services of `part`, among those of some files.
fn chosen<'s>(
    schema: &'s Schema,
    part: &Part,
    is_wanted: fn(Origin) -> bool,
) -> (Vec<Kind>, Vec<&'s Service>) {
    let files = schema.declarations().filter(|&(origin, _)| is_wanted(origin));
    let files: Vec<_> = files.map(|(_, file)| file).collect();
    let messages = files.iter().flat_map(|it| &it.messages).copied().map(Kind::Message);
    let enums = files.iter().flat_map(|it| &it.enums).copied().map(Kind::Enum);
    let services = files.iter().flat_map(|it| &it.services);
    (
        messages.chain(enums).filter(|&it| part.has(schema.kind_name(it))).collect(),
        services.filter(|it| part.has(&it.full_name)).collect(),
    )
}

fn extended<'s>(schema: &'s Schema, file: &'s Location) -> impl Iterator<Item = TypeId> + 's {
    let is_extended = |message: &proto::Message| {
        message.fields.iter().any(|field| field.is_extension && field.location.file == file.file)
    };
    schema.messages().filter(move |(_, it)| is_extended(it)).map(|(id, _)| id)
}

struct Restater<'a> {
    schema: &'a Schema,
    types: Vec<Type>,
    ids: HashMap<Kind, Id>,
    /// Messages that have a place but no fields yet, so that long chains need no recursion.
    todo: Vec<(Id, TypeId)>,
}

impl Restater<'_> {
    fn push(&mut self, name: &str, wire: &'static str, shape: Shape) -> Id {
        self.types.push(Type { name: name.to_owned(), wire, shape });
        self.types.len() - 1
    }

    fn named(&mut self, kind: Kind) -> Id {
        if let Some(&id) = self.ids.get(&kind) {
            return id;
        }
        let id = match kind {
            Kind::Scalar(scalar) => {
                let (wire, shape) = scalar_shape(scalar);
                self.push(scalar.name(), wire, shape)
            }
            Kind::Enum(id) => {
                let it = &self.schema[id];
                self.push(local_name(&it.full_name, &it.package), VARINT, Shape::Enum(enum_of(it)))
            }
            Kind::Message(message) => {
                let it = &self.schema[message];
                self.todo.push((self.types.len(), message));
                self.push(local_name(&it.full_name, &it.package), LENGTH, Shape::Bytes)
            }
        };
        self.ids.insert(kind, id);
        id
    }

    fn element(&mut self, field: &proto::Field) -> Id {
        if field.kind == Kind::Scalar(Scalar::String) && field.utf8 != Utf8::Verified {
            return self.push("string", LENGTH, Shape::Text(field.utf8));
        }
        self.named(field.kind)
    }

    fn type_of(&mut self, field: &proto::Field) -> Id {
        let shape = match field.kind {
            _ if !field.is_repeated() => return self.element(field),
            Kind::Message(entry) if let Some((key, value)) = self.schema[entry].key_and_value() => {
                Shape::Map(self.element(key), self.element(value))
            }
            _ => Shape::List(self.element(field)),
        };
        self.push("repeated", LENGTH, shape)
    }

    /// A call is judged as a record that holds its request and its response.
    fn method(&mut self, service: &Service, method: &proto::Method) -> Method<Id> {
        let full_name = &*service.full_name;
        let (package, service) = full_name.rsplit_once('.').unwrap_or(("", full_name));
        let (name, location) = (format!("{service}.{}", method.name), &method.location);
        let fields = [("request", 1, method.input), ("response", 2, method.output)].map(
            |(name, number, id)| {
                Field::synthetic(name, number, self.named(Kind::Message(id)), location)
            },
        );
        let call = Record::synthetic(Definition::new(&name, package, location), fields.into());
        Method {
            namespace: package.to_owned(),
            exchange: match (method.client_streaming, method.server_streaming) {
                (false, false) => Exchange::Unary,
                (true, false) => Exchange::ClientStream,
                (false, true) => Exchange::ServerStream,
                (true, true) => Exchange::BothStream,
            },
            promises: match method.idempotency.as_str() {
                "IDEMPOTENCY_UNKNOWN" => String::new(),
                level => format!(" [{level}]"),
            },
            payloads: vec![self.push(&name, LENGTH, Shape::Record(call))],
            location: location.clone(),
            name,
        }
    }

    fn record(&mut self, type_id: TypeId) -> Record {
        let schema = self.schema;
        let message = &schema[type_id];
        let fields = message.fields.iter().map(|field| Field {
            member: Member {
                name: field.name.to_string(),
                number: field.number.into(),
                location: field.location.clone(),
            },
            json_name: field.json_name.to_string(),
            ty: self.type_of(field),
            presence: match field.presence {
                proto::Presence::Required => Presence::Required,
                proto::Presence::Explicit => Presence::Optional,
                _ => Presence::Unlabelled,
            },
            oneof: field.oneof.map(|index| message.oneofs[index].name.clone()),
            delimited: field.delimited,
            default: default_of(schema, field),
            implicit_number: false,
        });
        Record {
            fields: fields.collect(),
            definition: definition(
                &message.full_name,
                &message.package,
                &message.location,
                &message.reserved,
            ),
            type_id: Some(type_id),
            is_union: false,
            json: json_form(&message.full_name),
        }
    }
}

fn scalar_shape(scalar: Scalar) -> (&'static str, Shape) {
    let integer = |wire, integer| (wire, Shape::Integer(integer));
    match scalar {
        Scalar::Bool => integer(VARINT, Integer::BOOL),
        Scalar::Int32 => integer(VARINT, Integer::signed(32)),
        Scalar::Int64 => integer(VARINT, Integer::signed(64)),
        Scalar::Uint32 => integer(VARINT, Integer::unsigned(32)),
        Scalar::Uint64 => integer(VARINT, Integer::unsigned(64)),
        Scalar::Sint32 => integer(VARINT, Integer::zigzag(32)),
        Scalar::Sint64 => integer(VARINT, Integer::zigzag(64)),
        Scalar::Fixed32 => integer("32-bit", Integer::unsigned(32)),
        Scalar::Fixed64 => integer("64-bit", Integer::unsigned(64)),
        Scalar::Sfixed32 => integer("32-bit", Integer::signed(32)),
        Scalar::Sfixed64 => integer("64-bit", Integer::signed(64)),
        Scalar::Float => ("32-bit", Shape::Float { bits: 32 }),
        Scalar::Double => ("64-bit", Shape::Float { bits: 64 }),
        Scalar::String => (LENGTH, Shape::Text(Utf8::Verified)),
        Scalar::Bytes => (LENGTH, Shape::Bytes),
    }
}

fn local_name<'a>(full_name: &'a str, package: &str) -> &'a str {
    full_name.strip_prefix(package).unwrap_or(full_name).trim_start_matches('.')
}

fn definition(
    full_name: &str,
    package: &str,
    location: &Location,
    reserved: &proto::Reserved,
) -> Definition {
    Definition {
        reserved_numbers: reserved.numbers.clone(),
        reserved_names: reserved.names.clone(),
        ..Definition::new(full_name, package, location)
    }
}

fn enum_of(it: &proto::Enum) -> Enum {
    let values = it.values.iter().map(|value| Member {
        name: value.name.to_string(),
        number: value.number.into(),
        location: value.location.clone(),
    });
    let definition = definition(&it.full_name, &it.package, &it.location, &it.reserved);
    Enum { definition, values: values.collect(), closed: it.closed }
}

/// An enum's default stands as its number, so that renaming the value changes nothing.
fn default_of(schema: &Schema, field: &proto::Field) -> Option<String> {
    let declared = field.default.as_deref();
    match field.kind {
        _ if field.is_repeated() => None,
        Kind::Enum(id) => {
            let mut values = schema[id].values.iter();
            let value = values.find(|value| declared.is_none_or(|it| it == value.name.as_str()))?;
            (value.number != 0).then(|| value.number.to_string())
        }
        Kind::Scalar(Scalar::String | Scalar::Bytes) => {
            declared.filter(|text| !text.is_empty()).map(|text| format!("{text:?}"))
        }
        _ => declared.filter(|&it| it != "false" && it.parse() != Ok(0.0)).map(str::to_owned),
    }
}

fn json_form(full_name: &str) -> JsonForm {
    JsonForm::Special(match full_name.strip_prefix("google.protobuf.") {
        Some("Timestamp") => json!("1970-01-01T00:00:01Z"),
        Some("Duration") => json!("1s"),
        Some("FieldMask") => json!("a"),
        Some("Any") => json!({}),
        Some("Struct") => json!({"a": 1}),
        Some("ListValue") => json!([1]),
        Some("Value") => json!(1),
        Some(name) if name.ends_with("Value") && name != "EnumValue" => return JsonForm::Wrapped,
        _ => return JsonForm::Object,
    })
}
