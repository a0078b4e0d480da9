//! Every format and schema language there is, and a compiled schema of any of them.

use std::sync::Arc;

use super::compiled::Compiled;
use super::diagnostic::Diagnostic;
use super::kind::TypeId;
use super::source::{Imports, Source};
use super::{avro, connect, json, protobuf, pulsar, thrift};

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// JSON or IDL.
    Avro,
    /// Source or descriptors.
    Protobuf,
    Thrift,
    JsonSchema,
    Connect,
    Pulsar,
}

/// The extensions of schema files. Only the content tells the language of a `.json` file.
pub(super) const EXTENSIONS: [(&str, Option<Language>); 10] = [
    ("avsc", Some(Language::Avro)),
    ("avpr", Some(Language::Avro)),
    ("avdl", Some(Language::Avro)),
    ("proto", Some(Language::Protobuf)),
    ("desc", Some(Language::Protobuf)),
    ("protoset", Some(Language::Protobuf)),
    ("binpb", Some(Language::Protobuf)),
    ("pb", Some(Language::Protobuf)),
    ("thrift", Some(Language::Thrift)),
    ("json", None),
];

impl Language {
    /// As a sentence spells it.
    pub const fn title(self) -> &'static str {
        match self {
            Self::Avro => "Avro",
            Self::Protobuf => "Protobuf",
            Self::Thrift => "Thrift",
            Self::JsonSchema => "JSON Schema",
            Self::Connect => "Kafka Connect",
            Self::Pulsar => "Pulsar",
        }
    }
}

/// With the type and the format that it is used with.
#[derive(Clone)]
pub struct Schema {
    pub model: Model,
    /// The type of a payload, where the schema or the user has settled it.
    pub root: Option<TypeId>,
    /// The payload's format, where it is not simply that of the model.
    pub format: Option<Format>,
    /// Its JSON is a class's, and not Avro's own JSON encoding.
    pub is_pulsar_json: bool,
}

#[derive(Clone)]
pub enum Model {
    Avro(Arc<avro::Schema>),
    Protobuf(Arc<protobuf::Schema>),
    Thrift(Arc<thrift::Schema>),
    Json(Arc<json::Schema>),
    Connect(Arc<connect::Schema>),
    /// One of Pulsar's scalar types.
    Primitive(pulsar::Primitive),
    /// Pulsar's key and value: both in the payload if `inline`, else the value alone.
    KeyValue {
        sides: Arc<[Schema; 2]>,
        inline: bool,
    },
}

/// A model, as far as all have the same.
pub(super) struct Parts<'m> {
    pub language: Language,
    /// Those that its payloads may have.
    pub formats: &'static [Format],
    /// The one that they have unless the user chooses.
    pub usual: Option<Format>,
    pub compiled: &'m dyn Compiled,
}

/// Pulsar's own encodings declare nothing.
impl Compiled for () {}

impl Model {
    #[inline]
    pub(super) fn parts(&self) -> Parts<'_> {
        use Format::{Avro, Json, Protobuf, ThriftBinary, ThriftCompact};
        let (language, formats, usual, compiled): (_, &[_], _, &dyn Compiled) = match self {
            Self::Avro(it) => (Language::Avro, &[Avro, Json], Some(Avro), &**it),
            Self::Protobuf(it) => (Language::Protobuf, &[Protobuf], Some(Protobuf), &**it),
            Self::Thrift(it) => (Language::Thrift, &[ThriftBinary, ThriftCompact], None, &**it),
            Self::Json(it) => (Language::JsonSchema, &[Json], Some(Json), &**it),
            Self::Connect(it) => (Language::Connect, &[Json], Some(Json), &**it),
            Self::Primitive(_) | Self::KeyValue { .. } => (Language::Pulsar, &[], None, &()),
        };
        Parts { language, formats, usual, compiled }
    }
}

impl Schema {
    pub fn compile_as(
        language: Language,
        source: &Source,
        imports: &dyn Imports,
    ) -> Result<Self, Diagnostic> {
        Ok(Self::of(match language {
            Language::Avro => Model::Avro(avro::Schema::compile(source, imports)?.into()),
            Language::Protobuf => {
                Model::Protobuf(protobuf::Schema::compile(source, imports)?.into())
            }
            Language::Thrift => Model::Thrift(thrift::Schema::compile(source, imports)?.into()),
            Language::JsonSchema => Model::Json(json::Schema::compile(source, imports)?.into()),
            Language::Connect => Model::Connect(connect::Schema::compile(source)?.into()),
            Language::Pulsar => return Self::from_pulsar(pulsar::parse(source)?, source, imports),
        }))
    }

    fn from_pulsar(
        definition: pulsar::Definition,
        file: &Source,
        imports: &dyn Imports,
    ) -> Result<Self, Diagnostic> {
        use pulsar::Definition;
        match definition {
            Definition::Avro(source, read_offset) => {
                let schema = avro::Schema::compile(&source, imports)?.with_read_offset(read_offset);
                Ok(Self::of(Model::Avro(schema.into())))
            }
            Definition::Json(source) => {
                let schema = Self::compile_as(Language::Avro, &source, imports)?;
                Ok(Self { format: Some(Format::Json), is_pulsar_json: true, ..schema })
            }
            Definition::Protobuf { descriptors, root } => {
                Self::compile_as(Language::Protobuf, &descriptors, imports)?
                    .with_type(&root)
                    .map_err(|error| Diagnostic::in_file(&file.name, error))
            }
            Definition::Primitive(primitive) => Ok(Self::of(Model::Primitive(primitive))),
            Definition::KeyValue { key, value, inline } => {
                let side = |side: Box<_>| Self::from_pulsar(*side, file, imports);
                Ok(Self::of(Model::KeyValue { sides: [side(key)?, side(value)?].into(), inline }))
            }
        }
    }

    pub fn of(model: Model) -> Self {
        Self { root: model.parts().compiled.root(), model, format: None, is_pulsar_json: false }
    }

    pub fn warnings(&self) -> &[Diagnostic] {
        self.model.parts().compiled.warnings()
    }

    /// What `--type` may name, with each one's full name.
    pub fn types(&self) -> Vec<(TypeId, &str)> {
        self.model.parts().compiled.named_types()
    }

    /// The format of its payloads; `None` for Pulsar's own, or Thrift with no protocol chosen.
    #[inline]
    pub fn format(&self) -> Option<Format> {
        self.format.or(self.model.parts().usual)
    }

    /// Avro's hash of all that decides how the root's values are laid out.
    pub fn fingerprint(&self) -> Option<u64> {
        let Model::Avro(schema) = &self.model else { return None };
        Some(schema.fingerprint(self.root?))
    }

    /// The schema's language, as a sentence spells it.
    pub fn title(&self) -> &'static str {
        self.model.parts().language.title()
    }
}
