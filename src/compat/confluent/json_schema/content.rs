//! The registry's rules for objects and arrays, by whether their content is open or closed.

use std::collections::HashSet;

use super::checker::{Checker, Verdict};
use super::limits::{bounds, shouted};
use super::node::{Kind, Node};
use crate::compat::rules::json_schema::keyword::Draft;
use crate::compat::rules::json_schema::search::Result;
use crate::compat::rules::json_schema::sub::{Sub, strings};

/// What an object makes of a name that it does not declare, or an array of a position.
enum ContentModel<'a> {
    Open,
    Covered(Sub<'a>),
    Closed,
}

impl<'a> ContentModel<'a> {
    /// From the value of a keyword such as `additionalProperties`.
    fn of(rest: Option<Sub<'a>>) -> Self {
        match rest {
            Some(sub) if *sub.value == false => Self::Closed,
            Some(sub) if *sub.value != true => Self::Covered(sub),
            _ => Self::Open,
        }
    }

    /// With `unevaluatedProperties` or `unevaluatedItems` behind it.
    fn or(self, unevaluated: Option<Sub<'a>>) -> Self {
        match self {
            Self::Open => Self::of(unevaluated.filter(|it| Node::of(it).kind != Kind::Empty)),
            settled => settled,
        }
    }
}

pub fn object<'a>(
    checker: &mut Checker<'a>,
    old: &Sub<'a>,
    new: &Sub<'a>,
    verdict: &mut Verdict,
) -> Result<()> {
    bounds(old, new, &["maxProperties", "minProperties"], verdict);
    for keyword in ["additionalProperties", "unevaluatedProperties"] {
        rest(checker, keyword, (old.child(keyword), new.child(keyword)), verdict)?;
    }
    dependencies(checker, old, new, verdict)?;
    let [was_required, is_required] =
        [old, new].map(|it| it.names("required").collect::<HashSet<_>>());
    for (name, after) in new.members("properties") {
        let steps = ["properties", name];
        let has_default =
            [&after, &after.resolved()].iter().any(|it| it.value.get("default").is_some());
        let is_demanded = is_required.contains(name) && !has_default;
        if let Some(before) = old.member("properties", name) {
            verdict.include((), checker.subs(&before, &after)?);
            if is_demanded && !was_required.contains(name) {
                verdict.refuse("REQUIRED_ATTRIBUTE_ADDED", &steps);
            }
            continue;
        }
        match model(checker, old, name) {
            ContentModel::Open if Node::of(&after).kind == Kind::Empty => {}
            ContentModel::Open if is_demanded => {
                verdict.refuse("REQUIRED_PROPERTY_ADDED_TO_OPEN_CONTENT_MODEL", &steps)
            }
            ContentModel::Open if checker.lenient => {}
            ContentModel::Open => {
                let kind = if is_required.contains(name) {
                    "REQUIRED_PROPERTY_WITH_DEFAULT"
                } else {
                    "OPTIONAL_PROPERTY"
                };
                verdict.refuse(format!("{kind}_ADDED_TO_OPEN_CONTENT_MODEL"), &steps);
            }
            unopen => {
                if let ContentModel::Covered(cover) = unopen {
                    covered(checker, ("PROPERTY_ADDED", &steps), (&cover, &after), verdict)?;
                }
                if is_demanded {
                    verdict.refuse("REQUIRED_PROPERTY_ADDED_TO_UNOPEN_CONTENT_MODEL", &steps);
                }
            }
        }
    }
    for (name, before) in old.members("properties") {
        let steps = ["properties", name];
        if new.member("properties", name).is_some() {
            continue;
        }
        match model(checker, new, name) {
            ContentModel::Covered(cover) => {
                covered(checker, ("PROPERTY_REMOVED", &steps), (&before, &cover), verdict)?
            }
            ContentModel::Closed if !checker.lenient && Node::of(&before).kind != Kind::False => {
                verdict.refuse("PROPERTY_REMOVED_FROM_CLOSED_CONTENT_MODEL", &steps);
            }
            _ => {}
        }
    }
    Ok(())
}

fn model<'a>(checker: &Checker, object: &Sub<'a>, name: &str) -> ContentModel<'a> {
    let patterns = object.members("patternProperties");
    if let Some((_, cover)) =
        patterns.iter().find(|(pattern, _)| checker.patterns.matches(pattern, name))
    {
        return ContentModel::Covered(cover.clone());
    }
    match ContentModel::of(object.child("additionalProperties"))
        .or(object.child("unevaluatedProperties"))
    {
        ContentModel::Open if !patterns.is_empty() => ContentModel::Closed,
        content => content,
    }
}

/// The differences from the cover count under either policy, so leniency changes no verdict here.
fn covered<'a>(
    checker: &mut Checker<'a>,
    (change, steps): (&str, &[&str]),
    (before, after): (&Sub<'a>, &Sub<'a>),
    verdict: &mut Verdict,
) -> Result<()> {
    if !checker.subs(before, after)?.1 {
        verdict.refuse(format!("{change}_NOT_COVERED_BY_PARTIALLY_OPEN_CONTENT_MODEL"), steps);
    }
    Ok(())
}

