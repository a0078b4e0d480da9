//! What becomes of a record that cannot be converted: it is kept, dropped, or stops the run.

use std::fmt::{self, Display};

use super::reframer::{Conversion, Fate};
use crate::records::{BrokenInput, OutputError, Record, Rejects};
use crate::system::diagnostics;
use crate::wire::count;

/// Past this many, records that are kept or dropped are only counted.
const REPORTED: u64 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum OnError {
    /// Stop, and leave the output file unchanged
    Stop,
    /// Write the record as it is
    Keep,
    /// Leave the record out
    Drop,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Write,
    Skip,
    Stop,
}

pub struct Triage {
    rejects: Option<Rejects>,
    has_unsettled_rejects: bool,
    pub(super) summary: Summary,
}

/// How many records met each fate.
#[derive(Clone, Copy)]
pub struct Summary {
    verb: &'static str,
    on_error: OnError,
    converted: u64,
    tombstones: u64,
    empty: u64,
    unmapped: u64,
    unframed: u64,
    unjudged: u64,
    damaged: u64,
    is_stopped: bool,
}

impl OnError {
    /// What a record is that does not stop the run.
    pub const fn fate(self) -> Option<&'static str> {
        match self {
            Self::Stop => None,
            Self::Keep => Some("kept"),
            Self::Drop => Some("dropped"),
        }
    }
}

impl Triage {
    /// `conversion` is that of a `prefix` command.
    pub fn new(
        conversion: Option<&Conversion>,
        on_error: OnError,
        rejects: Option<Rejects>,
    ) -> Self {
        let verb = match conversion {
            None => "copied",
            Some(Conversion::Strip) => "stripped",
            Some(Conversion::Add(..)) => "prefixed",
            Some(Conversion::Rewrite(_)) => "rewritten",
        };
        let [converted, tombstones, empty, unmapped, unframed, unjudged, damaged] = [0; 7];
        let summary = Summary {
            verb,
            on_error,
            converted,
            tombstones,
            empty,
            unmapped,
            unframed,
            unjudged,
            damaged,
            is_stopped: false,
        };
        Self { rejects, has_unsettled_rejects: false, summary }
    }

    #[inline]
    pub(super) fn record(&mut self, record: &Record<'_>, fate: Fate) -> Result<Step, OutputError> {
        *match fate {
            Fate::Converted => &mut self.summary.converted,
            Fate::Tombstone => &mut self.summary.tombstones,
            Fate::Empty => &mut self.summary.empty,
            Fate::Unmapped(_) => &mut self.summary.unmapped,
            Fate::Unframed(_) => &mut self.summary.unframed,
            Fate::Unjudged(_) => &mut self.summary.unjudged,
            Fate::Unselected => return Ok(Step::Skip),
        } += 1;
        fate.failure().map_or(Ok(Step::Write), |why| self.failure(record, why))
    }

    #[cold]
    fn failure(&mut self, record: &Record<'_>, why: &str) -> Result<Step, OutputError> {
        if self.summary.failures() <= REPORTED {
            diagnostics::error(format_args!("{}: {why}", record.place));
        }
        Ok(match self.summary.on_error {
            OnError::Stop => self.stop(),
            OnError::Keep => Step::Write,
            OnError::Drop => {
                self.has_unsettled_rejects = true;
                self.rejects.iter_mut().try_for_each(|rejects| rejects.keep(record))?;
                Step::Skip
            }
        })
    }

    /// The output has no place for input that is no record, so `keep` needs the rejects for it.
    #[cold]
    pub(super) fn damage(&mut self, damage: &BrokenInput) -> Result<Step, OutputError> {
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
            return Ok(self.stop());
        }
        self.has_unsettled_rejects = true;
        self.rejects.iter_mut().try_for_each(|rejects| rejects.keep_damage(damage))?;
        Ok(Step::Skip)
    }

    const fn stop(&mut self) -> Step {
        self.summary.is_stopped = true;
        Step::Stop
    }

    /// Call before anyone sees the output go on without what was dropped.
    pub(super) fn settle(&mut self) -> Result<(), OutputError> {
        let is_due = std::mem::take(&mut self.has_unsettled_rejects);
        self.rejects.iter_mut().filter(|_| is_due).try_for_each(Rejects::settle)
    }

    /// After a stop, a file of rejects that appears whole does not appear.
    pub fn finish(self) -> Result<Summary, OutputError> {
        self.rejects.filter(|_| !self.summary.is_stopped).map(Rejects::finish).transpose()?;
        Ok(self.summary)
    }
}

impl Summary {
    const fn failures(&self) -> u64 {
        self.unmapped + self.unframed + self.unjudged + self.damaged
    }

    pub const fn is_stopped(&self) -> bool {
        self.is_stopped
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
                OnError::Stop => "; to continue past such a record, pass --on-error keep or drop",
                _ => {
                    "; the input is damaged here. To continue, pass --rejects and --on-error \
                     drop, which works only if the next record can be found"
                }
            };
            return write!(
                f,
                "stopped after {}{advice}",
                count(sound + self.failures() - 1, "record")
            );
        }
        let records = count(sound + self.unmapped + self.unframed + self.unjudged, "record");
        write!(f, "{records}: {} {}", self.converted, self.verb)?;
        let fate = self.on_error.fate().unwrap_or_default();
        let others = [
            (self.tombstones, count(self.tombstones, "tombstone").to_string()),
            (self.empty, format!("{} empty", self.empty)),
            (self.unmapped, format!("{} unmapped and {fate}", self.unmapped)),
            (self.unframed, format!("{} unframed and {fate}", self.unframed)),
            (self.unjudged, format!("{} not judged and {fate}", self.unjudged)),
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
