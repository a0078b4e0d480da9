//! Builds the model: declarations as they are written, linked by the names that the pool resolved.

use std::collections::HashMap;
use std::ops::Range;

use prost_reflect::{DescriptorPool, Kind as PoolKind, MessageDescriptor};
use prost_types::field_descriptor_proto::{Label as ProtoLabel, Type};
use prost_types::{
    DescriptorProto, EnumDescriptorProto, FieldDescriptorProto, MethodDescriptorProto,
    UninterpretedOption,
};

use super::features::{Features, is_true, plain_name};
use super::file::{File, tag};
use super::load::Files;
use super::pool;
use crate::format::protobuf::model::{
    Enum, EnumId, EnumValue, Field, Kind, Label, Message, Method, Oneof, Presence, Reserved,
    Scalar, Service, Syntax, WellKnown, last_part,
};
use crate::format::{Diagnostic, Location, TypeId};
use crate::wire::Name;

#[derive(Debug, Default)]
pub struct Model {
    pub messages: Vec<Message>,
    pub enums: Vec<Enum>,
    pub message_ids: HashMap<String, TypeId>,
    /// In the order of [`Files::all`].
    pub files: Vec<Declared>,
}

/// What one file declares.
#[derive(Debug)]
pub struct Declared {
    /// At its top level.
    pub messages: Vec<TypeId>,
    pub enums: Vec<EnumId>,
    pub services: Vec<Service>,
    /// At any level. Each message comes before those inside it.
    pub all_messages: Range<usize>,
    /// The same, sorted by full name.
    pub by_name: Vec<TypeId>,
}

/// The options of a declaration that protox has left as written.
macro_rules! options {
    ($declaration:expr) => {
        $declaration.options.as_ref().map_or(&[][..], |options| &options.uninterpreted_option)
    };
}

impl Model {
    pub fn link(files: &Files) -> Result<Self, Diagnostic> {
        let pool = pool::resolve(files)?;
        let mut linker = Linker { pool, ..Linker::default() };
        files.all.iter().for_each(|file| {
            linker.number(file.proto.package(), &file.proto.message_type, &file.proto.enum_type)
        });
        for file in &files.all {
            let declared = linker.file(file)?;
            linker.model.files.push(declared);
        }
        linker.finish()
    }
}

/// A declaration's place, and what it inherits.
#[derive(Clone)]
struct Scope<'a> {
    file: &'a File,
    path: Vec<i32>,
    full_name: String,
    features: Features,
}

impl Scope<'_> {
    /// The scope of the declaration that is at `step` in this one.
    fn child(
        &self,
        step: [i32; 2],
        name: &str,
        options: &[UninterpretedOption],
    ) -> Result<Self, Diagnostic> {
        let path = [&self.path[..], &step].concat();
        let features =
            self.features.within(options).map_err(|why| self.file.diagnose(&path, why))?;
        Ok(Self { file: self.file, path, full_name: join(&self.full_name, name), features })
    }

    fn location(&self) -> Location {
        self.file.location(&[&self.path[..], &[tag::NAME]].concat())
    }

    fn error(&self, message: &str) -> Diagnostic {
        self.file.diagnose(&self.path, format_args!("{} {message}", self.full_name))
    }
}

fn join(scope: &str, name: &str) -> String {
    if scope.is_empty() { name.to_owned() } else { format!("{scope}.{name}") }
}

#[derive(Default)]
struct Linker {
    pool: DescriptorPool,
    model: Model,
    enum_ids: HashMap<String, EnumId>,
    /// Each with the message that it extends.
    extensions: Vec<(TypeId, Field)>,
}

impl Linker {
    /// Gives out ids in the order in which the types will be built.
    fn number(&mut self, scope: &str, messages: &[DescriptorProto], enums: &[EnumDescriptorProto]) {
        for declared in enums {
            self.enum_ids.insert(join(scope, declared.name()), EnumId(self.enum_ids.len()));
        }
        for message in messages {
            let full_name = join(scope, message.name());
            let ids = &mut self.model.message_ids;
            ids.insert(full_name.clone(), TypeId(ids.len()));
            self.number(&full_name, &message.nested_type, &message.enum_type);
        }
    }

