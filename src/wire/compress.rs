//! Decompression, bounded by [`Limit::InflatedSize`].

use std::fmt::Display;
use std::io::Read;

use apache_avro::error::Details;

use super::fault::{Fault, count};
use super::limit::{Limit, OverLimit};
use super::span::Span;
use super::varint;

const XERIAL_MAGIC: &[u8] = b"\x82SNAPPY\0";
const SNAPPY_FRAME_MAGIC: &[u8] = b"\xff\x06\0\0sNaPpY";
/// Three bytes copy at most 64. Any varint passes for a block's size, and room costs time.
const SNAPPY_MAX_RATIO: usize = 22;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    Gzip,
    Zlib,
    /// Pulsar's Java client flushes the stream and never ends it, so its envelope has the size.
    OpenZlib {
        inflated_size: usize,
    },
    Zstd,
    /// Xerial's blocks as Kafka writes them, Snappy's own frames, or one raw block.
    Snappy,
    Lz4Frame,
    /// A raw block does not record its size, so its envelope does.
    Lz4Block {
        inflated_size: usize,
    },
    /// A block of an Avro container, whose Snappy has a checksum and whose deflate has no header.
    AvroBlock(apache_avro::Codec),
}

#[derive(Debug, thiserror::Error)]
pub enum InflateError {
    #[error("the {0} data is damaged: {1}")]
    Damaged(&'static str, String),
    #[error(transparent)]
    OverLimit(#[from] OverLimit),
}

impl InflateError {
    /// As the fault of the compressed bytes at `span`.
    pub fn at(self, span: Span) -> Fault {
        match self {
            Self::OverLimit(over) => Fault::over_limit(span, over),
            Self::Damaged(..) => Fault::invalid(span, self),
        }
    }
}

impl Compression {
    pub fn name(self) -> &'static str {
        match self {
            Self::Gzip => "gzip",
            Self::Zlib | Self::OpenZlib { .. } => "zlib",
            Self::Zstd => "zstd",
            Self::Snappy => "snappy",
            Self::Lz4Frame | Self::Lz4Block { .. } => "lz4",
            Self::AvroBlock(codec) => codec.into(),
        }
    }

    /// The compression whose magic `bytes` start with.
    pub fn by_magic(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0x1f, 0x8b, 8, ..] => Some(Self::Gzip),
            [0x78, 0x01 | 0x5e | 0x9c | 0xda, ..] => Some(Self::Zlib),
            [0x28, 0xb5, 0x2f, 0xfd, ..] => Some(Self::Zstd),
            [0x04, 0x22, 0x4d, 0x18, ..] => Some(Self::Lz4Frame),
            _ if bytes.starts_with(XERIAL_MAGIC) || bytes.starts_with(SNAPPY_FRAME_MAGIC) => {
                Some(Self::Snappy)
            }
            _ => None,
        }
    }

    /// Whether `data` may be this with no magic. Only Snappy has such blocks: they start with their
    /// size and a literal, and no compressor makes them much larger than that size.
    pub fn may_be_bare(self, data: &[u8]) -> bool {
        self == Self::Snappy
            && varint::read(data).is_ok_and(|(size, start)| {
                let most = snap::raw::max_compress_len(size.try_into().unwrap_or(usize::MAX));
                data.len() <= most && data.get(start).is_none_or(|tag| tag & 3 == 0)
            })
    }

    /// Decompresses all of `data`; bytes behind the end of the stream count as damage.
    pub fn inflate(self, mut data: &[u8]) -> Result<Vec<u8>, InflateError> {
        let input = &mut data;
        let inflated = match self {
            Self::Gzip => self.drain(flate2::bufread::MultiGzDecoder::new(input)),
            Self::Zlib => self.drain(flate2::bufread::ZlibDecoder::new(input)),
            Self::Lz4Frame => self.drain(lz4_flex::frame::FrameDecoder::new(input)),
            Self::Zstd => {
                self.drain(zstd::Decoder::with_buffer(input).map_err(|why| self.damaged(why))?)
            }
            Self::Snappy if input.starts_with(SNAPPY_FRAME_MAGIC) => {
                self.drain(snap::read::FrameDecoder::new(input))
            }
            Self::OpenZlib { inflated_size } => return self.open_zlib(inflated_size, data),
            Self::Snappy => return self.snappy_blocks(data),
            Self::AvroBlock(codec) => return self.avro_block(codec, data),
            Self::Lz4Block { inflated_size } => {
                Limit::InflatedSize.check(inflated_size as u64)?;
                let inflated = lz4_flex::block::decompress(data, inflated_size);
                return inflated.map_err(|why| self.damaged(why));
            }
        }?;
        if data.is_empty() { Ok(inflated) } else { Err(self.damaged("more bytes follow its end")) }
    }

    fn drain(self, decoder: impl Read) -> Result<Vec<u8>, InflateError> {
        let mut inflated = Vec::new();
        let mut bounded = decoder.take(Limit::InflatedSize.max().saturating_add(1));
        bounded.read_to_end(&mut inflated).map_err(|why| self.damaged(why))?;
        Limit::InflatedSize.check(inflated.len() as u64)?;
        Ok(inflated)
    }

    fn open_zlib(self, size: usize, data: &[u8]) -> Result<Vec<u8>, InflateError> {
        Limit::InflatedSize.check(size as u64)?;
        // One byte more shows a stream that holds more than its envelope says.
        let mut inflated = Vec::with_capacity(size + 1);
        flate2::Decompress::new(true)
            .decompress_vec(data, &mut inflated, flate2::FlushDecompress::Sync)
            .map_err(|why| self.damaged(why))?;
        if inflated.len() != size {
            return Err(self.damaged(format_args!("it should hold {}", count(size, "byte"))));
        }
        Ok(inflated)
    }

    fn avro_block(self, codec: apache_avro::Codec, data: &[u8]) -> Result<Vec<u8>, InflateError> {
        let max = usize::try_from(Limit::InflatedSize.max()).unwrap_or(usize::MAX);
        apache_avro::util::max_allocation_bytes(max);
        let mut block = data.to_vec();
        codec.decompress(&mut block).map_err(|error| match error.details() {
            Details::MemoryAllocation { .. } => OverLimit(Limit::InflatedSize).into(),
            why => self.damaged(why),
        })?;
        Ok(block)
    }

    fn snappy_blocks(self, data: &[u8]) -> Result<Vec<u8>, InflateError> {
        let mut inflated = Vec::new();
        let mut append = |block: &[u8]| {
            let start = inflated.len();
            let size = snap::raw::decompress_len(block).map_err(|why| self.damaged(why))?;
            if size / SNAPPY_MAX_RATIO > block.len() {
                return Err(self.damaged("it claims more bytes than it could hold"));
            }
            Limit::InflatedSize.check(start as u64 + size as u64)?;
            inflated.resize(start + size, 0);
            let done = snap::raw::Decoder::new().decompress(block, &mut inflated[start..]);
            done.map(drop).map_err(|why| self.damaged(why))
        };
        if let Some(versioned) = data.strip_prefix(XERIAL_MAGIC) {
            let cut = || self.damaged("it ends inside a block");
            let mut rest = versioned.get(8..).ok_or_else(cut)?;
            while !rest.is_empty() {
                let (size, after) = rest.split_first_chunk().ok_or_else(cut)?;
                let size = u32::from_be_bytes(*size) as usize;
                let (block, after) = after.split_at_checked(size).ok_or_else(cut)?;
                append(block)?;
                rest = after;
            }
        } else {
            append(data)?;
        }
        Ok(inflated)
    }

    fn damaged(self, why: impl Display) -> InflateError {
        InflateError::Damaged(self.name(), why.to_string())
    }
}
