//! Values that read without a schema, and have no ID though others of their topic have. A
//! registry's consumers refuse them. Where no subject is named after the topic, that shows only
//! once a value with an ID has come, so no verdict on a single record can tell, and every command
//! that sees all records asks here.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::key::ShownKey;
use super::suspects::{Listing, Suspect, Suspects};
use super::tally::{Spot, Tally};
use crate::detect::{Cause, Detector, NoPlan, Verdict};
use crate::prefix::Part;
use crate::records::{Position, Record};
use crate::system::diagnostics::warn_once;

/// How many are remembered by name while their topic may yet be one that has no IDs at all.
const MAX_PROVISIONAL: usize = 10_000;

#[derive(Default)]
pub struct Strays(BTreeMap<Option<Arc<str>>, Topic<Position>>);

/// Those of one batch.
pub struct Sightings<'b> {
    listing: Listing,
    /// A batch has few, in long runs.
    topics: Vec<(&'b Option<Arc<str>>, Topic<Spot<'b>>)>,
}

pub struct Topic<P> {
    /// Whether some value has an ID that a registry has. If not, there is nothing wrong.
    pub has_ids: bool,
    pub without_id: Option<Tally<P>>,
    pub suspects: Suspects,
    is_cut_short: bool,
}

impl<P> Default for Topic<P> {
    fn default() -> Self {
        let suspects = Suspects::default();
        Self { has_ids: false, without_id: None, suspects, is_cut_short: false }
    }
}

impl<'b> Sightings<'b> {
    pub const fn new(listing: Listing) -> Self {
        Self { listing, topics: Vec::new() }
    }

    #[inline]
    pub fn add(
        &mut self,
        detector: &Detector,
        record: &Record<'b>,
        verdict: &Verdict<'_>,
        key: impl FnOnce() -> Option<ShownKey>,
    ) {
        let reading = &verdict.reading;
        if reading.entry.is_some() {
            self.topic(record).has_ids = true;
        } else if reading.prefix.is_none()
            && detector.query(record.meta, reading.payload).relies_on_registries()
            && detector.choices.part == Part::Value
            && verdict.fault.is_none()
        {
            let (listing, spot) = (self.listing, (record.place, record.meta));
            let topic = self.topic(record);
            topic.without_id.get_or_insert_with(|| Tally::empty(spot, Vec::new())).add(spot);
            topic.suspects.add(listing, record.meta, || Suspect {
                position: spot.into(),
                key: key(),
                cause: Cause::Prefix.name(),
                path: String::new(),
                message: NoPlan::lack_of_id(false),
            });
        }
    }

    #[inline]
    fn topic(&mut self, record: &Record<'b>) -> &mut Topic<Spot<'b>> {
        let name = &record.meta.topic;
        match self.topics.iter().rposition(|(known, _)| *known == name) {
            Some(index) => &mut self.topics[index].1,
            None => &mut self.topics.push_mut((name, Topic::default())).1,
        }
    }

    pub fn finish(self) -> Strays {
        let placed = |(name, topic): (&Option<_>, Topic<Spot<'_>>)| {
            let Topic { has_ids, without_id, suspects, is_cut_short } = topic;
            let without_id = without_id.map(Tally::placed);
            (name.clone(), Topic { has_ids, without_id, suspects, is_cut_short })
        };
        Strays(self.topics.into_iter().map(placed).collect())
    }
}

impl Strays {
    /// Adds those of the records that follow.
    pub fn extend(&mut self, listing: Listing, later: Self) {
        for (name, later) in later.0 {
            let topic = self.0.entry(name).or_default();
            topic.has_ids |= later.has_ids;
            let Some(tally) = later.without_id else { continue };
            match &mut topic.without_id {
                Some(earlier) => earlier.merge(tally),
                none => *none = Some(tally),
            }
            let has_room = topic.has_ids || topic.suspects.all().len() < MAX_PROVISIONAL;
            topic.is_cut_short |= !has_room && listing == Listing::All;
            let listing = if has_room { listing } else { Listing::FirstOfEachPartition };
            topic.suspects.extend(listing, later.suspects);
        }
    }

    /// What was found in each topic, once all records are seen.
    pub fn into_topics(self) -> impl Iterator<Item = Topic<Position>> {
        self.0.into_values().inspect(|topic| {
            if topic.has_ids && topic.is_cut_short {
                warn_once!(
                    "all values before the first schema ID are counted, but only about \
                     {MAX_PROVISIONAL} are listed"
                );
            }
        })
    }
}
