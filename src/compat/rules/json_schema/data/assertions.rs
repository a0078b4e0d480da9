//! The keywords that hold no subschema: types, listed values, bounds and patterns.

use std::cmp::Ordering;

use serde_json::{Value, json};

use super::gap::{Gap, Lead, Topic, Verdict};
use super::pattern;
use super::writer::Writer;
use crate::compat::rule::Rule;
use crate::compat::rules::json_schema::keyword::{Types, assertion, divides, order, whole_bound};
use crate::compat::rules::json_schema::sub::Sub;

/// The keywords of a number's lower and upper bound, with the side on which a bound is tighter.
const BOUNDS: [([&str; 2], Ordering); 2] = [
    (["minimum", "exclusiveMinimum"], Ordering::Greater),
    (["maximum", "exclusiveMaximum"], Ordering::Less),
];

/// OpenAPI's formats of numbers, each with one that holds all its values.
const WIDENINGS: [(&str, &str); 2] = [("int32", "int64"), ("float", "double")];

/// The formats whose specifications bound a text's length.
const LONGEST: [(&str, u64); 6] =
    [("date", 10), ("email", 320), ("hostname", 255), ("ipv4", 15), ("ipv6", 45), ("uuid", 36)];

pub fn judge<'a>(writer: &Writer<'a>, part: &Sub<'a>, verdict: &mut Verdict<'a>) {
    for (keyword, value) in part.keywords() {
        let applies = part.draft.scope(keyword).is_some_and(|scope| writer.types.meets(scope));
        if !applies
            || follows(writer, part, keyword, value)
            || holds_for_each(writer, keyword, value)
        {
            continue;
        }
        let rule = |rule| Gap::new(rule, part, Topic::Keyword(keyword));
        let has_one = writer.all(keyword).next().is_some();
        verdict.fail(match keyword {
            "type" => rule(Rule::TypeMismatch),
            "enum" | "const" => rule(Rule::EnumValueRefused),
            // Validators differ in which formats they check, if any.
            "format" => rule(Rule::NotJudged).led_by(Lead::None),
            "pattern" if has_one => rule(Rule::ConstraintTightened).suspected(),
            _ => rule(Rule::ConstraintTightened),
        });
    }
}

/// True too for the keywords that are judged elsewhere.
fn follows(writer: &Writer, part: &Sub, keyword: &str, value: &Value) -> bool {
    let limit = value.as_f64().map_or(0, |number| number as u64);
    match keyword {
        "type" => writer.types & Types::named(value) == writer.types,
        "enum" | "const" | "pattern" => writer.all(keyword).any(|it| it == value),
        "format" => writer.all(keyword).any(|it| {
            it == value || WIDENINGS.iter().any(|(narrow, wide)| it == narrow && value == wide)
        }),
        "uniqueItems" => {
            *value == false
                || writer.all(keyword).any(|it| *it == true)
                || writer.size("Items").1 < 2
        }
        "minLength" | "minItems" => writer.size(&keyword[3..]).0 >= limit,
        "minProperties" => {
            writer.size("Properties").0 >= limit
                || writer.parts.iter().any(|it| it.names("required").count() as u64 >= limit)
        }
        "maxItems" => writer.size("Items").1 <= limit,
        "maxLength" => {
            let by_pattern = writer.all("pattern").filter_map(|it| pattern::longest(it.as_str()?));
            let by_format =
                LONGEST.iter().filter(|(name, _)| writer.all("format").any(|it| it == name));
            let mut bounds =
                by_pattern.chain(by_format.map(|it| it.1)).chain([writer.size("Length").1]);
            bounds.any(|longest| longest <= limit)
        }
        "maxProperties" => {
            writer.size("Properties").1 <= limit
                || writer.names().is_some_and(|names| names.len() as u64 <= limit)
        }
        "multipleOf" => {
            let unit = (!writer.types.meets(Types::FRACTION)).then(|| json!(1));
            unit.is_some_and(|unit| divides(value, &unit))
                || writer.all(keyword).any(|it| divides(value, it))
        }
        _ => BOUNDS.iter().filter(|(keywords, _)| keywords.contains(&keyword)).all(
            |&(keywords, tighter)| {
                let Some((limit, is_exclusive)) = bound(part, keyword, keywords) else {
                    return true;
                };
                let mut known = writer
                    .parts
                    .iter()
                    .flat_map(|it| keywords.map(|keyword| bound(it, keyword, keywords)))
                    .flatten();
                if !writer.types.meets(Types::FRACTION)
                    && let Some(limit) = whole_bound((limit, is_exclusive), tighter)
                {
                    return known.filter_map(|it| whole_bound(it, tighter)).any(|it| it >= limit);
                }
                known.any(|(known, excludes)| match order(known, limit) {
                    Some(Ordering::Equal) => excludes || !is_exclusive,
                    other => other == Some(tighter),
                })
            },
        ),
    }
}

/// A limit, and whether it is exclusive. In draft 4 a boolean beside it says so.
fn bound<'a>(
    part: &Sub<'a>,
    keyword: &str,
    [_, exclusive]: [&str; 2],
) -> Option<(&'a Value, bool)> {
    let limit = part.get(keyword).filter(|it| it.is_number())?;
    Some((limit, keyword == exclusive || part.value[exclusive] == true))
}

/// Where the writer lists its values, a validator can try each.
fn holds_for_each(writer: &Writer, keyword: &str, value: &Value) -> bool {
    let Some(values) = writer.values() else { return false };
    // Alone, such a bound would lose draft 4's boolean; and a format may not be checked at all.
    let is_self_contained = !matches!(keyword, "minimum" | "maximum" | "format")
        || values.iter().all(|&it| order(it, value).is_some_and(Ordering::is_ne));
    is_self_contained
        && assertion(keyword, value).is_some_and(|it| values.iter().all(|value| it.is_valid(value)))
}
