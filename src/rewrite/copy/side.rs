//! The source or the target: a cluster, or a file in the `records` form.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::error::Result;
use crate::records::{
    Batch, BrokenInput, Clues, Cluster, FileOptions, Form, Input, InputError, Offsets, Origin,
    Partition, Ranges, Reach, Record, TopicConfig, TopicIds, TopicReader, Watcher,
};
use crate::system::interrupt;

pub enum Side {
    Cluster { cluster: Box<Cluster>, uncommitted: bool },
    File(RecordsFile),
}

/// In a file, a record's offset is its number within its partition, from 0.
pub struct RecordsFile {
    pub path: PathBuf,
    /// Stands in as the topic of records that name none.
    pub name: Arc<str>,
    pub partitions: BTreeMap<Partition, Stretch>,
    /// Some record names no partition, and counts as one of partition 0.
    pub has_unplaced: bool,
    /// Of its first record, which stays as the file grows.
    fingerprint: u32,
}

/// A file's records of one partition.
pub struct Stretch {
    pub records: i64,
    /// The offset that the first had in its topic.
    pub first: Option<i64>,
    /// That of the last, and its fingerprint.
    pub last: Option<(i64, u32)>,
}

/// Ranges of offsets, as they are read.
pub struct Feed {
    reader: Reader,
    watcher: Option<Arc<dyn Watcher>>,
    read: u64,
    /// How many the feeds before it have shown, of the `total`.
    earlier: u64,
    total: Option<u64>,
}

enum Reader {
    Nothing,
    Topics(Box<TopicReader>, Box<Batch>),
    File { input: Box<Input>, name: Arc<str>, left: Ranges, seen: Offsets },
}

pub type Item<'a> = Result<(&'a Partition, i64, &'a Record<'a>), &'a BrokenInput>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    Flowing,
    Idle,
    Ended,
}

/// Tells a record from another at the same offset. It is stored, so it must stay as it is.
#[inline]
pub fn fingerprint(record: &Record<'_>) -> u32 {
    let time = record.meta.timestamp.unwrap_or(-1).to_be_bytes();
    let headers = record.meta.headers.iter().map(|header| header.value.as_deref());
    let parts = headers.chain([record.key, record.value]).flatten();
    parts.fold(crc32c::crc32c(&time), crc32c::crc32c_append)
}

pub fn offsets_in(ranges: &Ranges) -> u64 {
    ranges.values().map(|it| (it.end - it.start).max(0) as u64).sum()
}

impl Side {
    pub fn cluster(cluster: Cluster, uncommitted: bool) -> Self {
        Self::Cluster { cluster: cluster.into(), uncommitted }
    }

    /// A file that need not be there yet, if it `is_target`.
    pub fn file(path: &Path, is_target: bool) -> Result<Self> {
        let (name, partitions) = (path.display().to_string().into(), BTreeMap::new());
        let mut file = RecordsFile {
            path: path.into(),
            name,
            partitions,
            has_unplaced: false,
            fingerprint: 0,
        };
        if !is_target || path.exists() {
            let mut input = file.open()?;
            while let Some(batch) = input.next_batch()? {
                for record in batch.iter() {
                    file.count(&record?);
                }
            }
        }
        Ok(Self::File(file))
    }

    pub fn as_cluster(&self) -> Option<&Cluster> {
        match self {
            Self::Cluster { cluster, .. } => Some(cluster),
            Self::File(_) => None,
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::Cluster { cluster, .. } => cluster.address().to_string(),
            Self::File(file) => file.name.to_string(),
        }
    }

    /// What stays the same from run to run, under whichever name.
    pub(super) fn identity(&self) -> String {
        match self {
            Self::Cluster { cluster, .. } => cluster.identity(),
            Self::File(file) => format!("file-{:08x}", file.fingerprint),
        }
    }

