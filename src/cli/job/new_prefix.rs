//! The flags that say which prefix to write, for `encode` and `prefix add`.

use anyhow::{Context as _, bail, ensure};

use super::schemas::Schemas;
use crate::detect::Choices;
use crate::format::Schema;
use crate::prefix::{Kind, Layout, Placement, SchemaId};
use crate::rewrite::NewPrefix;
use crate::schemas::{Lookup, Wanted};
use crate::system::diagnostics;

#[derive(Clone, clap::Args)]
pub struct NewPrefixFlags {
    /// The schema ID to write: a number or a UUID. With -r, it also names the schema
    #[arg(long)]
    id: Option<SchemaId>,

    /// Where to write the ID
    #[arg(long, value_name = "WHERE", default_value = "prefix")]
    place: Placement,
}

impl NewPrefixFlags {
    /// The prefix that the flags ask for, if any. `choices` gets the schema that a registry has
    /// under the ID.
    pub(super) fn resolve(
        &self,
        to: Option<Kind>,
        schemas: &Schemas<'_>,
        choices: &mut Choices,
    ) -> anyhow::Result<Option<NewPrefix>> {
        let (kind, id) = match (to.or(choices.prefix.kind()), self.id) {
            (None, None) if self.place == Placement::Prefix => return Ok(None),
            (None, None) => bail!("--place says where the schema ID goes: pass it with --id"),
            (Some(kind), Some(id)) => (kind, id),
            (None, Some(id @ SchemaId::Number(_))) => (Kind::Confluent, id),
            (None, Some(id)) => (
                Kind::of(id).context(
                    "say which kind of prefix carries this ID: glue, confluent-guid or azure",
                )?,
                id,
            ),
            (Some(kind), None) => match choices.schema.as_ref().and_then(Schema::fingerprint) {
                Some(own) if kind == Kind::SingleObject => (kind, SchemaId::Fingerprint(own)),
                _ => bail!("the {} prefix holds a schema ID: pass it with --id", kind.name()),
            },
        };
        let layout = Layout::choose(kind, self.place, id, None).map_err(anyhow::Error::msg)?;
        let catalog = choices.catalog.clone();
        match (catalog.find(Wanted::new(layout.adopt(id), None, choices.part))?, &choices.schema) {
            (Lookup::Found(entry), given) => {
                if let Some(given) = given {
                    ensure!(
                        given.format() == entry.schema.format()
                            && given.fingerprint() == entry.schema.fingerprint(),
                        "the registry's schema with ID {id} is not the one given with -s, so no \
                         consumer could read these records; leave out -s, or check --id"
                    );
                    // Fingerprints miss a decimal's scale, and only Avro has them.
                    diagnostics::warning(format_args!(
                        "-s is not used: consumers will read with the registry's schema of ID {id}"
                    ));
                }
                schemas.adopt((*entry.schema).clone(), choices)?
            }
            (Lookup::Miss(why), _) if !catalog.is_empty() => bail!(why),
            (Lookup::Miss(_), Some(given))
                if let SchemaId::Fingerprint(stated) = layout.adopt(id) =>
            {
                ensure!(
                    given.fingerprint().is_none_or(|own| own == stated),
                    "{id} is not the fingerprint of this schema; leave out --id"
                )
            }
            (Lookup::Miss(_), _) => {}
        }
        Ok(Some(NewPrefix { kind, placement: self.place, id }))
    }
}
