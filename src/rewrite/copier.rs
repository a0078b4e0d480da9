//! A `prefix` command that passes once over its input, into a file, a pipe or a topic.

use std::ops::ControlFlow;

use super::framer::{Draft, Drafts};
use super::guarded_output::GuardedOutput;
use super::reframer::{Conversion, Fate};
use super::triage::{Step, Summary, Triage};
use crate::detect::{Detector, RunError};
use crate::records::Batch;

/// What became of the records of one batch. Any core can work that out.
pub struct Converted {
    /// Those that were not simply converted, by their index, up to the first error.
    exceptions: Vec<(usize, Result<Fate, RunError>)>,
    drafts: Drafts,
}

impl Conversion {
    /// There is one of `detectors` for each side to change.
    pub fn apply_to_all(&self, detectors: &[Detector], batch: &Batch) -> Converted {
        let detectors: Vec<_> = detectors.iter().map(|it| it.prepare(batch)).collect();
        let (mut draft, mut drafts) = (Draft::default(), Drafts::for_batch(batch));
        let mut exceptions = Vec::new();
        for record in batch.iter() {
            let (Ok(record), index) = (&record, drafts.count()) else { continue };
            match self.apply(&detectors, record, &mut draft) {
                Ok(Fate::Converted) => {}
                Ok(fate) => exceptions.push((index, Ok(fate))),
                Err(error) => {
                    exceptions.push((index, Err(error)));
                    break;
                }
            }
            drafts.push(&mut draft);
        }
        Converted { exceptions, drafts }
    }
}

pub struct Copier {
    pub out: GuardedOutput,
    pub triage: Triage,
}

impl Copier {
    /// Copies a batch, and reports the records that could not be converted.
    pub fn copy(&mut self, batch: &Batch, done: Converted) -> Result<ControlFlow<()>, RunError> {
        let (mut exceptions, mut index) = (done.exceptions.into_iter().peekable(), 0);
        for record in batch.iter() {
            let step = match &record {
                Ok(record) => {
                    let step = match exceptions.next_if(|(at, _)| *at == index) {
                        Some((_, fate)) => self.triage.record(record, fate?)?,
                        None => self.triage.record(record, Fate::Converted)?,
                    };
                    if step == Step::Write {
                        self.out.write(&done.drafts.over(index, record))?;
                    }
                    index += 1;
                    step
                }
                Err(damage) => self.triage.damage(damage)?,
            };
            if step == Step::Stop {
                return Ok(ControlFlow::Break(()));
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
