//! The six codecs of the Avro specification.

use std::borrow::Cow;

use apache_avro::{Bzip2Settings, DeflateSettings, XzSettings, ZstandardSettings};

use crate::wire::compress::Compression;
use crate::wire::{Fault, Span};

/// Blocks are far smaller than this level's dictionary, and higher ones take hundreds of MB.
const XZ_LEVEL: u8 = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Codec {
    #[default]
    Null,
    Deflate,
    Snappy,
    Bzip2,
    Xz,
    #[value(alias = "zstd")]
    Zstandard,
}

impl Codec {
    /// As `avro.codec` spells it.
    pub fn name(self) -> &'static str {
        self.engine().into()
    }

    fn engine(self) -> apache_avro::Codec {
        match self {
            Self::Null => apache_avro::Codec::Null,
            Self::Deflate => apache_avro::Codec::Deflate(DeflateSettings::default()),
            Self::Snappy => apache_avro::Codec::Snappy,
            Self::Bzip2 => apache_avro::Codec::Bzip2(Bzip2Settings::default()),
            Self::Xz => apache_avro::Codec::Xz(XzSettings::new(XZ_LEVEL)),
            Self::Zstandard => apache_avro::Codec::Zstandard(ZstandardSettings::default()),
        }
    }

    pub(super) fn compress(self, block: &mut Vec<u8>) -> std::io::Result<()> {
        self.engine().compress(block).map_err(std::io::Error::other)
    }

    /// The content of a block's `data`, which lies at `span`.
    pub(super) fn inflate(self, data: &[u8], span: Span) -> Result<Cow<'_, [u8]>, Fault> {
        if self == Self::Null {
            return Ok(data.into());
        }
        let inflated = Compression::AvroBlock(self.engine()).inflate(data);
        inflated.map(Cow::Owned).map_err(|why| why.at(span))
    }
}
