//! What schemas that are compiled together have in common, so that an import is worked on once.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::diagnostic::Diagnostic;

/// Clones share their content. Each language keeps in it what it likes, under types of its own.
#[derive(Clone, Debug, Default)]
pub struct Cache(Arc<Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>>);

/// The outcomes of parsing, by the name of a file and then by its content.
struct Parsed<T>(Mutex<HashMap<String, Vec<Known<T>>>>);

type Known<T> = (Arc<[u8]>, Outcome<T>);
type Outcome<T> = Result<Arc<T>, Diagnostic>;

impl Cache {
    /// The cache's one `T`.
    pub fn part<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        let mut parts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let part = parts.entry(TypeId::of::<T>()).or_insert_with(|| Arc::new(T::default()));
        Arc::clone(part).downcast().unwrap_or_default()
    }

    /// What `parse` made of this file when it was first asked for a `T`.
    pub fn parsed<T: Send + Sync + 'static>(
        &self,
        file: &impl Content,
        parse: impl FnOnce() -> Result<T, Diagnostic>,
    ) -> Outcome<T> {
        let (name, bytes) = file.name_and_bytes();
        let known = |files: &[Known<T>]| {
            let is_it = |other: &Arc<[u8]>| Arc::ptr_eq(other, bytes) || other == bytes;
            files.iter().find(|(other, _)| is_it(other)).map(|(_, outcome)| outcome.clone())
        };
        let part = self.part::<Parsed<T>>();
        let files = || part.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(outcome) = files().get(name).and_then(|files| known(files)) {
            return outcome;
        }
        // Other cores go on meanwhile. If one parses the same file, the first to finish wins.
        let outcome = parse().map(Arc::new);
        let mut files = files();
        let namesakes = files.entry(name.to_owned()).or_default();
        known(namesakes).unwrap_or_else(|| {
            namesakes.push((Arc::clone(bytes), outcome.clone()));
            outcome
        })
    }
}

/// What tells one file from another.
pub trait Content {
    fn name_and_bytes(&self) -> (&str, &Arc<[u8]>);
}

impl<T> Default for Parsed<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}
