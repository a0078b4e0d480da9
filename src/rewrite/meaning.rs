//! An ID means another schema in each context, so what is written must keep to one meaning.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, PoisonError};

use crate::compat::are_alike;
use crate::detect::{Choices, RunError};
use crate::prefix::SchemaId;
use crate::records::Meta;
use crate::schemas::{Registered, Wanted};

/// The topics whose consumers read a new ID as the schema that it was written with.
#[derive(Default)]
pub struct NewIdMeaning(Mutex<HashSet<String>>);

impl NewIdMeaning {
    #[inline]
    pub fn check(&self, id: SchemaId, meta: &Meta, choices: &Choices) -> Result<(), RunError> {
        let catalog = &choices.catalog;
        let topic = meta.topic.as_deref().or(catalog.topic()).filter(|_| !catalog.is_empty());
        let Some((topic, written)) = topic.zip(choices.schema.as_ref()) else { return Ok(()) };
        let mut checked = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if checked.contains(topic) {
            return Ok(());
        }
        if let Some(read) = catalog.find(Wanted::new(id, Some(topic), choices.part))?.found()
            && !are_alike(written, &read.schema)
        {
            return Err(RunError::Usage(format!(
                "consumers of {topic} read the ID {id} as {read}, which is another schema; pass \
                 --topic {topic}, and an ID from that topic's context"
            )));
        }
        checked.insert(topic.to_owned());
        Ok(())
    }
}

/// The context in which each old ID was first met.
#[derive(Default)]
pub struct OldIdMeanings(Mutex<HashMap<SchemaId, Option<String>>>);

impl OldIdMeanings {
    /// A map leads from an ID to one other, so it can serve only one context.
    pub fn check(&self, entry: &Registered) -> Result<(), RunError> {
        let mut met = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let first = met.entry(entry.id).or_insert_with(|| entry.context().map(str::to_owned));
        if first.as_deref() == entry.context() {
            return Ok(());
        }
        let [one, other] = [first.as_deref(), entry.context()].map(|it| it.unwrap_or("."));
        Err(RunError::Usage(format!(
            "the ID {} means one schema in the context {one} and another in {other}; rewrite each \
             context's topics in a separate run",
            entry.id
        )))
    }
}
