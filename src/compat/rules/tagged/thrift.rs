//! A Thrift schema in the shared model.

use std::collections::HashMap;

use super::integer::Integer;
use super::model::{
    Definition, Enum, Field, Id, JsonForm, Member, Model, Package, Presence, Record, Shape, Type,
};
use crate::compat::rules::methods::{Exchange, Method};
use crate::compat::scope::Part;
use crate::format::protobuf::Utf8;
use crate::format::thrift::{self, Requiredness, Schema, StructKind};
use crate::format::{Location, TypeId};

impl Model {
    pub fn of_thrift(schema: &Schema, part: &Part, file: &Location) -> Self {
        let mut restater = Restater { schema, ids: HashMap::new(), sources: Vec::new() };
        let is_service = |id: &TypeId| schema.as_service(*id).is_some();
        let chosen = schema.declared().iter().copied().filter(|&id| part.has(schema.type_name(id)));
        let (mut services, data): (Vec<_>, Vec<_>) = chosen.partition(is_service);
        services.extend(part.root().filter(is_service));
        let root = part.root().filter(|id| !is_service(id)).map(|id| (id, restater.id(id)));
        let declared = data.into_iter().map(|id| restater.id(id)).collect();
        let mut methods = Vec::new();
        for service in services {
            methods.extend(schema.functions(service).map(|it| restater.method(service, it)));
        }
        let mut types = Vec::new();
        while let Some(&source) = restater.sources.get(types.len()) {
            types.push(restater.restate(source));
        }
        let packages = schema.namespaces().iter().map(|namespace| Package {
            label: format!("namespace {}", namespace.scope),
            name: namespace.name.clone(),
            location: namespace.location.clone(),
        });
        let mut model = Self {
            is_protobuf: false,
            types,
            root: None,
            declared,
            extended: Vec::new(),
            packages: packages.collect(),
            methods: Vec::new(),
            location: file.clone(),
        };
        model.root = root.map(|(source, id)| {
            model.as_record(id, schema.type_name(source), schema.location(source))
        });
        methods.into_iter().for_each(|method| model.add_method(method));
        model
    }

    fn add_method(&mut self, method: Method<Id>) {
        for &call in &method.payloads {
            self.types[call].name.clone_from(&method.name);
            if let Shape::Record(record) = &mut self.types[call].shape {
                record.type_id = None;
                // A caller that finds no result in a reply throws.
                let results = record.fields.iter_mut().filter(|field| field.member.number == 0);
                results.for_each(|field| field.presence = Presence::Required);
            }
        }
        self.methods.push(method);
    }

    /// A payload that is a container is judged as the only field of a record.
    fn as_record(&mut self, id: Id, name: &str, location: &Location) -> Id {
        if self.record(id).is_some() {
            return id;
        }
        let field = Field::synthetic("value", 1, id, location);
        let record = Record::synthetic(Definition::new(name, "", location), vec![field]);
        self.types.push(Type {
            name: name.to_owned(),
            wire: "struct",
            shape: Shape::Record(record),
        });
        self.types.len() - 1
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

    fn method(&mut self, service: TypeId, function: &thrift::Function) -> Method<Id> {
        let replies = self.schema.as_struct(function.result).into_iter().flat_map(|it| &it.fields);
        let (values, thrown): (Vec<_>, Vec<_>) = replies.map(|it| it.id).partition(|&id| id == 0);
        let exchange = match values[..] {
            _ if function.oneway => Exchange::Oneway,
            [] => Exchange::Void,
            _ => Exchange::Unary,
        };
        let promises = if thrown.is_empty() {
            String::new()
        } else {
            format!(" that throws under the ids {thrown:?}")
        };
        let service = self.schema.type_name(service);
        Method {
            namespace: String::new(),
            name: format!("{}.{}", service.rsplit('.').next().unwrap_or(service), function.name),
            exchange,
            promises,
            payloads: vec![self.id(function.arguments), self.id(function.result)],
            location: function.location.clone(),
        }
    }

    fn restate(&mut self, source: TypeId) -> Type {
        use thrift::Type as T;
        let schema = self.schema;
        let full_name = schema.type_name(source);
        // An include's prefix is its file name, which says nothing about the type.
        let short_name = full_name.rsplit('.').next().unwrap_or(full_name);
        let definition = || Definition::new(full_name, "", schema.location(source));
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
                let record = Record { definition, type_id: Some(source), fields, is_union, json };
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
