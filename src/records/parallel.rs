//! The record loop: work on batches across cores, with the results delivered in input order.

use std::collections::BTreeMap;
use std::iter::{self, Fuse};
use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use super::batch::{Batch, FULL_BYTES};
use super::error::InputError;
use super::input::{Batches, Input};
use crate::system::{stdout, threads};

const MAX_WORKERS: usize = 8;

/// What the reader's turn of this number gave; `Ok(None)` is the end.
type Turn<B> = (u64, Result<Option<B>, InputError>);

/// Runs `work` on every batch of `input`, and hands each result to `deliver`, in order and on the
/// calling thread. `work` on the first batch ends before it starts on any other.
///
/// A result is delivered as soon as it is ready, even while the next read blocks, and a break or
/// an error returns without waiting for that read. A closed standard output is a break too.
pub fn map_in_order<T: Send, E: From<InputError>>(
    input: &mut Input,
    work: impl Fn(&Batch) -> T + Sync,
    mut deliver: impl FnMut(&Batch, T) -> Result<ControlFlow<()>, E>,
) -> Result<(), E> {
    edit_in_order(input, |batch| work(batch), |batch, value| deliver(batch, value))
}

/// Like [`map_in_order`], where both steps may take records out of the batch.
pub fn edit_in_order<T: Send, E: From<InputError>>(
    input: &mut Input,
    work: impl Fn(&mut Batch) -> T + Sync,
    mut deliver: impl FnMut(&mut Batch, T) -> Result<ControlFlow<()>, E>,
) -> Result<(), E> {
    let Some(mut reader) = input.take_reader() else { return Ok(()) };
    let mut deliver = |batch: &mut Batch, value: T| -> Result<_, E> {
        let flow = deliver(batch, value)?;
        Ok(if stdout::is_closed() { ControlFlow::Break(()) } else { flow })
    };
    let workers = threads::cores().min(MAX_WORKERS);
    let stays_here = workers == 1;
    let (mut batch, mut seen) = (Batch::default(), 0);
    // Threads would cost a small input more than they save.
    while stays_here || seen < FULL_BYTES / 2 {
        if !reader.fill(&mut batch)? {
            return Ok(());
        }
        batch.finish_unpacking();
        if !stays_here {
            seen += batch.iter().flatten().map(|it| it.value.map_or(1, <[u8]>::len)).sum::<usize>();
        }
        let value = work(&mut batch);
        if deliver(&mut batch, value)?.is_break() {
            return Ok(());
        }
    }
    across_cores(reader, workers, work, deliver)
}

fn across_cores<T: Send, E: From<InputError>>(
    reader: Batches,
    workers: usize,
    work: impl Fn(&mut Batch) -> T + Sync,
    mut deliver: impl FnMut(&mut Batch, T) -> Result<ControlFlow<()>, E>,
) -> Result<(), E> {
    // A fixed set of batches goes round: reader, worker, delivery. That bounds every queue.
    let (spare, spares) = mpsc::channel();
    for _ in 0..workers + 4 {
        let _ = spare.send(Batch::default());
    }
    // A worker that reads its own batch finds it in its cache, and waits for no other thread.
    let (jobs, dismissal) = if reader.is_live() {
        read_ahead(turns(reader, spares)).map(|(jobs, dismissal)| (jobs, Some(dismissal)))?
    } else {
        (turns(reader, spares), None)
    };
    let jobs = Mutex::new(jobs.fuse());
    thread::scope(|scope| {
        // However the delivery ends, dropping these ends the workers' wait for a job.
        let (spare, _dismissal) = (spare, dismissal);
        let (result, results) = mpsc::channel();
        for _ in 0..workers {
            let (jobs, work, result) = (&jobs, &work, result.clone());
            let working =
                threads::builder().spawn_scoped(scope, move || serve(jobs, work, &result));
            working.map_err(InputError::Thread)?;
        }
        drop(result);
        let (mut early, mut due) = (BTreeMap::new(), 0);
        for outcome in results {
            let (turn, outcome) = outcome.unwrap_or_else(|bug| panic::resume_unwind(bug));
            early.insert(turn, outcome);
            while let Some(outcome) = early.remove(&due) {
                let Some((mut batch, value)) = outcome? else { return Ok(()) };
                if deliver(&mut batch, value)?.is_break() {
                    return Ok(());
                }
                let _ = spare.send(batch);
                due += 1;
            }
        }
        Ok(())
    })
}

/// A turn, or a panic on its way to the calling thread, which would otherwise wait for ever.
type Message<B> = thread::Result<Turn<B>>;

type Jobs = Box<dyn Iterator<Item = Message<Batch>> + Send>;

/// Fills each spare batch as it is asked for, up to the end or the first failure.
fn turns(mut reader: Batches, spares: Receiver<Batch>) -> Jobs {
    let (mut turns, mut goes_on) = (0.., true);
    Box::new(iter::from_fn(move || {
        let (turn, mut batch) = (turns.next().filter(|_| goes_on)?, spares.recv().ok()?);
        let filled = panic::catch_unwind(AssertUnwindSafe(|| reader.fill(&mut batch)));
        goes_on = matches!(filled, Ok(Ok(true)));
        Some(filled.map(|filled| (turn, filled.map(|any| any.then_some(batch)))))
    }))
}

/// Moves the reading to a thread that is not scoped, as it may be blocked when all else is done.
fn read_ahead(mut jobs: Jobs) -> Result<(Jobs, Dismissal), InputError> {
    let (job, queue) = mpsc::channel();
    let dismissal = Dismissal(job.clone());
    let forward = move || jobs.all(|next| job.send(Some(next)).is_ok());
    threads::builder().spawn(forward).map_err(InputError::Thread)?;
    Ok((Box::new(queue.into_iter().map_while(|job| job)), dismissal))
}

/// Ends the queue of jobs, which would stay open while the reading thread lives.
struct Dismissal(Sender<Option<Message<Batch>>>);

impl Drop for Dismissal {
    fn drop(&mut self) {
        let _ = self.0.send(None);
    }
}

fn serve<T>(
    jobs: &Mutex<Fuse<Jobs>>,
    work: impl Fn(&mut Batch) -> T,
    result: &Sender<Message<(Batch, T)>>,
) {
    let next = || jobs.lock().ok()?.next();
    let finish = |mut batch: Batch| {
        batch.finish_unpacking();
        let value = work(&mut batch);
        (batch, value)
    };
    while let Some(message) = next() {
        let message = message.and_then(|(turn, read)| {
            panic::catch_unwind(AssertUnwindSafe(|| (turn, read.map(|batch| batch.map(finish)))))
        });
        if result.send(message).is_err() {
            return;
        }
    }
}
