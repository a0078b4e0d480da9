//! What a prefix says about which message of a Protobuf file the body is.

use std::fmt::{self, Display};

use super::layout::Selects;
use crate::format::{Format, Model, Plan, Schema, TypeId};
use crate::wire::{Cursor, varint};

/// Deeper than protoc lets messages nest.
const MAX_PATH: u64 = 100;
const REF_NAME_TAG: u8 = 0x0a;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Selector {
    /// Nothing is written, which means the file's first message.
    First,
    /// Confluent's indexes. Early Python clients wrote them `unsigned`, without zigzag.
    Path { indexes: Vec<u32>, unsigned: bool },
    /// Glue's place among the sorted names of all messages.
    Rank(u64),
    /// Apicurio's simple name of a top-level message.
    Name(String),
}

impl Selector {
    /// The one format whose files hold several types that a prefix must choose among.
    pub const FORMAT: Format = Format::Protobuf;

    /// The ways to read the start of `bytes`, best first, each with its length.
    pub fn read(selects: Selects, bytes: &[u8]) -> impl Iterator<Item = (Self, usize)> {
        type Parse = fn(&[u8]) -> Option<(Selector, usize)>;
        let parsers: &[Parse] = match selects {
            Selects::Nothing => &[],
            Selects::ByPath => &[|bytes| path(bytes, false), |bytes| path(bytes, true)],
            Selects::ByRank => {
                &[|bytes| varint::read(bytes).ok().map(|(n, len)| (Self::Rank(n), len))]
            }
            // Apicurio can be told to write Confluent's indexes, instead of its Ref or behind it.
            Selects::ByName => &[name, name_then_path, |bytes| {
                path(bytes, false).filter(|(path, _)| !path.could_be_a_field())
            }],
        };
        parsers.iter().filter_map(move |read| read(bytes))
    }

    /// Whether `bytes` start with Apicurio's `Ref`, which no path of indexes can be taken for.
    #[inline]
    pub fn is_name(bytes: &[u8]) -> bool {
        bytes.first() != Some(&0) && name(bytes).is_some()
    }

    /// How a layout that `selects` so names the plan's message; `None` if it has no way to.
    pub fn naming(selects: Selects, plan: Plan<'_>) -> Option<Self> {
        let Plan::Protobuf(Some((schema, message))) = plan else { return None };
        match selects {
            Selects::Nothing => None,
            Selects::ByPath => {
                Some(Self::Path { indexes: schema.message_path(message)?, unsigned: false })
            }
            Selects::ByRank => schema.glue_index(message).map(Self::Rank),
            Selects::ByName => {
                let name = schema.type_name(message).rsplit('.').next()?;
                (schema.top_level_message(name) == Some(message))
                    .then(|| Self::Name(name.to_owned()))
            }
        }
    }

    /// The messages of `schema` that this may mean, best first.
    pub fn messages(&self, schema: &Schema) -> Vec<TypeId> {
        let Model::Protobuf(schema) = &schema.model else { return Vec::new() };
        match self {
            Self::First => schema.message_at(&[0]),
            Self::Path { indexes, unsigned: false } => schema.message_at(indexes),
            // Only Python wrote these, and it counts map entries, which is the last resort otherwise.
            Self::Path { indexes, .. } => schema.message_at(indexes).into_iter().rev().collect(),
            Self::Rank(rank) => schema.glue_message(*rank).into_iter().collect(),
            Self::Name(name) => schema.top_level_message(name).into_iter().collect(),
        }
    }

    /// The one of [`Self::messages`] where it is the usual index, which is found sooner.
    #[inline]
    pub fn usual_message(&self, schema: &Schema) -> Option<TypeId> {
        let Model::Protobuf(schema) = &schema.model else { return None };
        matches!(self, Self::Path { indexes, .. } if matches!(indexes[..], [0]))
            .then(|| schema.first_message())?
    }

    /// Whether its first byte is also a field's tag, so that it may be the body misread.
    pub fn could_be_a_field(&self) -> bool {
        matches!(self, Self::Path { indexes, .. } if indexes.len() >= 4)
    }

