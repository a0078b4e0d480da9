//! A copy's progress, as it is stored: for each partition of the target, a commit in a consumer
//! group there, whose metadata is JSON. So it lives and dies with that topic of that cluster.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::error::{CopyError, Result};
use super::job::CopyJob;
use super::route::Route;
use crate::records::{Commit, Commits, Partition};

const VERSION: u8 = 1;

/// A broker takes 4,096 bytes of metadata, most of which are for the marks.
const MOST_MAPPINGS: usize = 64;
const MOST_KEY_MAPPINGS: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checkpoint {
    #[serde(rename = "wirelens")]
    version: u8,
    /// A checksum of the source's cluster and topic, and of the scope.
    source: u32,
    /// The ID of the source's topic, if its cluster has told.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub topic_id: Option<String>,
    /// Over how many partitions records are spread by key, if they are.
    pub spread: Option<i32>,
    /// The offsets that the copy's records lie in.
    pub written: Range<i64>,
    /// Records from elsewhere may lie before or among them.
    pub shared: bool,
    /// A checksum of the flags that edit records.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flags: Option<u32>,
    /// Those of the ID map's entries that were used. The map may grow, but these must stay.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub mappings: BTreeSet<u32>,
    /// Those of them that keys have used.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub key_mappings: BTreeSet<u32>,
    /// By the source's partition. There is one, unless records are spread.
    pub marks: BTreeMap<i32, Mark>,
}

/// How far a partition of the source is copied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    pub first: i64,
    pub next: i64,
    pub sample: Option<Sample>,
    /// How many records `--on-error drop` has left out.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub dropped: u64,
    /// How many `--on-error keep` has written as they were.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub unconverted: u64,
}

impl Mark {
    pub const fn new(first: i64, next: i64, sample: Option<Sample>) -> Self {
        Self { first, next, sample, dropped: 0, unconverted: 0 }
    }

    /// Counts a record whose edit has failed.
    pub const fn note_failure(&mut self, is_kept: bool) {
        *if is_kept { &mut self.unconverted } else { &mut self.dropped } += 1;
    }
}

const fn is_zero(count: &u64) -> bool {
    *count == 0
}

/// The fingerprints of a record that was copied. A topic that was made anew has another there,
/// and a run with other edits would make another copy of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sample {
    pub offset: i64,
    /// A file does not keep it.
    pub source: Option<u32>,
    pub copy: u32,
}

/// By the target's partition.
pub type Checkpoints = BTreeMap<Partition, Checkpoint>;

impl Checkpoint {
    /// Of a partition to which nothing is copied yet, and which starts at `start`.
    pub fn new(job: &CopyJob, route: &Route, start: i64) -> Self {
        let topic = job.source.as_cluster().map_or("", |_| &route.source);
        Self {
            version: VERSION,
            source: crc32c::crc32c(
                format!("{}/{topic}{}", job.source.identity(), job.editor.scope.name).as_bytes(),
            ),
            topic_id: None,
            spread: route.scatters.then_some(route.target_partitions),
            written: start..start,
            shared: false,
            flags: None,
            mappings: BTreeSet::new(),
            key_mappings: BTreeSet::new(),
            marks: BTreeMap::new(),
        }
    }

    /// Takes the checksums of the entries that a key and its value have used.
    #[inline]
    pub fn note_mappings(&mut self, [key, value]: [Option<u32>; 2]) {
        let room = MOST_MAPPINGS.saturating_sub(self.mappings.len());
        self.mappings.extend(key.into_iter().chain(value).take(room));
        if self.key_mappings.len() < MOST_KEY_MAPPINGS {
            self.key_mappings.extend(key);
        }
    }

    pub fn has_progress(&self) -> bool {
        !self.written.is_empty() || self.marks.values().any(|mark| mark.next > mark.first)
    }

    pub fn is_ahead_of(&self, other: &Self) -> bool {
        let reach = |it: &Self| it.marks.values().map(|mark| i128::from(mark.next)).sum::<i128>();
        self.has_progress() && reach(self) > reach(other)
    }

    pub fn commit(&self) -> Commit {
        Commit {
            offset: self.written.end,
            metadata: serde_json::to_string(self).unwrap_or_default(),
        }
    }
}

pub fn parse(job: &CopyJob, commits: Commits) -> Result<Checkpoints> {
    let parse = |(slot, commit): (Partition, Commit)| {
        let own = Checkpoint::new(job, job.route_to(&slot), 0);
        match serde_json::from_str::<Checkpoint>(&commit.metadata) {
            Ok(found) if (found.version, found.source) == (own.version, own.source) => {
                Ok((slot, found))
            }
            _ => Err(CopyError::ForeignGroup(job.group.clone())),
        }
    };
    commits.into_iter().map(parse).collect()
}

pub fn mark_mut<'a>(
    job: &CopyJob,
    checkpoints: &'a mut Checkpoints,
    source: &Partition,
) -> Option<&'a mut Mark> {
    checkpoints.get_mut(&job.route(source).slot(source.number))?.marks.get_mut(&source.number)
}

pub fn mark(job: &CopyJob, checkpoints: &Checkpoints, source: &Partition) -> Option<Mark> {
    checkpoints.get(&job.route(source).slot(source.number))?.marks.get(&source.number).copied()
}
