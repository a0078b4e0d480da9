//! Threads whose stack is deep enough for the nesting that the limits allow.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::thread::Builder;

use crate::wire::Limit;

const BASE_STACK: u64 = 8 << 20;
const STACK_A_DATA_LEVEL: u64 = 16 << 10;
const STACK_A_SCHEMA_LEVEL: u64 = 64 << 10;

/// How many cores this process may use.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Use this for every thread that reads payloads or schemas.
pub fn builder() -> Builder {
    let data = Limit::Nesting.max().saturating_mul(STACK_A_DATA_LEVEL);
    let schemas = Limit::SchemaNesting.max().saturating_mul(STACK_A_SCHEMA_LEVEL);
    let size = BASE_STACK.saturating_add(data).saturating_add(schemas);
    Builder::new().stack_size(size.try_into().unwrap_or(usize::MAX))
}

/// Works on `items` in so many `threads`, and gives the results in order. After an error no further
/// item is begun. The outer error is that of starting a thread.
pub fn map<'i, T: Sync, R: Send, E: Send>(
    threads: usize,
    items: &'i [T],
    work: impl Fn(&'i T) -> Result<R, E> + Sync,
) -> io::Result<Result<Vec<R>, E>> {
    let (next, outcomes) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
    let worker = || {
        while let index = next.fetch_add(1, Relaxed)
            && let Some(item) = items.get(index)
        {
            let outcome = work(item).inspect_err(|_| next.store(items.len(), Relaxed));
            outcomes.lock().unwrap_or_else(PoisonError::into_inner).push((index, outcome));
        }
    };
    std::thread::scope(|scope| {
        (0..threads.min(items.len()))
            .try_for_each(|_| builder().spawn_scoped(scope, worker).map(drop))
            .inspect_err(|_| next.store(items.len(), Relaxed))
    })?;
    let mut outcomes = outcomes.into_inner().unwrap_or_else(PoisonError::into_inner);
    outcomes.sort_by_key(|&(index, _)| index);
    Ok(outcomes.into_iter().map(|(_, outcome)| outcome).collect())
}
