//! Whether `-s` had any effect. A record's own schema wins over it, so only the end of a run tells.

use std::collections::HashSet;
use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::choices::Choices;
use super::error::RunError;
use super::verdict::Verdict;
use crate::compat::are_alike;
use crate::format::Schema;

#[derive(Default)]
pub struct GivenSchema {
    /// It, or a schema just like it, was tried on a record.
    is_used: AtomicBool,
    /// The addresses of the registries' schemas that were compared with it.
    compared: Mutex<HashSet<usize>>,
    first_rival: OnceLock<String>,
}

impl GivenSchema {
    #[inline]
    pub(super) fn note(&self, choices: &Choices, Verdict { reading, fault, .. }: &Verdict<'_>) {
        if self.is_used.load(Ordering::Relaxed) {
            return;
        }
        match reading.entry.filter(|_| reading.is_by_registry() && fault.is_none()) {
            None => self.is_used.store(true, Ordering::Relaxed),
            Some(entry) => {
                let mut compared = self.compared.lock().unwrap_or_else(PoisonError::into_inner);
                if compared.insert(std::ptr::from_ref(entry).addr()) {
                    self.note_rival(choices, &entry.schema, entry);
                }
            }
        }
    }

    /// Records were read with `rival`, their own schema.
    pub(super) fn note_rival(&self, choices: &Choices, rival: &Schema, name: impl Display) {
        let typed = choices.type_name.as_ref().and_then(|it| rival.clone().with_type(it).ok());
        let is_it = |given| are_alike(given, typed.as_ref().unwrap_or(rival));
        if self.is_used.load(Ordering::Relaxed) || choices.schema.as_ref().is_some_and(is_it) {
            self.is_used.store(true, Ordering::Relaxed);
        } else {
            self.first_rival.get_or_init(|| name.to_string());
        }
    }

    /// Fails if every record was read with another schema.
    pub(super) fn check(&self) -> Result<(), RunError> {
        match self.first_rival.get().filter(|_| !self.is_used.load(Ordering::Relaxed)) {
            None => Ok(()),
            Some(rival) => Err(RunError::Usage(format!(
                "-s was not used: every record was read with its own schema, such as {rival}, \
                 which is different\n\
                 To read as a consumer with your schema would, pass it with --reader-schema. \
                 To ignore the registry, pass only -r ''."
            ))),
        }
    }
}
