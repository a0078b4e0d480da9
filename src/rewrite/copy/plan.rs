//! What a copy would do, and what stands in its way. Nothing here writes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::Serialize;

use super::checkpoint::{self, Checkpoint, Checkpoints, Mark, Sample};
use super::error::Result;
use super::groups::{self, GroupMove, SourceGroup};
use super::inspect::inspect;
use super::job::CopyJob;
use super::new_topics;
use super::obstacle::{Misfit, Obstacle};
use super::overlap::Present;
use super::route::Route;
use super::shortfall::Shortfall;
use super::side::{RecordsFile, Side};
use super::standing::Standing;
use crate::records::{Cause, Cluster, Group, Partition, Ranges, Transactions};
use crate::rewrite::loss::Loss;
use crate::wire::count;

pub struct Plan {
    pub topics: Vec<TopicPlan>,
    pub guarantee: Guarantee,
    /// The group on the target that holds the progress, if one can.
    pub progress_group: Option<String>,
    pub obstacles: Vec<Obstacle>,
    pub warnings: Vec<String>,
    pub(super) groups: Vec<SourceGroup>,
    pub(super) checkpoints: Checkpoints,
    /// The target's partitions in which an earlier run was allowed records from elsewhere.
    pub(super) shared: BTreeSet<Partition>,
    /// What `--append` adds the copy after.
    foreign: Ranges,
    /// By the source's partition.
    pub(super) left: Ranges,
    pub(super) codecs: BTreeMap<Arc<str>, &'static str>,
}

#[derive(Serialize)]
pub struct TopicPlan {
    pub source: String,
    pub target: String,
    pub partitions: i32,
    pub target_partitions: i32,
    /// The configs of a topic that is to be created.
    pub create: Option<BTreeMap<String, String>>,
    pub compression: Option<String>,
    /// How many offsets of the source are copied, and how many are not.
    pub copied: i64,
    pub lag: i64,
    /// How many records are to be written, if they were read.
    pub records: Option<u64>,
}

pub enum Guarantee {
    ExactlyOnce,
    /// Says why not exactly once.
    AtLeastOnce(String),
    WholeFile,
}

impl Plan {
    /// Where the copy stands. It neither reads what is left, nor asks what the target would take.
    pub fn survey(job: &CopyJob) -> Result<Self> {
        let mut plan = Self {
            topics: Vec::new(),
            guarantee: Guarantee::WholeFile,
            progress_group: None,
            obstacles: job.routes.values().filter_map(too_few_partitions).collect(),
            warnings: Vec::new(),
            groups: Vec::new(),
            checkpoints: Checkpoints::new(),
            shared: BTreeSet::new(),
            foreign: Ranges::new(),
            left: Ranges::new(),
            codecs: BTreeMap::new(),
        };
        if plan.obstacles.is_empty() {
            // Before the ends, so that no group has passed them.
            plan.groups = groups::survey(job, &mut plan.obstacles)?;
            plan.take_stand(job)?;
        }
        plan.topics = job.routes.values().map(|route| plan.topic(job, route)).collect();
        Ok(plan)
    }

    pub fn new(job: &CopyJob) -> Result<Self> {
        let mut plan = Self::survey(job)?;
        if let Some(target) = job.target.as_cluster() {
            plan.ask_target(job, target)?;
        }
        if job.terms.inspects {
            plan.inspect(job)?;
        }
        for SourceGroup { name, .. } in plan.groups.iter().filter(|group| group.is_active) {
            plan.warnings.push(format!(
                "the group {name} is active on the source; stop its consumers and run again, or \
                 what it reads from now on will be read again on the target"
            ));
        }
        if plan.groups.is_empty() && !job.terms.groups.glob_stems().is_empty() {
            plan.warnings
                .push("no group that --groups matches has offsets in these topics".to_owned());
        }
        Ok(plan)
    }

