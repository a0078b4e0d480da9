//! From a Connect schema to Avro's JSON. Every part keeps its place in the Connect file.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::format::avro::names::absolute;
use crate::format::json::document::Place;
use crate::format::json::{Content, Json};
use crate::format::{Diagnostic, fit};

/// Connect's types, and the Avro type that holds each.
pub const TYPES: [(&str, &str); 12] = [
    ("boolean", "boolean"),
    ("int8", "int"),
    ("int16", "int"),
    ("int32", "int"),
    ("int64", "long"),
    ("float", "float"),
    ("double", "double"),
    ("string", "string"),
    ("bytes", "bytes"),
    ("array", "array"),
    ("map", "map"),
    ("struct", "record"),
];

/// The attribute that marks a record as the entry of a map whose keys are not plain strings.
pub const ENTRY_MARK: &str = "connect.internal.type";
const UNNAMED_STRUCT: &str = "io.confluent.connect.avro.ConnectDefault";
const MAP_ENTRY: &str = "io.confluent.connect.avro.MapEntry";

pub fn to_avro(schema: Place<'_>) -> Result<Json, Diagnostic> {
    Translator::default().any(schema)
}

type Members = Vec<(String, Json)>;

#[derive(Default)]
struct Translator {
    /// For each name, the contents of the records that asked for it. Connect repeats a struct
    /// wherever it is used, and lets different ones share a name; Avro does neither.
    records: HashMap<String, HashMap<String, usize>>,
}

impl Translator {
    fn any(&mut self, schema: Place<'_>) -> Result<Json, Diagnostic> {
        let ty = self.required(schema)?;
        if !is_optional(schema) {
            return Ok(ty);
        }
        let null = Json::placed("null".into(), ty.offset);
        let branches = if default_of(schema).is_some() { vec![ty, null] } else { vec![null, ty] };
        Ok(Json { offset: schema.json.offset, content: Content::List(branches) })
    }

    fn required(&mut self, schema: Place<'_>) -> Result<Json, Diagnostic> {
        let keyword = schema.require("type", "a Connect schema")?;
        let Some(&(connect, avro)) = TYPES.iter().find(|row| keyword.json.as_str() == Some(row.0))
        else {
            let known = TYPES.map(|row| row.0).join(", ");
            return Err(keyword.diagnose(format_args!("expected a Connect type: {known}")));
        };
        let mut members = vec![member(schema, "type", avro)];
        match connect {
            "struct" => return self.structure(schema),
            "map" => members = self.map(schema)?,
            "array" => {
                members.push(("items".into(), self.any(schema.require("items", "an array")?)?));
            }
            "int8" | "int16" => members.push(member(schema, "connect.type", connect)),
            _ => {}
        }
        members.extend(attributes(schema));
        Ok(object(schema, members))
    }

