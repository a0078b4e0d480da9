//! What registries hold, in terms that fit all of them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use strum::IntoStaticStr;
use uuid::Uuid;

use super::level::Level;
use super::subject;
use crate::format::{Format, Language};
use crate::prefix::SchemaId;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, IntoStaticStr,
)]
#[serde(rename_all = "UPPERCASE")]
#[strum(serialize_all = "UPPERCASE")]
pub enum SchemaType {
    #[default]
    Avro,
    Protobuf,
    Json,
    /// Any of Pulsar's types but AVRO. The text is that of a Pulsar schema file.
    Pulsar,
}

impl SchemaType {
    /// As Confluent's and Glue's APIs spell it.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub const fn language(self) -> Language {
        match self {
            Self::Avro => Language::Avro,
            Self::Protobuf => Language::Protobuf,
            Self::Json => Language::JsonSchema,
            Self::Pulsar => Language::Pulsar,
        }
    }

    /// How payloads are encoded, where the type alone tells.
    pub const fn format(self) -> Option<Format> {
        match self {
            Self::Avro => Some(Format::Avro),
            Self::Protobuf => Some(Format::Protobuf),
            Self::Json => Some(Format::Json),
            Self::Pulsar => None,
        }
    }
}

/// A schema as it is registered.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Definition {
    pub schema_type: SchemaType,
    pub text: Arc<str>,
    pub references: Vec<Reference>,
}

impl Definition {
    /// One that refers to no other.
    pub fn new(schema_type: SchemaType, text: impl Into<Arc<str>>) -> Self {
        Self { schema_type, text: text.into(), references: Vec::new() }
    }

    /// Of the text without its white space, which a checkout may change. ID maps store it.
    pub fn checksum(&self) -> u32 {
        let words = self.text.split_ascii_whitespace();
        words.fold(0, |sum, word| crc32c::crc32c_append(sum, word.as_bytes()))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Reference {
    /// The Avro type, Protobuf import or JSON `$ref` that this stands for.
    pub name: String,
    /// As it was written; see [`Self::subject_from`].
    pub subject: String,
    pub version: i64,
}

impl Reference {
    /// The version that stands for a subject's latest.
    pub const LATEST: i64 = -1;

    /// The listed name of the subject, which is in the referrer's context unless it says otherwise.
    pub fn subject_from(&self, referrer: &str) -> String {
        subject::resolve(subject::context_of(referrer), &self.subject)
    }
}

/// One version of a subject.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Version {
    pub number: i64,
    pub id: SchemaId,
    pub guid: Option<Uuid>,
    pub definition: Definition,
    /// In Confluent's shape: `tags`, `properties` and `sensitive`.
    pub metadata: Option<Value>,
    pub rule_set: Option<Value>,
    /// Soft-deleted: hidden from lists, while its ID still resolves.
    pub deleted: bool,
}

impl Version {
    /// A live version that has nothing but its schema.
    pub const fn plain(number: i64, id: SchemaId, definition: Definition) -> Self {
        Self { number, id, guid: None, definition, metadata: None, rule_set: None, deleted: false }
    }

    /// Whether Confluent hard-deletes `other` of the same subject when it takes this one.
    pub fn purges(&self, other: &Self) -> bool {
        other.deleted && other.number < self.number && other.id.bare() == self.id.bare()
    }
}

/// What an ID leads to, and where it is registered if the answer tells.
pub struct Found {
    pub definition: Definition,
    pub metadata: Option<Value>,
    pub rule_set: Option<Value>,
    pub subject: Option<String>,
    pub version: Option<i64>,
}

impl Found {
    pub const fn plain(
        definition: Definition,
        subject: Option<String>,
        version: Option<i64>,
    ) -> Self {
        Self { definition, metadata: None, rule_set: None, subject, version }
    }

    pub fn in_subject(subject: String, version: Version) -> Self {
        let Version { number, definition, metadata, rule_set, .. } = version;
        Self { definition, metadata, rule_set, subject: Some(subject), version: Some(number) }
    }
}

/// What is set on a subject itself, rather than inherited.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<Level>,
    /// The rest of Confluent's config, such as `normalize` or `alias`.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub other: Map<String, Value>,
}

impl Settings {
    /// The subject that requests for this one act on.
    pub fn alias(&self) -> Option<&str> {
        self.other.get("alias")?.as_str().filter(|alias| !alias.is_empty())
    }
}

/// What a registry keeps for a subject beside its versions and settings, and its clients need.
#[derive(Clone, PartialEq, Eq)]
pub struct Attachment {
    pub kind: AttachmentKind,
    /// In words, which are the same in any registry that has it.
    pub what: String,
    /// What else a copy must agree in, or `None` if that cannot be read. It is never shown.
    pub value: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttachmentKind {
    Key,
    Association,
}

/// What a registry says of a version before it is given it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Admission {
    Taken,
    /// It cannot tell without a write.
    Unknown,
    /// The subject's level refuses it.
    Incompatible,
    /// It takes this schema under no level, for this reason.
    Invalid(String),
}

/// What a registry made of a version that it was given.
#[derive(Clone, Copy, Debug)]
pub struct Registered {
    pub id: SchemaId,
    pub number: i64,
}
