//! A compiled schema in any language, with the type and the format that it is used with.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::diagnostic::Diagnostic;
use super::kind::{Format, TypeId};
use super::language::Language;
use super::source::{Folders, Imports, Source};
use super::{avro, connect, json, protobuf, pulsar, thrift};

/// How many names an error lists before it says how many more there are.
const LISTED_TYPES: usize = 40;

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

/// `--type` or `--format` does not suit the schema.
#[derive(Clone, Debug, thiserror::Error)]
pub enum ChoiceError {
    #[error("the schema has no type {0:?}; its types are: {1}")]
    NoSuchType(String, String),
    #[error("{0:?} could be any of: {1}; give --type the full name")]
    AmbiguousType(String, String),
    #[error("say with --type which type the payload is: {0}")]
    NeedsType(String),
    #[error(
        "the {0} schema cannot describe {1} payloads; leave out --format, or pass another schema"
    )]
    Format(&'static str, &'static str),
    #[error("say which protocol to write: -f thrift-binary or -f thrift-compact")]
    NeedsProtocol,
    #[error("the reader's {0} schema cannot read this {1} payload")]
    Reader(&'static str, &'static str),
    #[error(
        "the value is a whole Avro container, which a consumer of single values cannot read; \
         to resolve its rows, save it as a file and pass that"
    )]
    Container,
}

impl Schema {
    /// Compiles the file at `path`; imports are sought in `include` and beside it.
    pub fn load(path: &Path, include: &[PathBuf]) -> Result<Self, Diagnostic> {
        Self::compile(&Source::read(path)?, &Folders::for_schema(path, include))
    }

    /// Compiles a source in whichever language its name or its content shows.
    pub fn compile(source: &Source, imports: &dyn Imports) -> Result<Self, Diagnostic> {
        Self::compile_as(Language::of(source)?, source, imports)
    }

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
        let root = match &model {
            Model::Avro(schema) => schema.default_type(),
            Model::Protobuf(schema) => schema.default_type(),
            Model::Thrift(schema) => schema.default_type(),
            _ => None,
        };
        Self { model, root, format: None, is_pulsar_json: false }
    }

    pub fn warnings(&self) -> &[Diagnostic] {
        match &self.model {
            Model::Avro(schema) => schema.warnings(),
            Model::Protobuf(schema) => schema.warnings(),
            Model::Thrift(schema) => schema.warnings(),
            Model::Json(schema) => schema.warnings(),
            _ => &[],
        }
    }

    /// What `--type` may name, with each one's full name.
    pub fn types(&self) -> Vec<(TypeId, &str)> {
        fn named<'s>(ids: Vec<TypeId>, name: impl Fn(TypeId) -> &'s str) -> Vec<(TypeId, &'s str)> {
            ids.into_iter().map(|id| (id, name(id))).collect()
        }
        match &self.model {
            Model::Avro(schema) => named(schema.types(), |id| schema.type_name(id)),
            Model::Protobuf(schema) => named(schema.types(), |id| schema.type_name(id)),
            Model::Thrift(schema) => named(schema.types(), |id| schema.type_name(id)),
            _ => Vec::new(),
        }
    }

    /// Chooses the root by its full name, or by an end of it that only one type has.
    pub fn with_type(self, name: &str) -> Result<Self, ChoiceError> {
        let types = self.types();
        let is_root = match (&self.model, self.root) {
            (Model::Avro(schema), Some(root)) => schema.type_name(root) == name,
            // These have one type, whatever it is called.
            (model, _) => matches!(model, Model::Json(_) | Model::Connect(_)),
        };
        if is_root {
            return Ok(self);
        }
        let wanted = name.trim_start_matches('.');
        let suffix = format!(".{wanted}");
        let mut matches: Vec<_> = types.iter().copied().filter(|t| t.1 == wanted).collect();
        if matches.is_empty() {
            matches.extend(types.iter().filter(|t| t.1.ends_with(&suffix)));
        }
        let root = match matches[..] {
            [(root, _)] => Some(root),
            [] => return Err(ChoiceError::NoSuchType(name.to_owned(), listed(&types))),
            _ => return Err(ChoiceError::AmbiguousType(name.to_owned(), listed(&matches))),
        };
        Ok(Self { root, ..self })
    }

    /// Chooses a Thrift protocol, JSON text in place of Avro's binary, or Avro for Connect.
    pub fn with_format(self, format: Format) -> Result<Self, ChoiceError> {
        match (&self.model, format) {
            (Model::Connect(schema), Format::Avro) => Ok(Self::of(Model::Avro(schema.to_avro()))),
            (Model::Avro(_), Format::Avro | Format::Json)
            | (Model::Protobuf(_), Format::Protobuf)
            | (Model::Thrift(_), Format::ThriftBinary | Format::ThriftCompact)
            | (Model::Json(_) | Model::Connect(_), Format::Json) => {
                Ok(Self { format: Some(format), ..self })
            }
            _ => Err(ChoiceError::Format(self.title(), format.title())),
        }
    }

    /// The format of its payloads; `None` for Pulsar's own, or Thrift with no protocol chosen.
    pub fn format(&self) -> Option<Format> {
        self.format.or(match self.model {
            Model::Avro(_) => Some(Format::Avro),
            Model::Protobuf(_) => Some(Format::Protobuf),
            Model::Json(_) | Model::Connect(_) => Some(Format::Json),
            _ => None,
        })
    }

    /// Avro's hash of all that decides how the root's values are laid out.
    pub fn fingerprint(&self) -> Option<u64> {
        let Model::Avro(schema) = &self.model else { return None };
        Some(schema.fingerprint(self.root?))
    }

    /// The error for a payload whose type nothing has settled.
    pub fn needs_type(&self) -> ChoiceError {
        ChoiceError::NeedsType(listed(&self.types()))
    }

    /// The schema's language, as a sentence spells it.
    pub const fn title(&self) -> &'static str {
        match self.model {
            Model::Avro(_) => "Avro",
            Model::Protobuf(_) => "Protobuf",
            Model::Thrift(_) => "Thrift",
            Model::Json(_) => "JSON Schema",
            Model::Connect(_) => "Kafka Connect",
            Model::Primitive(_) | Model::KeyValue { .. } => "Pulsar",
        }
    }
}

fn listed(types: &[(TypeId, &str)]) -> String {
    let names: Vec<_> = types.iter().take(LISTED_TYPES).map(|&(_, name)| name).collect();
    match types.len() - names.len() {
        _ if names.is_empty() => "(it names none)".to_owned(),
        0 => names.join(", "),
        more => format!("{} and {more} more", names.join(", ")),
    }
}
