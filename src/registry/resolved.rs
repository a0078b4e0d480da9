//! A schema together with everything that it refers to.

use std::sync::Arc;

use super::error::{RegistryError, Result};
use super::model::{Definition, SchemaType};
use crate::format::{Bundle, Diagnostic, Language, Schema, Source};
use crate::wire::Limit;

/// A schema with all that it takes to compile it.
#[derive(Clone, Debug)]
pub struct Resolved {
    pub schema_type: SchemaType,
    pub source: Source,
    /// Its references, and theirs, under the names that import them.
    pub imports: Bundle,
    pub subject: Option<String>,
    pub version: Option<i64>,
}

impl Resolved {
    pub fn compile(&self) -> std::result::Result<Schema, Diagnostic> {
        let language = match self.schema_type {
            SchemaType::Avro => Language::Avro,
            SchemaType::Protobuf => Language::Protobuf,
            SchemaType::Json => Language::JsonSchema,
            SchemaType::Pulsar => Language::Pulsar,
        };
        Schema::compile_as(language, &self.source, &self.imports)
    }

    /// Follows the references of `definition`, which stands in `subject`, by way of `fetch`.
    /// It goes level by level, so that of two references with one name the nearer wins.
    pub fn gather(
        name: String,
        definition: &Definition,
        subject: &str,
        fetch: impl Fn(&str, i64) -> Result<Option<Definition>>,
    ) -> Result<Self> {
        let mut imports = Bundle::default();
        let mut referrers = vec![(subject.to_owned(), definition.references.clone())];
        for depth in 1.. {
            referrers.retain(|(_, references)| !references.is_empty());
            if referrers.is_empty() {
                break;
            }
            Limit::ImportDepth.check(depth).map_err(|over| RegistryError::failed(&name, over))?;
            for (referrer, references) in std::mem::take(&mut referrers) {
                for reference in references {
                    if imports.0.contains_key(&reference.name) {
                        continue;
                    }
                    let subject = reference.subject_from(&referrer);
                    let place = format!("{subject}@{}", reference.version);
                    let Some(found) = fetch(&subject, reference.version)? else {
                        let why = format!("it refers to {place}, which the registry does not have");
                        return Err(RegistryError::failed(name, why));
                    };
                    imports.0.insert(reference.name, source(place, &found.text));
                    referrers.push((subject, found.references));
                }
            }
        }
        let (schema_type, source) = (definition.schema_type, source(name, &definition.text));
        Ok(Self { schema_type, source, imports, subject: None, version: None })
    }
}

/// Shares the text, as many schemas may import it.
fn source(name: String, text: &Arc<str>) -> Source {
    Source { name, bytes: Arc::clone(text).into() }
}
