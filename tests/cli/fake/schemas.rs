//! What the fakes understand of schemas: little, but with no help from the code under test.

use std::collections::BTreeMap;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use prost::Message as _;
use prost_types::FileDescriptorProto;
use serde_json::Value;

const PRIMITIVES: [&str; 8] =
    ["null", "boolean", "int", "long", "float", "double", "bytes", "string"];

/// The text as a server prints it again, or `None` if it is invalid. `known` names its references.
pub fn reprint(kind: &str, text: &str, known: &[&str], sorts_keys: bool) -> Option<String> {
    if kind == "PROTOBUF" {
        let file = descriptor(text)?;
        let is_built_in =
            |path: &str| path.starts_with("google/") || path.starts_with("confluent/");
        let is_found = |path: &String| is_built_in(path) || known.contains(&&**path);
        let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n";
        return file.dependency.iter().all(is_found).then(|| {
            if text.contains(' ') { text.lines().map(words).collect() } else { text.to_owned() }
        });
    }
    let mut schema: Value = serde_json::from_str(text).ok()?;
    if sorts_keys {
        schema.sort_all_objects();
    }
    let is_valid = match kind {
        "AVRO" => is_defined(&schema, &mut known.iter().map(|name| short(name)).collect()),
        _ => kind == "JSON" && !schema["type"].is_number(),
    };
    is_valid.then(|| schema.to_string())
}

/// From source, or from the base64 that confluent-kafka registers, which is kept as it is.
fn descriptor(text: &str) -> Option<FileDescriptorProto> {
    match STANDARD.decode(text) {
        Ok(bytes) => FileDescriptorProto::decode(&bytes[..]).ok(),
        Err(_) => protox_parse::parse("schema.proto", text).ok(),
    }
}

fn short(name: &str) -> &str {
    name.rsplit('.').next().unwrap()
}

fn is_defined<'s>(schema: &'s Value, names: &mut Vec<&'s str>) -> bool {
    match schema {
        Value::String(name) => PRIMITIVES.contains(&&**name) || names.contains(&short(name)),
        Value::Array(branches) => branches.iter().all(|branch| is_defined(branch, names)),
        Value::Object(_) => {
            names.extend(schema["name"].as_str().map(short));
            match schema["type"].as_str() {
                Some("record") => fields(schema).all(|field| is_defined(&field["type"], names)),
                Some("array") => is_defined(&schema["items"], names),
                Some("map") => is_defined(&schema["values"], names),
                Some("enum" | "fixed") => true,
                _ => is_defined(&schema["type"], names),
            }
        }
        _ => false,
    }
}

fn fields(record: &Value) -> impl Iterator<Item = &Value> {
    record["fields"].as_array().into_iter().flatten()
}

/// Whether `level` lets `new` follow `old`, going by their top-level fields.
pub fn allows(level: &str, kind: &str, old: &str, new: &str) -> bool {
    match level.split('_').next().unwrap() {
        "BACKWARD" => reads(kind, new, old),
        "FORWARD" => reads(kind, old, new),
        "FULL" => reads(kind, new, old) && reads(kind, old, new),
        _ => matches!(level, "NONE" | "ALWAYS_COMPATIBLE"),
    }
}

fn reads(kind: &str, reader: &str, writer: &str) -> bool {
    if kind == "PROTOBUF" {
        let written = field_types(writer);
        let fits = |(number, read)| written.get(number).is_none_or(|other| other == read);
        return field_types(reader).iter().all(fits);
    }
    let [reader, writer] = [reader, writer].map(|text| text.parse::<Value>().unwrap_or_default());
    let fits = |field: &Value| match fields(&writer).find(|other| other["name"] == field["name"]) {
        Some(written) => written["type"] == field["type"],
        None => field.get("default").is_some(),
    };
    reader["type"] == writer["type"]
        && reader["name"] == writer["name"]
        && fields(&reader).all(fits)
}

fn field_types(text: &str) -> BTreeMap<i32, Option<i32>> {
    let file = descriptor(text).unwrap_or_default();
    let fields = file.message_type.iter().take(1).flat_map(|message| &message.field);
    fields.map(|field| (field.number(), field.r#type)).collect()
}
