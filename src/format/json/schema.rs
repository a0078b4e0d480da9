//! JSON Schema: compiling it, and holding payloads against it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use jsonschema::error::ValidationErrorKind;
use jsonschema::{Draft, Retrieve, Uri, ValidationError, Validator};
use serde_json::Value;
use url::Url;

use super::branches;
use super::document::Document;
use super::expansion;
use super::outline::{Outline, step, steps};
use super::pruning::drop_unused_definitions;
use super::read::{read, read_up_to};
use super::references::{Library, Place, Reference};
use super::tree::Tree;
use crate::format::{Compiled, Diagnostic, EncodeError, Imports, Location, Source};
use crate::wire::{Cursor, Fault, Sink, Span};

/// Longer values are not quoted in a violation's message.
const LONGEST_QUOTE: usize = 60;

#[derive(Debug)]
pub struct Schema {
    library: Library,
    validator: Validator,
    warnings: Vec<Diagnostic>,
}

/// A way in which a value breaks its schema.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    /// The JSON pointer of the offending value.
    pub pointer: String,
    pub keyword: String,
    /// The JSON pointer of that keyword, within its own document.
    pub schema_pointer: String,
    /// Those that are missing or unexpected.
    pub properties: Vec<String>,
    pub message: String,
}

impl Schema {
    /// Without `$schema` the draft is 7, as in Confluent's registry.
    pub fn compile(source: &Source, imports: &dyn Imports) -> Result<Self, Diagnostic> {
        let (library, references) = Library::load(source, imports)?;
        expansion::check(&library, &references)?;
        let mut warnings = Vec::new();
        let mut loaded = LoadedDocuments::default();
        for document in &library.documents {
            warnings.extend(document.repeated_member.clone());
            loaded.documents.push(in_known_draft(document, &mut warnings));
        }
        drop_unused_definitions(&mut loaded.documents, &library, &references);
        let draft = Draft::Draft7.detect(&loaded.documents[0]);
        for document in &mut loaded.documents {
            branches::hide_errors_behind_references(document, draft.detect(document));
        }
        let whole = library.named.iter().filter(|(_, place)| place.pointer.is_empty());
        loaded.by_uri = whole.map(|(uri, place)| (uri.clone(), place.document)).collect();
        let root = loaded.documents[0].clone();
        let validator = jsonschema::options()
            .with_draft(draft)
            .with_base_uri(library.bases[0].as_str())
            .with_retriever(loaded)
            .build(&root)
            .map_err(|error| explain(&error, &library, &references))?;
        Ok(Self { library, validator, warnings })
    }

    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The value at `place`. `Place::default()` is the schema itself.
    pub fn get(&self, place: &Place) -> Option<&Value> {
        self.library.get(place)
    }

    /// Where the `$ref` text `reference` leads when it stands in the schema at `from`.
    pub fn resolve(&self, from: &Place, reference: &str) -> Option<Place> {
        self.library.resolve(from, reference)
    }

    pub fn location(&self, place: &Place) -> Location {
        self.library.documents[place.document].location(&place.pointer)
    }

    /// The first violation, if there is one.
    pub fn validate(&self, value: &Value) -> Result<(), Violation> {
        self.validator.validate(value).map_err(|error| Violation::of(&error))
    }

    pub fn violations(&self, value: &Value) -> Vec<Violation> {
        self.validator.iter_errors(value).map(|error| Violation::of(&error)).collect()
    }
}

impl Violation {
    fn of(error: &ValidationError<'_>) -> Self {
        let mut pointer = error.instance_path().to_string();
        let properties = match error.kind() {
            ValidationErrorKind::AdditionalProperties { unexpected }
            | ValidationErrorKind::UnevaluatedProperties { unexpected } => {
                pointer.extend(unexpected.first().map(|name| step(name)));
                unexpected.clone()
            }
            ValidationErrorKind::Required { property } => {
                property.as_str().map(str::to_owned).into_iter().collect()
            }
            _ => Vec::new(),
        };
        let (keyword, message) = (error.kind().keyword().to_owned(), describe(error));
        Self {
            pointer,
            keyword,
            schema_pointer: error.schema_path().to_string(),
            properties,
            message,
        }
    }
}

fn describe(error: &ValidationError<'_>) -> String {
    if error.instance().to_string().len() > LONGEST_QUOTE {
        error.masked_with("this value").to_string()
    } else {
        error.to_string()
    }
}

/// Reads one value, like [`read`], and fails at the first part of it that breaks `schema`.
pub fn read_valid<S: Sink>(
    schema: &Schema,
    cursor: &mut Cursor,
    sink: &mut S,
) -> Result<(), Fault> {
    let objection = |value: &Value| schema.validate(value).err().map(|it| (it.pointer, it.message));
    read_checked(objection, cursor, sink)
}

