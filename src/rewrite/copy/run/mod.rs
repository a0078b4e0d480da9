//! Carrying out a plan.
//!
//! Copiers are members of a group on the target, which shares out its partitions. A *turn* lasts
//! while a copier keeps its share. It begins at the stored checkpoints, and commits new ones in
//! the transactions that hold their records. Whatever goes wrong ends the turn, and the next one
//! starts from what was committed: that is the only way of recovery.

mod turn;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Serialize;
use turn::{Turn, Writers};

use super::checkpoint::{self, Checkpoint, Checkpoints};
use super::error::{CopyError, Result};
use super::job::CopyJob;
use super::key_ids::KeyIds;
use super::patience::{PAUSE, Patience};
use super::plan::{Guarantee, Plan};
use super::side::{Feed, Pace, Side};
use super::standing::Standing;
use super::{backup, new_topics};
use crate::records::{
    Cluster, Commits, InputError, Member, Partition, Reach, Share, TopicWriter, Watcher,
};
use crate::rewrite::framer::Draft;
use crate::rewrite::loss::Loss;
use crate::rewrite::triage::{Summary, Triage};
use crate::system::{diagnostics, interrupt};

const COMMIT_EVERY: Duration = Duration::from_secs(1);
const CHECK_SIDES_EVERY: Duration = Duration::from_secs(10);

#[derive(Serialize)]
pub struct Applied {
    pub topics_created: usize,
    /// Those that this run has written.
    pub records: u64,
    /// It has neither stopped at a record, nor been told to.
    pub finished: bool,
    /// Where it began.
    #[serde(skip)]
    pub(super) from: Checkpoints,
}

impl Plan {
    /// Afterwards the plan stands where the copy has come to.
    pub fn apply(&mut self, job: &mut CopyJob, triage: &mut Triage) -> Result<Applied> {
        let missing = new_topics::missing(job.routes.values());
        let topics_created = missing.len();
        if let Some(target) = job.target.as_cluster().filter(|_| topics_created > 0) {
            job.target = Side::cluster(new_topics::create(target, &missing)?, false);
        }
        let (from, mut records) = (self.checkpoints.clone(), 0);
        let outcome = match &job.target {
            Side::File(file) => {
                let written = backup::write(job, file, &self.left, &mut self.checkpoints, triage);
                job.target = Side::file(&file.path, true)?;
                written.map(|written| records = written)
            }
            Side::Cluster { cluster, .. } => {
                let mut run = Run::new(job, cluster, self, triage);
                let outcome = run.complete();
                let Run { known, records: written, .. } = run;
                self.checkpoints.extend(known);
                records = written;
                outcome
            }
        };
        let finished = match outcome {
            Ok(()) => true,
            Err(CopyError::Stopped) => false,
            Err(CopyError::Input(InputError::Interrupted)) if job.terms.follows => false,
            Err(error) => return Err(error),
        };
        Ok(Applied { topics_created, records, finished, from })
    }
}

struct Run<'a> {
    job: &'a CopyJob,
    target: &'a Cluster,
    plan: &'a Plan,
    triage: &'a mut Triage,
    /// What `triage` had counted at the last commit.
    committed_summary: Summary,
    watcher: Arc<dyn Watcher>,
    /// What is known to be copied, by any copier.
    known: Checkpoints,
    records: u64,
    transactions: Transactions,
    patience: Patience,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Transactions {
    Untried,
    Used,
    Unused,
}

/// This copier's place in the group.
type Seat<'a> = Option<(&'a Member, &'a Share)>;

impl<'a> Run<'a> {
    fn new(job: &'a CopyJob, target: &'a Cluster, plan: &'a Plan, triage: &'a mut Triage) -> Self {
        // A partition that is not begun starts wherever the source does by then.
        let begun = plan.checkpoints.clone().into_iter().filter(|(_, it)| it.has_progress());
        let (known, watcher) = (begun.collect(), (job.watch)("copying"));
        Self {
            job,
            target,
            plan,
            committed_summary: triage.summary,
            triage,
            watcher,
            known,
            records: 0,
            transactions: match plan.guarantee {
                Guarantee::ExactlyOnce => Transactions::Untried,
                Guarantee::AtLeastOnce(_) | Guarantee::WholeFile => Transactions::Unused,
            },
            patience: Patience::of(job),
        }
    }

    fn complete(&mut self) -> Result<()> {
        if self.is_done() {
            return Ok(());
        }
        let _deferral = interrupt::defer();
        let topics: Vec<_> = self.job.routes.values().map(|route| &*route.target).collect();
        let join = |group| Member::join(self.target, group, &topics);
        let member = self.plan.progress_group.as_deref().map(join).transpose()?;
        while !self.is_done() {
            if let Err(error) = self.take_turn(member.as_ref()) {
                self.patience.bear(error, "Resuming from the last commit.")?;
                self.triage.summary = self.committed_summary;
            }
        }
        Ok(())
    }

