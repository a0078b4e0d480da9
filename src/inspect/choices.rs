//! What the user has said about how to read a key or a value.

use std::sync::{Arc, OnceLock};

use super::catalog::Catalog;
use crate::format::{Format, Model, Schema, TypeId};
use crate::prefix::{Kind, Side};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PrefixChoice {
    #[default]
    Auto,
    None,
    Only(Kind),
}

#[derive(Clone)]
pub struct Choices {
    pub side: Side,
    /// For records that no registry has the schema of.
    pub schema: Option<Schema>,
    /// Whether the user named the schema's root, which then wins over a message index.
    pub type_is_chosen: bool,
    pub format: Option<Format>,
    pub prefix: PrefixChoice,
    pub catalog: Arc<Catalog>,
    fingerprints: OnceLock<Vec<(u64, TypeId)>>,
}

impl Choices {
    /// Nothing chosen: all is left to the registries and the bytes.
    pub fn new(side: Side, catalog: Arc<Catalog>) -> Self {
        Self {
            side,
            schema: None,
            type_is_chosen: false,
            format: None,
            prefix: PrefixChoice::Auto,
            catalog,
            fingerprints: OnceLock::new(),
        }
    }

    /// The fingerprint of each Avro type in the schema, the root's first.
    pub(super) fn fingerprints(&self) -> &[(u64, TypeId)] {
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