/// Like [`read_valid`], for any `objection`: a JSON pointer, and what is wrong there.
pub fn read_checked<S: Sink>(
    objection: impl FnOnce(&Value) -> Option<(String, String)>,
    cursor: &mut Cursor,
    sink: &mut S,
) -> Result<(), Fault> {
    let tree = Tree::read(&mut cursor.clone());
    // Bad syntax is met again by the reading that feeds the sink.
    let Ok(Some((pointer, message))) = tree.map(|tree| objection(&tree.value)) else {
        return read(cursor, sink);
    };
    let mut span = Outline::read(&mut cursor.clone())?.span(&pointer);
    if matches!(cursor.bytes(span), [b'{' | b'[', ..]) {
        span = Span::new(span.start, span.start + 1);
    }
    read_up_to(Some(Fault::invalid(span, message)), cursor, sink)
}

/// Appends `value` without white space, if it keeps to `schema`.
pub fn write(schema: Option<&Schema>, value: &Value, out: &mut Vec<u8>) -> Result<(), EncodeError> {
    if let Some(Err(violation)) = schema.map(|schema| schema.validate(value)) {
        return Err(misfit(
            value,
            &steps(&violation.pointer).collect::<Vec<_>>(),
            &violation.message,
        ));
    }
    serde_json::to_writer(out, value).map_err(EncodeError::new)
}

/// Only the value can tell whether a step of a pointer is an index or a name.
fn misfit(value: &Value, path: &[String], message: &str) -> EncodeError {
    let Some((step, rest)) = path.split_first() else { return EncodeError::new(message) };
    match step.parse::<usize>() {
        Ok(index) if value.is_array() => misfit(&value[index], rest, message).in_item(index),
        _ => misfit(&value[step], rest, message).in_member(step),
    }
}

/// The document for the validator, which refuses a `$schema` that it does not know.
fn in_known_draft(document: &Document, warnings: &mut Vec<Diagnostic>) -> Value {
    let mut value = document.value().clone();
    if Draft::Draft7.detect(&value) == Draft::Unknown {
        warnings.push(document.error("/$schema", "this draft is not known; draft 7 is assumed"));
        value["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    }
    value
}

fn explain(error: &ValidationError<'_>, library: &Library, references: &[Reference]) -> Diagnostic {
    if !matches!(error.kind(), ValidationErrorKind::Referencing(_)) {
        let pointer = error.instance_path().as_str();
        let holds_it = |it: &&Arc<Document>| it.value().pointer(pointer) == Some(error.instance());
        let document = library.documents.iter().find(holds_it).unwrap_or(&library.documents[0]);
        let message = format_args!("this is not valid JSON Schema: {}", describe(error));
        return document.error(pointer, message);
    }
    let is_dangling = |it: &&Reference| library.resolve(&it.place, &it.written).is_none();
    match references.iter().find(is_dangling) {
        Some(it @ Reference { place, written, uri }) if !library.named.contains_key(uri) => {
            let advice = match Url::parse(written).is_ok_and(|it| it.scheme() != "file") {
                true => format!(
                    "wirelens does not download schemas, so save it as {}, with that $id, here or \
                     in a folder that -I names",
                    it.file_name()
                ),
                false => {
                    "that path leads to no file from here, or from a folder that -I names".into()
                }
            };
            library.error(place, format_args!("cannot find {written:?}; {advice}"))
        }
        Some(Reference { place, written, .. }) => {
            library.error(place, format_args!("there is nothing at {written:?}"))
        }
        None => Diagnostic::in_file(library.documents[0].name(), error),
    }
}

/// Hands the validator the documents that were loaded, and no others.
#[derive(Default)]
struct LoadedDocuments {
    documents: Vec<Value>,
    by_uri: HashMap<Url, usize>,
}

impl Retrieve for LoadedDocuments {
    fn retrieve(
        &self,
        uri: &Uri<String>,
    ) -> Result<Value, Box<dyn std::error::Error + Send + Sync>> {
        let document =
            self.by_uri.get(&Url::parse(uri.as_str())?).ok_or("no such file was found")?;
        Ok(self.documents[*document].clone())
    }
}

impl Compiled for Schema {
    fn warnings(&self) -> &[Diagnostic] {
        self.warnings()
    }

    fn member_names(&self) -> HashSet<String> {
        let mut pending: Vec<_> = self.library.documents.iter().map(|it| it.value()).collect();
        let mut names = HashSet::new();
        while let Some(value) = pending.pop() {
            pending.extend(value.as_array().into_iter().flatten());
            for (keyword, inner) in value.as_object().into_iter().flatten() {
                match (keyword.as_str(), inner) {
                    ("properties", Value::Object(members)) => {
                        names.extend(members.keys().cloned());
                        pending.extend(members.values());
                    }
                    ("required", Value::Array(members)) => {
                        names.extend(members.iter().filter_map(Value::as_str).map(str::to_owned));
                    }
                    _ => pending.push(inner),
                }
            }
        }
        names
    }
}
