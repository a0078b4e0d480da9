//! The work of a copier while it keeps its share: records to writers, and checkpoints behind them.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::prefix::SchemaId;
use crate::records::{Batching, KafkaError, Offsets, Partition, TopicWriter};
use crate::rewrite::copy::checkpoint::{Checkpoints, Sample};
use crate::rewrite::copy::error::{CopyError, Result};
use crate::rewrite::copy::inspect::lacks_choice_for_keys;
use crate::rewrite::copy::job::CopyJob;
use crate::rewrite::copy::key_ids::KeyIds;
use crate::rewrite::copy::side::{Item, fingerprint};
use crate::rewrite::framer::Draft;
use crate::rewrite::triage::{Step, Triage};

/// Far from the end, only about one offset in so many is sampled, as a later one will replace it.
const SAMPLE_EVERY: i64 = 64;

pub struct Turn {
    /// Where the plan has each partition of the source end.
    pub ends: Offsets,
    pub writers: Writers,
    pub checkpoints: Checkpoints,
    /// As they are on the target.
    pub stored: Checkpoints,
    /// The editor's.
    pub mappings: BTreeMap<SchemaId, u32>,
    pub key_ids: KeyIds,
    pub draft: Draft,
    pub uncommitted: u64,
}

/// A producer has one codec, so there is one for each.
#[derive(Default)]
pub struct Writers {
    pub all: Vec<TopicWriter>,
    /// By the target's topic.
    pub index_of: BTreeMap<Arc<str>, usize>,
}

impl Writers {
    /// `codecs` is by the source's topic. `open` gets the transactional ID that a writer may use.
    pub fn open(
        job: &CopyJob,
        codecs: &BTreeMap<Arc<str>, &'static str>,
        slots: &[Partition],
        open: impl Fn(Batching, &str) -> Result<TopicWriter, KafkaError>,
    ) -> Result<Self> {
        let (mut writers, mut by_codec) = (Self::default(), BTreeMap::<_, Vec<_>>::new());
        for slot in slots {
            let codec = codecs.get(&job.route_to(slot).source).copied();
            by_codec.entry(codec).or_default().push(slot);
        }
        for (index, (codec, slots)) in by_codec.into_iter().enumerate() {
            let limits = slots.iter().map(|it| job.route_to(it).target_number("max.message.bytes"));
            // No two copiers have one partition, and a successor is likely to have this one.
            let id = format!("{}.{}.{}", job.group, slots[0].topic, slots[0].number);
            writers.all.push(open(Batching { codec, limit: limits.min().flatten() }, &id)?);
            writers.index_of.extend(slots.iter().map(|slot| (slot.topic.clone(), index)));
        }
        Ok(writers)
    }
}

impl Turn {
    #[inline]
    pub fn copy(&mut self, job: &CopyJob, triage: &mut Triage, item: Item<'_>) -> Result<()> {
        let (at, offset, record) = match item {
            Ok(found) => found,
            Err(damage) if triage.damage(damage)? == Step::Stop => return Err(CopyError::Stopped),
            Err(_) => return Ok(()),
        };
        let route = job.route(at);
        let edit = job.editor.edit(record, &mut self.draft)?;
        let has_failed = edit.fate.failure().is_some();
        if triage.record(record, edit.fate)? == Step::Stop {
            return Err(CopyError::Stopped);
        }
        let edited = self.draft.over(record);
        if edit.is_kept {
            if lacks_choice_for_keys(job, route) && edited.key != record.key {
                return Err(CopyError::KeyChanges(record.place.to_string()));
            }
            if let [Some(old), _] = self.draft.old_ids {
                self.key_ids.meet(job, route, old)?;
            }
            let writer = &mut self.writers.all[self.writers.index_of[&route.target]];
            writer.send(&route.target, Some(route.place(at.number, &edited)), &edited)?;
            self.uncommitted += 1;
        }
        let Some(checkpoint) = self.checkpoints.get_mut(&route.slot(at.number)) else {
            return Ok(());
        };
        checkpoint
            .note_mappings(self.draft.old_ids.map(|id| self.mappings.get(&id?.bare()).copied()));
        if let Some(mark) = checkpoint.marks.get_mut(&at.number) {
            mark.next = offset + 1;
            if has_failed {
                mark.note_failure(edit.is_kept);
            }
            let is_due = mark.sample.is_none_or(|last| offset - last.offset >= SAMPLE_EVERY)
                || self.ends.get(at).is_none_or(|end| end - offset <= SAMPLE_EVERY);
            // What a later run with the same flags must do again. A tombstone tells least of them.
            let is_telling =
                edit.is_kept && !has_failed && (record.value.is_some() || mark.sample.is_none());
            if is_telling && is_due {
                let (source, copy) = (Some(fingerprint(record)), fingerprint(&edited));
                mark.sample = Some(Sample { offset, source, copy });
            }
        }
        Ok(())
    }
}