    /// Whether all copiers together have reached the ends of the plan.
    fn is_done(&self) -> bool {
        let is_copied = |(at, left): (&Partition, &std::ops::Range<i64>)| {
            let mark = checkpoint::mark(self.job, &self.known, at);
            left.is_empty() || mark.is_some_and(|mark| mark.next >= left.end)
        };
        !self.job.terms.follows && self.plan.left.iter().all(is_copied)
    }

    fn take_turn(&mut self, member: Option<&Member>) -> Result<()> {
        let share = match member {
            Some(member) => member.await_share(interrupt::requested)?,
            None => None,
        };
        if interrupt::requested() {
            return Err(InputError::Interrupted.into());
        }
        let seat = member.zip(share.as_ref());
        let keeps_seat = |wait| seat.map_or(Ok(true), |(member, share)| member.keeps(share, wait));
        let (mut turn, mut feed) = self.begin(seat)?;
        let mut looked = Instant::now();
        // Partitions change hands only here, between two transactions.
        while keeps_seat(Duration::ZERO)? {
            let copied = self.copy_some(&mut turn, &mut feed);
            if matches!(
                copied,
                Ok(_) | Err(CopyError::Stopped | CopyError::Input(InputError::Interrupted))
            ) {
                self.commit(&mut turn, seat)?;
            }
            if self.job.terms.follows
                && (looked.elapsed() > CHECK_SIDES_EVERY || interrupt::requested())
            {
                self.check_sides(&turn.checkpoints)?;
                looked = Instant::now();
            }
            if copied? == Pace::Ended {
                break;
            }
        }
        drop((turn, feed));
        // The rest is others', until one of them is gone.
        while let Some((member, _)) = seat
            && !self.is_done()
            && !interrupt::requested()
            && keeps_seat(PAUSE)?
        {
            self.learn(member, &self.job.targets())?;
        }
        Ok(())
    }

    fn begin(&mut self, seat: Seat<'_>) -> Result<(Turn, Feed)> {
        let job = self.job;
        let given: Option<BTreeSet<_>> = seat.map(|(_, share)| share.partitions.iter().collect());
        // Where any record may go to any partition, one copier has the whole topic.
        let is_own = |slot: &Partition| {
            let key = if job.route_to(slot).scatters { 0 } else { slot.number };
            given.as_ref().is_none_or(|given| given.contains(&Partition::new(&slot.topic, key)))
        };
        let slots: Vec<_> = job.targets().into_iter().filter(is_own).collect();
        // First, since that ends what a killed copier has left open.
        let mut writers = self.open_writers(&slots)?;
        let stored = seat.map(|(member, _)| self.learn(member, &slots)).transpose()?;
        let mut standing = Standing::find(job, &slots, &self.known)?;
        let flags = job.editor.flags();
        for (slot, checkpoint) in &mut standing.checkpoints {
            let id = job.route_to(slot).source_id.clone();
            checkpoint.topic_id = id.or(checkpoint.topic_id.take());
            checkpoint.flags = Some(flags);
        }
        if let Some((seat, first)) = seat.zip(standing.checkpoints.first_key_value())
            && self.transactions == Transactions::Untried
        {
            self.try_transaction(&mut writers.all[0], seat, first)?;
            if self.transactions == Transactions::Unused {
                writers = self.open_writers(&slots)?;
            }
        }
        let mut left = standing.left(job);
        left.iter_mut().for_each(|(at, range)| range.end = self.plan.left[at].end);
        let ends = left.iter().map(|(at, range)| (at.clone(), range.end)).collect();
        let reach = if job.terms.follows { Reach::Follow } else { Reach::End };
        let ids =
            job.routes.values().filter_map(|it| Some((it.source.clone(), it.source_id.clone()?)));
        let feed =
            job.source.read(left, reach)?.expecting(ids.collect()).watched_by(self.watcher.clone());
        let (checkpoints, stored) = (standing.checkpoints, stored.unwrap_or_default());
        let (mappings, draft) = (job.editor.mappings(), Draft::default());
        let key_ids = KeyIds::of(job, &checkpoints);
        let turn =
            Turn { ends, writers, checkpoints, stored, mappings, key_ids, draft, uncommitted: 0 };
        Ok((turn, feed))
    }

    fn open_writers(&self, slots: &[Partition]) -> Result<Writers> {
        Writers::open(self.job, &self.plan.codecs, slots, |batching, id| {
            let writer = match self.transactions {
                Transactions::Used | Transactions::Untried => {
                    TopicWriter::transactional(self.target, batching, id)?
                }
                Transactions::Unused => TopicWriter::plain(self.target, batching)?,
            };
            Ok(writer.restamping(self.job.allows(Loss::Timestamps)))
        })
    }

