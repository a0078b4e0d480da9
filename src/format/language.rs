//! Telling schema languages apart.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::diagnostic::Diagnostic;
use super::schema::{EXTENSIONS, Language, Schema};
use super::source::{Folders, Imports, Source};
use super::{connect, json, pulsar};

impl Schema {
    /// Compiles the file at `path`; imports are sought in `include` and beside it.
    pub fn load(path: &Path, include: &[PathBuf]) -> Result<Self, Diagnostic> {
        Self::compile(&Source::read(path)?, &Folders::for_schema(path, include))
    }

    /// Compiles a source in whichever language its name or its content shows.
    pub fn compile(source: &Source, imports: &dyn Imports) -> Result<Self, Diagnostic> {
        Self::compile_as(Language::of(source)?, source, imports)
    }
}

impl Language {
    /// By the name's extension, or else by the content.
    pub fn of(source: &Source) -> Result<Self, Diagnostic> {
        match Self::of_extension(Path::new(&source.name)) {
            Some(Some(language)) => Ok(language),
            Some(None) => Self::of_json(source),
            None => Self::of_content(source),
        }
    }

    /// `None` if schemas have no such extension, and `Some(None)` if several languages share it.
    pub fn of_extension(path: &Path) -> Option<Option<Self>> {
        let extension = path.extension()?;
        EXTENSIONS.iter().find(|(it, _)| extension.eq_ignore_ascii_case(it)).map(|row| row.1)
    }

    pub fn is_protocol(document: &Value) -> bool {
        document["protocol"].is_string()
            && (document["types"].is_array() || document["messages"].is_object())
    }

    fn of_content(source: &Source) -> Result<Self, Diagnostic> {
        let is_binary = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
        if source.bytes.starts_with(b"\n") && source.bytes.iter().any(is_binary) {
            return Ok(Self::Protobuf);
        }
        let text = source.text()?;
        if text.trim_start().starts_with(['{', '[', '"']) {
            return Self::of_json(source);
        }
        let first_words =
            text.lines().filter_map(|line| line.split([' ', '=']).find(|w| !w.is_empty()));
        let mut languages = first_words.filter_map(|word| match word {
            "syntax" | "edition" | "message" => Some(Self::Protobuf),
            "struct" | "exception" | "typedef" => Some(Self::Thrift),
            _ => None,
        });
        languages.next().ok_or_else(|| {
            let message = "this is not recognised as a schema; if it is one, give the file its \
                           usual extension: .avsc, .avdl, .proto, .desc, .thrift or .json";
            Diagnostic::in_file(&source.name, message)
        })
    }

    fn of_json(source: &Source) -> Result<Self, Diagnostic> {
        let text = source.text()?;
        let document = match json::parse_keeping_last(text.as_bytes()) {
            Ok(document) => document,
            // Only Avro's schemas may have comments, and its parser finds any other mistake too.
            Err(_) if text.contains("\"fields\"") => return Ok(Self::Avro),
            Err(fault) => {
                return Err(Diagnostic::at(&source.name, text, fault.offset(), fault.message()));
            }
        };
        if pulsar::recognises(&document) {
            Ok(Self::Pulsar)
        } else if connect::recognises(&document) {
            Ok(Self::Connect)
        } else if document["schema"].is_string() {
            // As JSON Schema it would accept anything, and so pass for a schema.
            let message = "this is a registry's reply; take the schema out with `jq -r .schema`";
            Err(Diagnostic::in_file(&source.name, message))
        } else {
            Ok(if is_avro(&document) || Self::is_protocol(&document) {
                Self::Avro
            } else {
                Self::JsonSchema
            })
        }
    }
}

/// What both languages could mean, such as `{"type":"string"}`, counts as JSON Schema.
fn is_avro(schema: &Value) -> bool {
    match schema["type"].as_str() {
        _ if schema.is_string() || schema.is_array() => true,
        Some("array") => {
            let items = &schema["items"];
            items.as_array().map_or(is_avro(items), |branches| branches.iter().any(is_avro))
        }
        Some("object" | "string" | "number" | "integer" | "boolean" | "null") | None => {
            schema["logicalType"].is_string()
        }
        Some(_) => schema.get("$schema").is_none() && schema.get("properties").is_none(),
    }
}
