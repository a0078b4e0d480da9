//! JSON's types, and the keywords of each draft with the types that they constrain.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::HashMap;
use std::ops::{BitAnd, BitOr};

use jsonschema::Validator;
use num_bigint::BigInt;
use serde_json::{Value, json};

use crate::format::fit;

/// A set of JSON types. A number is an integer or a fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Types(u8);

impl Types {
    pub const NONE: Self = Self(0);
    pub const STRING: Self = Self(1);
    pub const INTEGER: Self = Self(2);
    pub const FRACTION: Self = Self(4);
    pub const BOOLEAN: Self = Self(8);
    pub const OBJECT: Self = Self(16);
    pub const ARRAY: Self = Self(32);
    pub const NULL: Self = Self(64);
    pub const NUMBER: Self = Self(Self::INTEGER.0 | Self::FRACTION.0);
    pub const ANY: Self = Self(127);

    /// From the value of `type`: a name, or a list of names.
    pub fn named(names: &Value) -> Self {
        match names.as_str() {
            Some("string") => Self::STRING,
            Some("integer") => Self::INTEGER,
            Some("number") => Self::NUMBER,
            Some("boolean") => Self::BOOLEAN,
            Some("object") => Self::OBJECT,
            Some("array") => Self::ARRAY,
            Some("null") => Self::NULL,
            _ => names
                .as_array()
                .into_iter()
                .flatten()
                .map(Self::named)
                .fold(Self::NONE, BitOr::bitor),
        }
    }

    pub fn of(value: &Value) -> Self {
        match value {
            Value::Null => Self::NULL,
            Value::Bool(_) => Self::BOOLEAN,
            Value::Number(_) if divides(&json!(1), value) => Self::INTEGER,
            Value::Number(_) => Self::FRACTION,
            Value::String(_) => Self::STRING,
            Value::Array(_) => Self::ARRAY,
            Value::Object(_) => Self::OBJECT,
        }
    }

    pub fn meets(self, other: Self) -> bool {
        self & other != Self::NONE
    }

    pub fn each(self) -> impl Iterator<Item = Self> {
        (0..7).map(|bit| Self(1 << bit)).filter(move |&one| self.meets(one))
    }
}

impl BitAnd for Types {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Types {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Draft {
    Four,
    Six,
    Seven,
    Y2019,
    Y2020,
}

impl Draft {
    pub fn declared_by(document: &Value) -> Option<Self> {
        let marks = [
            ("draft-04", Self::Four),
            ("draft-06", Self::Six),
            ("draft-07", Self::Seven),
            ("2019-09", Self::Y2019),
            ("2020-12", Self::Y2020),
        ];
        let address = document.get("$schema")?.as_str()?;
        marks.into_iter().find(|(mark, _)| address.contains(mark)).map(|(_, draft)| draft)
    }

    /// The types that `keyword` constrains; `None` if this draft has no such constraint.
    pub fn scope(self, keyword: &str) -> Option<Types> {
        let (since, types) = match keyword {
            "type" | "enum" | "not" | "allOf" | "anyOf" | "oneOf" | "$ref" => {
                (Self::Four, Types::ANY)
            }
            "const" => (Self::Six, Types::ANY),
            "if" | "then" | "else" => (Self::Seven, Types::ANY),
            "minLength" | "maxLength" | "pattern" => (Self::Four, Types::STRING),
            "format" => (Self::Four, Types::STRING | Types::NUMBER),
            "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf" => {
                (Self::Four, Types::NUMBER)
            }
            "properties"
            | "patternProperties"
            | "additionalProperties"
            | "required"
            | "dependencies"
            | "minProperties"
            | "maxProperties" => (Self::Four, Types::OBJECT),
            "propertyNames" => (Self::Six, Types::OBJECT),
            "dependentRequired" | "dependentSchemas" | "unevaluatedProperties" => {
                (Self::Y2019, Types::OBJECT)
            }
            "items" | "additionalItems" | "minItems" | "maxItems" | "uniqueItems" => {
                (Self::Four, Types::ARRAY)
            }
            "contains" => (Self::Six, Types::ARRAY),
            "minContains" | "maxContains" | "unevaluatedItems" => (Self::Y2019, Types::ARRAY),
            "prefixItems" => (Self::Y2020, Types::ARRAY),
            _ => return None,
        };
        (self >= since).then_some(types)
    }
}

/// Keywords that some readers act on, and that no rule looks into: dynamic references, encoded
/// content, draft 3's, and those of Confluent's converter.
const UNJUDGED: [&str; 12] = [
    "$dynamicRef",
    "$dynamicAnchor",
    "$recursiveRef",
    "$recursiveAnchor",
    "contentEncoding",
    "contentMediaType",
    "contentSchema",
    "divisibleBy",
    "disallow",
    "extends",
    "connect.type",
    "connect.parameters",
];

pub fn is_unjudged(keyword: &str) -> bool {
    UNJUDGED.contains(&keyword)
}

/// Whether a member of a schema has no bearing on what it accepts, in any draft. By the
/// specification that holds for every unknown keyword.
pub fn is_inert(keyword: &str) -> bool {
    Draft::Y2020.scope(keyword).is_none() && !is_unjudged(keyword)
}

/// Whether it is an annotation that is worth a line in a report when it changes.
pub fn is_descriptive(keyword: &str) -> bool {
    const QUIET: [&str; 6] =
        ["id", "definitions", "examples", "example", "connect.index", "connect.version"];
    is_inert(keyword) && !QUIET.contains(&keyword) && !keyword.starts_with('$')
}

/// Two numbers as integers of one scale.
fn aligned(a: &Value, b: &Value) -> Option<(BigInt, BigInt)> {
    let (a, b) = (fit::decimal(a).ok()?, fit::decimal(b).ok()?);
    let scale = a.scale.max(b.scale);
    a.at_scale(scale).ok().zip(b.at_scale(scale).ok())
}

/// Exact, however many digits they have.
pub fn order(a: &Value, b: &Value) -> Option<Ordering> {
    aligned(a, b).map(|(a, b)| a.cmp(&b))
}

/// The least integer above `limit`, or not below it. With `Ordering::Less` the number line is
/// mirrored, so that a greater result is always a tighter bound.
pub fn whole_bound((limit, is_exclusive): (&Value, bool), tighter: Ordering) -> Option<BigInt> {
    let (number, unit) = aligned(limit, &json!(1))?;
    let least = if tighter == Ordering::Less { -number } else { number } + u8::from(is_exclusive);
    // Division rounds towards zero.
    Some(if least > BigInt::ZERO { (least + &unit - 1) / unit } else { least / unit })
}

pub fn divides(divisor: &Value, number: &Value) -> bool {
    aligned(divisor, number).is_some_and(|(d, n)| d != BigInt::ZERO && n % d == BigInt::ZERO)
}

/// A validator of one keyword that holds no subschema.
pub fn assertion(keyword: &str, value: &Value) -> Option<Validator> {
    jsonschema::draft7::new(&json!({ keyword: value })).ok()
}

/// Tells which names the keys of `patternProperties` match, compiling each pattern once.
#[derive(Default)]
pub struct Patterns(RefCell<HashMap<String, Option<Validator>>>);

impl Patterns {
    pub fn matches(&self, pattern: &str, name: &str) -> bool {
        let mut known = self.0.borrow_mut();
        let validator = known
            .entry(pattern.to_owned())
            .or_insert_with(|| assertion("pattern", &json!(pattern)));
        validator.as_ref().is_some_and(|it| it.is_valid(&json!(name)))
    }
}
