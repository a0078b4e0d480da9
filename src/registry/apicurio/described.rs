//! Artifacts and versions as Apicurio describes them, and what of that no other registry holds.

use serde::Deserialize;
use serde_json::Value;

use crate::registry::abilities::Abilities;
use crate::registry::model::{SchemaType, Version};

/// A version in a list.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Described {
    pub group_id: Option<String>,
    pub artifact_id: Option<String>,
    pub version: String,
    pub global_id: i64,
    pub content_id: i64,
    #[serde(alias = "type")]
    artifact_type: String,
    state: Option<String>,
    #[serde(flatten)]
    notes: Notes,
}

/// What people write on an artifact or a version.
#[derive(Deserialize)]
pub struct Notes {
    name: Option<String>,
    description: Option<String>,
    /// A list in release 2, which has the pairs in `properties`.
    #[serde(default)]
    labels: Value,
    #[serde(default)]
    properties: Value,
}

impl Notes {
    /// Release 2 copies a schema's own name and doc into these, and a copy of the schema has them.
    pub fn go_beyond(&self, versions: &[Version]) -> bool {
        let is_copied = |text: &String| {
            let quoted = Value::from(text.as_str()).to_string();
            versions.iter().any(|it| it.definition.text.contains(&quoted))
        };
        let is_filled =
            |it: &Value| it.get(0).is_some() || it.as_object().is_some_and(|it| !it.is_empty());
        self.name.iter().chain(&self.description).any(|text| !text.is_empty() && !is_copied(text))
            || [&self.labels, &self.properties].into_iter().any(is_filled)
    }
}

impl Described {
    pub fn schema_type(&self) -> Option<SchemaType> {
        Abilities::COMMON_TYPES.iter().copied().find(|known| known.name() == self.artifact_type)
    }

    pub fn is(&self, state: &str) -> bool {
        self.state.as_deref() == Some(state)
    }

    /// Its name, if that is a number.
    pub fn number(&self) -> Option<i64> {
        self.version.parse().ok().filter(|it: &i64| *it > 0 && it.to_string() == self.version)
    }

    /// What it loses by becoming the version `number` among `versions`.
    pub fn extras(&self, number: i64, versions: &[Version]) -> impl Iterator<Item = String> {
        let name = &self.version;
        let losses = [
            (self.schema_type().is_none(), format!("all of this {} artifact", self.artifact_type)),
            (self.is("DRAFT"), format!("all of the draft {name}")),
            (self.is("DEPRECATED") || self.is("SUNSET"), format!("the state of version {name}")),
            (
                self.number() != Some(number),
                format!("the name of version {name}, which becomes {number}"),
            ),
            (
                self.notes.go_beyond(versions),
                format!("the title, description or labels of version {name}"),
            ),
        ];
        losses.into_iter().filter_map(|(applies, loss)| applies.then_some(loss))
    }
}
