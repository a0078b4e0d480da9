//! A `.proto` file as its descriptor, without the orders that a registry's `normalize` changes.
//! The order of messages stays, since prefixes count them. Comments go, as Confluent drops them.

use prost_reflect::{DynamicMessage, ReflectMessage as _};
use serde_json::{Map, Value};

use crate::format::{Bundle, Source, protobuf};

/// The members of a descriptor whose order means nothing.
const UNORDERED: [&str; 10] = [
    "dependency",
    "publicDependency",
    "enumType",
    "service",
    "method",
    "extension",
    "extensionRange",
    "reservedRange",
    "reservedName",
    "oneofDecl",
];

pub fn describe(source: &Source, imports: &Bundle) -> Option<Value> {
    let file = protobuf::Schema::compile(source, imports).ok()?.descriptor().ok()?;
    // Only the file's own pool knows its custom options.
    let plain = file.file_descriptor_proto().descriptor();
    let shape = file.parent_pool().get_message_by_name(plain.full_name()).unwrap_or(plain);
    let whole = DynamicMessage::decode(shape, &file.encode_to_vec()[..]).ok()?;
    let mut described = serde_json::to_value(whole).ok()?;
    described.as_object_mut()?.remove("name");
    described["publicDependency"] =
        file.public_dependencies().map(|it| it.name().to_owned()).collect();
    normalise(&mut described);
    Some(described)
}

fn normalise(value: &mut Value) {
    let members = match value {
        Value::Array(items) => return items.iter_mut().for_each(normalise),
        Value::Object(members) => members,
        _ => return,
    };
    name_oneofs(members);
    for (name, member) in members.iter_mut().filter(|(name, _)| *name != "options") {
        normalise(member);
        let Value::Array(items) = member else { continue };
        let number = |item: &Value| item["number"].as_i64();
        match name.as_str() {
            "field" => items.sort_by_key(number),
            // An enum's first value is its default.
            "value" => items.get_mut(1..).unwrap_or_default().sort_by_key(number),
            // A map's entry type stands wherever its field did.
            "nestedType" => items.sort_by_cached_key(|nested| {
                (nested["options"]["mapEntry"] == true).then(|| nested["name"].to_string())
            }),
            name if UNORDERED.contains(&name) => items.sort_by_cached_key(Value::to_string),
            _ => {}
        }
    }
}

/// Has each field name its oneof, in place of counting to it.
fn name_oneofs(message: &mut Map<String, Value>) {
    let Some(oneofs) = message.get("oneofDecl").cloned() else { return };
    for field in message.get_mut("field").and_then(Value::as_array_mut).into_iter().flatten() {
        if let Some(index) = field["oneofIndex"].as_u64() {
            field["oneofIndex"] = oneofs[index as usize]["name"].clone();
        }
    }
}
