//! Schema compatibility: pair two schemas once, judge by rule, and prove each break.
//!
//! [`Sides`] finds the schemas, [`Gate`] pairs them up, and `judge` hands each pair to the rules of
//! its language. These look both ways and know nothing of modes or waivers: the gate keeps what
//! was asked for.

mod alike;
mod change;
mod confluent;
mod criteria;
mod hits;
mod judge;
mod mode;
mod pair;
mod policy;
mod report;
mod rule;
mod rules;
mod sample;
mod scope;
mod waiver;
mod witness;

#[cfg(test)]
mod tests;

pub use alike::are_alike;
pub use change::{Change, Effect, Rollout, Route, Site, Witness};
pub use hits::{Hits, Uncounted};
pub use mode::Direction;
pub use pair::Gate;
pub use policy::{DiffPolicy, Policy, Revision};
pub use report::{Comparison, Finding, RegistryVerdict, Report};
pub use rule::{Rule, RuleSet, Severity};
pub use sample::Compared;
pub use waiver::{Waiver, Waivers};
