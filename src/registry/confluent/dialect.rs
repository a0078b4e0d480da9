//! Telling the servers apart, by reading alone.

use super::routes::settled;
use crate::registry::abilities::{Abilities, Ids, Metadata};
use crate::registry::error::Result;
use crate::registry::http::{Http, Request};
use crate::registry::model::SchemaType;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Confluent { contexts: bool },
    Redpanda { contexts: bool },
    Karapace,
    Apicurio,
}

impl Dialect {
    /// A server that hides these routes passes for Confluent, and is found out by reading back.
    pub fn detect(http: &Http) -> Result<Self> {
        let probe = |path: &str| {
            let reply = settled(http.send(&Request::get(path))?)?;
            Ok(reply.is_success().then(|| String::from_utf8_lossy(&reply.body).into_owned()))
        };
        let contexts = probe("/contexts")?;
        if http.base().contains("/apis/ccompat/") || contexts.as_deref() == Some(r#"[":.:"]"#) {
            return Ok(Self::Apicurio);
        }
        if probe("/_health")?.is_some_and(|health| health.contains("schema_registry_ready")) {
            return Ok(Self::Karapace);
        }
        let contexts = contexts.is_some();
        Ok(match probe("/status/ready")? {
            Some(_) => Self::Redpanda { contexts },
            None => Self::Confluent { contexts },
        })
    }

    pub const fn abilities(self) -> Abilities {
        const NOT_JSON: &[SchemaType] = &[SchemaType::Avro, SchemaType::Protobuf];
        let shared = Abilities {
            references: Abilities::COMMON_TYPES,
            soft_deletes: true,
            type_changes: true,
            sets_global_level: true,
            name_fault,
            ..Abilities::basic("Confluent")
        };
        match self {
            Self::Confluent { contexts } => Abilities {
                ids: Ids::Numbers,
                import_mode: true,
                contexts,
                purges_deleted_twins: true,
                revives_in_place: true,
                metadata: Metadata::All,
                rule_sets: true,
                other_settings: true,
                ..shared
            },
            Self::Redpanda { contexts } => Abilities {
                product: "Redpanda",
                ids: Ids::Numbers,
                import_mode: true,
                references: NOT_JSON,
                contexts,
                // Both came with release 26.1.
                metadata: if contexts { Metadata::Properties } else { Metadata::None },
                ..shared
            },
            Self::Karapace => Abilities { product: "Karapace", references: NOT_JSON, ..shared },
            Self::Apicurio => Abilities {
                product: "Apicurio",
                type_changes: false,
                none_inherits: true,
                ..shared
            },
        }
    }
}

fn name_fault(name: &str) -> Option<&'static str> {
    let is_reserved = matches!(name, "" | "." | ".." | "__GLOBAL" | "__EMPTY");
    (is_reserved || name.contains(char::is_control))
        .then_some("the name is reserved, or has a control character")
}
