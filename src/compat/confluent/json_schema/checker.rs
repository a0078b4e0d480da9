//! The state of the registry's comparison, which keeps only the differences that are refused.

use super::node::Node;
use crate::compat::rules::json_schema::keyword::Patterns;
use crate::compat::rules::json_schema::search::{self, Id, Result, Rules as _, Search};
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
