//! Where a message stands in a Pulsar topic, which has no offsets.

use std::fmt::{self, Display};

/// A message, or a batch of them, as BookKeeper stores it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct EntryId {
    pub ledger: i64,
    pub entry: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MessageId {
    pub entry: EntryId,
    pub partition: Option<i32>,
    pub batch_index: Option<i32>,
}

impl MessageId {
    /// `LEDGER:ENTRY[:PARTITION[:BATCH_INDEX]]`, as Java's client prints it: -1 stands for none.
    pub fn parse(text: &str) -> Option<Self> {
        let mut parts = text.split(':');
        let mut number = || parts.next()?.parse().ok().filter(|&number: &i64| number >= 0);
        let entry = EntryId { ledger: number()?, entry: number()? };
        let mut index = || match parts.next() {
            None | Some("-1") => Some(None),
            Some(text) => text.parse().ok().filter(|&index: &i32| index >= 0).map(Some),
        };
        let id = Self { entry, partition: index()?, batch_index: index()? };
        parts.next().is_none().then_some(id)
    }
}

impl Display for MessageId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let EntryId { ledger, entry } = self.entry;
        write!(f, "{ledger}:{entry}:{}", self.partition.unwrap_or(-1))?;
        self.batch_index.map_or(Ok(()), |index| write!(f, ":{index}"))
    }
}
