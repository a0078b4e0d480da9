//! The one trait that every registry implements, and the look-ups built on it.

use serde_json::{Map, Value};

use super::abilities::Abilities;
use super::error::{RegistryError, Result};
use super::level::{Level, LevelFault};
use super::listing::Listing;
use super::model::{Admission, Attachment, Definition, Found, Registered, Settings, Version};
use super::resolved::Resolved;
use super::subject::{self, DEFAULT_CONTEXT};
use crate::prefix::SchemaId;
use crate::system::Lock;

/// Subjects are named as lists show them; for settings and modes, an empty name is its context.
/// Every write may be repeated without harm, and none
/// puts another schema in a version's place.
pub trait Registry: Send + Sync {
    /// For messages: it holds no secret.
    fn address(&self) -> &str;

    /// The same for two addresses of one registry, as far as they show it.
    fn identity(&self) -> String {
        self.address().to_owned()
    }

    /// Whether it is reached without a connection, and so without client properties.
    fn is_local(&self) -> bool {
        false
    }

    /// The context that the address names, if it names one.
    fn context(&self) -> Option<&str> {
        None
    }

    /// Whether one name may stand in several contexts.
    fn may_have_contexts(&self) -> bool {
        true
    }

    /// The subjects with a live version, or with `deleted` all of them.
    fn subjects(&self, deleted: bool) -> Result<Vec<String>>;

    /// The same, with what the list may lack.
    fn listing(&self, deleted: bool) -> Result<Listing> {
        self.subjects(deleted).map(Listing::whole)
    }

    /// The names that stand for other subjects. One without versions may be in no other list.
    fn aliases(&self) -> Result<Listing> {
        Ok(Listing::default())
    }

    /// Oldest first, and none if there is no such subject. `deleted` adds the soft-deleted.
    fn versions(&self, subject: &str, deleted: bool) -> Result<Vec<Version>>;

    /// Whether it has a live version.
    fn has_subject(&self, subject: &str) -> Result<bool> {
        Ok(!self.versions(subject, false)?.is_empty())
    }

    /// The subject that the vendor's serializers give a Kafka topic's values by default.
    fn value_subject(&self, topic: &str) -> Option<String> {
        Some(format!("{topic}-value"))
    }

    /// All the versions of a subject that is an alias. Those that it shows may be another's.
    fn versions_behind_alias(&self, subject: &str) -> Result<Vec<Version>> {
        self.versions(subject, true)
    }

    /// One version, live or not. Its `deleted` may be unset, where that would take a request.
    fn version(&self, subject: &str, number: i64) -> Result<Option<Version>>;

    /// False where it takes no request to tell that `id` is not here, as for a kind of ID that
    /// this registry does not issue.
    fn may_have(&self, id: SchemaId) -> bool;

    /// What `id` means in the context or the Pulsar topic that `subject` gives.
    fn by_id(&self, id: SchemaId, subject: &str) -> Result<Option<Found>>;

    /// What the vendor's client gets for `id` when it reads `subject`, whose name may lead it into
    /// another context.
    fn for_reader(&self, id: SchemaId, subject: &str) -> Result<Option<Found>> {
        self.by_id(id, subject)
    }

    /// The subjects and version numbers that have the schema which `id` is to `reader`.
    fn subjects_of(&self, id: SchemaId, reader: &str) -> Result<Vec<(String, i64)>> {
        let found = self.for_reader(id, reader)?;
        Ok(found.and_then(|found| found.subject.zip(found.version)).into_iter().collect())
    }

    /// The IDs that a few requests can list. There may be others.
    fn ids(&self) -> Result<Vec<SchemaId>> {
        Ok(Vec::new())
    }

    fn settings(&self, subject: &str) -> Result<Settings>;

    /// The level that `subject` has without one of its own, or `None` if it needs its own.
    fn inherited_level(&self, subject: &str) -> Result<Option<Level>>;

    /// The level that a new subject of `context` gets, if the registry has a say in that.
    fn global_level(&self, context: &str) -> Result<Option<Level>> {
        self.inherited_level(&subject::join(context, ""))
    }

    /// The rest of the config that `subject` inherits, as in [`Settings::other`].
    fn inherited_others(&self, _subject: &str) -> Result<Map<String, Value>> {
        Ok(Map::new())
    }

