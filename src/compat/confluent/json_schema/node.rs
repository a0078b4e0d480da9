//! A subschema as the registry loads it: of one kind, and an `allOf` if it has keywords of several.

use serde_json::Value;

use crate::compat::rules::json_schema::keyword::{Draft, Types};
use crate::compat::rules::json_schema::sub::{Sub, strings};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Node<'a> {
    pub sub: Sub<'a>,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Empty,
    False,
    Enum,
    Const,
    Not,
    Conditional,
    /// One name of `type`, stated or not.
    Typed(Types),
    /// `allOf`, `anyOf` or `oneOf`.
    Combined(&'static str),
    /// A list in `type`, which counts as `anyOf`.
    TypeList,
    /// Several of the others, which count as `allOf`.
    Parts,
}

impl<'a> Node<'a> {
    pub fn of(sub: &Sub<'a>) -> Self {
        let sub = sub.resolved();
        let kind = match (&kinds(&sub)[..], sub.get("$ref")) {
            _ if *sub.value == false => Kind::False,
            ([], None) => Kind::Empty,
            (&[only], None) => only,
            _ => Kind::Parts,
        };
        Self { sub, kind }
    }

    /// The keyword and the branches, if it is combined.
    pub fn combined(&self) -> Option<(&'static str, Vec<Self>)> {
        let part = |kind| Self { sub: self.sub.clone(), kind };
        Some(match self.kind {
            Kind::Combined(keyword) => {
                (keyword, self.sub.branches(keyword).iter().map(Self::of).collect())
            }
            Kind::TypeList => {
                let names = strings(&self.sub.value["type"]);
                ("anyOf", names.map(|name| part(Kind::Typed(Types::named(&name.into())))).collect())
            }
            Kind::Parts => {
                let target = self.sub.target().map(|target| Self::of(&target));
                ("allOf", kinds(&self.sub).into_iter().map(part).chain(target).collect())
            }
            _ => return None,
        })
    }
}

fn kinds(sub: &Sub) -> Vec<Kind> {
    let plain = [("enum", Kind::Enum), ("const", Kind::Const), ("not", Kind::Not)];
    let combined = ["allOf", "anyOf", "oneOf"].map(|keyword| (keyword, Kind::Combined(keyword)));
    let present =
        plain.into_iter().chain(combined).filter(|(keyword, _)| sub.get(keyword).is_some());
    let mut kinds: Vec<_> = present.map(|(_, kind)| kind).collect();
    if ["if", "then", "else"].iter().any(|keyword| sub.get(keyword).is_some()) {
        kinds.push(Kind::Conditional);
    }
    let claimed = sub.get("type").map_or(Types::NONE, Types::named);
    kinds.extend(
        sub.get("type")
            .map(|names| if names.is_array() { Kind::TypeList } else { Kind::Typed(claimed) }),
    );
    for types in [Types::OBJECT, Types::ARRAY, Types::NUMBER, Types::STRING] {
        if !claimed.meets(types)
            && sub.keywords().any(|keyword| implied(sub, keyword) == Some(types))
        {
            kinds.push(Kind::Typed(types));
        }
    }
    kinds
}

/// The type that a keyword makes the registry assume.
fn implied(sub: &Sub, (keyword, value): (&str, &Value)) -> Option<Types> {
    let is_modern = sub.draft >= Draft::Y2019;
    match keyword {
        "format" if is_modern => None,
        "properties" if is_modern && value.as_object().is_some_and(|it| it.is_empty()) => None,
        "prefixItems" if is_modern => Some(Types::ARRAY),
        "format" => Some(Types::STRING),
        _ => sub.draft.scope(keyword),
    }
}
