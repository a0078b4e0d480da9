//! Reads a Pulsar schema in each of the shapes that Pulsar's tools give it.

use serde_json::Value;

use super::primitive::Primitive;
use crate::format::json::{Dialect, Document};
use crate::format::{Diagnostic, Source, fit};

const STRUCTURED: [&str; 5] = ["AVRO", "JSON", "PROTOBUF", "PROTOBUF_NATIVE", "KEY_VALUE"];

/// The property by which Pulsar's Kafka Connect adaptor has readers skip Confluent's prefix.
pub const READ_OFFSET: &str = "__AVRO_READ_OFFSET__";

/// What a Pulsar schema says of its payloads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Definition {
    /// An Avro schema, and how many bytes readers skip at the start of each payload.
    Avro(Source, u32),
    /// An Avro schema, for payloads that are plain JSON.
    Json(Source),
    /// A binary descriptor set, and the full name of the payloads' message.
    Protobuf {
        descriptors: Source,
        root: String,
    },
    Primitive(Primitive),
    /// Unless `inline`, the payload is the value alone and the key is the message's key.
    KeyValue {
        key: Box<Self>,
        value: Box<Self>,
        inline: bool,
    },
}

/// Whether a JSON file is a Pulsar schema. Avro and JSON Schema spell no type in capitals.
pub fn recognises(file: &Value) -> bool {
    if let Some(versions) = file.as_array().or(file["getSchemaResponses"].as_array()) {
        return versions.first().is_some_and(|it| it.is_object() && recognises(it));
    }
    let info = file.get("schemaInfo").unwrap_or(file);
    let is_type = |name| STRUCTURED.contains(&name) || Primitive::by_name(name).is_some();
    info["type"].as_str().is_some_and(is_type)
}

/// Reads the output of `pulsar-admin schemas get`, a reply of the admin API, or a file for
/// `pulsar-admin schemas upload`.
pub fn parse(source: &Source) -> Result<Definition, Diagnostic> {
    let document = Document::parse(source, Dialect::Strict)?;
    let file = Part { document: &document, pointer: String::new() };
    let file = file.present("getSchemaResponses").unwrap_or(file);
    let file = match file.value().as_array().map(Vec::len) {
        None => file,
        Some(1) => file.member("0"),
        Some(count) => {
            return Err(file.error(format_args!(
                "this file holds {count} versions; save one, with `pulsar-admin schemas get --version N`"
            )));
        }
    };
    info(&file.present("schemaInfo").unwrap_or(file))
}

/// An object with the members `type`, `properties`, and `schema` or `data`.
fn info(info: &Part) -> Result<Definition, Diagnostic> {
    let body = info.present("schema").unwrap_or_else(|| info.member("data"));
    define(&info.member("type"), &body, &info.member("properties"))
}

fn define(kind: &Part, body: &Part, properties: &Part) -> Result<Definition, Diagnostic> {
    match kind.text("the schema's type, such as \"AVRO\"")? {
        "AVRO" => Ok(Definition::Avro(body.source()?, properties.inside(read_offset)?)),
        "JSON" => body.source().map(Definition::Json),
        "PROTOBUF_NATIVE" => body.inside(protobuf),
        "KEY_VALUE" => body.inside(|sides| key_value(sides, properties)),
        "PROTOBUF" => Err(kind.error(
            "a PROTOBUF schema holds Avro text that does not describe the bytes; \
             use the .proto file instead",
        )),
        name => match Primitive::by_name(name) {
            Some(Primitive::String) => refuse_other_charsets(properties),
            Some(primitive) => Ok(Definition::Primitive(primitive)),
            None => Err(kind.error(format_args!("there is no payload format for the type {name}"))),
        },
    }
}

fn read_offset(properties: &Part) -> Result<u32, Diagnostic> {
    let Some(offset) = properties.present(READ_OFFSET) else { return Ok(0) };
    let bytes = offset.value().as_str().and_then(|text| text.parse::<u16>().ok());
    bytes.map(u32::from).ok_or_else(|| offset.error("expected a number of bytes, such as \"5\""))
}

