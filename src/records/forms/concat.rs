//! Values back to back, where only reading one shows its end.

use std::sync::Arc;

use crate::records::batch::Batch;
use crate::records::error::Unwritable;
use crate::records::record::Record;
use crate::records::stream::{Ahead, Cut, Framing};
use crate::wire::Fault;

/// The size of the value that some bytes start with. A `Truncated` fault asks for more of them.
pub type Measure = Arc<dyn Fn(&[u8]) -> Result<usize, Fault> + Send + Sync>;

const ADVICE: &str = "It may be cut short, or have been written with another schema.";

pub struct Concat(pub Measure);

impl Framing for Concat {
    fn cut_one(&mut self, ahead: Ahead<'_>, batch: &mut Batch) -> Cut {
        match self.0(ahead.bytes) {
            Ok(0) => {
                let cause = "values of this type take no bytes, so these bytes are not theirs";
                ahead.give_up(format_args!("{cause}; check the schema"), batch)
            }
            Ok(size) => {
                batch.push(ahead.spot(), ahead.piece(0, size));
                Cut::Took(size)
            }
            Err(fault) => match ahead.retry_after(fault) {
                Ok(size) => Cut::Needs(size),
                Err(fault) => ahead.give_up(format_args!("{fault}\n{ADVICE}"), batch),
            },
        }
    }
}

pub fn write(record: &Record<'_>, out: &mut Vec<u8>) -> Result<(), Unwritable> {
    match record.value.ok_or(Unwritable::Tombstone)? {
        [] => return Err(Unwritable::Vanishes),
        value => out.extend_from_slice(value),
    }
    Ok(())
}
