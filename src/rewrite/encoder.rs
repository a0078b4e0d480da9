//! JSON values to payloads.

use serde_json::Value;

use super::framer::{Draft, NewPrefix};
use crate::detect::{Reading, RunError, header};
use crate::format::{EncodeError, Plan, Style};
use crate::prefix::Part;
use crate::records::Record;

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

impl Encoder<'_> {
    /// `record` with `value` encoded in place of its own.
    pub fn encode<'d>(
        &self,
        record: &Record<'d>,
        value: &Value,
        draft: &'d mut Draft,
    ) -> Result<Result<Record<'d>, EncodeError>, RunError> {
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
            (_, _, Err(misfit)) => return Ok(Err(misfit)),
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
