//! The keywords that no rule looks into. They pass only where nothing about them has changed.

use std::collections::HashSet;

use super::gap::{Gap, Lead, Topic, Verdict};
use super::writer::Writer;
use crate::compat::rule::Rule;
use crate::compat::rules::json_schema::keyword::{is_inert, is_unjudged};
use crate::compat::rules::json_schema::sub::Sub;

pub fn judge<'a>(writer: &Writer<'a>, part: &Sub<'a>, verdict: &mut Verdict<'a>) {
    let is_opaque = |keyword| {
        let is_of_a_later_draft = part.draft.scope(keyword).is_none() && !part.is_declared;
        is_unjudged(keyword)
            || is_of_a_later_draft
            || (keyword == "$ref" && part.target().is_none())
    };
    for (keyword, value) in part.keywords().filter(|&(it, _)| !is_inert(it) && is_opaque(it)) {
        let is_kept = |known: &Sub<'a>| {
            known.value.get(keyword) == Some(value) && refer_alike((known, part), keyword)
        };
        if !writer.parts.iter().any(is_kept) {
            verdict
                .fail(Gap::new(Rule::NotJudged, part, Topic::Foreign(keyword)).led_by(Lead::None));
        }
    }
}

/// Whether the references in a keyword that has the same text in both lead to the same text too.
fn refer_alike<'a>((written, read): (&Sub<'a>, &Sub<'a>), keyword: &'a str) -> bool {
    let (mut pending, mut seen) =
        (vec![(written.clone(), read.clone(), Some(keyword))], HashSet::new());
    while let Some((a, b, only)) = pending.pop() {
        pending.extend(a.elements().into_iter().zip(b.elements()).map(|(a, b)| (a, b, None)));
        for (name, value) in a.keywords().filter(|&(name, _)| only.is_none_or(|it| it == name)) {
            match (name, value.as_str()) {
                ("$ref", Some(_)) if let Some((a, b)) = a.target().zip(b.target()) => {
                    if a.value != b.value {
                        return false;
                    }
                    if seen.insert((a.clone(), b.clone())) {
                        pending.push((a, b, None));
                    }
                }
                // Validators have the meta-schemas built in.
                ("$ref", Some(address)) if address.contains("://json-schema.org/") => {}
                // It may lead anywhere in the schema.
                ("$ref" | "$dynamicRef" | "$recursiveRef", Some(_)) => {
                    return a.is_beside(&b) || a.documents().eq(b.documents());
                }
                _ => pending.extend(a.at(name).zip(b.at(name)).map(|(a, b)| (a, b, None))),
            }
        }
    }
    true
}
