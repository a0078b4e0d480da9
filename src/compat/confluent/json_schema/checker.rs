//! The registry's comparison of one pair of nodes. It keeps only the differences that are refused.

use std::collections::HashSet;

use serde_json::Value;

use super::node::{Kind, Node};
use super::{combined, content, limits};
use crate::compat::rules::json_schema::keyword::{Patterns, Types};
use crate::compat::rules::json_schema::search::{self, Id, Result, Rules, Search};
use crate::compat::rules::json_schema::sub::Sub;

pub struct Difference {
    /// As the registry's error messages have it.
    pub code: String,
    /// From the nodes to what differs.
    pub steps: Vec<String>,
}

pub type Verdict = search::Verdict<Difference, ()>;

impl Verdict {
    pub fn refuse(&mut self, code: impl Into<String>, steps: &[&str]) {
        self.fail(Difference {
            code: code.into(),
            steps: steps.iter().map(|&it| it.to_owned()).collect(),
        });
    }
}

pub struct Checker<'a> {
    pub search: Search<(Node<'a>, Node<'a>), Difference, ()>,
    pub patterns: Patterns,
    pub lenient: bool,
}

impl<'a> Checker<'a> {
    pub fn new(lenient: bool) -> Self {
        Self { search: Search::default(), patterns: Patterns::default(), lenient }
    }

    pub fn subs(&mut self, from: &Sub<'a>, to: &Sub<'a>) -> Result<(Id, bool)> {
        self.compare((Node::of(from), Node::of(to)))
    }

    pub fn holds(&mut self, from: &Node<'a>, to: &Node<'a>) -> Result<bool> {
        Ok(self.compare((from.clone(), to.clone()))?.1)
    }
}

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
