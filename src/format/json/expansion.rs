//! What a JSON Schema comes to with its references written out. A short text can chain them
//! without end or double them at each step, and the validator would follow every one.

use std::collections::HashMap;

use serde_json::Value;

use super::references::{Library, Place, Reference};
use crate::format::Diagnostic;
use crate::wire::Limit;

/// The keywords whose subschemas apply to the same value as the schema around them.
const IN_PLACE: [&str; 7] = ["allOf", "anyOf", "oneOf", "not", "if", "then", "else"];

/// The subschemas that one value is held against.
#[derive(Clone, Copy, Default)]
struct Expansion {
    levels: u64,
    subschemas: u64,
}

/// Fails if a reference leads to more than the limits allow before any data is consumed.
pub fn check(library: &Library, references: &[Reference]) -> Result<(), Diagnostic> {
    let mut known = HashMap::new();
    references.iter().try_for_each(|Reference { place, .. }| {
        let pointer = place.pointer.strip_suffix("/$ref").unwrap_or_default().to_owned();
        expand(library, Place { pointer, ..*place }, 0, &mut known).map(drop)
    })
}

fn expand(
    library: &Library,
    place: Place,
    depth: u64,
    known: &mut HashMap<Place, Expansion>,
) -> Result<Expansion, Diagnostic> {
    if let Some(&expansion) = known.get(&place) {
        return Ok(expansion);
    }
    let within = |limit: Limit, amount| {
        let refuse = |over| library.error(&place, format_args!("its references expand to {over}"));
        limit.check(amount).map_err(refuse)
    };
    within(Limit::SchemaNesting, depth)?;
    // A circle counts as nothing, since the validator breaks it.
    known.insert(place.clone(), Expansion::default());
    let mut total = Expansion { levels: 0, subschemas: 1 };
    for inner in applied(library, &place) {
        let Expansion { levels, subschemas } = expand(library, inner, depth + 1, known)?;
        total.levels = total.levels.max(levels + 1);
        total.subschemas = total.subschemas.saturating_add(subschemas);
    }
    within(Limit::SchemaNesting, total.levels)?;
    within(Limit::EmptyItems, total.subschemas)?;
    known.insert(place, total);
    Ok(total)
}

fn applied(library: &Library, place: &Place) -> Vec<Place> {
    let Some(schema) = library.get(place) else { return Vec::new() };
    let target = schema["$ref"].as_str().and_then(|written| library.resolve(place, written));
    let steps = IN_PLACE.into_iter().flat_map(|keyword| match &schema[keyword] {
        Value::Array(all) => (0..all.len()).map(|n| format!("{keyword}/{n}")).collect(),
        Value::Object(_) => vec![keyword.to_owned()],
        _ => Vec::new(),
    });
    let inner = steps.map(|step| Place { pointer: format!("{}/{step}", place.pointer), ..*place });
    inner.chain(target).collect()
}
