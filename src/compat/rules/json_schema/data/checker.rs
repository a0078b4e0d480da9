//! What the rules may ask of a pair within the one that they judge.

use super::gap::{Gap, Step};
use super::writer::Writer;
use crate::compat::rules::json_schema::keyword::Patterns;
use crate::compat::rules::json_schema::search::{Id, Result, Rules as _, Search};
use crate::compat::rules::json_schema::sub::Sub;

/// What a writer is taken to put under a name that it leaves open and the reader declares.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum OpenNames {
    /// As the schema allows.
    #[default]
    Anything,
    /// As writers do. The gap is listed, but the pair holds, and so a branch is still its own.
    Unused,
}

#[derive(Default)]
pub struct Checker<'a> {
    pub search: Search<(Writer<'a>, Sub<'a>, OpenNames), Gap<'a>, Step>,
    /// For the pair that is being judged.
    pub open_names: OpenNames,
    pub patterns: Patterns,
}

impl<'a> Checker<'a> {
    /// For a pair whose gaps are listed.
    pub fn fit(&mut self, writer: Writer<'a>, reader: &Sub<'a>) -> Result<(Id, bool)> {
        self.compare((writer, reader.resolved(), self.open_names))
    }

    /// Whether `reader` accepts all that `writer` may write.
    pub fn takes(&mut self, writer: Writer<'a>, reader: &Sub<'a>) -> Result<bool> {
        Ok(self.compare((writer, reader.resolved(), OpenNames::Anything))?.1)
    }

    pub fn assuming<T>(&mut self, open_names: OpenNames, then: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.open_names, open_names);
        let result = then(self);
        self.open_names = before;
        result
    }

    /// Whether `wide` accepts all that `narrow` does. They may be from either schema.
    pub fn implies(&mut self, narrow: &Sub<'a>, wide: &Sub<'a>) -> Result<bool> {
        self.takes(Writer::of([narrow.clone()]), wide)
    }
}