    /// Each with its number of partitions.
    pub(super) fn topics(&self) -> BTreeMap<Arc<str>, i32> {
        match self {
            Self::Cluster { cluster, .. } => cluster.topics(),
            Self::File(file) => {
                file.partitions.keys().map(|at| (at.topic.clone(), at.number + 1)).collect()
            }
        }
    }

    pub(super) fn configs(&self, topics: &[Arc<str>]) -> BTreeMap<Arc<str>, TopicConfig> {
        self.as_cluster().map(|cluster| cluster.configs(topics)).unwrap_or_default()
    }

    /// A topic that is not there holds nothing.
    pub(super) fn held(&self, partitions: &[Partition]) -> Result<Ranges> {
        let mut held: Ranges = partitions.iter().map(|at| (at.clone(), 0..0)).collect();
        match self {
            Self::Cluster { cluster, .. } => {
                let present = partitions.iter().filter(|at| cluster.partitions(&at.topic).is_ok());
                held.extend(cluster.held(&present.cloned().collect::<Vec<_>>())?);
            }
            Self::File(file) => {
                for (partition, range) in &mut held {
                    range.end = file.partitions.get(partition).map_or(0, |it| it.records);
                }
            }
        }
        Ok(held)
    }

    pub(super) fn read(&self, mut ranges: Ranges, reach: Reach) -> Result<Feed> {
        let has_end = reach != Reach::Follow;
        ranges.retain(|_, range| !range.is_empty() || !has_end);
        let total = has_end.then(|| offsets_in(&ranges));
        let reader = match self {
            _ if ranges.is_empty() => Reader::Nothing,
            Self::Cluster { cluster, uncommitted } => {
                let reader = TopicReader::over(cluster, ranges, reach, *uncommitted)?;
                Reader::Topics(reader.into(), Box::default())
            }
            Self::File(file) => {
                let (input, name) = (file.open()?.into(), file.name.clone());
                Reader::File { input, name, left: ranges, seen: Offsets::new() }
            }
        };
        Ok(Feed { reader, watcher: None, read: 0, earlier: 0, total })
    }

    /// A record's place, for the user.
    pub(super) fn place(&self, partition: &Partition, offset: i64) -> String {
        match self {
            Self::Cluster { .. } => format!("{partition}@{offset}"),
            Self::File(file) => format!("record {} of {partition} in {}", offset + 1, file.name),
        }
    }
}

impl RecordsFile {
    pub fn open(&self) -> Result<Input, InputError> {
        let (origins, form) = (vec![Origin::File(self.path.clone())], Some(Form::Records));
        Input::files(FileOptions { origins, form, clues: Clues::default(), uncommitted: false })
    }

    fn count(&mut self, record: &Record<'_>) {
        let (offset, fingerprint) = (record.meta.offset, fingerprint(record));
        if self.partitions.is_empty() {
            self.fingerprint = fingerprint;
        }
        self.has_unplaced |= record.meta.partition.is_none_or(|number| number < 0);
        let stretch = self.partitions.entry(partition_of(record, &self.name));
        let stretch = stretch.or_insert(Stretch { records: 0, first: offset, last: None });
        stretch.records += 1;
        stretch.last = offset.map(|offset| (offset, fingerprint));
    }
}

#[inline]
fn partition_of(record: &Record<'_>, nameless: &Arc<str>) -> Partition {
    let number = record.meta.partition.unwrap_or(0).clamp(0, i32::MAX - 1);
    Partition::new(record.meta.topic.as_ref().unwrap_or(nameless), number)
}

impl Feed {
    pub fn watched_by(mut self, watcher: Arc<dyn Watcher>) -> Self {
        self.watcher = Some(watcher);
        self
    }

    /// Has it show its progress as that of a longer read.
    pub const fn within(mut self, earlier: u64, total: u64) -> Self {
        (self.earlier, self.total) = (earlier, Some(total));
        self
    }

    /// Has it wait so much longer for a silent broker or an open transaction.
    pub fn bearing(mut self, more: Duration) -> Self {
        if let Reader::Topics(reader, _) = &mut self.reader {
            reader.patience = reader.patience.saturating_add(more);
        }
        self
    }