    /// Says what runs of this copy have dropped or left unconverted, unless the user has accepted
    /// that. One of them may have been killed before it could tell.
    pub fn shortfall(&self, job: &CopyJob) -> Option<String> {
        let marks = || self.checkpoints.values().flat_map(|it| it.marks.values());
        let dropped = marks().map(|it| it.dropped).sum();
        Shortfall { dropped, unconverted: marks().map(|it| it.unconverted).sum() }.unaccepted(job)
    }

    /// Whether compaction may have removed a tombstone that no run has seen. Its key's value would
    /// then stay on the target, among what earlier runs have brought.
    pub(super) fn may_miss_tombstones(&self, route: &Route) -> bool {
        let mut topics = self.topics.iter().filter(|_| route.source_compacts());
        topics.any(|it| it.source == *route.source && it.records < u64::try_from(it.lag).ok())
    }

    pub fn group_names(&self) -> Vec<&str> {
        self.groups.iter().map(|group| group.name.as_str()).collect()
    }

    /// Where the groups belong, as far as the copy has come. Those that cannot move are obstacles.
    pub fn group_moves(&self, job: &CopyJob) -> Result<(Vec<GroupMove>, Vec<Obstacle>)> {
        let mut obstacles = Vec::new();
        Ok((groups::translate(job, &self.groups, &self.checkpoints, &mut obstacles)?, obstacles))
    }

    /// Returns what was done, or else what stands in the way of any of it.
    pub fn move_groups(&self, job: &CopyJob) -> Result<Result<Vec<GroupMove>, Vec<Obstacle>>> {
        let (moves, obstacles) = self.group_moves(job)?;
        if !obstacles.is_empty() {
            return Ok(Err(obstacles));
        }
        groups::commit(job, &moves)?;
        Ok(Ok(moves))
    }

    fn take_stand(&mut self, job: &CopyJob) -> Result<()> {
        let (slots, mut stored) = (job.targets(), self.stored(job)?);
        let mut standing = Standing::find(job, &slots, &stored)?;
        let is_surprising =
            !standing.foreign.is_empty() || !standing.resumed_by_likeness.is_empty();
        if is_surprising && self.progress_group.is_some() {
            // They may be another copier's, which has committed since.
            let before = std::mem::replace(&mut stored, self.stored(job)?);
            standing
                .foreign
                .retain(|slot, first| stored.get(slot).is_none_or(|it| it.written.end <= *first));
            standing
                .resumed_by_likeness
                .retain(|slot| stored.get(slot).is_none_or(|it| !it.has_progress()));
            standing
                .checkpoints
                .extend(stored.clone().into_iter().filter(|it| before.get(&it.0) != Some(&it.1)));
            standing.source_held = job.source_held(&job.sources())?;
            standing.target_held = job.target.held(&slots)?;
        }
        if let Side::File(file) = &job.target {
            let others = file.partitions.keys().filter(|at| !standing.checkpoints.contains_key(at));
            standing.foreign.extend(others.map(|at| (at.clone(), 0)));
        }
        if let Some((slot, &offset)) = standing.foreign.first_key_value() {
            let (partitions, first) = (standing.foreign.len(), job.target.place(slot, offset));
            match job.terms.appends {
                true => self.warnings.push(format!(
                    "the target holds records from elsewhere, such as {first}; the copy is added \
                     after them"
                )),
                false => self.obstacles.push(Obstacle::Foreign { partitions, first }),
            }
        }
        let unsure = standing.resumed_by_likeness.first().filter(|_| !job.allows(Loss::Continuity));
        self.obstacles.extend(unsure.cloned().map(Obstacle::OnlyLikeness));
        if job.terms.appends {
            let end = |slot| standing.target_held.get(slot).map(|held| held.end);
            let foreign = standing.foreign.iter();
            self.foreign = foreign
                .filter_map(|(slot, &first)| Some((slot.clone(), first..end(slot)?)))
                .collect();
        }
        let is_cut = |(slot, it): &(&Partition, &Checkpoint)| {
            it.written.end > standing.target_held[*slot].end
        };
        let is_respread = |(slot, it): &(&Partition, &Checkpoint)| {
            it.spread != Checkpoint::new(job, job.route_to(slot), 0).spread
        };
        self.obstacles
            .extend(stored.iter().find(is_cut).map(|it| Obstacle::ReplacedTarget(it.0.clone())));
        self.obstacles.extend(
            stored.iter().find(is_respread).map(|it| Obstacle::OtherSpread(it.0.topic.clone())),
        );
        self.obstacles.extend(standing.break_with_the_past(job)?);
        self.obstacles.extend(groups::scattered(job, &self.groups, &standing.source_held)?);
        self.shared = stored.into_iter().filter(|it| it.1.shared).map(|it| it.0).collect();
        (self.left, self.checkpoints) = (standing.left(job), standing.checkpoints);
        self.warnings.extend(self.shortfall(job));
        Ok(())
    }