    fn file(&mut self, file: &File) -> Result<Declared, Diagnostic> {
        let proto = &file.proto;
        let features = Features::of(file.syntax).within(options!(proto));
        let features = features.map_err(|why| file.diagnose(&[tag::FILE_OPTIONS], why))?;
        let scope = Scope { file, path: vec![], full_name: proto.package().to_owned(), features };
        let first = self.model.messages.len();
        let enums = self.enums(&scope, tag::FILE_ENUM, &proto.enum_type)?;
        let messages = self.messages(&scope, tag::FILE_MESSAGE, &proto.message_type, &[])?;
        self.extend(&scope, tag::FILE_EXTENSION, &proto.extension)?;
        let all_messages = first..self.model.messages.len();
        let mut by_name: Vec<_> = all_messages.clone().map(TypeId).collect();
        by_name.sort_by_key(|id| &self.model.messages[id.0].full_name);
        Ok(Declared { messages, enums, services: self.services(&scope)?, all_messages, by_name })
    }

    /// `fields` are those of the message around, which may have implied some of `protos`.
    fn messages(
        &mut self,
        outer: &Scope<'_>,
        tag: i32,
        protos: &[DescriptorProto],
        fields: &[FieldDescriptorProto],
    ) -> Result<Vec<TypeId>, Diagnostic> {
        let users: HashMap<_, _> =
            fields.iter().rev().map(|field| (last_part(field.type_name()), field)).collect();
        let mut ids = Vec::new();
        for (proto, at) in protos.iter().zip(0..) {
            let mut scope = outer.child([tag, at], proto.name(), options!(proto))?;
            let user = users.get(proto.name());
            if let Some(map) = user.filter(|_| is_map_entry(proto)) {
                let features = outer.child([tag, at], "", options!(map))?.features;
                scope.features = Features { delimited: false, ..features };
            }
            let is_implied = proto.options.as_ref().is_some_and(|options| options.map_entry())
                || user.is_some_and(|field| field.r#type() == Type::Group);
            ids.push(self.message(&scope, proto, !(is_implied && scope.file.is_from_text()))?);
        }
        Ok(ids)
    }

    fn message(
        &mut self,
        scope: &Scope<'_>,
        proto: &DescriptorProto,
        is_written: bool,
    ) -> Result<TypeId, Diagnostic> {
        let (fields, oneofs) = self.fields(scope, proto)?;
        let ranges = proto.reserved_range.iter();
        let numbers = ranges.map(|it| it.start().into()..=i64::from(it.end()) - 1).collect();
        let id = TypeId(self.model.messages.len());
        let nested_enums = self.enums(scope, tag::MESSAGE_ENUM, &proto.enum_type)?;
        self.model.messages.push(Message {
            full_name: scope.full_name.clone(),
            package: scope.file.proto.package().to_owned(),
            location: scope.location(),
            is_map_entry: is_map_entry(proto) && are_key_and_value(&fields),
            fields,
            oneofs,
            reserved: Reserved { numbers, names: proto.reserved_name.clone() },
            nested: Vec::new(),
            nested_enums,
            is_written,
            well_known: None,
        });
        self.model.messages[id.0].nested =
            self.messages(scope, tag::MESSAGE_NESTED, &proto.nested_type, &proto.field)?;
        self.extend(scope, tag::MESSAGE_EXTENSION, &proto.extension)?;
        Ok(id)
    }

    fn fields(
        &self,
        scope: &Scope<'_>,
        proto: &DescriptorProto,
    ) -> Result<(Vec<Field>, Vec<Oneof>), Diagnostic> {
        let resolved = self.pool.get_message_by_name(&scope.full_name);
        let (mut fields, mut oneofs, mut places) = (Vec::new(), Vec::new(), HashMap::new());
        for ((field, json_name), at) in
            proto.field.iter().zip(pool::json_names(&proto.field)).zip(0..)
        {
            let mut around = scope.clone();
            let mut oneof = None;
            if let Some(index) = field.oneof_index.filter(|_| !field.proto3_optional())
                && let Some(declared) = proto.oneof_decl.get(index as usize)
            {
                let group = scope.child([tag::MESSAGE_ONEOF, index], "", options!(declared))?;
                around.features = group.features;
                oneof = Some(*places.entry(index).or_insert_with(|| {
                    let name = declared.name().to_owned();
                    oneofs.push(Oneof { name, location: group.location() });
                    oneofs.len() - 1
                }));
            }
            let inner = around.child([tag::MESSAGE_FIELD, at], field.name(), options!(field))?;
            let kind = resolved.as_ref().and_then(|it| it.get_field(field.number() as u32));
            let field = self.field(&inner, field, kind.map(|found| found.kind()))?;
            fields.push(Field { json_name: Name::new(&json_name), oneof, ..field });
        }
        fields.sort_by_key(|field| field.number);
        Ok((fields, oneofs))
    }

    fn field(
        &self,
        scope: &Scope<'_>,
        proto: &FieldDescriptorProto,
        kind: Option<PoolKind>,
    ) -> Result<Field, Diagnostic> {
        let kind =
            kind.and_then(|kind| self.kind(&kind)).ok_or_else(|| scope.error("has no type"))?;
        let Scope { features, file, .. } = scope;
        let is_message = matches!(kind, Kind::Message(_));
        let is_extension = proto.extendee.is_some();
        let presence = match proto.label() {
            _ if proto.oneof_index.is_some() => Presence::Explicit,
            ProtoLabel::Repeated => Presence::Repeated,
            ProtoLabel::Required => Presence::Required,
            _ if is_extension => Presence::Explicit,
            _ if is_message && features.presence == Presence::Implicit => Presence::Explicit,
            _ => features.presence,
        };
        let is_labelled = proto.proto3_optional()
            || (file.syntax == Syntax::Proto2 && proto.oneof_index.is_none());
        let label = match proto.label() {
            ProtoLabel::Repeated => Some(Label::Repeated),
            ProtoLabel::Required => Some(Label::Required),
            ProtoLabel::Optional => is_labelled.then_some(Label::Optional),
        };
        let packed = proto.options.as_ref().and_then(|it| it.packed).unwrap_or(features.packed);
        let name = match is_extension {
            true => Name::new(&format!("[{}]", scope.full_name)),
            false => Name::new(proto.name()),
        };
        Ok(Field {
            json_name: name.clone(),
            name,
            number: proto.number() as u32,
            kind,
            label,
            presence,
            oneof: None,
            packed: packed && presence == Presence::Repeated && kind.is_packable(),
            delimited: is_message && (features.delimited || proto.r#type() == Type::Group),
            utf8: features.utf8,
            default: proto.default_value.clone(),
            is_extension,
            location: scope.location(),
        })
    }

    fn kind(&self, kind: &PoolKind) -> Option<Kind> {
        Some(Kind::Scalar(match kind {
            PoolKind::Message(message) => return self.message_id(message).map(Kind::Message),
            PoolKind::Enum(it) => {
                return self.enum_ids.get(it.full_name()).copied().map(Kind::Enum);
            }
            PoolKind::Double => Scalar::Double,
            PoolKind::Float => Scalar::Float,
            PoolKind::Int32 => Scalar::Int32,
            PoolKind::Int64 => Scalar::Int64,
            PoolKind::Uint32 => Scalar::Uint32,
            PoolKind::Uint64 => Scalar::Uint64,
            PoolKind::Sint32 => Scalar::Sint32,
            PoolKind::Sint64 => Scalar::Sint64,
            PoolKind::Fixed32 => Scalar::Fixed32,
            PoolKind::Fixed64 => Scalar::Fixed64,
            PoolKind::Sfixed32 => Scalar::Sfixed32,
            PoolKind::Sfixed64 => Scalar::Sfixed64,
            PoolKind::Bool => Scalar::Bool,
            PoolKind::String => Scalar::String,
            PoolKind::Bytes => Scalar::Bytes,
        }))
    }

    fn message_id(&self, message: &MessageDescriptor) -> Option<TypeId> {
        self.model.message_ids.get(message.full_name()).copied()
    }

    fn extend(
        &mut self,
        outer: &Scope<'_>,
        tag: i32,
        protos: &[FieldDescriptorProto],
    ) -> Result<(), Diagnostic> {
        for (proto, at) in protos.iter().zip(0..) {
            let scope = outer.child([tag, at], proto.name(), options!(proto))?;
            let resolved = self.pool.get_extension_by_name(&scope.full_name);
            let extended =
                resolved.as_ref().and_then(|it| self.message_id(&it.containing_message()));
            let extended = extended.ok_or_else(|| scope.error("extends no message"))?;
            let field = self.field(&scope, proto, resolved.map(|found| found.kind()))?;
            self.extensions.push((extended, field));
        }
        Ok(())
    }

    fn enums(
        &mut self,
        outer: &Scope<'_>,
        tag: i32,
        protos: &[EnumDescriptorProto],
    ) -> Result<Vec<EnumId>, Diagnostic> {
        let first = self.model.enums.len();
        for (proto, at) in protos.iter().zip(0..) {
            let scope = outer.child([tag, at], proto.name(), options!(proto))?;
            self.model.enums.push(enumeration(&scope, proto)?);
        }
        Ok((first..self.model.enums.len()).map(EnumId).collect())
    }

    fn services(&self, file: &Scope<'_>) -> Result<Vec<Service>, Diagnostic> {
        let mut services = Vec::new();
        for (proto, at) in file.file.proto.service.iter().zip(0..) {
            let scope = file.child([tag::FILE_SERVICE, at], proto.name(), &[])?;
            let Some(resolved) = self.pool.get_service_by_name(&scope.full_name) else { continue };
            let methods = resolved.methods().zip(&proto.method).zip(0..).filter_map(
                |((method, written), at)| {
                    Some(Method {
                        name: method.name().to_owned(),
                        input: self.message_id(&method.input())?,
                        output: self.message_id(&method.output())?,
                        client_streaming: method.is_client_streaming(),
                        server_streaming: method.is_server_streaming(),
                        idempotency: idempotency(written).to_owned(),
                        location: scope.child([tag::SERVICE_METHOD, at], "", &[]).ok()?.location(),
                    })
                },
            );
            let methods = methods.collect();
            services.push(Service { full_name: scope.full_name, methods });
        }
        Ok(services)
    }

    /// Settles what needs every message to be there: extensions, maps and well-known types.
    fn finish(mut self) -> Result<Model, Diagnostic> {
        let messages = &mut self.model.messages;
        for (extended, field) in self.extensions {
            let Message { fields, full_name, .. } = &mut messages[extended.0];
            match fields.binary_search_by_key(&field.number, |other| other.number) {
                Err(at) => fields.insert(at, field),
                // Custom options clash in the wild, and protoc only warns of it.
                Ok(_) if full_name.starts_with("google.protobuf.") => {}
                Ok(at) => {
                    let (name, other, number) = (field.name, &fields[at].name, field.number);
                    let message =
                        format_args!("{name} and {other} are both {number} in {full_name}");
                    return Err(Diagnostic::new(field.location, message));
                }
            }
        }
        let entries: Vec<_> = messages.iter().map(|it| it.key_and_value().is_some()).collect();
        for (message, &is_entry) in messages.iter_mut().zip(&entries) {
            message.is_map_entry = is_entry;
            for field in &mut message.fields {
                if field.is_repeated() && matches!(field.kind, Kind::Message(id) if entries[id.0]) {
                    (field.presence, field.label, field.delimited) = (Presence::Map, None, false);
                }
                if is_entry {
                    (field.presence, field.label) = (Presence::Explicit, None);
                }
            }
            message.well_known = WellKnown::of(message);
        }
        Ok(self.model)
    }
}

fn enumeration(scope: &Scope<'_>, proto: &EnumDescriptorProto) -> Result<Enum, Diagnostic> {
    let closed = scope.features.closed_enums;
    if !closed && proto.value.first().is_none_or(|first| first.number() != 0) {
        return Err(scope.error("is an open enum, so its first value must be 0"));
    }
    let mut values = Vec::new();
    for (value, at) in proto.value.iter().zip(0..) {
        let location = scope.child([tag::ENUM_VALUE, at], "", &[])?.location();
        values.push(EnumValue { name: Name::new(value.name()), number: value.number(), location });
    }
    let mut by_number: Vec<_> = values.iter().map(|value| value.number).zip(0..).collect();
    by_number.sort_unstable();
    by_number.dedup_by_key(|&mut (number, _)| number);
    let numbers = proto.reserved_range.iter().map(|it| it.start().into()..=it.end().into());
    Ok(Enum {
        full_name: scope.full_name.clone(),
        package: scope.file.proto.package().to_owned(),
        location: scope.location(),
        values,
        reserved: Reserved { numbers: numbers.collect(), names: proto.reserved_name.clone() },
        closed,
        by_number,
        is_null: scope.full_name == "google.protobuf.NullValue",
    })
}

fn idempotency(method: &MethodDescriptorProto) -> &str {
    let written = options!(method).iter().find(|it| plain_name(it) == ["idempotency_level"]);
    let compiled = method.options.as_ref().map(|options| options.idempotency_level());
    written.map_or(compiled.unwrap_or_default().as_str_name(), |it| it.identifier_value())
}

/// Implied by `map<,>`, or written out with the option, as registries print compiled schemas.
fn is_map_entry(proto: &DescriptorProto) -> bool {
    proto.options.as_ref().is_some_and(|options| options.map_entry())
        || options!(proto).iter().any(|it| plain_name(it) == ["map_entry"] && is_true(it))
}

fn are_key_and_value(fields: &[Field]) -> bool {
    let [key, value] = fields else { return false };
    let can_be_key = |scalar| !matches!(scalar, Scalar::Float | Scalar::Double | Scalar::Bytes);
    (key.number, value.number) == (1, 2)
        && matches!(key.kind, Kind::Scalar(scalar) if can_be_key(scalar))
        && !fields.iter().any(|field| field.is_repeated() || field.oneof.is_some())
}
