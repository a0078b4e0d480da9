//! `scan --by`: records counted by something that each of them has.

use indexmap::IndexMap;

use super::jq::{Expression, Failure};
use super::row::{Row, Wanted};
use super::tally::{Spot, Tally};
use super::version::VersionSource;
use crate::wire::{JsonSink, Value};

pub enum Grouping {
    By(Expression),
    /// By a string, or by null for a record that has no version.
    Version(VersionSource),
}

/// By the JSON of what the records have.
pub type Groups<P> = IndexMap<Box<[u8]>, Tally<P>>;

impl Grouping {
    pub(super) fn wanted(&self) -> Wanted {
        match self {
            Self::By(expression) => expression.wanted(),
            Self::Version(source) => {
                Wanted::members(source.is_in_value().then_some("value").into_iter())
            }
        }
    }

    /// Counts a record once under each value that it has. `buffer` is free to use.
    #[inline]
    pub(super) fn count<'b>(
        &self,
        (row, wanted): (&Row<'_, '_>, Wanted),
        spot: Spot<'b>,
        groups: &mut Groups<Spot<'b>>,
        buffer: &mut Vec<u8>,
    ) -> Result<(), Failure> {
        let mut add = |json: &[u8]| match groups.get_mut(json) {
            Some(tally) if tally.last.0.number == spot.0.number => {}
            Some(tally) => tally.add(spot),
            None => groups.entry(json.into()).or_insert(Tally::empty(spot, Vec::new())).add(spot),
        };
        let is_tombstone = row.record.value.is_none();
        buffer.clear();
        match self {
            Self::By(expression) => {
                expression.check_key(row.key)?;
                row.write(wanted, buffer);
                match expression.outputs(buffer, &mut add) {
                    // An expression about the value is apt to fail where there is none.
                    Err(_) if is_tombstone || row.value.is_err() => add(b"null"),
                    outcome => outcome?,
                }
            }
            Self::Version(source) => match source.find(row.record, row.value.ok()) {
                Some(version) => {
                    JsonSink::append(Value::Text(&version), buffer);
                    add(buffer);
                }
                None if is_tombstone => {}
                None => add(b"null"),
            },
        }
        Ok(())
    }
}
