//! The forms, one row each: what it can hold, and how it is read and written.

use super::error::Unwritable;
use super::forms::lines::Lines;
use super::forms::whole::Whole;
use super::forms::{base64, concat, hex, hexdump, json, kcat, lambda, pulsar, records, sized};
use super::opening::{Opened, Opening};
use super::record::Record;

/// How records are stored in a file or a pipe. `--help` shows each one's comment.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumMessage,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Form {
    /// One payload per file
    Raw,
    /// One payload per line; - is a tombstone, "" an empty payload
    Hex,
    /// Like hex, in base64
    Base64,
    /// One payload, as xxd or hexdump -C print it
    Hexdump,
    /// A 4-byte length before each, as from kcat -f '%R%s'
    Len32,
    /// A varint length before each
    Delimited,
    /// gRPC frames
    Grpc,
    /// Avro or Thrift values back to back
    Concat,
    /// JSON values one after another, such as JSON Lines
    Json,
    /// An Avro container file
    Container,
    /// JSON Lines that keep position, key and headers
    Records,
    /// The output of kcat -J
    Kcat,
    /// AWS Lambda's Kafka events
    Lambda,
    /// A Kafka log segment
    Segment,
    /// Pulsar message frames
    Pulsar,
}

struct Row {
    open: fn(&mut Opening<'_>) -> Opened,
    writing: Option<Writing>,
    keeps_metadata: bool,
    has_lines: bool,
    framing: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub(super) enum Writing {
    /// Appends one record, whatever came before.
    Each(fn(&Record<'_>, &mut Vec<u8>) -> Result<(), Unwritable>),
    /// One record, as it is.
    Only,
    /// Blocks behind a header.
    Container,
}

impl Row {
    const fn read(open: fn(&mut Opening<'_>) -> Opened) -> Self {
        Self { open, writing: None, keeps_metadata: false, has_lines: false, framing: None }
    }

    const fn write(self, writing: Writing) -> Self {
        Self { writing: Some(writing), ..self }
    }

    const fn with_metadata(self) -> Self {
        Self { keeps_metadata: true, ..self }
    }

    const fn in_lines(self) -> Self {
        Self { has_lines: true, ..self }
    }

    const fn framed(self, title: &'static str) -> Self {
        Self { framing: Some(title), ..self }
    }
}

impl Form {
    #[inline]
    fn row(self) -> Row {
        use Writing::{Each, Only};
        match self {
            Self::Raw => Row::read(|_| Ok(Box::new(Whole::RAW))).write(Only),
            Self::Hex => Row::read(|it| Ok(Box::new(hex::reader(it.clues.is_sound.clone()))))
                .write(Each(hex::write))
                .in_lines(),
            Self::Base64 => Row::read(|it| Ok(Box::new(base64::reader(it.clues.is_sound.clone()))))
                .write(Each(base64::write))
                .in_lines(),
            Self::Hexdump => Row::read(|_| Ok(Box::new(Whole::Text(hexdump::read)))),
            Self::Len32 => {
                Row::read(|_| Ok(Box::new(sized::Len32))).write(Each(sized::Len32::write))
            }
            Self::Delimited => {
                Row::read(|_| Ok(Box::new(sized::Delimited))).write(Each(sized::Delimited::write))
            }
            Self::Grpc => Row::read(|_| Ok(Box::new(sized::Grpc))).write(Each(sized::Grpc::write)),
            Self::Concat => Row::read(|it| it.concat()).write(Each(concat::write)),
            Self::Json => Row::read(|_| Ok(Box::<json::Json>::default())),
            Self::Container => {
                Row::read(|it| it.container()).write(Writing::Container).framed("Avro container")
            }
            Self::Records => Row::read(|_| Ok(Box::new(Lines::new(records::read_line))))
                .write(Each(records::write))
                .with_metadata()
                .in_lines(),
            Self::Kcat => {
                Row::read(|_| Ok(Box::new(Lines::new(kcat::read_line)))).with_metadata().in_lines()
            }
            Self::Lambda => Row::read(|_| Ok(Box::new(lambda::Lambda))).with_metadata(),
            Self::Segment => Row::read(|it| it.segment()).with_metadata(),
            Self::Pulsar => Row::read(|_| Ok(Box::<pulsar::Pulsar>::default()))
                .with_metadata()
                .framed("Pulsar frames"),
        }
    }

    pub(super) fn open(self, opening: &mut Opening<'_>) -> Opened {
        (self.row().open)(opening)
    }

    pub(super) fn writing(self) -> Option<Writing> {
        self.row().writing
    }

    pub fn is_writable(self) -> bool {
        self.writing().is_some()
    }

    /// Whether records in this form have keys, headers and positions. A topic counts as `Records`.
    #[inline]
    pub fn keeps_metadata(self) -> bool {
        self.row().keeps_metadata
    }

    /// Whether it is text with one record a line.
    pub(super) fn has_lines(self) -> bool {
        self.row().has_lines
    }

    /// What to call the form, if `annotate` shows its own bytes too.
    pub fn framing(self) -> Option<&'static str> {
        self.row().framing
    }

    /// The form to write after reading this one, unless `--write` says otherwise.
    pub fn default_output(self) -> Self {
        match (self.is_writable(), self.keeps_metadata()) {
            (true, _) => self,
            (false, true) => Self::Records,
            (false, false) => Self::Hex,
        }
    }
}
