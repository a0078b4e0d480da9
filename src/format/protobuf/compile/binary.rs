//! Schemas that are compiled already: descriptor sets, and the base64 that registries hold.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use prost::{DecodeError, Message as _};
use prost_reflect::{DynamicMessage, ReflectMessage as _, Value};
use prost_types::uninterpreted_option::NamePart;
use prost_types::{FileDescriptorProto, UninterpretedOption};

use super::edition::{EDITIONS, EditionError};
use super::file::File;
use crate::format::{Diagnostic, Source};
use crate::wire::Limit;

/// A `FileDescriptorSet` with its files undecoded, since prost-types would drop their features.
#[derive(prost::Message)]
struct Set {
    #[prost(bytes = "vec", repeated, tag = "1")]
    files: Vec<Vec<u8>>,
}

/// The fields of `FileDescriptorProto` that prost-types lacks.
#[derive(prost::Message)]
struct Edition {
    #[prost(int32, tag = "14")]
    number: i32,
    #[prost(string, repeated, tag = "15")]
    option_imports: Vec<String>,
}

/// The files that `source` describes, or `None` if it is `.proto` text.
pub fn files(source: &Source) -> Result<Option<Vec<File>>, Diagnostic> {
    let in_base64 =
        source.text().ok().filter(|text| !text.contains(';')).and_then(|text| {
            STANDARD.decode(text.split_ascii_whitespace().collect::<String>()).ok()
        });
    let bytes = in_base64.as_deref().unwrap_or(&source.bytes);
    // Both forms open with a tag that is also a line feed, but text has no other such tags.
    let is_tag = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    if (in_base64.is_none() && !bytes.starts_with(b"\n")) || !bytes.iter().any(is_tag) {
        return Ok(None);
    }
    let encoded = match Set::decode(bytes) {
        Ok(Set { files }) if files.first().is_some_and(|file| file.starts_with(b"\n")) => files,
        _ => vec![bytes.to_vec()],
    };
    match encoded.iter().map(|bytes| file(bytes, &source.name)).collect() {
        Err(_) if source.name.ends_with(".proto") && in_base64.is_none() => Ok(None),
        files => files.map(Some),
    }
}

fn file(bytes: &[u8], origin: &str) -> Result<File, Diagnostic> {
    let damaged = |error: DecodeError| {
        // Before the cause stands every field around it, which may be a hundred.
        let text = error.to_string();
        let cause = text.rsplit(": ").next().unwrap_or_default();
        let message = format_args!("this is neither .proto text nor a whole descriptor: {cause}");
        Diagnostic::in_file(origin, message)
    };
    let proto = FileDescriptorProto::decode(bytes).map_err(damaged)?;
    let name = proto.name.clone().unwrap_or_else(|| origin.to_owned());
    let packages = proto.package().matches('.').count() as u64;
    Limit::SchemaNesting.check(packages).map_err(|over| Diagnostic::in_file(origin, over))?;
    match proto.syntax() {
        "" | "proto2" | "proto3" => {
            let syntax = proto.syntax.clone().filter(|syntax| syntax == "proto3");
            Ok(File::new(&name, FileDescriptorProto { syntax, ..proto }, false))
        }
        "editions" => {
            let Edition { number, option_imports } = Edition::decode(bytes).map_err(damaged)?;
            if !EDITIONS.iter().any(|&(_, known)| known == number) {
                let message = EditionError::Unknown(format!("number {number} of {name}"));
                return Err(Diagnostic::in_file(origin, message));
            }
            let mut whole = DynamicMessage::decode(proto.descriptor(), bytes).map_err(damaged)?;
            spell_out_features(&mut whole);
            let proto = whole.transcode_to().map_err(damaged)?;
            let mut file = File::new(&name, FileDescriptorProto { syntax: None, ..proto }, true);
            file.option_imports = option_imports;
            Ok(file)
        }
        other => {
            Err(Diagnostic::in_file(origin, format_args!("unknown syntax {other:?} in {name}")))
        }
    }
}

/// Turns every `features` into options as the parser leaves them, so that one reading serves both.
fn spell_out_features(message: &mut DynamicMessage) {
    let features = message.get_field_by_name("features");
    let features = features.as_deref().and_then(Value::as_message);
    let settings = features.into_iter().flat_map(DynamicMessage::fields);
    let options: Vec<_> = settings
        .filter_map(|(feature, value)| {
            let value = match (feature.name(), value.as_enum_number()?) {
                // prost-reflect's `descriptor.proto` is from before this value got its number.
                ("utf8_validation", 3) => "NONE".to_owned(),
                (_, number) => feature
                    .kind()
                    .as_enum()?
                    .get_value(number)
                    .map_or_else(|| number.to_string(), |it| it.name().to_owned()),
            };
            let part = |name: &str| NamePart { name_part: name.to_owned(), is_extension: false };
            let option = UninterpretedOption {
                name: vec![part("features"), part(feature.name())],
                identifier_value: Some(value),
                ..Default::default()
            };
            Some(Value::Message(option.transcode_to_dynamic()))
        })
        .collect();
    if !options.is_empty() {
        message.set_field_by_name("uninterpreted_option", Value::List(options));
    }
    for (_, value) in message.fields_mut() {
        let items = match value {
            Value::List(items) => items.as_mut_slice(),
            single => std::slice::from_mut(single),
        };
        items.iter_mut().filter_map(Value::as_message_mut).for_each(spell_out_features);
    }
}
