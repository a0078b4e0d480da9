//! The validator keeps a copy of each document. Of an import it gets only the definitions in use,
//! so that many schemas may share a large one.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::outline::steps;
use super::references::{Library, Place, Reference};

const KEYWORDS: [&str; 2] = ["definitions", "$defs"];

/// An import's document, keyword and name.
type Definition = (usize, String, String);

/// `documents` are copies of the library's.
pub fn drop_unused_definitions(
    documents: &mut [Value],
    library: &Library,
    references: &[Reference],
) {
    if documents.len() < 2 || documents.iter().any(has_dynamic_reference) {
        return;
    }
    let Some(used) = used(library, references) else { return };
    for (at, document) in documents.iter_mut().enumerate().skip(1) {
        for keyword in KEYWORDS {
            if let Some(Value::Object(all)) = document.get_mut(keyword) {
                let is_used =
                    |name: &str| used.contains(&(at, keyword.to_owned(), name.to_owned()));
                *all = std::mem::take(all).into_iter().filter(|(name, _)| is_used(name)).collect();
            }
        }
    }
}

/// `None` if a reference in use leads where only the validator can follow.
fn used(library: &Library, references: &[Reference]) -> Option<HashSet<Definition>> {
    let mut within: HashMap<_, Vec<_>> = HashMap::new();
    for reference in references {
        within.entry(definition_around(&reference.place)).or_default().push(reference);
    }
    let (mut used, mut open) = (HashSet::new(), within.remove(&None).unwrap_or_default());
    while let Some(Reference { place, written, .. }) = open.pop() {
        let target = definition_around(&library.resolve(place, written)?);
        open.extend(within.remove(&target).unwrap_or_default());
        used.extend(target);
    }
    Some(used)
}

fn definition_around(place: &Place) -> Option<Definition> {
    let mut steps = steps(&place.pointer);
    let keyword =
        steps.next().filter(|it| place.document > 0 && KEYWORDS.contains(&it.as_str()))?;
    Some((place.document, keyword, steps.next()?))
}

/// Where those lead depends on the value that is checked.
fn has_dynamic_reference(value: &Value) -> bool {
    match value {
        Value::Object(members) => members.iter().any(|(name, value)| {
            matches!(name.as_str(), "$dynamicRef" | "$recursiveRef") || has_dynamic_reference(value)
        }),
        Value::Array(items) => items.iter().any(has_dynamic_reference),
        _ => false,
    }
}
