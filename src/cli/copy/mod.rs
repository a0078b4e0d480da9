//! `wirelens copy`

mod flags;
mod job;
mod sides;

use std::path::Path;

use anyhow::bail;
pub use flags::Args;
use sides::Named;

use super::flags::{Outcome, Report};
use super::job::{Given, OutputFlags};
use crate::records::{Address, Form, Keeping, Rejects, Topic};
use crate::render::copy::Account;
use crate::rewrite::copy::{CopyJob, Editor, Guarantee, Keys, Plan, Side, Terms, Verification};
use crate::rewrite::{Summary, Triage};
use crate::system::{Properties, diagnostics};

pub fn run(args: &Args, given: &Given) -> anyhow::Result<Outcome> {
    let mut account = Account::new(args.report == Report::Json);
    let outcome = copy(args, given, &mut account);
    let ended = account.end(outcome.as_ref().err().map(|error| format!("{error:#}")));
    outcome.and_then(|outcome| Ok(ended.map(|()| outcome)?))
}

fn copy(args: &Args, given: &Given, account: &mut Account) -> anyhow::Result<Outcome> {
    let (mut job, registry) = job::check(args, given)?;
    account.begin(&job);
    if args.status {
        let plan = Plan::survey(&job)?;
        account.fail(plan.obstacles.iter().filter(|obstacle| obstacle.voids_lag()));
        if !account.has_failed() {
            account.status(&plan)?;
        }
        return Ok(Outcome::fine_if(!account.has_failed()));
    }
    if args.verify {
        let plan = Plan::survey(&job)?;
        let verification = Verification::of(&job, &plan, None, registry)?;
        account.verification(&verification)?;
        if verification.is_sound() {
            let (moves, obstacles) = plan.group_moves(&job)?;
            account.groups(&moves, false)?;
            account.fail(&obstacles);
            account.fail(verification.shortfall(&job));
        }
        account.fail(plan.obstacles.iter().filter(|obstacle| obstacle.voids_proof()));
        return Ok(Outcome::fine_if(verification.is_sound() && !account.has_failed()));
    }
    let mut plan = if args.apply { job.outlast(|| Plan::new(&job)) } else { Plan::new(&job) }?;
    account.plan(&plan)?;
    if !args.apply || !plan.obstacles.is_empty() {
        account.stop(&plan);
        return Ok(Outcome::fine_if(plan.obstacles.is_empty()));
    }
    let mut triage =
        Triage::new(None, args.edits.on_error, rejects(args.edits.rejects.as_deref())?);
    let applied = plan.apply(&mut job, &mut triage)?;
    let summary = triage.finish()?;
    account.applied(&applied)?;
    account.fail(if summary.is_complete() {
        plan.shortfall(&job)
    } else {
        Some(summary.to_string())
    });
    let mut is_sound = applied.finished;
    if is_sound && !args.unchecked {
        let verification =
            job.outlast(|| Verification::of(&job, &plan, Some(&applied), registry.clone()))?;
        account.verification(&verification)?;
        is_sound = verification.is_sound();
        if !account.has_failed() {
            account.fail(verification.shortfall(&job));
        }
    }
    if is_sound {
        match job.outlast(|| plan.move_groups(&job))? {
            Ok(moves) => account.groups(&moves, true)?,
            Err(obstacles) => account.fail(&obstacles),
        }
    }
    Ok(Outcome::fine_if(!account.has_failed()))
}

/// For a `prefix` command from topic to topic, which has no plan to show. Also returns whether
/// the target lacks nothing that other runs have dropped.
pub fn whole_topic(
    source: &Topic,
    (target, properties): (&Address, &Properties),
    editor: Editor,
    mut triage: Triage,
    flags: &OutputFlags,
    appends: bool,
) -> anyhow::Result<(Summary, bool)> {
    let terms = Terms {
        appends,
        losses: flags.losses().to_vec(),
        keys: Some(Keys::KeepPartitions),
        group: flags.group().map(str::to_owned),
        follows: source.selection.follow,
        ..Terms::default()
    };
    let from = Side::cluster(source.cluster.clone(), source.selection.uncommitted);
    let to = Named::topic(target, properties).open_target()?;
    let mut job = CopyJob::new(from, to, editor, terms, job::watch)?;
    let mut plan = job.outlast(|| Plan::new(&job))?;
    if let Some(obstacle) = plan.obstacles.first() {
        bail!("{target}: {obstacle}");
    }
    plan.warnings.iter().for_each(diagnostics::warning);
    if let Guarantee::AtLeastOnce(why) = &plan.guarantee {
        diagnostics::note(format_args!("the copy is at least once: {why}"));
    }
    if plan.topics.iter().any(|topic| topic.copied > 0) {
        diagnostics::note("resuming: records that were already copied are skipped");
    }
    plan.apply(&mut job, &mut triage)?;
    let summary = triage.finish()?;
    let shortfall = plan.shortfall(&job).filter(|_| summary.is_complete());
    Ok((summary, shortfall.inspect(|it| diagnostics::error(it)).is_none()))
}

/// A copy resumes, so its rejects grow from run to run.
pub fn rejects(path: Option<&Path>) -> anyhow::Result<Option<Rejects>> {
    Ok(path.map(|path| Rejects::create(path, Form::Records, Keeping::AcrossRuns)).transpose()?)
}
