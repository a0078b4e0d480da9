//! Joins the chunks of large messages, which producers may interleave and may send twice.

use std::collections::HashMap;

use crate::records::message_id::MessageId;
use crate::wire::{Limit, OverLimit};

/// What an entry's metadata says of the message that it is a part of.
pub struct Chunk<'a> {
    pub uuid: &'a [u8],
    pub index: u64,
    pub count: u64,
    pub published: Option<i64>,
}

/// A message of which some chunks have come.
pub struct Partial {
    /// Of the first chunk that came.
    pub id: MessageId,
    pub published: Option<i64>,
    pub count: u64,
    /// How many have come, from the first on and without a gap.
    pub joined: u64,
    pub bytes: Vec<u8>,
}

#[derive(Default)]
pub struct Chunks {
    open: HashMap<Vec<u8>, Partial>,
    bytes: usize,
    /// The message that was completed last, whose last chunks may come again.
    completed: Vec<u8>,
}

impl Chunks {
    /// The whole message, if this chunk completes it.
    pub fn add(
        &mut self,
        id: MessageId,
        Chunk { uuid, index, count, published }: Chunk<'_>,
        bytes: &[u8],
    ) -> Result<Option<Partial>, OverLimit> {
        if index > 0 && uuid == self.completed && !self.open.contains_key(uuid) {
            return Ok(None);
        }
        let new = || Partial { id, published, count, joined: 0, bytes: Vec::new() };
        let partial = self.open.entry(uuid.to_owned()).or_insert_with(new);
        if index != partial.joined {
            return Ok(None);
        }
        Limit::RecordSize.check((self.bytes + bytes.len()) as u64)?;
        partial.bytes.extend_from_slice(bytes);
        partial.joined += 1;
        self.bytes += bytes.len();
        if partial.joined < partial.count {
            return Ok(None);
        }
        self.bytes -= partial.bytes.len();
        uuid.clone_into(&mut self.completed);
        Ok(self.open.remove(uuid))
    }

    pub fn is_joining(&self, first_chunk: MessageId) -> bool {
        self.open
            .values()
            .any(|partial| partial.id.entry == first_chunk.entry && partial.joined > 0)
    }

    /// The messages that were never completed, in order.
    pub fn into_partial(self) -> Vec<Partial> {
        let mut partial: Vec<_> = self.open.into_values().collect();
        partial.sort_by_key(|partial| partial.id.entry);
        partial
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn interleaved_and_repeated_chunks_are_joined_once_and_a_gap_is_kept() {
        let mut chunks = Chunks::default();
        let sent = ["a0", "b0", "a0", "c1", "a1", "b2", "a2", "a2"];
        let whole = sent.iter().zip(0..).filter_map(|(text, entry)| {
            let (uuid, index) = (&text.as_bytes()[..1], text[1..].parse().unwrap());
            let chunk = Chunk { uuid, index, count: 3, published: None };
            let id = MessageId::parse(&format!("1:{entry}")).unwrap();
            chunks.add(id, chunk, text.as_bytes()).unwrap()
        });
        assert_eq!(whole.map(|it| it.bytes).collect::<Vec<_>>(), [b"a0a1a2"]);
        let partial = chunks.into_partial().into_iter().map(|it| (it.id.entry.entry, it.joined));
        assert_eq!(partial.collect::<Vec<_>>(), [(1, 1), (3, 0)]);
    }
}
