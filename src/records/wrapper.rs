//! `--unwrap`: what a producer put around each value, inside the record.

use base64::Engine as _;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};

use super::record::Header;
use crate::prefix::Prefix;
use crate::wire::compress::Compression;

const SPRING_MAGIC: u8 = 0xff;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Wrapper {
    Hex,
    Base64,
    Gzip,
    Zlib,
    Zstd,
    Lz4,
    Snappy,
    /// Spring Cloud Stream's embedded headers, which become the record's
    Spring,
}

pub struct Unwrapped {
    pub value: Vec<u8>,
    pub headers: Vec<Header>,
    /// The wrapper has a magic and a structure that no value has by chance.
    pub is_announced: bool,
}

impl Wrapper {
    pub const ALL: [Self; 8] = {
        use Wrapper::*;
        [Hex, Base64, Gzip, Zlib, Zstd, Lz4, Snappy, Spring]
    };

    /// As `--unwrap` spells it.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// `None` if `value` is not wrapped so.
    pub fn open(self, value: &[u8]) -> Option<Unwrapped> {
        let spelt = |value| Unwrapped { value, headers: Vec::new(), is_announced: false };
        match self {
            Self::Hex if !value.trim_ascii().iter().all(u8::is_ascii_hexdigit) => None,
            Self::Hex => hex::decode(value.trim_ascii()).ok().map(spelt),
            Self::Base64 => base64(value).map(spelt),
            Self::Gzip | Self::Zlib | Self::Zstd | Self::Lz4 | Self::Snappy => {
                inflate(self.codec()?, value)
            }
            Self::Spring => embedded_headers(value),
        }
    }

    /// Whether a value that does not open may still be wrapped so. Snappy's blocks have no magic.
    pub fn may_be_damaged(self, value: &[u8]) -> bool {
        match self.codec() {
            Some(Compression::Snappy) => !value.is_empty(),
            Some(codec) => {
                starts(value).any(|at| Compression::by_magic(&value[at..]) == Some(codec))
            }
            None => false,
        }
    }

    const fn codec(self) -> Option<Compression> {
        Some(match self {
            Self::Gzip => Compression::Gzip,
            Self::Zlib => Compression::Zlib,
            Self::Zstd => Compression::Zstd,
            Self::Lz4 => Compression::Lz4Frame,
            Self::Snappy => Compression::Snappy,
            Self::Hex | Self::Base64 | Self::Spring => return None,
        })
    }
}

/// In either alphabet, padded or not, and with MIME's line breaks.
fn base64(text: &[u8]) -> Option<Vec<u8>> {
    let text = Some(text).filter(|text| text.is_ascii())?;
    let mut text: Vec<u8> = text.iter().copied().filter(|byte| !b"\r\n".contains(byte)).collect();
    text.truncate(text.iter().rposition(|&byte| byte != b'=')? + 1);
    STANDARD_NO_PAD.decode(&text).or_else(|_| URL_SAFE_NO_PAD.decode(&text)).ok()
}

/// The whole value, or the body behind its prefix.
fn inflate(codec: Compression, value: &[u8]) -> Option<Unwrapped> {
    starts(value).find_map(|start| {
        let (prefix, body) = value.split_at(start);
        let is_announced = Compression::by_magic(body) == Some(codec);
        let inflated = (is_announced || codec.may_be_bare(body)).then(|| codec.inflate(body))?;
        let value = [prefix, &inflated.ok()?].concat();
        Some(Unwrapped { value, headers: Vec::new(), is_announced })
    })
}

/// Where compression may begin: at once, behind a prefix, or behind the message index 0 as well.
fn starts(value: &[u8]) -> impl Iterator<Item = usize> {
    let prefixes = Prefix::in_payload(value, None).filter(|prefix| !prefix.layout.zlib);
    let behind = |end: usize| [Some(end), (value.get(end) == Some(&0)).then_some(end + 1)];
    std::iter::once(0).chain(prefixes.flat_map(move |prefix| behind(prefix.len())).flatten())
}

/// A count, and for each header a name behind one byte of length and JSON behind four.
fn embedded_headers(value: &[u8]) -> Option<Unwrapped> {
    let [SPRING_MAGIC, count, ref rest @ ..] = *value else { return None };
    let (mut rest, mut headers) = (rest, Vec::new());
    for _ in 0..count {
        let (&length, after) = rest.split_first()?;
        let (name, after) = after.split_at_checked(length.into())?;
        let (&length, after) = after.split_first_chunk()?;
        let (json, after) = after.split_at_checked(u32::from_be_bytes(length) as usize)?;
        let value = match serde_json::from_slice(json).ok()? {
            serde_json::Value::String(text) => text.into_bytes(),
            _ => json.to_vec(),
        };
        headers.push(Header { key: str::from_utf8(name).ok()?.to_owned(), value: Some(value) });
        rest = after;
    }
    Some(Unwrapped { value: rest.to_vec(), headers, is_announced: count > 0 })
}
