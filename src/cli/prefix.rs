//! `wirelens prefix`

use std::path::{Path, PathBuf};

use anyhow::{Context as _, ensure};

use super::flags::Outcome;
use super::job::{
    Given, Job, JobFlags, KeyFlags, NewPrefixFlags, OutputFlags, Parts, Request, Task, Writes,
};
use crate::prefix::{IdMap, Kind, Placement, SchemaId};
use crate::records::map_in_order;
use crate::registry::check_map;
use crate::rewrite::{Conversion, Copier, OnError, Rewrite, Summary, Triage};
use crate::system::{diagnostics, stdout};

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
    /// Add a prefix to payloads that have none
    Add {
        #[command(flatten)]
        new_prefix: NewPrefixFlags,

        /// The kind of prefix to write [default: confluent]
        #[arg(long, value_name = "KIND", ignore_case = true)]
        to: Option<Kind>,

        #[command(flatten)]
        common: Common,
    },
    /// Map IDs, and convert between kinds of prefix and between prefix and header
    Rewrite {
        /// Map one ID; OLD=OLD keeps it [default with --to or --place: keep all]
        #[arg(long, value_name = "OLD=NEW", value_parser = parse_pair, value_delimiter = ',')]
        #[arg(required_unless_present_any = ["id_map", "to", "place"])]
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
    /// Change the keys, the values or both
    #[arg(long, default_value = "value")]
    part: Parts,

    /// What to do with a record that cannot be converted; with keep or drop the exit is 1
    #[arg(long, value_name = "ACTION", default_value = "stop")]
    on_error: OnError,

    /// Save dropped records in this new file, in the input's form
    #[arg(long, value_name = "FILE")]
    rejects: Option<PathBuf>,

    /// Consent to a topic of -o that holds other records
    #[arg(long)]
    append: bool,

    #[command(flatten)]
    job: JobFlags,

    #[command(flatten)]
    output: OutputFlags,

    #[command(flatten)]
    keys: KeyFlags,
}

pub fn run(Args { action }: Args, given: &Given) -> anyhow::Result<Outcome> {
    let (Action::Strip(common) | Action::Add { common, .. } | Action::Rewrite { common, .. }) =
        &action;
    let (conversion, new_prefix) = match &action {
        Action::Strip(_) => (Some(Conversion::Strip), None),
        Action::Add { new_prefix, to, .. } => (None, Some((new_prefix, *to))),
        Action::Rewrite { id, id_map, to, place, .. } => {
            let maps = id_map.is_some() || !id.is_empty();
            let map = maps.then(|| load_map(id_map.as_deref(), id)).transpose()?;
            (Some(Conversion::Rewrite(Rewrite::new(map, *to, *place))), None)
        }
    };
    ensure!(
        new_prefix.is_none() || common.part != Parts::Both,
        "keys and values need different IDs; run `prefix add` once for each --part"
    );
    ensure!(
        common.output.group().is_none()
            || common.on_error != OnError::Drop
            || common.rejects.is_some(),
        "a group would commit its offset past a dropped record; keep those with --rejects FILE"
    );
    let request = Request {
        task: Task::Convert,
        parts: common.part,
        keys: common.keys.clone(),
        new_prefix,
        writes: Writes::Records(&common.output),
        rejects: common.rejects.as_deref(),
        ..Request::default()
    };
    let job = request.check(&common.job, given)?;
    let conversion = conversion.or(job.readers.new_prefix().map(Conversion::add));
    convert(job, conversion.context("pass the ID to add with --id")?, common, given)
}

fn convert(
    job: Job<'_>,
    mut conversion: Conversion,
    common: &Common,
    given: &Given,
) -> anyhow::Result<Outcome> {
    let Job { mut input, readers, outputs, .. } = job;
    if common.part != Parts::Value {
        diagnostics::warning(
            "a changed key may hash to another partition, and compaction treats it as a different \
             key",
        );
    }
    let schema = input.container_schema_text().map(str::to_owned).or(readers.container_schema());
    let detectors = readers.detectors();
    if let (Conversion::Rewrite(Rewrite { map: Some(map), .. }), Some(detector)) =
        (&conversion, detectors.last())
    {
        check_map(map, &detector.choices.catalog.registries())?;
    }
    if let Conversion::Rewrite(rewrite) = &mut conversion {
        rewrite.minds_keys = !given.has("part") && outputs.keeps_keys();
    }
    #[cfg(feature = "kafka")]
    if let Some((source, target)) = input.source_topic().zip(outputs.topic())
        && source.selection.is_whole()
        && !common.job.unwraps()
    {
        let rejects = super::copy::rejects(common.rejects.as_deref())?;
        let triage = Triage::new(Some(&conversion), common.on_error, rejects);
        let editor =
            crate::rewrite::copy::Editor::converting(conversion, detectors, common.on_error);
        let (flags, appends) = (&common.output, common.append);
        let (summary, is_whole) =
            super::copy::whole_topic(source, target, editor, triage, flags, appends)?;
        let outcome = conclude(summary);
        return Ok(if is_whole { outcome } else { Outcome::fine_if(false) });
    }
    let output = outputs.records(&input, schema)?;
    ensure!(
        common.append || !output.output.finds_records()?,
        "the target holds records already, and this run would write all of its own behind them, \
         also those that an earlier run has written; pass --append, or use `wirelens copy`, \
         which brings only what is new"
    );
    let rejects = outputs.rejects(&input, &output)?;
    let triage = Triage::new(Some(&conversion), common.on_error, rejects);
    let mut copier = Copier { out: output, triage };
    let convert = |batch: &_| conversion.apply_to_all(&detectors, batch);
    map_in_order(&mut input, convert, |batch, converted| copier.copy(batch, converted))?;
    Ok(conclude(copier.finish()?))
}

fn conclude(summary: Summary) -> Outcome {
    // How many of them a reader got before it left is not known.
    if !stdout::is_closed() {
        diagnostics::note(summary);
    }
    Outcome::fine_if(summary.is_complete())
}

fn load_map(file: Option<&Path>, pairs: &[(SchemaId, SchemaId)]) -> anyhow::Result<IdMap> {
    let mut map = file.map(IdMap::load).transpose()?.unwrap_or_default();
    for &(old, new) in pairs {
        map.insert(old, new, None).context("--id")?;
    }
    Ok(map)
}

fn parse_pair(text: &str) -> anyhow::Result<(SchemaId, SchemaId)> {
    let (old, new) = text.split_once('=').context("expected OLD=NEW, such as 7=107")?;
    Ok((old.parse()?, new.parse()?))
}
