//! The members of an object, as they lie in an event's JSON.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::collections::HashMap;

use crate::decode::skim::Snippet;

/// Up to this many, a search is faster than a table.
const FEW: usize = 32;

#[derive(Default)]
pub struct Row<'j> {
    members: Vec<(Cow<'j, str>, Snippet<'j>)>,
    /// Names are mostly asked for in their order.
    next: Cell<usize>,
    index: OnceCell<HashMap<String, usize>>,
}

impl<'j> Row<'j> {
    pub fn of(object: Snippet<'j>) -> Option<Self> {
        object.is_object().then(|| {
            let mut members = Vec::with_capacity(FEW);
            members.extend(object.members());
            Self { members, ..Self::default() }
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, Snippet<'j>)> + Clone {
        self.members.iter().map(|(name, value)| (&**name, *value))
    }

    pub fn get(&self, name: &str) -> Option<Snippet<'j>> {
        let names = || self.members.iter().map(|(name, _)| name);
        let at = match self.members.get(self.next.get()) {
            Some((next, _)) if next == name => self.next.get(),
            _ if self.members.len() <= FEW => names().rposition(|it| it == name)?,
            _ => *self
                .index
                .get_or_init(|| names().map(Cow::to_string).zip(0..).collect())
                .get(name)?,
        };
        self.next.set(at + 1);
        Some(self.members[at].1)
    }

    /// Null if there is none.
    pub fn member(&self, name: &str) -> Snippet<'j> {
        self.get(name).unwrap_or(Snippet::NULL)
    }
}
