//! `wirelens diff`

use std::path::PathBuf;

use anyhow::{Context as _, bail, ensure};
use clap::value_parser;
use globset::{Glob, GlobSet};

use super::flags::{ClientFlags, Outcome};
use super::job::{Source, forms};
use crate::compat::{
    Compared, DiffPolicy, Gate, Policy, Revision, Rule, RuleSet, Severity, Waivers,
};
use crate::decode::count_hits;
use crate::records::Form;
use crate::registry::{self, Level};
use crate::render::diff::{self, Medium};
use crate::render::report::print;
use crate::schemas::Sides;
use crate::system::paths::{Access, Paths};
use crate::system::{Location, diagnostics};
use crate::wire::count;

/// Check that a new schema is compatible with older ones, and prove each break
#[derive(clap::Args)]
#[command(override_usage = "wirelens diff [OPTIONS] [[OLD]... NEW]")]
#[command(after_help = "\
Examples:
  wirelens diff                  # as wirelens.toml says
  wirelens diff old/order.avsc order.avsc
  wirelens diff git:origin/main:schemas schemas --mode full --report github
  wirelens diff -r http://localhost:8081 orders-value order.proto
  wirelens diff -r http://localhost:8081 schemas")]
pub struct Args {
    /// The old sides, earliest first, and then the new one. Each is a file, a folder,
    /// git:REV:PATH, or with -r, SUBJECT[@VERSION] [default: as wirelens.toml says]
    #[arg(value_name = "SIDE")]
    sides: Vec<String>,

    /// Compare NEW with itself at git:REV, or at the merge base git:A...B
    #[arg(long, value_name = "REVISION")]
    against: Vec<Revision>,

    /// Ignore the wirelens.toml of this folder or its parents
    #[arg(long)]
    no_policy: bool,

    /// The compatibility level: backward (NEW reads OLD), forward, full, none, or one of the first
    /// three with -transitive [default: the subject's level, or backward]
    #[arg(long)]
    mode: Option<Level>,

    /// What to check [default: data, and registry if OLD is a subject]
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true)]
    rules: Vec<RuleSet>,

    /// Make these rules warnings
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    allow: Vec<Rule>,

    /// Make these rules breaking
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    deny: Vec<Rule>,

    /// Fail on warnings too
    #[arg(long)]
    strict: bool,

    /// Use the registry's lenient policy for JSON Schema
    #[arg(long)]
    lenient: bool,

    /// Pass if OLD does not exist, as for a schema's first version
    #[arg(long)]
    allow_new: bool,

    /// A file of findings that are accepted, each with its reason
    #[arg(long, value_name = "FILE")]
    waivers: Option<PathBuf>,

    /// Add a waiver to this file for each failing finding; it accepts only that change
    #[arg(long, value_name = "FILE", requires = "reason")]
    write_waivers: Option<PathBuf>,

    /// Why the changes of --write-waivers are acceptable
    #[arg(long, value_name = "TEXT", requires = "write_waivers")]
    reason: Option<String>,

    /// Report format
    #[arg(long, value_name = "FORM", default_value = "text", ignore_case = true)]
    report: Medium,

    /// Leave out matching files, by their path within the folder
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<Glob>,

    /// Also look in this folder for imports and named types
    #[arg(short = 'I', long, value_name = "DIR")]
    include: Vec<PathBuf>,

    /// Compare only this type and the types that it uses [default: every type]
    #[arg(short = 't', long = "type", value_name = "NAME")]
    type_name: Option<String>,

    /// The registry that has the subjects; without OLD, each schema of the folder NEW is checked
    /// against its subject [default for a subject: schema.registry.url, or SCHEMA_REGISTRY_URL]
    #[arg(short, long, value_name = "ADDRESS")]
    registry: Option<String>,

    #[command(flatten)]
    sample: SampleFlags,

    #[command(flatten)]
    client: ClientFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Sample")]
struct SampleFlags {
    /// Count the records that each finding hits: a file, - or kafka://HOST:PORT/TOPIC
    #[arg(long, value_name = "INPUT")]
    sample: Option<PathBuf>,

    /// Input format of the sample [default: raw; an Avro container is detected]
    #[arg(long, value_name = "FORM", value_parser = forms(|_| true), ignore_case = true, requires = "sample")]
    read: Option<Form>,

