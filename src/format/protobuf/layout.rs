//! The descriptors that prost-reflect encodes with.
//!
//! They keep only what shows on the wire: all is proto2, a map is a list of entries, an extension
//! is a field, an enum is an `int32` and a string is bytes. So exactly the values that the writer
//! sets are written, in the order it sets them, whatever the syntax or edition.

use std::collections::HashMap;
use std::ops::Index;

use prost_reflect::{DescriptorError, DescriptorPool, MessageDescriptor};
use prost_types::field_descriptor_proto::{Label, Type};
use prost_types::{DescriptorProto, FieldDescriptorProto, FieldOptions, FileDescriptorProto};

use super::model::{Field, Kind, Message, Scalar};
use crate::format::{Style, TypeId};

#[derive(Debug)]
pub struct Layouts(Vec<Layout>);

#[derive(Debug)]
pub struct Layout {
    pub descriptor: MessageDescriptor,
    /// Places in the message's fields.
    by_name: HashMap<String, usize>,
    by_json_name: HashMap<String, usize>,
}

impl Layouts {
    pub fn new(messages: &[Message]) -> Result<Self, DescriptorError> {
        let message_type = messages.iter().enumerate().map(|(id, message)| DescriptorProto {
            name: Some(format!("m{id}")),
            field: message.fields.iter().map(describe).collect(),
            ..Default::default()
        });
        let mut pool = DescriptorPool::new();
        pool.add_file_descriptor_proto(FileDescriptorProto {
            name: Some("layouts".to_owned()),
            message_type: message_type.collect(),
            ..Default::default()
        })?;
        let layouts = pool.all_messages().zip(messages).map(|(descriptor, message)| {
            let by = |style| message.fields.iter().map(move |it| it.member(style).to_string());
            Layout {
                descriptor,
                by_name: by(Style::Plain).zip(0..).collect(),
                by_json_name: by(Style::Spec).zip(0..).collect(),
            }
        });
        Ok(Self(layouts.collect()))
    }
}

impl Index<TypeId> for Layouts {
    type Output = Layout;

    fn index(&self, id: TypeId) -> &Layout {
        &self.0[id.0]
    }
}

impl Layout {
    /// The place of the field that a member names. Either name will do; the style's own wins.
    pub fn place(&self, member: &str, style: Style) -> Option<usize> {
        let (own, other) = match style {
            Style::Plain => (&self.by_name, &self.by_json_name),
            Style::Spec => (&self.by_json_name, &self.by_name),
        };
        own.get(member).or_else(|| other.get(member)).copied()
    }
}

fn describe(field: &Field) -> FieldDescriptorProto {
    let (kind, type_name) = match field.kind {
        Kind::Message(TypeId(id)) => {
            (if field.delimited { Type::Group } else { Type::Message }, Some(format!(".m{id}")))
        }
        Kind::Enum(_) => (Type::Int32, None),
        Kind::Scalar(scalar) => (scalar_type(scalar), None),
    };
    FieldDescriptorProto {
        name: Some(format!("f{}", field.number)),
        number: Some(field.number as i32),
        label: Some(if field.is_repeated() { Label::Repeated } else { Label::Optional }.into()),
        r#type: Some(kind.into()),
        type_name,
        options: field.packed.then(|| FieldOptions { packed: Some(true), ..Default::default() }),
        ..Default::default()
    }
}

fn scalar_type(scalar: Scalar) -> Type {
    match scalar {
        Scalar::Double => Type::Double,
        Scalar::Float => Type::Float,
        Scalar::Int32 => Type::Int32,
        Scalar::Int64 => Type::Int64,
        Scalar::Uint32 => Type::Uint32,
        Scalar::Uint64 => Type::Uint64,
        Scalar::Sint32 => Type::Sint32,
        Scalar::Sint64 => Type::Sint64,
        Scalar::Fixed32 => Type::Fixed32,
        Scalar::Fixed64 => Type::Fixed64,
        Scalar::Sfixed32 => Type::Sfixed32,
        Scalar::Sfixed64 => Type::Sfixed64,
        Scalar::Bool => Type::Bool,
        Scalar::String | Scalar::Bytes => Type::Bytes,
    }
}
