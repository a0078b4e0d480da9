//! A copy as the user has asked for it: its sides, its topics and its terms.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::editor::Editor;
use super::error::{CopyError, Result};
use super::names::Names;
use super::new_topics;
use super::route::Route;
use super::side::{Feed, Side};
use crate::records::{Partition, Ranges, Reach, TopicConfig, Watcher};
use crate::rewrite::loss::Loss;

/// The start of the names of the groups that hold copies' progress.
pub const GROUP_PREFIX: &str = "wirelens-copy.";

/// Where records go whose keys are rewritten.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keys {
    KeepPartitions,
    Repartition,
}

#[derive(Default)]
pub struct Terms {
    pub creates_topics: bool,
    /// For new topics, over what the source has.
    pub topic_config: Vec<(String, String)>,
    pub appends: bool,
    pub losses: Vec<Loss>,
    pub keys: Option<Keys>,
    /// The applications' groups to move.
    pub groups: Names,
    /// The group that holds the progress.
    pub group: Option<String>,
    pub follows: bool,
    /// The plan reads the records.
    pub inspects: bool,
}

/// Makes what shows the progress of a stage, given its name.
pub type Watch = fn(&'static str) -> Arc<dyn Watcher>;

pub struct CopyJob {
    pub source: Side,
    pub target: Side,
    pub(super) editor: Editor,
    pub(super) terms: Terms,
    /// By the source's topic.
    pub(super) routes: BTreeMap<Arc<str>, Route>,
    /// The source's topic by the target's.
    origins: BTreeMap<Arc<str>, Arc<str>>,
    /// The group on the target that holds the progress.
    pub(super) group: String,
    pub(super) watch: Watch,
    /// Where only some of a partition's offsets are in the scope.
    pub(super) window: Ranges,
}

impl CopyJob {
    pub fn new(
        source: Side,
        target: Side,
        editor: Editor,
        terms: Terms,
        watch: Watch,
    ) -> Result<Self> {
        let topics = chosen_topics(&source)?;
        let new_name =
            target.as_cluster().and_then(|it| it.address().only_topic()).map(Arc::<str>::from);
        let is_glob = source.as_cluster().is_some_and(|it| it.address().only_topic().is_none());
        match (&new_name, &source) {
            (Some(_), _) if is_glob || topics.len() > 1 => {
                return Err(CopyError::SeveralIntoOne(source.name()));
            }
            (None, Side::File(file)) if topics.contains_key(&file.name) => {
                return Err(CopyError::Nameless(source.name()));
            }
            _ => {}
        }
        let target_name = |name: &Arc<str>| new_name.as_ref().unwrap_or(name).clone();
        let names: Vec<_> = topics.keys().cloned().collect();
        let present = target.as_cluster().map_or_else(|| topics.clone(), |it| it.topics());
        let there: Vec<_> =
            names.iter().map(target_name).filter(|it| present.contains_key(it)).collect();
        if let Some((from, to)) = source.as_cluster().zip(target.as_cluster()) {
            let namesakes: Vec<_> =
                names.iter().map(target_name).filter(|it| topics.contains_key(it)).collect();
            to.check_distinct(from, &namesakes)?;
        }
        let (mut source_configs, mut target_configs) =
            (source.configs(&names), target.configs(&there));
        // A file has no room for them.
        let source_of_topics = source.as_cluster().filter(|_| target.as_cluster().is_some());
        let mut ids = source_of_topics.map_or(Ok(BTreeMap::new()), |it| it.topic_ids(&names))?;
        // A broker that is advertised wrongly fails here at once. Later, a silent one is waited for.
        for (side, topics) in [(&source, &names), (&target, &there)] {
            side.held(topics.first().map(|topic| Partition::new(topic, 0)).as_slice())?;
        }
        let rehashes = terms.keys == Some(Keys::Repartition);
        let has_unplaced = matches!(&source, Side::File(file) if file.has_unplaced);
        let route = |(name, &partitions): (&Arc<str>, &i32)| {
            let (target, source_config) = (target_name(name), source_configs.remove(name));
            let found = present.get(&target).copied();
            let target_config = match found {
                Some(_) => target_configs.remove(&target),
                None => Some(new_topics::config(source_config.as_ref(), &terms.topic_config)),
            };
            let route = Route {
                source: name.clone(),
                source_id: ids.remove(name),
                target,
                partitions,
                target_partitions: found.unwrap_or(partitions),
                is_there: found.is_some(),
                rehashes,
                scatters: rehashes || has_unplaced,
                target_stamps: target_config.as_ref().is_some_and(TopicConfig::stamps),
                source_config,
                target_config,
            };
            (name.clone(), route)
        };
        let routes: BTreeMap<_, _> = topics.iter().map(route).collect();
        let origins = routes.values().map(|it| (it.target.clone(), it.source.clone())).collect();
        // Topics that keep their names share a group, so a glob goes on where one name has ended.
        let renamed =
            routes.values().find(|it| it.source != it.target && source.as_cluster().is_some());
        let mut suffix = renamed.map(|route| format!(".{}", route.source)).unwrap_or_default();
        if !editor.scope.name.is_empty() {
            suffix += &format!(".only-{:08x}", crc32c::crc32c(editor.scope.name.as_bytes()));
        }
        let group = terms.group.clone();
        let group = group.unwrap_or_else(|| format!("{GROUP_PREFIX}{}{suffix}", source.identity()));
        Ok(Self {
            source,
            target,
            editor,
            terms,
            routes,
            origins,
            group,
            watch,
            window: Ranges::new(),
        })
    }

    /// What the source holds of these partitions, as far as that is in the scope.
    pub(super) fn source_held(&self, partitions: &[Partition]) -> Result<Ranges> {
        let mut held = self.source.held(partitions)?;
        for (at, held) in &mut held {
            let Some(window) = self.window.get(at) else { continue };
            let end = held.end.min(window.end);
            *held = held.start.max(window.start).min(end)..end;
        }
        Ok(held)
    }

    /// `source` is one of this job's.
    #[inline]
    pub(super) fn route(&self, source: &Partition) -> &Route {
        &self.routes[&source.topic]
    }

    /// `target` is one of this job's.
    pub(super) fn route_to(&self, target: &Partition) -> &Route {
        &self.routes[&self.origins[&target.topic]]
    }

    pub(super) fn sources(&self) -> Vec<Partition> {
        self.routes.values().flat_map(Route::sources).collect()
    }

    pub(super) fn targets(&self) -> Vec<Partition> {
        self.routes.values().flat_map(Route::targets).collect()
    }

    /// Outwaits the transaction that a killed copier has left open.
    pub(super) fn read_target(&self, ranges: Ranges) -> Result<Feed> {
        let timeout = self.target.as_cluster().map(|cluster| cluster.transaction_timeout());
        Ok(self.target.read(ranges, Reach::End)?.bearing(timeout.unwrap_or_default()))
    }

    pub(super) fn allows(&self, loss: Loss) -> bool {
        self.terms.losses.contains(&loss)
    }
}

fn chosen_topics(source: &Side) -> Result<BTreeMap<Arc<str>, i32>> {
    let topics = match source.as_cluster() {
        Some(cluster) if !cluster.address().topic.is_empty() => cluster.chosen_topics()?,
        Some(_) => BTreeMap::new(),
        None => source.topics(),
    };
    if topics.is_empty() { Err(CopyError::NoTopics(source.name())) } else { Ok(topics) }
}
