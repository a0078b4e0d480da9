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
pub struct Layouts(HashMap<TypeId, Layout>);

#[derive(Debug)]
pub struct Layout {
    pub descriptor: MessageDescriptor,
    /// Places in the message's fields.
    by_name: HashMap<String, usize>,
    by_json_name: HashMap<String, usize>,
}

impl Layouts {
    pub fn new(messages: &[(TypeId, &Message)]) -> Result<Self, DescriptorError> {
        let message_type = messages.iter().map(|(TypeId(id), message)| DescriptorProto {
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
        let layouts = pool.all_messages().zip(messages).map(|(descriptor, &(id, message))| {
            let by = |style| message.fields.iter().map(move |it| it.member(style).to_string());
            let [by_name, by_json_name] =
                [Style::Plain, Style::Spec].map(|it| by(it).zip(0..).collect());
            (id, Layout { descriptor, by_name, by_json_name })
        });
        Ok(Self(layouts.collect()))
    }
}

impl Index<TypeId> for Layouts {
    type Output = Layout;

    fn index(&self, id: TypeId) -> &Layout {
        &self.0[&id]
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
        Kind::Scalar(Scalar::String) => (Type::Bytes, None),
        Kind::Scalar(scalar) => (scalar.described(), None),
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
