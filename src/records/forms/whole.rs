//! Inputs that are one record: `raw` and `hexdump`.

use std::convert::Infallible;
use std::fmt::Display;

use crate::records::batch::Batch;
use crate::records::record::Spot;
use crate::records::stream::{Ahead, Cut, Framing};
use crate::wire::Limit;

pub enum Whole<E> {
    Raw,
    /// Text, and how to get the payload out of it.
    Text(fn(&[u8]) -> Result<Vec<u8>, E>),
}

impl Whole<Infallible> {
    pub const RAW: Self = Self::Raw;
}

impl<E: Display> Framing for Whole<E> {
    fn cut_one(&mut self, ahead: Ahead<'_>, batch: &mut Batch) -> Cut {
        let size = ahead.bytes.len();
        if let Err(over) = Limit::RecordSize.check(size as u64) {
            let cause =
                format_args!("{over}\nIf it holds many records, name their form with --read.");
            batch.push_damage(Spot::Whole, cause, ahead.bytes).hides_rest = !ahead.is_all;
            return Cut::Ends;
        }
        if !ahead.is_all {
            return Cut::Needs(size + 1);
        }
        let value = match self {
            Self::Raw => Ok(ahead.piece(0, size)),
            Self::Text(read) => read(ahead.bytes).map(|payload| batch.keep(Some(&payload))),
        };
        match value {
            Ok(value) => batch.push(Spot::Whole, value),
            Err(cause) => drop(batch.push_damage(Spot::Whole, cause, ahead.bytes)),
        }
        Cut::Ends
    }

    fn cut_nothing(&mut self, batch: &mut Batch) {
        let empty = batch.keep(Some(&[]));
        batch.push(Spot::Whole, empty);
    }
}