    /// Returns the stored checkpoints of `slots`, which it also takes in.
    fn learn(&mut self, member: &Member, slots: &[Partition]) -> Result<Checkpoints> {
        let stored = checkpoint::parse(self.job, member.committed(slots)?)?;
        for (slot, checkpoint) in &stored {
            if !self.known.get(slot).is_some_and(|known| known.is_ahead_of(checkpoint)) {
                self.known.insert(slot.clone(), checkpoint.clone());
            }
        }
        Ok(stored)
    }

    /// Sends records until a commit is due.
    fn copy_some(&mut self, turn: &mut Turn, feed: &mut Feed) -> Result<Pace> {
        let (began, mut pace) = (Instant::now(), Pace::Flowing);
        let follows = self.job.terms.follows;
        let is_urgent = |pace| pace == Pace::Ended || pace == Pace::Idle && follows;
        while !is_urgent(pace) && began.elapsed() < COMMIT_EVERY {
            pace = feed.poll(|item| turn.copy(self.job, self.triage, item))?;
            // This frees records while they are in the cache, and renews an idle writer's token.
            turn.writers.all.iter().try_for_each(TopicWriter::check)?;
            for (at, lost) in feed.losses() {
                let mark = checkpoint::mark_mut(self.job, &mut turn.checkpoints, at);
                mark.into_iter().for_each(|mark| mark.dropped += lost);
            }
        }
        for (at, next) in feed.positions() {
            let mark = checkpoint::mark_mut(self.job, &mut turn.checkpoints, &at);
            mark.into_iter().for_each(|mark| mark.next = next.max(mark.next));
        }
        Ok(pace)
    }

    fn commit(&mut self, turn: &mut Turn, seat: Seat<'_>) -> Result<()> {
        for writer in &turn.writers.all {
            writer.wait_for_all()?;
            for (slot, written) in writer.take_written() {
                let Some(checkpoint) = turn.checkpoints.get_mut(&slot) else { continue };
                if written.start < checkpoint.written.end {
                    return Err(CopyError::ReplacedTarget(slot));
                }
                checkpoint.written.end = written.end;
            }
        }
        self.triage.settle()?;
        for (index, writer) in turn.writers.all.iter_mut().enumerate() {
            let is_due = |(slot, checkpoint): &(&Partition, &Checkpoint)| {
                turn.writers.index_of[&slot.topic] == index
                    && turn.stored.get(*slot) != Some(*checkpoint)
            };
            let due = turn.checkpoints.iter().filter(is_due);
            let due: Checkpoints = due.map(|(slot, it)| (slot.clone(), it.clone())).collect();
            if let Some((member, share)) = seat.filter(|_| !due.is_empty()) {
                let commits = due.iter().map(|(slot, it)| (slot.clone(), it.commit())).collect();
                match self.transactions {
                    Transactions::Used | Transactions::Untried => writer.commit(&commits, share)?,
                    Transactions::Unused => member.commit(&commits)?,
                }
            }
            self.known.extend(due.clone());
            turn.stored.extend(due);
        }
        self.committed_summary = self.triage.summary;
        self.records += std::mem::take(&mut turn.uncommitted);
        self.patience.renew();
        Ok(())
    }

    /// Some brokers take a transaction's offsets and forget them. One that holds nothing else finds
    /// that out before any record depends on it.
    fn try_transaction(
        &mut self,
        writer: &mut TopicWriter,
        (member, share): (&Member, &Share),
        (slot, checkpoint): (&Partition, &Checkpoint),
    ) -> Result<()> {
        let mut commit = checkpoint.commit();
        // Tells it from the same checkpoint, committed outside a transaction.
        commit.metadata.push(' ');
        let commits = Commits::from([(slot.clone(), commit)]);
        writer.commit(&commits, share)?;
        self.transactions = match member.committed(std::slice::from_ref(slot))? == commits {
            true => Transactions::Used,
            false => {
                diagnostics::warning(
                    "the target does not commit offsets in transactions, so this copy is at least \
                     once",
                );
                Transactions::Unused
            }
        };
        Ok(())
    }

    /// A follower would otherwise miss a new topic or partition, or an emptied target, while it is idle.
    fn check_sides(&self, checkpoints: &Checkpoints) -> Result<()> {
        // A side that does not answer is reported by the reader or the writer.
        let slots: Vec<_> = checkpoints.keys().cloned().collect();
        let mut held = self.target.held(&slots).into_iter().flatten();
        let cut = held.find(|(slot, held)| held.end < checkpoints[slot].written.end);
        cut.map_or(Ok(()), |(slot, _)| Err(CopyError::ReplacedTarget(slot)))?;
        let Some(Ok(source)) = self.job.source.as_cluster().map(Cluster::refreshed) else {
            return Ok(());
        };
        for (topic, now) in source.chosen_topics().unwrap_or_default() {
            match self.job.routes.get(&topic) {
                None => return Err(CopyError::NewTopic(topic.to_string())),
                Some(was) if now > was.partitions => {
                    return Err(CopyError::Grown(topic.to_string()));
                }
                Some(_) => {}
            }
        }
        Ok(())
    }
}
