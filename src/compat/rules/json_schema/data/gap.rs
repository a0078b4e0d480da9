//! Something that a reader asks for and a writer does not promise.

use super::writer::Writer;
use crate::compat::rule::Rule;
use crate::compat::rules::json_schema::search;
use crate::compat::rules::json_schema::sub::Sub;

pub type Verdict<'a> = search::Verdict<Gap<'a>, Step>;

/// The way from a value to one within it.
#[derive(Clone)]
pub enum Step {
    /// The same value, under a narrower schema.
    Same,
    Member(String),
    Item(usize),
}

pub struct Gap<'a> {
    /// A safe rule, for a change that is only listed.
    pub rule: Rule,
    /// The rule holds only if a witness is found. Otherwise the change cannot be judged.
    pub is_suspicion: bool,
    /// The reader's subschema.
    pub part: Sub<'a>,
    pub topic: Topic<'a>,
    pub lead: Lead<'a>,
}

#[derive(Clone, Copy)]
pub enum Topic<'a> {
    Keyword(&'a str),
    /// A keyword that no rule looks into, so that removing it cannot be judged either.
    Foreign(&'a str),
    /// The reader accepts nothing here.
    Everything,
    /// Only the reader declares it.
    ReadersProperty(&'a str),
    WritersProperty(&'a str),
    /// Both declare it, or neither does.
    Requirement(&'a str),
}

/// Where to look for a witness.
pub enum Lead<'a> {
    None,
    /// Among the writer's values.
    Values,
    /// Among those of a narrower writer.
    Case(Writer<'a>),
    /// Among the values at one step within.
    Inside(Step),
    /// Among the names that an object may have.
    Names(Writer<'a>),
}

impl<'a> Gap<'a> {
    pub fn new(rule: Rule, part: &Sub<'a>, topic: Topic<'a>) -> Self {
        Self { rule, is_suspicion: false, part: part.clone(), topic, lead: Lead::Values }
    }

    pub fn tightened(part: &Sub<'a>, keyword: &'a str) -> Self {
        Self::new(Rule::ConstraintTightened, part, Topic::Keyword(keyword))
    }

    pub fn suspected(self) -> Self {
        Self { is_suspicion: true, ..self }
    }

    pub fn led_by(self, lead: Lead<'a>) -> Self {
        Self { lead, ..self }
    }
}
