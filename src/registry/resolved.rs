//! A schema together with everything that it refers to.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::Arc;

use super::error::{RegistryError, Result};
use super::model::{Definition, SchemaType};
use crate::format::{Bundle, Cache, Cached, Diagnostic, Schema, Source};
use crate::wire::Limit;

/// A schema with all that it takes to compile it.
#[derive(Clone, Debug)]
pub struct Resolved {
    pub schema_type: SchemaType,
    pub source: Source,
    /// Its references, and theirs, under the names that import them.
    pub imports: Bundle,
    /// Each name that leads to two versions, as subject and number. `imports` has the first.
    pub rivals: Vec<(String, [(String, i64); 2])>,
    pub version: Option<i64>,
}

impl Resolved {
    pub fn compile(&self) -> std::result::Result<Schema, Diagnostic> {
        self.compile_with(&Cache::default())
    }

    pub fn compile_with(&self, cache: &Cache) -> std::result::Result<Schema, Diagnostic> {
        let language = self.schema_type.language();
        Schema::compile_as(language, &self.source, &Cached(&self.imports, cache))
    }

    /// Follows the references of `definition`, which stands in `subject`, by way of `fetch`.
    /// As in Confluent's server and Java client, it goes depth first, and a name's first use wins.
    pub fn gather(
        name: String,
        definition: &Definition,
        subject: &str,
        fetch: impl Fn(&str, i64) -> Result<Option<Definition>>,
    ) -> Result<Self> {
        let below = |referrer: &str, definition: &Definition, depth| -> Vec<_> {
            let last_first = definition.references.iter().rev();
            last_first
                .map(|it| (it.name.clone(), (it.subject_from(referrer), it.version), depth))
                .collect()
        };
        let unresolved =
            |why: &dyn Display| RegistryError::Unresolved(Diagnostic::in_file(&name, why));
        let (mut imports, mut rivals) = (Bundle::default(), Vec::new());
        let mut winners: HashMap<String, (String, i64)> = HashMap::new();
        let mut open = below(subject, definition, 1);
        while let Some((import, place, depth)) = open.pop() {
            if let Some(winner) = winners.get(&import) {
                rivals.extend((*winner != place).then(|| (import, [winner.clone(), place])));
                continue;
            }
            Limit::ImportDepth.check(depth).map_err(|over| unresolved(&over))?;
            let (subject, number) = &place;
            let Some(found) = fetch(subject, *number)? else {
                let why =
                    format!("it refers to {subject}@{number}, which the registry does not have");
                return Err(unresolved(&why));
            };
            imports.0.insert(import.clone(), source(format!("{subject}@{number}"), &found.text));
            open.extend(below(subject, &found, depth + 1));
            winners.insert(import, place);
        }
        let (schema_type, source) = (definition.schema_type, source(name, &definition.text));
        Ok(Self { schema_type, source, imports, rivals, version: None })
    }
}

/// Shares the text, as many schemas may import it.
fn source(name: String, text: &Arc<str>) -> Source {
    Source { name, bytes: Arc::clone(text).into() }
}
