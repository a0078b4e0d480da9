//! JSON values to payloads.

use super::framer::{Draft, NewPrefix};
use crate::detect::{Reading, RunError, header};
use crate::format::{EncodeError, Plan, Style, json};
use crate::prefix::Part;
use crate::records::{BrokenInput, Place, Record};
use crate::wire::Fault;

/// What a JSON `null` stands for where the type itself can be null.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum NullMeans {
    /// The type's null, which has bytes
    Value,
    /// A record with no value
    Tombstone,
}

pub struct Encoder<'s> {
    pub plan: Plan<'s>,
    pub style: Style,
    pub null: Option<NullMeans>,
    pub target: Option<NewPrefix>,
}

/// Why a record has no payload.
#[derive(Debug, thiserror::Error)]
pub enum Unfit<'a> {
    #[error("{0}")]
    Damaged(&'a BrokenInput),
    #[error("{0}: not JSON: {1}")]
    NotJson(Place<'a>, Fault),
    #[error("{0}: {1}")]
    Misfit(Place<'a>, EncodeError),
}

impl Encoder<'_> {
    /// `record` with its value encoded.
    pub fn encode<'d>(
        &self,
        record: Result<Record<'d>, &'d BrokenInput>,
        draft: &'d mut Draft,
    ) -> Result<Result<Record<'d>, Unfit<'d>>, RunError> {
        let record = match &record {
            Ok(record) => record,
            Err(damage) => return Ok(Err(Unfit::Damaged(damage))),
        };
        let value = &match record.value.map(json::parse) {
            None => return Ok(Ok(*record)),
            Some(Err(fault)) => return Ok(Err(Unfit::NotJson(record.place, fault))),
            Some(Ok(value)) => value,
        };
        let mut body = Vec::new();
        let written = self.plan.write(self.style, value, &mut body);
        match (value.is_null(), self.null, written) {
            (true, Some(NullMeans::Tombstone), _) | (true, None, Err(_)) => {
                return Ok(Ok(Record { value: None, ..*record }));
            }
            (true, None, Ok(())) if matches!(self.plan, Plan::Avro(..) | Plan::Json(_)) => {
                return Err(RunError::Usage(format!(
                    "{}: null is a value of this type, and could also mean a tombstone; \
                     pass --null value or --null tombstone",
                    record.place
                )));
            }
            (true, None, Ok(())) => return Ok(Ok(Record { value: None, ..*record })),
            (_, _, Err(misfit)) => return Ok(Err(Unfit::Misfit(record.place, misfit))),
            (_, _, Ok(())) => {}
        }
        draft.reset();
        // A new ID replaces one in a header, which readers would take first.
        let old = self.target.and(header::prefix(record.meta, Part::Value).ok().flatten());
        let reading = Reading { plan: Ok(self.plan), ..Reading::new(&body, old) };
        draft.frame(record.meta, Part::Value, &reading, self.plan.format(), self.target)?;
        Ok(Ok(draft.over(record)))
    }
}