fn rest<'a>(
    checker: &mut Checker<'a>,
    keyword: &str,
    (before, after): (Option<Sub<'a>>, Option<Sub<'a>>),
    verdict: &mut Verdict,
) -> Result<()> {
    let change = match (ContentModel::of(before), ContentModel::of(after)) {
        (ContentModel::Covered(before), ContentModel::Covered(after)) => {
            verdict.include((), checker.subs(&before, &after)?);
            return Ok(());
        }
        (ContentModel::Closed, _) | (_, ContentModel::Open) => return Ok(()),
        (_, ContentModel::Closed) => "REMOVED",
        (_, ContentModel::Covered(_)) => "NARROWED",
    };
    if !(checker.lenient && keyword.ends_with("Properties")) {
        verdict.refuse(format!("{}_{change}", shouted(keyword)), &[keyword]);
    }
    Ok(())
}

fn dependencies<'a>(
    checker: &mut Checker<'a>,
    old: &Sub<'a>,
    new: &Sub<'a>,
    verdict: &mut Verdict,
) -> Result<()> {
    for keyword in ["dependencies", "dependentRequired", "dependentSchemas"] {
        for (name, after) in new.members(keyword) {
            let is_list = after.value.is_array();
            let earlier = [
                keyword,
                "dependencies",
                if is_list { "dependentRequired" } else { "dependentSchemas" },
            ];
            let mut earlier = earlier.iter().filter_map(|keyword| old.member(keyword, name));
            let code = match earlier.find(|before| before.value.is_array() == is_list) {
                None if is_list => "DEPENDENCY_ARRAY_ADDED",
                None => "DEPENDENCY_SCHEMA_ADDED",
                Some(before) if is_list => {
                    let [before, after] =
                        [before, after].map(|it| strings(it.value).collect::<HashSet<_>>());
                    match (after.is_subset(&before), before.is_subset(&after)) {
                        (true, _) => continue,
                        (_, true) => "DEPENDENCY_ARRAY_EXTENDED",
                        _ => "DEPENDENCY_ARRAY_CHANGED",
                    }
                }
                Some(before) => {
                    verdict.include((), checker.subs(&before, &after)?);
                    continue;
                }
            };
            verdict.refuse(code, &[keyword, name]);
        }
    }
    Ok(())
}

/// An array's schemas, in draft 7's terms.
struct Items<'a> {
    every: Option<Sub<'a>>,
    tuple: Vec<Sub<'a>>,
    additional: Option<Sub<'a>>,
}

impl<'a> Items<'a> {
    fn of(array: &Sub<'a>) -> Self {
        let (items, is_modern) = (array.child("items"), array.draft >= Draft::Y2019);
        let additional = array.child("additionalItems");
        match (array.at("prefixItems").filter(|_| is_modern), items) {
            (Some(tuple), items) => {
                Self { every: None, tuple: tuple.elements(), additional: items }
            }
            (_, Some(items)) if items.value.is_array() => {
                Self { every: None, tuple: items.elements(), additional }
            }
            (_, Some(items)) if is_modern && *items.value == false => {
                Self { every: None, tuple: Vec::new(), additional: Some(items) }
            }
            (_, every) => {
                Self { every, tuple: Vec::new(), additional: additional.filter(|_| !is_modern) }
            }
        }
    }
}

pub fn array<'a>(
    checker: &mut Checker<'a>,
    old: &Sub<'a>,
    new: &Sub<'a>,
    verdict: &mut Verdict,
) -> Result<()> {
    bounds(old, new, &["maxItems", "minItems", "maxContains", "minContains"], verdict);
    if old.value["uniqueItems"] != true && new.value["uniqueItems"] == true {
        verdict.refuse("UNIQUE_ITEMS_ADDED", &["uniqueItems"]);
    }
    let (before, after) = (Items::of(old), Items::of(new));
    match (&before.every, &after.every) {
        (Some(before), Some(after)) => verdict.include((), checker.subs(before, after)?),
        (None, Some(_)) => verdict.refuse("SCHEMA_ADDED", &["items"]),
        _ => {}
    }
    rest(
        checker,
        "additionalItems",
        (before.additional.clone(), after.additional.clone()),
        verdict,
    )?;
    rest(
        checker,
        "unevaluatedItems",
        (old.child("unevaluatedItems"), new.child("unevaluatedItems")),
        verdict,
    )?;
    let model = |array: &Sub<'a>, items: &Items<'a>| {
        ContentModel::of(items.additional.clone()).or(array.child("unevaluatedItems"))
    };
    for index in 0..before.tuple.len().max(after.tuple.len()) {
        let position = index.to_string();
        let steps = ["items", &position];
        match (
            before.tuple.get(index),
            after.tuple.get(index),
            model(old, &before),
            model(new, &after),
        ) {
            (Some(before), Some(after), ..) => verdict.include((), checker.subs(before, after)?),
            (Some(item), _, _, ContentModel::Covered(cover)) => {
                covered(checker, ("ITEM_REMOVED", &steps), (item, &cover), verdict)?
            }
            (Some(item), _, _, ContentModel::Closed) if Node::of(item).kind != Kind::False => {
                verdict.refuse("ITEM_REMOVED_FROM_CLOSED_CONTENT_MODEL", &steps);
            }
            (_, Some(item), ContentModel::Covered(cover), _) => {
                covered(checker, ("ITEM_ADDED", &steps), (&cover, item), verdict)?
            }
            (_, Some(item), ContentModel::Open, _) if Node::of(item).kind != Kind::Empty => {
                verdict.refuse("ITEM_ADDED_TO_OPEN_CONTENT_MODEL", &steps);
            }
            _ => {}
        }
    }
    Ok(())
}
