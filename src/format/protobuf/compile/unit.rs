//! One file, linked against its imports. Any number of schemas share it.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::file::File;
use crate::format::protobuf::model::{Enum, EnumId, Field, Kind, Message, Service};
use crate::format::{Diagnostic, TypeId};

#[derive(Debug)]
pub struct Unit {
    pub file: Arc<File>,
    /// The id of its first message, and of its first enum. No other unit of the cache has it.
    pub first: usize,
    pub messages: Arc<[Message]>,
    pub enums: Arc<[Enum]>,
    pub declared: Declared,
    /// Its messages and enums, by full name.
    pub types: HashMap<String, Kind>,
    /// Its extensions of other files' messages.
    pub extensions: Vec<(TypeId, Field)>,
    pub imports: Imported,
}

/// What one file declares.
#[derive(Debug)]
pub struct Declared {
    /// At its top level.
    pub messages: Vec<TypeId>,
    pub enums: Vec<EnumId>,
    pub services: Vec<Service>,
    /// At any level. Each message comes before those inside it.
    pub all_messages: Range<usize>,
    /// The same, sorted by full name.
    pub by_name: Vec<TypeId>,
}

/// What a file's imports lead to, in their order.
#[derive(Debug)]
pub struct Imported(pub Vec<Option<Arc<Unit>>>);

impl Imported {
    /// The imports, and all that they re-export, each once.
    pub fn visible(&self) -> Vec<&Arc<Unit>> {
        let mut seen = HashSet::new();
        let mut visible: Vec<_> =
            self.0.iter().flatten().filter(|it| seen.insert(it.first)).collect();
        let mut next = 0;
        while let Some(&unit) = visible.get(next) {
            visible.extend(unit.exports().filter(|it| seen.insert(it.first)));
            next += 1;
        }
        visible
    }

    /// The places of those that were not found.
    pub fn missing(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().filter(|(_, found)| found.is_none()).map(|(at, _)| at)
    }
}

impl Unit {
    /// The files behind `import public`.
    pub fn exports(&self) -> impl Iterator<Item = &Arc<Self>> {
        let places = self.file.proto.public_dependency.iter();
        places.filter_map(|&at| self.imports.0.get(usize::try_from(at).ok()?)?.as_ref())
    }

    pub fn message(&self, id: TypeId) -> Option<&Message> {
        self.messages.get(id.0.checked_sub(self.first)?)
    }

    pub fn enumeration(&self, id: EnumId) -> Option<&Enum> {
        self.enums.get(id.0.checked_sub(self.first)?)
    }
}

/// Protobuf's part of a cache.
#[derive(Default)]
pub struct Units {
    /// By the address of a file, which the cache keeps alive, and the units of its imports.
    pub linked: Memo<(usize, Vec<Option<usize>>), Arc<Unit>>,
    /// A unit's messages with other files' extensions, by that unit and theirs.
    pub extended: Memo<(usize, Vec<usize>), Arc<[Message]>>,
    next_id: AtomicUsize,
}

impl Units {
    /// The first of `count` ids.
    pub fn reserve(&self, count: usize) -> usize {
        self.next_id.fetch_add(count.max(1), Ordering::Relaxed)
    }
}

pub struct Memo<K, V>(Mutex<HashMap<K, Result<V, Diagnostic>>>);

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    /// Other cores go on during `make`. If two make the same, both get the first that is done.
    pub fn get(
        &self,
        key: K,
        make: impl FnOnce() -> Result<V, Diagnostic>,
    ) -> Result<V, Diagnostic> {
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(outcome) = known().get(&key) {
            return outcome.clone();
        }
        let outcome = make();
        known().entry(key).or_insert(outcome).clone()
    }
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}
