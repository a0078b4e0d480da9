//! The names that all formats share.

/// How a payload is encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum)]
pub enum Format {
    Avro,
    Protobuf,
    ThriftBinary,
    ThriftCompact,
    Json,
}

impl Format {
    /// The binary formats that can be read without a schema, the hardest to match by chance first.
    pub const GUESSED: [Self; 3] = [Self::ThriftBinary, Self::ThriftCompact, Self::Protobuf];

    /// As `--format` spells it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Avro => "avro",
            Self::Protobuf => "protobuf",
            Self::ThriftBinary => "thrift-binary",
            Self::ThriftCompact => "thrift-compact",
            Self::Json => "json",
        }
    }

    /// As a sentence spells it.
    pub const fn title(self) -> &'static str {
        match self {
            Self::Avro => "Avro",
            Self::Protobuf => "Protobuf",
            Self::ThriftBinary => "Thrift binary",
            Self::ThriftCompact => "Thrift compact",
            Self::Json => "JSON",
        }
    }
}

/// Which JSON stands for a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Style {
    /// One mapping for every format
    #[default]
    Plain,
    /// The format's own: Avro's JSON encoding, or ProtoJSON
    Spec,
}

/// A type within one compiled schema: an index into that schema's own table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeId(pub usize);
