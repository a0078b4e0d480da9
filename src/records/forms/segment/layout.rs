//! The bytes of a record batch.

use crate::records::record::Header;
use crate::wire::compress::{Compression, InflateError};
use crate::wire::{Cursor, Fault, count, utf8};

/// The base offset and the length, which every format starts with.
pub const LEAD: usize = 12;
pub const HEADER: usize = 61;
const MAGIC_AT: usize = 16;
const CHECKSUM_AT: usize = 17;
const CHECKED_FROM: usize = 21;

const CODEC: u16 = 0x07;
const LOG_APPEND_TIME: u16 = 0x08;
const TRANSACTIONAL: u16 = 0x10;
const CONTROL: u16 = 0x20;

/// The size of the batch that starts with `lead`, or the length that cannot be one.
pub fn size(lead: &[u8; LEAD]) -> Result<u64, i32> {
    let [.., a, b, c, d] = *lead;
    let length = i32::from_be_bytes([a, b, c, d]);
    if length > (MAGIC_AT - LEAD) as i32 { Ok(length as u64 + LEAD as u64) } else { Err(length) }
}

#[derive(Debug, thiserror::Error)]
pub enum HeaderError {
    #[error("a message of format {0}, from before Kafka 0.11; read it through a broker")]
    OldFormat(u8),
    #[error("expected a record batch of format 2; is this a .log file?")]
    NoBatch,
}

#[derive(Debug, thiserror::Error)]
pub enum ContentError {
    #[error(
        "its checksum is {stored:08x}, but its bytes give {computed:08x}; \
         take the segment from another replica"
    )]
    Checksum { stored: u32, computed: u32 },
    #[error("its codec is {0}, which Kafka does not have")]
    Codec(u16),
    #[error(transparent)]
    Inflate(#[from] InflateError),
    #[error(
        "no marker says whether the transaction of its {} committed\n\
         Name the next segment too, or read them anyway with --uncommitted.",
        count(*.0, "record")
    )]
    Unsettled(u32),
}

#[derive(Clone, Copy)]
pub struct BatchHeader([u8; HEADER]);

pub struct LogRecord<'a> {
    pub offset: i64,
    pub timestamp: Option<i64>,
    pub key: Option<&'a [u8]>,
    pub value: Option<&'a [u8]>,
    pub headers: Vec<Header>,
}

impl BatchHeader {
    /// The header at the start of `bytes`, not yet checked against the checksum.
    pub fn of(bytes: &[u8]) -> Result<Self, HeaderError> {
        match (bytes.get(MAGIC_AT), bytes.first_chunk()) {
            (Some(2), Some(header)) => Ok(Self(*header)),
            (Some(old @ (0 | 1)), _) => Err(HeaderError::OldFormat(*old)),
            _ => Err(HeaderError::NoBatch),
        }
    }

    fn field<const N: usize>(&self, at: usize) -> [u8; N] {
        std::array::from_fn(|index| self.0[at + index])
    }

    fn has(&self, attribute: u16) -> bool {
        self.attributes() & attribute != 0
    }

    fn attributes(&self) -> u16 {
        u16::from_be_bytes(self.field(21))
    }

    pub fn is_transactional(&self) -> bool {
        self.has(TRANSACTIONAL)
    }

    pub fn is_control(&self) -> bool {
        self.has(CONTROL)
    }

    pub fn base_offset(&self) -> i64 {
        i64::from_be_bytes(self.field(0))
    }

    pub fn last_offset(&self) -> i64 {
        self.base_offset().saturating_add(i32::from_be_bytes(self.field(23)).into())
    }

    pub fn producer(&self) -> i64 {
        i64::from_be_bytes(self.field(43))
    }

    pub fn records(&self) -> u32 {
        u32::from_be_bytes(self.field(57))
    }

    /// Checks the whole `batch` against its checksum.
    pub fn verify(&self, batch: &[u8]) -> Result<(), ContentError> {
        let (stored, computed) =
            (u32::from_be_bytes(self.field(CHECKSUM_AT)), crc32c::crc32c(&batch[CHECKED_FROM..]));
        if stored == computed { Ok(()) } else { Err(ContentError::Checksum { stored, computed }) }
    }

    /// The records of `batch`, decompressed.
    pub fn content(&self, batch: &[u8]) -> Result<Vec<u8>, ContentError> {
        let compression = match self.attributes() & CODEC {
            0 => return Ok(batch[HEADER..].to_vec()),
            1 => Compression::Gzip,
            2 => Compression::Snappy,
            3 => Compression::Lz4Frame,
            4 => Compression::Zstd,
            other => return Err(ContentError::Codec(other)),
        };
        Ok(compression.inflate(&batch[HEADER..])?)
    }

    pub fn record<'a>(&self, cursor: &mut Cursor<'a>) -> Result<LogRecord<'a>, Fault> {
        let length = cursor.zigzag("a record's length")?;
        let outer_end = cursor.narrow(length as u64, "a record")?;
        cursor.byte("a record's attributes")?;
        let elapsed = cursor.zigzag("a timestamp delta")?;
        let timestamp = match self.has(LOG_APPEND_TIME) {
            true => i64::from_be_bytes(self.field(35)),
            false => i64::from_be_bytes(self.field(27)).saturating_add(elapsed),
        };
        let offset = self.base_offset().saturating_add(cursor.zigzag("an offset delta")?);
        let (key, value) = (nullable(cursor, "a key")?, nullable(cursor, "a value")?);
        let mut headers = Vec::new();
        for _ in 0..cursor.zigzag("a count of headers")? {
            let start = cursor.offset();
            let name = nullable(cursor, "a header's name")?.unwrap_or_default();
            let key = utf8(cursor.since(start), name)?.to_owned();
            headers.push(Header { key, value: nullable(cursor, "a header")?.map(<[u8]>::to_vec) });
        }
        cursor.finish()?;
        cursor.widen(outer_end);
        Ok(LogRecord {
            offset,
            timestamp: (timestamp >= 0).then_some(timestamp),
            key,
            value,
            headers,
        })
    }
}

fn nullable<'a>(cursor: &mut Cursor<'a>, what: &str) -> Result<Option<&'a [u8]>, Fault> {
    let length = u64::try_from(cursor.zigzag(what)?).ok();
    length.map(|length| cursor.take(length, what)).transpose()
}
