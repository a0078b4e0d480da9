//! Waiting out a lost broker.

use std::thread;
use std::time::{Duration, Instant};

use super::error::{CopyError, Result};
use super::job::CopyJob;
use crate::records::Cluster;
use crate::system::diagnostics;

pub const PAUSE: Duration = Duration::from_millis(300);

pub struct Patience {
    limit: Duration,
    failing_since: Option<Instant>,
    /// The last warning since then, which is not repeated.
    told: String,
}

impl Patience {
    pub fn of(job: &CopyJob) -> Self {
        let cluster = job.target.as_cluster().or(job.source.as_cluster());
        let limit = cluster.filter(|_| !job.terms.follows).map(Cluster::delivery_timeout);
        Self { limit: limit.unwrap_or(Duration::MAX), failing_since: None, told: String::new() }
    }

    /// Returns after a pause, and a warning that ends in `next`, if another try is worth it.
    pub fn bear(&mut self, error: CopyError, next: &str) -> Result<()> {
        let since = self.failing_since.get_or_insert_with(Instant::now);
        if !matches!(&error, CopyError::Kafka(it) if it.may_pass()) || since.elapsed() > self.limit
        {
            return Err(error);
        }
        let warning = format!("{error}\n{next}");
        if warning != self.told {
            diagnostics::warning(&warning);
            self.told = warning;
        }
        thread::sleep(PAUSE);
        Ok(())
    }

    pub fn renew(&mut self) {
        self.failing_since = None;
        self.told.clear();
    }
}

impl CopyJob {
    /// For a stage that can be repeated from its start.
    pub fn outlast<T>(&self, stage: impl Fn() -> Result<T>) -> Result<T> {
        let mut patience = Patience::of(self);
        loop {
            match stage() {
                Ok(done) => return Ok(done),
                Err(error) => patience.bear(error, "Trying again.")?,
            }
        }
    }
}
