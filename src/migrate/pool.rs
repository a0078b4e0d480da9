//! Work on many items at once, within a bound.

use super::error::{MigrateError, Result};
use crate::system::threads;

/// Is called once for each item that is done.
pub type Tick = Box<dyn Fn() + Sync>;

#[derive(Clone, Copy)]
pub struct Pool {
    /// Each thread makes one request at a time, so this also bounds the requests in flight.
    pub threads: usize,
    /// Starts to show a stage of so many items.
    pub progress: fn(&'static str, usize) -> Tick,
}

impl Pool {
    /// The results, in order. After an error no further item is begun.
    pub(super) fn map<T: Sync, R: Send>(
        self,
        stage: &'static str,
        items: &[T],
        work: impl Fn(&T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let tick = (self.progress)(stage, items.len());
        let work = |item| {
            let outcome = work(item);
            tick();
            outcome
        };
        threads::map(self.threads, items, work).map_err(MigrateError::Thread)?
    }
}
