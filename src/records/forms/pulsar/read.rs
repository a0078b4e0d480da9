//! Finding where each frame ends.

use super::layout::{self, BROKER_MAGIC, CHECKSUM_MAGIC, Topics, starts_with_magic};
use crate::records::batch::{Batch, Details};
use crate::records::frame::{Payload, Traced};
use crate::records::stream::{Ahead, Cut, Framing};
use crate::wire::{Cursor, Fault, Skim, Trace};

const ADVICE: &str = "It may be cut short, or be a message's payload alone, which needs no --read.";

/// How far to look for the end of a stored frame, which keeps a file of damaged ones linear.
const FRAMES_IN_A_PAYLOAD: usize = 32;

#[derive(Default)]
pub struct Pulsar(Topics);

impl Framing for Pulsar {
    fn cut_one(&mut self, ahead: Ahead<'_>, batch: &mut Batch) -> Cut {
        let frame = match frame_size(&ahead).map_err(|fault| ahead.retry_after(fault)) {
            Ok(size) => &ahead.bytes[..size],
            Err(Ok(size)) => return Cut::Needs(size),
            Err(Err(fault)) => return ahead.give_up(format_args!("{fault}\n{ADVICE}"), batch),
        };
        let read = layout::frame(frame, &mut self.0, &mut Skim, &mut |message, cursor, _| {
            let key = batch.keep(message.key.as_deref());
            let value = batch.keep(Some(cursor.take_rest()).filter(|_| !message.is_null));
            batch.push_detailed(ahead.spot(), Details { meta: message.meta, key, value });
            Ok(())
        });
        if let Err(fault) = read {
            batch.push_damage(ahead.spot(), format_args!("in this frame, {fault}"), frame);
        }
        Cut::Took(frame.len())
    }

    fn trace_one(&mut self, ahead: Ahead<'_>, payload: &mut Payload<'_>) -> Traced {
        let size = match frame_size(&ahead).map_err(|fault| ahead.retry_after(fault)) {
            Ok(size) => Some(size),
            Err(Ok(size)) => return Traced::Needs(size),
            Err(Err(_)) => None,
        };
        let (frame, mut records) = (&ahead.bytes[..size.unwrap_or(ahead.bytes.len())], 0);
        // Counted apart, since a fault in one payload hides the rest of a batch from the trace.
        let counted = layout::frame(frame, &mut self.0, &mut Skim, &mut |_, cursor, _| {
            records += 1;
            cursor.take_rest();
            Ok(())
        });
        let trace = Trace::of(frame, |sink| {
            layout::frame(frame, &mut self.0, sink, &mut |message, cursor, sink| {
                if message.is_null { Ok(()) } else { payload(&message.meta, cursor, sink) }
            })
        });
        match size {
            Some(_) => Traced::Frame { trace, records: records + u64::from(counted.is_err()) },
            None => Traced::Last(trace),
        }
    }
}

fn frame_size(ahead: &Ahead<'_>) -> Result<usize, Fault> {
    let mut cursor = Cursor::new(ahead.bytes);
    cursor.clone().take(5, "the start of a frame")?;
    if layout::is_sized(ahead.bytes) {
        let size = u32::from_be_bytes(cursor.array("a frame's size")?);
        cursor.take(size.into(), "a frame")?;
        return Ok(cursor.offset());
    }
    let unfinished = || Cursor::at(ahead.bytes, ahead.bytes.len()).short(1, "the rest of a frame");
    let end = end_by_checksum(&mut cursor, ahead.is_all);
    end.or(ahead.is_all.then_some(ahead.bytes.len())).ok_or_else(unfinished)
}

/// A stored frame has no size: it runs to the end of its file. Where several were joined, it ends
/// where its checksum holds, or if that is nowhere, before the first thing that looks like another.
fn end_by_checksum(cursor: &mut Cursor<'_>, is_all: bool) -> Option<usize> {
    let mut magic = cursor.array("a magic").ok()?;
    if magic == BROKER_MAGIC {
        let size = u32::from_be_bytes(cursor.array("a size").ok()?);
        cursor.take(size.into(), "broker metadata").ok()?;
        magic = cursor.array("a magic").ok()?;
    }
    let stored = u32::from_be_bytes(cursor.array("a checksum").ok()?);
    let rest = Some(cursor.rest()).filter(|_| magic == CHECKSUM_MAGIC)?;
    // Where a read happens to stop is no sign of an end, or the size of reads would matter.
    let could_start =
        |&at: &usize| is_all && at + 1 == rest.len() || starts_with_magic(&rest[at..]);
    let starts = memchr::memchr_iter(CHECKSUM_MAGIC[0], rest).filter(could_start);
    let (mut checked, mut computed, mut likely) = (0, 0, Vec::new());
    for end in starts.chain(is_all.then_some(rest.len())) {
        computed = crc32c::crc32c_append(computed, &rest[checked..end]);
        checked = end;
        if computed == stored && end > 0 {
            return Some(cursor.offset() + end);
        }
        // The magic, a checksum, the metadata's size and its first tag.
        if matches!(rest[end..], [0x0e, 0x01, _, _, _, _, 0, _, _, _, 0x0a, ..]) {
            likely.push(cursor.offset() + end);
        }
        if likely.len() > FRAMES_IN_A_PAYLOAD {
            return Some(likely[0]);
        }
    }
    likely.first().copied().filter(|_| is_all)
}