fn refuse_other_charsets(properties: &Part) -> Result<Definition, Diagnostic> {
    properties.inside(|properties| {
        let charset = properties.member("__charset");
        match charset.value().as_str().map(str::to_ascii_uppercase).as_deref() {
            None | Some("UTF-8" | "UTF8" | "US-ASCII") => {
                Ok(Definition::Primitive(Primitive::String))
            }
            Some(other) => Err(charset.error(format_args!("only UTF-8 can be read, not {other}"))),
        }
    })
}

fn protobuf(body: &Part) -> Result<Definition, Diagnostic> {
    let set = body.member("fileDescriptorSet");
    let bytes = fit::base64(set.value())
        .map_err(|_| set.error("expected fileDescriptorSet, a descriptor set in base64"))?;
    let root = body.member("rootMessageTypeName").text("rootMessageTypeName")?.to_owned();
    Ok(Definition::Protobuf { descriptors: Source::new(body.document.name(), bytes), root })
}

fn key_value(sides: &Part, properties: &Part) -> Result<Definition, Diagnostic> {
    properties.inside(|properties| {
        let side = |name: &str| {
            let side = sides.member(name);
            let property = |what| properties.present(&format!("{name}.schema.{what}"));
            // The command line prints a side in full; the admin API leaves its type to the parent.
            let definition = match property("type") {
                _ if side.value().is_object() && recognises(side.value()) => info(&side)?,
                Some(kind) => {
                    let own = properties.member(&format!("{name}.schema.properties"));
                    define(&kind, &side, &own)?
                }
                None if side.value() == "" => Definition::Primitive(Primitive::Bytes),
                None => {
                    let message = format_args!("expected the property {name}.schema.type");
                    return Err(properties.error(message));
                }
            };
            Ok(Box::new(definition))
        };
        let encoding = properties.member("kv.encoding.type");
        let inline = match encoding.value().as_str() {
            None | Some("" | "INLINE") => true,
            Some("SEPARATED") => false,
            Some(_) => return Err(encoding.error("expected INLINE or SEPARATED")),
        };
        Ok(Definition::KeyValue { key: side("key")?, value: side("value")?, inline })
    })
}

/// A value of a document, or a place where one is missing.
struct Part<'d> {
    document: &'d Document,
    pointer: String,
}

impl<'d> Part<'d> {
    fn member(&self, name: &str) -> Self {
        Self { document: self.document, pointer: format!("{}/{name}", self.pointer) }
    }

    fn present(&self, name: &str) -> Option<Self> {
        Some(self.member(name)).filter(|member| !member.value().is_null())
    }

    fn value(&self) -> &'d Value {
        self.document.value().pointer(&self.pointer).unwrap_or(&Value::Null)
    }

    fn text(&self, what: &str) -> Result<&'d str, Diagnostic> {
        self.value().as_str().ok_or_else(|| self.error(format_args!("expected {what}")))
    }

    /// JSON that stands here as it is or within a string, as a file that starts on this line.
    fn source(&self) -> Result<Source, Diagnostic> {
        match self.value() {
            Value::String(text) if !text.is_empty() => {
                let line = self.document.location(&self.pointer).line as usize;
                Ok(Source::new(self.document.name(), "\n".repeat(line - 1) + text))
            }
            Value::Object(_) | Value::Array(_) => self.document.excerpt(&self.pointer),
            _ => Err(self.error("expected the schema's definition, under \"schema\" or \"data\"")),
        }
    }

    /// Looks at this value or, if it is a string, at the JSON within.
    fn inside<T>(
        &self,
        look: impl FnOnce(&Part) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        if self.value().as_str().is_none_or(str::is_empty) {
            return look(self);
        }
        look(&Part {
            document: &Document::parse(&self.source()?, Dialect::Strict)?,
            pointer: String::new(),
        })
    }

    fn error(&self, message: impl std::fmt::Display) -> Diagnostic {
        self.document.error(&self.pointer, message)
    }
}
