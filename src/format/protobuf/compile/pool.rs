//! A schema as prost-reflect's descriptors, without the options that it would refuse.

use std::collections::{HashMap, HashSet};

use prost_reflect::{DescriptorPool, FileDescriptor};
use prost_types::{DescriptorProto, EnumDescriptorProto, FileDescriptorProto, UninterpretedOption};

use super::features::plain_name;
use super::load::{Files, Member};
use super::names::json_names;
use crate::format::Diagnostic;

/// Which options are kept.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Keep {
    All,
    /// Those that `descriptor.proto` declares.
    Standard,
}

/// Features that are newer than prost-reflect's `descriptor.proto`, and concern only compilers.
const NEWER_FEATURES: [&str; 2] = ["enforce_naming_style", "default_symbol_visibility"];

/// The root file with as many of its options as can be interpreted.
pub fn describe(files: &Files) -> Result<FileDescriptor, Diagnostic> {
    let pool = build(files, Keep::All).or_else(|_| build(files, Keep::Standard))?;
    let root = files.0.last().and_then(|root| pool.get_file_by_name(&root.path));
    root.ok_or_else(|| files.root().file.diagnose(&[], "it has no name"))
}

fn build(files: &Files, keep: Keep) -> Result<DescriptorPool, Diagnostic> {
    let paths: HashMap<_, _> = files.0.iter().map(|it| (it.unit.first, &it.path)).collect();
    let proto = |Member { unit, path, .. }: &Member| {
        // prost-reflect follows `import public` for one step only, so it is given the further ones.
        let mut visible = unit.imports.visible();
        let direct = unit.imports.0.iter().flatten();
        let near: HashSet<_> = direct.clone().map(|it| it.first).collect();
        let exported: HashSet<_> = direct.flat_map(|it| it.exports()).map(|it| it.first).collect();
        visible.retain(|it| near.contains(&it.first) || !exported.contains(&it.first));
        let is_public = |first| unit.exports().any(|export| export.first == first);
        let public = visible.iter().zip(0..).filter(|(it, _)| is_public(it.first));
        keep.file(FileDescriptorProto {
            name: Some(path.clone()),
            public_dependency: public.map(|(_, at)| at).collect(),
            dependency: visible
                .iter()
                .filter_map(|it| paths.get(&it.first).copied())
                .cloned()
                .collect(),
            weak_dependency: Vec::new(),
            ..unit.file.proto.clone()
        })
    };
    let mut pool = DescriptorPool::new();
    pool.add_file_descriptor_protos(files.0.iter().map(proto)).map_err(|error| {
        let member = files.0.iter().find(|it| Some(it.path.as_str()) == error.file());
        let file = &member.map_or(files.root(), |it| &it.unit).file;
        file.diagnose(error.path().unwrap_or_default(), &error)
    })?;
    Ok(pool)
}

/// Applies `$keep` to the `options` of a declaration, whose types share no trait.
macro_rules! sift {
    ($keep:expr, $declaration:expr) => {
        if let Some(options) = &mut $declaration.options {
            options.uninterpreted_option.retain(|option| $keep.keeps(option));
        }
    };
}

impl Keep {
    fn keeps(self, option: &UninterpretedOption) -> bool {
        match plain_name(option)[..] {
            [] => self == Self::All,
            ["features", feature] => !NEWER_FEATURES.contains(&feature),
            _ => true,
        }
    }

    fn file(self, mut file: FileDescriptorProto) -> FileDescriptorProto {
        sift!(self, file);
        file.message_type.iter_mut().for_each(|message| self.message(message));
        file.enum_type.iter_mut().for_each(|declared| self.enumeration(declared));
        file.extension.iter_mut().for_each(|field| sift!(self, field));
        for service in &mut file.service {
            sift!(self, service);
            service.method.iter_mut().for_each(|method| sift!(self, method));
        }
        file
    }

    fn message(self, message: &mut DescriptorProto) {
        sift!(self, message);
        let json_names = json_names(&message.field);
        for (field, json_name) in message.field.iter_mut().zip(json_names) {
            field.json_name = Some(json_name);
        }
        message.field.iter_mut().chain(&mut message.extension).for_each(|field| sift!(self, field));
        message.oneof_decl.iter_mut().for_each(|oneof| sift!(self, oneof));
        message.extension_range.iter_mut().for_each(|range| range.options = None);
        message.nested_type.iter_mut().for_each(|nested| self.message(nested));
        message.enum_type.iter_mut().for_each(|declared| self.enumeration(declared));
    }

    fn enumeration(self, declared: &mut EnumDescriptorProto) {
        sift!(self, declared);
        declared.value.iter_mut().for_each(|value| sift!(self, value));
    }
}
