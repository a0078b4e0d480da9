//! The manifest's stored form.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::prefix::SchemaId;
use crate::registry::error::{RegistryError, Result};
use crate::registry::level::Level;
use crate::registry::model::{Reference, SchemaType, Settings};

pub const FILE_NAME: &str = "wirelens-registry.json";
const FORMAT: &str = "wirelens-registry";
const VERSION: u64 = 1;

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    format: String,
    version: u64,
    /// By context, the level that the source gave new subjects. None of the folder's inherits it.
    #[serde(default, rename = "globalLevels", skip_serializing_if = "is_default")]
    pub global_levels: BTreeMap<String, Level>,
    pub subjects: BTreeMap<String, Subject>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Subject {
    #[serde(default, skip_serializing_if = "is_default")]
    pub settings: Settings,
    /// In ascending order.
    pub versions: Vec<ListedVersion>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ListedVersion {
    pub version: i64,
    /// A number, or Glue's UUID. Pulsar has none, and knows a schema by its version.
    #[serde(default, skip_serializing_if = "is_default")]
    pub id: Value,
    #[serde(skip_serializing_if = "is_default")]
    pub guid: Option<String>,
    #[serde(rename = "type")]
    pub schema_type: SchemaType,
    /// Relative to the manifest, with forward slashes.
    pub file: String,
    /// The registered text was on one line, and the file has it indented.
    #[serde(default, skip_serializing_if = "is_default")]
    pub indented: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub references: Vec<Reference>,
    #[serde(skip_serializing_if = "is_default")]
    pub metadata: Option<Value>,
    #[serde(skip_serializing_if = "is_default")]
    pub rule_set: Option<Value>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub deleted: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl ListedVersion {
    pub fn stored_id(id: SchemaId) -> Value {
        if matches!(id, SchemaId::Version(_)) { Value::Null } else { id.to_json() }
    }

    pub fn schema_id(&self) -> Option<SchemaId> {
        match &self.id {
            Value::Null => Some(SchemaId::Version(self.version)),
            Value::String(uuid) => uuid.parse().ok().map(SchemaId::Glue),
            number => number.as_i64().map(SchemaId::Number),
        }
    }
}

impl Manifest {
    pub fn empty() -> Self {
        let (global_levels, subjects) = Default::default();
        Self { format: FORMAT.to_owned(), version: VERSION, global_levels, subjects }
    }

    pub fn read(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Head {
            format: String,
            version: u64,
        }
        let fail = |why: String| RegistryError::failed(path.display(), why);
        let damaged = |error| fail(format!("this is not a registry's manifest: {error}"));
        let text = std::fs::read_to_string(path).map_err(|error| fail(error.to_string()))?;
        let text = text.trim_start_matches('\u{feff}');
        let Head { format, version } = serde_json::from_str(text).map_err(damaged)?;
        if (format.as_str(), version) != (FORMAT, VERSION) {
            let known = format!("this wirelens reads {FORMAT} {VERSION}");
            return Err(fail(format!("its format is {format} {version}, and {known}; upgrade it")));
        }
        let mut manifest: Self = serde_json::from_str(text).map_err(damaged)?;
        for (name, Subject { versions, .. }) in &mut manifest.subjects {
            versions.sort_by_key(|entry| entry.version);
            if !versions.is_sorted_by(|earlier, later| earlier.version < later.version) {
                return Err(fail(format!("{name} has two versions with one number")));
            }
        }
        Ok(manifest)
    }
}
