//! A version that the producer put in the message or a header, for want of a registry.

use std::str::FromStr;

use serde_json::Value;

use crate::detect::{as_text, header};
use crate::format::json;
use crate::records::Record;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum VersionSource {
    /// A JSON pointer into the decoded value.
    Pointer(String),
    Header(String),
}

impl FromStr for VersionSource {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.strip_prefix("header:") {
            Some(name) => Ok(Self::Header(name.to_owned())),
            None if text.starts_with('/') => Ok(Self::Pointer(text.to_owned())),
            None => Err(format!("say /{text} for a member of the value, or header:{text}")),
        }
    }
}

impl VersionSource {
    /// The version as it was written: 1.0 and 1 differ, as they may to a consumer.
    /// `decoded` is the value's JSON, if it could be read.
    pub fn find(&self, record: &Record<'_>, decoded: Option<&[u8]>) -> Option<String> {
        match self {
            Self::Header(name) => header::last(record.meta, name).map(|bytes| {
                as_text(bytes).map_or_else(|| format!("0x{}", hex::encode(bytes)), str::to_owned)
            }),
            Self::Pointer(pointer) => {
                // The value as it stands still has the envelope that decoding takes off.
                let mut texts = [decoded?, record.value.unwrap_or_default()].into_iter();
                texts.find_map(|text| {
                    match json::parse_keeping_last(text).ok()?.pointer(pointer)? {
                        Value::Null => None,
                        Value::String(text) => Some(text.clone()),
                        other => Some(other.to_string()),
                    }
                })
            }
        }
    }
}
