//! Whether two schemas could stand in for each other.

use super::criteria::{Criteria, Severities};
use super::judge::{Pair, judge};
use super::rule::RuleSet;
use super::scope::Scope;
use crate::format::{Location, Schema};
use crate::registry::Level;

/// True if the gate finds no change between their roots, not even a harmless one.
pub fn are_alike(old: &Schema, new: &Schema) -> bool {
    let criteria = Criteria {
        mode: Level::Full,
        rules: vec![RuleSet::Data],
        lenient: false,
        severities: Severities::default(),
        is_sampled: false,
    };
    let nowhere = Location { file: "".into(), line: 0 };
    let pair = Pair { old, new, files: (&nowhere, &nowhere), scope: Scope::Roots };
    judge(&pair, &criteria).is_ok_and(|judgement| judgement.changes.into_vec().is_empty())
}
