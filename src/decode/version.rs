//! A version that the producer put in the message or a header, for want of a registry.

use std::borrow::Cow;
use std::str::FromStr;

use super::skim::{self, Member, Snippet};
use crate::detect::{as_text, header};
use crate::format::json;
use crate::records::Record;

#[derive(Clone, Debug)]
pub enum VersionSource {
    /// The steps of a JSON pointer into the decoded value.
    Pointer(Vec<Member>),
    Header(String),
}

impl FromStr for VersionSource {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let step = |step: &str| Member::new(&step.replace("~1", "/").replace("~0", "~"));
        match (text.strip_prefix("header:"), text.strip_prefix('/')) {
            (Some(name), _) => Ok(Self::Header(name.to_owned())),
            (_, Some(steps)) => Ok(Self::Pointer(steps.split('/').map(step).collect())),
            _ => Err(format!("write /{text} for a member of the value, or header:{text}")),
        }
    }
}

impl VersionSource {
    pub const fn is_in_value(&self) -> bool {
        matches!(self, Self::Pointer(_))
    }

    /// The version as it was written: 1.0 and 1 differ, as they may to a consumer.
    /// `decoded` is the value's JSON, if it could be read.
    #[inline]
    pub fn find<'a>(&self, record: &Record<'a>, decoded: Option<&'a [u8]>) -> Option<Cow<'a, str>> {
        match self {
            Self::Header(name) => header::last(record.meta, name).map(|bytes| {
                as_text(bytes).map_or_else(|| format!("0x{}", hex::encode(bytes)).into(), Cow::from)
            }),
            Self::Pointer(steps) => follow(steps, decoded?).or_else(|| {
                // The value as it stands still has the envelope that decoding takes off.
                let text = skim::compact(record.value.filter(|it| json::opens(it))?)?;
                Some(follow(steps, &text)?.into_owned().into())
            }),
        }
    }
}

#[inline]
fn follow<'j>(steps: &[Member], json: &'j [u8]) -> Option<Cow<'j, str>> {
    let step =
        |json, step: &Member| step.find(json).or_else(|| skim::item(json, step.name.parse().ok()?));
    let found = Snippet::new(skim::value(steps.iter().try_fold(json, step)?));
    found.as_str().or((!found.is_null()).then_some(found.json().into()))
}
