//! What an ID map knows of the registry on one of its sides.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::id::SchemaId;

/// Registries that began as copies of each other differ in their highest IDs, so those are kept.
const MARKS: usize = 20;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapEnd {
    pub address: String,
    /// Schemas by which the registry is known again at another address.
    marks: Vec<Mark>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Mark {
    id: String,
    subject: String,
    checksum: u32,
}

impl MapEnd {
    pub const fn new(address: String) -> Self {
        Self { address, marks: Vec::new() }
    }

    /// Each ID with a subject that has it, and the checksum of its schema.
    pub fn marks(&self) -> impl Iterator<Item = (SchemaId, &str, u32)> {
        self.marks.iter().filter_map(|it| Some((it.id.parse().ok()?, &*it.subject, it.checksum)))
    }

    pub fn mark(&mut self, schemas: &[(SchemaId, &str, u32)]) {
        let all = self.marks().chain(schemas.iter().copied());
        let by_id: BTreeMap<_, _> = all.map(|(id, name, sum)| (id.bare(), (name, sum))).collect();
        let highest = by_id.into_iter().rev().take(MARKS).map(|(id, (subject, checksum))| Mark {
            id: id.to_string(),
            subject: subject.to_owned(),
            checksum,
        });
        self.marks = highest.collect();
    }
}
