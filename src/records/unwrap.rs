//! Taking the wrappers of `--unwrap` off a batch's values.

use super::batch::{Batch, Details, Piece, Slot, Stored};
use super::forms::records;
use super::record::{BrokenInput, Meta, Spot};
use super::wrapper::Wrapper;
use crate::wire::Limit;

impl Batch {
    /// A value that is not wrapped so stays as it is, since a topic may hold both kinds.
    pub(super) fn unwrap_value(&mut self, index: usize, wrapper: Wrapper) {
        let content = self.slots[index].content;
        let piece = match content {
            Stored::Value(piece) | Stored::Drafted(piece, _) => piece,
            Stored::Detailed(details) => self.details[details].value,
            Stored::Damaged(_) => return,
        };
        let Some(wrapped) = self.bytes(piece) else { return };
        if let Err(over) = Limit::InflatedSize.check(self.made.len() as u64) {
            return self.spoil(index, over.to_string());
        }
        let Some(opened) = wrapper.open(wrapped) else {
            if wrapper.may_be_damaged(wrapped) {
                let name = wrapper.name();
                let cause = format!(
                    "its value is not whole {name}; if it is not compressed, read it without --unwrap"
                );
                self.spoil(index, cause);
            }
            return;
        };
        let value = self.keep(Some(&opened.value));
        match content {
            Stored::Detailed(details) => {
                self.details[details].value = value;
                self.details[details].meta.headers.extend(opened.headers);
            }
            _ => {
                let meta = Meta { headers: opened.headers, ..Meta::default() };
                self.slots[index].content = Stored::Detailed(self.details.len());
                self.details.push(Details { meta, key: Piece::Null, value });
            }
        }
    }

    /// Turns a record into damage. Rejects that are lines get it as one of `records`.
    #[cold]
    fn spoil(&mut self, index: usize, cause: String) {
        let (Slot { number, spot, .. }, mut bytes) = (self.slots[index], Vec::new());
        match self.iter().nth(index).and_then(Result::ok) {
            Some(record) if matches!(spot, Spot::Line(_)) || record.meta.partition.is_some() => {
                // Writing to memory does not fail.
                let _ = records::write(&record, &mut bytes);
                bytes.truncate(bytes.trim_ascii_end().len());
            }
            record => bytes.extend(record.and_then(|it| it.value).unwrap_or_default()),
        }
        let input = self.input.clone();
        self.slots[index].content = Stored::Damaged(self.damage.len());
        self.damage.push(BrokenInput { input, number, spot, cause, bytes, hides_rest: false });
    }
}
