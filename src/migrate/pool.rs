//! Work on many items at once, within a bound.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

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
        let (next, outcomes) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        let tick = (self.progress)(stage, items.len());
        let worker = || {
            while let index = next.fetch_add(1, Relaxed)
                && let Some(item) = items.get(index)
            {
                let outcome = work(item).inspect_err(|_| next.store(items.len(), Relaxed));
                outcomes.lock().unwrap_or_else(PoisonError::into_inner).push((index, outcome));
                tick();
            }
        };
        let started = std::thread::scope(|scope| {
            (0..self.threads.min(items.len()))
                .try_for_each(|_| threads::builder().spawn_scoped(scope, worker).map(drop))
                .inspect_err(|_| next.store(items.len(), Relaxed))
        });
        started.map_err(MigrateError::Thread)?;
        let mut outcomes = outcomes.into_inner().unwrap_or_else(PoisonError::into_inner);
        outcomes.sort_by_key(|&(index, _)| index);
        outcomes.into_iter().map(|(_, outcome)| outcome).collect()
    }
}
