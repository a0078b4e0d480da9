//! What a type's name means in a file: protoc's search from the innermost scope outwards.

use std::collections::HashMap;
use std::sync::Arc;

use prost_types::{DescriptorProto, EnumDescriptorProto, FieldDescriptorProto};

use super::file::File;
use super::unit::{Unit, Units};
use crate::format::TypeId;
use crate::format::protobuf::model::{EnumId, Kind};

pub struct Names<'a> {
    /// The id of the file's first message, and of its first enum.
    pub first: usize,
    /// The file's own, by full name.
    pub own: HashMap<String, Kind>,
    pub visible: Vec<&'a Arc<Unit>>,
    /// Each package that the file can see, with the imports that are in it.
    packages: HashMap<&'a str, Vec<&'a Unit>>,
}

#[derive(Debug, thiserror::Error)]
pub enum NameError {
    #[error("name '{0}' is not defined")]
    Undefined(String),
    #[error("name '{0}' means '{1}' here, which is not defined; for the outer one, write '.{0}'")]
    Shadowed(String, String),
    #[error("name '{0}' is defined both in {1} and in {2}")]
    Twice(String, String, String),
    #[error("'{0}' is not a message")]
    NoMessage(String),
}

pub fn join(scope: &str, name: &str) -> String {
    if scope.is_empty() { name.to_owned() } else { [scope, ".", name].concat() }
}

/// From the outermost, which has no name.
fn scopes_around(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    // Not "", whose dangling pointer makes glibc's AVX-512 comparison very slow.
    std::iter::once(0).chain(memchr::memchr_iter(b'.', name.as_bytes())).map(|end| &name[..end])
}

impl<'a> Names<'a> {
    /// Gives out ids in the order in which the types will be built.
    pub fn new(file: &'a File, visible: Vec<&'a Arc<Unit>>, units: &Units) -> Self {
        let (proto, mut declared) = (&file.proto, [Vec::new(), Vec::new()]);
        list(proto.package(), &proto.message_type, &proto.enum_type, &mut declared);
        let [messages, enums] = declared;
        let first = units.reserve(messages.len().max(enums.len()));
        let messages = messages.into_iter().zip((first..).map(|id| Kind::Message(TypeId(id))));
        let enums = enums.into_iter().zip((first..).map(|id| Kind::Enum(EnumId(id))));
        let mut packages = HashMap::<_, Vec<_>>::new();
        let imports = visible.iter().map(|&unit| (unit.file.proto.package(), Some(&**unit)));
        for (package, unit) in imports.chain([(proto.package(), None)]) {
            scopes_around(package).for_each(|outer| _ = packages.entry(outer).or_default());
            packages.entry(package).or_default().extend(unit);
        }
        Self { first, own: messages.chain(enums).collect(), visible, packages }
    }

    /// The type that `name` stands for within `scope`.
    pub fn resolve(&self, scope: &str, name: &str) -> Result<Kind, NameError> {
        let undefined = || NameError::Undefined(name.to_owned());
        if let Some(full_name) = name.strip_prefix('.') {
            return self.find(full_name)?.ok_or_else(undefined);
        }
        let scopes = std::iter::once(scope).chain(scopes_around(scope).rev());
        let head = name.split('.').next().unwrap_or_default();
        for scope in scopes {
            let full_name = join(scope, name);
            if let Some(kind) = self.find(&full_name)? {
                return Ok(kind);
            }
            if head != name && !scope.is_empty() && self.is_scope(&join(scope, head)) {
                return Err(NameError::Shadowed(name.to_owned(), full_name));
            }
        }
        Err(undefined())
    }

    pub fn resolve_message(&self, scope: &str, name: &str) -> Result<TypeId, NameError> {
        match self.resolve(scope, name)? {
            Kind::Message(id) => Ok(id),
            Kind::Enum(_) | Kind::Scalar(_) => Err(NameError::NoMessage(name.to_owned())),
        }
    }

    /// The imports that declare a type of this name.
    pub fn imported(&self, full_name: &str) -> impl Iterator<Item = (&Unit, Kind)> {
        let near = scopes_around(full_name).map_while(|scope| self.packages.get(scope)).flatten();
        near.filter_map(|&unit| Some((unit, *unit.types.get(full_name)?)))
    }

    fn find(&self, full_name: &str) -> Result<Option<Kind>, NameError> {
        if let Some(&own) = self.own.get(full_name) {
            return Ok(Some(own));
        }
        let mut found = self.imported(full_name);
        match (found.next(), found.next()) {
            (Some((one, _)), Some((other, _))) => {
                let [one, other] = [one, other].map(|unit| unit.file.name().to_owned());
                Err(NameError::Twice(full_name.to_owned(), one, other))
            }
            (sole, _) => Ok(sole.map(|(_, kind)| kind)),
        }
    }

    /// Whether a type or a package has this name.
    fn is_scope(&self, name: &str) -> bool {
        self.packages.contains_key(name) || !matches!(self.find(name), Ok(None))
    }
}

/// Adds the full names of the messages, and of the enums.
fn list(
    scope: &str,
    messages: &[DescriptorProto],
    enums: &[EnumDescriptorProto],
    names: &mut [Vec<String>; 2],
) {
    names[1].extend(enums.iter().map(|declared| join(scope, declared.name())));
    for message in messages {
        let full_name = join(scope, message.name());
        names[0].push(full_name.clone());
        list(&full_name, &message.nested_type, &message.enum_type, names);
    }
}

/// Each field's member in ProtoJSON. Fields that would share one keep their own names.
pub fn json_names(fields: &[FieldDescriptorProto]) -> Vec<String> {
    let wanted = |field: &FieldDescriptorProto| {
        field.json_name.clone().unwrap_or_else(|| camel_case(field.name()))
    };
    let mut names: Vec<_> = fields.iter().map(wanted).collect();
    let mut order: Vec<_> = (0..names.len()).collect();
    order.sort_unstable_by_key(|&at| &names[at]);
    let shared = order.chunk_by(|&a, &b| names[a] == names[b]).filter(|group| group.len() > 1);
    for at in shared.flatten().copied().collect::<Vec<_>>() {
        fields[at].name().clone_into(&mut names[at]);
    }
    names
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let mut joined = words.next().unwrap_or_default().to_owned();
    for mut letters in words.map(str::chars) {
        joined.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        joined.extend(letters);
    }
    joined
}
