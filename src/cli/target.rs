//! The flags that say which prefix to write, for `encode` and `prefix add`.

use anyhow::{Context as _, bail};

use super::schemas::SchemaFlags;
use crate::format::Plan;
use crate::inspect::{Choices, Target};
use crate::prefix::{Kind, Layout, Placement, SchemaId};

#[derive(Clone, clap::Args)]
pub struct TargetFlags {
    /// The schema ID to write: a number or a UUID. With -r, it also names the schema
    #[arg(long)]
    id: Option<SchemaId>,

    /// Where to write the ID
    #[arg(long, value_name = "WHERE", default_value = "prefix")]
    place: Placement,
}

impl TargetFlags {
    /// The prefix that the flags ask for, if any. Where `choices` has no schema, it gets the one
    /// that a registry has under the ID.
    pub fn resolve(
        &self,
        kind: Option<Kind>,
        schemas: &SchemaFlags,
        choices: &mut Choices,
    ) -> anyhow::Result<Option<Target>> {
        let (kind, id) = match (kind, self.id) {
            (None, None) => return Ok(None),
            (Some(kind), Some(id)) => (kind, id),
            (None, Some(id @ SchemaId::Number(_))) => (Kind::Confluent, id),
            (None, Some(id)) => (
                Kind::of(id).context(
                    "say which kind of prefix carries this ID: glue, confluent-guid or azure",
                )?,
                id,
            ),
            (Some(kind), None) => match choices.schema.as_ref().map(Plan::of).transpose()? {
                Some(Plan::Avro(schema, root)) if kind == Kind::SingleObject => {
                    (kind, SchemaId::Fingerprint(schema.fingerprint(root)))
                }
                _ => bail!("a {} prefix holds a schema ID: pass it with --id", kind.name()),
            },
        };
        let layout = Layout::choose(kind, self.place, id, None).map_err(anyhow::Error::msg)?;
        if choices.schema.is_none() && !choices.catalog.is_empty() {
            let catalog = choices.catalog.clone();
            let entry = catalog.find(layout.adopt(id))?;
            let entry = entry.with_context(|| format!("no registry has the schema ID {id}"))?;
            schemas.adopt((*entry.schema).clone(), choices)?;
        }
        Ok(Some(Target { kind, placement: self.place, id }))
    }
}
