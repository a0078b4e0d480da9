//! Which of a folder's files are schemas.

use std::path::Path;

use serde_json::Value;

use crate::format::{Cache, Language, Needs, Source, connect, json, pulsar};

/// Larger files count only if they have a schema's extension.
pub const LARGEST_WITHOUT_EXTENSION: u64 = 4 << 20;

/// Code, prose, pictures and archives, which are not worth opening.
const OTHER_EXTENSIONS: &str = "adoc c cc class cpp cs css csv dart ex gif go gz h hpp html ico \
    jar java jpeg jpg js jsx kt lock md o pdf php png py pyc pyi rb rs rst scala sh so sql sum svg \
    swift toml ts tsx xml zip";

pub enum Recognised {
    Schema,
    /// It might be taken for one. Completes "which …".
    LookAlike(&'static str),
    Other,
}

pub fn may_be_schema(path: &Path) -> bool {
    let is_other = |it: &str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(it));
    !OTHER_EXTENSIONS.split(' ').any(is_other)
}

pub fn recognise(path: &Path, source: &Source) -> Recognised {
    match (Language::of_extension(path), source.text()) {
        (Some(Some(_)), _) | (Some(None), Err(_)) => Recognised::Schema,
        (Some(None), Ok(text)) => of_json(text),
        (None, Ok(text)) if text.trim_start().starts_with('{') => match of_json(text) {
            // Such as a template, or JSON lines.
            Recognised::Schema if Needs::of(source, &Cache::default()).is_none() => {
                Recognised::LookAlike("looks like a schema, but does not parse")
            }
            recognised => recognised,
        },
        (None, Ok(text)) => of_text(source, text),
        (None, Err(_)) => Recognised::Other,
    }
}

fn of_json(text: &str) -> Recognised {
    let describes_api =
        |it: &Value| ["swagger", "openapi", "asyncapi"].map(|key| it[key].is_string());
    match json::parse_keeping_last(text.as_bytes()) {
        Ok(it) if describes_api(&it).contains(&true) => {
            Recognised::LookAlike("describes an API, and is not a schema")
        }
        Ok(it) if is_like_a_schema(&it) => Recognised::Schema,
        // It may be a broken schema, and then must be reported.
        Err(_)
            if mentions(text, "$ref $defs definitions properties type enum allOf anyOf oneOf") =>
        {
            Recognised::Schema
        }
        Ok(_) => Recognised::LookAlike("is not a schema"),
        Err(_) => Recognised::LookAlike("is neither JSON nor a schema"),
    }
}

fn of_text(source: &Source, text: &str) -> Recognised {
    let has_line = |start: &str, word: &str| {
        text.lines().any(|line| line.starts_with(start) && line.contains(word))
    };
    if Needs::of(source, &Cache::default())
        .is_some_and(|it| [Language::Protobuf, Language::Thrift].contains(&it.language))
    {
        Recognised::Schema
    } else if has_line("syntax", "\"proto") {
        Recognised::LookAlike("looks like Protobuf, but does not parse")
    } else if has_line("$schema:", "json-schema.org")
        || has_line("\"$schema\":", "json-schema.org")
        || (has_line("type:", "object") && has_line("properties:", ""))
        || (has_line("type:", "record") && has_line("fields:", ""))
    {
        Recognised::LookAlike("is a schema in YAML; convert it to JSON to have it checked")
    } else {
        Recognised::Other
    }
}

fn mentions(text: &str, members: &str) -> bool {
    members.split(' ').any(|member| text.contains(&format!("\"{member}\"")))
}

/// Data has members such as `items` and `properties` too, but not in a schema's shape.
fn is_like_a_schema(document: &Value) -> bool {
    const TYPES: &str = "null boolean int long float double bytes string record error enum \
                         fixed array map object number integer";
    let is_subschema = |it: &Value| it.is_object() || it.is_boolean();
    let is_keyword = |(name, value): (&String, &Value)| match (name.as_str(), value) {
        // Settings name the schema that they keep to.
        ("$schema", Value::String(uri)) => uri.contains("json-schema.org"),
        ("$ref", Value::String(_)) | ("const", _) => true,
        ("properties" | "definitions" | "$defs" | "patternProperties", Value::Object(members)) => {
            members.values().all(is_subschema)
        }
        ("items" | "not" | "additionalProperties", _) => is_subschema(value),
        ("required" | "enum" | "allOf" | "anyOf" | "oneOf", Value::Array(_)) => true,
        ("fields" | "symbols", Value::Array(_)) => document["name"].is_string(),
        ("type", _) => is_like_a_schema(value),
        ("protocol", Value::String(_)) => Language::is_protocol(document),
        // A registry's reply, whose schema is to be taken out.
        ("schema", Value::String(text)) => text.starts_with('{') || text.starts_with("syntax"),
        _ => false,
    };
    match document {
        Value::Bool(_) => true,
        Value::String(name) => TYPES.split(' ').any(|it| it == name),
        Value::Array(branches) => {
            branches.iter().any(|it| !it.is_boolean() && is_like_a_schema(it))
        }
        Value::Object(members) => {
            members.iter().any(is_keyword)
                || pulsar::recognises(document)
                || connect::recognises(document)
        }
        Value::Null | Value::Number(_) => false,
    }
}
