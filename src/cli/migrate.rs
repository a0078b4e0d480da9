//! `wirelens migrate`

use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail};
use clap::{ArgGroup, value_parser};

use super::flags::{ClientFlags, Outcome, Report};
use super::job::{Given, Source, forms};
use crate::migrate::{
    Applied, Loss, MigrateError, Migration, Pool, Renaming, Sample, Selection, Terms, Verification,
    parse_format,
};
use crate::records::Form;
use crate::registry::{self, subject::parse_context};
use crate::render::migration::{self, Account};
use crate::system::paths::{Access, Paths};
use crate::system::{Properties, diagnostics};

const DEFAULT_ID_MAP: &str = "wirelens-ids.json";

/// Move subjects from one registry to another, and prove that nothing was lost
#[derive(clap::Args)]
#[command(group = ArgGroup::new("acts").args(["apply", "verify"]))]
#[command(after_help = "\
Without --apply or --verify it prints the plan, and writes nothing.

Examples:
  wirelens migrate http://old:8081 http://new:8081
  wirelens migrate http://old:8081 backup/ --apply
  wirelens migrate http://old:8081 glue://eu-west-1/events --ids remap --id-map ids.json --apply
  wirelens migrate http://old:8081 http://new:8081 --verify --sample kafka://localhost:9092/orders")]
pub struct Args {
    /// The registry to read: http(s)://…, apicurio+http(s)://…, glue://REGION/REGISTRY,
    /// pulsar+http(s)://HOST/TENANT/NAMESPACE, or a folder
    source: String,

    /// The registry to write, which need not be empty
    target: String,

    /// Carry out the plan, then verify
    #[arg(long)]
    apply: bool,

    /// Only compare the two registries
    #[arg(long)]
    verify: bool,

    /// Whether schemas keep their IDs and version numbers
    #[arg(long, value_name = "HOW", default_value = "keep")]
    ids: IdChoice,

    /// Where the map from old IDs to new is written [default with --ids remap: wirelens-ids.json]
    #[arg(long, value_name = "FILE")]
    id_map: Option<PathBuf>,

    /// Accept losing these, where the plan lists them
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    allow_loss: Vec<Loss>,

    /// Where modes are saved during a run [default: wirelens-journal-*.json, in this folder]
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,

    /// The maximum number of concurrent requests
    #[arg(long, value_name = "N", default_value = "16", value_parser = value_parser!(u16).range(1..=256))]
    concurrency: u16,

    /// Report format
    #[arg(long, default_value = "text")]
    report: Report,

    #[command(flatten)]
    subjects: SubjectFlags,

    #[command(flatten)]
    sample: SampleFlags,

    #[command(flatten)]
    client: ClientFlags,

    /// A file of client properties for the source, in place of -F, -X and the environment
    #[arg(long, value_name = "FILE")]
    source_config: Option<PathBuf>,

    /// A file of client properties for the target, in place of -F, -X and the environment
    #[arg(long, value_name = "FILE")]
    target_config: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum IdChoice {
    /// Old records stay readable as they are
    Keep,
    /// The target chooses, and old records need `wirelens prefix rewrite`
    Remap,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Subjects")]
struct SubjectFlags {
    /// Move only these subjects, and those that they refer to
    #[arg(long, value_name = "GLOB")]
    subject: Vec<String>,

    /// Leave these out, unless another refers to them
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,

    /// The pattern of subject names on the target, made of {subject}, {topic} (without -value) and
    /// {context}
    #[arg(long, value_name = "FORMAT", value_parser = parse_format)]
    subject_format: Option<String>,

    /// Rename one subject on the target
    #[arg(long, value_name = "OLD=NEW", value_parser = parse_rename)]
    rename: Vec<(String, String)>,

    /// Move only this context; . is the default one [default: all]
    #[arg(long, value_name = "NAME", value_parser = parse_context)]
    source_context: Option<String>,

    /// Put every subject in this context [default: its own]
    #[arg(long, value_name = "NAME", value_parser = parse_context)]
    target_context: Option<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Sample")]
struct SampleFlags {
    /// Also decode these records through both registries: a file, - or kafka://HOST:PORT/TOPIC
    #[arg(long, value_name = "INPUT", requires = "acts")]
    sample: Option<PathBuf>,

    /// Input format of the sample [default: raw]
    #[arg(long, value_name = "FORM", value_parser = forms(|_| true), ignore_case = true, requires = "sample")]
    read: Option<Form>,

    /// Read at most N records of a --sample topic
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..), requires = "sample")]
    count: Option<u64>,
}

pub fn run(args: Args, given: &Given) -> anyhow::Result<Outcome> {
    let mut account = Account::new(args.report == Report::Json);
    let outcome = migrate(args, given, &mut account);
    let ended = account.end(outcome.as_ref().err().map(|error| format!("{error:#}")));
    outcome.and_then(|outcome| Ok(ended.map(|()| outcome)?))
}

