//! The names and schemas that Glue, or its clients, cannot work with.

use prost_reflect::MessageDescriptor;
use serde_json::Value;

use crate::format::{Bundle, Source, protobuf};
use crate::registry::model::{Definition, SchemaType};

const LONGEST_NAME: usize = 255;
const LONGEST_DEFINITION: usize = 170_000;
/// The imports that Glue's clients bring with them.
const BUNDLED_IMPORTS: [&str; 4] = [
    "google/protobuf/",
    "google/type/",
    "additionalTypes/decimal.proto",
    "metadata/metadata.proto",
];

pub fn name_fault(name: &str) -> Option<&'static str> {
    let is_legal = (1..=LONGEST_NAME).contains(&name.len())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_$#.".contains(c));
    (!is_legal).then_some("a name in Glue has up to 255 letters, digits and - _ $ # .")
}

pub fn schema_fault(
    Definition { schema_type, text, .. }: &Definition,
    imports: &Bundle,
) -> Option<String> {
    if text.chars().count() > LONGEST_DEFINITION {
        return Some("Glue takes schemas of up to 170,000 characters".to_owned());
    }
    match schema_type {
        SchemaType::Protobuf => protobuf_fault(text, imports),
        SchemaType::Json => {
            let schema: Value = serde_json::from_str(text).ok()?;
            let is_late = schema["$schema"].as_str()?.contains("/draft/20");
            is_late.then(|| "Glue takes JSON Schema drafts 4, 6 and 7 only".to_owned())
        }
        SchemaType::Avro | SchemaType::Pulsar => None,
    }
}

fn protobuf_fault(text: &str, imports: &Bundle) -> Option<String> {
    let compiled = protobuf::Schema::compile(&Source::new("schema", text), imports);
    let file = compiled.and_then(|schema| schema.descriptor()).ok();
    // Confluent has imports of its own, which need no reference.
    let written = file.iter().flat_map(|file| &file.file_descriptor_proto().dependency);
    let is_foreign = |path: &&String| !BUNDLED_IMPORTS.iter().any(|it| path.starts_with(it));
    if let Some(path) = imports.0.keys().chain(written).find(is_foreign) {
        return Some(format!("it imports {path}, and Glue has no imports but Google's"));
    }
    let file = file?;
    let is_refused = file.extensions().len() > 0 || file.messages().any(has_groups_or_extensions);
    is_refused.then(|| "Glue takes no Protobuf groups or extensions".to_owned())
}

fn has_groups_or_extensions(message: MessageDescriptor) -> bool {
    message.extension_ranges().len() + message.child_extensions().len() > 0
        || message.fields().any(|field| field.is_group())
        || message.child_messages().any(has_groups_or_extensions)
}
