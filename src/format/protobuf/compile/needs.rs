//! What a file imports and declares, found without following any import.

use std::collections::HashSet;

use prost::Message as _;
use prost_types::{DescriptorProto, FieldDescriptorProto};

use super::load::given;
use crate::format::{Cache, Declaration, Diagnostic, Source};

/// Of a descriptor set, those that it does not hold itself.
pub fn imports(source: &Source, cache: &Cache) -> Result<Vec<String>, Diagnostic> {
    let files = given(source, cache)?;
    let held: HashSet<_> = files.iter().map(|file| file.proto.name()).collect();
    let paths = files.iter().flat_map(|file| &file.proto.dependency);
    Ok(paths.filter(|path| !held.contains(path.as_str())).cloned().collect())
}

pub fn declarations(source: &Source, cache: &Cache) -> Option<Vec<Declaration>> {
    let [file] = &given(source, cache).ok()?[..] else { return None };
    let proto = &file.proto;
    // Its own names count as mentions, since an import that gains one of them clashes with it.
    let declare = |names: Vec<&str>, content, types: Vec<&str>| {
        let parts = types.iter().chain(&names).flat_map(|name| name.split('.'));
        let mentions = parts.filter(|it| !it.is_empty()).map(str::to_owned).collect();
        Declaration { names: names.into_iter().map(str::to_owned).collect(), content, mentions }
    };
    let head = (file.syntax, proto.package(), &proto.dependency, &proto.public_dependency);
    let head = format!("{head:?} {:?}", proto.options).into_bytes();
    let mut all = vec![declare(Vec::new(), head, Vec::new())];
    for message in &proto.message_type {
        let (mut names, mut types, mut pending) = (vec![message.name()], Vec::new(), vec![message]);
        while let Some(DescriptorProto { field, extension, nested_type, .. }) = pending.pop() {
            names.extend(extension.iter().flat_map(extended));
            types.extend(field.iter().chain(extension).map(FieldDescriptorProto::type_name));
            pending.extend(nested_type);
        }
        all.push(declare(names, message.encode_to_vec(), types));
    }
    for it in &proto.enum_type {
        let names = it.value.iter().map(|value| value.name()).chain([it.name()]);
        all.push(declare(names.collect(), it.encode_to_vec(), Vec::new()));
    }
    for it in &proto.extension {
        let names = extended(it).chain([it.name()]);
        all.push(declare(names.collect(), it.encode_to_vec(), vec![it.type_name()]));
    }
    for it in &proto.service {
        let types = it.method.iter().flat_map(|method| [method.input_type(), method.output_type()]);
        all.push(declare(vec![it.name()], it.encode_to_vec(), types.collect()));
    }
    Some(all)
}

/// An extension is a part of the message that it extends, and of those around that.
fn extended(extension: &FieldDescriptorProto) -> impl Iterator<Item = &str> {
    extension.extendee().split('.').filter(|it| !it.is_empty())
}
