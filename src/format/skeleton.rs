//! What `redact` must know of each format, so that it need name none.

use super::plan::Plan;
use super::schema::Format;
use crate::wire::varint;

const PROTOBUF_LENGTH_AND_BYTES: u64 = 2;
/// A field header with no delta, so that the field's ID follows it.
const COMPACT_STRING: u8 = 8;

impl Plan<'_> {
    /// The plan that finds where the values lie, whatever they are. JSON's layout needs no schema,
    /// and one that objects to a value would stop there.
    pub fn for_layout(self) -> Self {
        if self.format() == Some(Format::Json) { Self::Json(None) } else { self }
    }

    /// The tag and the length of an unknown field of this `number` that takes `size` bytes in all.
    /// `None` if there is none so small, or in a format whose tags cannot be text.
    pub fn padding(self, number: i64, size: usize) -> Option<Vec<u8>> {
        let (format, mut head) = (self.format()?, Vec::new());
        if format == Format::Protobuf {
            varint::write(number.cast_unsigned() << 3 | PROTOBUF_LENGTH_AND_BYTES, &mut head);
        } else if format == Format::ThriftCompact {
            head.push(COMPACT_STRING);
            varint::write_zigzag(number, &mut head);
        } else {
            return None;
        }
        let room = size.checked_sub(head.len())?;
        let width = (1..=room.min(5)).find(|width| (room - width) >> (7 * width) == 0)?;
        let group = |at| ((room - width) >> (7 * at)) as u8 & 0x7f | u8::from(at + 1 < width) << 7;
        head.extend((0..width).map(group));
        Some(head)
    }
}
