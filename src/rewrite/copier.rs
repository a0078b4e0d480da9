//! A `prefix` command that passes once over its input, into a file, a pipe or a topic.

use std::ops::ControlFlow;

use super::framer::Draft;
use super::guarded_output::GuardedOutput;
use super::reframer::Conversion;
use super::triage::{Step, Summary, Triage};
use crate::detect::{Detector, RunError};
use crate::records::Batch;

pub struct Copier<'r> {
    pub job: Conversion,
    /// One for each side to change.
    pub detectors: &'r [Detector],
    pub out: GuardedOutput,
    pub triage: Triage,
}

impl Copier<'_> {
    /// Copies a batch, and reports the records that cannot be converted.
    pub fn copy(&mut self, batch: &Batch) -> Result<ControlFlow<()>, RunError> {
        let detectors: Vec<_> = self.detectors.iter().map(|it| it.prepare(batch)).collect();
        let mut draft = Draft::default();
        for record in batch.iter() {
            let step = match &record {
                Ok(record) => {
                    self.triage.record(record, self.job.apply(&detectors, record, &mut draft)?)?
                }
                Err(damage) => self.triage.damage(damage)?,
            };
            match (step, record) {
                (Step::Stop, _) => return Ok(ControlFlow::Break(())),
                (Step::Write, Ok(record)) => self.out.write(&draft.over(&record))?,
                (Step::Write | Step::Skip, _) => {}
            }
        }
        self.triage.settle()?;
        self.out.output.flush()?;
        Ok(ControlFlow::Continue(()))
    }

    /// After a stop, files stay as they were. Otherwise the rejects are safe before the output
    /// takes the place of what may be the input.
    pub fn finish(self) -> Result<Summary, RunError> {
        let summary = self.triage.finish()?;
        if summary.is_stopped() {
            self.out.output.abandon()?;
        } else {
            self.out.output.finish()?;
        }
        Ok(summary)
    }
}