    /// What keeps `subject` from having `level` in full, if anything does.
    fn level_fault(&self, _subject: &str, _level: Level) -> Result<Option<LevelFault>> {
        Ok(None)
    }

    /// Describes what `subject` has beyond [`Version`] and [`Settings`], which a copy would lose.
    fn extras(&self, _subject: &str, _versions: &[Version]) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    /// What `subject` has attached. The rules of `versions` may name some of that.
    fn attachments(&self, _subject: &str, _versions: &[Version]) -> Result<Vec<Attachment>> {
        Ok(Vec::new())
    }

    /// Whether `subject` would take `version` after the one numbered `after`, or else after its
    /// latest. Asking writes nothing. The references of `version` must be there.
    fn admission(
        &self,
        _subject: &str,
        _version: &Version,
        _after: Option<i64>,
    ) -> Result<Admission> {
        Ok(Admission::Unknown)
    }

    /// Found out by reading alone.
    fn abilities(&self) -> Result<Abilities>;

    /// Keeps other writers out, where no server does. Fails if one has written since it was read.
    fn reserve(&self) -> Result<Option<Lock>> {
        Ok(None)
    }

    /// Adds a live version: under its own ID and number with `keep_id`, if the registry obeys.
    fn register(&self, subject: &str, version: &Version, keep_id: bool) -> Result<Registered>;

    fn soft_delete(&self, _subject: &str, _number: i64) -> Result<()> {
        Err(RegistryError::failed(self.address(), "this registry has no soft deletes"))
    }

    /// Changes what `settings` names. Empty settings make the subject inherit again.
    fn configure(&self, subject: &str, settings: &Settings) -> Result<()>;

    /// Only where [`Abilities::sets_global_level`].
    fn set_global_level(&self, context: &str, level: Level) -> Result<()> {
        let settings = Settings { level: Some(level), ..Settings::default() };
        self.configure(&subject::join(context, ""), &settings)
    }

    /// The subject's own mode, where there are modes.
    fn mode(&self, _subject: &str) -> Result<Option<String>> {
        Ok(None)
    }

    /// The mode that `subject` has without one of its own, if that can be known.
    fn inherited_mode(&self, _subject: &str) -> Result<Option<String>> {
        Ok(None)
    }

    /// Sets the subject's own mode in the way that destroys nothing, or makes it inherit again.
    fn set_mode(&self, _subject: &str, _mode: Option<&str>) -> Result<()> {
        Ok(())
    }

    /// Makes the writes so far last, where they do not at once.
    fn flush(&self) -> Result<()> {
        Ok(())
    }
}

impl dyn Registry + '_ {
    /// The live versions, oldest first, or `None` if there are none.
    pub fn history(&self, subject: &str) -> Result<Option<Vec<Resolved>>> {
        let subject = self.qualify(subject);
        let resolve = |Version { number, definition, .. }| {
            let resolved = self.resolve(format!("{subject}@{number}"), &definition, &subject)?;
            Ok(Resolved { version: Some(number), ..resolved })
        };
        let history: Vec<_> =
            self.versions(&subject, false)?.into_iter().map(resolve).collect::<Result<_>>()?;
        Ok((!history.is_empty()).then_some(history))
    }

    /// The level in force: the subject's own, or the one it inherits.
    pub fn level(&self, subject: &str) -> Result<Level> {
        let subject = self.qualify(subject);
        match self.settings(&subject)?.level {
            Some(own) => Ok(own),
            None => Ok(self.inherited_level(&subject)?.unwrap_or(Level::Backward)),
        }
    }

    /// The listed name of a subject as a user of this address types it.
    pub fn qualify(&self, subject: &str) -> String {
        subject::resolve(self.context().unwrap_or(DEFAULT_CONTEXT), subject)
    }

    /// `definition`, which stands in `subject`, with its references fetched from this registry.
    pub fn resolve(
        &self,
        name: String,
        definition: &Definition,
        subject: &str,
    ) -> Result<Resolved> {
        Resolved::gather(name, definition, subject, |subject, number| {
            Ok(self.version(subject, number)?.map(|version| version.definition))
        })
    }
}
