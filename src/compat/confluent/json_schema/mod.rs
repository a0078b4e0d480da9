//! What Confluent's registry would say of two JSON Schemas.

mod checker;
mod combined;
mod content;
mod kinds;
mod limits;
mod node;

use self::checker::{Checker, Difference};
use self::node::Node;
use super::Refusal;
use crate::compat::mode::Direction;
use crate::compat::rules::json_schema::search::{Result, Rules as _};
use crate::compat::rules::json_schema::sub::Sub;
use crate::format::json::Schema;

pub fn refusals(
    (old, new): (&Schema, &Schema),
    direction: Direction,
    lenient: bool,
) -> Result<Vec<Refusal>> {
    let (writer, reader) = direction.orient(old, new);
    let roots = (Node::of(&Sub::root(writer)), Node::of(&Sub::root(reader)));
    let mut checker = Checker::new(lenient);
    let (root, holds) = checker.settle(&roots)?;
    let mut refusals = Vec::new();
    for visit in checker.search.visits(root).iter().filter(|_| !holds) {
        let ((from, to), verdict) = &checker.search.pairs[visit.id];
        for Difference { code, steps } in &verdict.findings {
            let steps: Vec<_> = steps.iter().map(String::as_str).collect();
            let path = direction.orient(from, to).1.sub.path_to(&steps);
            let places = (from.sub.location_of(&steps), to.sub.location_of(&steps));
            refusals.push(Refusal::new(code, direction, ("", path), (&places.0, &places.1)));
        }
    }
    Ok(refusals)
}
