//! Which records a target holds besides the copy's own, so that `--append` does not double any.

use std::collections::HashSet;

use super::align::{self, Digest};
use super::error::Result;
use super::job::CopyJob;
use super::route::Route;
use super::standing::is_forbidden;
use crate::records::{Ranges, Reach, Record};

/// Beyond this many records it keeps a sample, which still shows any overlap of some length.
const MOST: usize = 1 << 20;

#[derive(Default)]
pub struct Present {
    hashes: HashSet<u64>,
    /// Only hashes that end in so many zero bits are kept.
    zeros: u32,
}

impl Present {
    /// To a user who may not read the target, it holds nothing.
    pub fn within(job: &CopyJob, ranges: Ranges) -> Result<Self> {
        let mut present = Self::default();
        let read = job.target.read(ranges, Reach::Stable)?.drain(|item| {
            let (slot, _, record) = item?;
            present.add(hash(job.route_to(slot), record));
            Ok(())
        });
        read.or_else(|error| if is_forbidden(&error) { Ok(()) } else { Err(error) })?;
        Ok(present)
    }

    fn add(&mut self, hash: u64) {
        if hash.trailing_zeros() >= self.zeros
            && self.hashes.insert(hash)
            && self.hashes.len() > MOST
        {
            self.zeros += 1;
            self.hashes.retain(|hash| hash.trailing_zeros() >= self.zeros);
        }
    }

    #[inline]
    pub fn has(&self, route: &Route, record: &Record<'_>) -> bool {
        !self.hashes.is_empty() && self.hashes.contains(&hash(route, record))
    }
}

fn hash(route: &Route, record: &Record<'_>) -> u64 {
    let digest = Digest::of(0, 0, record);
    let timestamp = Some(digest.timestamp).filter(|_| !route.target_stamps);
    align::hash([(&route.target, digest.content(), timestamp)])
}
