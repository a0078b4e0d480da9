//! Schema compatibility: pair two schemas once, judge by rule, and prove each break.
//!
//! [`Sides`] finds the schemas, [`Gate`] pairs them up, and `judge` hands each pair to the rules of
//! its language. These look both ways and know nothing of modes or waivers: the gate keeps what
//! was asked for.

mod avro;
mod change;
mod confluent;
mod entry;
mod evidence;
mod folder;
mod gate;
mod git;
mod includes;
mod json_schema;
mod judge;
mod mode;
mod moves;
mod neighbours;
mod numbered;
mod pulsar;
mod report;
mod rule;
mod run;
mod scope;
mod side;
mod waiver;

#[cfg(test)]
mod tests;

pub use change::{Change, Rollout, Route};
pub use gate::Gate;
pub use git::path_in_repository;
pub use mode::{Direction, Mode};
pub use report::{Comparison, Finding, RegistryVerdict, Report};
pub use rule::{RuleSet, Severity};
pub use side::Sides;
pub use waiver::{Waiver, Waivers};