fn migrate(args: Args, given: &Given, account: &mut Account) -> anyhow::Result<Outcome> {
    let [source_properties, target_properties] = args.properties()?;
    let migration = args.migration(&source_properties, &target_properties)?;
    account.begin(&migration);
    let SampleFlags { sample, read, count } = args.sample;
    let sample = sample.map(|name| Source::sample(&name, read, count)).transpose()?;
    check_flags(&migration, sample.as_ref(), given)?;
    check_paths(&migration, sample.as_ref(), args.apply)?;
    // Opened first, so that a slip in its name shows before anything is written.
    let input = sample.map(|source| source.open(&source_properties, None, false));
    let mut input = input.transpose()?;
    let _locks = args.apply.then(|| migration.lock()).transpose()?;
    if args.apply && migration.recover()? {
        diagnostics::note("restored the modes and settings that an interrupted run had changed");
    }
    let mut plan = migration.plan()?;
    plan.warnings.drain(..).for_each(|warning| account.warn(warning));
    if !args.verify {
        account.plan(&plan)?;
        let obstacles = plan.obstacles();
        if !args.apply || !obstacles.is_empty() {
            account.stop(&obstacles);
            return Ok(Outcome::fine_if(obstacles.is_empty()));
        }
        let applied = match migration.apply(&plan) {
            Err(MigrateError::NotKept(why)) => {
                account.fail(&[why.to_string()]);
                return Ok(Outcome::Finding);
            }
            outcome => outcome?,
        };
        account.applied(applied);
        if applied != Applied::default() || migration.id_map.is_some() {
            drop(plan);
            plan = migration.plan()?;
        }
    }
    let sample = input.as_mut().map(|input| migration.sample(input, &plan)).transpose()?;
    sample.iter().filter_map(Sample::warning).for_each(|warning| account.warn(warning));
    let verification = Verification::of(&plan, sample);
    account.verification(&verification)?;
    Ok(Outcome::fine_if(verification.is_sound()))
}

/// Refuses the client properties that no connection would get.
fn check_flags(
    migration: &Migration,
    sample: Option<&Source>,
    given: &Given,
) -> anyhow::Result<()> {
    let reads_topic = sample.is_some_and(Source::is_topic);
    let (source, target) =
        (reads_topic || !migration.source.is_local(), !migration.target.is_local());
    let [shared_source, shared_target] =
        ["source-config", "target-config"].map(|it| !given.has(it));
    let shared = (source && shared_source) || (target && shared_target);
    let unshared = "each side is a folder, or has its own properties file";
    let needs = [
        ("source-config", source, "the source is a folder"),
        ("target-config", target, "the target is a folder"),
        ("config", shared, unshared),
        ("property", shared, unshared),
        (
            "token-command",
            reads_topic && shared_source,
            "it is for a --sample topic, without --source-config",
        ),
    ];
    match needs.into_iter().find(|&(flag, is_met, _)| given.has(flag) && !is_met) {
        Some((flag, _, why)) => bail!("--{flag} would do nothing in this run: {why}"),
        None => Ok(()),
    }
}

fn check_paths(migration: &Migration, sample: Option<&Source>, writes: bool) -> anyhow::Result<()> {
    let mut paths = Paths::default();
    let access = if writes { Access::Write } else { Access::Read };
    paths.stdout();
    paths.file(access, "--journal", &migration.journal());
    migration.id_map.iter().for_each(|path| paths.file(access, "--id-map", path));
    sample.iter().for_each(|sample| sample.claim(&mut paths));
    Ok(paths.check()?)
}

impl Args {
    /// The source's and the target's.
    fn properties(&self) -> anyhow::Result<[Properties; 2]> {
        let shared = self.client.load()?;
        let side = |file: &Option<PathBuf>| match file {
            Some(file) => Properties::of_one_side(Some(file), &[]),
            None => Ok(shared.clone()),
        };
        Ok([side(&self.source_config)?, side(&self.target_config)?])
    }

    fn migration(&self, source: &Properties, target: &Properties) -> anyhow::Result<Migration> {
        // First, as credentials that name no registry are the source's.
        let source = registry::open(&self.source, source)?;
        let open_target = if self.verify { registry::open } else { registry::open_target };
        let target = open_target(&self.target, target)?;
        let flags = &self.subjects;
        let [source_context, target_context] =
            [(&flags.source_context, &source), (&flags.target_context, &target)]
                .map(|(flag, registry)| flag.clone().or(registry.context().map(str::to_owned)));
        let keeps_ids = self.ids == IdChoice::Keep;
        let default_map = Path::new(DEFAULT_ID_MAP);
        let takes_default_map = !keeps_ids && (!self.verify || default_map.exists());
        Ok(Migration {
            source,
            target,
            selection: Selection::new(source_context, &flags.subject, &flags.exclude)?,
            renaming: Renaming {
                pairs: flags.rename.clone(),
                format: flags.subject_format.clone(),
                context: target_context,
            },
            terms: Terms { keeps_ids, publishes: false, allowed_losses: self.allow_loss.clone() },
            id_map: self.id_map.clone().or(takes_default_map.then(|| default_map.to_owned())),
            journal: self.journal.clone(),
            pool: Pool { threads: self.concurrency.into(), progress: migration::progress },
        })
    }
}

fn parse_rename(text: &str) -> anyhow::Result<(String, String)> {
    let (old, new) =
        text.rsplit_once('=').context("expected OLD=NEW, such as a/b.proto=a.b.proto")?;
    Ok((old.to_owned(), new.to_owned()))
}