    /// Has it fail for a topic that turns out to have another ID.
    pub fn expecting(mut self, ids: TopicIds) -> Self {
        if let Reader::Topics(reader, _) = &mut self.reader {
            reader.expect(ids);
        }
        self
    }

    /// Whether it has shown all of `partition`.
    pub fn has_finished(&self, partition: &Partition) -> bool {
        match &self.reader {
            Reader::Nothing => true,
            Reader::Topics(reader, _) => reader.has_finished(partition),
            Reader::File { left, .. } => left.get(partition).is_none_or(|it| it.is_empty()),
        }
    }

    /// How many records it has shown.
    pub const fn read(&self) -> u64 {
        self.read
    }

    /// Shows what has come to `visit`.
    pub fn poll(&mut self, mut visit: impl FnMut(Item<'_>) -> Result<()>) -> Result<Pace> {
        if interrupt::requested() {
            return Err(InputError::Interrupted.into());
        }
        let before = self.read;
        match &mut self.reader {
            Reader::Nothing => return Ok(Pace::Ended),
            Reader::Topics(reader, batch) => {
                if !reader.poll(batch)? {
                    return Ok(Pace::Ended);
                }
                let mut at = Partition::new(&Arc::default(), 0);
                for record in batch.iter() {
                    self.read += 1;
                    match record {
                        Ok(record) => {
                            let offset = record.meta.offset.unwrap_or_default();
                            let is_new = |topic: &&Arc<str>| !Arc::ptr_eq(topic, &at.topic);
                            if let Some(topic) = record.meta.topic.as_ref().filter(is_new) {
                                at.topic = topic.clone();
                            }
                            at.number = record.meta.partition.unwrap_or_default();
                            visit(Ok((&at, offset, &record)))?;
                        }
                        Err(damage) => visit(Err(damage))?,
                    }
                }
            }
            Reader::File { left, .. } if left.values().all(|it| it.is_empty()) => {
                return Ok(Pace::Ended);
            }
            Reader::File { input, name, left, seen } => {
                let Some(batch) = input.next_batch()? else { return Ok(Pace::Ended) };
                for record in batch.iter() {
                    let record = record?;
                    let partition = partition_of(&record, name);
                    let Some(left) = left.get_mut(&partition) else { continue };
                    let offset =
                        *seen.entry(partition.clone()).and_modify(|n| *n += 1).or_default();
                    if left.contains(&offset) {
                        (left.start, self.read) = (offset + 1, self.read + 1);
                        visit(Ok((&partition, offset, &record)))?;
                    }
                }
            }
        }
        self.watcher
            .iter()
            .for_each(|watcher| watcher.progress(self.earlier + self.read, self.total));
        Ok(if self.read == before { Pace::Idle } else { Pace::Flowing })
    }

    pub fn drain(mut self, mut visit: impl FnMut(Item<'_>) -> Result<()>) -> Result<()> {
        while self.poll(&mut visit)? != Pace::Ended {}
        Ok(())
    }

    /// Reads no more of `partition`.
    pub fn close(&mut self, partition: &Partition) {
        match &mut self.reader {
            Reader::Nothing => {}
            Reader::Topics(reader, _) => reader.finish(partition),
            Reader::File { left, .. } => drop(left.remove(partition)),
        }
    }

    /// How many offsets the damage of the last poll stands for, and where.
    pub fn losses(&self) -> &[(Partition, u64)] {
        match &self.reader {
            Reader::Topics(reader, _) => reader.losses(),
            Reader::Nothing | Reader::File { .. } => &[],
        }
    }

    /// Where each partition goes on, behind all that was shown.
    pub fn positions(&self) -> Offsets {
        match &self.reader {
            Reader::Nothing => Offsets::new(),
            Reader::Topics(reader, _) => reader.positions(),
            Reader::File { left, .. } => {
                left.iter().map(|(at, it)| (at.clone(), it.start)).collect()
            }
        }
    }
}
