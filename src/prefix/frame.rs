//! Finding the prefixes that a record may have.

use super::id::SchemaId;
use super::layout::{IN_HEADER, Kind, Layout, Selects};
use super::selector::Selector;
use crate::format::Format;

/// A record's key or its value. Each has a prefix and a schema of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, clap::ValueEnum)]
pub enum Part {
    Key,
    #[default]
    Value,
}

impl Part {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Key => "key",
            Self::Value => "value",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    Weak,
    Strong,
    Unmistakable,
}

/// A layout that the bytes fit. Whether it is the right one shows only when the body is read.
#[derive(Clone, Copy, Debug)]
pub struct Prefix<'a> {
    pub layout: &'static Layout,
    pub id: SchemaId,
    /// For an ID in a header, the header's value behind it: Confluent's message indexes.
    pub header_rest: Option<&'a [u8]>,
}

impl<'a> Prefix<'a> {
    /// The prefixes that `payload` may start with, best first: those of `only` one kind, or else
    /// those whose ID a registry could have issued.
    #[inline]
    pub fn in_payload(payload: &'a [u8], only: Option<Kind>) -> impl Iterator<Item = Self> + Clone {
        let mut layouts = Layout::opening(payload);
        std::iter::from_fn(
            #[inline(always)]
            move || loop {
                let layout = layouts.next()?;
                let Some(id) = layout.read(payload) else { continue };
                let found = Self { layout, id, header_rest: None };
                if only.map_or_else(|| found.is_possible(payload), |only| layout.kind == only) {
                    return Some(found);
                }
            },
        )
    }

    /// False where the first byte rules every prefix out.
    #[inline]
    pub fn may_open(payload: &[u8]) -> bool {
        Layout::opening(payload).next().is_some()
    }

    /// The ID in a header, given a look-up of the last header of a name.
    ///
    /// A header that exists only to hold an ID, and does not, is an error: its name is returned.
    pub fn in_headers(
        part: Part,
        last: impl Fn(&str) -> Option<&'a [u8]>,
    ) -> Result<Option<Self>, &'static str> {
        let mut malformed = None;
        for layout in &IN_HEADER {
            let Some(name) = layout.header_name(part) else { continue };
            let Some(value) = last(name) else { continue };
            // Azure uses the same headers for key and value, and they have other uses too.
            let is_shared = layout.kind == Kind::Azure;
            match layout.read(value) {
                Some(_) if is_shared && part == Part::Key => {}
                Some(id) => {
                    return Ok(Some(Self { layout, id, header_rest: value.get(layout.len()..) }));
                }
                None if is_shared => {}
                None => malformed = Some(name),
            }
        }
        malformed.map_or(Ok(None), Err)
    }

    pub const fn kind(&self) -> Kind {
        self.layout.kind
    }

    /// How many bytes of the payload the magic and the ID take.
    pub const fn len(&self) -> usize {
        if self.layout.header.is_some() { 0 } else { self.layout.len() }
    }

    /// Registries count up from 1. Without this bound, any Avro record that starts with a union's
    /// second branch would pass for Cloudera's, and Confluent's ID and body for Apicurio's long ID.
    #[inline]
    fn is_possible(&self, payload: &[u8]) -> bool {
        match (self.kind(), self.id) {
            // Apicurio's short prefix differs from Confluent's only in what follows it.
            (Kind::Confluent, _) => !Selector::is_name(&payload[self.len()..]),
            (Kind::ApicurioLong, SchemaId::Number(n)) => n < 1 << 32,
            (Kind::Cloudera, SchemaId::Number(n) | SchemaId::Versioned(n, _)) => n < 1 << 24,
            _ => true,
        }
    }

    /// How unlikely the bytes are to look like this by chance, whatever follows them.
    #[inline]
    pub fn strength(&self) -> Strength {
        let strong_if = |is_strong| if is_strong { Strength::Strong } else { Strength::Weak };
        match self.id {
            SchemaId::Azure(_) => Strength::Unmistakable,
            _ if self.layout.header.is_some() => Strength::Unmistakable,
            SchemaId::Number(n) => strong_if((1..1 << 24).contains(&n)),
            // One that starts with a zero could be Cloudera's prefix and some of the body.
            SchemaId::Glue(uuid) => strong_if(
                uuid.get_version_num() == 4 || uuid.as_bytes()[0] != 0 || self.layout.zlib,
            ),
            SchemaId::Guid(_) => Strength::Weak,
            _ => Strength::Strong,
        }
    }

    /// Whether it goes on to name the type of a body in `format`.
    #[inline]
    pub fn selects(&self, format: Option<Format>) -> bool {
        format == Some(Selector::FORMAT) && self.layout.selects != Selects::Nothing
    }

    pub fn is_convincing(&self) -> bool {
        self.strength() > Strength::Weak
    }
}

impl Layout {
    pub fn header_name(&self, part: Part) -> Option<&'static str> {
        self.header.map(|names| names[part as usize])
    }
}
