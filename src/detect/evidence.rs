//! Where no reading is sound: which one failed most like the truth.

use super::query::Query;
use super::reading::{NoPlan, Reading};
use super::text;
use crate::format::Format;
use crate::prefix::Strength;
use crate::schemas::Miss;
use crate::wire::{Fault, FaultKind};

/// More than one field with a low number earns.
const CREDIBLE: i64 = 3;

pub struct Failure<'a> {
    pub reading: Reading<'a>,
    pub fault: Fault,
}

/// What speaks for a reading besides its body. Greater is likelier.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Support {
    Nothing,
    /// The payload says what it is: by a prefix that is not there by chance, or as JSON text.
    Announced(Strength),
    /// A registry has the ID.
    Resolved,
}

/// What its body says for it. Greater is likelier, and the members count in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Progress {
    /// How many bytes it accounts for.
    reach: usize,
    needs_no_chance: bool,
    plausibility: i64,
}

/// The first of the likeliest; `None` if nothing speaks for any.
pub fn likeliest<'a>(query: &Query<'a>, mut failures: Vec<Failure<'a>>) -> Option<Failure<'a>> {
    let best = failures.iter().map(|failure| failure.support(query)).max()?;
    failures.retain(|failure| failure.support(query) == best);
    let has_types = |it: &Failure<'_>| it.reading.plan.as_ref().is_ok_and(|plan| !plan.is_guess());
    if failures.len() == 1 && (best > Support::Nothing || failures.iter().all(has_types)) {
        return failures.pop();
    }
    let mut leader: Option<(Option<Progress>, Failure<'a>)> = None;
    for failure in failures {
        let to_beat = leader.as_ref().map(|&(progress, _)| progress);
        let progress = failure.progress(query, to_beat.flatten().map_or(0, |it| it.reach));
        if Some(progress) > to_beat {
            leader = Some((progress, failure));
        }
    }
    let (progress, failure) = leader?;
    let is_chosen = query.prefix.kind().is_some();
    (progress.is_some() || best > Support::Nothing || is_chosen).then_some(failure)
}

impl Failure<'_> {
    fn support(&self, query: &Query<'_>) -> Support {
        let reading = &self.reading;
        let believed = reading.prefix.filter(|&prefix| query.believes(prefix));
        let announced = believed.map(|prefix| Support::Announced(query.strength(prefix)));
        let is_unschemed = reading.schema.is_none();
        let support = match &reading.plan {
            _ if reading.entry.is_some() => Some(Support::Resolved),
            _ if matches!(reading.miss, Some(Miss::Unusable(_))) => Some(Support::Resolved),
            Ok(plan) if is_unschemed && plan.format() == Some(Format::Json) => {
                let is_text = text::as_text(reading.body().rest()).is_some();
                announced.or(is_text.then_some(Support::Announced(Strength::Weak)))
            }
            // Without a schema, what half reads as Protobuf may be Avro.
            Ok(_) => announced.filter(|_| is_unschemed && reading.format.is_some()),
            // An ID outside the payload has no prefix.
            Err(NoPlan::NoSchema) if reading.prefix.is_none() && reading.miss.is_some() => {
                Some(Support::Announced(Strength::Unmistakable))
            }
            Err(NoPlan::NoSchema) => announced,
            Err(NoPlan::Container) => Some(Support::Announced(Strength::Unmistakable)),
            // No schema would help with what does not even decompress.
            Err(NoPlan::Broken(_)) => announced.filter(|_| reading.is_deflated()),
            Err(NoPlan::NoId { .. }) => None,
        };
        support.unwrap_or(Support::Nothing)
    }

    /// `None` if the body says nothing for it. A reach below `to_beat` may be too high.
    fn progress(&self, query: &Query<'_>, to_beat: usize) -> Option<Progress> {
        let (reading, body) = (&self.reading, self.reading.body().ahead());
        let (mut reach, mut plausibility) = (self.fault.offset().saturating_sub(body.start), 0);
        let believed = reading.prefix.filter(|&prefix| query.believes(prefix));
        let lead = believed.map_or(0, |prefix| prefix.len());
        match reading.plan {
            Err(NoPlan::NoSchema) => return None,
            Err(_) => {}
            Ok(plan) if plan.is_guess() => {
                plausibility = reading.fit(plan).plausibility;
                if self.fault.is_truncated() && plausibility >= CREDIBLE {
                    reach = body.len();
                }
                let gave_out_early =
                    reach * 2 < body.len() && self.fault.kind() != FaultKind::Limit;
                if gave_out_early && reading.format.is_none() {
                    return None;
                }
            }
            Ok(plan) if lead + reach >= to_beat && reading.is_foreign_to(plan) => reach = 0,
            Ok(_) => {}
        }
        Some(Progress {
            reach: reach + lead,
            needs_no_chance: believed.is_some() || reading.prefix.is_none(),
            plausibility,
        })
    }
}
