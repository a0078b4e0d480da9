//! Real records as witnesses: each must read through the target as it does through the source.

use std::sync::Arc;

use super::error::Result;
use super::plan::Plan;
use crate::inspect::{Catalog, Choices, Job, Reader, Replay, Replayed};
use crate::prefix::Side;
use crate::records::Input;

/// Past this many, records that differ are only counted.
const LISTED: usize = 20;

/// Counts of records.
#[derive(Default, serde::Serialize)]
pub struct Sample {
    pub same: u64,
    pub different: u64,
    /// Those that no schema of the source reads, such as tombstones and bare payloads.
    pub unread: u64,
    /// The place of each of the first that differ, and how it does.
    pub differences: Vec<(String, String)>,
}

impl Sample {
    pub(super) fn take(
        input: &mut Input,
        plan: &Plan,
        catalogs: [Arc<Catalog>; 2],
    ) -> Result<Self> {
        let is_rewritten = !plan.terms().keeps_ids || plan.id_file.is_some();
        let job =
            is_rewritten.then(|| Job::Rewrite { map: plan.id_map().0, to: None, placement: None });
        let sides = [Side::Key, Side::Value].map(|side| {
            let [old, new] = catalogs.clone().map(|it| Reader::new(Choices::new(side, it)));
            (
                if side == Side::Key { "key: " } else { "" },
                Replay { old, new, rewrite: job.as_ref() },
            )
        });
        let mut sample = Self::default();
        while let Some(batch) = input.next_batch()? {
            for record in batch.iter() {
                let (mut is_read, mut difference) = (false, None);
                for ((side, replay), record) in
                    sides.iter().filter_map(|it| Some((it, record.ok()?)))
                {
                    match replay.record(&record)? {
                        Replayed::Foreign => {}
                        Replayed::Same => is_read = true,
                        Replayed::Different(how) => {
                            difference = Some((record.place.to_string(), format!("{side}{how}")))
                        }
                    }
                }
                sample.count(is_read, difference);
            }
        }
        Ok(sample)
    }

    fn count(&mut self, is_read: bool, difference: Option<(String, String)>) {
        match (&difference, is_read) {
            (Some(_), _) => self.different += 1,
            (None, true) => self.same += 1,
            (None, false) => self.unread += 1,
        }
        let has_room = self.differences.len() < LISTED;
        self.differences.extend(difference.filter(|_| has_room));
    }

    /// A sample in which nothing could be compared proves nothing.
    pub const fn is_sound(&self) -> bool {
        self.different == 0 && self.same > 0
    }
}
