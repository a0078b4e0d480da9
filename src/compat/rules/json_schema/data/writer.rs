//! What a writer may put in one place: all the subschemas that apply there, taken together.

use std::collections::HashSet;

use serde_json::Value;

use crate::compat::rules::json_schema::keyword::{Draft, Patterns, Types, is_inert};
use crate::compat::rules::json_schema::sub::Sub;

/// `anyOf` or `oneOf`, with the subschema that has it.
pub type Sum<'a> = (Sub<'a>, &'static str);

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Writer<'a> {
    /// A value keeps to all of them. The most specific comes first.
    pub parts: Vec<Sub<'a>>,
    /// The choices in the parts that are still to be made.
    pub sums: Vec<Sum<'a>>,
    pub types: Types,
    /// One value of its `enum`, where they are taken one at a time.
    only: Option<&'a Value>,
}

impl<'a> Writer<'a> {
    pub fn of(subs: impl IntoIterator<Item = Sub<'a>>) -> Self {
        let any = Self { parts: Vec::new(), sums: Vec::new(), types: Types::ANY, only: None };
        subs.into_iter().fold(any, |writer, sub| writer.with(&sub))
    }

    /// The values that also keep to `sub`.
    pub fn with(mut self, sub: &Sub<'a>) -> Self {
        let mut fresh = conjuncts(sub);
        fresh.retain(|part| !self.parts.contains(part));
        for part in &fresh {
            let declared = part.get("type").map_or(Types::ANY, Types::named);
            let listed = listed(part).map_or(Types::ANY, |values| {
                values.iter().map(Types::of).fold(Types::NONE, |a, b| a | b)
            });
            self.types = self.types
                & declared
                & listed
                & if *part.value == false { Types::NONE } else { Types::ANY };
            let sums = ["oneOf", "anyOf"].into_iter().filter(|keyword| part.get(keyword).is_some());
            self.sums.extend(sums.map(|keyword| (part.clone(), keyword)));
        }
        self.parts.splice(..0, fresh);
        self
    }

    pub fn within(&self, types: Types) -> Self {
        Self { types: self.types & types, ..self.clone() }
    }

    /// One writer for each branch. Other choices are dropped, or the cases would multiply.
    pub fn cases(&self, (holder, keyword): &Sum<'a>) -> Vec<Self> {
        let settled = Self { sums: Vec::new(), ..self.clone() };
        holder.branches(keyword).iter().map(|branch| settled.clone().with(branch)).collect()
    }

    /// Narrower writers that together make this one; none if it cannot be divided.
    pub fn pieces(&self) -> Vec<Self> {
        match (self.sums.first(), self.values()) {
            (Some(sum), _) => self.cases(sum),
            _ if self.types.each().count() > 1 => {
                self.types.each().map(|one| self.within(one)).collect()
            }
            (_, Some(values)) if values.len() > 1 => {
                values.into_iter().map(|value| Self { only: Some(value), ..self.clone() }).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Every value that it can have, and perhaps some more, if they are listed.
    pub fn values(&self) -> Option<Vec<&'a Value>> {
        if let Some(only) = self.only {
            return Some(vec![only]);
        }
        let shortest = self.parts.iter().filter_map(listed).min_by_key(|values| values.len())?;
        Some(shortest.iter().filter(|value| self.types.meets(Types::of(value))).collect())
    }

    /// What its parts give for a keyword.
    pub fn all<'s>(&'s self, keyword: &'s str) -> impl Iterator<Item = &'a Value> + 's {
        self.parts.iter().filter_map(move |part| part.get(keyword))
    }

    pub fn children<'s>(&'s self, keyword: &'s str) -> impl Iterator<Item = Sub<'a>> + 's {
        self.parts.iter().filter_map(move |part| part.child(keyword))
    }

    pub fn members(&self, keyword: &str) -> Vec<(&'a str, Sub<'a>)> {
        self.parts.iter().flat_map(|part| part.members(keyword)).collect()
    }

    /// The least and the greatest count of `Length`, `Items` or `Properties`.
    pub fn size(&self, what: &str) -> (u64, u64) {
        let count = |value: &Value| value.as_f64().map(|number| number as u64);
        let least = self.all(&format!("min{what}")).filter_map(count).max();
        (
            least.unwrap_or(0),
            self.all(&format!("max{what}")).filter_map(count).min().unwrap_or(u64::MAX),
        )
    }

