//! Which finding a record's loss is due to.

use std::collections::{BTreeSet, HashMap};

use super::symptom::Symptom;
use crate::compat::{Effect, Hits, Rule, Site, Uncounted, Witness};
use crate::decode::consumer::{Consumer, Harm};
use crate::detect::Reading;
use crate::format::{Plan, Schema};
use crate::records::Position;

/// The findings that records of one type can meet in one pair of schemas.
pub struct Attribution {
    suspects: Vec<Suspect>,
    /// By the places in the schemas where they show.
    by_place: HashMap<String, Vec<usize>>,
    /// The records that may have met a finding unseen.
    unclear: u64,
}

struct Suspect {
    finding: (Site, Rule),
    /// What its witness suffers. Without that, nothing proves that a hit would be noticed.
    harm: Option<Harm>,
    hits: Hits,
    /// How many of its hits are among the unclear records.
    unclear_hits: u64,
}

impl Attribution {
    /// `writer` is the old schema, and `consumer` has the new one.
    pub fn new(risks: Vec<(Site, Effect)>, writer: &Schema, consumer: &Consumer) -> Self {
        let (mut suspects, mut by_place) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        for (site, Effect { rule, witness, .. }) in risks {
            let mut shown =
                witness.and_then(|it| symptoms(&it, writer, consumer)).unwrap_or_default();
            shown.retain(|it| it.suits(rule, 0));
            let own = site.full_path();
            let harm = match (shown.iter().find(|it| it.places.contains(&own)), &shown[..]) {
                (Some(symptom), _) => Some(symptom.harm),
                // Such as the finding about a oneof, which shows in one of its members.
                (None, [only]) => only.places.first().map(|place| {
                    by_place.entry(place.clone()).or_default().push(suspects.len());
                    only.harm
                }),
                (None, _) => None,
            };
            by_place.entry(own).or_default().push(suspects.len());
            let (finding, hits) = ((site, rule), Hits::default());
            suspects.push(Suspect { finding, harm, hits, unclear_hits: 0 });
        }
        Self { suspects, by_place, unclear: 0 }
    }

    /// Counts one record.
    pub fn add(&mut self, symptoms: &[Symptom], position: &Position) {
        let (mut hit, mut is_unclear) = (BTreeSet::new(), false);
        for symptom in symptoms {
            let cause = self.cause(symptom);
            hit.extend(cause);
            is_unclear |=
                symptom.hides_the_rest || (cause.is_none() && symptom.harm != Harm::Ignored);
        }
        self.unclear += u64::from(is_unclear);
        for index in hit {
            self.suspects[index].hits.add(position);
            self.suspects[index].unclear_hits += u64::from(is_unclear);
        }
    }

    /// The finding at the innermost of its places, if only one can have caused it.
    fn cause(&self, symptom: &Symptom) -> Option<usize> {
        let candidates = |(depth, place): (usize, &String)| {
            let mut found = self.by_place.get(place)?.clone();
            found.retain(|&index| symptom.suits(self.suspects[index].finding.1, depth));
            (!found.is_empty()).then_some(found)
        };
        let mut found = symptom.places.iter().enumerate().find_map(candidates)?;
        if found.len() > 1 {
            found.retain(|&index| self.suspects[index].harm.is_none_or(|it| it == symptom.harm));
        }
        if let [only] = found[..] { Some(only) } else { None }
    }

    pub fn into_hits(self) -> impl Iterator<Item = ((Site, Rule), Result<Hits, Uncounted>)> {
        let unclear = self.unclear;
        self.suspects.into_iter().map(move |Suspect { finding, harm, hits, unclear_hits }| {
            let hits = Hits { unchecked: unclear - unclear_hits, ..hits };
            let is_known = harm.is_some() || hits.count > 0 || hits.unchecked > 0;
            (finding, if is_known { Ok(hits) } else { Err(Uncounted::Invisible) })
        })
    }
}

fn symptoms(witness: &Witness, writer: &Schema, consumer: &Consumer) -> Option<Vec<Symptom>> {
    let writer = writer.clone().with_format(witness.format).ok()?;
    let (schema, plan) = (Some(&writer), Ok(Plan::of(&writer).ok()?));
    Some(Symptom::all(consumer, &Reading { schema, plan, ..Reading::new(&witness.payload, None) }))
}
