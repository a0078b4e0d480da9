//! Values back to back, where only reading one shows its end.

use std::sync::Arc;

use crate::format::{DraftId, Drafts};
use crate::records::batch::Batch;
use crate::records::error::Unwritable;
use crate::records::record::Record;
use crate::records::stream::{Ahead, Cut, Framing};
use crate::system::threads;
use crate::wire::Fault;

/// Gives each input a ruler of its own, which may learn from that input's first values.
pub type Measure = Arc<dyn Fn() -> Ruler + Send + Sync>;

/// The size of the value that lies ahead. A `Truncated` fault asks for more bytes.
type Ruler = Box<dyn FnMut(&Ahead<'_>, Option<&mut Drafts>) -> Measured + Send>;

pub type Measured = Result<(usize, Option<DraftId>), Fault>;

const ADVICE: &str = "It may be cut short, or have been written with another schema.";

pub struct Concat {
    ruler: Ruler,
    /// Only one core can cut. With more, a quick pass leaves them most of the work.
    makes_drafts: bool,
}

impl Concat {
    pub fn new(measure: Measure) -> Self {
        Self { ruler: measure(), makes_drafts: threads::cores() == 1 }
    }
}

impl Framing for Concat {
    fn cut_one(&mut self, ahead: Ahead<'_>, batch: &mut Batch) -> Cut {
        match (self.ruler)(&ahead, batch.drafts.as_mut().filter(|_| self.makes_drafts)) {
            Ok((0, _)) => {
                let cause =
                    "values of this type have no bytes, so the input cannot consist of them";
                ahead.give_up(format_args!("{cause}; check the schema"), batch)
            }
            Ok((size, draft)) => {
                batch.push_drafted(ahead.spot(), ahead.piece(0, size), draft);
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
