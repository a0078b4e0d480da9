//! A registry of a read-only profile. No write gets past this.

use serde_json::{Map, Value};

use super::abilities::Abilities;
use super::api::Registry;
use super::error::{RegistryError, Result};
use super::level::{Level, LevelFault};
use super::listing::Listing;
use super::model::{Admission, Attachment, Found, Registered, Settings, Version};
use crate::prefix::SchemaId;
use crate::system::Lock;

pub struct ReadOnly {
    pub registry: Box<dyn Registry>,
    pub refusal: RegistryError,
}

macro_rules! passed_on {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $answer:ty;)*) => {$(
        fn $name(&self, $($argument: $type),*) -> $answer {
            self.registry.$name($($argument),*)
        }
    )*};
}

macro_rules! refused {
    ($(fn $name:ident($($type:ty),*) -> $answer:ty;)*) => {$(
        fn $name(&self, $(_: $type),*) -> $answer {
            Err(self.refusal.clone())
        }
    )*};
}

// A new method of the trait has to be listed as one or the other.
#[deny(clippy::missing_trait_methods)]
impl Registry for ReadOnly {
    passed_on! {
        fn address() -> &str;
        fn identity() -> String;
        fn is_local() -> bool;
        fn context() -> Option<&str>;
        fn may_have_contexts() -> bool;
        fn subjects(deleted: bool) -> Result<Vec<String>>;
        fn listing(deleted: bool) -> Result<Listing>;
        fn aliases() -> Result<Listing>;
        fn versions(subject: &str, deleted: bool) -> Result<Vec<Version>>;
        fn has_subject(subject: &str) -> Result<bool>;
        fn value_subject(topic: &str) -> Option<String>;
        fn versions_behind_alias(subject: &str) -> Result<Vec<Version>>;
        fn version(subject: &str, number: i64) -> Result<Option<Version>>;
        fn may_have(id: SchemaId) -> bool;
        fn by_id(id: SchemaId, subject: &str) -> Result<Option<Found>>;
        fn for_reader(id: SchemaId, subject: &str) -> Result<Option<Found>>;
        fn subjects_of(id: SchemaId, reader: &str) -> Result<Vec<(String, i64)>>;
        fn ids() -> Result<Vec<SchemaId>>;
        fn settings(subject: &str) -> Result<Settings>;
        fn inherited_level(subject: &str) -> Result<Option<Level>>;
        fn global_level(context: &str) -> Result<Option<Level>>;
        fn inherited_others(subject: &str) -> Result<Map<String, Value>>;
        fn level_fault(subject: &str, level: Level) -> Result<Option<LevelFault>>;
        fn extras(subject: &str, versions: &[Version]) -> Result<Vec<String>>;
        fn attachments(subject: &str, versions: &[Version]) -> Result<Vec<Attachment>>;
        fn admission(subject: &str, version: &Version, after: Option<i64>) -> Result<Admission>;
        fn abilities() -> Result<Abilities>;
        fn mode(subject: &str) -> Result<Option<String>>;
        fn inherited_mode(subject: &str) -> Result<Option<String>>;
    }

    refused! {
        fn reserve() -> Result<Option<Lock>>;
        fn register(&str, &Version, bool) -> Result<Registered>;
        fn soft_delete(&str, i64) -> Result<()>;
        fn configure(&str, &Settings) -> Result<()>;
        fn set_global_level(&str, Level) -> Result<()>;
        fn set_mode(&str, Option<&str>) -> Result<()>;
        fn flush() -> Result<()>;
    }
}
