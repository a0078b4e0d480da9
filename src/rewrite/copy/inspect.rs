//! Reading what is to be copied, to find what will not fit before anything is written.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use jiff::Timestamp;

use super::align::hash;
use super::checkpoint::Checkpoints;
use super::error::Result;
use super::job::CopyJob;
use super::key_ids::KeyIds;
use super::obstacle::{Misfit, Obstacle};
use super::overlap::Present;
use super::route::Route;
use super::side::Item;
use crate::records::{Ranges, Reach, Record, TopicConfig};
use crate::rewrite::framer::Draft;
use crate::rewrite::loss::Loss;
use crate::rewrite::reframer::Fate;
use crate::rewrite::triage::OnError;

/// A batch's header, and a record's own lengths and deltas.
const FRAMING: usize = 61 + 12;

/// What was found in one topic.
#[derive(Default)]
pub struct Findings {
    pub records: u64,
    /// Those that have no timestamp.
    pub timeless: u64,
    /// Each with its count and its first.
    pub misfits: BTreeMap<Misfit, (u64, String)>,
    new_keys: u64,
    moved_keys: u64,
    /// Some value is surely not a Kafka long.
    pub has_other_values: bool,
    /// Some key has a long's size, and no ID.
    has_long_keys: bool,
}

/// What a topic of the target takes.
struct Limits {
    size: usize,
    is_compressed: bool,
    needs_key: bool,
    timestamps: std::ops::RangeInclusive<i64>,
    /// Older records are deleted there, and not on the source.
    oldest_kept: i64,
}

/// `is_compressed` says that of the copy of a topic. Damage is added to `obstacles`.
pub fn inspect(
    job: &CopyJob,
    (checkpoints, ranges): (&Checkpoints, Ranges),
    present: &Present,
    is_compressed: impl Fn(&Route) -> bool,
    obstacles: &mut Vec<Obstacle>,
) -> Result<BTreeMap<Arc<str>, Findings>> {
    let start = |route: &Route| (Limits::of(route, is_compressed(route)), Findings::default());
    let mut topics: BTreeMap<_, _> =
        job.routes.iter().map(|(name, it)| (name.clone(), start(it))).collect();
    let (mut draft, mut first_damage) = (Draft::default(), None);
    // The first partition of each key, by its hash.
    let mut homes = HashMap::new();
    let (mut key_ids, mut merged) = (KeyIds::of(job, checkpoints), BTreeMap::new());
    let feed = job.source.read(ranges, Reach::End)?.watched_by((job.watch)("inspecting"));
    feed.drain(|item: Item<'_>| {
        let (at, _, record) = match item {
            Ok(found) => found,
            Err(damage) if damage.hides_rest => return Err(damage.into()),
            Err(damage) => {
                first_damage.get_or_insert_with(|| damage.to_string());
                return Ok(());
            }
        };
        let Some((limits, found)) = topics.get_mut(&at.topic) else { return Ok(()) };
        let edit = job.editor.edit(record, &mut draft)?;
        if let Some(why) = edit.fate.failure() {
            let is_unjudged = matches!(edit.fate, Fate::Unjudged(_));
            found.add(if is_unjudged { Misfit::Unjudged } else { Misfit::Unconvertible }, || {
                format!("{} ({why})", record.place)
            });
        }
        if !edit.is_kept {
            return Ok(());
        }
        let edited = draft.over(record);
        found.records += 1;
        found.timeless += u64::from(edited.meta.timestamp.is_none());
        if let Some(key) = edited.key.filter(|_| edited.key != record.key) {
            found.new_keys += 1;
            found.moved_keys += u64::from(job.route(at).hash(key) != at.number);
        }
        let route = job.route(at);
        let [key_id, _] = draft.old_ids;
        if let Some(Err(keys)) = key_id.map(|old| key_ids.meet(job, route, old)) {
            merged.entry(at.topic.clone()).or_insert(keys);
        }
        let [is_long_key, is_long] =
            [record.key, record.value].map(|it| it.is_some_and(|it| it.len() == size_of::<i64>()));
        found.has_long_keys |= is_long_key && key_id.is_none() && edit.fate.failure().is_none();
        found.has_other_values |= record.value.is_some() && !is_long;
        let mut is_away =
            |key| *homes.entry(hash([(&at.topic, key)])).or_insert(at.number) != at.number;
        let own = [
            (Misfit::Present, present.has(route, &edited)),
            (Misfit::SplitKey, route.rehashes && edited.key.is_some_and(&mut is_away)),
            (Misfit::MaybeLongKey, is_long_key && edited.key != record.key),
            (Misfit::MaybeLong, is_long && edited.value != record.value),
        ];
        for misfit in limits.misfits(&edited).chain(that_apply(own)) {
            found.add(misfit, || record.place.to_string());
        }
        Ok(())
    })?;
    obstacles.extend(merged.into_values().map(Obstacle::MergedKeys));
    obstacles.extend(
        first_damage.filter(|_| job.editor.on_error != OnError::Drop).map(Obstacle::Damage),
    );
    Ok(topics.into_iter().map(|(name, (_, found))| (name, found)).collect())
}

