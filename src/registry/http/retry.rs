//! When to try again, and how long to wait first.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::message::Reply;
use super::options::Options;
use super::transport::{Failure, Outlook};
use crate::registry::error::Result;

/// Being throttled is normal in a long run, so it is borne for this many more tries than a fault.
const MORE_TRIES_WHEN_THROTTLED: u32 = 7;
/// A server that asks for more patience than this is taken to be down.
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(120);

pub struct Retries {
    most: u32,
    first_wait: Duration,
    longest_wait: Duration,
    /// Shared by all threads: one being throttled holds back the others too.
    not_before: Mutex<Instant>,
}

impl Retries {
    pub fn new(options: &Options) -> Result<Self> {
        Ok(Self {
            most: options.number("max.retries", 3)?,
            first_wait: options.milliseconds("retries.wait.ms", 250)?,
            longest_wait: options.milliseconds("retries.max.wait.ms", 20_000)?,
            not_before: Mutex::new(Instant::now()),
        })
    }

    /// Calls `attempt` until its outcome is final, or the tries are used up.
    pub fn run(&self, attempt: impl Fn() -> std::result::Result<Reply, Failure>) -> Result<Reply> {
        let mut retries = 0;
        loop {
            let not_before = *self.not_before.lock().unwrap_or_else(PoisonError::into_inner);
            std::thread::sleep(not_before.saturating_duration_since(Instant::now()));
            let outcome = attempt();
            let asked = outcome.as_ref().ok().and_then(|reply| reply.retry_after);
            if retries >= self.allowed(&outcome) || asked > Some(LONGEST_RETRY_AFTER) {
                return outcome.map_err(|failure| failure.error);
            }
            let wait = self.backoff(retries).max(asked.unwrap_or_default());
            if outcome.is_ok_and(|reply| is_throttled(&reply)) {
                let mut shared = self.not_before.lock().unwrap_or_else(PoisonError::into_inner);
                *shared = (Instant::now() + asked.unwrap_or(self.first_wait)).max(*shared);
            }
            std::thread::sleep(wait);
            retries += 1;
        }
    }

    fn allowed(&self, outcome: &std::result::Result<Reply, Failure>) -> u32 {
        match outcome {
            Ok(reply) if is_throttled(reply) && self.most > 0 => {
                self.most.saturating_add(MORE_TRIES_WHEN_THROTTLED)
            }
            Ok(Reply { status: 408 | 500 | 502..=504, .. }) => self.most,
            Ok(reply) if is_aws(reply, "ConcurrentModificationException") => self.most,
            Err(Failure { outlook: Outlook::Passing, .. }) => self.most,
            Err(Failure { outlook: Outlook::TimedOut, .. }) => self.most.min(1),
            Ok(_) | Err(Failure { outlook: Outlook::Lasting, .. }) => 0,
        }
    }

    /// Doubles with each retry, with jitter so that threads do not come back together.
    fn backoff(&self, retries: u32) -> Duration {
        let full = self.first_wait.saturating_mul(2u32.saturating_pow(retries));
        full.min(self.longest_wait).mul_f64(0.5 + fastrand::f64() / 2.0)
    }
}

fn is_throttled(reply: &Reply) -> bool {
    reply.status == 429 || is_aws(reply, "ThrottlingException")
}

/// AWS sends as 400 what others give a status of its own.
fn is_aws(reply: &Reply, exception: &str) -> bool {
    reply.status == 400 && reply.member("__type").is_some_and(|kind| kind.ends_with(exception))
}
