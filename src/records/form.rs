//! The names of the forms, and what each can hold.

use std::fmt::{self, Display};

/// How records lie in a file or a pipe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Raw,
    Hex,
    Base64,
    Hexdump,
    Len32,
    Delimited,
    Grpc,
    Concat,
    Json,
    Container,
    Records,
    Kcat,
    Lambda,
    Segment,
    Pulsar,
}

impl Form {
    pub const ALL: [Self; 15] = [
        Self::Raw,
        Self::Hex,
        Self::Base64,
        Self::Hexdump,
        Self::Len32,
        Self::Delimited,
        Self::Grpc,
        Self::Concat,
        Self::Json,
        Self::Container,
        Self::Records,
        Self::Kcat,
        Self::Lambda,
        Self::Segment,
        Self::Pulsar,
    ];

    const fn row(self) -> (&'static str, &'static str) {
        match self {
            Self::Raw => ("raw", "One payload a file"),
            Self::Hex => ("hex", "One payload a line; - is a tombstone, \"\" an empty payload"),
            Self::Base64 => ("base64", "Like hex, in base64"),
            Self::Hexdump => ("hexdump", "One payload, as xxd or hexdump -C print it"),
            Self::Len32 => ("len32", "A 4-byte length before each, as from kcat -f '%R%s'"),
            Self::Delimited => ("delimited", "A varint length before each"),
            Self::Grpc => ("grpc", "gRPC frames"),
            Self::Concat => ("concat", "Avro or Thrift values back to back"),
            Self::Json => ("json", "JSON values one after another, such as JSON Lines"),
            Self::Container => ("container", "An Avro container file"),
            Self::Records => ("records", "JSON Lines that keep position, key and headers"),
            Self::Kcat => ("kcat", "The output of kcat -J"),
            Self::Lambda => ("lambda", "AWS Lambda's Kafka events"),
            Self::Segment => ("segment", "A Kafka log segment"),
            Self::Pulsar => ("pulsar", "Pulsar message frames"),
        }
    }

    /// As `--read` and `--write` spell it.
    pub const fn name(self) -> &'static str {
        self.row().0
    }

    pub const fn summary(self) -> &'static str {
        self.row().1
    }

    /// Whether records in this form have keys, headers and positions. A topic counts as `Records`.
    pub const fn keeps_metadata(self) -> bool {
        matches!(self, Self::Records | Self::Kcat | Self::Lambda | Self::Segment | Self::Pulsar)
    }

    /// The form to write after reading this one, unless `--write` says otherwise.
    pub const fn default_output(self) -> Self {
        match self {
            Self::Hexdump | Self::Json => Self::Hex,
            _ if self.keeps_metadata() => Self::Records,
            _ => self,
        }
    }

    pub fn is_writable(self) -> bool {
        self.default_output() == self
    }
}

impl Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
