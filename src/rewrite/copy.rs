//! The run of a `prefix` command: each record goes to the output or to the rejects, or stops it.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::ops::ControlFlow;

use super::framer::Draft;
use super::guarded_output::GuardedOutput;
use super::reframer::{Conversion, Fate};
use crate::detect::{Detector, RunError};
use crate::records::{Batch, BrokenInput, Record, Rejects};
use crate::system::diagnostics;
use crate::wire::count;

/// Past this many, records that are kept or dropped are only counted.
const REPORTED: u64 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum OnError {
    /// End the run, and leave the -o file as it was
    Stop,
    /// Write the record as it is
    Keep,
    /// Leave the record out
    Drop,
}

pub struct Copier<'r> {
    job: Conversion,
    /// One for each side to change.
    detectors: &'r [Detector],
    out: GuardedOutput,
    rejects: Option<Rejects>,
    summary: Summary,
}

/// How many records met each fate.
pub struct Summary {
    verb: &'static str,
    on_error: OnError,
    converted: u64,
    tombstones: u64,
    empty: u64,
    unmapped: u64,
    unframed: u64,
    damaged: u64,
    is_stopped: bool,
}

type Flow = Result<ControlFlow<()>, RunError>;

impl<'r> Copier<'r> {
    pub fn new(
        job: Conversion,
        detectors: &'r [Detector],
        on_error: OnError,
        out: GuardedOutput,
        rejects: Option<Rejects>,
    ) -> Self {
        let verb = match job {
            Conversion::Strip => "stripped",
            Conversion::Add(_) => "prefixed",
            Conversion::Rewrite { .. } => "rewritten",
        };
        let [converted, tombstones, empty, unmapped, unframed, damaged] = [0; 6];
        let summary = Summary {
            verb,
            on_error,
            converted,
            tombstones,
            empty,
            unmapped,
            unframed,
            damaged,
            is_stopped: false,
        };
        Self { job, detectors, out, rejects, summary }
    }

    /// Copies a batch, and reports the records that cannot be converted.
    pub fn copy(&mut self, batch: &Batch) -> Flow {
        let detectors: Vec<_> = self.detectors.iter().map(|it| it.prepare(batch)).collect();
        let (mut draft, failures) = (Draft::default(), self.summary.failures());
        for record in batch.iter() {
            let flow = match record {
                Ok(record) => self.record(&detectors, &record, &mut draft)?,
                Err(damage) => self.damage(damage)?,
            };
            if flow.is_break() {
                self.summary.is_stopped = true;
                return Ok(flow);
            }
        }
        if let Some(rejects) = &mut self.rejects
            && self.summary.failures() > failures
        {
            rejects.settle()?;
        }
        self.out.output.settle(batch)?;
        Ok(ControlFlow::Continue(()))
    }

    #[inline]
    fn record(
        &mut self,
        detectors: &[Cow<'_, Detector>],
        record: &Record<'_>,
        draft: &mut Draft,
    ) -> Flow {
        match self.job.apply(detectors, record, draft)? {
            Fate::Converted => self.summary.converted += 1,
            Fate::Tombstone => self.summary.tombstones += 1,
            Fate::Empty => self.summary.empty += 1,
            Fate::Unmapped(why) => {
                self.summary.unmapped += 1;
                return self.failure(record, &why);
            }
            Fate::Unframed(why) => {
                self.summary.unframed += 1;
                return self.failure(record, &why);
            }
        }
        self.out.write(&draft.over(record))?;
        Ok(ControlFlow::Continue(()))
    }

    #[cold]
    fn failure(&mut self, record: &Record<'_>, why: &str) -> Flow {
        if self.summary.failures() <= REPORTED {
            diagnostics::error(format_args!("{}: {why}", record.place));
        }
        match (self.summary.on_error, &mut self.rejects) {
            (OnError::Stop, _) => return Ok(ControlFlow::Break(())),
            (OnError::Keep, _) => self.out.write(record)?,
            (OnError::Drop, Some(rejects)) => rejects.keep(record)?,
            (OnError::Drop, None) => {}
        }
        Ok(ControlFlow::Continue(()))
    }

    /// The output has no place for input that is no record, so `keep` needs the rejects for it.
    #[cold]
    fn damage(&mut self, damage: &BrokenInput) -> Flow {
        self.summary.damaged += 1;
        let goes_on = match self.summary.on_error {
            OnError::Stop => false,
            OnError::Keep => self.rejects.is_some() && !damage.hides_rest,
            OnError::Drop => !damage.hides_rest,
        };
        if self.summary.failures() <= REPORTED || !goes_on {
            diagnostics::error(damage);
        }
        if !goes_on {
            return Ok(ControlFlow::Break(()));
        }
        self.rejects.iter_mut().try_for_each(|rejects| rejects.keep_damage(damage))?;
        Ok(ControlFlow::Continue(()))
    }

    /// After a stop, files stay as they were. Otherwise the rejects are safe before the output
    /// takes the place of what may be the input.
    pub fn finish(self) -> Result<Summary, RunError> {
        if self.summary.is_stopped {
            self.out.output.abandon()?;
        } else {
            self.rejects.map(Rejects::finish).transpose()?;
            self.out.output.finish()?;
        }
        Ok(self.summary)
    }
}

impl Summary {
    const fn failures(&self) -> u64 {
        self.unmapped + self.unframed + self.damaged
    }

    pub const fn is_complete(&self) -> bool {
        self.failures() == 0
    }
}

impl Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sound = self.converted + self.tombstones + self.empty;
        if self.is_stopped {
            let advice = match self.on_error {
                OnError::Stop => "; --on-error keep or drop goes on past such a record",
                _ => {
                    "; input that is no record is passed only with --rejects, and if the next can be found"
                }
            };
            return write!(
                f,
                "stopped after {}{advice}",
                count(sound + self.failures() - 1, "record")
            );
        }
        let records = count(sound + self.unmapped + self.unframed, "record");
        write!(f, "{records}: {} {}", self.converted, self.verb)?;
        let fate = if self.on_error == OnError::Keep { "kept" } else { "dropped" };
        let others = [
            (self.tombstones, count(self.tombstones, "tombstone").to_string()),
            (self.empty, format!("{} empty", self.empty)),
            (self.unmapped, format!("{} unmapped and {fate}", self.unmapped)),
            (self.unframed, format!("{} unframed and {fate}", self.unframed)),
        ];
        others.iter().filter(|(n, _)| *n > 0).try_for_each(|(_, text)| write!(f, ", {text}"))?;
        // One place may be a batch of any number of records, and its own count cannot be trusted.
        if self.damaged > 0 {
            let places = count(self.damaged, "place");
            write!(f, "; input damaged in {places} was dropped, with all the records there")?;
        }
        Ok(())
    }
}
