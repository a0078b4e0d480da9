//! `wirelens prefix`

use std::path::PathBuf;

use anyhow::{Context as _, bail};

use super::flags::{ClientFlags, Outcome};
use super::io::{InputFlags, OutputFlags};
use super::schemas::{KeyFlags, SchemaFlags, say_warnings};
use super::target::TargetFlags;
use crate::detect::{Choices, Detector};
use crate::prefix::{IdMap, Kind, Part, Placement, SchemaId};
use crate::records::map_in_order;
use crate::rewrite::{Conversion, Copier, GuardedOutput, OnError};
use crate::system::diagnostics;

/// Strip, add or rewrite schema-ID prefixes, leaving the bodies as they are
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wirelens prefix strip -f protobuf record.bin -o body.bin
  wirelens prefix add --id 42 -s person.avsc --read hex bodies.hex
  wirelens prefix rewrite --id 7=107 --id 8=108 --read len32 dump.bin -o dump.bin
  wirelens prefix rewrite --id-map ids.json kafka://old:9092/orders -o kafka://new:9092/orders")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Remove the prefix, or the ID's header. It needs the format: pass -f, -s or -r
    Strip(Common),
    /// Put a prefix before bare payloads
    Add {
        #[command(flatten)]
        target: TargetFlags,

        /// The kind of prefix to write [default: confluent]
        #[arg(long, value_name = "KIND", ignore_case = true)]
        to: Option<Kind>,

        #[command(flatten)]
        common: Common,
    },
    /// Map IDs, and convert between kinds of prefix and between prefix and header
    Rewrite {
        /// Map one ID; OLD=OLD keeps it
        #[arg(long, value_name = "OLD=NEW", value_parser = parse_pair, value_delimiter = ',')]
        #[arg(required_unless_present = "id_map")]
        id: Vec<(SchemaId, SchemaId)>,

        /// The JSON file that `migrate` wrote, or a CSV of old and new IDs
        #[arg(long, value_name = "FILE")]
        id_map: Option<PathBuf>,

        /// The kind of prefix to write [default: the map's, or the record's own]
        #[arg(long, value_name = "KIND", ignore_case = true)]
        to: Option<Kind>,

        /// Where to write the ID [default: where it was]
        #[arg(long, value_name = "WHERE")]
        place: Option<Placement>,

        #[command(flatten)]
        common: Common,
    },
}

#[derive(clap::Args)]
struct Common {
    /// Which side of each record to change
    #[arg(long, default_value = "value")]
    part: Parts,

    /// What to do with a record that cannot be converted; with keep or drop the exit is 1
    #[arg(long, value_name = "ACTION", default_value = "stop")]
    on_error: OnError,

    /// Keep what is dropped in this new file, in the input's form
    #[arg(long, value_name = "FILE")]
    rejects: Option<PathBuf>,

    #[command(flatten)]
    input: InputFlags,

    #[command(flatten)]
    output: OutputFlags,

    #[command(flatten)]
    schemas: SchemaFlags,

    #[command(flatten)]
    keys: KeyFlags,

    #[command(flatten)]
    client: ClientFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Parts {
    Key,
    Value,
    Both,
}

pub fn run(Args { action }: Args) -> anyhow::Result<Outcome> {
    let (Action::Strip(common) | Action::Add { common, .. } | Action::Rewrite { common, .. }) =
        &action;
    let properties = common.client.load()?;
    let part = if common.part == Parts::Key { Part::Key } else { Part::Value };
    let mut choices = common.schemas.choices(part, &properties)?;
    let job = job(&action, &mut choices)?;
    let mut detectors = Vec::new();
    if common.part == Parts::Both {
        let mut keys = common.schemas.key_choices(&common.keys, &choices)?;
        keys.format = choices.format.filter(|_| keys.schema.is_none());
        detectors.push(Detector::new(keys));
    }
    if common.part != Parts::Value {
        diagnostics::warning(
            "partitioning and compaction follow a key's bytes: a changed key may hash to another \
             partition, and no longer replaces or deletes records that have the old one",
        );
    }
    if common.output.is_resumable() && common.on_error == OnError::Drop && common.rejects.is_none()
    {
        bail!(
            "a group would commit its offset past a dropped record; keep those with --rejects FILE"
        );
    }
    let given_schema = choices.container_schema();
    let measure = detectors.push_mut(Detector::new(choices)).measure();
    let mut input = common.input.open_for_copy(&properties, measure, &common.output)?;
    let container_schema = input.container_schema_text().map(str::to_owned).or(given_schema);
    let output = common.output.create_for_copy(&input, &properties, container_schema)?;
    if let Some(form) =
        [input.form(), output.form()].into_iter().find(|form| !form.keeps_metadata())
        && common.part != Parts::Value
    {
        bail!(
            "--part asks to change keys, and the {form} form has none; use the records form or a topic"
        );
    }
    let rejects = common.rejects.as_deref().map(|path| common.output.create_rejects(path, &input));
    let outlet = GuardedOutput::new(output, diagnostics::warning);
    let mut copier = Copier::new(job, &detectors, common.on_error, outlet, rejects.transpose()?);
    let deliver = |batch: &_, ()| -> anyhow::Result<_> {
        let flow = copier.copy(batch, &mut |problem| diagnostics::error(problem))?;
        say_warnings(&detectors);
        Ok(flow)
    };
    map_in_order(&mut input, |_| (), deliver)?;
    let summary = copier.finish()?;
    diagnostics::note(&summary);
    Ok(Outcome::fine_if(summary.is_complete()))
}

fn job(action: &Action, choices: &mut Choices) -> anyhow::Result<Conversion> {
    Ok(match action {
        Action::Strip(_) => Conversion::Strip,
        Action::Add { common: Common { part: Parts::Both, .. }, .. } => {
            bail!("keys and values have an ID each; run `prefix add` once for each --part")
        }
        Action::Add { target, to, common } => {
            let target = target.resolve(to.or(choices.prefix.kind()), &common.schemas, choices)?;
            Conversion::Add(target.context("say which ID to add with --id")?)
        }
        Action::Rewrite { id, id_map, to, place, .. } => {
            let mut map = id_map.as_deref().map(IdMap::load).transpose()?.unwrap_or_default();
            for &(old, new) in id {
                if let Err(why) = map.insert(old, new, None) {
                    bail!("--id: {why}");
                }
            }
            Conversion::Rewrite { map, to: *to, placement: *place }
        }
    })
}

fn parse_pair(text: &str) -> Result<(SchemaId, SchemaId), String> {
    let (old, new) = text.split_once('=').ok_or("expected OLD=NEW, such as 7=107")?;
    Ok((old.parse()?, new.parse()?))
}
