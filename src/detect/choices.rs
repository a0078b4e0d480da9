//! What the user has said about how to read a key or a value.

use std::sync::{Arc, OnceLock};

use crate::format::{Format, Schema, TypeId};
use crate::prefix::{Kind, Part};
use crate::schemas::{Catalog, Registered};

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
    /// The version that `schema` is, if the user named it in a registry. It wins over an ID.
    pub named: Option<Arc<Registered>>,
    /// The root as the user named it. In `schema`, it wins over a message index.
    pub type_name: Option<String>,
    pub format: Option<Format>,
    pub prefix: PrefixChoice,
    pub catalog: Arc<Catalog>,
    /// A record without an ID is not to be guessed at, whatever the first one has.
    pub expects_ids: bool,
    fingerprints: OnceLock<Vec<(u64, TypeId)>>,
}

impl Choices {
    /// Nothing chosen: all is left to the registries and the bytes.
    pub fn new(part: Part, catalog: Arc<Catalog>) -> Self {
        Self {
            part,
            schema: None,
            named: None,
            type_name: None,
            format: None,
            prefix: PrefixChoice::Auto,
            catalog,
            expects_ids: false,
            fingerprints: OnceLock::new(),
        }
    }

    /// The schema as a container's header holds it, if it is Avro's.
    pub fn container_schema(&self) -> Option<String> {
        self.schema.as_ref()?.for_container()
    }

    /// The fingerprint of each Avro type in the schema, the root's first.
    pub fn fingerprints(&self) -> &[(u64, TypeId)] {
        self.fingerprints
            .get_or_init(|| self.schema.iter().flat_map(Schema::fingerprints).collect())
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
