//! From one partition's entries to the messages that were asked for.

use std::sync::Arc;

use super::chunks::{Chunk, Chunks};
use crate::records::forms::pulsar::{Envelope, Topics};
use crate::records::message_id::MessageId;
use crate::records::record::Meta;
use crate::wire::{Cursor, Fault, Skim};

pub enum Item {
    Message { meta: Meta, key: Option<Vec<u8>>, value: Option<Vec<u8>> },
    Broken { id: MessageId, cause: Breakage, bytes: Vec<u8> },
}

#[derive(Debug, thiserror::Error)]
pub enum Breakage {
    #[error("in its frame, {0}")]
    Frame(Fault),
    #[error("chunk {} of its {count} is not in the topic; its producer may have failed, or the \
             broker may have deleted it", missing + 1)]
    Chunk { missing: u64, count: u64 },
}

/// Which messages to keep. Producers set the times, so they need not rise.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub since: Option<i64>,
    pub until: Option<i64>,
    pub message: Option<MessageId>,
}

impl Wanted {
    fn has(&self, id: MessageId, published: Option<i64>) -> bool {
        let is_in_time = |time| Some(time) >= self.since && self.until.is_none_or(|end| time < end);
        let is_the_one = |one: MessageId| {
            let indexes = one.batch_index.zip(id.batch_index);
            one.entry == id.entry && indexes.is_none_or(|(wanted, found)| wanted == found)
        };
        published.is_none_or(is_in_time) && self.message.is_none_or(is_the_one)
    }
}

pub struct Entries {
    topic: Arc<str>,
    wanted: Wanted,
    chunks: Chunks,
}

impl Entries {
    pub fn new(topic: Arc<str>, wanted: Wanted) -> Self {
        Self { topic, wanted, chunks: Chunks::default() }
    }

    /// Adds the entry's messages to `items`, and returns how many the broker counts it as.
    pub fn open(&mut self, id: MessageId, frame: &[u8], items: &mut Vec<Item>) -> u32 {
        let mut messages = 1;
        let read = Envelope::read(frame, &mut Topics::default(), &mut Skim).and_then(|envelope| {
            let Some(envelope) = envelope else { return Ok(()) };
            messages = envelope.metadata.number("num_messages_in_batch").unwrap_or(1);
            self.unpack(id, envelope, items)
        });
        if let Some(fault) = read.err().filter(|_| self.wanted.has(id, None)) {
            items.push(Item::Broken { id, cause: Breakage::Frame(fault), bytes: frame.to_vec() });
        }
        messages.try_into().unwrap_or(u32::MAX)
    }

    /// Whether no later entry can hold anything that is wanted.
    pub fn is_done(&self) -> bool {
        self.wanted.message.is_some_and(|id| !self.chunks.is_joining(id))
    }

    pub fn finish(self) -> Vec<Item> {
        let partial = self.chunks.into_partial().into_iter();
        let broken = partial.filter(|it| self.wanted.has(it.id, it.published)).map(|it| {
            let cause = Breakage::Chunk { missing: it.joined, count: it.count };
            Item::Broken { id: it.id, cause, bytes: it.bytes }
        });
        broken.collect()
    }

    fn unpack(
        &mut self,
        id: MessageId,
        envelope: Envelope<'_>,
        items: &mut Vec<Item>,
    ) -> Result<(), Fault> {
        let Some((index, count)) = envelope.chunk() else {
            return self.messages(id, envelope, items);
        };
        let uuid = envelope.metadata.bytes("uuid").unwrap_or_default();
        let chunk = Chunk { uuid, index, count, published: envelope.publish_time() };
        let whole = self.chunks.add(id, chunk, envelope.payload.rest());
        match whole.map_err(|over| Fault::over_limit(envelope.payload.ahead(), over))? {
            Some(whole) => {
                let payload = Cursor::new(&whole.bytes);
                self.messages(whole.id, Envelope { payload, ..envelope }, items)
            }
            None => Ok(()),
        }
    }

    fn messages(
        &self,
        id: MessageId,
        envelope: Envelope<'_>,
        items: &mut Vec<Item>,
    ) -> Result<(), Fault> {
        if !self.wanted.has(id, envelope.publish_time()) {
            return Ok(());
        }
        let envelope = Envelope { topic: Some(self.topic.clone()), ..envelope };
        envelope.messages(&mut Skim, &mut |message, payload, _| {
            let id = MessageId { batch_index: message.batch_index, ..id };
            let value = Some(payload.take_rest()).filter(|_| !message.is_null).map(<[u8]>::to_vec);
            if self.wanted.has(id, None) {
                let meta = Meta { partition: id.partition, message_id: Some(id), ..message.meta };
                items.push(Item::Message { meta, key: message.key, value });
            }
            Ok(())
        })
    }
}
