//! The flags of `wirelens copy`.

use std::path::PathBuf;

use anyhow::Context as _;
use clap::ArgGroup;

use crate::cli::flags::{ClientFlags, Report};
use crate::cli::job::{FilterFlags, GroupFlags, KeyFlags, Parts, SchemaFileFlags};
use crate::prefix::Kind;
use crate::rewrite::copy::{Keys, Names, Terms};
use crate::rewrite::{Loss, OnError};

const RECORDS: &str = "Records";
const TARGET: &str = "Target";

/// Copy topics and their consumer groups exactly once, and prove that nothing was lost
#[derive(clap::Args)]
#[command(group = ArgGroup::new("acts").args(["apply", "verify", "status"]))]
#[command(after_help = "\
Without --apply, --verify or --status it prints the plan, and writes nothing.

Examples:
  wirelens copy kafka://old:9092/orders kafka://new:9092/orders
  wirelens copy 'kafka://old:9092/shop.*' kafka://new:9092 --create-topics --groups 'billing*' --apply
  wirelens copy kafka://old:9092/orders orders.jsonl --apply")]
pub struct Args {
    /// kafka://HOST:PORT/TOPIC or @PROFILE/TOPIC, where the topic may be a glob, or a file in the records form
    pub(super) source: String,

    /// kafka://HOST:PORT or @PROFILE, with /TOPIC to rename one, or a file in the records form
    pub(super) target: String,

    /// Carry out the plan, then verify what was copied. Run it again to resume or to catch up
    #[arg(long)]
    pub(super) apply: bool,

    /// Only compare every record of the two sides
    #[arg(long)]
    pub(super) verify: bool,

    /// Only show the copy's lag
    #[arg(long)]
    pub(super) status: bool,

    /// With --apply, keep copying new records, until Ctrl-C
    #[arg(long, conflicts_with_all = ["verify", "status", "groups", "max"])]
    pub(super) follow: bool,

    /// Translate these consumer groups' committed offsets to the target
    #[arg(long, value_name = "GLOB", value_delimiter = ',')]
    pub(super) groups: Vec<String>,

    /// Skip the plan's check of each record and the verification, to read the source only once
    #[arg(long, conflicts_with_all = ["verify", "status"])]
    pub(super) unchecked: bool,

    /// Report format
    #[arg(long, default_value = "text")]
    pub(super) report: Report,

    #[command(flatten)]
    pub(super) filter: FilterFlags,

    #[command(flatten)]
    pub(super) start: GroupFlags,

    #[command(flatten)]
    pub(super) schema: SchemaFileFlags,

    #[command(flatten)]
    pub(super) keys: KeyFlags,

    #[command(flatten)]
    pub(super) edits: EditFlags,

    #[command(flatten)]
    pub(super) topics: TargetFlags,

    #[command(flatten)]
    pub(super) client: ClientFlags,

    /// A file of client properties for the source, in place of -F, -X and the environment
    #[arg(long, value_name = "FILE")]
    pub(super) source_config: Option<PathBuf>,

    /// A file of client properties for the target, in place of -F, -X and the environment
    #[arg(long, value_name = "FILE")]
    pub(super) target_config: Option<PathBuf>,

    /// One client property for the target
    #[arg(long, value_name = "KEY=VALUE")]
    pub(super) target_property: Vec<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = RECORDS)]
pub struct EditFlags {
    /// Rewrite schema IDs by the JSON file that `migrate` wrote, or a CSV of old and new IDs
    #[arg(long, value_name = "FILE")]
    pub(super) id_map: Option<PathBuf>,

    /// Rewrite the IDs of keys, values or both
    #[arg(long, default_value = "both", requires = "id_map")]
    pub(super) part: Parts,

    /// Take every key and value that starts like this kind of prefix to have it
    #[arg(long, value_name = "KIND", ignore_case = true, requires = "id_map")]
    pub(super) prefix: Option<Kind>,

    /// The source's registry, for recognising IDs and for --where and --key [default: its
    /// schema.registry.url]
    #[arg(short, long, value_name = "ADDRESS")]
    pub(super) registry: Option<String>,

    /// The target's registry. With -r too, rewritten records are verified by their decoded values
    #[arg(long, value_name = "ADDRESS", requires = "id_map")]
    pub(super) target_registry: Option<String>,

    /// Keep records in their partition, even if their keys are rewritten
    #[arg(long, conflicts_with = "repartition", requires = "id_map")]
    pub(super) keep_partitions: bool,

    /// Put each record where Java's producer would put its key
    #[arg(long)]
    pub(super) repartition: bool,

    /// Leave out these headers. One that holds a schema ID goes only by its full name
    #[arg(long, value_name = "GLOB")]
    pub(super) drop_header: Vec<String>,

    /// What to do with a record that cannot be judged or converted; with keep or drop the exit is 1
    #[arg(long, value_name = "ACTION", default_value = "stop")]
    pub(super) on_error: OnError,

    /// Append dropped records to this file, in the records form
    #[arg(long, value_name = "FILE")]
    pub(super) rejects: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(next_help_heading = TARGET)]
pub struct TargetFlags {
    /// Create the topics that the target lacks, with the source's partitions and configs
    #[arg(long)]
    pub(super) create_topics: bool,

    /// Override a config of the topics that are created
    #[arg(long, value_name = "KEY=VALUE", value_parser = parse_config, requires = "create_topics")]
    pub(super) topic_config: Vec<(String, String)>,

    /// Allow a target topic that already has other records
    #[arg(long)]
    pub(super) append: bool,

    /// Accept losing these
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    pub(super) allow_loss: Vec<Loss>,

    /// The consumer group on the target that stores the progress [default: named after the source]
    #[arg(long, value_name = "NAME")]
    pub(super) group: Option<String>,
}

impl Args {
    pub(super) fn terms(&self) -> anyhow::Result<Terms> {
        let (topics, edits) = (&self.topics, &self.edits);
        let keeps = edits.keep_partitions.then_some(Keys::KeepPartitions);
        Ok(Terms {
            creates_topics: topics.create_topics,
            topic_config: topics.topic_config.clone(),
            appends: topics.append,
            losses: topics.allow_loss.clone(),
            keys: keeps.or(edits.repartition.then_some(Keys::Repartition)),
            groups: Names::new(&self.groups)?,
            group: topics.group.clone(),
            follows: self.follow,
            inspects: !self.unchecked,
        })
    }
}

fn parse_config(text: &str) -> anyhow::Result<(String, String)> {
    let (key, value) =
        text.split_once('=').context("expected KEY=VALUE, such as retention.ms=-1")?;
    Ok((key.to_owned(), value.to_owned()))
}
