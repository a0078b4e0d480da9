//! What the catalog is asked, and what it answers.

use std::fmt::{self, Display};
use std::sync::{Arc, OnceLock};

use serde_json::Value;

use crate::format::{Diagnostic, Format, Schema};
use crate::prefix::{Part, SchemaId};
use crate::registry::subject;
use crate::wire::Limit;

/// An ID, and where it was met. The same ID may mean another schema in another topic.
#[derive(Clone, Copy, Debug)]
pub struct Wanted<'a> {
    pub(super) id: SchemaId,
    pub(super) topic: Option<&'a str>,
    pub(super) part: Part,
    pub(super) may_be_chance: bool,
}

impl<'a> Wanted<'a> {
    #[inline]
    pub const fn new(id: SchemaId, topic: Option<&'a str>, part: Part) -> Self {
        Self { id, topic, part, may_be_chance: false }
    }

    /// For bytes that may only look like a prefix. Few requests are spent on those.
    #[inline]
    pub const fn by_chance(self) -> Self {
        Self { may_be_chance: true, ..self }
    }

    pub(super) fn key(self) -> Key {
        (self.id, self.topic.map(|topic| (topic.into(), self.part)))
    }
}

pub(super) type Key = (SchemaId, Option<(Box<str>, Part)>);

#[derive(Clone)]
pub enum Lookup<'c> {
    Found(&'c Registered),
    Miss(Miss),
}

impl<'c> Lookup<'c> {
    #[inline]
    pub fn found(&self) -> Option<&'c Registered> {
        match *self {
            Self::Found(entry) => Some(entry),
            Self::Miss(_) => None,
        }
    }
}

/// Why an ID gives no schema. It concerns the records that have the ID, and no others.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Miss {
    #[error(
        "no registry has the schema ID {0}; check -r, or pass the writer's schema with -s, \
         which `wirelens identify` can find from a payload"
    )]
    Absent(SchemaId),
    #[error(
        "the schema ID {0} is one of Apicurio's global IDs, which only its own API looks up; \
         pass -r apicurio+http(s)://HOST:PORT"
    )]
    GlobalId(SchemaId),
    /// It may well exist.
    #[error(
        "the schema ID {0} was not looked up, because too many other IDs were missing from the \
         registry; check -r, or raise --limit {limit}=N",
        limit = Limit::MissingIds.name()
    )]
    Unasked(SchemaId),
    #[error(transparent)]
    Unusable(Arc<Unusable>),
}

/// A schema that a registry holds, but that does not compile or refers to one that is gone.
#[derive(Debug, thiserror::Error)]
#[error("the registry's schema with ID {id} does not compile: {why}")]
pub struct Unusable {
    pub id: SchemaId,
    /// As the registry states it.
    pub format: Option<Format>,
    pub(super) why: Diagnostic,
}

pub(super) type Entry = Result<Arc<Registered>, Arc<Unusable>>;

/// A schema that a registry holds.
pub struct Registered {
    pub schema: Arc<Schema>,
    pub id: SchemaId,
    /// One subject that has it, and its number there, if the registry's answer told.
    pub subject: Option<String>,
    pub version: Option<i64>,
    /// In Confluent's shape.
    pub rule_set: Option<Value>,
    pub(super) registry: usize,
    /// The topic and the part of the records that it was looked up for.
    pub(super) met_in: Option<(Box<str>, Part)>,
    pub(super) subjects: OnceLock<Vec<String>>,
}

impl Registered {
    /// Whether a rule has producers encrypt what they write, be it fields or the whole payload.
    pub fn encrypts(&self) -> bool {
        let lists = self.rule_set.iter().filter_map(Value::as_object).flat_map(|set| set.values());
        lists.filter_map(Value::as_array).flatten().any(|rule| {
            rule["type"].as_str().is_some_and(|name| name.starts_with("ENCRYPT"))
                && rule["disabled"] != true
        })
    }

    /// That of its subject, unless it is the default one or unknown.
    pub fn context(&self) -> Option<&str> {
        let context = subject::context_of(self.subject.as_deref()?);
        (context != subject::DEFAULT_CONTEXT).then_some(context)
    }

    /// As `--schema` takes it, if its subject and version are known.
    pub fn spec(&self) -> String {
        format!("{}@{}", self.subject.as_deref().unwrap_or_default(), self.version.unwrap_or(0))
    }
}

impl Display for Registered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.subject, self.version) {
            (Some(subject), Some(version)) => write!(f, "version {version} of {subject}"),
            _ => write!(f, "schema {}", self.id),
        }
    }
}
