//! Builds the model of one file: its declarations as they are written, linked by name.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use prost_types::field_descriptor_proto::{Label as ProtoLabel, Type};
use prost_types::{
    DescriptorProto, EnumDescriptorProto, FieldDescriptorProto, MethodDescriptorProto,
    UninterpretedOption,
};

use super::blocks::extend;
use super::check::check;
use super::features::{Features, is_true, plain_name};
use super::file::{File, tag};
use super::names::{NameError, Names, join, json_names};
use super::unit::{Declared, Imported, Unit, Units};
use crate::format::protobuf::model::{
    Enum, EnumId, EnumValue, Field, Kind, Label, Message, Method, Oneof, Presence, Reserved,
    Scalar, Service, Shortcut, Syntax, WellKnown, last_part,
};
use crate::format::{Diagnostic, Location, TypeId};
use crate::wire::Name;

/// The options of a declaration that protox has left as written.
macro_rules! options {
    ($declaration:expr) => {
        $declaration.options.as_ref().map_or(&[][..], |options| &options.uninterpreted_option)
    };
}

pub fn link(file: &Arc<File>, imports: Imported, units: &Units) -> Result<Unit, Diagnostic> {
    check(file)?;
    let names = Names::new(file, imports.visible(), units);
    let (missing, (messages, enums, extensions)) =
        (imports.missing().collect(), Default::default());
    let mut linker = Linker { names, missing, messages, enums, extensions };
    let declared = linker.file(file)?;
    linker.finish()?;
    let Linker { names: Names { first, own: types, .. }, messages, enums, extensions, .. } = linker;
    let (file, messages, enums) = (Arc::clone(file), messages.into(), enums.into());
    Ok(Unit { file, first, messages, enums, declared, types, extensions, imports })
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

    /// The scope in which this declaration stands.
    fn around(&self) -> &str {
        self.full_name.rsplit_once('.').map_or("", |(around, _)| around)
    }
}

struct Linker<'a> {
    names: Names<'a>,
    /// The places of the imports that were not found.
    missing: Vec<usize>,
    messages: Vec<Message>,
    enums: Vec<Enum>,
    /// Each with the message that it extends.
    extensions: Vec<(TypeId, Field)>,
}

