//! What `wirelens registry` shows.

use serde_json::Value;
use uuid::Uuid;

use super::api::Registry;
use super::error::Result;
use super::level::Level;
use super::listing::Listing;
use super::model::{Definition, Found, Version};
use super::subject;
use crate::prefix::SchemaId;

/// A schema with all that is known of it.
pub struct Description {
    pub id: SchemaId,
    pub guid: Option<Uuid>,
    /// Subjects and version numbers.
    pub uses: Vec<(String, i64)>,
    /// These two are known only of a schema that was asked for by its subject.
    pub is_deleted: Option<bool>,
    pub level: Option<Level>,
    pub definition: Definition,
    pub metadata: Option<Value>,
    pub rule_set: Option<Value>,
}

impl dyn Registry + '_ {
    /// Sorted, and only those of the address's context if it names one.
    pub fn subjects_here(&self, deleted: bool) -> Result<Listing> {
        let mut listing = self.listing(deleted)?;
        let is_here =
            |name: &String| self.context().is_none_or(|it| it == subject::context_of(name));
        listing.names.retain(is_here);
        listing.names.sort();
        listing.gaps.retain(|gap| gap.subject.as_ref().is_none_or(is_here));
        Ok(listing)
    }

    /// Takes `SUBJECT@VERSION`, which may be soft-deleted, or `SUBJECT` for its latest.
    pub fn describe_version(&self, name: &str) -> Result<Option<Description>> {
        let (bare, numbered) = subject::split_version(name);
        let subject = self.qualify(bare);
        let is_it = |it: &Version| numbered.is_none_or(|number| number == it.number);
        let Some(version) = self.versions(&subject, numbered.is_some())?.into_iter().rfind(is_it)
        else {
            return Ok(None);
        };
        let Version { number, id, guid, definition, metadata, rule_set, deleted } = version;
        let (level, uses, is_deleted) =
            (Some(self.level(bare)?), vec![(subject, number)], Some(deleted));
        Ok(Some(Description { id, guid, uses, is_deleted, level, definition, metadata, rule_set }))
    }

    pub fn describe_id(&self, id: SchemaId) -> Result<Option<Description>> {
        let Some(Found { definition, metadata, rule_set, .. }) =
            self.by_id(id, &self.qualify(""))?
        else {
            return Ok(None);
        };
        let (uses, (guid, is_deleted, level)) =
            (self.subjects_of(id, &self.qualify(""))?, Default::default());
        Ok(Some(Description { id, guid, uses, is_deleted, level, definition, metadata, rule_set }))
    }
}