    pub fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::First => {}
            Self::Path { indexes, .. } if indexes == &[0] => out.push(0),
            Self::Path { indexes, .. } => {
                varint::write_zigzag(indexes.len() as i64, out);
                indexes.iter().for_each(|&index| varint::write_zigzag(index.into(), out));
            }
            Self::Rank(rank) => varint::write(*rank, out),
            Self::Name(name) => {
                let mut message = vec![REF_NAME_TAG];
                varint::write(name.len() as u64, &mut message);
                message.extend_from_slice(name.as_bytes());
                varint::write(message.len() as u64, out);
                out.extend(message);
            }
        }
    }
}

fn path(bytes: &[u8], unsigned: bool) -> Option<(Selector, usize)> {
    if let ([0, ..], false) = (bytes, unsigned) {
        return Some((Selector::Path { indexes: vec![0], unsigned }, 1));
    }
    let mut cursor = Cursor::new(bytes);
    let mut next = || match varint::read(cursor.rest()).ok()? {
        (n, _) if !unsigned && n % 2 == 1 => None,
        (n, length) => cursor.take(length as u64, "").ok().map(|_| n >> u8::from(!unsigned)),
    };
    let indexes = match next().filter(|&count| count <= MAX_PATH)? {
        0 if unsigned => return None,
        0 => vec![0],
        _ if name(bytes).is_some() => return None,
        count => (0..count).map(|_| next()?.try_into().ok()).collect::<Option<_>>()?,
    };
    Some((Selector::Path { indexes, unsigned }, cursor.offset()))
}

/// A length, then a message whose only field is the name.
fn name(bytes: &[u8]) -> Option<(Selector, usize)> {
    let (length, start) = varint::read(bytes).ok()?;
    let message = bytes[start..].get(..length.try_into().ok()?)?;
    let field = message.strip_prefix(&[REF_NAME_TAG])?;
    let (name_length, name_start) = varint::read(field).ok()?;
    let name = str::from_utf8(&field[name_start..]).ok()?;
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '.');
    (is_name && name.len() as u64 == name_length)
        .then(|| (Selector::Name(name.to_owned()), start + message.len()))
}

fn name_then_path(bytes: &[u8]) -> Option<(Selector, usize)> {
    let (_, name_length) = name(bytes)?;
    let (path, path_length) = path(&bytes[name_length..], false)?;
    Some((path, name_length + path_length))
}

impl Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::First => f.write_str("first message"),
            Self::Path { indexes, unsigned: false } => write!(f, "message index {indexes:?}"),
            Self::Path { indexes, .. } => {
                write!(f, "message index {indexes:?} (old unsigned form)")
            }
            Self::Rank(rank) => write!(f, "message index {rank}"),
            Self::Name(name) => write!(f, "message name {name}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first(selects: Selects, text: &str) -> Option<(String, usize)> {
        let bytes = hex::decode(text).unwrap();
        Selector::read(selects, &bytes).next().map(|(found, length)| (found.to_string(), length))
    }

    /// The bytes are those of Confluent's and Apicurio's serializers.
    #[test]
    fn reads_each_serializers_bytes() {
        for (selects, bytes, text, length) in [
            (Selects::ByPath, "000a", "message index [0]", 1),
            (Selects::ByPath, "02000a", "message index [0]", 2),
            (Selects::ByPath, "0400020a", "message index [0, 1]", 3),
            (Selects::ByPath, "01010a", "message index [1] (old unsigned form)", 2),
            (Selects::ByPath, "0200010a", "message index [0]", 2),
            (Selects::ByRank, "020a", "message index 2", 1),
            (Selects::ByName, "030a01500a", "message name P", 4),
        ] {
            assert_eq!(first(selects, bytes), Some((text.to_owned(), length)), "{bytes}");
        }
    }

    #[test]
    fn a_ref_or_a_bare_body_is_no_path() {
        assert_eq!(first(Selects::ByPath, "030a01500a026869"), None);
        assert_eq!(first(Selects::ByPath, "089601"), None);
    }
}