    fn stored(&mut self, job: &CopyJob) -> Result<Checkpoints> {
        let target = match &job.target {
            Side::Cluster { cluster, .. } => cluster,
            Side::File(file) => return Ok(checkpoints_of_file(job, file)),
        };
        let commits = Group::open(target, &job.group)?.committed(&job.targets());
        if let Err(error) = &commits
            && let Some(cause @ Cause::NoGroup { .. }) = error.cause()
        {
            self.guarantee = Guarantee::AtLeastOnce(cause.to_string());
            return Ok(Checkpoints::new());
        }
        (self.guarantee, self.progress_group) = (Guarantee::ExactlyOnce, Some(job.group.clone()));
        checkpoint::parse(job, commits?)
    }

    fn topic(&self, job: &CopyJob, route: &Route) -> TopicPlan {
        let marks = route.sources().filter_map(|at| checkpoint::mark(job, &self.checkpoints, &at));
        let left = route.sources().filter_map(|at| self.left.get(&at));
        let new_config = route.target_config.as_ref().filter(|_| !route.is_there);
        TopicPlan {
            source: route.source.to_string(),
            target: route.target.to_string(),
            partitions: route.partitions,
            target_partitions: route.target_partitions,
            create: new_config.map(|config| config.values.clone()),
            compression: None,
            copied: marks.map(|mark| mark.next - mark.first).sum(),
            lag: left.map(|left| (left.end - left.start).max(0)).sum(),
            records: None,
        }
    }

    fn ask_target(&mut self, job: &CopyJob, target: &Cluster) -> Result<()> {
        job.routes.values().for_each(|route| self.judge_topic(job, route));
        let missing = new_topics::missing(job.routes.values());
        // Even to try whether it could be written to takes a client that writes.
        let refusal = target.permit_write().err();
        let may_try = refusal.is_none();
        self.obstacles.splice(..0, refusal.map(Obstacle::ReadOnly));
        if may_try && job.terms.creates_topics && !missing.is_empty() {
            let refusals = target.create_topics(&missing, true)?.into_iter();
            self.obstacles
                .extend(refusals.map(|(topic, why)| Obstacle::NotCreatable { topic, why }));
        }
        if may_try
            && self.progress_group.is_some()
            && let Transactions::Lacking(why) =
                target.transactions(&format!("{}.plan", job.group))?
        {
            self.guarantee = Guarantee::AtLeastOnce(why);
        }
        if let Some(source) = job.source.as_cluster().filter(|_| target.chosen_codec().is_none()) {
            let topics = job.routes.keys().zip(&self.topics);
            let busy = topics.filter(|(_, topic)| topic.lag > 0 || job.terms.follows);
            self.codecs = source.codecs(&busy.map(|it| it.0.clone()).collect::<Vec<_>>())?;
        }
        for topic in &mut self.topics {
            let codec = target.chosen_codec().or(self.codecs.get(&*topic.source).copied());
            topic.compression = codec.filter(|&codec| codec != "none").map(str::to_owned);
        }
        Ok(())
    }

