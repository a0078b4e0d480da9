//! protoc's rules on names and numbers, as far as one file can break them by itself.

use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};

use prost_types::{DescriptorProto, EnumDescriptorProto, FieldDescriptorProto};

use super::features::{is_true, plain_name};
use super::file::{File, tag};
use super::names::join;
use crate::format::Diagnostic;

const FIELD_NUMBERS: RangeInclusive<i32> = 1..=(1 << 29) - 1;
const PROTOBUFS_OWN_NUMBERS: RangeInclusive<i32> = 19_000..=19_999;

#[derive(Debug, thiserror::Error)]
enum Breach<'a> {
    #[error("name '{0}' is defined twice")]
    NameTwice(String),
    #[error("a declaration has no name")]
    Nameless,
    #[error("invalid field number '{0}'")]
    BadNumber(i32),
    #[error("field number '{0}' is already used")]
    NumberTwice(i32),
    #[error("{0} has the number {1}, which is reserved")]
    Reserved(&'a str, i32),
    #[error("{0} has the number {1}, which is set aside for extensions")]
    AmongExtensions(&'a str, i32),
    #[error("{0} is in a oneof that is not declared")]
    NoOneof(&'a str),
    #[error("enums must have at least one value")]
    EmptyEnum,
    #[error("enum number '{0}' has already been used; to allow that, set allow_alias")]
    Alias(i32),
}

pub fn check(file: &File) -> Result<(), Diagnostic> {
    let proto = &file.proto;
    let mut scope = Scope::new(file, Vec::new(), proto.package().to_owned());
    scope.enums(tag::FILE_ENUM, &proto.enum_type)?;
    scope.messages(tag::FILE_MESSAGE, &proto.message_type)?;
    scope.fields(tag::FILE_EXTENSION, &proto.extension)?;
    for (service, at) in proto.service.iter().zip(0..) {
        let mut inner = scope.enter([tag::FILE_SERVICE, at], service.name())?;
        for (method, at) in service.method.iter().zip(0..) {
            inner.declare(&[tag::SERVICE_METHOD, at], method.name())?;
        }
    }
    Ok(())
}

struct Scope<'a> {
    file: &'a File,
    path: Vec<i32>,
    full_name: String,
    names: HashSet<&'a str>,
}

impl<'a> Scope<'a> {
    fn new(file: &'a File, path: Vec<i32>, full_name: String) -> Self {
        Self { file, path, full_name, names: HashSet::new() }
    }

    fn ensure(&self, holds: bool, step: &[i32], breach: Breach<'_>) -> Result<(), Diagnostic> {
        if holds { Ok(()) } else { Err(self.file.diagnose(&[&self.path, step].concat(), breach)) }
    }

    fn declare(&mut self, step: &[i32], name: &'a str) -> Result<(), Diagnostic> {
        if self.names.insert(name) {
            return self.ensure(!name.is_empty(), step, Breach::Nameless);
        }
        let step = [step, &[tag::NAME]].concat();
        self.ensure(false, &step, Breach::NameTwice(join(&self.full_name, name)))
    }

    fn enter(&mut self, step: [i32; 2], name: &'a str) -> Result<Self, Diagnostic> {
        self.declare(&step, name)?;
        Ok(Self::new(self.file, [&self.path[..], &step].concat(), join(&self.full_name, name)))
    }

    fn messages(&mut self, tag: i32, messages: &'a [DescriptorProto]) -> Result<(), Diagnostic> {
        let mut numbered = messages.iter().zip(0..);
        numbered.try_for_each(|(it, at)| self.enter([tag, at], it.name())?.message(it))
    }

    fn message(&mut self, message: &'a DescriptorProto) -> Result<(), Diagnostic> {
        self.fields(tag::MESSAGE_FIELD, &message.field)?;
        let mut numbers = HashSet::new();
        for (field, at) in message.field.iter().zip(0..) {
            let (name, number) = (field.name(), field.number());
            let step = [tag::MESSAGE_FIELD, at, tag::FIELD_NUMBER];
            let reserved = message.reserved_range.iter().map(|it| it.start()..it.end());
            let extensions = message.extension_range.iter().map(|it| it.start()..it.end());
            let has_oneof = |index| (index as usize) < message.oneof_decl.len();
            self.ensure(numbers.insert(number), &step, Breach::NumberTwice(number))?;
            self.ensure(is_outside(reserved, number), &step, Breach::Reserved(name, number))?;
            self.ensure(
                is_outside(extensions, number),
                &step,
                Breach::AmongExtensions(name, number),
            )?;
            self.ensure(field.oneof_index.is_none_or(has_oneof), &step, Breach::NoOneof(name))?;
        }
        for (oneof, at) in message.oneof_decl.iter().zip(0..) {
            self.declare(&[tag::MESSAGE_ONEOF, at], oneof.name())?;
        }
        self.enums(tag::MESSAGE_ENUM, &message.enum_type)?;
        self.messages(tag::MESSAGE_NESTED, &message.nested_type)?;
        self.fields(tag::MESSAGE_EXTENSION, &message.extension)
    }

    fn fields(&mut self, tag: i32, fields: &'a [FieldDescriptorProto]) -> Result<(), Diagnostic> {
        for (field, at) in fields.iter().zip(0..) {
            self.declare(&[tag, at], field.name())?;
            let number = field.number();
            let is_legal =
                FIELD_NUMBERS.contains(&number) && !PROTOBUFS_OWN_NUMBERS.contains(&number);
            self.ensure(is_legal, &[tag, at, tag::FIELD_NUMBER], Breach::BadNumber(number))?;
        }
        Ok(())
    }

    /// As in C++, an enum's values are named in the scope around it.
    fn enums(&mut self, tag: i32, enums: &'a [EnumDescriptorProto]) -> Result<(), Diagnostic> {
        for (declared, at) in enums.iter().zip(0..) {
            self.declare(&[tag, at], declared.name())?;
            self.ensure(!declared.value.is_empty(), &[tag, at], Breach::EmptyEnum)?;
            let (mut numbers, allows_aliases) = (HashSet::new(), allows_aliases(declared));
            for (value, place) in declared.value.iter().zip(0..) {
                let (step, number) = ([tag, at, tag::ENUM_VALUE, place], value.number());
                let mut reserved = declared.reserved_range.iter();
                let is_reserved = reserved.any(|it| (it.start()..=it.end()).contains(&number));
                self.declare(&step, value.name())?;
                self.ensure(
                    numbers.insert(number) || allows_aliases,
                    &step,
                    Breach::Alias(number),
                )?;
                self.ensure(!is_reserved, &step, Breach::Reserved(value.name(), number))?;
            }
        }
        Ok(())
    }
}

fn is_outside(mut ranges: impl Iterator<Item = Range<i32>>, number: i32) -> bool {
    !ranges.any(|range| range.contains(&number))
}

fn allows_aliases(declared: &EnumDescriptorProto) -> bool {
    declared.options.as_ref().is_some_and(|options| {
        let mut written = options.uninterpreted_option.iter();
        options.allow_alias() || written.any(|it| plain_name(it) == ["allow_alias"] && is_true(it))
    })
}
