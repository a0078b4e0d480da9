//! What the user has said about how to read a key or a value.

use std::sync::{Arc, OnceLock};

use crate::format::{Format, Model, Plan, Schema, TypeId};
use crate::prefix::{Kind, Part};
use crate::schemas::Catalog;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PrefixChoice {
    #[default]
    Auto,
    None,
    Only(Kind),
}

#[derive(Clone)]
pub struct Choices {
    pub part: Part,
    /// For records that no registry has the schema of.
    pub schema: Option<Schema>,
    /// The root as the user named it. In `schema`, it wins over a message index.
    pub type_name: Option<String>,
    pub format: Option<Format>,
    pub prefix: PrefixChoice,
    pub catalog: Arc<Catalog>,
    /// Every record should have an ID, whatever the first one has.
    pub expects_ids: bool,
    /// The format that the input's first records read as without a schema, to be guessed first.
    pub usual_format: OnceLock<Option<Format>>,
    fingerprints: OnceLock<Vec<(u64, TypeId)>>,
}

impl Choices {
    /// Nothing chosen: all is left to the registries and the bytes.
    pub fn new(part: Part, catalog: Arc<Catalog>) -> Self {
        Self {
            part,
            schema: None,
            type_name: None,
            format: None,
            prefix: PrefixChoice::Auto,
            catalog,
            expects_ids: false,
            usual_format: OnceLock::new(),
            fingerprints: OnceLock::new(),
        }
    }

    /// The schema as a container's header holds it, if it is Avro's.
    pub fn container_schema(&self) -> Option<String> {
        match Plan::of(self.schema.as_ref()?) {
            Ok(Plan::Avro(schema, root)) => Some(schema.standalone_json(root)),
            _ => None,
        }
    }

    /// The fingerprint of each Avro type in the schema, the root's first.
    pub fn fingerprints(&self) -> &[(u64, TypeId)] {
        self.fingerprints.get_or_init(|| match &self.schema {
            Some(Schema { model: Model::Avro(avro), root, .. }) => {
                let types = root.iter().copied().chain(avro.types());
                types.map(|id| (avro.fingerprint(id), id)).collect()
            }
            _ => Vec::new(),
        })
    }
}

impl PrefixChoice {
    pub const fn kind(self) -> Option<Kind> {
        match self {
            Self::Only(kind) => Some(kind),
            Self::Auto | Self::None => None,
        }
    }
}
