//! The flags that say which prefix to write, for `encode` and `prefix add`.

use std::sync::Arc;

use anyhow::{Context as _, bail, ensure};

use super::schemas::Schemas;
use crate::compat::are_alike;
use crate::detect::{Choices, PrefixChoice};
use crate::format::Schema;
use crate::prefix::{Kind, Layout, Placement, SchemaId};
use crate::rewrite::NewPrefix;
use crate::schemas::{Lookup, Registered, Wanted};

#[derive(Clone, clap::Args)]
pub struct NewPrefixFlags {
    /// The schema ID to write: a number or a UUID. With -r, it also names the schema
    /// [default: that of -s SUBJECT@VERSION]
    #[arg(long)]
    id: Option<SchemaId>,

    /// Where to write the ID
    #[arg(long, value_name = "WHERE", default_value = "prefix")]
    place: Placement,
}

impl NewPrefixFlags {
    /// Whether a flag asks for a prefix. A subject's version gets its ID unasked.
    pub(super) fn is_given(&self) -> bool {
        self.id.is_some() || self.place != Placement::Prefix
    }

    /// The prefix to write, if any. `choices` gets the schema that a registry has under the ID.
    pub(super) fn resolve(
        &self,
        to: Option<Kind>,
        schemas: &Schemas<'_>,
        choices: &mut Choices,
    ) -> anyhow::Result<Option<NewPrefix>> {
        let Some((kind, id)) = self.kind_and_id(to, choices)? else {
            ensure!(!self.is_given(), "--place needs a schema ID; pass it with --id");
            return Ok(None);
        };
        let id_as_read = Layout::choose(kind, self.place, id, None)?.adopt(id);
        // A topic's consumers may find another context's schema under a version's own ID.
        let is_its_own = |version: &&Arc<Registered>| match id {
            SchemaId::Fingerprint(_) => self.id.is_none(),
            _ => version.id == id && schemas.values.written_topic.is_none(),
        };
        match choices.named.as_ref().filter(is_its_own) {
            Some(version) => refuse_encrypted(version)?,
            None => take_schema_of(id_as_read, schemas, choices)?,
        }
        Ok(Some(NewPrefix { kind, placement: self.place, id }))
    }

    fn kind_and_id(
        &self,
        to: Option<Kind>,
        choices: &Choices,
    ) -> anyhow::Result<Option<(Kind, SchemaId)>> {
        let kind = to.or(choices.prefix.kind());
        // Pulsar's versions travel beside the payload.
        let of_version = choices.named.as_ref().map(|version| version.id).filter(|id| {
            !matches!(id, SchemaId::Version(_)) && choices.prefix != PrefixChoice::None
        });
        let fingerprint = choices.schema.as_ref().and_then(Schema::fingerprint);
        let own = match kind {
            Some(Kind::SingleObject) => fingerprint.map(SchemaId::Fingerprint),
            _ => of_version,
        };
        Ok(Some(match (kind, self.id.or(own)) {
            (None, None) => return Ok(None),
            (Some(kind), Some(id)) => (kind, id),
            (Some(kind), None) => {
                bail!("the {} prefix holds a schema ID: pass it with --id", kind.name())
            }
            (None, Some(id @ SchemaId::Number(_))) => (Kind::Confluent, id),
            (None, Some(SchemaId::GlobalId(_) | SchemaId::ContentId(_))) => bail!(
                "Apicurio's consumers differ in the prefix that they expect: pass --prefix \
                 apicurio or apicurio-long, or --prefix none for no ID"
            ),
            (None, Some(id)) => {
                let why = "several kinds of prefix can hold this ID; pass --prefix glue, \
                           confluent-guid or azure";
                (Kind::of(id).context(why)?, id)
            }
        }))
    }
}

/// Consumers will read with the schema of `id`, so no other may write.
fn take_schema_of(
    id: SchemaId,
    schemas: &Schemas<'_>,
    choices: &mut Choices,
) -> anyhow::Result<()> {
    let catalog = choices.catalog.clone();
    let wanted = Wanted::new(id, schemas.values.written_topic.as_deref(), choices.part);
    match (catalog.find(wanted)?, choices.schema.clone()) {
        (Lookup::Found(entry), given) => {
            refuse_encrypted(entry)?;
            schemas.adopt((*entry.schema).clone(), choices)?;
            let both = given.as_ref().zip(choices.schema.as_ref());
            ensure!(
                both.is_none_or(|(given, registered)| are_alike(given, registered)),
                "the registry's schema with ID {id} is not the one given with -s, and consumers \
                 read with the registry's; leave out -s, or check --id"
            );
        }
        (Lookup::Miss(why), _) if !catalog.is_empty() => bail!(why),
        (Lookup::Miss(_), Some(given)) if let SchemaId::Fingerprint(stated) = id => ensure!(
            given.fingerprint().is_none_or(|own| own == stated),
            "{id} is not the fingerprint of this schema; leave out --id"
        ),
        (Lookup::Miss(_), _) => {}
    }
    Ok(())
}

fn refuse_encrypted(entry: &Registered) -> anyhow::Result<()> {
    ensure!(
        !entry.encrypts(),
        "{entry} has an encryption rule, which wirelens does not apply, so consumers would reject \
         the records; produce these records with the registry's own serializer"
    );
    Ok(())
}
