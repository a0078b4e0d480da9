//! One registry, and all that has been fetched from it and compiled. Nothing is done twice.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use super::entry::{Entry, Registered, Unusable, Wanted};
use super::table::Table;
use crate::format::{Cache, Diagnostic, Schema};
use crate::prefix::{Part, SchemaId};
use crate::registry::{Definition, Found, Registry, RegistryError, Resolved, Version, subject};
use crate::system::diagnostics::warn_once;

type Fetched<T> = Result<T, RegistryError>;
type Once<K, V> = Table<K, OnceLock<Fetched<V>>>;
type Compiled = Result<Arc<Schema>, Diagnostic>;

pub struct Holdings {
    pub registry: Box<dyn Registry>,
    /// Its place among the catalog's.
    place: usize,
    /// The context of records, where the address names none.
    context: Option<String>,
    /// By subject and version.
    references: Once<(String, i64), Option<Definition>>,
    /// By the context in which references are meant. Many topics may lead to one schema.
    compiled: Once<(String, Definition), Compiled>,
    histories: Once<String, Vec<Sibling>>,
    topics_apart: OnceLock<Option<HashSet<String>>>,
    cache: Cache,
}

/// A version of a subject, which is compiled when it is first tried.
pub struct Sibling {
    pub version: Version,
    entry: OnceLock<Fetched<Entry>>,
}

impl Holdings {
    pub fn new(registry: Box<dyn Registry>, place: usize, context: Option<&str>) -> Self {
        let context = context.or(registry.context()).map(str::to_owned);
        let (references, compiled, histories, topics_apart, cache) = Default::default();
        Self { registry, place, context, references, compiled, histories, topics_apart, cache }
    }

    /// What the ID means in the topic where it was met.
    pub fn by_id(&self, wanted: Wanted<'_>) -> Fetched<Option<Entry>> {
        let met_in = wanted.topic.map(|topic| (topic, wanted.part));
        let reader = self.reader(wanted.id, met_in);
        let found = self.registry.for_reader(wanted.id, &reader)?;
        found.map(|found| self.entry(wanted.id, found, &reader, met_in)).transpose()
    }

    /// The subject by which a consumer asks for `id`. Without a topic it is only a context.
    pub fn reader(&self, id: SchemaId, met_in: Option<(&str, Part)>) -> String {
        let name = met_in.map(|(topic, part)| subject::of_topic(id, topic, part));
        self.qualify(&name.unwrap_or_default())
    }

    pub fn qualify(&self, name: &str) -> String {
        subject::resolve(self.context.as_deref().unwrap_or(subject::DEFAULT_CONTEXT), name)
    }

    /// Whether the ID may mean something else in this topic than it does without one.
    pub fn tells_apart(&self, wanted: Wanted<'_>) -> bool {
        let Some(topic) = wanted.topic else { return false };
        let listed = || {
            let subjects = self.registry.subjects(true).ok()?;
            let split = subjects.iter().map(|name| subject::split(name));
            let apart = split.filter(|&(context, _)| context != subject::DEFAULT_CONTEXT);
            Some(apart.map(|(_, name)| name.to_owned()).collect())
        };
        let name = subject::of_topic(wanted.id, topic, wanted.part);
        self.context.is_none()
            && self.registry.may_have_contexts()
            && self.topics_apart.get_or_init(listed).as_ref().is_none_or(|it| it.contains(&name))
    }

    /// A registry that does not tell is no reason to stop reading what needs no schema.
    pub fn has_value_subject(&self, topic: &str) -> bool {
        let Some(name) = self.registry.value_subject(topic) else { return false };
        self.registry.has_subject(&self.qualify(&name)).unwrap_or_else(|why| {
            warn_once!("cannot tell whether the values of {topic} need a schema ID: {why}");
            false
        })
    }

    /// The live versions, oldest first.
    pub fn history(&self, subject: &str) -> Fetched<&[Sibling]> {
        let history = self.histories.once(subject.to_owned(), || {
            let versions = self.registry.versions(subject, false)?.into_iter();
            Ok(versions.map(|version| Sibling { version, entry: OnceLock::new() }).collect())
        });
        history.as_deref().map_err(Clone::clone)
    }

    pub fn sibling<'h>(&self, subject: &str, sibling: &'h Sibling) -> &'h Fetched<Entry> {
        sibling.entry.get_or_init(|| self.version(subject, sibling.version.clone()))
    }

    pub fn version(&self, subject: &str, version: Version) -> Fetched<Entry> {
        self.entry(version.id, Found::in_subject(subject.to_owned(), version), subject, None)
    }

    fn entry(
        &self,
        id: SchemaId,
        found: Found,
        reader: &str,
        met_in: Option<(&str, Part)>,
    ) -> Fetched<Entry> {
        let Found { definition, rule_set, subject, version, .. } = found;
        let name = match (&subject, version, met_in) {
            (Some(subject), Some(version), None) if subject == reader => {
                format!("{subject}@{version}")
            }
            _ => format!("schema {id}"),
        };
        let format = definition.schema_type.format();
        Ok(match self.compile(name, &definition, subject.as_deref().unwrap_or(reader))? {
            Err(why) => Err(Arc::new(Unusable { id, format, why })),
            Ok(schema) => Ok(Arc::new(Registered {
                schema,
                id,
                subject,
                version,
                rule_set,
                registry: self.place,
                met_in: met_in.map(|(topic, part)| (topic.into(), part)),
                subjects: OnceLock::new(),
            })),
        })
    }

    /// The inner error is the schema's fault, and the outer one the registry's.
    fn compile(&self, name: String, definition: &Definition, referrer: &str) -> Fetched<Compiled> {
        let reference = |subject: &str, number| {
            let fetch = || Ok(self.registry.version(subject, number)?.map(|it| it.definition));
            self.references.once((subject.to_owned(), number), fetch).clone()
        };
        let compile = || match Resolved::gather(name, definition, referrer, reference) {
            Ok(resolved) => Ok(resolved.compile_with(&self.cache).map(Arc::new)),
            Err(RegistryError::Unresolved(why)) => Ok(Err(why)),
            Err(error) => Err(error),
        };
        let context = subject::context_of(referrer).to_owned();
        self.compiled.once((context, definition.clone()), compile).clone()
    }
}
