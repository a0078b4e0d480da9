//! The record loop of a command that selects. The command sees only what is kept, and all that
//! could not be judged is reported here.

use std::ops::ControlFlow;

use super::selector::{Choice, Selector, Telling};
use crate::decode::decoder::Scratch;
use crate::detect::RunError;
use crate::records::{Batch, Input, InputError, edit_in_order};
use crate::system::diagnostics;
use crate::wire::count;

/// What became of the records that a search has read.
#[derive(Default)]
pub struct Search {
    pub matched: u64,
    pub left_out: u64,
    /// Tombstones that an expression fails on.
    valueless: u64,
    unjudged: u64,
}

/// For each slot of a batch up to an error: the choice, or `None` for damage, which is no record.
#[derive(Default)]
struct Sifted {
    choices: Vec<Option<Choice>>,
    error: Option<RunError>,
}

impl Selector {
    /// Like [`crate::records::map_in_order`], on batches that hold only the selected records.
    pub fn map_in_order<T: Send, E: From<InputError> + From<RunError>>(
        &self,
        input: &mut Input,
        work: impl Fn(&Batch) -> T + Sync,
        mut deliver: impl FnMut(&Batch, T) -> Result<ControlFlow<()>, E>,
    ) -> Result<Search, E> {
        let work = |batch: &mut Batch, sifted: &Sifted| {
            if !self.is_idle() {
                batch.retain(|slot| sifted.choices.get(slot).is_some_and(|it| self.passes(it)));
            }
            work(batch)
        };
        // Only in their order is it known which matches are the first.
        let sift = |batch: &mut Batch| {
            let sifted = self.sift(batch);
            (self.max.is_none().then(|| work(batch, &sifted)), sifted)
        };
        let mut search = Search::default();
        edit_in_order(input, sift, |batch, (done, mut sifted)| -> Result<_, E> {
            let is_enough = self.take_in(&mut sifted, &mut search);
            let done = done.unwrap_or_else(|| work(batch, &sifted));
            let flow = deliver(batch, done)?;
            match sifted.error {
                _ if is_enough => Ok(ControlFlow::Break(())),
                Some(error) => Err(error.into()),
                None => Ok(flow),
            }
        })?;
        self.conclude(&search)?;
        Ok(search)
    }

    fn sift(&self, batch: &Batch) -> Sifted {
        if self.is_idle() {
            return Sifted::default();
        }
        let (values, mut scratch) = (self.decoder.values.prepare(batch), Scratch::default());
        let mut choices = Vec::with_capacity(batch.iter().len());
        let error = batch.iter().find_map(|record| {
            let choice = record.ok().map(|record| self.choose_with(&values, &record, &mut scratch));
            choice.transpose().map(|choice| choices.push(choice)).err()
        });
        Sifted { choices, error }
    }

    const fn passes(&self, choice: &Option<Choice>) -> bool {
        match choice {
            None | Some(Choice::Kept) => true,
            Some(Choice::Bad(_)) => matches!(self.telling, Telling::ByCommand),
            Some(Choice::Left | Choice::Valueless | Choice::Unjudged(_)) => false,
        }
    }

    /// Counts and reports the choices. With the last match that is wanted, it drops the rest and
    /// returns true.
    fn take_in(&self, sifted: &mut Sifted, search: &mut Search) -> bool {
        let last = sifted.choices.iter().position(|choice| {
            match choice {
                None => {}
                Some(Choice::Kept) => search.matched += 1,
                Some(Choice::Left) => search.left_out += 1,
                Some(Choice::Valueless) => search.valueless += 1,
                Some(Choice::Bad(problem) | Choice::Unjudged(problem)) => {
                    search.unjudged += 1;
                    if self.telling == Telling::PlaceOnly {
                        let why = "the filter cannot be applied to it; `wirelens decode` says why";
                        diagnostics::error(format_args!("{}: {why}", problem.record));
                    } else if !self.passes(choice) {
                        diagnostics::error(problem);
                    }
                }
            }
            Some(search.matched) == self.max
        });
        last.inspect(|last| sifted.choices.truncate(last + 1)).is_some()
    }

    /// Says what a user could miss.
    fn conclude(&self, search: &Search) -> Result<(), RunError> {
        let Search { matched, left_out, valueless, unjudged } = *search;
        if unjudged > 0 {
            let records = count(unjudged, "record");
            diagnostics::note(format_args!("{records} could not be judged, and may match too"));
        }
        if valueless > 0 {
            let tombstones = count(valueless, "tombstone");
            diagnostics::note(format_args!("left out {tombstones}, on which --where fails"));
        }
        self.check_paths(matched > 0 || unjudged > 0)?;
        if matched == 0 && left_out > 0 {
            let key = self.other_key.get().filter(|_| self.telling != Telling::PlaceOnly);
            let key = key.map(|key| format!("; one has the key {key}"));
            let (records, key) = (count(left_out, "record"), key.unwrap_or_default());
            diagnostics::note(format_args!("no match among {records}{key}"));
        }
        Ok(())
    }

    /// Fails if a path leads nowhere in any record so far, unless the search `has_results`.
    pub fn check_paths(&self, has_results: bool) -> Result<(), RunError> {
        self.expressions().try_for_each(|expression| expression.check_paths(has_results))
    }
}

impl Search {
    /// Whether every record could be judged.
    pub const fn is_whole(&self) -> bool {
        self.unjudged == 0
    }
}
