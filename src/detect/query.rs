//! A payload, with all that is known of it before its body is read.

use super::choices::{Choices, PrefixChoice};
use super::error::RunError;
use super::header;
use crate::format::{Format, Plan};
use crate::prefix::{
    IdMap, Kind, Mapped, Part, Placement, Prefix, SchemaId, Selector, Selects, Strength,
};
use crate::records::Meta;
use crate::schemas::{Lookup, Wanted};

const LAST_RANK: u8 = 3;

#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub choices: &'a Choices,
    pub setting: Setting,
    pub prefix: PrefixChoice,
    pub format: Option<Format>,
    /// The IDs that the user says are in use, and their formats.
    pub map: Option<&'a IdMap>,
    pub meta: &'a Meta,
    pub payload: &'a [u8],
}

/// What the input shows of its records. It is fixed before the first of them is judged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Setting {
    /// Where the first record that reads only one way has its ID, if it has one.
    pub usual_id: Option<Placement>,
    /// That record's format, if only its bytes told it.
    pub usual_format: Option<Format>,
    /// Each record is a whole file, so it may be a dump whose form was not named.
    pub is_file: bool,
}

impl<'a> Query<'a> {
    /// The prefix that no body could overturn, so that the body need not be read to know it.
    #[inline(always)]
    pub fn evident_prefix(&self) -> Option<Prefix<'a>> {
        match header::prefix(self.meta, self.choices.part) {
            _ if self.prefix == PrefixChoice::None => None,
            Ok(Some(prefix)) => Some(prefix).filter(|&prefix| self.allows(prefix)),
            Ok(None) => self.evident_in_payload(),
            Err(_) => None,
        }
    }

    #[inline(always)]
    pub(super) fn evident_in_payload(&self) -> Option<Prefix<'a>> {
        if self.choices.schema.is_some() || !self.choices.catalog.is_empty() {
            return None;
        }
        // The first that fits is nearly always the best, and far cheaper to find.
        let mut prefix = Prefix::in_payload(self.payload, self.prefix.kind()).next()?;
        if self.rank(prefix) > 0 {
            prefix = self.prefixes().next()?;
        }
        // Those are the sizes of a Kafka long, alone and with each kind of window.
        let may_be_long =
            self.choices.part == Part::Key && matches!(self.payload.len(), 8 | 16 | 20 | 24);
        let is_evident = match self.strength(prefix) {
            Strength::Unmistakable => true,
            Strength::Strong => {
                !Plan::any_may_open(self.payload) && !may_be_long && !self.overlaps_a_window(prefix)
            }
            Strength::Weak => false,
        };
        is_evident.then_some(prefix)
    }

    pub(super) fn allows(&self, prefix: Prefix<'_>) -> bool {
        self.prefix.kind().is_none_or(|kind| kind == prefix.kind())
    }

    /// The prefixes that the payload may start with, the least likely to be chance first.
    #[inline]
    pub(super) fn prefixes(&self) -> impl Iterator<Item = Prefix<'a>> + use<'a> {
        let (query, all) = (*self, Prefix::in_payload(self.payload, self.prefix.kind()));
        let (mut rank, mut rest) = (0, all.clone());
        std::iter::from_fn(move || {
            loop {
                match rest.next() {
                    Some(prefix) if query.rank(prefix) == rank => return Some(prefix),
                    Some(_) => {}
                    None if rank == LAST_RANK => return None,
                    None => (rank, rest) = (rank + 1, all.clone()),
                }
            }
        })
    }

    #[inline(always)]
    fn rank(&self, prefix: Prefix<'_>) -> u8 {
        match self.strength(prefix) {
            Strength::Strong if self.map.is_some() && self.mapped(prefix).is_none() => 1,
            Strength::Strong | Strength::Unmistakable => 0,
            // Registries count from 1, and a long ID starts with those five zeros.
            Strength::Weak if prefix.id == SchemaId::Number(0) => LAST_RANK,
            Strength::Weak => 2,
        }
    }

    #[inline]
    pub(super) fn mapped(&self, prefix: Prefix<'_>) -> Option<&'a Mapped> {
        self.map?.get(prefix.id)
    }

    /// How unlikely the prefix is to be chance, with the IDs that the user has named.
    #[inline(always)]
    pub(super) fn strength(&self, prefix: Prefix<'_>) -> Strength {
        match (prefix.strength(), prefix.id) {
            (Strength::Weak, SchemaId::Number(_)) if self.mapped(prefix).is_some() => {
                Strength::Strong
            }
            (strength, SchemaId::Number(_)) => strength,
            _ if self.mapped(prefix).is_some() => Strength::Unmistakable,
            (strength, _) => strength,
        }
    }

    /// Whether a fault is better told of what follows the prefix than of the whole payload.
    pub(super) fn believes(&self, prefix: Prefix<'_>) -> bool {
        // Of all formats only Avro is apt to start like Confluent's prefixes.
        let format = self.choices.schema.as_ref().and_then(|schema| schema.format());
        let is_confluent = matches!(prefix.kind(), Kind::Confluent | Kind::ConfluentGuid)
            && prefix.id != SchemaId::Number(0);
        self.strength(prefix) > Strength::Weak
            || self.prefix != PrefixChoice::Auto
            || (is_confluent && format != Some(Format::Avro))
    }

    /// The body's format, as far as the record's own framing or the ID map states it.
    #[inline]
    pub(super) fn format_behind(&self, prefix: Prefix<'_>) -> Option<Format> {
        let has_index = prefix.header_rest.is_some_and(|rest| !rest.is_empty());
        let is_indexed = has_index && prefix.layout.selects == Selects::ByPath;
        (prefix.layout.format)
            .or(is_indexed.then_some(Selector::FORMAT))
            .or_else(|| self.mapped(prefix)?.format)
    }

    /// An ID that may be there `by_chance` costs the registry fewer requests.
    #[inline]
    pub(super) fn look_up(&self, id: SchemaId, by_chance: bool) -> Result<Lookup<'a>, RunError> {
        let wanted = Wanted::new(id, self.meta.topic.as_deref(), self.choices.part);
        Ok(self.choices.catalog.find(if by_chance { wanted.by_chance() } else { wanted })?)
    }

    /// Whether this is a value that shows no ID, in a topic whose values have a subject.
    #[inline]
    pub(super) fn lacks_its_topics_id(&self) -> bool {
        self.choices.part == Part::Value
            && !self.prefixes().any(|prefix| self.believes(prefix))
            && self.choices.catalog.has_value_subject(self.meta.topic.as_deref())
    }

    /// Whether registries alone say how to read, so that their consumers refuse a bare payload.
    #[inline]
    pub fn relies_on_registries(&self) -> bool {
        !self.choices.catalog.is_empty()
            && self.choices.schema.is_none()
            && self.format.is_none()
            && self.prefix == PrefixChoice::Auto
    }
}
