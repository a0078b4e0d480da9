//! Avro with every name in full. This works on the JSON, so that it also serves for the schemas
//! that registries hold but no library would compile.

use serde_json::{Map, Value};

const PRIMITIVES: [&str; 8] =
    ["null", "boolean", "int", "long", "float", "double", "bytes", "string"];
/// These mean nothing on a type that has no name, and Java leaves them out when it prints one.
const OF_NAMED_TYPES: [&str; 4] = ["name", "namespace", "aliases", "doc"];

pub fn normalise(mut schema: Value) -> Value {
    any_type(&mut schema, "");
    schema
}

/// A normalised schema without what Java's `Schema.equals` overlooks.
pub fn without_annotations(mut schema: Value) -> Value {
    let mut open = vec![&mut schema];
    while let Some(part) = open.pop() {
        match part {
            Value::Array(parts) => open.extend(parts),
            Value::Object(members) => {
                let is_enum = members.contains_key("symbols");
                members.retain(|name, _| match name.as_str() {
                    "doc" | "aliases" => false,
                    name => !(is_enum && name == "default"),
                });
                let holds_types =
                    |name: &str| matches!(name, "type" | "fields" | "items" | "values");
                open.extend(
                    members.iter_mut().filter(|(name, _)| holds_types(name)).map(|(_, it)| it),
                );
            }
            _ => {}
        }
    }
    schema
}

fn any_type(schema: &mut Value, namespace: &str) {
    match schema {
        Value::String(name) if !PRIMITIVES.contains(&name.as_str()) => qualify(name, namespace),
        Value::Array(branches) => branches.iter_mut().for_each(|it| any_type(it, namespace)),
        Value::Object(members) => {
            let inner = match members.get("type").and_then(Value::as_str) {
                Some("record" | "error" | "enum" | "fixed") => {
                    return named_type(members, namespace);
                }
                Some("array") => "items",
                Some("map") => "values",
                _ => "type",
            };
            members.retain(|name, _| !OF_NAMED_TYPES.contains(&name.as_str()));
            let is_only_a_wrapper = members.len() == 1;
            let Some(inner) = members.get_mut(inner) else { return };
            any_type(inner, namespace);
            if is_only_a_wrapper {
                *schema = inner.take();
            }
        }
        _ => {}
    }
}

fn named_type(members: &mut Map<String, Value>, enclosing: &str) {
    let declared = members.remove("namespace");
    let Some(Value::String(name)) = members.get_mut("name") else { return };
    qualify(name, declared.as_ref().and_then(Value::as_str).unwrap_or(enclosing));
    let namespace = name.rsplit_once('.').map_or("", |(namespace, _)| namespace).to_owned();
    tidy(members, &namespace);
    let fields = members.get_mut("fields").and_then(Value::as_array_mut).into_iter().flatten();
    for field in fields.filter_map(Value::as_object_mut) {
        field.retain(|name, value| !(name == "order" && value == "ascending"));
        tidy(field, "");
        field.get_mut("type").into_iter().for_each(|it| any_type(it, &namespace));
    }
}

/// Sorts the aliases, and drops a doc or a list of aliases that says nothing.
fn tidy(members: &mut Map<String, Value>, namespace: &str) {
    if let Some(Value::Array(aliases)) = members.get_mut("aliases") {
        aliases.iter_mut().for_each(|alias| any_type(alias, namespace));
        aliases.sort_by_key(Value::to_string);
        aliases.dedup();
    }
    members.retain(|name, value| {
        let is_blank = value.is_null() || value.as_array().is_some_and(Vec::is_empty);
        !(is_blank && matches!(name.as_str(), "doc" | "aliases"))
    });
}

fn qualify(name: &mut String, namespace: &str) {
    if let Some(bare) = name.strip_prefix('.') {
        *name = bare.to_owned();
    } else if !name.contains('.') && !namespace.is_empty() {
        *name = format!("{namespace}.{name}");
    }
}
