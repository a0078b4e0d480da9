//! `--reader-schema`: what a consumer with its own schema makes of a record.

mod loss;
#[cfg(test)]
mod tests;
mod values;

pub use loss::{Harm, Loss};

use crate::detect::{NoPlan, Reading};
use crate::format::json::{self, Violation};
use crate::format::{ChoiceError, Plan, ReaderSchema, Schema};
use crate::wire::{Fault, Span};

pub struct Consumer(ReaderSchema);

impl Consumer {
    pub fn new(schema: Schema, type_is_chosen: bool) -> Self {
        Self(ReaderSchema::new(schema, type_is_chosen))
    }

    /// Calls `then` with the consumer's own reading of the body that the writer's has found.
    pub fn reread<T>(&self, written: &Reading<'_>, then: impl FnOnce(Reading<'_>) -> T) -> T {
        let start = Span::at(written.body().offset());
        let plan = match written.plan {
            Ok(plan) => plan,
            Err(NoPlan::Container) => {
                let plan = Err(NoPlan::Broken(Fault::invalid(start, ChoiceError::Container)));
                return then(Reading { plan, ..written.clone() });
            }
            Err(_) => return then(written.clone()),
        };
        self.0.with_plan(written.schema, plan, |plan| {
            let plan = plan.map_err(|why| NoPlan::Broken(Fault::invalid(start, why)));
            then(Reading { plan, ..written.clone() })
        })
    }

    /// If its schema is a JSON Schema, every reason for a refusal, of which a loss is the first.
    pub fn violations(&self, written: &Reading<'_>) -> Option<Vec<Violation>> {
        self.0.with_plan(written.schema, *written.plan.as_ref().ok()?, |read| {
            let Ok(Plan::Json(Some(schema))) = read else { return None };
            Some(schema.violations(&json::parse_keeping_last(written.body().rest()).ok()?))
        })
    }

    /// What the consumer does not get of a sound record as it was written.
    pub fn losses(&self, written: &Reading<'_>) -> Vec<Loss> {
        let plan = match written.plan {
            Ok(plan) => plan,
            Err(NoPlan::Container) => return vec![Loss::refusal(ChoiceError::Container)],
            Err(_) => return Vec::new(),
        };
        self.0.with_plan(written.schema, plan, |read| match read {
            Ok(read) => loss::between(plan, read, &written.body()),
            Err(why) => vec![Loss::refusal(why)],
        })
    }
}
