//! The types of one schema by id: a block for each file, which other schemas may hold too.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::unit::{Unit, Units};
use crate::format::protobuf::model::{Enum, EnumId, Field, Message};
use crate::format::{Diagnostic, TypeId};

/// Sorted by id, and never empty.
#[derive(Debug)]
pub struct Blocks(Vec<Block>);

#[derive(Debug)]
struct Block {
    first: usize,
    messages: Arc<[Message]>,
    enums: Arc<[Enum]>,
}

impl Blocks {
    /// A message has the extensions of `units`, and none that only another schema declares.
    pub fn new(units: &[&Unit], cache: &Units) -> Result<Self, Diagnostic> {
        let block = |unit: &&Unit| Block {
            first: unit.first,
            messages: Arc::clone(&unit.messages),
            enums: Arc::clone(&unit.enums),
        };
        let mut blocks = Self(units.iter().map(block).collect());
        blocks.0.sort_by_key(|block| block.first);

        let mut extensions: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for unit in units {
            for (extended, field) in &unit.extensions {
                let place = blocks.place(extended.0);
                extensions.entry(place).or_default().push((unit.first, *extended, field));
            }
        }
        for (place, extensions) in extensions {
            let block = &mut blocks.0[place];
            let mut extenders: Vec<_> = extensions.iter().map(|&(unit, ..)| unit).collect();
            extenders.dedup();
            block.messages = cache.extended.get((block.first, extenders), || {
                let mut messages = block.messages.to_vec();
                for (_, extended, field) in extensions {
                    extend(&mut messages[extended.0 - block.first], field.clone())?;
                }
                Ok(messages.into())
            })?;
        }
        Ok(blocks)
    }

    #[inline]
    pub fn message(&self, TypeId(id): TypeId) -> &Message {
        let block = &self.0[self.place(id)];
        &block.messages[id - block.first]
    }

    #[inline]
    pub fn enumeration(&self, EnumId(id): EnumId) -> &Enum {
        let block = &self.0[self.place(id)];
        &block.enums[id - block.first]
    }

    /// Imports are linked first, so the schema's own types are mostly in the last block.
    #[inline]
    fn place(&self, id: usize) -> usize {
        match self.0.last() {
            Some(last) if last.first <= id => self.0.len() - 1,
            _ => self.0.partition_point(|block| block.first <= id).saturating_sub(1),
        }
    }
}

pub fn extend(message: &mut Message, field: Field) -> Result<(), Diagnostic> {
    let Message { fields, full_name, .. } = message;
    match fields.binary_search_by_key(&field.number, |other| other.number) {
        Err(at) => fields.insert(at, field),
        // Custom options clash in the wild, and protoc only warns of it.
        Ok(_) if full_name.starts_with("google.protobuf.") => {}
        Ok(at) => {
            let (name, other, number) = (field.name, &fields[at].name, field.number);
            let message = format_args!("{name} and {other} are both {number} in {full_name}");
            return Err(Diagnostic::new(field.location, message));
        }
    }
    Ok(())
}