    fn structure(&mut self, schema: Place<'_>) -> Result<Json, Diagnostic> {
        let fields = schema.require("fields", "a struct")?;
        let name = schema.json.text_of("name").filter(|name| !name.is_empty());
        let content = fields.json.to_value().to_string();
        self.record(schema, name.unwrap_or(UNNAMED_STRUCT), content, attributes(schema), |this| {
            let field = |field: Place<'_>| {
                this.field(field, field.require("field", "a field of a struct")?.json.clone())
            };
            fields.items()?.map(field).collect()
        })
    }

    fn map(&mut self, schema: Place<'_>) -> Result<Members, Diagnostic> {
        let (keys, values) = (schema.require("keys", "a map")?, schema.require("values", "a map")?);
        if keys.json.text_of("type") == Some("string") && !is_optional(keys) {
            return Ok(vec![member(schema, "type", "map"), ("values".into(), self.any(values)?)]);
        }
        let content = json!([keys.json.to_value(), values.json.to_value()]).to_string();
        let mark = vec![member(schema, ENTRY_MARK, "MapEntry")];
        let entry = self.record(schema, MAP_ENTRY, content, mark, |this| {
            let field = |(name, part): (&str, Place<'_>)| {
                this.field(part, Json::placed(name.into(), part.json.offset))
            };
            [("key", keys), ("value", values)].into_iter().map(field).collect()
        })?;
        Ok(vec![member(schema, "type", "array"), ("items".into(), entry)])
    }

    /// A record's definition, or its name if the same `content` has been defined already.
    fn record(
        &mut self,
        schema: Place<'_>,
        name: &str,
        content: String,
        attributes: Members,
        fields: impl FnOnce(&mut Self) -> Result<Vec<Json>, Diagnostic>,
    ) -> Result<Json, Diagnostic> {
        let namesakes = self.records.entry(name.to_owned()).or_default();
        let next = namesakes.len() + 1;
        let name = match *namesakes.entry(content).or_insert(next) {
            1 => absolute(name),
            number => format!("{}{number}", absolute(name)),
        };
        if namesakes.len() < next {
            return Ok(Json::placed(name.into(), schema.json.offset));
        }
        let fields = Json { offset: schema.json.offset, content: Content::List(fields(self)?) };
        let mut members = vec![member(schema, "type", "record"), member(schema, "name", name)];
        members.push(("fields".into(), fields));
        members.extend(attributes);
        Ok(object(schema, members))
    }

    fn field(&mut self, schema: Place<'_>, name: Json) -> Result<Json, Diagnostic> {
        let mut members = vec![("name".into(), name), ("type".into(), self.any(schema)?)];
        if let Some(default) = default_of(schema) {
            members.push(member(schema, "default", avro_default(schema.json, &default)));
            members.push(member(schema, "connect.default", default));
        } else if is_optional(schema) {
            members.push(member(schema, "default", Value::Null));
        }
        Ok(object(schema, members))
    }
}

fn is_optional(schema: Place<'_>) -> bool {
    schema.json.get("optional").is_some_and(|flag| flag.to_value() == true)
}

fn default_of(schema: Place<'_>) -> Option<Value> {
    schema.json.get("default").map(Json::to_value).filter(|default| !default.is_null())
}

fn attributes(schema: Place<'_>) -> Members {
    let renamed = |name| Some((format!("connect.{name}"), schema.json.get(name)?.clone()));
    ["doc", "version", "parameters", "name"].into_iter().filter_map(renamed).collect()
}

fn member(schema: Place<'_>, name: &str, value: impl Into<Value>) -> (String, Json) {
    (name.to_owned(), Json::placed(value.into(), schema.json.offset))
}

fn object(schema: Place<'_>, members: Members) -> Json {
    Json { offset: schema.json.offset, content: Content::Object(members.into_iter().collect()) }
}

/// A default as Avro spells it. One that makes no sense is left as it is, for Avro to warn of.
fn avro_default(schema: &Json, value: &Value) -> Value {
    let inner = |part: &str, value| avro_default(schema.get(part).unwrap_or(schema), value);
    match (schema.text_of("type"), value) {
        (Some("bytes"), _) => default_bytes(schema, value).map_or(value.clone(), |bytes| {
            bytes.into_iter().map(char::from).collect::<String>().into()
        }),
        (Some("array"), Value::Array(items)) => items.iter().map(|v| inner("items", v)).collect(),
        (Some("map"), Value::Object(entries)) => {
            entries.iter().map(|(key, value)| (key.clone(), inner("values", value))).collect()
        }
        (Some("map"), Value::Array(pairs)) => pairs
            .iter()
            .map(|pair| json!({"key": inner("keys", &pair[0]), "value": inner("values", &pair[1])}))
            .collect(),
        (Some("struct"), Value::Object(members)) => {
            let fields = schema.get("fields").and_then(Json::as_list).unwrap_or_default();
            let member = |field: &Json| {
                let (name, value) = members.get_key_value(field.text_of("field")?)?;
                Some((name.clone(), avro_default(field, value)))
            };
            fields.iter().filter_map(member).collect()
        }
        _ => value.clone(),
    }
}

/// Base64, or under `decimal.format=NUMERIC` a decimal's number.
fn default_bytes(schema: &Json, value: &Value) -> Option<Vec<u8>> {
    if !value.is_number() {
        return fit::base64(value).ok();
    }
    let scale = schema.get("parameters")?.text_of("scale")?.parse().ok()?;
    Some(fit::decimal(value).ok()?.at_scale(scale).ok()?.to_signed_bytes_be())
}
