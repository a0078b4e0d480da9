//! What transports put around a payload: a length, and perhaps a THeader.

use super::message;
use super::protocol::{Compact, Protocol, Spelling};
use super::scalar;
use crate::wire::{Coding, Cursor, Fault, Role, Sink, count};

const HEADER_MAGIC: [u8; 2] = [0x0f, 0xff];
const INFO_KEY_VALUE: u64 = 1;

/// The protocol of the framed message that `bytes` start with.
pub fn protocol_of(bytes: &[u8]) -> Option<Protocol> {
    let (length, content) = split(bytes)?;
    if !content.starts_with(&HEADER_MAGIC) {
        return message::protocol_of(content);
    }
    let [_, _, _, _, _, _, _, _, high, low, id, ..] = *content else { return None };
    let header = usize::from(u16::from_be_bytes([high, low])) * 4;
    header_protocol(id.into()).filter(|_| (1..length).contains(&header))
}

/// Whether `bytes` start with a frame: a length before a message, or one that is exactly right.
pub fn is_ahead(bytes: &[u8]) -> bool {
    split(bytes).is_some_and(|(length, content)| length == content.len())
        || protocol_of(bytes).is_some()
}

/// Libraries refuse frames of 2^24 bytes, so the first byte is zero.
fn split(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let (length @ [0, ..], content) = bytes.split_first_chunk::<4>()? else { return None };
    Some((u32::from_be_bytes(*length) as usize, content)).filter(|&(length, _)| length > 0)
}

fn header_protocol(id: u64) -> Option<Protocol> {
    match id {
        0 => Some(Protocol::Binary),
        2 => Some(Protocol::Compact),
        _ => None,
    }
}

/// Reads a frame, and within it what `content` reads.
pub fn read<P: Spelling, S: Sink>(
    cursor: &mut Cursor,
    sink: &mut S,
    content: impl FnOnce(&mut Cursor, &mut S) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let start = cursor.offset();
    let length = u32::from_be_bytes(cursor.array("a frame's length")?);
    let text = format_args!("frame of {}", count(length, "byte"));
    sink.token(cursor.since(start), Role::Frame, Coding::Bytes, text);
    // What there is of a cut frame is still worth showing.
    let narrowed = cursor.narrow(length.into(), "a frame");
    if cursor.rest().starts_with(&HEADER_MAGIC) {
        header::<P>(cursor, sink)?;
    }
    content(cursor, sink)?;
    let outer_end = narrowed?;
    if !cursor.is_at_end() {
        let left = count(cursor.rest().len(), "byte");
        let message = format_args!("expected the end of the frame, found {left} more");
        return Err(Fault::invalid(cursor.ahead(), message));
    }
    cursor.widen(outer_end);
    Ok(())
}

fn header<P: Spelling>(cursor: &mut Cursor, sink: &mut impl Sink) -> Result<(), Fault> {
    let start = cursor.offset();
    let [_, _, flags @ .., a, b, c, d, high, low] = cursor.array::<10>("a THeader")?;
    let (flags, sequence) = (u16::from_be_bytes(flags), i32::from_be_bytes([a, b, c, d]));
    let size = u64::from(u16::from_be_bytes([high, low])) * 4;
    let text = format_args!("THeader of {size} bytes, flags {flags}, sequence {sequence}");
    sink.token(cursor.since(start), Role::Frame, Coding::Bytes, text);

    let outer_end = cursor.narrow(size, "a THeader")?;
    let start = cursor.offset();
    let id = cursor.varint("a protocol id")?;
    let name = if P::PROTOCOL == Protocol::Binary { "binary" } else { "compact" };
    if header_protocol(id) != Some(P::PROTOCOL) {
        let message = format_args!("expected the {name} protocol, found protocol id {id}");
        return Err(Fault::invalid(cursor.since(start), message));
    }
    if cursor.varint("a count of transforms")? != 0 {
        let message = "the content is transformed, as by zlib, and only plain content can be read";
        return Err(Fault::invalid(cursor.since(start), message));
    }
    let text = format_args!("{name} protocol, no transforms");
    sink.token(cursor.since(start), Role::Frame, Coding::Bytes, text);
    info(cursor, sink)?;
    cursor.widen(outer_end);
    Ok(())
}

/// Key-value headers and then padding. Readers skip from the first block that they do not know.
fn info(cursor: &mut Cursor, sink: &mut impl Sink) -> Result<(), Fault> {
    while cursor.clone().varint("") == Ok(INFO_KEY_VALUE) {
        let start = cursor.offset();
        cursor.varint("an info block")?;
        let pairs = cursor.varint("a count of headers")?;
        let text = format_args!("{}", count(pairs, "header"));
        sink.token(cursor.since(start), Role::Frame, Coding::Bytes, text);
        for _ in 0..pairs {
            for _key_then_value in 0..2 {
                let (span, text) = scalar::sized::<Compact>(cursor, sink)?;
                let text = format_args!("\"{}\"", text.escape_ascii());
                sink.token(span, Role::Value, Coding::Bytes, text);
            }
        }
    }
    match (cursor.ahead(), cursor.take_rest()) {
        (_, []) => {}
        (rest, bytes) if bytes.iter().all(|&byte| byte == 0) => {
            sink.token(rest, Role::Frame, Coding::Bytes, format_args!("padding"));
        }
        (rest, _) => sink.token(rest, Role::Value, Coding::Bytes, format_args!("an unknown block")),
    }
    Ok(())
}
