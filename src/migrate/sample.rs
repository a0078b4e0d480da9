//! Real records as witnesses: each must read through the target as it does through the source.

use std::sync::Arc;

use super::error::Result;
use super::plan::Plan;
use crate::detect::{Choices, Detector};
use crate::prefix::Part;
use crate::records::Input;
use crate::rewrite::{Conversion, Replay, Replayed, Rewrite};
use crate::schemas::Catalog;

/// Past this many, records that differ are only counted.
const LISTED: usize = 20;

/// Counts of records.
#[derive(Default, serde::Serialize)]
pub struct Sample {
    pub same: u64,
    pub different: u64,
    /// Those with no ID of the source, such as tombstones and bare payloads.
    pub unread: u64,
    /// Those with an ID of the source whose schema does not read them.
    pub undecodable: u64,
    /// The place of the first of those, and its fault.
    #[serde(skip)]
    first_undecodable: Option<(String, String)>,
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
        let job = is_rewritten
            .then(|| Conversion::Rewrite(Rewrite::new(Some(plan.id_map().0), None, None)));
        let sides = [Part::Key, Part::Value].map(|part| {
            let [old, new] = catalogs.clone().map(|it| Detector::new(Choices::new(part, it)));
            (
                if part == Part::Key { "key: " } else { "" },
                Replay { old, new, rewrite: job.as_ref() },
            )
        });
        let mut sample = Self::default();
        while let Some(batch) = input.next_batch()? {
            for record in batch.iter() {
                let (mut is_read, mut fault, mut difference) = (false, None, None);
                for ((part, replay), record) in
                    sides.iter().filter_map(|it| Some((it, record.ok()?)))
                {
                    let placed = |text| Some((record.place.to_string(), format!("{part}{text}")));
                    match replay.record(&record)? {
                        Replayed::Foreign => {}
                        Replayed::Undecodable(why) => fault = placed(why),
                        Replayed::Same => is_read = true,
                        Replayed::Different(how) => difference = placed(how),
                    }
                }
                match (&difference, &fault, is_read) {
                    (Some(_), ..) => sample.different += 1,
                    (None, Some(_), _) => sample.undecodable += 1,
                    (None, None, true) => sample.same += 1,
                    (None, None, false) => sample.unread += 1,
                }
                let has_room = sample.differences.len() < LISTED;
                sample.differences.extend(difference.filter(|_| has_room));
                sample.first_undecodable = sample.first_undecodable.or(fault);
            }
        }
        Ok(sample)
    }

    pub fn warning(&self) -> Option<String> {
        let (place, why) = self.first_undecodable.as_ref()?;
        Some(format!(
            "some records do not decode even with the source's schemas, so they prove nothing; \
             `wirelens annotate` shows why. The first is {place}: {why}"
        ))
    }

    /// A sample in which nothing could be compared proves nothing.
    pub const fn is_sound(&self) -> bool {
        self.different == 0 && self.same > 0
    }
}