    fn judge_topic(&mut self, job: &CopyJob, route: &Route) {
        let (topic, inspects) = (&route.target, job.terms.inspects);
        if !route.is_there && !job.terms.creates_topics {
            return self.obstacles.push(Obstacle::NoTopic(topic.clone()));
        }
        if !route.is_there && route.source_config.is_none() && job.source.as_cluster().is_some() {
            self.obstacles.push(Obstacle::UnknownConfig(route.source.clone()));
        }
        if route.target_stamps && !job.allows(Loss::Timestamps) {
            self.obstacles.push(Obstacle::Stamps(topic.clone()));
        }
        let left_behind = new_topics::left_behind(route).join(", ");
        let warnings = [
            (!route.is_there && !left_behind.is_empty())
                .then(|| format!("the new {topic} does not get the source's {left_behind}")),
            (route.target_config.is_none() && inspects)
                .then(|| format!("cannot read the target's configs of {topic}, so its limits are \
                                  not checked")),
            (route.target_compacts() && route.source_config.is_some() && !route.source_compacts())
                .then(|| format!("the target compacts {topic} and the source does not, so only each key's last record will stay")),
            (route.target_partitions > route.partitions && !route.scatters).then(|| {
                format!(
                    "the target's {topic} has {} and the source {}: records keep their partition, \
                     but producers will put the same keys elsewhere",
                    count(route.target_partitions, "partition"),
                    route.partitions
                )
            }),
        ];
        self.warnings.extend(warnings.into_iter().flatten());
    }

    fn inspect(&mut self, job: &CopyJob) -> Result<()> {
        let compressed = self.topics.iter().filter(|it| it.compression.is_some());
        let compressed: Vec<_> = compressed.map(|topic| topic.source.clone()).collect();
        let is_compressed = |route: &Route| compressed.iter().any(|name| **name == *route.source);
        let present = Present::within(job, self.foreign.clone())?;
        let left = (&self.checkpoints, self.left.clone());
        let mut findings = inspect(job, left, &present, is_compressed, &mut self.obstacles)?;
        for ((route, topic), found) in
            job.routes.values().zip(&mut self.topics).zip(findings.values_mut())
        {
            let mut earlier = route.targets().filter_map(|slot| self.checkpoints.get(&slot));
            found.has_other_values |= earlier.any(|it| !it.mappings.is_empty());
            topic.records = Some(found.records);
            self.obstacles.extend(found.obstacles(job, route));
            if found.timeless > 0 && job.source.as_cluster().is_none() {
                let (records, name) = (count(found.timeless, "record"), &route.source);
                self.warnings.push(format!(
                    "{records} of {name} without a timestamp will get the time of writing"
                ));
            }
            for (misfit, verb) in
                [(Misfit::Unjudged, "judged"), (Misfit::Unconvertible, "converted")]
            {
                if let Some(((records, first), fate)) =
                    found.misfits.get(&misfit).zip(job.editor.on_error.fate())
                {
                    let records = count(*records, "record");
                    self.warnings.push(format!(
                        "{records} cannot be {verb} and will be {fate}, the first being {first}"
                    ));
                }
            }
        }
        let has_results = self.topics.iter().any(|it| it.copied > 0 || it.records > Some(0));
        Ok(job.editor.scope.selector.iter().try_for_each(|it| it.check_paths(has_results))?)
    }
}

fn too_few_partitions(route: &Route) -> Option<Obstacle> {
    let (topic, has, needs) = (route.target.clone(), route.target_partitions, route.partitions);
    (has < needs && !route.rehashes).then_some(Obstacle::FewerPartitions { topic, has, needs })
}

/// A file needs no stored progress: its records have their offsets.
fn checkpoints_of_file(job: &CopyJob, file: &RecordsFile) -> Checkpoints {
    let checkpoint = |slot| {
        let stretch = file.partitions.get(&slot)?;
        let (first, last) = stretch.first.zip(stretch.last)?;
        let mut checkpoint = Checkpoint::new(job, job.route_to(&slot), 0);
        checkpoint.written.end = stretch.records;
        let (offset, copy) = last;
        let sample = Some(Sample { offset, source: None, copy });
        let mark = Mark::new(first, offset.saturating_add(1), sample);
        checkpoint.marks.insert(slot.number, mark);
        Some((slot, checkpoint))
    };
    job.targets().into_iter().filter_map(checkpoint).collect()
}
