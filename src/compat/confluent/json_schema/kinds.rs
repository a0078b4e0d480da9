//! The registry's comparison of one pair of nodes, by their kinds.

use std::collections::HashSet;

use serde_json::Value;

use super::checker::{Checker, Difference, Verdict};
use super::node::{Kind, Node};
use super::{combined, content, limits};
use crate::compat::rules::json_schema::keyword::Types;
use crate::compat::rules::json_schema::search::{Result, Rules, Search};

impl<'a> Rules for Checker<'a> {
    type Pair = (Node<'a>, Node<'a>);
    type Finding = Difference;
    type Step = ();

    fn search(&mut self) -> &mut Search<Self::Pair, Difference, ()> {
        &mut self.search
    }

    fn judge(&mut self, (from, to): &Self::Pair) -> Result<Verdict> {
        if let Some(verdict) = combined::judge(self, from, to)? {
            return Ok(verdict);
        }
        let (old, new, mut verdict) = (&from.sub, &to.sub, Verdict::default());
        match (from.kind, to.kind) {
            (Kind::Typed(a), Kind::Typed(b)) if a.meets(b) => match a {
                Types::STRING => limits::string(old, new, &mut verdict),
                Types::OBJECT => content::object(self, old, new, &mut verdict)?,
                Types::ARRAY => content::array(self, old, new, &mut verdict)?,
                Types::INTEGER | Types::NUMBER => {
                    limits::number(old, new, &mut verdict);
                    if (a, b) == (Types::NUMBER, Types::INTEGER) {
                        verdict.refuse("TYPE_NARROWED", &["type"]);
                    }
                }
                _ => {}
            },
            (Kind::Enum, Kind::Enum) => {
                let (before, after) = (members(&old.value["enum"]), members(&new.value["enum"]));
                if !before.is_subset(&after) {
                    let change = if after.is_subset(&before) { "NARROWED" } else { "CHANGED" };
                    verdict.refuse(format!("ENUM_ARRAY_{change}"), &["enum"]);
                }
            }
            (Kind::Const, Kind::Const) if old.get("const") != new.get("const") => {
                verdict.refuse("ENUM_ARRAY_CHANGED", &["const"]);
            }
            (Kind::Not, Kind::Not) => {
                if let Some((before, after)) = old.child("not").zip(new.child("not"))
                    && !self.subs(&after, &before)?.1
                {
                    verdict.refuse("NOT_TYPE_EXTENDED", &["not"]);
                }
            }
            (a, b) if a == b => {}
            (Kind::False, _) | (_, Kind::Empty) => {}
            _ if [old, new].iter().all(|it| it.value["connect.type"] == "bytes") => {}
            _ => verdict.refuse("TYPE_CHANGED", &["type"]),
        }
        Ok(verdict)
    }
}

fn members(list: &Value) -> HashSet<&Value> {
    list.as_array().into_iter().flatten().collect()
}
