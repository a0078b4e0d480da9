//! The records of a segment, as a consumer that reads committed records would get them.

use std::path::Path;
use std::sync::Arc;

use super::layout::{self, BatchHeader, ContentError, HeaderError, LEAD, LogRecord};
use super::transactions::{Fate, Transactions};
use crate::records::batch::{Batch, Details};
use crate::records::record::{Meta, Spot};
use crate::records::stream::{Ahead, Cut, Framing};
use crate::wire::{Cursor, Fault, Limit, count};

const TORN: &str = "That is a torn tail, from a crash or from copying the active segment, or this \
                    is not a .log file.";

/// Files that a broker keeps in a partition's folder.
const PARTITION_FILES: [&str; 2] = ["leader-epoch-checkpoint", "partition.metadata"];

pub struct Segment {
    /// The topic and the partition, where the folder tells.
    home: Option<(Arc<str>, i32)>,
    /// With this input's index in them. Without, every record is read.
    transactions: Option<(Arc<Transactions>, usize)>,
    /// The record batch ahead, as far as it is not yet read.
    open: Option<OpenBatch>,
    in_padding: bool,
}

#[derive(Debug, thiserror::Error)]
enum BatchError {
    #[error(transparent)]
    Header(#[from] HeaderError),
    #[error("the batch of offsets {first} to {last}: {why}")]
    Content { first: i64, last: i64, why: ContentError },
    #[error("the last {} of the batch at offset {first}: {}", count(*lost, "record"), fault.message())]
    Record { first: i64, lost: u32, fault: Fault },
    #[error("the batch at offset {first} has more data than its record count says")]
    Overfull { first: i64 },
}

struct OpenBatch {
    header: BatchHeader,
    bytes: Vec<u8>,
    position: usize,
    records: u32,
}

impl Segment {
    pub fn new(path: Option<&Path>, transactions: Option<(Arc<Transactions>, usize)>) -> Self {
        Self { home: path.and_then(home), transactions, open: None, in_padding: false }
    }

    /// The content of a record batch, or `None` if it holds nothing for users.
    fn open(&self, bytes: &[u8], at: u64) -> Result<Option<OpenBatch>, BatchError> {
        let header = BatchHeader::of(bytes)?;
        let (first, last) = (header.base_offset(), header.last_offset());
        let about = |why| BatchError::Content { first, last, why };
        header.verify(bytes).map_err(about)?;
        if header.is_control() || header.records() == 0 {
            return Ok(None);
        }
        let judge = self.transactions.as_ref().filter(|_| header.is_transactional());
        match judge.map(|(all, index)| all.fate(header.producer(), (*index, at))) {
            Some(Fate::Aborted) => Ok(None),
            Some(Fate::Unknown) => Err(about(ContentError::Unsettled(header.records()))),
            Some(Fate::Committed) | None => {
                let bytes = header.content(bytes).map_err(about)?;
                Ok(Some(OpenBatch { header, bytes, position: 0, records: header.records() }))
            }
        }
    }

    /// Moves records into `batch`, and returns what did not fit.
    fn split(
        &self,
        mut content: OpenBatch,
        spot: Spot,
        batch: &mut Batch,
    ) -> Result<Option<OpenBatch>, BatchError> {
        let first = content.header.base_offset();
        let mut cursor = Cursor::at(&content.bytes, content.position);
        while content.records > 0 {
            if batch.is_full() {
                content.position = cursor.offset();
                return Ok(Some(content));
            }
            let record = content
                .header
                .record(&mut cursor)
                .map_err(|fault| BatchError::Record { first, lost: content.records, fault })?;
            self.push(record, spot, batch);
            content.records -= 1;
        }
        cursor.finish().map(|()| None).or(Err(BatchError::Overfull { first }))
    }

    fn push(&self, record: LogRecord<'_>, spot: Spot, batch: &mut Batch) {
        let LogRecord { offset, timestamp, key, value, headers } = record;
        let (topic, partition) = self.home.clone().unzip();
        let offset = Some(offset);
        let meta = Meta { topic, partition, offset, timestamp, headers, ..Meta::default() };
        let (key, value) = (batch.keep(key), batch.keep(value));
        batch.push_detailed(spot, Details { meta, key, value });
    }
}

impl Framing for Segment {
    fn cut_one(&mut self, ahead: Ahead<'_>, batch: &mut Batch) -> Cut {
        // With log.preallocate, a segment ends in zeros.
        self.in_padding |= ahead.offset > 0 && ahead.bytes.starts_with(&[0; LEAD]);
        if self.in_padding {
            return match ahead.bytes.iter().take_while(|&&byte| byte == 0).count() {
                0 => ahead.give_up(format_args!("bytes follow a run of zeros\n{TORN}"), batch),
                zeros => Cut::Took(zeros),
            };
        }
        let size = match ahead.bytes.first_chunk().map(layout::size) {
            None => return ahead.wait_for(LEAD as u64, "a batch's header", TORN, batch),
            Some(Err(length)) => {
                let cause = format_args!("expected a batch's length, found {length}\n{TORN}");
                return ahead.give_up(cause, batch);
            }
            Some(Ok(size)) if size > Limit::RecordSize.max().min(ahead.bytes.len() as u64) => {
                return ahead.wait_for(size, "a batch", TORN, batch);
            }
            Some(Ok(size)) => size as usize,
        };
        let bytes = &ahead.bytes[..size];
        let content = match self.open.take() {
            None => self.open(bytes, ahead.offset),
            begun => Ok(begun),
        };
        let split = |content| self.split(content, ahead.spot(), batch);
        match content.and_then(|content| content.map_or(Ok(None), split)) {
            Ok(rest) => self.open = rest,
            Err(cause) => drop(batch.push_damage(ahead.spot(), cause, bytes)),
        }
        Cut::Took(if self.open.is_some() { 0 } else { size })
    }
}

/// A partition's folder is called `TOPIC-PARTITION`, but so is `backup-2024`.
fn home(segment: &Path) -> Option<(Arc<str>, i32)> {
    let path = segment.canonicalize().ok()?;
    let folder = path.parent()?;
    let (topic, partition) = folder.file_name()?.to_str()?.rsplit_once('-')?;
    let is_partition = PARTITION_FILES.iter().any(|name| folder.join(name).exists());
    is_partition.then_some((topic.into(), partition.parse().ok()?))
}
