//! Noticing that an ID map makes two keys one, where the target would compact one of them away.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::checkpoint::Checkpoints;
use super::error::MergedKeys;
use super::job::CopyJob;
use super::route::Route;
use crate::prefix::SchemaId;
use crate::rewrite::loss::Loss;

/// The old ID that each new one stands for, among the keys of a topic of the source.
#[derive(Default)]
pub struct KeyIds(BTreeMap<(Arc<str>, SchemaId), SchemaId>);

impl KeyIds {
    /// With those that were copied up to `checkpoints`.
    pub fn of(job: &CopyJob, checkpoints: &Checkpoints) -> Self {
        let by_checksum: BTreeMap<_, _> =
            job.editor.mappings().into_iter().map(|(old, checksum)| (checksum, old)).collect();
        let mut ids = Self::default();
        for (slot, checkpoint) in checkpoints {
            for old in checkpoint.key_mappings.iter().filter_map(|it| by_checksum.get(it)) {
                // Two that are already one were accepted then.
                let _ = ids.meet(job, job.route_to(slot), *old);
            }
        }
        ids
    }

    /// Takes in the old ID of a key that is to be copied.
    pub fn meet(&mut self, job: &CopyJob, route: &Route, old: SchemaId) -> Result<(), MergedKeys> {
        let is_at_risk = route.target_compacts() && !job.allows(Loss::Keys);
        let Some(new) = job.editor.map().filter(|_| is_at_risk).and_then(|map| map.get(old)) else {
            return Ok(());
        };
        match *self.0.entry((route.source.clone(), new.id.bare())).or_insert(old.bare()) {
            first if first == old.bare() => Ok(()),
            first => Err(MergedKeys { topic: route.source.clone(), ids: [first, old] }),
        }
    }
}
