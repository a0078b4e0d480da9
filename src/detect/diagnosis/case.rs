//! A payload that failed, and the means to try repairs on it.

use crate::detect::contest::check;
use crate::detect::query::Query;
use crate::detect::reading::Reading;
use crate::format::Plan;
use crate::wire::{Fault, Trail, on_trial};

pub struct Case<'a> {
    pub query: Query<'a>,
    /// The most likely reading, its fault, and the way to that.
    pub reading: &'a Reading<'a>,
    pub fault: &'a Fault,
    pub trail: &'a Trail<'a>,
}

impl Case<'_> {
    pub fn reads(&self, repaired: &[u8]) -> bool {
        reads(self.query, repaired)
    }

    pub fn reads_by_schema(&self, repaired: &[u8]) -> bool {
        reads_by_schema(self.query, repaired)
    }
}

/// Whether `repaired`, in place of the payload, reads cleanly.
pub fn reads(query: Query<'_>, repaired: &[u8]) -> bool {
    !repaired.is_empty() && clean_reading(Query { payload: repaired, ..query }).is_some()
}

/// Whether `repaired` reads cleanly with a schema. A guess reads too much to prove a repair that
/// only drops or skips bytes.
pub fn reads_by_schema(query: Query<'_>, repaired: &[u8]) -> bool {
    clean_reading(Query { payload: repaired, ..query }).is_some_and(|reading| {
        !reading.body().is_at_end() && !reading.plan.is_ok_and(Plan::is_guess)
    })
}

/// The reading of a query, if it has no fault and [`Reading::fits`]. Text is no format's, and
/// much is text by chance.
pub fn clean_reading(query: Query<'_>) -> Option<Reading<'_>> {
    let attempt = |reading: &Reading<'_>| on_trial(|| check(reading));
    let verdict = query.judge(attempt).ok().filter(|verdict| verdict.fault.is_none())?;
    let plan = *verdict.reading.plan.as_ref().ok().filter(|plan| !plan.is_plain())?;
    verdict.reading.fits(plan).then_some(verdict.reading)
}
