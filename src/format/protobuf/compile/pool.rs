//! Hands the files to prost-reflect, without what it would refuse and no payload depends on.

use std::collections::HashSet;

use prost_reflect::{DescriptorError, DescriptorPool, FileDescriptor};
use prost_types::{
    DescriptorProto, EnumDescriptorProto, FieldDescriptorProto, FileDescriptorProto,
    UninterpretedOption,
};

use super::features::plain_name;
use super::load::Files;
use crate::format::Diagnostic;

/// Which options are kept.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Keep {
    All,
    /// Those that `descriptor.proto` declares.
    Standard,
    /// Only what names and numbers are checked by.
    Least,
}

/// Features that are newer than prost-reflect's `descriptor.proto`, and concern only compilers.
const NEWER_FEATURES: [&str; 2] = ["enforce_naming_style", "default_symbol_visibility"];

/// A pool in which every name is resolved and every number checked.
pub fn resolve(files: &Files) -> Result<DescriptorPool, Diagnostic> {
    build(files, Keep::Least)
}

/// The root file with as many of its options as can be interpreted.
pub fn describe(files: &Files) -> Result<FileDescriptor, Diagnostic> {
    let pool = build(files, Keep::All).or_else(|_| build(files, Keep::Standard))?;
    let root = files.root();
    pool.get_file_by_name(root.proto.name()).ok_or_else(|| root.diagnose(&[], "it has no name"))
}

fn build(files: &Files, keep: Keep) -> Result<DescriptorPool, Diagnostic> {
    let protos = files.all.iter().map(|file| keep.file(file.proto.clone()));
    let mut pool = DescriptorPool::new();
    pool.add_file_descriptor_protos(protos).map_err(|error| diagnose(files, &error))?;
    Ok(pool)
}

fn diagnose(files: &Files, error: &DescriptorError) -> Diagnostic {
    let file = files.all.iter().find(|file| Some(file.proto.name()) == error.file());
    let found = file.unwrap_or(files.root()).diagnose(error.path().unwrap_or_default(), error);
    let missing = files.missing.iter().find(|it| it.location.file == found.location.file);
    match missing {
        Some(missing) if found.message.ends_with("is not defined") => missing.clone(),
        _ => found,
    }
}

/// Applies `$keep` to the `options` of a declaration, whose types share no trait.
macro_rules! sift {
    ($keep:expr, $declaration:expr) => {
        match &mut $declaration.options {
            Some(options) if $keep != Keep::Least => {
                options.uninterpreted_option.retain(|option| $keep.keeps(option));
            }
            options => *options = None,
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
        if self == Self::Least {
            // prost-reflect holds proto3 to a rule on similar field names that protoc has dropped.
            file.syntax = None;
        }
        sift!(self, file);
        file.message_type.iter_mut().for_each(|message| self.message(message));
        file.enum_type.iter_mut().for_each(|declared| self.enumeration(declared));
        file.extension.iter_mut().for_each(|field| self.field(field));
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
        message.field.iter_mut().chain(&mut message.extension).for_each(|field| self.field(field));
        message.oneof_decl.iter_mut().for_each(|oneof| sift!(self, oneof));
        message.extension_range.iter_mut().for_each(|range| range.options = None);
        message.nested_type.iter_mut().for_each(|nested| self.message(nested));
        message.enum_type.iter_mut().for_each(|declared| self.enumeration(declared));
    }

    fn field(self, field: &mut FieldDescriptorProto) {
        sift!(self, field);
        // No reader needs a default, and prost-reflect panics on some bad escapes in one.
        if self == Self::Least && field.type_name.is_none() {
            field.default_value = None;
        }
    }

    fn enumeration(self, declared: &mut EnumDescriptorProto) {
        if let Some(options) = &mut declared.options {
            options.uninterpreted_option.retain(|option| match self {
                Self::Least => plain_name(option) == ["allow_alias"],
                _ => self.keeps(option),
            });
        }
        declared.value.iter_mut().for_each(|value| sift!(self, value));
    }
}

/// Each field's member in ProtoJSON. Fields that would share one keep their own names.
pub fn json_names(fields: &[FieldDescriptorProto]) -> Vec<String> {
    let wanted = |field: &FieldDescriptorProto| {
        field.json_name.clone().unwrap_or_else(|| camel_case(field.name()))
    };
    let mut seen = HashSet::new();
    let shared: HashSet<_> =
        fields.iter().map(wanted).filter(|name| !seen.insert(name.clone())).collect();
    let name = |field| Some(wanted(field)).filter(|name| !shared.contains(name));
    fields.iter().map(|field| name(field).unwrap_or_else(|| field.name().to_owned())).collect()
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
