//! The members of an object, as they lie in an event's JSON.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::collections::HashMap;

use crate::decode::skim::Snippet;

/// Up to this many, a search is faster than a table.
const FEW: usize = 32;

#[derive(Default)]
pub struct Row<'j> {
    members: Vec<Member<'j>>,
    /// Of its JSON.
    length: usize,
    /// Names are mostly asked for in their order.
    next: Cell<usize>,
    index: OnceCell<HashMap<String, usize>>,
}

#[derive(Clone)]
struct Member<'j> {
    name: Cow<'j, str>,
    value: Snippet<'j>,
    /// Its name, its value, and the comma or brace behind them.
    text: &'j str,
}

/// An event, with those of its members that are always looked into.
#[derive(Default)]
pub struct Envelope<'j> {
    pub members: Row<'j>,
    pub before: Option<Row<'j>>,
    pub after: Option<Row<'j>>,
    pub source: Option<Row<'j>>,
}

impl<'j> Envelope<'j> {
    /// Passes over the JSON once. What `after` has in common with `before` is only compared.
    pub fn of(event: Snippet<'j>) -> Self {
        let (mut before, mut after, mut source) = (None, None, None);
        let members = Row::read(event.json(), None, |name, text| {
            let (row, like) = match name {
                "before" => (&mut before, None),
                "after" => (&mut after, before.as_ref()),
                "source" => (&mut source, None),
                _ => return Snippet::first(text),
            };
            *row = Row::read(text, like, |_, text| Snippet::first(text));
            row.as_ref().map_or_else(|| Snippet::first(text), |row| row.within(text))
        });
        Self { members: members.unwrap_or_default(), before, after, source }
    }
}

impl<'j> Row<'j> {
    #[inline]
    pub fn of(object: Snippet<'j>) -> Option<Self> {
        object
            .is_object()
            .then(|| Self::read(object.json(), None, |_, text| Snippet::first(text)))?
    }

    /// The object that `text` starts with. `value` finds a member's, unless `like` has the same
    /// member in the same place.
    #[inline]
    fn read(
        text: &'j str,
        like: Option<&Self>,
        mut value: impl FnMut(&str, &'j str) -> Option<Snippet<'j>>,
    ) -> Option<Self> {
        let mut rest = text.strip_prefix('{')?;
        let mut members: Vec<Member<'j>> = Vec::with_capacity(FEW / 2);
        while rest.starts_with('"') {
            let known = like.and_then(|row| row.members.get(members.len()));
            let member = match known.filter(|known| rest.starts_with(known.text)) {
                Some(known) => known.clone(),
                None => {
                    let (name, start) = Snippet::first_string(rest).map(|(it, n)| (it, n + 1))?;
                    let value = value(&name, rest.get(start..)?)?;
                    Member { name, value, text: rest.get(..=start + value.json().len())? }
                }
            };
            // Only a comma or a closing bracket follows a closing brace.
            rest = &rest[member.text.len()..];
            members.push(member);
        }
        let length = (text.len() - rest.len()).max("{}".len());
        Some(Self { members, length, ..Self::default() })
    }

    /// Itself, at the start of the `text` that it was read from.
    fn within(&self, text: &'j str) -> Option<Snippet<'j>> {
        text.get(..self.length).map(Snippet::whole)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, Snippet<'j>)> + Clone {
        self.members.iter().map(|member| (&*member.name, member.value))
    }

    /// Each member with the value that `other` has under its name.
    #[inline]
    pub fn beside<'r>(
        &'r self,
        other: &'r Self,
    ) -> impl Iterator<Item = (&'r str, Snippet<'j>, Option<Snippet<'j>>)> {
        other.next.set(0);
        self.iter().map(|(name, value)| (name, value, other.get(name)))
    }

    #[inline(always)]
    pub fn get(&self, name: &str) -> Option<Snippet<'j>> {
        let at = match self.members.get(self.next.get()) {
            Some(next) if std::ptr::eq(&*next.name, name) || next.name == name => self.next.get(),
            _ => self.position(name)?,
        };
        self.next.set(at + 1);
        Some(self.members[at].value)
    }

    #[inline(never)]
    fn position(&self, name: &str) -> Option<usize> {
        let mut names = self.members.iter().map(|member| &member.name);
        if self.members.len() <= FEW {
            return names.rposition(|it| it == name);
        }
        self.index.get_or_init(|| names.map(Cow::to_string).zip(0..).collect()).get(name).copied()
    }

    /// Null if there is none.
    pub fn member(&self, name: &str) -> Snippet<'j> {
        self.get(name).unwrap_or(Snippet::NULL)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn the_rows_of_an_envelope_are_those_that_a_parser_finds() {
        let rows = [
            json!(null),
            json!({}),
            json!("{\"a\":1}"),
            json!({"a": 1}),
            json!({"a": 12, "b": {"c": "}"}}),
            json!({"a": 1, "b": {"c": "}"}, "\"": []}),
            json!({"b": {"c": "}"}, "a": 1}),
        ];
        let object = |row: &Row<'_>| row.iter().map(|(name, it)| (name, it.to_value())).collect();
        for (before, after) in rows.iter().flat_map(|one| rows.iter().map(move |it| (one, it))) {
            let event = json!({"before": before, "after": after, "op": "u", "source": after});
            let text = event.to_string();
            let found = Envelope::of(Snippet::new(text.as_bytes()));
            let expected =
                [&event, before, after, after].map(|it| it.is_object().then(|| it.clone()));
            let found = [Some(found.members), found.before, found.after, found.source];
            assert_eq!(found.map(|row| row.as_ref().map::<Value, _>(object)), expected, "{text}");
        }
    }
}
