//! What a prefix calls its schema.

use std::fmt::{self, Display};
use std::str::FromStr;

use uuid::Uuid;

/// A schema's ID, with as much as is known about who issued it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
// Behind a tag of one byte a UUID is not aligned, and each copy of an ID stalls the processor.
#[repr(u64)]
pub enum SchemaId {
    Number(i64),
    /// Apicurio's headers say which of its two numberings they use; its prefixes do not.
    GlobalId(i64),
    ContentId(i64),
    /// As a user typed it, of no registry in particular.
    Uuid(Uuid),
    /// Confluent's.
    Guid(Uuid),
    Glue(Uuid),
    Azure(Uuid),
    /// Avro's CRC-64 of the canonical schema.
    Fingerprint(u64),
    /// Cloudera's first protocol: a schema and a version of it.
    Versioned(i64, i32),
    /// Pulsar's schema version, which means something only within a topic.
    Version(i64),
}

impl SchemaId {
    /// The ID without its issuer, which is how users type it and how maps compare it.
    pub fn bare(self) -> Self {
        match self {
            Self::GlobalId(n) | Self::ContentId(n) | Self::Version(n) => Self::Number(n),
            Self::Guid(uuid) | Self::Glue(uuid) | Self::Azure(uuid) => Self::Uuid(uuid),
            Self::Fingerprint(bits) => Self::Number(bits.cast_signed()),
            Self::Number(_) | Self::Uuid(_) | Self::Versioned(..) => self,
        }
    }

    /// A number, or a string for the other shapes.
    pub fn to_json(self) -> serde_json::Value {
        match (self, self.bare()) {
            (Self::Fingerprint(bits), _) => bits.into(),
            (_, Self::Number(n)) => n.into(),
            _ => self.to_string().into(),
        }
    }
}

impl Display for SchemaId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(n) | Self::GlobalId(n) | Self::ContentId(n) | Self::Version(n) => n.fmt(f),
            Self::Uuid(uuid) | Self::Guid(uuid) | Self::Glue(uuid) => uuid.fmt(f),
            Self::Azure(uuid) => uuid.simple().fmt(f),
            Self::Fingerprint(bits) => write!(f, "{bits:#018x}"),
            Self::Versioned(schema, version) => write!(f, "{schema}v{version}"),
        }
    }
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{0:?} is not a schema ID; expected a whole number or a UUID")]
pub struct NotAnId(String);

impl FromStr for SchemaId {
    type Err = NotAnId;

    /// Reads what `Display` and [`Self::to_json`] write.
    fn from_str(text: &str) -> Result<Self, NotAnId> {
        let text = text.trim();
        let fingerprint = || match text.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).ok(),
            None => text.parse().ok(),
        };
        let versioned = || {
            let (schema, version) = text.split_once('v')?;
            Some(Self::Versioned(schema.parse().ok()?, version.parse().ok()?))
        };
        // A UUID comes first: Azure's have no dashes, and may be all digits.
        (text.parse().ok().map(Self::Uuid))
            .or_else(|| text.parse().ok().map(Self::Number))
            .or_else(|| fingerprint().map(Self::Fingerprint))
            .or_else(versioned)
            .ok_or_else(|| NotAnId(text.to_owned()))
    }
}
