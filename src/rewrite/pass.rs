//! One pass of `encode` over its input, which ends at the first line that makes no record.

use std::fmt::Display;
use std::ops::ControlFlow;

use super::encoder::Encoder;
use super::framer::Draft;
use super::guarded_output::GuardedOutput;
use super::restore::{Restored, Restorer, Unrestored};
use crate::detect::RunError;
use crate::records::{Batch, Input, Intake, Place, Record, map_in_order};
use crate::system::diagnostics;

pub enum Maker<'s> {
    Values(Encoder<'s>),
    Rows(Box<Restorer>),
}

pub struct Pass<'p> {
    /// Of the topic that the records are for.
    intake: Option<&'p Intake>,
    /// Without one, the records are only checked.
    out: Option<&'p mut GuardedOutput>,
    records: u64,
    is_whole: bool,
}

type Flow = Result<ControlFlow<()>, RunError>;

impl<'p> Pass<'p> {
    pub const fn new(intake: Option<&'p Intake>, out: Option<&'p mut GuardedOutput>) -> Self {
        Self { intake, out, records: 0, is_whole: true }
    }

    /// How many records there were, or `None` once a bad line has been reported.
    pub fn run(mut self, maker: &Maker<'_>, input: &mut Input) -> Result<Option<u64>, RunError> {
        match maker {
            Maker::Values(encoder) => self.values(encoder, input)?,
            Maker::Rows(restorer) => self.rows(restorer, input)?,
        }
        Ok(self.is_whole.then_some(self.records))
    }

    fn values(&mut self, encoder: &Encoder<'_>, input: &mut Input) -> Result<(), RunError> {
        let (bodies, mut draft) = (|batch: &Batch| encoder.bodies(batch), Draft::default());
        map_in_order(input, bodies, |batch, bodies| {
            for (record, body) in batch.iter().zip(bodies.iter()) {
                let flow = match encoder.encode(record, body, &mut draft)? {
                    Ok(record) => self.take(&record)?,
                    Err(unfit) => self.stop(unfit),
                };
                if flow.is_break() {
                    return Ok(flow);
                }
            }
            self.flush()
        })
    }

    fn rows(&mut self, restorer: &Restorer, input: &mut Input) -> Result<(), RunError> {
        let restore = |batch: &Batch| {
            let texts = batch.iter().map(|line| line.ok().and_then(|line| line.value));
            texts.map(|text| restorer.restore(text.unwrap_or_default())).collect::<Vec<_>>()
        };
        map_in_order(input, restore, |batch, restored| {
            for (line, restored) in batch.iter().zip(restored) {
                let flow = match (line, restored) {
                    (Err(damage), _) => self.stop(damage),
                    (_, Err(Unrestored::Run(error))) => return Err(error),
                    (Ok(line), Err(why)) => self.stop(format_args!("{}: {why}", line.place)),
                    (Ok(line), Ok(restored)) => self.take_row(restored, line.place)?,
                };
                if flow.is_break() {
                    return Ok(flow);
                }
            }
            self.flush()
        })
    }

    fn take_row(&mut self, mut row: Restored, line: Place<'_>) -> Flow {
        let had = row.meta.partition;
        row.meta.partition =
            match self.intake.map_or(Ok(had), |it| it.partition_for(row.key(), had)) {
                Ok(partition) => partition,
                Err(why) => return Ok(self.stop(format_args!("{line}: {why}"))),
            };
        self.take(&row.at(line))
    }

    #[inline]
    fn take(&mut self, record: &Record<'_>) -> Flow {
        if let Some(Err(why)) = self.intake.map(|intake| intake.admit(record)) {
            return Ok(self.stop(format_args!("{}: {why}", record.place)));
        }
        self.out.as_mut().map_or(Ok(()), |out| out.write(record))?;
        self.records += 1;
        Ok(ControlFlow::Continue(()))
    }

    fn stop(&mut self, why: impl Display) -> ControlFlow<()> {
        diagnostics::error(why);
        self.is_whole = false;
        ControlFlow::Break(())
    }

    fn flush(&mut self) -> Flow {
        self.out.as_mut().map_or(Ok(()), |out| out.output.flush())?;
        Ok(ControlFlow::Continue(()))
    }
}