#[inline]
fn that_apply<const N: usize>(tests: [(Misfit, bool); N]) -> impl Iterator<Item = Misfit> {
    tests.into_iter().filter(|(_, applies)| *applies).map(|(misfit, _)| misfit)
}

impl Findings {
    fn add(&mut self, misfit: Misfit, place: impl FnOnce() -> String) {
        self.misfits.entry(misfit).or_insert_with(|| (0, place())).0 += 1;
    }

    pub fn obstacles(&self, job: &CopyJob, route: &Route) -> Vec<Obstacle> {
        let is_accepted = |misfit| match misfit {
            Misfit::Unjudged | Misfit::Unconvertible => job.editor.on_error != OnError::Stop,
            Misfit::Epoch => job.allows(Loss::Timestamps) || job.target.as_cluster().is_none(),
            Misfit::Expired => job.allows(Loss::Retention),
            Misfit::Present => job.allows(Loss::Duplicates),
            Misfit::SplitKey => job.allows(Loss::Order),
            Misfit::MaybeLongKey => !self.has_long_keys || job.editor.is_told_the_prefix(),
            Misfit::MaybeLong => self.has_other_values || !job.editor.presumes_ids(),
            Misfit::TooLarge | Misfit::Keyless | Misfit::Untimely => false,
        };
        let (topic, mut obstacles) = (|| route.source.clone(), Vec::new());
        for (&misfit, (records, first)) in self.misfits.iter().filter(|it| !is_accepted(*it.0)) {
            let (records, first) = (*records, first.clone());
            obstacles.push(Obstacle::Records { topic: topic(), misfit, records, first });
        }
        if self.new_keys > 0 && lacks_choice_for_keys(job, route) {
            let (records, moved) = (self.new_keys, self.moved_keys);
            obstacles.push(Obstacle::Keys { topic: topic(), records, moved });
        }
        obstacles
    }
}

/// Whether a key that gets new bytes would need the user's word.
pub fn lacks_choice_for_keys(job: &CopyJob, route: &Route) -> bool {
    job.terms.keys.is_none() && route.target_partitions > 1 && job.target.as_cluster().is_some()
}

impl Limits {
    fn of(route: &Route, is_compressed: bool) -> Self {
        let now = Timestamp::now().as_millisecond();
        let leeway = route.target_config.as_ref().map_or(i64::MIN..=i64::MAX, TopicConfig::leeway);
        let retention = |config: &TopicConfig| {
            let ms = config.number("retention.ms").filter(|&ms| ms >= 0);
            let only_compacts =
                config.values.get("cleanup.policy").is_some_and(|it| it == "compact");
            ms.filter(|_| !only_compacts)
        };
        let [source, target] =
            [&route.source_config, &route.target_config].map(|it| it.as_ref().and_then(retention));
        let shorter =
            target.filter(|&ms| source.is_none_or(|kept| ms < kept) && !route.target_stamps);
        Self {
            size: route.target_number("max.message.bytes").map_or(usize::MAX, |it| it as usize),
            is_compressed,
            needs_key: route.target_compacts(),
            timestamps: now.saturating_add(*leeway.start())..=now.saturating_add(*leeway.end()),
            oldest_kept: shorter.map_or(i64::MIN, |ms| now.saturating_sub(ms)),
        }
    }

    #[inline]
    fn misfits(&self, record: &Record<'_>) -> impl Iterator<Item = Misfit> {
        let time = record.meta.timestamp.filter(|&time| time > 0);
        let tests = [
            (Misfit::TooLarge, self.is_too_large(record)),
            (Misfit::Keyless, self.needs_key && record.key.is_none()),
            (Misfit::Untimely, time.is_some_and(|time| !self.timestamps.contains(&time))),
            (Misfit::Epoch, record.meta.timestamp == Some(0)),
            (Misfit::Expired, time.is_some_and(|time| time < self.oldest_kept)),
        ];
        that_apply(tests)
    }

    /// The limit holds after compression, for which zstd stands in.
    #[inline]
    fn is_too_large(&self, record: &Record<'_>) -> bool {
        let headers = record
            .meta
            .headers
            .iter()
            .flat_map(|it| [Some(it.key.as_bytes()), it.value.as_deref()]);
        let parts = headers.chain([record.key, record.value]).flatten();
        let exceeds = |size: usize| size + FRAMING > self.size;
        let packed =
            |bytes: &[u8]| zstd::bulk::compress(bytes, 3).map_or(bytes.len(), |it| it.len());
        exceeds(parts.clone().map(<[u8]>::len).sum())
            && (!self.is_compressed || exceeds(parts.map(packed).sum()))
    }
}
