//! `wirelens diff`

use std::path::PathBuf;

use anyhow::Context as _;
use globset::{Glob, GlobSet};

use super::flags::{ClientFlags, Outcome};
use crate::compat::{Gate, Mode, RuleSet, Waivers};
use crate::registry;
use crate::render::diff::{self, Medium};
use crate::render::report::print;
use crate::schemas::Sides;
use crate::system::diagnostics;

/// Check that a new schema is compatible with older ones, and prove each break
#[derive(clap::Args)]
#[command(override_usage = "wirelens diff [OPTIONS] <OLD>... <NEW>")]
#[command(after_help = "\
Examples:
  wirelens diff old/order.avsc order.avsc
  wirelens diff git:origin/main:schemas schemas --mode full --report github
  wirelens diff -r http://localhost:8081 orders-value order.proto")]
pub struct Args {
    /// The old sides, earliest first, and then the new one. Each is a file, a folder,
    /// git:REV:PATH, or with -r, SUBJECT[@VERSION]
    #[arg(value_name = "SIDE", required = true, num_args = 2..)]
    sides: Vec<String>,

    /// Who must read whom: backward (NEW reads OLD), forward, full, none, or one of the first three
    /// with -transitive [default: the subject's level, or backward]
    #[arg(long)]
    mode: Option<Mode>,

    /// The questions to ask [default: data, and registry if OLD is a subject]
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true)]
    rules: Vec<RuleSet>,

    /// Fail on warnings too
    #[arg(long)]
    strict: bool,

    /// Give the registry's verdict on JSON Schema under its lenient policy
    #[arg(long)]
    lenient: bool,

    /// Pass if OLD does not exist, as for a schema's first version
    #[arg(long)]
    allow_new: bool,

    /// A file of findings that are accepted, each with its reason
    #[arg(long, value_name = "FILE")]
    waivers: Option<PathBuf>,

    /// The form of the report
    #[arg(long, value_name = "FORM", default_value = "text", ignore_case = true)]
    report: Medium,

    /// Leave out the files of a folder whose path within it matches
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<Glob>,

    /// Where imports and named types are found, besides each schema's own folder
    #[arg(short = 'I', long, value_name = "DIR")]
    include: Vec<PathBuf>,

    /// Compare only this type and what it holds [default: every type]
    #[arg(short = 't', long = "type", value_name = "NAME")]
    type_name: Option<String>,

    /// The registry that has the subjects
    #[arg(
        short,
        long,
        value_name = "ADDRESS",
        env = "SCHEMA_REGISTRY_URL",
        hide_env_values = true
    )]
    registry: Option<String>,

    #[command(flatten)]
    client: ClientFlags,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let properties = args.client.load()?;
    let address = args.registry.filter(|address| !address.is_empty());
    let registry = address.map(|address| registry::open(&address, &properties)).transpose()?;
    let exclude = GlobSet::new(&args.exclude)?;
    let gate = Gate {
        sides: Sides { include: &args.include, registry: registry.as_deref(), exclude },
        mode: args.mode,
        rules: args.rules,
        lenient: args.lenient,
        strict: args.strict,
        allow_new: args.allow_new,
        root: args.type_name.as_deref(),
        waivers: args.waivers.as_deref().map(Waivers::load).transpose()?.unwrap_or_default(),
    };
    let (new, old) = args.sides.split_last().context("name the old schema and the new one")?;
    let report = gate.check(old, new)?;
    report.doubts.iter().for_each(diagnostics::warning);
    print(|out| diff::write(out, args.report, &report))?;
    Ok(Outcome::fine_if(report.is_compatible()))
}
