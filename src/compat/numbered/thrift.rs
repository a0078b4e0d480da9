//! A Thrift schema in the shared model.

use std::collections::{HashMap, HashSet};

use super::integer::Integer;
use super::model::{
    Definition, Described, Enum, Field, Id, JsonForm, Member, Model, Presence, Record, Shape, Type,
};
use crate::format::protobuf::Utf8;
use crate::format::thrift::{self, Requiredness, Schema, StructKind};
use crate::format::{Location, TypeId};

impl Model {
    pub fn of_thrift(schema: &Schema, file: &Location) -> Self {
        let mut restater = Restater { schema, ids: HashMap::new(), sources: Vec::new() };
        let own = || schema.own().iter();
        let is_data =
            |id| matches!(schema.get(id), thrift::Type::Struct(_) | thrift::Type::Enum(_));
        let declared = own().filter(|&&id| is_data(id)).map(|&id| restater.id(id)).collect();
        let mut calls = Vec::new();
        for &service in own() {
            for function in schema.functions(service) {
                let parts = [function.arguments, function.result].map(|id| restater.id(id));
                calls.push((service, function, parts));
            }
        }
        let mut types = Vec::new();
        while let Some(&source) = restater.sources.get(types.len()) {
            types.push(restater.restate(source));
        }
        let packages = schema.namespaces().iter().map(|namespace| Described {
            name: format!("namespace {}", namespace.scope),
            description: namespace.name.clone(),
            location: namespace.location.clone(),
        });
        let mut model = Self {
            is_protobuf: false,
            types,
            declared,
            borrowed: Vec::new(),
            packages: packages.collect(),
            methods: Vec::new(),
            location: file.clone(),
        };
        for (service, function, [arguments, result]) in calls {
            let carried = [arguments, result].map(|call| model.held_by(call, &mut HashSet::new()));
            let records = carried.into_iter().flatten().filter(|&id| model.record(id).is_some());
            model.borrowed.extend(records.collect::<Vec<_>>());
            let (arguments, result) = (model.signature(arguments), model.signature(result));
            let reply = if function.oneway { "oneway" } else { &format!("returns {result}") };
            model.methods.push(Described {
                name: format!("{}.{}", schema.type_name(service), function.name),
                description: format!("{arguments} {reply}"),
                location: function.location.clone(),
            });
        }
        model
    }

    fn signature(&self, id: Id) -> String {
        let fields = self.record(id).into_iter().flat_map(|record| &record.fields);
        let parts = fields.map(|field| {
            let label = if field.is_required() { "required " } else { "" };
            format!("{}: {label}{}", field.member.number, self.describe(field.ty))
        });
        format!("({})", parts.collect::<Vec<_>>().join(", "))
    }
}

struct Restater<'a> {
    schema: &'a Schema,
    ids: HashMap<TypeId, Id>,
    /// By [`Id`]. Types are restated in this order, so that long chains need no recursion.
    sources: Vec<TypeId>,
}

impl Restater<'_> {
    fn id(&mut self, source: TypeId) -> Id {
        let source = self.schema.resolve(source);
        *self.ids.entry(source).or_insert_with(|| {
            self.sources.push(source);
            self.sources.len() - 1
        })
    }

    fn restate(&mut self, source: TypeId) -> Type {
        use thrift::Type as T;
        let schema = self.schema;
        let full_name = schema.type_name(source);
        // An include's prefix is its file name, which says nothing about the type.
        let short_name = full_name.rsplit('.').next().unwrap_or(full_name);
        let definition = || Definition {
            full_name: full_name.to_owned(),
            location: schema.location(source).clone(),
            reserved_numbers: Vec::new(),
            reserved_names: Vec::new(),
        };
        let integer = |name, integer| (name, name, Shape::Integer(integer));
        let (name, wire, shape) = match schema.get(source) {
            T::Bool => integer("bool", Integer::BOOL),
            T::I8 => integer("i8", Integer::signed(8)),
            T::I16 => integer("i16", Integer::signed(16)),
            T::I32 => integer("i32", Integer::signed(32)),
            T::I64 => integer("i64", Integer::signed(64)),
            T::Double => ("double", "double", Shape::Float { bits: 64 }),
            T::String => ("string", "binary", Shape::Text(Utf8::Verified)),
            // No field has the type of a typedef or a service.
            T::Binary | T::Typedef(_) | T::Service(_) => ("binary", "binary", Shape::Bytes),
            T::Uuid => ("uuid", "uuid", Shape::Uuid),
            &T::List(item) => ("list", "list", Shape::List(self.id(item))),
            &T::Set(item) => ("set", "set", Shape::List(self.id(item))),
            &T::Map(key, value) => ("map", "map", Shape::Map(self.id(key), self.id(value))),
            T::Enum(it) => {
                let values = it.values.iter().map(|value| Member {
                    name: value.name.to_string(),
                    number: value.number.into(),
                    location: value.location.clone(),
                });
                let it = Enum { definition: definition(), values: values.collect(), closed: false };
                (short_name, "i32", Shape::Enum(it))
            }
            T::Struct(it) => {
                let is_union = it.kind == StructKind::Union;
                let fields = it.fields.iter().map(|field| self.field(field, is_union)).collect();
                let (definition, json) = (definition(), JsonForm::Object);
                let record = Record { definition, type_id: source, fields, is_union, json };
                (short_name, "struct", Shape::Record(record))
            }
        };
        Type { name: name.to_owned(), wire, shape }
    }

    fn field(&mut self, field: &thrift::Field, in_union: bool) -> Field {
        Field {
            member: Member {
                name: field.name.to_string(),
                number: field.id.into(),
                location: field.location.clone(),
            },
            json_name: field.name.to_string(),
            ty: self.id(field.type_id),
            presence: match field.requiredness {
                Requiredness::Required => Presence::Required,
                Requiredness::Optional => Presence::Optional,
                Requiredness::Unlabelled => Presence::Unlabelled,
            },
            oneof: in_union.then(String::new),
            delimited: false,
            default: field.default.as_ref().map(ToString::to_string),
            implicit_number: field.implicit_id,
        }
    }
}
