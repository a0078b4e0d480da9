//! The subschemas that a payload may be held against as a whole.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::compat::change::Changes;
use crate::compat::rules::json_schema::keyword::is_inert;
use crate::compat::rules::json_schema::sub::Sub;

/// The schemas themselves; and in a file that has definitions and at most a `type` besides, each of
/// those, since they are there for other files. Lists the ones that came or went.
pub fn roots<'a>(old: &Sub<'a>, new: &Sub<'a>, changes: &mut Changes) -> Vec<(Sub<'a>, Sub<'a>)> {
    let mut roots = vec![(old.clone(), new.clone())];
    if !old.keywords().all(|(keyword, _)| keyword == "type" || is_inert(keyword)) {
        return roots;
    }
    let mut added = definitions(new);
    for (name, before) in definitions(old) {
        match added.remove(name) {
            Some(after) => roots.push((before, after)),
            None => changes.type_removed(
                ("", &before.path()),
                (&before.location(), &new.location()),
                true,
            ),
        }
    }
    for after in added.values() {
        changes.type_added(("", &after.path()), (&old.location(), &after.location()));
    }
    roots
}

fn definitions<'a>(root: &Sub<'a>) -> BTreeMap<&'a str, Sub<'a>> {
    let mut all = BTreeMap::new();
    for holder in ["definitions", "$defs"].into_iter().filter_map(|keyword| root.at(keyword)) {
        all.extend(holder.keywords().filter_map(|(name, _)| Some((name, holder.at(name)?))));
    }
    all
}

/// Whether any `$ref` has a keyword beside it that draft 7 ignores and later drafts apply.
pub fn has_siblings(value: &Value) -> bool {
    match value {
        Value::Object(members) => {
            (value["$ref"].is_string() && members.keys().any(|it| it != "$ref" && !is_inert(it)))
                || members.values().any(has_siblings)
        }
        Value::Array(items) => items.iter().any(has_siblings),
        _ => false,
    }
}
