//! Schemas by ID, from any number of registries. Each ID is fetched once, a miss too.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::format::{Diagnostic, Schema};
use crate::prefix::SchemaId;
use crate::registry::{Registry, RegistryError, Resolved};

const BUCKETS: usize = 1024;

#[derive(Debug, thiserror::Error)]
pub enum LookupError {
    #[error(transparent)]
    Registry(#[from] RegistryError),
    #[error("the registry's schema with ID {0} does not compile: {1}")]
    Schema(SchemaId, Diagnostic),
}

pub struct Catalog {
    registries: Vec<Box<dyn Registry>>,
    /// Pulsar's schema versions mean something only within a topic.
    topic: Option<String>,
    /// A hash table that only grows, so that every core reads it without a lock.
    buckets: Box<[OnceLock<Box<Slot>>]>,
    hasher: RandomState,
}

struct Slot {
    id: SchemaId,
    entry: OnceLock<Option<Registered>>,
    /// Held during the fetch, so that two cores do not both make it. It keeps a failure, or
    /// each core would sit through the same timeouts in turn.
    fetching: Mutex<Option<RegistryError>>,
    next: OnceLock<Box<Slot>>,
}

/// A schema that a registry holds.
pub struct Registered {
    pub schema: Arc<Schema>,
    subject: Option<String>,
    id: SchemaId,
    registry: usize,
    subjects: OnceLock<Vec<String>>,
    siblings: OnceLock<Vec<(String, Schema)>>,
}

impl Catalog {
    pub fn new(registries: Vec<Box<dyn Registry>>, topic: Option<String>) -> Self {
        let buckets = std::iter::repeat_with(OnceLock::new).take(BUCKETS).collect();
        Self { registries, topic, buckets, hasher: RandomState::new() }
    }

    pub fn first_registry(&self) -> Option<&dyn Registry> {
        self.registries.first().map(|registry| &**registry)
    }

    pub fn is_empty(&self) -> bool {
        self.registries.is_empty()
    }

    /// The schema in the first registry that has `id`.
    #[inline]
    pub fn find(&self, id: SchemaId) -> Result<Option<&Registered>, LookupError> {
        if self.is_empty() {
            return Ok(None);
        }
        let slot = self.slot(id);
        if let Some(entry) = slot.entry.get() {
            return Ok(entry.as_ref());
        }
        let mut failure = slot.fetching.lock().unwrap_or_else(PoisonError::into_inner);
        failure.clone().map_or(Ok(()), Err)?;
        let fetched = if slot.entry.get().is_none() { self.fetch(id) } else { Ok(None) };
        if let Err(LookupError::Registry(error)) = &fetched {
            *failure = Some(error.clone());
        }
        let fetched = fetched?;
        Ok(slot.entry.get_or_init(|| fetched).as_ref())
    }

    #[inline]
    fn slot(&self, id: SchemaId) -> &Slot {
        let hash = match id {
            SchemaId::Number(number) => number.cast_unsigned(),
            _ => self.hasher.hash_one(id),
        };
        let mut link = &self.buckets[hash as usize % BUCKETS];
        loop {
            let slot = link.get_or_init(|| {
                let (entry, fetching, next) = Default::default();
                Box::new(Slot { id, entry, fetching, next })
            });
            if slot.id == id {
                return slot;
            }
            link = &slot.next;
        }
    }

    #[cold]
    fn fetch(&self, id: SchemaId) -> Result<Option<Registered>, LookupError> {
        for (index, registry) in self.registries.iter().enumerate() {
            if let Some(found) = registry.lookup(&id, self.topic.as_deref())? {
                let schema = found.compile().map_err(|why| LookupError::Schema(id, why))?.into();
                let (Resolved { subject, .. }, registry) = (found, index);
                let (subjects, siblings) = Default::default();
                return Ok(Some(Registered { schema, subject, id, registry, subjects, siblings }));
            }
        }
        Ok(None)
    }

    /// The subjects that hold the entry. They only add to a report, so a failure gives none.
    pub fn subjects<'e>(&self, entry: &'e Registered) -> &'e [String] {
        entry.subjects.get_or_init(|| {
            let versions =
                self.registries[entry.registry].subjects_of(&entry.id).unwrap_or_default();
            let mut listed: Vec<_> = versions.into_iter().map(|(subject, _)| subject).collect();
            listed.dedup();
            if listed.is_empty() { entry.subject.iter().cloned().collect() } else { listed }
        })
    }

    /// Every version of the entry's first subject, newest first, each with its name in words.
    pub fn siblings<'e>(&self, entry: &'e Registered) -> &'e [(String, Schema)] {
        entry.siblings.get_or_init(|| {
            let Some(subject) = self.subjects(entry).first() else { return Vec::new() };
            let history = self.registries[entry.registry].history(subject).ok().flatten();
            let named = |version: &Resolved| {
                Some((
                    format!("version {} of {subject}", version.version?),
                    version.compile().ok()?,
                ))
            };
            history.iter().flatten().rev().filter_map(named).collect()
        })
    }
}