    /// Stop after this many records of the sample
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..), requires = "sample")]
    count: Option<u64>,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let policy = if args.no_policy { None } else { Policy::find()? };
    let (old, new) = args.sides(policy.as_ref())?;
    let Policy { diff, subjects } = policy.unwrap_or_default();
    let asked = args.over(diff)?;
    let SampleFlags { sample, read, count: most } = &args.sample;
    let sample = sample.as_ref().map(|name| Source::sample(name, *read, *most)).transpose()?;
    args.check_paths(sample.as_ref())?;
    let mut waivers = args.waivers(&asked)?;
    let topic = sample.as_ref().and_then(Source::kafka);
    let properties = args.client.load()?.at(topic.map_or("", |topic| &topic.brokers))?;
    let address = args.registry.clone().or_else(|| registry::configured_address(&properties));
    let address = address.filter(|address| !address.is_empty());
    let registry = address.map(|address| registry::open(&address, &properties)).transpose()?;
    let exclude = GlobSet::new(&asked.exclude)?;
    let gate = Gate {
        sides: Sides { include: &asked.include, registry: registry.as_deref(), exclude },
        mode: asked.mode,
        rules: asked.rules,
        lenient: asked.lenient,
        strict: asked.strict,
        allow_new: asked.allow_new,
        root: args.type_name.as_deref(),
        severities: asked.severities,
        is_sampled: sample.is_some(),
        waivers: &mut waivers,
    };
    let mut report = match old[..] {
        [] => gate.check_subjects(&new, &subjects)?,
        _ => gate.check(&old, &new)?,
    };
    if let Some(rule) = args.deny.iter().find(|rule| !rule.is_in(&report.criteria.rules)) {
        bail!("--deny {rule} has no effect without --rules {}", rule.sets()[0].name());
    }
    report.doubts.iter().for_each(diagnostics::warning);
    if let Some(sample) = sample {
        // Each schema that has the type of -t has it alike.
        let chosen = report.compared.first().filter(|_| args.type_name.is_some());
        let writer = Compared::sole(&report.compared).or(chosen).map(|it| it.old.clone());
        let (mut input, detector) = sample.open_values(writer, registry, &properties)?;
        count_hits(&mut report, &detector, &mut input)?;
    }
    if let Some(file) = &args.write_waivers {
        let added = count(waivers.save()?, "waiver");
        diagnostics::note(format_args!("added {added} to {}", file.display()));
    }
    print(|out| diff::write(out, args.report, &report))?;
    if let Some((last, others)) = report.unreadable.split_last() {
        others.iter().for_each(diagnostics::error);
        bail!(last.clone());
    }
    Ok(Outcome::fine_if(report.is_compatible()))
}

impl Args {
    /// The old sides, none if they are the subjects of a folder, and the new one.
    fn sides(&self, policy: Option<&Policy>) -> anyhow::Result<(Vec<String>, String)> {
        let path = match &self.sides[..] {
            [old @ .., new] if !old.is_empty() => {
                ensure!(
                    self.against.is_empty(),
                    "--against and OLD both name the old schema; leave out one of them"
                );
                return Ok((old.to_vec(), new.clone()));
            }
            [.., new] => new.into(),
            [] => policy.map(|policy| policy.diff.path.clone()).with_context(|| {
                format!("name the old schema and the new one, or write a {}", Policy::FILE)
            })?,
        };
        if self.registry.is_some() && self.against.is_empty() {
            return Ok((Vec::new(), path.display().to_string()));
        }
        let configured = policy.map_or(&[][..], |policy| &policy.diff.against);
        let against = if self.against.is_empty() { configured } else { &self.against };
        ensure!(
            !against.is_empty(),
            "there is nothing to compare {} with; name the old side before it, pass --against git:REV, \
             or set `against` under [diff] in {}",
            path.display(),
            Policy::FILE
        );
        Ok((against.iter().map(|it| it.side(&path)).collect(), path.display().to_string()))
    }

    /// A flag replaces the policy's choice, or adds to its folders and globs.
    fn over(&self, mut policy: DiffPolicy) -> anyhow::Result<DiffPolicy> {
        policy.severities.set(&self.allow, &self.deny)?;
        policy.include.splice(..0, self.include.iter().cloned());
        policy.exclude.extend_from_slice(&self.exclude);
        policy.mode = self.mode.or(policy.mode);
        if !self.rules.is_empty() {
            policy.rules.clone_from(&self.rules);
        }
        policy.waivers = self.waivers.clone().or(policy.waivers);
        policy.strict |= self.strict;
        policy.lenient |= self.lenient;
        policy.allow_new |= self.allow_new;
        Ok(policy)
    }

    /// A schema needs no check: it does not open as a waiver file, and so is never written over.
    fn check_paths(&self, sample: Option<&Source>) -> anyhow::Result<()> {
        let mut paths = Paths::default();
        paths.stdout();
        self.write_waivers.iter().for_each(|it| paths.file(Access::Write, "--write-waivers", it));
        sample.iter().for_each(|sample| sample.claim(&mut paths));
        Ok(paths.check()?)
    }

    fn waivers(&self, asked: &DiffPolicy) -> anyhow::Result<Waivers> {
        let mut waivers = Waivers::default();
        let mut read = asked.waivers.as_deref();
        if let Some((file, reason)) = self.write_waivers.as_ref().zip(self.reason.as_ref()) {
            ensure!(
                !reason.trim().is_empty(),
                "--reason is empty; say why the change is acceptable"
            );
            let failing = if asked.strict { Severity::Warning } else { Severity::Breaking };
            waivers.record(file, reason, failing)?;
            read = read.filter(|read| Location::of(read).ok() != Location::of(file).ok());
        }
        read.map(|file| waivers.load(file)).transpose()?;
        Ok(waivers)
    }
}
