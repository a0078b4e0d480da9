//! `wirelens registry push`

use std::path::PathBuf;

use anyhow::{Context as _, ensure};
use globset::{Glob, GlobSet};

use super::flags::{Outcome, Report};
use crate::compat::Policy;
use crate::migrate::{MigrateError, Pool, Push, PushAction};
use crate::registry::Registry;
use crate::render::migration::progress;
use crate::render::push::PushReport;
use crate::schemas::{Sides, Subjects};
use crate::system::diagnostics;

const IN_FLIGHT: usize = 16;

#[derive(clap::Args)]
pub struct PushFlags {
    /// The folder; [subjects] in wirelens.toml names its subjects [default: the path in that file]
    dir: Option<String>,

    /// Register what the plan lists; without this, nothing is written
    #[arg(long)]
    apply: bool,

    /// Also look in this folder for imports and named types
    #[arg(short = 'I', long, value_name = "DIR")]
    include: Vec<PathBuf>,

    /// Leave out these files, by their path within the folder
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<Glob>,
}

pub fn run(flags: &PushFlags, registry: &dyn Registry, report: Report) -> anyhow::Result<Outcome> {
    let mut told = PushReport::new(registry.address());
    let outcome = push(flags, registry, &mut told);
    let failure = outcome.as_ref().err().map(|error| format!("{error:#}"));
    let printed = told.print(report == Report::Json, failure);
    outcome.and_then(|outcome| Ok(printed.map(|()| outcome)?))
}

fn push(
    flags: &PushFlags,
    registry: &dyn Registry,
    told: &mut PushReport,
) -> anyhow::Result<Outcome> {
    let subjects = flags.subjects(registry)?;
    told.unassigned = subjects.unassigned;
    let push = Push::new(&subjects.in_order, registry, Pool { threads: IN_FLIGHT, progress })?;
    let begun = flags.apply.then(|| push.begin()).transpose()?;
    if matches!(begun, Some((_, true))) {
        diagnostics::note("restored the modes and settings that an interrupted run had changed");
    }
    let mut plan = push.plan()?;
    told.warnings.append(&mut plan.warnings);
    told.schemas = push.outcomes(&plan);
    told.errors.extend(plan.mode_obstacle());
    if told.schemas.iter().any(|it| it.action == PushAction::Refused) {
        told.errors.push("the registry would refuse some schemas".to_owned());
    }
    if flags.apply && told.errors.is_empty() {
        told.is_applied = true;
        match push.apply(&plan) {
            Err(MigrateError::NotKept(why)) => told.errors.push(why.to_string()),
            outcome => _ = outcome?,
        }
        let stored = push.outcomes(&push.plan()?);
        told.schemas.iter_mut().zip(stored).for_each(|(it, stored)| it.placed = stored.placed);
        let lacking = told.schemas.iter().filter(|it| it.placed.is_none());
        told.errors.extend(lacking.map(|it| format!("{} was not registered", it.subject)));
    }
    Ok(Outcome::fine_if(told.errors.is_empty()))
}

impl PushFlags {
    /// The same that `diff -r` judges.
    fn subjects(&self, registry: &dyn Registry) -> anyhow::Result<Subjects> {
        let policy = Policy::find()?;
        let configured = policy.as_ref().map(|policy| policy.diff.path.display().to_string());
        let dir = self.dir.clone().or(configured);
        let dir = dir.with_context(|| format!("name the folder, or write a {}", Policy::FILE))?;
        let Policy { diff, subjects } = policy.unwrap_or_default();
        let include = [&self.include[..], &diff.include[..]].concat();
        let exclude = GlobSet::new(self.exclude.iter().chain(&diff.exclude))?;
        let folder = Sides { include: &include, registry: None, exclude }.folder(&dir)?;
        for (path, what) in &folder.unentered {
            diagnostics::warning(format_args!("left out {}, which is {what}", path.display()));
        }
        let subjects = Subjects::of(&folder, &subjects, registry)?;
        ensure!(
            !subjects.in_order.is_empty(),
            "no schema in {dir} has a subject; name them under [subjects] in {}, or name a file \
             after its subject, as in orders-value.avsc",
            Policy::FILE
        );
        Ok(subjects)
    }
}
