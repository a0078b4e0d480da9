//! One frame, parsed once for every sink: command, checksum, metadata, compression, batch.

use std::collections::HashMap;
use std::sync::Arc;

use super::fields::{BROKER_METADATA, COMMAND, Fields, METADATA, SINGLE_METADATA};
use crate::records::forms::base64;
use crate::records::frame::FrameSink;
use crate::records::record::{Header, Meta};
use crate::wire::compress::Compression;
use crate::wire::{Coding, Cursor, Fault, Role, Span, Step, Value};

pub const CHECKSUM_MAGIC: [u8; 2] = [0x0e, 0x01];
pub const BROKER_MAGIC: [u8; 2] = [0x0e, 0x02];

/// More than fit in the 5 MB that brokers allow a batch before compression.
const LARGEST_BATCH: u64 = 1 << 20;

/// All of a message but its payload.
pub struct Message {
    pub meta: Meta,
    pub key: Option<Vec<u8>>,
    pub is_null: bool,
    pub batch_index: Option<i32>,
}

/// Takes a message, and reads the payload in the cursor's window.
pub type Receive<'f, S> = dyn FnMut(Message, &mut Cursor<'_>, &mut S) -> Result<(), Fault> + 'f;

/// The topics that earlier commands on the connection gave to producers and consumers.
#[derive(Default)]
pub struct Topics(HashMap<(&'static str, u64), Arc<str>>);

impl Topics {
    /// Learns from `command`, and returns the topic of the message that it carries.
    fn follow(&mut self, command: &Fields<'_>) -> Option<Arc<str>> {
        let roles = [("producer", "send", "producer_id"), ("subscribe", "message", "consumer_id")];
        roles.into_iter().find_map(|(opens, carries, id)| {
            if let Some(opening) = command.nested(opens).next() {
                let topic = String::from_utf8_lossy(opening.bytes("topic")?).into();
                self.0.insert((id, opening.number(id)?), topic);
            }
            self.0.get(&(id, command.nested(carries).next()?.number(id)?)).cloned()
        })
    }
}

pub fn starts_with_magic(bytes: &[u8]) -> bool {
    bytes.starts_with(&CHECKSUM_MAGIC) || bytes.starts_with(&BROKER_MAGIC)
}

/// Whether a frame starts with its size, as on the socket. A stored one starts with a magic or,
/// from old clients, with the size of the metadata and then its first tag.
pub fn is_sized(frame: &[u8]) -> bool {
    !starts_with_magic(frame) && frame.get(4) != Some(&0x0a)
}

pub fn frame<S: FrameSink>(
    bytes: &[u8],
    topics: &mut Topics,
    sink: &mut S,
    receive: &mut Receive<'_, S>,
) -> Result<(), Fault> {
    let Some(envelope) = Envelope::read(bytes, topics, sink)? else { return Ok(()) };
    if let Some((index, count)) = envelope.chunk() {
        let chunk = index.saturating_add(1);
        let why = format_args!(
            "this is chunk {chunk} of {count} of a message; name its topic as pulsar://… to have them joined"
        );
        return Err(Fault::invalid(envelope.payload.ahead(), why));
    }
    envelope.messages(sink, receive)
}

/// A frame up to its payload, which may be compressed, and may be a batch or a chunk.
pub struct Envelope<'a> {
    pub topic: Option<Arc<str>>,
    pub metadata: Fields<'a>,
    pub payload: Cursor<'a>,
}

impl<'a> Envelope<'a> {
    /// `None` for a frame that holds no message.
    pub fn read(
        bytes: &'a [u8],
        topics: &mut Topics,
        sink: &mut impl FrameSink,
    ) -> Result<Option<Self>, Fault> {
        let (cursor, mut topic) = (&mut Cursor::new(bytes), None);
        if is_sized(bytes) {
            sink.enter_named("frame");
            let size = u32::from_be_bytes(cursor.array("a frame's size")?);
            sink.token(cursor.since(0), Role::Frame, Coding::Bytes, format_args!("length {size}"));
            cursor.narrow(size.into(), "a frame")?;
            sink.leave();
            if !starts_with_magic(cursor.rest()) {
                topic = topics.follow(&Fields::sized("command", COMMAND, cursor, sink)?);
                if cursor.is_at_end() {
                    return Ok(None);
                }
            }
        }
        if cursor.rest().starts_with(&BROKER_MAGIC) {
            magic("broker_magic", "broker metadata follows", cursor, sink)?;
            Fields::sized("broker_metadata", BROKER_METADATA, cursor, sink)?;
        }
        if cursor.rest().starts_with(&CHECKSUM_MAGIC) {
            magic("magic", "a checksum follows", cursor, sink)?;
            checksum(cursor, sink)?;
        }
        let metadata = Fields::sized("metadata", METADATA, cursor, sink)?;
        if metadata.has("marker_type") {
            skip("marker", "the broker's own, not a message", cursor, sink);
            return Ok(None);
        }

        Ok(Some(Self { topic, metadata, payload: cursor.clone() }))
    }

    pub fn publish_time(&self) -> Option<i64> {
        self.metadata.number("publish_time").map(u64::cast_signed)
    }

    /// Which chunk this is, from 0, and of how many.
    pub fn chunk(&self) -> Option<(u64, u64)> {
        let count = self.metadata.number("num_chunks_from_msg").filter(|&count| count > 1)?;
        Some((self.metadata.number("chunk_id").unwrap_or(0), count))
    }

    pub fn messages<S: FrameSink>(
        self,
        sink: &mut S,
        receive: &mut Receive<'_, S>,
    ) -> Result<(), Fault> {
        let (timestamp, Self { topic, metadata, mut payload }) = (self.publish_time(), self);
        let version = metadata.bytes("schema_version").and_then(|bytes| bytes.try_into().ok());
        let schema_version = version.map(i64::from_be_bytes);
        let meta = Meta { topic, timestamp, schema_version, ..Meta::default() };
        let mut read = |cursor: &mut Cursor<'_>, sink: &mut S| match metadata
            .number("num_messages_in_batch")
        {
            Some(messages) => batch(messages, &meta, cursor, sink, receive),
            None => message(&metadata, (meta.clone(), None), cursor, sink, receive),
        };
        let span = payload.ahead();
        let Some(compression) = compression(&metadata, span)? else {
            return read(&mut payload, sink);
        };
        let content = compression.inflate(payload.rest()).map_err(|why| why.at(span))?;
        sink.inflated(span, compression.name(), &content, read)
    }
}

fn magic(
    name: &str,
    text: &str,
    cursor: &mut Cursor<'_>,
    sink: &mut impl FrameSink,
) -> Result<(), Fault> {
    let start = cursor.offset();
    cursor.take(2, "a magic")?;
    sink.enter_named(name);
    sink.token(cursor.since(start), Role::Frame, Coding::Bytes, format_args!("{text}"));
    sink.leave();
    Ok(())
}

fn skip(name: &str, text: &str, cursor: &mut Cursor<'_>, sink: &mut impl FrameSink) {
    sink.enter_named(name);
    sink.token(cursor.ahead(), Role::Frame, Coding::Bytes, format_args!("{text}"));
    sink.leave();
    cursor.take_rest();
}

fn checksum(cursor: &mut Cursor<'_>, sink: &mut impl FrameSink) -> Result<(), Fault> {
    sink.enter_named("checksum");
    let start = cursor.offset();
    let stored = u32::from_be_bytes(cursor.array("a checksum")?);
    let computed = crc32c::crc32c(cursor.rest());
    if stored != computed {
        let message = format_args!(
            "the checksum is {stored:08x}, but the bytes after it give {computed:08x}: the frame \
             is damaged or cut"
        );
        return Err(Fault::invalid(cursor.since(start), message));
    }
    sink.token(cursor.since(start), Role::Frame, Coding::Bytes, format_args!("CRC-32C, matches"));
    sink.leave();
    Ok(())
}

/// How the `payload` is compressed; a fault if it cannot be read from this frame alone.
fn compression(metadata: &Fields<'_>, payload: Span) -> Result<Option<Compression>, Fault> {
    let refuse = |why: String| Err(Fault::invalid(payload, why));
    if !metadata.has("publish_time") {
        return refuse("expected a message's metadata, but it has no publish_time".to_owned());
    }
    if metadata.has("encryption_keys") {
        return refuse("the payload is encrypted; read it with a Pulsar consumer, and pass the payload that it gets".to_owned());
    }
    let inflated_size = metadata.number("uncompressed_size").unwrap_or(0) as usize;
    Ok(match metadata.number("compression").unwrap_or(0) {
        0 => None,
        1 => Some(Compression::Lz4Block { inflated_size }),
        2 => Some(Compression::OpenZlib { inflated_size }),
        3 => Some(Compression::Zstd),
        4 => Some(Compression::Snappy),
        other => return refuse(format!("expected a compression from 0 to 4, found {other}")),
    })
}

fn batch<S: FrameSink>(
    messages: u64,
    meta: &Meta,
    cursor: &mut Cursor<'_>,
    sink: &mut S,
    receive: &mut Receive<'_, S>,
) -> Result<(), Fault> {
    if messages > LARGEST_BATCH {
        let message = format_args!("a batch of {messages} messages is more than a frame holds");
        return Err(Fault::invalid(Span::at(cursor.offset()), message));
    }
    for index in 0..messages as usize {
        sink.enter(Step::Index(index));
        let single = Fields::sized("metadata", SINGLE_METADATA, cursor, sink)?;
        let no_size = || Fault::invalid(Span::at(cursor.offset()), "expected a payload_size");
        let size = single.number("payload_size").ok_or_else(no_size)?;
        let outer_end = cursor.narrow(size, "a payload")?;
        if single.flag("compacted_out") {
            skip("payload", "removed by compaction", cursor, sink);
        } else {
            message(&single, (meta.clone(), Some(index as i32)), cursor, sink, receive)?;
        }
        cursor.widen(outer_end);
        sink.leave();
    }
    cursor.finish()
}

/// Both kinds of metadata use the same names for what belongs to one message.
fn message<S: FrameSink>(
    metadata: &Fields<'_>,
    (mut meta, batch_index): (Meta, Option<i32>),
    cursor: &mut Cursor<'_>,
    sink: &mut S,
    receive: &mut Receive<'_, S>,
) -> Result<(), Fault> {
    let header = |property: &Fields<'_>| Header {
        key: String::from_utf8_lossy(property.bytes("key").unwrap_or_default()).into(),
        value: property.bytes("value").map(<[u8]>::to_vec),
    };
    meta.headers = metadata.nested("properties").map(header).collect();
    let key = match metadata.bytes("partition_key").filter(|_| !metadata.flag("null_partition_key"))
    {
        Some(text) if metadata.flag("partition_key_b64_encoded") => {
            let (mut key, here) = (Vec::new(), Span::at(cursor.offset()));
            base64::decode(text, &mut key)
                .map_err(|why| Fault::invalid(here, format_args!("in partition_key: {why}")))?;
            Some(key)
        }
        key => key.map(<[u8]>::to_vec),
    };
    let is_null = metadata.flag("null_value");
    sink.enter_named("payload");
    if is_null {
        sink.value(cursor.ahead(), Coding::Bytes, Value::Null);
        cursor.take_rest();
    }
    receive(Message { meta, key, is_null, batch_index }, cursor, sink)?;
    cursor.finish()?;
    sink.leave();
    Ok(())
}
