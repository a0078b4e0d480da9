//! The registry's rules for bounds, patterns and multiples.

use std::cmp::Ordering;

use serde_json::{Value, json};

use super::checker::Verdict;
use crate::compat::rules::json_schema::keyword::{Draft, divides, order};
use crate::compat::rules::json_schema::sub::Sub;

pub fn string(old: &Sub, new: &Sub, verdict: &mut Verdict) {
    bounds(old, new, &["maxLength", "minLength"], verdict);
    match (old.get("pattern"), new.get("pattern")) {
        (None, Some(_)) => verdict.refuse("PATTERN_ADDED", &["pattern"]),
        (Some(a), Some(b)) if a != b => verdict.refuse("PATTERN_CHANGED", &["pattern"]),
        _ => {}
    }
}

pub fn number(old: &Sub, new: &Sub, verdict: &mut Verdict) {
    bounds(old, new, &["maximum", "minimum", "exclusiveMinimum"], verdict);
    // The registry holds a lowered exclusiveMaximum against the new maximum, by a slip.
    let slips = bound(old, "exclusiveMaximum").zip(bound(new, "maximum"));
    if slips.is_none_or(|(old, maximum)| order(&old, &maximum) == Some(Ordering::Greater)) {
        bounds(old, new, &["exclusiveMaximum"], verdict);
    }
    let change = match (old.get("multipleOf"), new.get("multipleOf")) {
        (None, Some(_)) => "ADDED",
        (Some(a), Some(b)) if !divides(b, a) && divides(a, b) => "EXPANDED",
        (Some(a), Some(b)) if !divides(b, a) => "CHANGED",
        _ => return,
    };
    verdict.refuse(format!("MULTIPLE_OF_{change}"), &["multipleOf"]);
}

pub fn bounds(old: &Sub, new: &Sub, keywords: &[&str], verdict: &mut Verdict) {
    for keyword in keywords {
        let is_upper = keyword.to_ascii_lowercase().contains("max");
        let change = match (bound(old, keyword), bound(new, keyword)) {
            (None, Some(_)) => "ADDED",
            (Some(a), Some(b)) if is_upper && order(&b, &a) == Some(Ordering::Less) => "DECREASED",
            (Some(a), Some(b)) if !is_upper && order(&b, &a) == Some(Ordering::Greater) => {
                "INCREASED"
            }
            _ => continue,
        };
        verdict.refuse(format!("{}_{change}", shouted(keyword)), &[keyword]);
    }
}

/// Draft 4's exclusive limits are booleans, which the registry never compares.
fn bound(sub: &Sub, keyword: &str) -> Option<Value> {
    let is_implied =
        keyword == "minContains" && sub.draft >= Draft::Y2019 && sub.get("contains").is_some();
    sub.get(keyword).filter(|it| it.is_number()).cloned().or(is_implied.then(|| json!(1)))
}

/// `maxLength` as `MAX_LENGTH`.
pub fn shouted(keyword: &str) -> String {
    let letter =
        |c: char| c.is_ascii_uppercase().then_some('_').into_iter().chain([c.to_ascii_uppercase()]);
    keyword.chars().flat_map(letter).collect()
}