    /// Every name that its objects can have, if they are closed.
    pub fn names(&self) -> Option<Vec<&'a str>> {
        let is_closed = |part: &&Sub| {
            part.get("additionalProperties").is_some_and(|it| *it == false)
                && part.members("patternProperties").is_empty()
        };
        let names =
            |part: &Sub<'a>| part.members("properties").into_iter().map(|it| it.0).collect();
        self.parts.iter().filter(is_closed).map(names).min_by_key(Vec::len)
    }

    pub fn required(&self) -> impl Iterator<Item = &'a str> {
        self.parts.iter().flat_map(|part| part.names("required"))
    }

    pub fn declarer(&self, name: &str) -> Option<&Sub<'a>> {
        self.parts
            .iter()
            .find(|part| part.get("properties").is_some_and(|it| it.get(name).is_some()))
    }

    /// What it may write under this name in an object.
    pub fn property(&self, name: &str, patterns: &Patterns) -> Self {
        let of_part = |part: &Sub<'a>| {
            let matching = part
                .members("patternProperties")
                .into_iter()
                .filter(|(it, _)| patterns.matches(it, name));
            let rest =
                Rest::of(part).filter(|rest| !rest.exempts(name, patterns)).map(|rest| rest.schema);
            part.member("properties", name)
                .into_iter()
                .chain(matching.map(|(_, sub)| sub))
                .chain(rest)
                .collect::<Vec<_>>()
        };
        self.member(self.parts.iter().rev().flat_map(of_part))
    }

    /// What it may write under a name that it neither declares nor has a pattern for.
    pub fn other_properties(&self) -> Self {
        self.member(self.parts.iter().filter_map(Rest::of).map(|rest| rest.schema))
    }

    fn member(&self, subs: impl IntoIterator<Item = Sub<'a>>) -> Self {
        let is_empty = self.all("maxProperties").any(|most| *most == 0);
        Self::of(subs).within(if is_empty { Types::NONE } else { Types::ANY })
    }

    /// Whether it says nothing of this name: it neither declares, requires nor constrains it.
    pub fn leaves_open(&self, name: &str, patterns: &Patterns) -> bool {
        let says_nothing = |part: &Sub| part.keywords().all(|(keyword, _)| is_inert(keyword));
        self.declarer(name).is_none()
            && self.required().all(|it| it != name)
            && self.property(name, patterns).parts.iter().all(says_nothing)
    }

    /// What it may write at this position of an array.
    pub fn item(&self, index: usize) -> Self {
        Self::of(self.parts.iter().rev().filter_map(|part| item_of(part, index)))
    }
}

fn listed<'a>(part: &Sub<'a>) -> Option<&'a [Value]> {
    part.get("const").map(std::slice::from_ref).or_else(|| Some(part.get("enum")?.as_array()?))
}

/// The subschema itself, and all that `$ref` and `allOf` join to it.
pub fn conjuncts<'a>(sub: &Sub<'a>) -> Vec<Sub<'a>> {
    reachable(sub, |part| part.branches("allOf"))
}

/// Those, and the ones that may apply to the same value by a choice or a condition.
pub fn in_place<'a>(sub: &Sub<'a>) -> Vec<Sub<'a>> {
    reachable(sub, |part| {
        let lists =
            ["allOf", "anyOf", "oneOf"].into_iter().flat_map(|keyword| part.branches(keyword));
        let conditional =
            ["if", "then", "else"].into_iter().filter_map(|keyword| part.child(keyword));
        lists
            .chain(conditional)
            .chain(part.members("dependentSchemas").into_iter().map(|(_, it)| it))
            .collect()
    })
}

fn reachable<'a>(sub: &Sub<'a>, next: impl Fn(&Sub<'a>) -> Vec<Sub<'a>>) -> Vec<Sub<'a>> {
    let mut found = vec![sub.resolved()];
    let (mut seen, mut at) = (HashSet::from([found[0].clone()]), 0);
    while let Some(part) = found.get(at) {
        let joined = next(part).into_iter().chain(part.target()).map(|it| it.resolved());
        let fresh: Vec<_> = joined.filter(|it| seen.insert(it.clone())).collect();
        found.extend(fresh);
        at += 1;
    }
    found
}

/// `additionalProperties` or `unevaluatedProperties`: the schema for the names that others leave.
pub struct Rest<'a> {
    pub keyword: &'static str,
    pub schema: Sub<'a>,
    pub others: Vec<Sub<'a>>,
}

impl<'a> Rest<'a> {
    pub fn of(part: &Sub<'a>) -> Option<Self> {
        if let Some(schema) = part.child("additionalProperties") {
            return Some(Self {
                keyword: "additionalProperties",
                schema,
                others: vec![part.clone()],
            });
        }
        let (schema, others) = (part.child("unevaluatedProperties")?, in_place(part));
        let takes_all = |it: &Sub| {
            ["additionalProperties", "unevaluatedProperties"].iter().any(|k| it.get(k).is_some())
        };
        let is_reached = !others.iter().any(|other| other != part && takes_all(other));
        is_reached.then_some(Self { keyword: "unevaluatedProperties", schema, others })
    }

    pub fn exempts(&self, name: &str, patterns: &Patterns) -> bool {
        self.others.iter().any(|other| {
            other.get("properties").is_some_and(|it| it.get(name).is_some())
                || other
                    .members("patternProperties")
                    .iter()
                    .any(|(it, _)| patterns.matches(it, name))
        })
    }
}

/// The keywords of the tuple and of the items after it.
fn item_keywords(part: &Sub) -> (&'static str, &'static str) {
    match part.get("items").is_some_and(Value::is_array) && part.draft < Draft::Y2020 {
        true => ("items", "additionalItems"),
        false => ("prefixItems", "items"),
    }
}

pub fn tuple_length(part: &Sub) -> usize {
    let own =
        |part: &Sub| part.get(item_keywords(part).0).and_then(Value::as_array).map_or(0, Vec::len);
    match part.get("unevaluatedItems") {
        Some(_) => in_place(part).iter().map(own).max().unwrap_or(0),
        None => own(part),
    }
}

pub fn item_of<'a>(part: &Sub<'a>, index: usize) -> Option<Sub<'a>> {
    let (tuple, rest) = item_keywords(part);
    part.child(tuple).and_then(|it| it.element(index)).or_else(|| part.child(rest)).or_else(|| {
        let unevaluated = part.child("unevaluatedItems").filter(|_| index >= tuple_length(part))?;
        let takes_any = |it: &Sub| it.get(item_keywords(it).1).or(it.get("contains")).is_some();
        (!in_place(part).iter().any(takes_any)).then_some(unevaluated)
    })
}