impl Linker<'_> {
    fn file(&mut self, file: &File) -> Result<Declared, Diagnostic> {
        let proto = &file.proto;
        let features = Features::of(file.syntax).within(options!(proto));
        let features = features.map_err(|why| file.diagnose(&[tag::FILE_OPTIONS], why))?;
        let scope = Scope { file, path: vec![], full_name: proto.package().to_owned(), features };
        let enums = self.enums(&scope, tag::FILE_ENUM, &proto.enum_type)?;
        let messages = self.messages(&scope, tag::FILE_MESSAGE, &proto.message_type, &[])?;
        self.extend(&scope, tag::FILE_EXTENSION, &proto.extension)?;
        let first = self.names.first;
        let all_messages = first..first + self.messages.len();
        let mut by_name: Vec<_> = all_messages.clone().map(TypeId).collect();
        by_name.sort_by_key(|id| &self.messages[id.0 - first].full_name);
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
        let ranges = proto.extension_range.iter();
        let extension_numbers = ranges.map(|it| it.start()..it.end()).collect();
        self.ensure_unique(scope)?;
        let at = self.messages.len();
        let nested_enums = self.enums(scope, tag::MESSAGE_ENUM, &proto.enum_type)?;
        self.messages.push(Message {
            full_name: scope.full_name.clone(),
            package: scope.file.proto.package().to_owned(),
            location: scope.location(),
            is_map_entry: is_map_entry(proto) && are_key_and_value(&fields),
            fields,
            oneofs,
            reserved: Reserved { numbers, names: proto.reserved_name.clone() },
            nested: Vec::new(),
            nested_enums,
            extension_numbers,
            is_written,
            well_known: None,
        });
        self.messages[at].nested =
            self.messages(scope, tag::MESSAGE_NESTED, &proto.nested_type, &proto.field)?;
        self.extend(scope, tag::MESSAGE_EXTENSION, &proto.extension)?;
        Ok(TypeId(self.names.first + at))
    }

    fn ensure_unique(&self, scope: &Scope<'_>) -> Result<(), Diagnostic> {
        self.names.imported(&scope.full_name).next().map_or(Ok(()), |(other, _)| {
            Err(scope.error(&format!("is already defined in {}", other.file.name())))
        })
    }

    fn fields(
        &self,
        scope: &Scope<'_>,
        proto: &DescriptorProto,
    ) -> Result<(Vec<Field>, Vec<Oneof>), Diagnostic> {
        let (mut fields, mut oneofs, mut places) = (Vec::new(), Vec::new(), HashMap::new());
        for ((field, json_name), at) in proto.field.iter().zip(json_names(&proto.field)).zip(0..) {
            let mut around = Cow::Borrowed(scope);
            let mut oneof = None;
            if let Some(index) = field.oneof_index.filter(|_| !field.proto3_optional())
                && let Some(declared) = proto.oneof_decl.get(index as usize)
            {
                let group = scope.child([tag::MESSAGE_ONEOF, index], "", options!(declared))?;
                around.to_mut().features = group.features;
                oneof = Some(*places.entry(index).or_insert_with(|| {
                    let name = declared.name().to_owned();
                    oneofs.push(Oneof { name, location: group.location() });
                    oneofs.len() - 1
                }));
            }
            let inner = around.child([tag::MESSAGE_FIELD, at], field.name(), options!(field))?;
            let field = self.field(&inner, field)?;
            fields.push(Field { json_name: Name::new(&json_name), oneof, ..field });
        }
        fields.sort_by_key(|field| field.number);
        Ok((fields, oneofs))
    }

    fn field(&self, scope: &Scope<'_>, proto: &FieldDescriptorProto) -> Result<Field, Diagnostic> {
        let kind = match Scalar::of(proto.r#type()) {
            _ if !proto.type_name().is_empty() => {
                let found = self.names.resolve(scope.around(), proto.type_name());
                found.map_err(|why| self.blame(scope, tag::FIELD_TYPE_NAME, &why))?
            }
            Some(scalar) if proto.r#type.is_some() => Kind::Scalar(scalar),
            _ => return Err(scope.error("has no type")),
        };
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
        let delimited = is_message && (features.delimited || proto.r#type() == Type::Group);
        Ok(Field {
            json_name: name.clone(),
            name,
            number: proto.number() as u32,
            kind,
            label,
            presence,
            oneof: None,
            packed: packed && presence == Presence::Repeated && kind.is_packable(),
            delimited,
            utf8: features.utf8,
            default: proto.default_value.clone(),
            is_extension,
            shortcut: Shortcut::of(kind, delimited, features.utf8),
            location: scope.location(),
        })
    }

    /// A name that is not defined may be in an import that is missing. Those whose path hints at
    /// the name are blamed, or else all.
    fn blame(&self, scope: &Scope<'_>, tag: i32, why: &NameError) -> Diagnostic {
        let name = match why {
            NameError::Undefined(name) | NameError::Shadowed(name, _)
                if !self.missing.is_empty() =>
            {
                name
            }
            _ => return scope.file.diagnose(&[&scope.path[..], &[tag]].concat(), why),
        };
        let is_likely = |&at: &usize| {
            let path = scope.file.proto.dependency[at].trim_end_matches(".proto").replace('_', "");
            let (stem, name) = (path.rsplit('/').next(), last_part(name));
            stem.is_some_and(|stem| stem.eq_ignore_ascii_case(name))
        };
        let likely: Vec<_> = self.missing.iter().copied().filter(is_likely).collect();
        let mut error = scope.file.lacks(if likely.is_empty() { &self.missing } else { &likely });
        error.message += &format!(" (name '{name}' is not defined)");
        error
    }

    fn message_named(&self, scope: &Scope<'_>, tag: i32, name: &str) -> Result<TypeId, Diagnostic> {
        self.names.resolve_message(scope.around(), name).map_err(|why| self.blame(scope, tag, &why))
    }

    fn extend(
        &mut self,
        outer: &Scope<'_>,
        tag: i32,
        protos: &[FieldDescriptorProto],
    ) -> Result<(), Diagnostic> {
        for (proto, at) in protos.iter().zip(0..) {
            let scope = outer.child([tag, at], proto.name(), options!(proto))?;
            let extended = self.message_named(&scope, tag::FIELD_EXTENDEE, proto.extendee())?;
            let field = self.field(&scope, proto)?;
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
        let first = self.names.first + self.enums.len();
        for (proto, at) in protos.iter().zip(0..) {
            let scope = outer.child([tag, at], proto.name(), options!(proto))?;
            self.ensure_unique(&scope)?;
            self.enums.push(enumeration(&scope, proto)?);
        }
        Ok((first..first + protos.len()).map(EnumId).collect())
    }

    fn services(&self, file: &Scope<'_>) -> Result<Vec<Service>, Diagnostic> {
        let mut services = Vec::new();
        for (proto, at) in file.file.proto.service.iter().zip(0..) {
            let scope = file.child([tag::FILE_SERVICE, at], proto.name(), &[])?;
            let method = |(written, at): (&MethodDescriptorProto, i32)| {
                let scope = scope.child([tag::SERVICE_METHOD, at], written.name(), &[])?;
                Ok(Method {
                    name: written.name().to_owned(),
                    input: self.message_named(&scope, tag::METHOD_INPUT, written.input_type())?,
                    output: self.message_named(
                        &scope,
                        tag::METHOD_OUTPUT,
                        written.output_type(),
                    )?,
                    client_streaming: written.client_streaming(),
                    server_streaming: written.server_streaming(),
                    idempotency: idempotency(written).to_owned(),
                    location: scope.location(),
                })
            };
            let methods =
                proto.method.iter().zip(0..).map(method).collect::<Result<_, Diagnostic>>()?;
            services.push(Service { full_name: scope.full_name, methods });
        }
        Ok(services)
    }

    fn find_message(&self, id: TypeId) -> Option<&Message> {
        let own = id.0.checked_sub(self.names.first).and_then(|at| self.messages.get(at));
        own.or_else(|| self.names.visible.iter().find_map(|unit| unit.message(id)))
    }

    fn find_enum(&self, id: EnumId) -> Option<&Enum> {
        let own = id.0.checked_sub(self.names.first).and_then(|at| self.enums.get(at));
        own.or_else(|| self.names.visible.iter().find_map(|unit| unit.enumeration(id)))
    }

    /// Settles what needs every type to be there: extensions, defaults, maps and well-known types.
    fn finish(&mut self) -> Result<(), Diagnostic> {
        for (extended, field) in std::mem::take(&mut self.extensions) {
            self.check_default(&field)?;
            if let Some(Message { extension_numbers, full_name, .. }) = self.find_message(extended)
                && !extension_numbers.iter().any(|range| range.contains(&(field.number as i32)))
            {
                let why = format_args!("{full_name} has no extension range for {}", field.number);
                return Err(Diagnostic::new(field.location, why));
            }
            match extended.0.checked_sub(self.names.first).and_then(|at| self.messages.get_mut(at))
            {
                Some(own) => extend(own, field)?,
                None => self.extensions.push((extended, field)),
            }
        }
        for message in &mut self.messages {
            message.is_map_entry = message.key_and_value().is_some();
        }
        for at in 0..self.messages.len() {
            let mut fields = std::mem::take(&mut self.messages[at].fields);
            for field in &mut fields {
                self.check_default(field)?;
                let is_entry = |id| self.find_message(id).is_some_and(|it| it.is_map_entry);
                if field.is_repeated() && matches!(field.kind, Kind::Message(id) if is_entry(id)) {
                    (field.presence, field.label, field.delimited) = (Presence::Map, None, false);
                }
                if self.messages[at].is_map_entry {
                    (field.presence, field.label) = (Presence::Explicit, None);
                }
            }
            fields.shrink_to_fit();
            let message = &mut self.messages[at];
            message.fields = fields;
            message.well_known = WellKnown::of(message);
        }
        Ok(())
    }

    /// The parser has checked those of scalars.
    fn check_default(&self, field: &Field) -> Result<(), Diagnostic> {
        let Some(default) = &field.default else { return Ok(()) };
        let is_among = |it: &Enum| it.values.iter().any(|value| value.name.as_str() == default);
        match field.kind {
            Kind::Scalar(_) => Ok(()),
            Kind::Enum(id) if self.find_enum(id).is_some_and(is_among) => Ok(()),
            Kind::Enum(_) | Kind::Message(_) => {
                let why = format_args!("invalid default value '{default}' for {}", field.name);
                Err(Diagnostic::new(field.location.clone(), why))
            }
        }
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
