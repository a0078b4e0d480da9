//! The forms that put a length before each record: `len32`, `delimited` and `grpc`.

use crate::records::batch::{Batch, Piece};
use crate::records::error::Unwritable;
use crate::records::record::Record;
use crate::records::stream::{Ahead, Cut, Framing};
use crate::wire::Limit;
use crate::wire::compress::Compression;
use crate::wire::varint::{self, Malformed};

pub struct Len32;
pub struct Delimited;
pub struct Grpc;

const LEN32_ADVICE: &str = "It may be cut short, or not be len32: kcat writes that with -f \
                            '%R%s', with no \\n at the end.";
const ADVICE: &str = "It may be cut short, or be in another form than --read says.";

/// Where a record of `length` bytes behind a `header` ends, if all of it is there.
#[inline]
fn end_of(ahead: &Ahead<'_>, header: usize, length: u64) -> Result<usize, u64> {
    let size = length.saturating_add(header as u64);
    let fits = size <= ahead.bytes.len() as u64 && Limit::RecordSize.check(size).is_ok();
    if fits { Ok(size as usize) } else { Err(size) }
}

#[inline(always)]
fn take(ahead: &Ahead<'_>, header: usize, length: u64, advice: &str, batch: &mut Batch) -> Cut {
    match end_of(ahead, header, length) {
        Ok(end) => {
            batch.push(ahead.spot(), ahead.piece(header, end));
            Cut::Took(end)
        }
        Err(size) => ahead.wait_for(size, "a record", advice, batch),
    }
}

impl Len32 {
    pub fn write(record: &Record<'_>, out: &mut Vec<u8>) -> Result<(), Unwritable> {
        let length = record.value.map_or(Ok(-1), |value| i32::try_from(value.len()));
        out.extend_from_slice(&length.or(Err(Unwritable::TooLong))?.to_be_bytes());
        out.extend_from_slice(record.value.unwrap_or_default());
        Ok(())
    }
}

impl Framing for Len32 {
    #[inline(always)]
    fn cut_one(&mut self, ahead: Ahead<'_>, batch: &mut Batch) -> Cut {
        let Some(&length) = ahead.bytes.first_chunk() else {
            return ahead.wait_for(4, "a length", LEN32_ADVICE, batch);
        };
        match i32::from_be_bytes(length) {
            length @ 0.. => take(&ahead, 4, length as u64, LEN32_ADVICE, batch),
            -1 => {
                batch.push(ahead.spot(), Piece::Null);
                Cut::Took(4)
            }
            length => ahead
                .give_up(format_args!("expected a length, found {length}\n{LEN32_ADVICE}"), batch),
        }
    }
}

impl Delimited {
    pub fn write(record: &Record<'_>, out: &mut Vec<u8>) -> Result<(), Unwritable> {
        let value = record.value.ok_or(Unwritable::Tombstone)?;
        varint::write(value.len() as u64, out);
        out.extend_from_slice(value);
        Ok(())
    }
}

impl Framing for Delimited {
    #[inline(always)]
    fn cut_one(&mut self, ahead: Ahead<'_>, batch: &mut Batch) -> Cut {
        match varint::read(ahead.bytes) {
            Ok((length, header)) => take(&ahead, header, length, ADVICE, batch),
            Err(Malformed::Unfinished) => {
                ahead.wait_for(ahead.bytes.len() as u64 + 1, "a length", ADVICE, batch)
            }
            Err(Malformed::Overflow) => {
                let cause = "expected a length, found a varint of more than 64 bits";
                ahead.give_up(format_args!("{cause}\n{ADVICE}"), batch)
            }
        }
    }
}

impl Grpc {
    pub fn write(record: &Record<'_>, out: &mut Vec<u8>) -> Result<(), Unwritable> {
        let value = record.value.ok_or(Unwritable::Tombstone)?;
        let length = u32::try_from(value.len()).or(Err(Unwritable::TooLong))?;
        out.push(0);
        out.extend_from_slice(&length.to_be_bytes());
        out.extend_from_slice(value);
        Ok(())
    }
}

impl Framing for Grpc {
    fn cut_one(&mut self, ahead: Ahead<'_>, batch: &mut Batch) -> Cut {
        const HEADER: usize = 5;
        const PLAIN: u8 = 0;
        const COMPRESSED: u8 = 1;
        // gRPC-Web ends a reply with its trailers, which are not a message.
        const TRAILERS: [u8; 2] = [0x80, 0x81];

        let Some(&[flag, length @ ..]) = ahead.bytes.first_chunk::<HEADER>() else {
            return ahead.wait_for(HEADER as u64, "a frame header", ADVICE, batch);
        };
        if flag > COMPRESSED && !TRAILERS.contains(&flag) {
            let cause = format_args!("expected a gRPC flag, 00 or 01, found {flag:02x}\n{ADVICE}");
            return ahead.give_up(cause, batch);
        }
        let end = match end_of(&ahead, HEADER, u32::from_be_bytes(length).into()) {
            Ok(end) => end,
            Err(size) => return ahead.wait_for(size, "a frame", ADVICE, batch),
        };
        if flag == PLAIN {
            batch.push(ahead.spot(), ahead.piece(HEADER, end));
        } else if flag == COMPRESSED {
            // Only an HTTP header names the codec. Raw Snappy is the one in use that has no magic.
            let data = &ahead.bytes[HEADER..end];
            match Compression::by_magic(data).unwrap_or(Compression::Snappy).inflate(data) {
                Ok(message) => {
                    let value = batch.keep(Some(&message));
                    batch.push(ahead.spot(), value);
                }
                Err(why) => {
                    let cause = format_args!("the frame is marked as compressed, but: {why}");
                    batch.push_damage(ahead.spot(), cause, &ahead.bytes[..end]);
                }
            }
        }
        Cut::Took(end)
    }
}
